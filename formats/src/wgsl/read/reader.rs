//! The reader's state, and the steps that every part of it takes: moving through the tokens,
//! adding instructions, and making errors.

use std::cell::Cell;
use std::fmt::Display;

use rustc_hash::FxHashMap;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Block, Inst, Module, Op, Source, Type, Value};
use shaderpass_runtime::limits::NESTING;

use super::advice;
use super::declarations::{Callee, Extensions, TypeTable};
use super::expressions::ExpressionState;
use super::findings::Findings;
use super::scope::Scopes;
use super::statements::{Flow, StatementFilters};
use super::text::{Kind, Names, Span, Token, lex};

pub type Read<T> = Result<T, Diagnostic>;

/// How deep brackets may nest in Chrome, and statements too.
pub const BROWSER_NESTING: usize = 127;

pub struct Reader<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// The next token.
    pub at: usize,
    pub names: Names<'a>,
    /// How many brackets, blocks and `else if` are open.
    pub depth: usize,
    /// Whether the error that ends the reading is one of grammar, or of a limit on it.
    pub is_ungrammatical: Cell<bool>,
    pub findings: Findings,

    pub module: Module,
    /// Where instructions go. In the root block, nothing may depend on the running shader.
    pub block: Block,
    pub scopes: Scopes,
    pub extensions: Extensions,
    pub types: TypeTable,
    pub callees: Vec<Callee>,
    /// Where each `@id` is given.
    pub override_ids: FxHashMap<u16, Span>,
    pub expression: ExpressionState,
    pub flow: Flow,
    pub filters: StatementFilters,
}

impl<'a> Reader<'a> {
    pub fn new(source: Source, text: &'a str, findings: Findings) -> Read<Self> {
        let (tokens, names) = lex(text)
            .map_err(|(span, cause)| Diagnostic::new(cause).at(Some(&source), span.origin(), ""))?;
        let mut module = Module::with_room(tokens.len() / 2);
        module.set_source(source);
        Ok(Self {
            text,
            tokens,
            at: 0,
            depth: 0,
            is_ungrammatical: Cell::new(false),
            findings,
            block: module.root(),
            module,
            scopes: Scopes::new(names.texts().len()),
            names,
            extensions: Extensions::default(),
            types: TypeTable::default(),
            callees: Vec::new(),
            override_ids: FxHashMap::default(),
            expression: ExpressionState::default(),
            flow: Flow::default(),
            filters: StatementFilters::default(),
        })
    }

    pub fn read_all(&mut self) -> Read<()> {
        self.declarations()?;
        self.tokens = Vec::new();
        self.finish()
    }

    #[inline]
    pub fn token(&self) -> Token {
        self.tokens[self.at]
    }

    #[inline]
    pub fn peek(&self) -> Kind {
        self.tokens[self.at].kind
    }

    #[inline]
    pub fn peek_second(&self) -> Kind {
        self.tokens[self.at + 1].kind
    }

