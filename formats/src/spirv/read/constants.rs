//! Constants, and specialization constants, which become overrides.

use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;
use spv::Op as Spv;

use super::Reader;
use super::ids::Item;
use super::types::Kind;
use super::words::Operands;
use crate::vulkan::Built;

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn constant(&mut self, mut operands: Operands<'_>) -> Built<()> {
        let [type_id, id] = operands.take()?;
        let is_empty = matches!(operands.op, Spv::Undef | Spv::ConstantNull);
        if is_empty
            && !matches!(
                self.kind(type_id)?,
                Kind::Plain(_) | Kind::Array { .. } | Kind::Struct { .. }
            )
        {
            // Compilers leave these behind unused. A use is an error.
            return self.declare(id, Item::Other);
        }
        let ty = self.value_type(type_id)?;
        let mut value = match operands.op {
            Spv::Undef | Spv::ConstantNull => self.emit.module.zero(ty),
            Spv::ConstantTrue | Spv::SpecConstantTrue => self.emit.module.constant(true),
            Spv::ConstantFalse | Spv::SpecConstantFalse => self.emit.module.constant(false),
            Spv::Constant | Spv::SpecConstant => self.literal(ty, operands)?,
            Spv::ConstantComposite | Spv::SpecConstantComposite => self.construct(ty, operands)?,
            Spv::SpecConstantOp => self.computed(ty, operands)?,
            _ => self.replicate(ty, operands)?,
        };
        if !is_empty {
            value = self.as_declared(value, ty)?;
        }
        let is_settable = matches!(
            operands.op,
            Spv::SpecConstant | Spv::SpecConstantTrue | Spv::SpecConstantFalse
        );
        if is_settable && let Some(number) = self.annotations.of(id).spec_id {
            value = self.overridable(value, number, id)?;
        } else if self.ids.get(id).name != 0 {
            value = self.named_constant(value, id);
        }
        if ty.is_vector() && self.annotations.of(id).is_workgroup_size {
            self.interface.workgroup_size = Some([0, 1, 2].map(|lane| self.extract(value, lane)));
        }
        self.declare(id, Item::Value(value))
    }

    fn literal(&mut self, ty: Type, operands: Operands<'_>) -> Built<Value> {
        let (bits, scalar) = match (operands.words, ty.as_lanes()) {
            (&[low], Some((scalar, 1))) if scalar.size() <= 4 => (u64::from(low), scalar),
            (&[low, high], Some((scalar, 1))) if scalar.size() == 8 => {
                (u64::from(high) << 32 | u64::from(low), scalar)
            }
            _ => return self.refuse("the constant does not have the size of its type"),
        };
        Ok(self.emit.module.constant(Literal::from_bits(scalar, bits)))
    }

    /// Several constants may have one id, and are then set together.
    fn overridable(&mut self, default: Value, number: u32, id: u32) -> Built<Value> {
        let ty = self.emit.ty(default);
        if let Some(&(first, its_default)) = self.interface.overrides.get(&number) {
            let bits = |value| {
                self.emit.module.as_literal(value).map(|it| (it.to_bits(), it.scalar().size()))
            };
            if bits(default) != bits(its_default) {
                return self.refuse(format!(
                    "two specialization constants have the id {number}, and differ"
                ));
            }
            return Ok(match ty {
                Type::BOOL => self.emit.convert(first, Scalar::Bool),
                _ if self.emit.ty(first) == Type::BOOL => {
                    let word = self.emit.convert(first, Scalar::U32);
                    self.emit.bitcast(word, ty)
                }
                _ => self.emit.bitcast(first, ty),
            });
        }
        let value = self.emit.value(Op::Override, &[default], ty);
        let name = self.name(id);
        self.emit.module.set_name(value, &name);
        self.emit.module.edit_attributes(value, |attributes| attributes.set_override_id(number));
        self.interface.overrides.insert(number, (value, default));
        Ok(value)
    }

    fn named_constant(&mut self, value: Value, id: u32) -> Value {
        let name = self.name(id);
        let module = &mut self.emit.module;
        if module.is_constant(value) && !name.is_empty() && module.ty(value) != Type::INVALID {
            return module.add_named_constant(&name, value);
        }
        if module.name(value).is_none() {
            module.set_name(value, &name);
        }
        value
    }

    /// An `OpSpecConstantOp` is an ordinary instruction, in the root block.
    fn computed(&mut self, ty: Type, mut operands: Operands<'_>) -> Built<Value> {
        let [number] = operands.take()?;
        let known = Spv::from_u32(number);
        let Some(op) = known else { return self.unsupported("operation", known, number) };
        let operands = Operands { op, ..operands };
        let root = self.emit.module.root();
        let before = self.emit.module.last_inst(root);
        let value = match self.composite_operation(ty, operands)? {
            Some(value) => value,
            None => self.arithmetic(ty, operands)?,
        };
        let value = self.as_declared(value, ty)?;
        Ok(self.folded(value, before))
    }

    /// Replaces what was built after `before` by a constant, if no override takes part. An array of
    /// that length is then an ordinary one.
    fn folded(&mut self, mut value: Value, before: Option<Inst>) -> Value {
        let module = &mut self.emit.module;
        let mut built = SmallVec::<[Inst; 8]>::new();
        let mut last = module.last_inst(module.root());
        while let Some(inst) = last
            && last != before
        {
            built.push(inst);
            last = module.previous(inst);
        }
        for &inst in built.iter().rev() {
            if let Some(result) = module.result(inst)
                && module.op(inst).is_expression()
                && module.is_well_typed(inst)
                && let Some(constant) = module.evaluate(inst)
            {
                module.replace_uses(result, constant);
                module.remove(inst);
                if value == result {
                    value = constant;
                }
            }
        }
        value
    }
}
