//! Expressions. Each method appends one, and returns how tightly it binds.

use shaderpass_runtime::prelude::*;

use super::{Writer, Written};
use crate::text::inlining::Placement;
use crate::text::precedence::{Level, symbol};

impl Writer<'_> {
    /// The instruction to spell in place of a value's name.
    fn spelled(&self, value: Value) -> Option<Inst> {
        self.plan.def(value).filter(|&def| match self.module.is_global(value) {
            true => !matches!(self.module.op(def), Op::Var | Op::Let),
            false => self.plan.placement(def) != Placement::Statement,
        })
    }

    /// The value that a declaration, or a brace list, starts a variable with.
    pub(super) fn initializer(&mut self, value: Value) -> Written<Level> {
        let module = self.module;
        if let Some(def) = self.spelled(value) {
            return self.expression(def);
        }
        match module.as_constant(value) {
            Some(constant) if module.unnamed_constant(value) == value => {
                self.constant(module.ty(value), constant)
            }
            _ => {
                self.out.push_str(&self.names.values[value]);
                Ok(Level::Primary)
            }
        }
    }

    /// A value, or the memory that a pointer points to.
    pub(super) fn value(&mut self, value: Value) -> Written<Level> {
        let module = self.module;
        let is_literal = || match module.def(value) {
            Some(def) => module.op(def) == Op::Construct,
            None => module.is_constant(value),
        };
        if module.is_aggregate(module.ty(value)) && is_literal() {
            return self.needs("promote_initializers", "a struct or array literal as an operand");
        }
        self.initializer(value)
    }

    /// Puts what was appended from `start` on in parentheses, if it binds more loosely than `limit`.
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
        match self.module.as_literal(value).filter(|literal| literal.scalar() == Scalar::I32) {
            Some(_) if self.module.name(value).is_none() => self.call("int", &[value]).map(drop),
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
        if let Some(circuit) = self.plan.short_circuit(inst) {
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
                lanes.as_slice().iter().for_each(|&lane| self.push(&"xyzw"[lane.into()..][..1]));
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
                self.out.push_str(&self.names.functions[callee]);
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
        if lhs != Level::Chain(symbol) {
            self.enclose(start, lhs, left);
        }
        [" ", symbol, " "].into_iter().for_each(|text| self.push(text));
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
                    self.push([".x", ".y", ".z", ".w"][lane as usize])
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
