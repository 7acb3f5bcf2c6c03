//! Defining and expanding macros.
//!
//! An expansion goes on the stack of waiting tokens, above a marker. Until the marker comes off,
//! the macro is busy, and its own name is left alone for good. Only an argument, which is expanded
//! on its own before it is put in, needs recursion.

use std::ops::Range;

use shaderpass_runtime::limits::{MACRO_TOKENS, NESTING};
use smallvec::SmallVec;

use super::Preprocessor;
use crate::glsl::read::depth::{too_deep, with_stack};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::lex::{Lexer, Spliced};
use crate::glsl::read::names::{ByName, Name, Names};
use crate::glsl::read::token::{Kind, Token};

/// How many times the limit on added tokens may be moved about, as arguments and as the uses of
/// further macros.
const WORK_PER_TOKEN: usize = 4;

/// The longest token that `##` makes, so that doubling one cannot fill the memory.
const LONGEST_PASTED: usize = 1024;

#[derive(Clone)]
struct Macro {
    /// How many parameters it has, if it has brackets.
    parameters: Option<usize>,
    /// In [`Macros::bodies`].
    body: Range<usize>,
    span: Span,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// In [`Macros::all`].
    definition: Option<u32>,
    is_busy: bool,
    /// Whether the name is known not to be that of a predefined macro.
    is_ordinary: bool,
}

pub struct Macros {
    /// Every definition so far, since a directive among a macro's arguments may undefine it.
    all: Vec<Macro>,
    bodies: Vec<Token>,
    states: ByName<State>,
    /// The arguments and results of the expansions under way, innermost last.
    scratch: Vec<Token>,
    defined: Name,
    /// How many arguments are being expanded, one inside the other.
    depth: usize,
    /// The most tokens that expansions may add, less those that they take.
    allowance: usize,
    added: isize,
    work: usize,
}