    /// Takes a token that is known not to be the end.
    #[inline]
    pub fn advance(&mut self) -> Token {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        // Rust 1.95 miscompiles a comparison that is both added as a number and branched on.
        if self.peek() != kind {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline]
    pub fn expect(&mut self, kind: Kind) -> Read<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(kind)) }
    }

    /// After an item of a list: takes the comma, and says whether another item follows. If none
    /// does, it takes the closing bracket.
    #[inline]
    pub fn list_continues(&mut self, close: Kind) -> Read<bool> {
        if self.eat(Kind::Comma) {
            return Ok(!self.eat(close));
        }
        if self.eat(close) {
            return Ok(false);
        }
        Err(self.expected(format_args!("`,` or `{}`", close.spelling())))
    }

    /// Ends a list that can have no further item.
    pub fn end_list(&mut self, close: Kind) -> Read<()> {
        self.eat(Kind::Comma);
        self.expect(close)
    }

    #[inline]
    pub fn identifier(&mut self, what: &str) -> Read<Token> {
        if self.peek() == Kind::Identifier { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// A word that has a meaning only where it stands, and so may also be a keyword.
    pub fn word(&mut self, what: &str) -> Read<Token> {
        match self.peek() {
            Kind::Identifier | Kind::Reserved => Ok(self.advance()),
            kind if kind.is_keyword() => Ok(self.advance()),
            _ => Err(self.expected(what)),
        }
    }

    #[inline]
    pub fn spelling(&self, token: Token) -> &'a str {
        self.names.text(token.name)
    }

    /// From the start of a span to the end of the last token taken.
    #[inline]
    pub fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.at - 1].span())
    }

    /// Reads what is inside a bracket or a block.
    #[inline]
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.depth += 1;
        let result = if self.depth < 12 { read(self) } else { self.deeply_nested(read) };
        self.depth -= 1;
        result
    }

    #[cold]
    #[inline(never)]
    fn deeply_nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let span = self.token().span();
        if self.depth > NESTING {
            self.is_ungrammatical.set(true);
            let what = "brackets, blocks and `else if`";
            return self.fail(span, format_args!("{what} nest deeper than the limit of {NESTING}"));
        }
        if self.depth > BROWSER_NESTING {
            self.nests_too_deep_for_browsers(span);
        }
        with_stack(|| read(self))
    }

    pub fn nests_too_deep_for_browsers(&mut self, span: Span) {
        let limit = BROWSER_NESTING;
        self.browser_refuses_once(
            span,
            format_args!("this nests deeper than a browser's limit of {limit}"),
        );
    }

    #[inline]
    pub fn is_at_module_scope(&self) -> bool {
        self.block == self.module.root()
    }

    #[inline]
    pub fn emit(&mut self, op: Op, operands: &[Value], span: Span) -> Inst {
        self.module.append(self.block, op, operands, None, span.origin())
    }

    pub fn emit_value(&mut self, op: Op, operands: &[Value], ty: Type, span: Span) -> Value {
        self.module.append_value(self.block, op, operands, ty, span.origin())
    }

    #[cold]
    pub fn error(&self, span: Span, message: impl Display) -> Diagnostic {
        Diagnostic::new(message.to_string()).at(self.module.source(), span.origin(), "")
    }

    #[cold]
    pub fn fail<T>(&self, span: Span, message: impl Display) -> Read<T> {
        Err(self.error(span, message))
    }

    /// Adds a second place to an error.
    #[cold]
    pub fn also_at(&self, error: Diagnostic, span: Span, label: &str) -> Diagnostic {
        error.at(self.module.source(), span.origin(), label)
    }

    #[cold]
    pub fn unsupported(&self, span: Span, what: impl Display) -> Diagnostic {
        self.error(span, format_args!("shaderpass does not support {what}"))
    }

    /// The next token does not fit the grammar.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Diagnostic {
        self.is_ungrammatical.set(true);
        let token = self.token();
        let found = match token.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::Reserved => format!("`{}`, which WGSL reserves", self.spelling(token)),
            Kind::Identifier | Kind::Number => format!("`{}`", self.spelling(token)),
            kind if kind.is_keyword() => format!("the keyword `{}`", kind.spelling()),
            kind => format!("`{}`", kind.spelling()),
        };
        let error = self.error(token.span(), format_args!("expected {what}, but found {found}"));
        match advice::for_token(token.kind, self.spelling(token)) {
            Some(advice) => error.note(advice),
            None => error,
        }
    }

    /// The next token was meant to open a template list.
    #[cold]
    pub fn unmatched_less(&self) -> Diagnostic {
        self.is_ungrammatical.set(true);
        self.error(self.token().span(), "this `<` has no `>` to match it")
    }

    #[cold]
    fn missing(&self, kind: Kind) -> Diagnostic {
        let error = self.expected(format_args!("`{}`", kind.spelling()));
        let (last, next) = (self.tokens[self.at.saturating_sub(1)].span(), self.token().span());
        let between = self.text.get(last.end as usize..next.start as usize).unwrap_or_default();
        // The mistake is at the end of one line, and not at the start of the next.
        if kind == Kind::Semicolon && between.contains(['\n', '\r']) {
            return Diagnostic::new(error.message()).at(
                self.module.source(),
                last.origin(),
                "after this",
            );
        }
        error
    }
}

/// Runs one step of a recursion, on a new stack if little is left of this one.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 2 << 20, step)
}
