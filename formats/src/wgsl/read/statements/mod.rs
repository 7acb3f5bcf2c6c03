//! Statements, blocks, and WGSL's analysis of how each can end.

mod assignments;
mod branches;
mod filters;
mod loops;

use std::ops::BitOr;

use rustc_hash::FxHashMap;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Block, Function, Inst, Op, Position, Type, Value};

use super::reader::{BROWSER_NESTING, Read, Reader};
use super::text::{Kind, Span, Token};
pub use filters::{RULES, StatementFilters};
use loops::OpenLoop;

/// The ways in which a statement can end.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Behaviors(u8);

impl Behaviors {
    const NONE: Self = Self(0);
    const NEXT: Self = Self(1);
    const BREAK: Self = Self(2);
    const CONTINUE: Self = Self(4);
    const RETURN: Self = Self(8);

    fn has_any(self, ways: Self) -> bool {
        self.0 & ways.0 != 0
    }

    fn without(self, ways: Self) -> Self {
        Self(self.0 & !ways.0)
    }

    /// Of this statement followed by another.
    fn then(self, next: Self) -> Self {
        if self.has_any(Self::NEXT) { self.without(Self::NEXT) | next } else { self }
    }

    /// Of a `switch` or a loop around this, which is where a `break` leads.
    fn after_breaks(self) -> Self {
        if self.has_any(Self::BREAK) { self.without(Self::BREAK) | Self::NEXT } else { self }
    }
}

impl BitOr for Behaviors {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The state of the block that instructions go to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Reach {
    #[default]
    Open,
    /// It has its terminator.
    Ended,
    /// It holds the statements after a terminator, from this byte on. Those must be as valid as any
    /// others, so they go in an `if false` before that terminator until all is checked.
    Dead(u32),
}

/// The jumps that are allowed at the reader's place.
#[derive(Clone, Copy, Default)]
struct Exits {
    can_break: bool,
    can_continue: bool,
    is_in_continuing: bool,
}

/// Where the reader is in a function's control flow.
#[derive(Default)]
pub struct Flow {
    result: Option<Type>,
    reach: Reach,
    exits: Exits,
    loops: Vec<OpenLoop>,
    /// How many `if`, `switch` and loops are open.
    controls: usize,
    /// Whether the function has a way on that wgpu overlooks: `discard`, or a `break` from a
    /// `switch` whose cases all end in a jump.
    has_overlooked_path: bool,
    /// The variable that takes each value to a `continuing` block that cannot see it.
    carriers: FxHashMap<Value, Value>,
    /// Each `if false` that holds code which never runs.
    pub dead_code: Vec<Inst>,
}

impl Reader<'_> {
    /// Reads the body of a function, whose parameters are in the innermost scope.
    pub fn body(&mut self, function: Function, name: Token) -> Read<()> {
        self.block = self.module.body(function);
        self.flow.result = self.module.result_type(function);
        self.flow.reach = Reach::Open;
        self.flow.has_overlooked_path = false;
        let behaviors = self.braces(Self::statements)?;
        let end = self.tokens[self.at - 1].span();
        match self.flow.result {
            None => self.terminate(Op::Return, &[], end),
            Some(ty) if behaviors.has_any(Behaviors::NEXT) => {
                let (word, result) = (self.spelling(name), self.type_name(ty));
                let message = format_args!(
                    "`{word}` must return `{result}`, but a path through it returns no value"
                );

                if !self.flow.has_overlooked_path {
                    return Err(self.also_at(
                        self.error(name.span(), message),
                        end,
                        "that path ends here",
                    ));
                }
                self.browser_refuses(end, message);
                let zero = self.module.zero(ty);
                self.terminate(Op::Return, &[zero], end);
            }
            Some(_) => self.terminate(Op::Unreachable, &[], end),
        }
        self.close_block(end);
        self.filters.end_function(function);
        self.block = self.module.root();
        Ok(())
    }

    /// Ends the block, unless it has ended or never runs.
    fn terminate(&mut self, op: Op, operands: &[Value], span: Span) {
        if self.flow.reach == Reach::Open {
            self.emit(op, operands, span);
            self.flow.reach = Reach::Ended;
        }
    }

