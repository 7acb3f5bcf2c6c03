//! Expressions, with only the parentheses that WGSL's grammar needs.

use shaderpass_runtime::prelude::*;

use super::padding::{has_leading_gap, has_wide_stride};
use super::{Writer, Written};
use crate::print::inlining::{Placement, ShortCircuit, is_component};
use crate::print::precedence::{Level, symbol};
use crate::wgsl::SUBGROUPS;

pub struct Expr {
    pub text: String,
    pub level: Level,
}

impl Expr {
    pub fn primary(text: String) -> Self {
        Self { text, level: Level::Primary }
    }

    /// The text, in parentheses if it binds more loosely than `level`.
    pub fn within(self, level: Level) -> String {
        if self.level <= level { self.text } else { format!("({})", self.text) }
    }

    pub fn prefixed(self, operator: &str) -> Self {
        // `--x` would be a decrement.
        let level = if self.text.starts_with(operator) { Level::Primary } else { Level::Unary };
        Self { text: format!("{operator}{}", self.within(level)), level: Level::Unary }
    }

    fn infix(self, symbol: &'static str, rhs: Self) -> Self {
        let [level, left, right] = Level::of(symbol);
        let lhs = if level.continues(self.level) { self.text } else { self.within(left) };
        Self { text: format!("{lhs} {symbol} {}", rhs.within(right)), level }
    }
}

fn call_of(callee: &str, args: Vec<Expr>) -> Expr {
    // `f(a < b, c > d)` would be read as the template `a<b, c>`.
    let last_closer = args.iter().rposition(|arg| arg.text.contains('>')).unwrap_or(0);
    let spell = |(index, arg): (usize, Expr)| match index < last_closer && arg.text.contains(" < ")
    {
        true => arg.within(Level::Shift),
        false => arg.text,
    };
    Expr::primary(format!(
        "{callee}({})",
        args.into_iter().enumerate().map(spell).collect::<Vec<_>>().join(", ")
    ))
}

