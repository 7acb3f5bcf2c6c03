//! Expressions. Each method appends one, and returns how tightly it binds.

use shaderpass_runtime::prelude::*;

use super::{Writer, Written};
use crate::print::precedence::{Level, symbol};

const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

impl Writer<'_> {
    /// The value that a declaration, or a brace list, starts a variable with.
    pub(super) fn initializer(&mut self, value: Value) -> Written<Level> {
        if self.names.is_declared(value) {
            self.out.push_str(self.names.value(value));
            return Ok(Level::Primary);
        }
        match self.plan.def(value) {
            Some(def) => self.expression(def),
            None => self.constant(value),
        }
    }

    /// A value, or the memory that a pointer points to.
    #[inline]
    pub(super) fn value(&mut self, value: Value) -> Written<Level> {
        if self.module.is_aggregate(self.module.ty(value)) {
            self.refuse_literal(value)?;
        }
        self.initializer(value)
    }

    #[cold]
    fn refuse_literal(&self, value: Value) -> Written {
        match self.module.is_constant(value) || self.module.def_as::<Construct>(value).is_some() {
            true => self.needs("promote_initializers", "a struct or array literal as an operand"),
            false => Ok(()),
        }
    }

    /// Puts what was appended from `start` on in parentheses, if it binds more loosely than `limit`.
    #[inline]
    fn enclose(&mut self, start: usize, level: Level, limit: Level) {
        if level > limit {
            self.out.insert(start, '(');
            self.push(")");
        }
    }

    pub(super) fn within(&mut self, value: Value, limit: Level) -> Written {
        let start = self.out.len();
        self.value(value).map(|level| self.enclose(start, level, limit))
    }

    /// A value whose type decides the result's. HLSL would choose the type of a bare integer.
    pub(super) fn typed(&mut self, value: Value, limit: Level) -> Written {
        let module = self.module;
        match module.ty(value) == Type::I32 && module.is_constant(value) {
            true if module.name(value).is_none() => self.call("int", &[value]).map(drop),
            _ => self.within(value, limit),
        }
    }

    pub(super) fn arguments(&mut self, args: &[Value]) -> Written<Level> {
        self.push("(");
        self.separated(args, |writer, &arg| writer.value(arg).map(drop))?;
        self.push(")");
        Ok(Level::Primary)
    }

    pub(super) fn call(&mut self, callee: &str, args: &[Value]) -> Written<Level> {
        self.push(callee);
        self.arguments(args)
    }

    /// `callee(...)`, around what `inner` appends.
    pub(super) fn around<T>(
        &mut self,
        callee: &str,
        inner: impl FnOnce(&mut Self) -> Written<T>,
    ) -> Written<Level> {
        self.push(callee);
        self.push("(");
        inner(self)?;
        self.push(")");
        Ok(Level::Primary)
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
                self.separated(parts, |writer, &part| writer.initializer(part).map(drop))?;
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
            let start = self.out.len();
            let (left, symbol) = match circuit.is_or {
                true => (self.negated(circuit.condition)?, "||"),
                false => (self.value(circuit.condition)?, "&&"),
            };
            return self.infix(start, left, symbol, circuit.rhs);
        }
        let operands = module.operands(inst);
        let ty = module.result(inst).map_or(Type::INVALID, |result| module.ty(result));
        match module.op(inst) {
            Op::Load => self.load(operands[0], ty),
            Op::Let => self.initializer(operands[0]),
            Op::Access => self.access(operands[0], &operands[1..]),
            Op::Swizzle(lanes) => {
                self.within(operands[0], Level::Primary)?;
                self.push(".");
                lanes.as_slice().iter().for_each(|&lane| self.out.push(LANES[usize::from(lane)]));
                Ok(Level::Primary)
            }
            Op::Unary(UnaryOp::Neg) => self.prefixed("-", operands[0]),
            Op::Unary(_) if ty.scalar() == Some(Scalar::Bool) => self.prefixed("!", operands[0]),
            Op::Unary(_) => self.prefixed("~", operands[0]),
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
            _ => self.converted(to, inner),
        }
    }

    fn prefixed(&mut self, operator: &str, operand: Value) -> Written<Level> {
        self.push(operator);
        // `--x` would be a decrement.
        self.typed(operand, if operator == "-" { Level::Primary } else { Level::Unary })?;
        Ok(Level::Unary)
    }

    pub(super) fn negated(&mut self, condition: Value) -> Written<Level> {
        match self.plan.inlined::<Unary>(condition) {
            Some(not) => self.value(not.operand),
            None => self.prefixed("!", condition),
        }
    }

    /// Appends an operator and its right operand, after a left one that began at `start`.
    fn infix(
        &mut self,
        start: usize,
        lhs: Level,
        symbol: &'static str,
        rhs: Value,
    ) -> Written<Level> {
        let [level, left, right] = Level::of(symbol);
        if !level.continues(lhs) {
            self.enclose(start, lhs, left);
        }
        self.push(" ");
        self.push(symbol);
        self.push(" ");
        self.within(rhs, right).map(|()| level)
    }

    fn binary(&mut self, operator: BinaryOp, lhs: Value, rhs: Value) -> Written<Level> {
        let (module, start) = (self.module, self.out.len());
        let types = [module.ty(lhs), module.ty(rhs)];
        let is_linear =
            types.iter().any(|ty| ty.is_matrix()) && !types.iter().any(|ty| ty.is_scalar());
        if operator == BinaryOp::Mul && is_linear {
            return self.call("mul", &[rhs, lhs]);
        }
        let left = match operator.is_shift() || module.is_constant(rhs) && module.is_constant(lhs) {
            true => self.typed(lhs, Level::Unary).map(|()| Level::Unary)?,
            false => self.value(lhs)?,
        };
        self.infix(start, left, symbol(operator), rhs)
    }

    fn access(&mut self, base: Value, indices: &[Value]) -> Written<Level> {
        let module = self.module;
        let mut ty = module.target(base).map_or(module.ty(base), |to| to.pointee);
        if module.def(base).is_none()
            && let Some(level) = self.per_vertex_input(base, indices)?
        {
            return Ok(level);
        }
        self.within(base, Level::Primary)?;
        for &index in indices {
            let known = module.as_index(index);
            match (module.type_kind(ty), known) {
                (TypeKind::Struct, Some(member)) => {
                    self.push(".");
                    self.out.push_str(&self.names.members[ty][member as usize]);
                }
                (TypeKind::Vector(..), Some(lane)) => {
                    self.push(".");
                    self.out.push(LANES[lane as usize]);
                }
                (_, Some(element)) if module.name(index).is_none() => {
                    ["[", itoa::Buffer::new().format(element), "]"]
                        .into_iter()
                        .for_each(|it| self.push(it))
                }
                (kind, _) => {
                    self.push("[");
                    match kind {
                        TypeKind::BindingArray { .. } => {
                            self.call("NonUniformResourceIndex", &[index])?
                        }
                        _ => self.value(index)?,
                    };
                    self.push("]");
                }
            }
            ty = module.element_type(ty, known.unwrap_or(0)).unwrap_or(Type::INVALID);
        }
        Ok(Level::Primary)
    }
}
