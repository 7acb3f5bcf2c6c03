//! Unary and binary operators.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{
    AddressSpace, BinaryOp, BuiltinFn, Op, Scalar, Severity, Type, UnaryOp, Value,
};

use super::{Form, Infix, Operand, arithmetic, binary_operator};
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
    fn no_operator(&self, token: Token, lhs: Operand, rhs: Operand) -> Diagnostic {
        let (symbol, left, right) = (token.kind.spelling(), self.type_of(lhs), self.type_of(rhs));
        let message = format_args!("`{symbol}` cannot be applied to `{left}` and `{right}`");
        let error = self.error(lhs.span.to(rhs.span), message);
        let are_numbers = lhs.ty.scalar().is_some() && rhs.ty.scalar().is_some();
        match token.kind {
            Kind::AndAnd | Kind::OrOr => error.note("it takes one `bool` on each side"),
            Kind::ShiftLeft | Kind::ShiftRight | Kind::ShiftLeftEqual | Kind::ShiftRightEqual => {
                error.note("it takes an integer and a `u32`, or vectors of them with the same size")
            }
            _ if are_numbers && self.common_leaf([lhs, rhs]).is_none() => {
                error.note("WGSL converts only when asked: both sides need the same scalar type")
            }
            _ => error,
        }
    }

    /// `&&` and `||`. In a function they become a variable that each branch of an `if` sets.
    pub(super) fn short_circuit(&mut self, lhs: Operand, infix: Infix) -> Read<Operand> {
        let is_or = infix.operator == BinaryOp::BitOr;
        let known = self.module.as_literal(lhs.value).and_then(|literal| literal.as_bool());
        let was_skipped = self.expression.is_skipped;
        self.expression.is_skipped |= known == Some(is_or);
        let result = if self.is_at_module_scope() || lhs.ty != Type::BOOL {
            let rhs = self.boolean_operand(lhs, infix)?;
            let op = Op::Binary(infix.operator);
            self.compute(op, &[lhs.value, rhs.value], Type::BOOL, false, lhs.span.to(rhs.span))
        } else {
            self.branch_around(lhs, infix, is_or)
        };
        self.expression.is_skipped = was_skipped;
        result
    }

    fn boolean_operand(&mut self, lhs: Operand, infix: Infix) -> Read<Operand> {
        let (first, block, operators) = (self.at, self.block, self.expression.operators);
        let error = match self.right_operand(infix) {
            Ok(rhs) if (lhs.ty, rhs.ty) == (Type::BOOL, Type::BOOL) => return Ok(rhs),
            Ok(rhs) => self.no_operator(infix.token, lhs, rhs),
            Err(error) => error,
        };
        let decides =
            self.module.as_literal(lhs.value) == Some((infix.operator == BinaryOp::BitOr).into());
        if !decides || self.is_ungrammatical.get() {
            return Err(error);
        }
        // wgpu does not look at what a constant makes it skip. `lhs` stands in for it.
        if self.findings.wants(Severity::Error) {
            self.findings.add(error);
        }
        (self.at, self.block, self.expression.operators) = (first, block, operators);
        self.skip_operand(infix);
        Ok(Operand { span: self.since(lhs.span), ..lhs })
    }

    /// Passes over the right operand of an operator.
    fn skip_operand(&mut self, infix: Infix) {
        use Kind::*;
        let mut depth = 0_usize;
        loop {
            let ends_operand =
                binary_operator(self.peek()).is_some_and(|(_, level)| level <= infix.level);
            match self.peek() {
                OpenParen | OpenBracket | OpenTemplate => depth += 1,
                CloseParen | CloseBracket | CloseTemplate if depth > 0 => depth -= 1,
                Semicolon | Colon | OpenBrace | CloseBrace | At | End => return,
                CloseParen | CloseBracket | CloseTemplate | Comma if depth == 0 => return,
                _ if depth == 0 && ends_operand => return,
                _ => {}
            }
            self.at += 1;
        }
    }

    fn branch_around(&mut self, lhs: Operand, infix: Infix, is_or: bool) -> Read<Operand> {
        let at = lhs.span.to(infix.token.span());
        let mut goes_on = lhs.value;
        if is_or {
            goes_on =
                self.compute(Op::Unary(UnaryOp::Not), &[goes_on], Type::BOOL, false, at)?.value;
        }
        let pointer = self.pointer_to(AddressSpace::Function, Type::BOOL);
        let result = self.emit_value(Op::Var, &[], pointer, at);
        let (branch, [then, otherwise]) = self.emit_branch(Op::If, &[goes_on], at);
        let outer = std::mem::replace(&mut self.block, then);
        let rhs = self.boolean_operand(lhs, infix)?;
        self.block = outer;

        let span = lhs.span.to(rhs.span);
        if self.module.is_constant(lhs.value) && self.module.is_constant(rhs.value) {
            self.module.remove(branch);
            if let Some(var) = self.module.def(result) {
                self.module.remove(var);
            }
            return self.fold(
                Op::Binary(infix.operator),
                &[lhs.value, rhs.value],
                Type::BOOL,
                false,
                span,
            );
        }
        for (block, value) in [(then, rhs.value), (otherwise, self.module.constant(is_or))] {
            self.module.append(block, Op::Store, &[result, value], None, span.origin());
            self.module.append(block, Op::Exit, &[], None, span.origin());
        }
        Ok(Operand::new(self.emit_value(Op::Load, &[result], Type::BOOL, span), Type::BOOL, span))
    }
}
