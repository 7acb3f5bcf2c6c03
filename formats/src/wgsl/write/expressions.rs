//! Expressions, with only the parentheses that WGSL's grammar needs. Each method appends one, and
//! returns how tightly it binds.

use shaderpass_runtime::prelude::*;

use super::Writer;
use super::constants::Guard;
use super::padding::{has_leading_gap, has_wide_stride};
use crate::print::Written;
use crate::print::inlining::{Placement, is_component};
use crate::print::precedence::{Level, Operator};

impl Writer<'_> {
    /// The instruction to spell in place of a value's name.
    #[inline]
    pub(super) fn spelled(&self, value: Value) -> Option<Inst> {
        let def = self.plan.def(value)?;
        let is_spelled = match self.module.op(def) {
            _ if !self.module.is_global(value) => self.plan.placement(def) != Placement::Statement,
            Op::Let => !self.is_const_expression(value),
            op => op.is_expression(),
        };
        is_spelled.then_some(def)
    }

    pub(super) fn spell(&mut self, value: Value) -> Written<Level> {
        let module = self.module;
        if module.name(value).is_none()
            && let Some(constant) = module.as_constant(value)
        {
            return self.constant(value, constant);
        }
        match self.spelled(value) {
            // A chain of module-scope expressions has no bound on its depth.
            Some(def) if module.is_global(value) => {
                stacker::maybe_grow(64 << 10, 1 << 20, || self.expression(def))
            }
            Some(def) => self.expression(def),
            None if self.is_variable(value) => {
                self.push("&");
                self.name(value);
                Ok(Level::Unary)
            }
            None => Ok(self.name(value)),
        }
    }

    fn is_variable(&self, value: Value) -> bool {
        self.module.def_as::<Var>(value).is_some() && self.module.target(value).is_some()
    }

    /// The memory that a pointer points to, as a WGSL reference.
    pub(super) fn place(&mut self, pointer: Value) -> Written<Level> {
        match self.spelled(pointer) {
            Some(def) if self.module.op(def) == Op::Access => {
                // So has a chain of pointers that are spelled at each use.
                stacker::maybe_grow(64 << 10, 1 << 20, || self.access(def))
            }
            None if self.is_variable(pointer) => Ok(self.name(pointer)),
            _ => {
                self.push("*");
                self.within(pointer, Level::Unary)?;
                Ok(Level::Unary)
            }
        }
    }

    /// Values with commas between them.
    fn list(&mut self, values: &[Value], guard: Option<Guard>) -> Written {
        self.separated(0..values.len(), |writer, position| {
            let opens_list = writer.opens_list(values[position], &values[position + 1..]);
            let limit = if opens_list { Level::Shift } else { Level::Argument };
            writer.enclosed(limit, |writer| writer.guarded(values, position, guard))
        })
    }

    pub(super) fn arguments(&mut self, args: &[Value], guard: Option<Guard>) -> Written<Level> {
        self.around("", |writer| writer.list(args, guard))
    }

    pub(super) fn construct(&mut self, ty: Type, parts: &[Value]) -> Written<Level> {
        self.ty(ty)?;
        self.around("", |writer| {
            if has_wide_stride(writer.module, ty) {
                return writer.separated(parts, |writer, &part| {
                    writer.out.push_str(&writer.names.structs[ty]);
                    writer.arguments(&[part], None)
                });
            }
            if has_leading_gap(writer.module, ty) && !parts.is_empty() {
                writer.push("0, ");
            }
            writer.list(parts, None)
        })
    }

    /// What an instruction computes.
    pub(super) fn expression(&mut self, inst: Inst) -> Written<Level> {
        let module = self.module;
        if let Some(circuit) = self.plan.short_circuit(inst) {
            return self.short_circuit(circuit);
        }
        if let Some(binary) = module.view(inst) {
            return self.binary(binary);
        }
        let (op, operands, result) = (module.op(inst), module.operands(inst), module.result(inst));
        let ty = result.map_or(Type::INVALID, |result| module.ty(result));
        match op {
            Op::Access if module.as_pointer(ty).is_none() => self.access(inst),
            Op::Access if result.is_some_and(|pointer| is_component(module, pointer)) => {
                self.locate(inst);
                self.refuse("a pointer to one lane of a vector")
            }
            Op::Access => {
                self.push("&");
                self.access(inst)?;
                Ok(Level::Unary)
            }
            Op::Load => self.place(operands[0]),
            Op::Let => self.value(operands[0]),
            Op::Swizzle(lanes) => self.swizzle(operands[0], lanes),
            Op::Unary(operator @ (UnaryOp::Neg | UnaryOp::Not)) => {
                self.unary(operator, operands[0], self.guard(op, operands))
            }
            Op::Construct => self.construct(ty, operands),
            Op::Convert => {
                self.ty(ty)?;
                self.arguments(operands, self.guard(op, operands))
            }
            Op::Bitcast => {
                self.push("bitcast<");
                self.ty(ty)?;
                self.push(">");
                self.arguments(operands, self.guard(op, operands))
            }
            Op::Call(callee) => {
                self.out.push_str(self.names.function(callee));
                self.arguments(operands, None)
            }
            Op::Builtin(function) => self.builtin(inst, function),
            Op::DebugPrintf(format) => {
                self.enable("wgpu_debug_printf");
                self.around("debugPrintf", |writer| {
                    writer.push(&crate::strings::quoted(module.printf_format(format)));
                    writer.push(if operands.is_empty() { "" } else { ", " });
                    writer.list(operands, None)
                })
            }
            _ => self.refuse(format_args!("`{}`", op.name())),
        }
    }

    /// The part that an `access` stands for: a value, or a reference.
    pub(super) fn access(&mut self, inst: Inst) -> Written<Level> {
        let module = self.module;
        let (base, indices) = (module.operands(inst)[0], &module.operands(inst)[1..]);
        let mut ty = module.ty(base);
        if let Some(pointer) = module.target(base) {
            self.enclosed(Level::Primary, |writer| writer.place(base))?;
            ty = pointer.pointee;
        } else {
            self.within(base, Level::Primary)?;
        }
        for &index in indices {
            let part = self.step(ty, index, |writer| writer.index(inst, index))?;
            if has_wide_stride(module, ty) {
                self.push(".");
                self.out.push_str(&self.names.members[ty][0]);
            }
            ty = part;
        }
        Ok(Level::Primary)
    }

    fn unary(&mut self, operator: UnaryOp, operand: Value, guard: Option<Guard>) -> Written<Level> {
        let module = self.module;
        let is_bool = module.ty(operand).scalar() == Some(Scalar::Bool);
        self.push(match operator {
            UnaryOp::Neg => "-",
            _ if is_bool => "!",
            _ => "~",
        });
        // `--x` would be a decrement.
        let is_repeated = match self.spelled(operand) {
            Some(def) => [Op::Unary(operator), Op::Let].contains(&module.op(def)),
            None => operator == UnaryOp::Neg && module.is_constant(operand),
        };
        let limit = if is_repeated { Level::Primary } else { Level::Unary };
        self.enclosed(limit, |writer| writer.guarded(&[operand], 0, guard))?;
        Ok(Level::Unary)
    }

    pub(super) fn not(&mut self, condition: Value) -> Written<Level> {
        let Some(literal) = self.module.as_literal(condition) else {
            return self.unary(UnaryOp::Not, condition, None);
        };
        self.push(if literal.is_zero() { "true" } else { "false" });
        Ok(Level::Primary)
    }

    /// The scalar that an operand repeats in each lane, where WGSL would repeat it by itself.
    fn splatted(&self, binary: Binary, operand: Value) -> Option<Value> {
        let is_arithmetic = matches!(
            binary.operator,
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Div | BinaryOp::Rem
        );
        if !is_arithmetic
            || !self.module.ty(operand).is_vector()
            || self.module.name(operand).is_some()
        {
            return None;
        }
        match (self.module.as_constant(operand), self.plan.inlined::<Construct>(operand)) {
            (Some(Constant::Splat(all)), _) => Some(all),
            (_, Some(Construct { parts, .. }))
                if parts.len() == 1 && self.module.ty(parts[0]).is_scalar() =>
            {
                Some(parts[0])
            }
            _ => None,
        }
    }

    /// The values to write on each side of an operator.
    pub(super) fn sides(&self, binary: Binary) -> ([Value; 2], Option<Guard>) {
        let mut sides = [binary.lhs, binary.rhs];
        if let Some(scalar) = self.splatted(binary, binary.rhs) {
            sides[1] = scalar;
        } else if let Some(scalar) = self.splatted(binary, binary.lhs) {
            sides[0] = scalar;
        }
        (sides, self.guard(Op::Binary(binary.operator), &sides))
    }

    fn binary(&mut self, binary: Binary) -> Written<Level> {
        let module = self.module;
        let (sides, guard) = self.sides(binary);
        // At module scope, naga evaluates only these for `bool`.
        let is_logic = module.ty(binary.lhs) == Type::BOOL && module.is_global(binary.result);
        let operator = match binary.operator {
            BinaryOp::BitAnd if is_logic => Operator::AND,
            BinaryOp::BitOr if is_logic => Operator::OR,
            other => self.operator(other)?,
        };
        // naga would leave a bare number abstract here.
        let needs_suffix = binary.operator.is_shift()
            && guard.is_none_or(|guard| guard.position != 0)
            && is_bare_integer(module, binary.lhs);
        let lhs = |writer: &mut Self| {
            let level = writer.guarded(&sides, 0, guard)?;
            writer.push(if needs_suffix { "i" } else { "" });
            Ok(level)
        };
        self.infix(lhs, operator, |writer| writer.guarded(&sides, 1, guard))
    }
}

/// Whether a value is written as digits without a suffix.
fn is_bare_integer(module: &Module, value: Value) -> bool {
    module.ty(value) == Type::I32
        && module.name(value).is_none()
        && module.as_literal(value).is_some_and(|literal| literal != i32::MIN.into())
}
