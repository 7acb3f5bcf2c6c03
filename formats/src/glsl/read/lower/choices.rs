//! `&&`, `||` and `?:`, which evaluate an operand only if they need it.
//!
//! That takes an `if` and a variable. An operand that is cheap and harmless is evaluated anyway, and
//! so is any harmless one under a specialization constant, since the result must then be one too.

use shaderpass_runtime::prelude::{BinaryOp, Block, BuiltinFn, Op, Position, Type};

use super::symbols::Meaning;
use super::values::Typed;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Result, Span, refuse};
use crate::glsl::read::resolve::conversions::{common_scalar, converts};
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::glsl::read::syntax::{ExprId, ExprKind, Logical};

impl Lowerer<'_> {
    /// Whether these may be evaluated whatever the condition is.
    fn are_harmless(&mut self, operands: &[ExprId], condition: &Typed) -> bool {
        let mut budget = if condition.is_specialized { 256 } else { 4 * operands.len() };
        let mut pending = smallvec::SmallVec::<[ExprId; 8]>::from_slice(operands);
        while let Some(next) = pending.pop() {
            let Some(left) = budget.checked_sub(1) else { return false };
            budget = left;
            match self.syntax[next].kind {
                ExprKind::Name(_) | ExprKind::Number(_) | ExprKind::Bool(_) => {}
                ExprKind::Unary(_, inner) | ExprKind::Field(inner, _) => pending.push(inner),
                _ if !condition.is_specialized => return false,
                ExprKind::Binary(_, a, b) | ExprKind::Logical(_, a, b) => pending.extend([a, b]),
                ExprKind::Conditional(a, b, c) => pending.extend([a, b, c]),
                ExprKind::Call { callee, arguments, .. }
                    if let ExprKind::Name(name) = self.syntax[callee].kind
                        && let Meaning::Type(_) = self.meaning(name) =>
                {
                    pending.extend(self.syntax[arguments].iter().copied().take(budget + 1));
                }
                _ => return false,
            }
        }
        true
    }

    /// Builds in a block of its own, which is left open.
    pub(super) fn in_block<T>(
        &mut self,
        block: Block,
        build: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.emit.block, block);
        let built = build(self);
        self.emit.block = outer;
        built
    }

    /// Builds in a block of its own, and ends that with `exit` unless it has ended.
    pub(super) fn fill_block(
        &mut self,
        block: Block,
        build: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.in_block(block, build)?;
        self.emit.fill(block, |_| {});
        Ok(())
    }

    /// Checks code that never runs, and leaves nothing of it.
    pub(super) fn never_run<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let never = self.literal(false);
        let (holder, [block, _]) = self.emit.control(Op::If, &[never.value]);
        let built = self.in_block(block, build)?;
        self.emit.module.remove(holder);
        Ok(built)
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Result<Typed> {
        let condition = self.value(id)?;
        if condition.ty != Type::BOOL {
            refuse!(
                self.here(),
                "a condition must be a `bool`, but this is {}",
                self.a(condition.ty)
            );
        }
        Ok(condition)
    }

    fn known_truth(&self, condition: &Typed) -> Option<bool> {
        self.module().as_literal(condition.value)?.as_bool()
    }

    pub(super) fn logical(
        &mut self,
        operator: Logical,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<Typed> {
        let left = self.condition(left)?;
        // What the left side must be for the right to matter.
        let goes_on = operator == Logical::And;
        let eager = match (operator, self.known_truth(&left)) {
            (Logical::Xor, _) => Some(BinaryOp::Ne),
            (_, Some(truth)) if truth == goes_on => return self.condition(right),
            (_, Some(_)) => return self.never_run(|this| this.condition(right)).map(|_| left),
            _ if !(left.is_specialized && self.are_harmless(&[right], &left)) => None,
            (Logical::And, _) => Some(BinaryOp::BitAnd),
            (Logical::Or, _) => Some(BinaryOp::BitOr),
        };
        if let Some(operator) = eager {
            let right = self.condition(right)?;
            self.at(span);
            return Ok(self.lanewise(operator, left, right));
        }
        self.at(span);
        let result = self.emit.var("", Type::BOOL, None);
        let (_, [taken, other]) = self.emit.control(Op::If, &[left.value]);
        let (undecided, decided) = if goes_on { (taken, other) } else { (other, taken) };
        let right = self.in_block(undecided, |this| this.condition(right))?;
        let settled = self.literal(!goes_on);
        self.at(span);
        self.emit.fill(undecided, |emit| emit.store(result, right.value));
        self.emit.fill(decided, |emit| emit.store(result, settled.value));
        let value = self.emit.load(result);
        Ok(self.typed(value, Precision::Any))
    }

    /// The value of a branch, which may have none.
    fn branch(&mut self, id: ExprId) -> Result<Option<Typed>> {
        let operand = self.operand(id)?;
        self.at(self.syntax[id].span);
        match operand {
            Operand::Void => Ok(None),
            _ => self.read(operand).map(Some),
        }
    }

    /// The type that both branches convert to, unless both are `void`.
    fn common_type(&self, branches: &[Option<Typed>; 2], span: Span) -> Result<Option<Type>> {
        match *branches {
            [None, None] => return Ok(None),
            [Some(a), Some(b)] => {
                let scalar =
                    a.ty.scalar().zip(b.ty.scalar()).and_then(|(a, b)| common_scalar(a, b));
                let ty = scalar.map_or(a.ty, |scalar| a.ty.with_scalar(scalar));
                if converts(a.ty, ty) && converts(b.ty, ty) {
                    return Ok(Some(ty));
                }
            }
            _ => {}
        }
        let [a, b] = branches.map(|branch| self.a(branch.map_or(Ty::Void, |it| Ty::Data(it.ty))));
        refuse!(span, "the two sides of `:` must have one type, but are {a} and {b}")
    }

    pub(super) fn conditional(
        &mut self,
        condition: ExprId,
        sides: [ExprId; 2],
        span: Span,
    ) -> Result<Operand> {
        let condition = self.condition(condition)?;
        if let Some(truth) = self.known_truth(&condition) {
            return self.known_choice(usize::from(!truth), sides, span);
        }
        let mut early = None;
        if self.are_harmless(&sides, &condition) {
            let branches = [self.branch(sides[0])?, self.branch(sides[1])?];
            self.at(span);
            if let (Some(ty), [Some(a), Some(b)]) = (self.common_type(&branches, span)?, branches)
                && ty.as_lanes().is_some()
            {
                let operands = [self.coerce(b, ty)?, self.coerce(a, ty)?, condition];
                let select = Op::Builtin(BuiltinFn::Select);
                return Ok(Operand::Value(
                    self.exactly(&operands, |this, all| this.op(select, all, ty)),
                ));
            }
            early = Some(branches);
        }
        self.at(span);
        let (choice, blocks) = self.emit.control(Op::If, &[condition.value]);
        let branches = match early {
            Some(branches) => branches,
            None => [
                self.in_block(blocks[0], |this| this.branch(sides[0]))?,
                self.in_block(blocks[1], |this| this.branch(sides[1]))?,
            ],
        };
        self.at(span);
        let (Some(ty), [Some(a), Some(b)]) = (self.common_type(&branches, span)?, branches) else {
            for block in blocks {
                self.emit.fill(block, |_| {});
            }
            return Ok(Operand::Void);
        };
        // Only now is the type known.
        let result = self.emit.var("", ty, None);
        if let Some(declaration) = self.module().def(result) {
            self.emit.module.move_to(declaration, Position::Before(choice));
        }
        for (block, value) in blocks.into_iter().zip([a, b]) {
            let value = self.in_block(block, |this| this.coerce(value, ty))?;
            self.emit.fill(block, |emit| emit.store(result, value.value));
        }
        let value = self.emit.load(result);
        Ok(Operand::Value(self.typed(value, a.precision.max(b.precision))))
    }

    fn known_choice(&mut self, chosen: usize, sides: [ExprId; 2], span: Span) -> Result<Operand> {
        let mut branches = [None; 2];
        for (index, side) in sides.into_iter().enumerate() {
            branches[index] = if index == chosen {
                self.branch(side)?
            } else {
                self.never_run(|this| this.branch(side))?
            };
        }
        self.at(span);
        match (self.common_type(&branches, span)?, branches[chosen]) {
            (Some(ty), Some(value)) => self.coerce(value, ty).map(Operand::Value),
            _ => Ok(Operand::Void),
        }
    }
}
