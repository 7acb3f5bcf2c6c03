//! The walk over an expression. Operands are evaluated from left to right.

use shaderpass_runtime::prelude::{BinaryOp, Scalar, Type};

use super::values::Typed;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Result, Span, refuse};
use crate::glsl::read::syntax::{Expr, ExprId, ExprKind};

impl Lowerer<'_> {
    #[inline]
    pub(super) fn operand(&mut self, id: ExprId) -> Result<Operand> {
        let Expr { kind, span } = self.syntax[id];
        match kind {
            ExprKind::Name(name) => self.variable(name, span),
            ExprKind::Number(spelling) => self.spelled_number(spelling, span).map(Operand::Value),
            _ => self.descend(|this| this.operation(kind, span)),
        }
    }

    /// The value of an expression, whose place then is the current one.
    pub(super) fn value(&mut self, id: ExprId) -> Result<Typed> {
        let operand = self.operand(id)?;
        self.at(self.syntax[id].span);
        self.read(operand)
    }

    #[inline]
    pub(super) fn read(&mut self, operand: Operand) -> Result<Typed> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::Place(place) => self.load(place),
            Operand::Void => refuse!(self.here(), "this has no value"),
            Operand::Handle(handle) => {
                let ty = self.a(operand.ty());
                let verb =
                    if handle.ty.length.is_some() { "indexed" } else { "passed to a function" };
                refuse!(self.here(), "{ty} is no value, and can only be {verb}")
            }
        }
    }

    /// The value of an expression, converted implicitly.
    pub(super) fn value_as(&mut self, id: ExprId, ty: Type) -> Result<Typed> {
        let value = self.value(id)?;
        self.coerce(value, ty)
    }

    /// The value of a constant expression that must be an integer from 0 up.
    pub(super) fn natural(&mut self, id: ExprId, what: &str) -> Result<u32> {
        let value = self.value(id)?;
        match self.module().as_index(value.value) {
            Some(number) => Ok(number),
            None => refuse!(self.here(), "{what} must be a constant integer that is not negative"),
        }
    }

    fn operation(&mut self, kind: ExprKind, span: Span) -> Result<Operand> {
        Ok(Operand::Value(match kind {
            ExprKind::Bool(truth) => self.literal(truth),
            ExprKind::String(_) => refuse!(span, "only `debugPrintfEXT` takes a string"),
            ExprKind::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                self.at(span);
                self.unary(operator, operand)?
            }
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.at(span);
                self.binary(operator, left, right)?
            }
            ExprKind::Logical(operator, left, right) => {
                self.logical(operator, left, right, span)?
            }
            ExprKind::Step { target, by, gives_old } => self.step(target, by, gives_old, span)?,
            ExprKind::Assign(operator, target, source) => {
                self.assign(operator, target, source, span)?
            }
            ExprKind::Conditional(condition, if_true, if_false) => {
                return self.conditional(condition, [if_true, if_false], span);
            }
            ExprKind::Sequence(all) => {
                let mut last = Operand::Void;
                for &each in &self.syntax[all] {
                    last = self.operand(each)?;
                }
                return Ok(last);
            }
            ExprKind::Index(whole, index) => return self.index(whole, index, span),
            ExprKind::Field(whole, name) => {
                let whole = self.operand(whole)?;
                self.at(span);
                return self.field(whole, name);
            }
            ExprKind::Call { callee, arguments, writes_late } => {
                return self.call(callee, &self.syntax[arguments], writes_late, span);
            }
            _ => refuse!(span, "expected an expression"),
        }))
    }

    fn assign(
        &mut self,
        operator: Option<BinaryOp>,
        target: ExprId,
        source: ExprId,
        span: Span,
    ) -> Result<Typed> {
        let operand = self.operand(target)?;
        let place = self.writable(operand, self.syntax[target].span)?;
        let mut value = self.value(source)?;
        if let Some(operator) = operator {
            self.at(span);
            let old = self.load(place)?;
            value = self.binary(operator, old, value)?;
            if value.ty != place.ty {
                let (result, own) = (self.a(value.ty), self.a(place.ty));
                refuse!(span, "the result is {result}, which cannot be assigned to {own}");
            }
        }
        value = self.coerce(value, place.ty)?;
        self.at(span);
        self.store(place, value.value)?;
        Ok(self.typed(value.value, place.precision))
    }

    fn step(&mut self, target: ExprId, by: BinaryOp, gives_old: bool, span: Span) -> Result<Typed> {
        let operand = self.operand(target)?;
        let place = self.writable(operand, self.syntax[target].span)?;
        let Some(scalar) = place.ty.scalar().filter(|&scalar| scalar != Scalar::Bool) else {
            refuse!(span, "{} cannot be incremented or decremented", self.a(place.ty));
        };
        self.at(span);
        let (old, one) = (self.load(place)?, self.whole(scalar.into(), 1));
        let new = self.binary(by, old, one)?;
        self.store(place, new.value)?;
        Ok(if gives_old { old } else { new })
    }
}