    fn close_block(&mut self, span: Span) {
        if self.flow.reach != Reach::Ended {
            self.emit(Op::Exit, &[], span);
        }
    }

    /// Adds an `if` or a `loop`, and returns it with its two blocks.
    pub fn emit_branch(&mut self, op: Op, operands: &[Value], span: Span) -> (Inst, [Block; 2]) {
        let inst = self.emit(op, operands, span);
        let first = self.module.first_block(inst).unwrap_or(self.block);
        (inst, [first, self.module.next_block(first).unwrap_or(first)])
    }

    /// Fills and ends a block of the IR. `span` is that of its owner.
    fn inside<T>(
        &mut self,
        block: Block,
        span: Span,
        fill: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        let outer = std::mem::replace(&mut self.block, block);
        let reach = std::mem::take(&mut self.flow.reach);
        let result = fill(self)?;
        self.close_block(span);
        self.block = outer;
        self.flow.reach = reach;
        Ok(result)
    }

    /// Reads attributes and a pair of braces, with whatever `read` takes between them.
    fn braces<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let filters = self.open_filters()?;
        let open = self.token().span();
        if !self.eat(Kind::OpenBrace) {
            return Err(self.missing_braces());
        }
        if self.depth + self.flow.controls >= BROWSER_NESTING {
            self.nests_too_deep_for_browsers(open);
        }
        let result = self.nested(read)?;
        if !self.eat(Kind::CloseBrace) {
            return Err(self.misplaced_statement(open));
        }
        self.close_filters(filters);
        Ok(result)
    }

    #[cold]
    fn missing_braces(&self) -> Diagnostic {
        let error = self.expected("`{`");
        let starts_statement = self.peek() == Kind::Identifier || self.peek().is_keyword();
        if starts_statement {
            error.note("WGSL needs braces even around one statement")
        } else {
            error
        }
    }

    #[cold]
    fn misplaced_statement(&self, open: Span) -> Diagnostic {
        let error = self.expected("`}`");
        match self.peek() {
            Kind::Continuing => error.note("`continuing` can only end the body of a `loop`"),
            Kind::Break => error.note("`break if` can only end a `continuing` block"),
            _ => self.also_at(error, open, "this is still open"),
        }
    }

    /// Statements in braces, with a scope of their own.
    fn compound(&mut self) -> Read<Behaviors> {
        let outer = self.scopes.open();
        let behaviors = self.braces(Self::statements)?;
        self.scopes.close(outer);
        Ok(behaviors)
    }

    /// Reads up to a `}`, a `continuing` or a `break if`.
    fn statements(&mut self) -> Read<Behaviors> {
        let mut behaviors = Behaviors::NEXT;
        loop {
            match self.peek() {
                Kind::CloseBrace | Kind::Continuing | Kind::Fn | Kind::Struct | Kind::End => break,
                Kind::Break if self.peek_second() == Kind::If => break,
                Kind::Semicolon => self.at += 1,
                _ => {
                    if self.flow.reach == Reach::Ended {
                        self.open_dead_code();
                    }
                    behaviors = behaviors.then(self.statement()?);
                }
            }
        }
        Ok(behaviors)
    }

    #[cold]
    fn open_dead_code(&mut self) {
        let Some(terminator) = self.module.last_inst(self.block) else { return };
        let (span, never) = (self.token().span(), self.module.constant(false));
        let (branch, [then, otherwise]) = self.emit_branch(Op::If, &[never], span);
        self.module.move_to(branch, Position::Before(terminator));
        self.module.append(otherwise, Op::Exit, &[], None, span.origin());
        self.flow.dead_code.push(branch);
        self.block = then;
        self.flow.reach = Reach::Dead(span.start);
    }

    fn statement(&mut self) -> Read<Behaviors> {
        let behaviors = match self.peek() {
            Kind::At => return self.filtered_statement(),
            Kind::OpenBrace => return self.compound(),
            Kind::If => return self.control(Self::if_statement),
            Kind::Switch => return self.control(Self::switch_statement),
            Kind::Loop => return self.control(Self::loop_statement),
            Kind::For => return self.control(Self::for_statement),
            Kind::While => return self.control(Self::while_statement),
            Kind::Return => self.return_statement()?,
            Kind::Break => self.break_statement()?,
            Kind::Continue => self.continue_statement()?,
            _ => {
                self.simple_statement()?;
                Behaviors::NEXT
            }
        };
        self.expect(Kind::Semicolon)?;
        Ok(behaviors)
    }

    fn control(&mut self, read: fn(&mut Self) -> Read<Behaviors>) -> Read<Behaviors> {
        self.flow.controls += 1;
        let behaviors = read(self)?;
        self.flow.controls -= 1;
        Ok(behaviors)
    }

    fn filtered_statement(&mut self) -> Read<Behaviors> {
        let filters = self.open_filters()?;
        if !matches!(
            self.peek(),
            Kind::OpenBrace | Kind::If | Kind::Switch | Kind::Loop | Kind::For | Kind::While
        ) {
            return Err(self.expected("a block, an `if`, a `switch` or a loop after the attribute"));
        }
        let behaviors = self.statement()?;
        self.close_filters(filters);
        Ok(behaviors)
    }

    fn simple_statement(&mut self) -> Read<()> {
        match self.peek() {
            Kind::ConstAssert => self.const_assert(),
            Kind::Discard => {
                let span = self.advance().span();
                self.flow.has_overlooked_path = true;
                self.emit(Op::Discard, &[], span);
                Ok(())
            }
            _ => self.declaration_or_update(),
        }
    }

    /// What a `for` can start with.
    fn declaration_or_update(&mut self) -> Read<()> {
        match self.peek() {
            Kind::Let => self.let_declaration(),
            Kind::Var => self.local_variable(),
            Kind::Const => self.const_declaration(),
            _ => self.update(),
        }
    }

    fn return_statement(&mut self) -> Read<Behaviors> {
        let keyword = self.advance().span();
        if self.flow.exits.is_in_continuing {
            return self.fail(keyword, "a `continuing` block cannot `return`");
        }
        let value = match (self.flow.result, self.peek()) {
            (None, Kind::Semicolon | Kind::CloseBrace) => None,
            (None, _) => {
                let span = self.expression()?.span;
                return Err(self
                    .error(span, "this function returns no value")
                    .note("`->` and a type would let it"));
            }
            (Some(ty), Kind::Semicolon) => {
                return self.fail(
                    keyword,
                    format_args!("this function must return `{}`", self.type_name(ty)),
                );
            }
            (Some(ty), _) => Some(self.expression_of(ty)?),
        };
        self.terminate(Op::Return, value.as_slice(), self.since(keyword));
        Ok(Behaviors::RETURN)
    }

    /// `exit` if the block is one of this kind of owner, where that does the same as `jump`.
    fn jump(&mut self, jump: Op, owner: Op, span: Span) {
        let is_direct =
            self.module.owner(self.block).is_some_and(|inst| self.module.op(inst) == owner);
        self.terminate(if is_direct { Op::Exit } else { jump }, &[], span);
    }

    fn break_statement(&mut self) -> Read<Behaviors> {
        let span = self.advance().span();
        match self.flow.exits {
            Exits { can_break: true, .. } => self.jump(Op::Break, Op::Switch, span),
            Exits { is_in_continuing: true, .. } => {
                return self.fail(
                    span,
                    "a `continuing` block can leave its loop only by a last `break if`",
                );
            }
            _ => return self.fail(span, "`break` must be in a loop or a `switch`"),
        }
        Ok(Behaviors::BREAK)
    }

    fn continue_statement(&mut self) -> Read<Behaviors> {
        let span = self.advance().span();
        match (self.flow.exits, self.flow.loops.last_mut()) {
            (Exits { can_continue: true, .. }, Some(open)) => {
                _ = open.first_continue.get_or_insert(span)
            }
            (Exits { is_in_continuing: true, .. }, _) => {
                return self.fail(span, "a `continuing` block cannot `continue`");
            }
            _ => return self.fail(span, "`continue` must be in a loop"),
        }
        self.jump(Op::Continue, Op::Loop, span);
        Ok(Behaviors::CONTINUE)
    }
}
