//! `if` and `switch`.

use rustc_hash::FxHashSet;
use shaderpass_runtime::ir::{Inst, Op, Scalar, Type, Value};
use smallvec::SmallVec;

use super::Behaviors;
use crate::wgsl::read::expressions::Operand;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Kind, Span};

/// How many selectors Chrome lets a `switch` have.
const BROWSER_SELECTORS: usize = 16_383;

/// A `switch`, as far as it has been read.
struct OpenSwitch {
    inst: Inst,
    ty: Type,
    span: Span,
    /// The selectors so far. The default is `None`.
    seen: FxHashSet<Option<Value>>,
}

impl Reader<'_> {
    pub(super) fn condition(&mut self) -> Read<Operand> {
        let operand = self.expression()?;
        if self.peek() == Kind::Equal {
            return Err(self.expected("the end of the condition").note("`==` compares"));
        }
        if operand.ty == Type::BOOL {
            return Ok(operand);
        }
        let found = self.type_of(operand);
        let error = self
            .error(operand.span, format_args!("a condition must be a `bool`, but found `{found}`"));
        Err(match operand.ty.scalar() {
            Some(Scalar::Bool) => error.note("`all` or `any` makes one `bool` of a vector"),
            _ => error,
        })
    }

    pub(super) fn if_statement(&mut self) -> Read<Behaviors> {
        let keyword = self.advance().span();
        let condition = self.condition()?.value;
        let span = self.since(keyword);
        let (_, [then, otherwise]) = self.emit_branch(Op::If, &[condition], span);
        let first = self.inside(then, span, Self::compound)?;
        let second = self.inside(otherwise, span, |this| {
            if !this.eat(Kind::Else) {
                Ok(Behaviors::NEXT)
            } else if this.peek() == Kind::If {
                this.nested(Self::if_statement)
            } else {
                this.compound()
            }
        })?;
        Ok(first | second)
    }

    pub(super) fn switch_statement(&mut self) -> Read<Behaviors> {
        let keyword = self.advance().span();
        let mut selector = self.expression()?;
        let span = self.since(keyword);
        if selector.is_abstract() && self.has_unsigned_case() {
            (selector.value, selector.ty) = (self.value_as(selector, Type::U32)?, Type::U32);
        } else {
            selector = self.concretize(selector)?;
        }
        if !matches!(selector.ty, Type::I32 | Type::U32) {
            let found = self.type_of(selector);
            return self.fail(
                selector.span,
                format_args!("`switch` takes an `i32` or a `u32`, but found `{found}`"),
            );
        }
        let inst = self.emit(Op::Switch, &[selector.value], span);
        let mut switch = OpenSwitch { inst, ty: selector.ty, span, seen: FxHashSet::default() };
        let exits = self.flow.exits;
        self.flow.exits.can_break = true;
        let behaviors = self.clauses(&mut switch)?;
        self.flow.exits = exits;
        if !switch.seen.contains(&None) {
            return self.fail(span, "a `switch` needs a `default`");
        }
        if switch.seen.len() > BROWSER_SELECTORS {
            self.browser_refuses(
                span,
                format_args!(
                    "a browser lets a `switch` have at most {BROWSER_SELECTORS} selectors"
                ),
            );
        }
        self.flow.has_overlooked_path |=
            behaviors.has_any(Behaviors::BREAK) && !behaviors.has_any(Behaviors::NEXT);
        Ok(behaviors.after_breaks())
    }

    /// Its braces are no block of the IR, and so do not count as nesting.
    fn clauses(&mut self, switch: &mut OpenSwitch) -> Read<Behaviors> {
        let filters = self.open_filters()?;
        self.expect(Kind::OpenBrace)?;
        let mut behaviors = Behaviors::NONE;
        while !self.eat(Kind::CloseBrace) {
            behaviors = behaviors | self.clause(switch)?;
        }
        self.close_filters(filters);
        Ok(behaviors)
    }

    fn clause(&mut self, switch: &mut OpenSwitch) -> Read<Behaviors> {
        let is_list = self.eat(Kind::Case);
        if !is_list && self.peek() != Kind::Default {
            return Err(self.expected("`case`, `default` or `}`"));
        }
        let (mut selectors, mut is_default) = (SmallVec::<[Value; 4]>::new(), false);
        loop {
            let first = self.token().span();
            let selector =
                if self.eat(Kind::Default) { None } else { Some(self.case_selector(switch.ty)?) };
            if !switch.seen.insert(selector) {
                return self.fail(self.since(first), "this `switch` has this case already");
            }
            is_default |= selector.is_none();
            selectors.extend(selector);
            if !(is_list && self.eat(Kind::Comma))
                || matches!(self.peek(), Kind::Colon | Kind::OpenBrace | Kind::At)
            {
                break;
            }
        }
        self.eat(Kind::Colon);
        let block = self.module.add_case(switch.inst, &selectors, is_default);
        self.inside(block, switch.span, Self::compound)
    }

    fn case_selector(&mut self, ty: Type) -> Read<Value> {
        let operand = self.early_expression()?;
        self.require_constant(operand, "a case")?;
        let value = self.value_as(operand, ty)?;
        Ok(self.module.unnamed_constant(value))
    }

    /// Looks ahead through the cases, whose type an abstract selector takes. Their faults are met
    /// again when they are read in earnest.
    fn has_unsigned_case(&mut self) -> bool {
        let start = self.at;
        while !matches!(self.peek(), Kind::OpenBrace | Kind::End) {
            self.at += 1;
        }
        let mut is_unsigned = false;
        let mut goes_on = self.eat(Kind::OpenBrace);
        while goes_on && !is_unsigned {
            match self.peek() {
                Kind::Case | Kind::Default | Kind::Comma | Kind::Colon => self.at += 1,
                Kind::At => self.at = self.after_attribute(self.at),
                Kind::OpenBrace => {
                    goes_on = self.skip_group(Kind::OpenBrace, Kind::CloseBrace).is_ok()
                }
                Kind::CloseBrace => goes_on = false,
                _ => match self.early_expression() {
                    Ok(selector) => is_unsigned = selector.ty == Type::U32,
                    Err(_) => goes_on = false,
                },
            }
        }
        self.at = start;
        self.is_ungrammatical.set(false);
        is_unsigned
    }
}
