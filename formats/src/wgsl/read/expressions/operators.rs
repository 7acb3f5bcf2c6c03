//! Unary and binary operators.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{BinaryOp, BuiltinFn, Op, Scalar, Type, UnaryOp, Value};

use super::{Form, Operand, arithmetic};
use crate::wgsl::read::advice::SPLAT;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Kind, Span, Token};

impl Reader<'_> {
    pub(super) fn apply_prefix(&mut self, token: Token, operand: Operand) -> Read<Operand> {
        let span = token.span().to(operand.span);
        if token.kind == Kind::And {
            return self.address_of(operand, span);
        }
        let operand = self.load(operand)?;
        let (operator, suits, wanted): (_, fn(Scalar) -> bool, _) = match token.kind {
            Kind::Star => return self.dereference(operand, span),
            Kind::Minus => (UnaryOp::Neg, |it| it.is_float() || it.is_signed(), "a signed number"),
            Kind::Bang => (UnaryOp::Not, |it| it == Scalar::Bool, "a `bool`"),
            _ => (UnaryOp::Not, Scalar::is_integer, "an integer"),
        };
        if !operand.ty.as_lanes().is_some_and(|(scalar, _)| suits(scalar)) {
            let (symbol, found) = (token.kind.spelling(), self.type_of(operand));
            let message =
                format_args!("`{symbol}` takes {wanted} or a vector of them, but found `{found}`");
            return self.fail(span, message);
        }
        self.compute(Op::Unary(operator), &[operand.value], operand.ty, operand.is_abstract(), span)
    }

    fn address_of(&mut self, operand: Operand, span: Span) -> Read<Operand> {
        let what = match operand.form {
            Form::Reference => {
                return Ok(Operand::new(operand.value, self.module.ty(operand.value), span));
            }
            Form::Component | Form::Swizzle(_) => "a component of a vector",
            _ if self.module.is_handle(operand.ty) => "a texture or a sampler",
            _ => "a value that is not in a `var`",
        };
        self.fail(span, format_args!("cannot take the address of {what}"))
    }

    pub(super) fn dereference(&self, operand: Operand, span: Span) -> Read<Operand> {
        match self.module.as_pointer(operand.ty) {
            Some(pointer) => {
                Ok(Operand { ty: pointer.pointee, form: Form::Reference, span, ..operand })
            }
            None => {
                let found = self.type_of(operand);
                self.fail(span, format_args!("`*` takes a pointer, but found `{found}`"))
            }
        }
    }

    /// A well-typed operation: folded if its operands are constants, and otherwise emitted.
    #[inline]
    pub fn compute(
        &mut self,
        op: Op,
        operands: &[Value],
        ty: Type,
        is_abstract: bool,
        span: Span,
    ) -> Read<Operand> {
        if operands.iter().all(|&operand| self.module.is_constant(operand)) {
            return self.fold(op, operands, ty, is_abstract, span);
        }
        Ok(Operand::new(self.emit_value(op, operands, ty, span), ty, span))
    }

    fn fold(
        &mut self,
        op: Op,
        operands: &[Value],
        ty: Type,
        is_abstract: bool,
        span: Span,
    ) -> Read<Operand> {
        let value = match arithmetic::evaluate(&mut self.module, op, operands, ty, is_abstract) {
            Ok(value) => value,
            Err(_) if self.expression.is_skipped => self.module.zero(ty),
            // Shaders for wgpu spell infinity as a `bitcast`, and leave it to the GPU.
            Err(cause)
                if matches!(op, Op::Bitcast | Op::Builtin(_)) && !self.is_at_module_scope() =>
            {
                return self.leave_for_run_time(op, operands, ty, is_abstract, span, &cause);
            }
            Err(cause) => {
                // Here wgpu lets a constant be infinite.
                let is_let_through = ty.scalar() == Some(Scalar::F16)
                    && !matches!(op, Op::Binary(_))
                    || op == Op::Builtin(BuiltinFn::InverseSqrt);
                match self.module.fold(op, operands, ty) {
                    Some(value) if is_let_through => {
                        self.browser_refuses(span, cause);
                        value
                    }
                    _ => return self.fail(span, cause),
                }
            }
        };
        let is_abstract = is_abstract && ty.scalar() != Some(Scalar::Bool);
        Ok(Operand::new(value, ty, span).with_abstract(is_abstract))
    }

    #[cold]
    fn leave_for_run_time(
        &mut self,
        op: Op,
        operands: &[Value],
        mut ty: Type,
        is_abstract: bool,
        span: Span,
        cause: &str,
    ) -> Read<Operand> {
        let mut operands = operands.to_vec();
        if is_abstract {
            for value in &mut operands {
                let own = self.module.ty(*value);
                let is_wide = matches!(own.scalar(), Some(Scalar::I64 | Scalar::F64));
                let concrete =
                    self.concretize(Operand::new(*value, own, span).with_abstract(is_wide));
                *value = concrete.map_err(|_| self.error(span, cause))?.value;
            }
            ty = self.module.infer(op, &operands).ok().flatten().unwrap_or(ty);
        }
        self.browser_refuses(span, cause);
        Ok(Operand::new(self.emit_value(op, &operands, ty, span), ty, span))
    }

    /// Applies an operator to two loaded operands.
    pub fn binary(
        &mut self,
        operator: BinaryOp,
        token: Token,
        lhs: Operand,
        rhs: Operand,
    ) -> Read<Operand> {
        let span = lhs.span.to(rhs.span);
        let (values, is_abstract) = if operator.is_shift() {
            self.shift_operands(token, lhs, rhs)?
        } else if lhs.ty == rhs.ty {
            ([lhs.value, rhs.value], lhs.is_abstract() && rhs.is_abstract())
        } else {
            self.mixed_operands(operator, token, lhs, rhs)?
        };
        let op = Op::Binary(operator);
        let Ok(Some(ty)) = self.module.infer(op, &values) else {
            return Err(self.no_operator(token, lhs, rhs));
        };
        let may_be_refused =
            operator.is_shift() || matches!(operator, BinaryOp::Div | BinaryOp::Rem);
        if may_be_refused
            && !self.expression.is_skipped
            && let Some(cause) = arithmetic::refusal(&self.module, op, &values, is_abstract)
        {
            return self.fail(span, cause);
        }
        self.compute(op, &values, ty, is_abstract, span)
    }

    /// The operands as the IR takes them, and whether they are still abstract.
    fn mixed_operands(
        &mut self,
        operator: BinaryOp,
        token: Token,
        lhs: Operand,
        rhs: Operand,
    ) -> Read<([Value; 2], bool)> {
        let leaf = match self.common_leaf([lhs, rhs]) {
            Some(leaf) if lhs.ty.scalar().is_some() && rhs.ty.scalar().is_some() => leaf,
            _ => return Err(self.no_operator(token, lhs, rhs)),
        };
        let [left, right] = [lhs, rhs].map(|operand| operand.ty.with_scalar(leaf.scalar));
        let mut values = [self.value_as(lhs, left)?, self.value_as(rhs, right)?];
        if matches!(operator, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Div | BinaryOp::Rem) {
            if left.is_scalar() && right.is_vector() {
                values[0] = self.assemble(right, &values[..1], lhs.span);
            } else if left.is_vector() && right.is_scalar() {
                values[1] = self.assemble(left, &values[1..], rhs.span);
            }
        }
        Ok((values, leaf.is_abstract))
    }

    fn shift_operands(
        &mut self,
        token: Token,
        mut lhs: Operand,
        rhs: Operand,
    ) -> Read<([Value; 2], bool)> {
        let amount = lhs.ty.with_scalar(Scalar::U32);
        if !self.fits(rhs, amount) {
            return Err(self.no_operator(token, lhs, rhs));
        }
        if !self.module.is_constant(rhs.value) {
            lhs = self.concretize(lhs)?;
        }
        Ok(([lhs.value, self.value_as(rhs, amount)?], lhs.is_abstract()))
    }

    #[cold]
    pub(super) fn no_operator(&self, token: Token, lhs: Operand, rhs: Operand) -> Diagnostic {
        let (symbol, left, right) = (token.kind.spelling(), self.type_of(lhs), self.type_of(rhs));
        let message = format_args!("`{symbol}` cannot be applied to `{left}` and `{right}`");
        let error = self.error(lhs.span.to(rhs.span), message);
        let are_numbers = lhs.ty.scalar().is_some() && rhs.ty.scalar().is_some();
        match token.kind {
            Kind::AndAnd | Kind::OrOr => error.note("it takes one `bool` on each side"),
            Kind::ShiftLeft | Kind::ShiftRight | Kind::ShiftLeftEqual | Kind::ShiftRightEqual => {
                error.note("it takes an integer and a `u32`, or vectors of them with the same size")
            }
            _ if !are_numbers => error,
            Kind::And | Kind::Or | Kind::Caret
                if (lhs.ty == Type::BOOL) != (rhs.ty == Type::BOOL) =>
            {
                error.note("beside a comparison it needs parentheses, as in `(a & b) == c`")
            }
            _ if self.common_leaf([lhs, rhs]).is_none() => {
                error.note("WGSL converts only when asked: both sides need the same scalar type")
            }
            Kind::Star | Kind::StarEqual if lhs.ty.is_matrix() || rhs.ty.is_matrix() => {
                error.note("the left side needs as many columns as the right side has rows")
            }
            _ if lhs.ty.is_vector() && rhs.ty.is_scalar()
                || lhs.ty.is_scalar() && rhs.ty.is_vector() =>
            {
                error.note(SPLAT)
            }
            _ => error,
        }
    }
}
