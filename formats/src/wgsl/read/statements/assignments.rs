//! Assignments, increments and calls.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{
    BinaryOp, BuiltinFn, Lanes, Literal, Op, Pointer, Scalar, Type, TypeKind, Value,
};

use crate::wgsl::read::advice;
use crate::wgsl::read::expressions::{Form, Operand};
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::{Declared, Meaning};
use crate::wgsl::read::text::{Kind, Span, Token};

fn compound_operator(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::PlusEqual | Kind::PlusPlus => BinaryOp::Add,
        Kind::MinusEqual | Kind::MinusMinus => BinaryOp::Sub,
        Kind::StarEqual => BinaryOp::Mul,
        Kind::SlashEqual => BinaryOp::Div,
        Kind::PercentEqual => BinaryOp::Rem,
        Kind::AndEqual => BinaryOp::BitAnd,
        Kind::OrEqual => BinaryOp::BitOr,
        Kind::CaretEqual => BinaryOp::BitXor,
        Kind::ShiftLeftEqual => BinaryOp::Shl,
        Kind::ShiftRightEqual => BinaryOp::Shr,
        _ => return None,
    })
}

impl Reader<'_> {
    /// An assignment, an increment or a call, without its `;`.
    pub(super) fn update(&mut self) -> Read<()> {
        match (self.peek(), self.peek_second()) {
            (Kind::Identifier, Kind::OpenParen | Kind::OpenTemplate) => self.call_statement(),
            (Kind::Identifier, Kind::Identifier) => {
                Err(self.expected("a statement").note(advice::DECLARATION))
            }
            (Kind::Identifier | Kind::OpenParen | Kind::Star | Kind::And, _) => self.assignment(),
            (Kind::Underscore, _) => self.phony_assignment(),
            (Kind::MinusMinus, _) => {
                Err(self.expected("a statement").note("`--` comes after the variable"))
            }
            _ => Err(self.expected("a statement")),
        }
    }

    fn phony_assignment(&mut self) -> Read<()> {
        let first = self.advance().span();
        self.expect(Kind::Equal)?;
        let Operand { value, ty, .. } = self.expression()?;
        // Its purpose is often to make a resource count as used.
        if self.module.is_global(value) && !self.module.is_constant(value) {
            self.emit_value(Op::Let, &[value], ty, self.since(first));
        }
        Ok(())
    }

    fn assignment(&mut self) -> Read<()> {
        let first = self.token();
        let target = self.target()?;
        let operator = compound_operator(self.peek());
        if operator.is_none() && self.peek() != Kind::Equal {
            return Err(self.expected("`=` or another assignment"));
        }
        let token = self.advance();
        self.check_writable(first, target)?;
        if !self.module.is_constructible(target.ty) {
            return match (self.module.type_kind(target.ty), operator) {
                (TypeKind::Atomic(scalar), None) => self.store_atomic(target, scalar),
                _ => Err(self.not_whole(target.ty, target.span, "written")),
            };
        }
        let value = match operator {
            None => self.expression_of(target.ty)?,
            Some(operator) => {
                let old = self.load(target)?;
                let rhs = match token.kind {
                    Kind::PlusPlus | Kind::MinusMinus => self.one(old, token)?,
                    _ => self.expression()?,
                };
                let new = self.binary(operator, token, old, rhs)?;
                self.value_as(new, target.ty)?
            }
        };
        let span = self.since(target.span);
        match target.form {
            Form::Swizzle(lanes) => self.store_lanes(target, lanes, value, span)?,
            _ => _ = self.emit(Op::Store, &[target.value, value], span),
        }
        Ok(())
    }

    /// wgpu takes `=` on an atomic for `atomicStore`.
    fn store_atomic(&mut self, target: Operand, scalar: Scalar) -> Read<()> {
        let value = self.expression_of(scalar.into())?;
        let span = self.since(target.span);
        self.browser_refuses(span, "an atomic is written with `atomicStore`, and not with `=`");
        self.emit(Op::Builtin(BuiltinFn::AtomicStore), &[target.value, value], span);
        Ok(())
    }

    /// What `++` adds to a value.
    fn one(&mut self, old: Operand, token: Token) -> Read<Operand> {
        let one = match old.ty.as_lanes() {
            Some((scalar, 1)) if scalar.is_integer() => Literal::int(scalar, 1),
            _ => None,
        };
        let Some(one) = one else {
            let (symbol, found) = (token.kind.spelling(), self.type_of(old));
            return self
                .fail(old.span, format_args!("`{symbol}` takes an integer, but found `{found}`"));
        };
        Ok(Operand::new(self.module.constant(one), old.ty, token.span()))
    }

    fn check_writable(&self, first: Token, target: Operand) -> Read<()> {
        match self.module.target(target.value) {
            Some(Pointer { space, access, .. }) if target.is_reference() => {
                if !access.writes() {
                    let error =
                        self.error(target.span, format_args!("this `{space}` memory is read-only"));
                    return Err(
                        error.note("a buffer that is written needs `var<storage, read_write>`")
                    );
                }

                Ok(())
            }
            _ => Err(self.not_a_variable(first, target)),
        }
    }

    #[cold]
    fn not_a_variable(&self, first: Token, target: Operand) -> Diagnostic {
        if self.module.as_pointer(target.ty).is_some() {
            return self
                .error(target.span, "cannot assign to a pointer")
                .note("`*` gives what it points to");
        }
        let Meaning::Symbol(index) = self.scopes.get(first.name) else {
            return self.error(target.span, "cannot assign to a value that is not in a `var`");
        };
        let symbol = self.scopes.symbols[index as usize];
        let what = match symbol.declared {
            Declared::Const => "a `const`",
            Declared::Override => "an override",
            Declared::Let => "a `let`",
            Declared::Parameter => "a parameter",
            Declared::Var => "a resource",
        };
        let message = format_args!("cannot assign to `{}`, which is {what}", self.spelling(first));
        let error =
            self.also_at(self.error(target.span, message), symbol.operand.span, "declared here");
        match symbol.declared {
            Declared::Const | Declared::Let => error.note("`var` declares what can change"),
            Declared::Parameter => error.note("copy it to a `var`, or pass a pointer"),
            Declared::Override | Declared::Var => error,
        }
    }

    fn store_lanes(&mut self, target: Operand, lanes: Lanes, value: Value, span: Span) -> Read<()> {
        let picks = lanes.as_slice();
        if (1..picks.len()).any(|at| picks[..at].contains(&picks[at])) {
            return self
                .fail(target.span, "cannot assign to a swizzle that names a component twice");
        }
        let (Some(pointer), Some(scalar)) = (self.module.target(target.value), target.ty.scalar())
        else {
            return Ok(());
        };
        // One store, if it sets every lane: nothing of the old vector is left.
        if pointer.pointee == target.ty {
            let mut inverse = [0; 4];
            for (position, &lane) in (0..).zip(picks) {
                inverse[usize::from(lane)] = position;
            }
            let op = Op::Swizzle(Lanes::new(&inverse[..picks.len()]).unwrap_or(lanes));
            let whole = self.compute(op, &[value], target.ty, false, span)?.value;
            self.emit(Op::Store, &[target.value, whole], span);
            return Ok(());
        }
        let lane_pointer = self.pointer_type(Pointer { pointee: scalar.into(), ..pointer });
        for (position, &lane) in (0..).zip(picks) {
            let [from, to] = [position, lane.into()].map(|index| self.index_constant(index));
            let part = if self.module.is_constant(value) {
                self.part_of_constant(value, position, Type::from(scalar))
            } else {
                self.emit_value(Op::Access, &[value, from], scalar.into(), span)
            };
            let place = self.emit_value(Op::Access, &[target.value, to], lane_pointer, target.span);
            self.emit(Op::Store, &[place, part], span);
        }
        Ok(())
    }
}