/// An argument, in [`Macros::scratch`].
#[derive(Clone)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Macros {
    pub fn new(names: &mut Names, text_bytes: usize) -> Self {
        Self {
            all: Vec::new(),
            bodies: Vec::new(),
            states: ByName::default(),
            scratch: Vec::new(),
            defined: names.intern("defined"),
            depth: 0,
            allowance: MACRO_TOKENS + text_bytes,
            added: 0,
            work: 0,
        }
    }

    /// A long file may use many macros: the limit is on what they add beyond its length.
    pub fn allow_for_text(&mut self, bytes: usize) {
        self.allowance += bytes;
    }

    pub fn end_expansion(&mut self, name: Name) {
        self.states[name].is_busy = false;
    }

    pub fn definition(&self, name: Name) -> Option<Span> {
        self.states[name].definition.map(|index| self.all[index as usize].span)
    }

    fn charge(&mut self, work: usize, added: isize, span: Span) -> Result<()> {
        self.work += work;
        self.added += added;
        if self.work > WORK_PER_TOKEN * self.allowance || self.added > self.allowance as isize {
            refuse!(span, "macros add more tokens than the limit of {MACRO_TOKENS}");
        }
        Ok(())
    }

    fn are_same(&self, a: &Macro, b: &Macro) -> bool {
        let spelled = |it: &Macro| self.bodies[it.body.clone()].iter().map(|it| (it.kind, it.name));
        a.parameters == b.parameters && spelled(a).eq(spelled(b))
    }
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self) -> Result<()> {
        let name = self.expect_word("the name of a macro")?;
        self.check_not_predefined(name)?;
        let has_brackets = self.file.lexer.peek_byte() == Some(b'(');
        let parameters = if has_brackets { self.parameters()? } else { Vec::new() };
        let start = self.macros.bodies.len();
        loop {
            let mut token = self.file.lexer.next(&mut self.names)?;
            if matches!(token.kind, Kind::Newline | Kind::End) {
                break;
            }
            if let Some(index) = parameters.iter().position(|&it| it == token.name) {
                token = Token::new(Kind::Parameter(index as u8), Name::default(), token.span);
            }
            self.macros.bodies.push(token);
        }
        let new = Macro {
            parameters: has_brackets.then_some(parameters.len()),
            body: start..self.macros.bodies.len(),
            span: name.span,
        };
        if let Some(old) = self.macros.states[name.name].definition {
            let old = &self.macros.all[old as usize];
            if !self.macros.are_same(old, &new) {
                let text = self.names.text(name.name);
                let message = format!("the macro `{text}` is already defined as something else");
                return Err(Fault::new(name.span, message).and(old.span, "first defined here"));
            }
            self.macros.bodies.truncate(start);
            return Ok(());
        }
        self.macros.charge(new.body.len(), 0, name.span)?;
        self.macros.states[name.name].definition = Some(self.macros.all.len() as u32);
        self.macros.all.push(new);
        Ok(())
    }

    fn parameters(&mut self) -> Result<Vec<Name>> {
        self.file.lexer.next(&mut self.names)?;
        self.file.lexer.skip_blanks()?;
        let mut parameters = Vec::new();
        loop {
            if !parameters.is_empty() || self.file.lexer.peek_byte() != Some(b')') {
                let word = self.expect_word("the name of a parameter")?;
                if parameters.contains(&word.name) {
                    refuse!(
                        word.span,
                        "two parameters are called `{}`",
                        self.names.text(word.name)
                    );
                }
                if parameters.len() > u8::MAX.into() {
                    refuse!(word.span, "the macro has more parameters than the limit of 256");
                }
                parameters.push(word.name);
            }
            let next = self.file.lexer.next(&mut self.names)?;
            match next.kind {
                Kind::Comma => {}
                Kind::RightParen => return Ok(parameters),
                _ => {
                    let found = next.describe(&self.names);
                    refuse!(next.span, "expected `,` or `)`, but found {found}")
                }
            }
        }
    }

    pub(super) fn undefine(&mut self, name: Token) -> Result<()> {
        self.check_not_predefined(name)?;
        self.macros.states[name.name].definition = None;
        Ok(())
    }

    fn check_not_predefined(&self, name: Token) -> Result<()> {
        let text = self.names.text(name.name);
        if matches!(text, "defined" | "__LINE__" | "__FILE__" | "__VERSION__") {
            refuse!(name.span, "`{text}` is built in, and cannot be defined or undefined");
        }
        Ok(())
    }

    fn predefined(&self, name: Name) -> Option<i64> {
        match self.names.text(name) {
            "__LINE__" => Some(self.file.line().max(0)),
            "__FILE__" => Some(self.file.number.max(0).into()),
            text => self.settings.predefined(text),
        }
    }

    pub(super) fn is_defined(&self, name: Name) -> bool {
        self.macros.states[name].definition.is_some() || self.predefined(name).is_some()
    }

    /// If a word uses a macro, makes the expansion the next thing to be read, and returns true.
    #[inline]
    pub(super) fn expand(&mut self, word: &mut Token) -> Result<bool> {
        let state = self.macros.states[word.name];
        match state.definition {
            None if state.is_ordinary => {}
            None => self.replace_predefined(word),
            Some(_) if word.is_final || state.is_busy => word.is_final = true,
            Some(index) => {
                return self.expand_macro(*word, self.macros.all[index as usize].clone());
            }
        }
        Ok(false)
    }

    fn replace_predefined(&mut self, word: &mut Token) {
        let text = self.names.text(word.name);
        if !(text.starts_with("GL_") || text.starts_with("__") || text == "VULKAN") {
            self.macros.states[word.name].is_ordinary = true;
        } else if let Some(value) = self.predefined(word.name) {
            *word = self.number(value, word.span);
        }
    }

    fn number(&mut self, value: i64, span: Span) -> Token {
        Token::new(Kind::Number, self.names.intern(itoa::Buffer::new().format(value)), span)
    }

    fn expand_macro(&mut self, word: Token, definition: Macro) -> Result<bool> {
        let base = self.macros.scratch.len();
        let mut arguments = SmallVec::new();
        if let Some(count) = definition.parameters {
            let next = self.next_unexpanded()?;
            if next.kind != Kind::LeftParen {
                self.waiting.push(next);
                return Ok(false);
            }
            arguments = self.arguments(word, count)?;
        }
        let taken = self.macros.scratch.len() - base;
        self.macros.charge(taken + definition.body.len() + 1, 0, word.span)?;
        self.expand_arguments(&definition, &mut arguments, word.span)?;
        let result = self.macros.scratch.len();
        self.substitute(&definition, &arguments, word.span)?;
        // What was added inside the arguments has been counted once, and is counted with each copy.
        let given: usize =
            arguments.iter().map(|it| it.expanded.as_ref().unwrap_or(&it.written).len()).sum();
        let made = self.macros.scratch.len() - result;
        self.macros.charge(0, made as isize - given as isize - 1, word.span)?;
        self.waiting.push(Token::new(Kind::EndOfMacro, word.name, word.span));
        self.waiting.extend(self.macros.scratch[result..].iter().rev());
        self.macros.scratch.truncate(base);
        self.macros.states[word.name].is_busy = true;
        Ok(true)
    }

    /// Reads up to the bracket that closes the use of a macro.
    fn arguments(&mut self, word: Token, count: usize) -> Result<SmallVec<[Argument; 4]>> {
        let mut arguments = SmallVec::<[Argument; 4]>::new();
        let mut start = self.macros.scratch.len();
        let mut depth = 0_usize;
        loop {
            let mut token = self.next_unexpanded()?;
            match token.kind {
                Kind::End | Kind::Barrier => {
                    let name = self.names.text(word.name);
                    refuse!(word.span, "the arguments of the macro `{name}` have no closing `)`");
                }
                Kind::Comma | Kind::RightParen if depth == 0 => {
                    let end = self.macros.scratch.len();
                    arguments.push(Argument { written: start..end, expanded: None });
                    start = end;
                    if token.kind == Kind::RightParen {
                        break;
                    }
                    continue;
                }
                Kind::LeftParen if depth >= NESTING => return Err(too_deep(token.span)),
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                Kind::Word => token.is_final |= self.macros.states[token.name].is_busy,
                _ => {}
            }
            self.macros.scratch.push(token);
        }
        if count == 0 && arguments.len() == 1 && arguments[0].written.is_empty() {
            arguments.clear();
        }
        if arguments.len() != count {
            let (name, given) = (self.names.text(word.name), arguments.len());
            let plural = if count == 1 { "" } else { "s" };
            refuse!(
                word.span,
                "the macro `{name}` takes {count} argument{plural}, but got {given}"
            );
        }
        Ok(arguments)
    }

    /// Whether the token at this place of a body stands beside a `##`.
    fn is_pasted(&self, definition: &Macro, at: usize) -> bool {
        let is_paste =
            |at: usize| definition.body.contains(&at) && self.macros.bodies[at].kind == Kind::Paste;
        is_paste(at.wrapping_sub(1)) || is_paste(at + 1)
    }

    fn expand_arguments(
        &mut self,
        definition: &Macro,
        arguments: &mut [Argument],
        span: Span,
    ) -> Result<()> {
        if arguments.is_empty() {
            return Ok(());
        }
        if self.macros.depth >= NESTING {
            return Err(too_deep(span));
        }
        self.macros.depth += 1;
        for at in definition.body.clone() {
            let Kind::Parameter(index) = self.macros.bodies[at].kind else { continue };
            let argument = &mut arguments[usize::from(index)];
            if argument.expanded.is_some() || self.is_pasted(definition, at) {
                continue;
            }
            self.waiting.push(Token::new(Kind::Barrier, Name::default(), span));
            self.waiting.extend(self.macros.scratch[argument.written.clone()].iter().rev());
            let start = self.macros.scratch.len();
            with_stack(self.macros.depth, || self.expand_to_barrier())?;
            argument.expanded = Some(start..self.macros.scratch.len());
        }
        self.macros.depth -= 1;
        Ok(())
    }

    fn expand_to_barrier(&mut self) -> Result<()> {
        loop {
            let token = self.next()?;
            if token.kind == Kind::Barrier {
                return Ok(());
            }
            self.macros.scratch.push(token);
        }
    }

    /// Appends the body to the scratch tokens, with the arguments put in and tokens pasted.
    fn substitute(&mut self, definition: &Macro, arguments: &[Argument], span: Span) -> Result<()> {
        // Where the tokens start that a `##` would add to. An empty argument leaves none.
        let mut operand = self.macros.scratch.len();
        let mut follows_paste = false;
        for at in definition.body.clone() {
            let (token, start) = (self.macros.bodies[at], self.macros.scratch.len());
            match token.kind {
                Kind::Paste if at == definition.body.start || at + 1 == definition.body.end => {
                    refuse!(span, "`##` needs a token on each side");
                }
                Kind::Paste => {
                    follows_paste = true;
                    continue;
                }
                Kind::Parameter(index) => {
                    let argument = &arguments[usize::from(index)];
                    let tokens = match &argument.expanded {
                        Some(expanded) if !self.is_pasted(definition, at) => expanded.clone(),
                        _ => argument.written.clone(),
                    };
                    self.macros.charge(tokens.len(), 0, span)?;
                    self.macros.scratch.extend_from_within(tokens);
                }
                _ => self.macros.scratch.push(Token { span, ..token }),
            }
            if !follows_paste {
                operand = start;
            } else if operand < start && start < self.macros.scratch.len() {
                self.paste(start - 1, span)?;
            }
            follows_paste = false;
        }
        Ok(())
    }

    /// Joins a scratch token with the next.
    fn paste(&mut self, at: usize, span: Span) -> Result<()> {
        let [left, right] = [at, at + 1].map(|at| self.macros.scratch[at].spelling(&self.names));
        let text = [left, right].concat();
        if text.len() > LONGEST_PASTED {
            refuse!(span, "`##` makes a token longer than the limit of {LONGEST_PASTED}");
        }
        // A new name stays in memory, so it counts as more than a token.
        self.macros.charge(8 + text.len() / 4, 0, span)?;
        let token = Lexer::new(Spliced::new(&text, 0)).next(&mut self.names);
        let Some(token) =
            token.ok().filter(|it| it.span.start == 0 && it.span.end as usize == text.len())
        else {
            refuse!(span, "`##` makes `{text}`, which is not one token");
        };
        self.macros.scratch[at] = Token { span, ..token };
        self.macros.scratch.remove(at + 1);
        Ok(())
    }

    /// Expands the line of a directive, in which `defined` is an operator.
    pub(super) fn expand_line(&mut self, line: &[Token]) -> Result<Vec<Token>> {
        let end = line.last().map_or(Span::default(), |last| last.span);
        self.waiting.push(Token::new(Kind::Barrier, Name::default(), end));
        self.waiting.extend(line.iter().rev());
        let mut tokens = Vec::new();
        loop {
            let token = self.next()?;
            match token.kind {
                Kind::Barrier => return Ok(tokens),
                Kind::Word if token.name == self.macros.defined => {
                    let holds = self.operand_is_defined()?;
                    tokens.push(self.number(holds.into(), token.span));
                }
                _ => tokens.push(token),
            }
        }
    }

    fn operand_is_defined(&mut self) -> Result<bool> {
        let mut name = self.next_unexpanded()?;
        let has_brackets = name.kind == Kind::LeftParen;
        if has_brackets {
            name = self.next_unexpanded()?;
        }
        if name.kind != Kind::Word {
            let found = name.describe(&self.names);
            refuse!(name.span, "expected the name of a macro, but found {found}");
        }
        if has_brackets && self.next_unexpanded()?.kind != Kind::RightParen {
            refuse!(name.span, "expected `)` after this name");
        }
        Ok(self.is_defined(name.name))
    }
}
