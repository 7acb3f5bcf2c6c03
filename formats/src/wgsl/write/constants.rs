//! Constants, and keeping WGSL from evaluating them too early.
//!
//! WGSL evaluates an expression of constants when the shader is created, and refuses one that
//! overflows, divides by zero or indexes out of range, although the same instruction has a defined
//! result at run time, or never runs. Such an operand gets a declaration at the top of the function.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::inlining::Placement;
use crate::print::precedence::Level;
use crate::print::{Written, put};

/// The most invocations that WGSL allows in a subgroup, and those in a quad.
const SUBGROUP_LANES: f64 = 128.0;
const QUAD_LANES: f64 = 4.0;

/// The operand of an instruction that gets a declaration.
#[derive(Clone, Copy)]
pub struct Guard {
    pub position: usize,
    keyword: &'static str,
}

impl Guard {
    /// naga sees through a `let` to an operand that is refused by itself.
    fn variable(position: usize) -> Self {
        Self { position, keyword: "var" }
    }
}

impl Writer<'_> {
    pub(super) fn constant(&mut self, value: Value, constant: Constant) -> Written<Level> {
        let ty = self.module.ty(value);
        match constant {
            Constant::Literal(literal) => self.literal(literal),
            Constant::Zero => self.construct(ty, &[]),
            Constant::Splat(all) if ty.is_vector() => self.construct(ty, &[all]),
            Constant::Splat(all) => {
                self.construct(ty, &vec![all; self.module.element_count(ty).unwrap_or(0) as usize])
            }
            Constant::Composite(each) => self.construct(ty, &each),
            _ => self.refuse("a constant of this kind"),
        }
    }

    fn literal(&mut self, literal: Literal) -> Written<Level> {
        let scalar = literal.scalar();
        self.require_scalar(scalar);
        match (scalar, literal.as_int(), literal.as_float()) {
            (_, _, Some(value)) if !value.is_finite() => {
                return self.refuse(format_args!("the constant {value}"));
            }
            (Scalar::I16 | Scalar::U16, Some(value), _) => {
                put!(self, "{scalar}({value})");
                return Ok(Level::Primary);
            }
            // The digits alone are out of range.
            (Scalar::I32, Some(value), _) if value == i32::MIN.into() => {
                put!(self, "i32({value})");
                return Ok(Level::Primary);
            }
            (Scalar::I64, Some(value), _) if value == i64::MIN.into() => {
                put!(self, "i64({} - 1)", value + 1);
                return Ok(Level::Primary);
            }
            (Scalar::I32, Some(value), _) => self.number(value as i32),
            (Scalar::F32, _, Some(value)) => {
                // Without a suffix the digits are read as an `f64` first, and must survive that.
                let short = format!("{:?}", value as f32);
                let survives =
                    |wide: f64| f64::from(wide as f32) == value && wide.abs() <= f32::MAX.into();
                if short.parse().is_ok_and(survives) {
                    self.push(&short);
                } else {
                    put!(self, "{value:?}");
                }
            }
            _ => put!(self, "{literal}"),
        }
        Ok(if literal.as_number().is_sign_negative() { Level::Unary } else { Level::Primary })
    }

    /// Whether a value is spelled as a WGSL const-expression.
    pub(super) fn is_const_expression(&self, value: Value) -> bool {
        let module = self.module;
        let Some(def) = module.def(value) else { return module.is_constant(value) };
        let is_global = module.is_global(value);
        let passes_on = match module.op(def) {
            Op::Construct | Op::Swizzle(_) | Op::Access => {
                is_global || self.plan.placement(def) == Placement::Inline
            }
            op => is_global && op.is_expression(),
        };
        passes_on && module.operands(def).iter().all(|&operand| self.is_const_expression(operand))
    }

    /// Whether WGSL knows a value when the pipeline is created, if not before.
    fn is_override_expression(&self, value: Value) -> bool {
        let module = self.module;
        let Some(def) = module.def(value) else { return module.is_constant(value) };
        if module.is_global(value) {
            return module.op(def) != Op::Var;
        }
        self.plan.placement(def) == Placement::Inline
            && module.op(def).effects() == Effects::Pure
            && module.operands(def).iter().all(|&operand| self.is_override_expression(operand))
    }

    /// An operand, or a name for it if it is the one at the guard's position.
    pub(super) fn guarded(
        &mut self,
        operands: &[Value],
        position: usize,
        guard: Option<Guard>,
    ) -> Written<Level> {
        let Some(Guard { keyword, .. }) = guard.filter(|guard| guard.position == position) else {
            return self.value(operands[position]);
        };
        let text = self.apart(|writer| writer.value(operands[position]))?;
        let name = self.names.temporary("constant");
        let declaration = format!("    {keyword} {name} = {text};\n");
        self.language.preamble.get_or_insert_default().push_str(&declaration);
        self.push(&name);
        Ok(Level::Primary)
    }

    /// An index of an `access` that is not a plain number.
    ///
    /// The validator has checked a constant, but not a part of one. An override may be out of range
    /// too where a condition keeps the access from running.
    pub(super) fn index(&mut self, access: Inst, index: Value) -> Written<Level> {
        let module = self.module;
        let is_conditional = module.owner(module.block_of(access)).is_some();
        let is_unchecked = !module.is_constant(index)
            && module.function_of(access).is_some()
            && (self.is_const_expression(index)
                || is_conditional && self.is_override_expression(index));
        self.guarded(&[index], 0, is_unchecked.then_some(Guard::variable(0)))
    }

    /// The operand of an instruction that WGSL would evaluate too early, if there is one.
    pub(super) fn guard(&self, op: Op, operands: &[Value]) -> Option<Guard> {
        self.language.preamble.as_ref()?;
        if let Some(position) = self.refused_operand(op, operands) {
            return Some(Guard::variable(position));
        }
        let all_constant = op.effects() == Effects::Pure
            && operands.iter().all(|&operand| self.is_const_expression(operand));
        all_constant.then_some(Guard { position: 0, keyword: "let" })
    }

    /// An operand that WGSL refuses as a constant, whatever the other operands are.
    fn refused_operand(&self, op: Op, operands: &[Value]) -> Option<usize> {
        use BuiltinFn::*;
        let scalar = self.module.ty(*operands.first()?).scalar()?;
        let bits = f64::from(8 * scalar.size());
        // Tests one operand against itself, or against the next.
        let refuses = |first: usize, second: usize, test: &dyn Fn(f64, f64) -> bool| {
            let (a, b) = (operands[first], operands[second]);
            if !self.is_const_expression(a) || !self.is_const_expression(b) {
                return None;
            }
            let (Some(a), Some(b)) = (self.module.constant_lanes(a), self.module.constant_lanes(b))
            else {
                return Some(first);
            };
            a.into_iter().zip(b).any(|(a, b)| test(a.as_number(), b.as_number())).then_some(first)
        };
        match op {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if scalar.is_integer() => {
                refuses(1, 1, &|divisor, _| divisor == 0.0)
            }
            Op::Binary(operator) if operator.is_shift() => {
                refuses(1, 1, &|amount, _| amount >= bits)
            }
            Op::Builtin(Clamp) => refuses(1, 2, &|low, high| low > high),
            Op::Builtin(Smoothstep) => refuses(0, 1, &|low, high| low == high),
            Op::Builtin(ExtractBits) => refuses(1, 2, &|offset, count| offset + count > bits),
            Op::Builtin(InsertBits) => refuses(2, 3, &|offset, count| offset + count > bits),
            Op::Builtin(Ldexp) => refuses(1, 1, &|exponent, _| {
                exponent > if scalar == Scalar::F16 { 16.0 } else { 128.0 }
            }),
            Op::Builtin(
                SubgroupBroadcast | SubgroupShuffle | SubgroupShuffleUp | SubgroupShuffleDown
                | SubgroupShuffleXor,
            ) => refuses(1, 1, &|lane, _| !(0.0..SUBGROUP_LANES).contains(&lane)),
            Op::Builtin(QuadBroadcast) => {
                refuses(1, 1, &|lane, _| !(0.0..QUAD_LANES).contains(&lane))
            }
            _ => None,
        }
    }
}
