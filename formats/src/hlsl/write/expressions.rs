//! Expressions. Each method appends one, and returns how tightly it binds.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::Written;
use crate::print::precedence::Level;

impl Writer<'_> {
    /// The value that a declaration, or a brace list, starts a variable with.
    pub(super) fn initializer(&mut self, value: Value) -> Written<Level> {
        if self.names.is_declared(value) {
            return Ok(self.name(value));
        }
        match self.plan.def(value) {
            Some(def) => self.expression(def),
            None => self.constant(value),
        }
    }

    #[cold]
    pub(super) fn refuse_literal(&self, value: Value) -> Written {
        if self.module.is_constant(value) || self.module.def_as::<Construct>(value).is_some() {
            return self.needs("promote_initializers", "a struct or array literal as an operand");
        }
        Ok(())
    }

    /// A value whose type decides the result's. HLSL would choose the type of a bare integer.
    pub(super) fn typed(&mut self, value: Value, limit: Level) -> Written {
        let module = self.module;
        if module.ty(value) == Type::I32
            && module.is_constant(value)
            && module.name(value).is_none()
        {
            return self.call("int", &[value]).map(drop);
        }
        self.within(value, limit)
    }

    pub(super) fn arguments(&mut self, args: &[Value]) -> Written<Level> {
        self.call("", args)
    }

    pub(super) fn call(&mut self, callee: &str, args: &[Value]) -> Written<Level> {
        self.around(callee, |writer| writer.separated(args, |writer, &arg| writer.value(arg)))
    }

    /// What `inner` appends, as another type.
    pub(super) fn converted<T>(
        &mut self,
        ty: Type,
        inner: impl FnOnce(&mut Self) -> Written<T>,
    ) -> Written<Level> {
        self.base_type(ty)?;
        self.around("", inner)
    }

    pub(super) fn construct(&mut self, ty: Type, parts: &[Value]) -> Written<Level> {
        match *parts {
            _ if self.module.is_aggregate(ty) => {
                self.push("{");
                self.separated(parts, |writer, &part| writer.initializer(part))?;
                self.push("}");
                Ok(Level::Primary)
            }
            [all] if self.module.ty(all).is_scalar() => {
                self.cast(ty)?;
                self.within(all, Level::Unary).map(|()| Level::Unary)
            }
            _ => self.base_type(ty).and_then(|()| self.arguments(parts)),
        }
    }

    /// What an instruction computes.
    pub(super) fn expression(&mut self, inst: Inst) -> Written<Level> {
        let module = self.module;
        if module.op(inst) == Op::If
            && let Some(circuit) = self.plan.short_circuit(inst)
        {
            return self.short_circuit(circuit);
        }
        let operands = module.operands(inst);
        let ty = module.result(inst).map_or(Type::INVALID, |result| module.ty(result));
        match module.op(inst) {
            Op::Load => self.load(operands[0], ty),
            Op::Let => self.initializer(operands[0]),
            Op::Access => self.access(operands[0], &operands[1..]),
            Op::Swizzle(lanes) => self.swizzle(operands[0], lanes),
            // `--x` would be a decrement.
            Op::Unary(UnaryOp::Neg) => self.prefixed("-", operands[0], Level::Primary),
            Op::Unary(UnaryOp::Not) => {
                let symbol = if ty.scalar() == Some(Scalar::Bool) { "!" } else { "~" };
                self.prefixed(symbol, operands[0], Level::Unary)
            }
            Op::Binary(operator) => self.binary(operator, operands[0], operands[1]),
            Op::Construct => self.construct(ty, operands),
            Op::Convert if module.ty(operands[0]) == ty => self.value(operands[0]),
            Op::Convert => self.converted(ty, |writer| writer.typed(operands[0], Level::Argument)),
            Op::Bitcast => self.bits_as(module.ty(operands[0]), ty, |writer| {
                writer.typed(operands[0], Level::Primary)
            }),
            Op::Call(callee) => {
                self.out.push_str(self.names.function(callee));
                self.arguments(operands)
            }
            Op::Builtin(function) => self.builtin(inst, function, ty),
            Op::DebugPrintf(_) => {
                self.refuse("`debugPrintf`").map_err(|it| it.note("run `printf_to_buffer` first"))
            }
            op => self.refuse(format_args!("`{}` here", op.name())),
        }
    }

    /// What `inner` appends, as another type with lanes of the same width.
    pub(super) fn bits_as(
        &mut self,
        from: Type,
        to: Type,
        inner: impl FnOnce(&mut Self) -> Written,
    ) -> Written<Level> {
        match to.scalar() {
            _ if from == to => inner(self).map(|()| Level::Primary),
            Some(Scalar::F32) => self.around("asfloat", inner),
            Some(Scalar::I32) => self.around("asint", inner),
            Some(Scalar::U32) => self.around("asuint", inner),
            Some(Scalar::F16) => self.around("asfloat16", inner),
            Some(Scalar::I16) => self.around("asint16", inner),
            Some(Scalar::U16) => self.around("asuint16", inner),
            // A conversion between integers of one width keeps the bits.
            Some(Scalar::I64 | Scalar::U64) => self.converted(to, inner),
            _ => self.refuse(format_args!("a bitcast to `{}` here", self.module.type_name(to))),
        }
    }

    pub(super) fn prefixed(
        &mut self,
        symbol: &str,
        operand: Value,
        limit: Level,
    ) -> Written<Level> {
        self.push(symbol);
        self.typed(operand, limit)?;
        Ok(Level::Unary)
    }

    fn binary(&mut self, operator: BinaryOp, lhs: Value, rhs: Value) -> Written<Level> {
        let module = self.module;
        let types = [module.ty(lhs), module.ty(rhs)];
        let is_linear =
            types.iter().any(|ty| ty.is_matrix()) && !types.iter().any(|ty| ty.is_scalar());
        if operator == BinaryOp::Mul && is_linear {
            return self.call("mul", &[rhs, lhs]);
        }
        let left = |writer: &mut Self| {
            if operator.is_shift() || module.is_constant(rhs) && module.is_constant(lhs) {
                writer.typed(lhs, Level::Unary)?;
                return Ok(Level::Unary);
            }
            writer.value(lhs)
        };
        self.infix(left, self.operator(operator)?, |writer| writer.value(rhs))
    }

    fn access(&mut self, base: Value, indices: &[Value]) -> Written<Level> {
        let module = self.module;
        let mut ty = module.target(base).map_or(module.ty(base), |to| to.pointee);
        if module.def(base).is_none() && self.array_input(base, indices[0]) {
            return Ok(Level::Primary);
        }
        self.within(base, Level::Primary)?;
        for &index in indices {
            ty = self.step(ty, index, |writer| match module.type_kind(ty) {
                TypeKind::BindingArray { .. } => writer.call("NonUniformResourceIndex", &[index]),
                _ => writer.value(index),
            })?;
        }
        Ok(Level::Primary)
    }
}