impl Writer<'_> {
    /// The instruction to spell in place of a value's name.
    fn spelled(&self, value: Value) -> Option<Inst> {
        let def = self.plan.def(value)?;
        let is_spelled = match self.module.op(def) {
            _ if !self.module.is_global(value) => self.plan.placement(def) != Placement::Statement,
            Op::Let => !self.is_const_expression(value),
            op => op.is_expression(),
        };
        is_spelled.then_some(def)
    }

    pub(super) fn value(&mut self, value: Value) -> Written<Expr> {
        let module = self.module;
        if let Some(constant) = module.as_constant(value).filter(|_| module.name(value).is_none()) {
            return self.constant(value, constant);
        }
        match self.spelled(value) {
            // A chain of module-scope expressions has no bound on its depth.
            Some(def) => stacker::maybe_grow(64 << 10, 1 << 20, || self.expression(def)),
            None if self.is_variable(value) => {
                Ok(Expr::primary(self.names.value(value).to_owned()).prefixed("&"))
            }
            None => Ok(Expr::primary(self.names.value(value).to_owned())),
        }
    }

    fn is_variable(&self, value: Value) -> bool {
        self.module.def_as::<Var>(value).is_some() && self.module.target(value).is_some()
    }

    /// The memory that a pointer points to, as a WGSL reference.
    pub(super) fn place(&mut self, pointer: Value) -> Written<Expr> {
        match self.spelled(pointer).and_then(|def| self.module.view(def)) {
            Some(access) => self.access(&access),
            None if self.is_variable(pointer) => {
                Ok(Expr::primary(self.names.value(pointer).to_owned()))
            }
            None => Ok(self.value(pointer)?.prefixed("*")),
        }
    }

    pub(super) fn construct(&mut self, ty: Type, mut parts: Vec<Expr>) -> Written<Expr> {
        if has_wide_stride(self.module, ty) {
            parts = parts
                .into_iter()
                .map(|part| call_of(&self.names.structs[ty], vec![part]))
                .collect();
        } else if has_leading_gap(self.module, ty) && !parts.is_empty() {
            parts.insert(0, Expr::primary("0".into()));
        }
        Ok(call_of(&self.ty(ty)?, parts))
    }

    fn call(&mut self, callee: &str, args: &[Value]) -> Written<Expr> {
        Ok(call_of(callee, args.iter().map(|&arg| self.value(arg)).collect::<Written<_>>()?))
    }

    /// What an instruction computes.
    pub(super) fn expression(&mut self, inst: Inst) -> Written<Expr> {
        let module = self.module;
        if let Some(circuit) = self.plan.short_circuit(inst) {
            return self.short_circuit(circuit);
        }
        if let Some(access) = module.view::<Access>(inst) {
            return match module.target(access.result) {
                None => self.access(&access),
                Some(_) if is_component(module, access.result) => {
                    self.refuse("a pointer to one lane of a vector", module.origin(inst))
                }
                Some(_) => Ok(self.access(&access)?.prefixed("&")),
            };
        }
        if let Some(binary) = module.view(inst) {
            return self.binary(binary);
        }
        let (operands, ty) = (
            module.operands(inst),
            module.result(inst).map_or(Type::INVALID, |result| module.ty(result)),
        );
        Ok(match module.op(inst) {
            Op::Load => self.place(operands[0])?,
            Op::Let => self.value(operands[0])?,
            Op::Swizzle(lanes) => Expr::primary(format!(
                "{}.{lanes}",
                self.value(operands[0])?.within(Level::Primary)
            )),
            Op::Unary(UnaryOp::Neg) => self.operands(inst)?.remove(0).prefixed("-"),
            Op::Unary(_) if ty.scalar() == Some(Scalar::Bool) => {
                self.operands(inst)?.remove(0).prefixed("!")
            }
            Op::Unary(_) => self.operands(inst)?.remove(0).prefixed("~"),
            Op::Construct | Op::Convert => {
                self.operands(inst).and_then(|parts| self.construct(ty, parts))?
            }
            Op::Bitcast => call_of(&format!("bitcast<{}>", self.ty(ty)?), self.operands(inst)?),
            Op::Call(callee) => {
                let name = self.names.function(callee).to_owned();
                self.call(&name, operands)?
            }
            Op::Builtin(function)
                if function.name().ends_with("Fence") || function == BuiltinFn::Inverse =>
            {
                return self.refuse(format_args!("`{function}` here"), module.origin(inst));
            }
            Op::Builtin(function) => {
                if ["subgroup", "quad"].iter().any(|prefix| function.name().starts_with(prefix)) {
                    self.enables.insert(SUBGROUPS);
                }
                call_of(function.name(), self.operands(inst)?)
            }
            op => return self.refuse(format_args!("`{}`", op.name()), module.origin(inst)),
        })
    }

    pub(super) fn access(&mut self, access: &Access) -> Written<Expr> {
        let module = self.module;
        let (base, mut ty) = match module.target(access.base) {
            Some(pointer) => (self.place(access.base)?, pointer.pointee),
            None => (self.value(access.base)?, module.ty(access.base)),
        };
        let mut text = base.within(Level::Primary);
        for &index in &access.indices {
            let known = module.as_index(index);
            text += &match (module.type_kind(ty), known) {
                (TypeKind::Struct, Some(member)) => format!(
                    ".{}",
                    self.names.members[ty]
                        [member as usize + usize::from(has_leading_gap(module, ty))]
                ),
                (TypeKind::Vector(..), Some(lane)) => {
                    [".x", ".y", ".z", ".w"][lane as usize].to_owned()
                }
                (_, Some(element)) if module.name(index).is_none() => format!("[{element}]"),
                _ => format!("[{}]", self.value(index)?.text),
            };
            if has_wide_stride(module, ty) {
                text += &format!(".{}", self.names.members[ty][0]);
            }
            ty = module.element_type(ty, known.unwrap_or(0)).unwrap_or(Type::INVALID);
        }
        Ok(Expr::primary(text))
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

    pub(super) fn binary_operands(&mut self, binary: Binary) -> Written<[Expr; 2]> {
        let mut operands = [binary.lhs, binary.rhs];
        match operands.map(|operand| self.splatted(binary, operand)) {
            [_, Some(scalar)] => operands[1] = scalar,
            [Some(scalar), None] => operands[0] = scalar,
            [None, None] => {}
        }
        let mut texts = self.guarded(Op::Binary(binary.operator), &operands)?;
        // naga would leave a bare number abstract here.
        if binary.operator.is_shift()
            && self.module.ty(binary.lhs) == Type::I32
            && texts[0].text.parse::<i32>().is_ok()
        {
            texts[0].text.push('i');
        }
        Ok([texts.remove(0), texts.remove(0)])
    }

    fn binary(&mut self, binary: Binary) -> Written<Expr> {
        let [lhs, rhs] = self.binary_operands(binary)?;
        // At module scope, naga evaluates only these for `bool`.
        let is_logic =
            self.module.is_global(binary.result) && self.module.ty(binary.lhs) == Type::BOOL;
        let symbol = match symbol(binary.operator) {
            "&" if is_logic => "&&",
            "|" if is_logic => "||",
            symbol => symbol,
        };
        Ok(lhs.infix(symbol, rhs))
    }

    fn short_circuit(&mut self, circuit: ShortCircuit) -> Written<Expr> {
        let (lhs, symbol) = match circuit.is_or {
            true => (self.negated(circuit.condition)?, "||"),
            false => (self.value(circuit.condition)?, "&&"),
        };
        Ok(lhs.infix(symbol, self.value(circuit.rhs)?))
    }

    pub(super) fn negated(&mut self, condition: Value) -> Written<Expr> {
        match (self.plan.inlined::<Unary>(condition), self.module.as_literal(condition)) {
            (Some(not), _) => self.value(not.operand),
            (_, Some(literal)) => Ok(Expr::primary(literal.is_zero().to_string())),
            _ => Ok(self.value(condition)?.prefixed("!")),
        }
    }
}
