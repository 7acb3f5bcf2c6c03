//! From tokens to the syntax tree, by recursive descent.

mod declarations;
mod expressions;
mod statements;

use shaderpass_runtime::limits::NESTING;

use super::depth::{too_deep, with_stack};
use super::fault::{Fault, Result, Span};
use super::names::{ByName, Name};
use super::preprocess::Preprocessor;
use super::syntax::{ExprId, ExprKind, Syntax};
use super::token::{Kind, Token};

/// The builtin functions that have `out` parameters.
const WRITING_BUILTINS: [&str; 6] =
    ["modf", "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"];

pub fn parse(tokens: &mut Preprocessor<'_>, text_bytes: usize) -> Result<Syntax> {
    let start = Token::new(Kind::End, Name::default(), Span::default());
    let mut parser = Parser {
        tokens,
        token: start,
        ahead: None,
        previous: start.span,
        syntax: Syntax::default(),
        nesting: 0,
        depth: 0,
        operators: 0,
        function: 0,
        changed_in: ByName::default(),
        writes_arguments: ByName::default(),
        is_function: ByName::default(),
        writes: 0,
    };
    parser.syntax.exprs.reserve(text_bytes.min(1 << 20) / 8);
    parser.syntax.stmts.reserve(text_bytes.min(1 << 20) / 48);
    for builtin in WRITING_BUILTINS {
        let name = parser.tokens.names.intern(builtin);
        parser.writes_arguments[name] = true;
    }
    parser.advance()?;
    while parser.token.kind != Kind::End {
        let item = parser.item()?;
        parser.syntax.items.push(item);
    }
    Ok(parser.syntax)
}

struct Parser<'a, 'o> {
    tokens: &'a mut Preprocessor<'o>,
    token: Token,
    /// The token after `token`, if it was asked for.
    ahead: Option<Token>,
    /// The place of the token before `token`.
    previous: Span,
    syntax: Syntax,
    /// How many brackets and blocks are open.
    nesting: usize,
    /// How deep the recursion is.
    depth: usize,
    /// How many operators the expression has so far.
    operators: usize,
    /// The number of the function that is being parsed, from 1.
    function: u32,
    /// The last function in which a variable of each name may be changed.
    changed_in: ByName<u32>,
    /// Whether some function of each name has an `out` parameter.
    writes_arguments: ByName<bool>,
    /// Whether the shader declares a function of each name.
    is_function: ByName<bool>,
    /// How many expressions so far may change a variable.
    writes: usize,
}

impl Parser<'_, '_> {
    #[inline]
    fn fetch(&mut self) -> Result<Token> {
        let mut token = self.tokens.next()?;
        if token.kind == Kind::Word
            && let Some(keyword) = self.tokens.names.keyword(token.name)
            && !keyword.is_soft()
        {
            token.kind = Kind::Keyword(keyword);
        }
        Ok(token)
    }

    /// Returns the token that is passed.
    fn advance(&mut self) -> Result<Token> {
        let next = match self.ahead.take() {
            Some(next) => next,
            None => self.fetch()?,
        };
        self.previous = self.token.span;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn peek(&mut self) -> Result<Kind> {
        if let Some(next) = self.ahead {
            return Ok(next.kind);
        }
        let next = self.fetch()?;
        self.ahead = Some(next);
        Ok(next.kind)
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> Result<bool> {
        let is_there = self.token.kind == kind;
        if is_there {
            self.advance()?;
        }
        Ok(is_there)
    }

    #[inline]
    fn expect(&mut self, kind: Kind) -> Result<Token> {
        if self.token.kind == kind { self.advance() } else { Err(self.missing(kind)) }
    }

    #[cold]
    fn missing(&self, kind: Kind) -> Fault {
        let wanted = match kind {
            Kind::Keyword(keyword) => format!("`{}`", keyword.text()),
            _ => kind.punctuation().map_or("a name".into(), |text| format!("`{text}`")),
        };
        let fault = self.unexpected(&wanted);
        if kind == Kind::Semicolon && self.token.kind != Kind::Stray {
            return fault.and(self.previous, "it would go after this");
        }
        fault
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Fault {
        let names = &self.tokens.names;
        let message = match (self.token.kind, self.token.spelling(names).chars().next()) {
            (Kind::Stray, Some(char::REPLACEMENT_CHARACTER)) => {
                "this byte is not UTF-8; save the file as UTF-8".into()
            }
            (Kind::Stray, Some(stray)) if stray.is_control() => {
                "this is not text: a binary file, or UTF-16 without a byte-order mark".into()
            }
            (Kind::Stray, Some(stray)) => {
                format!("GLSL allows the character U+{:04X} only in a comment", stray as u32)
            }
            _ => format!("expected {wanted}, but found {}", self.token.describe(names)),
        };
        Fault::new(self.token.span, message)
    }

    /// A step of recursion.
    #[inline]
    fn descend<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let parsed = with_stack(self.depth, || parse(self));
        self.depth -= 1;
        parsed
    }

    /// A step of recursion that counts as nesting.
    #[inline]
    fn nest<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= NESTING {
            return Err(too_deep(self.previous));
        }
        self.nesting += 1;
        let parsed = self.descend(parse);
        self.nesting -= 1;
        parsed
    }

    /// Adds an expression that ends with the token just passed.
    #[inline]
    fn finish(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.syntax.add_expr(kind, start.to(self.previous))
    }

    /// Notes that the variable behind an expression may be written.
    fn mark_changed(&mut self, mut target: ExprId) {
        self.writes += 1;
        loop {
            match self.syntax[target].kind {
                ExprKind::Index(whole, _) | ExprKind::Field(whole, _) => target = whole,
                ExprKind::Name(name) => return self.changed_in[name] = self.function,
                _ => return,
            }
        }
    }
}
