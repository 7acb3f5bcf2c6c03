//! Overrides, and what the root block computes from them, as specialization constants.

use std::collections::BTreeMap;

use shaderpass_runtime::pass::Subject;
use shaderpass_runtime::prelude::*;
use spv::{Decoration, Op as Spv};

use super::assembler::Section;
use super::types::literal_words;
use super::{Writer, Written};

/// An id shows that a host may set the override, which it cannot once that is a constant.
pub fn remark_on_frozen(module: &mut Module, given: &BTreeMap<String, f64>) {
    let mut frozen = Vec::new();
    for inst in module.insts(module.root()) {
        let Some(Override { result, .. }) = module.view(inst) else { continue };
        let Some(id) = module.attributes(result).override_id() else { continue };
        let name = module.name(result);
        if given.contains_key(&id.to_string()) || name.is_some_and(|it| given.contains_key(it)) {
            continue;
        }
        frozen.push(match name {
            Some(name) => format!("`{name}` (id {id})"),
            None => format!("id {id}"),
        });
    }
    if !frozen.is_empty() {
        let text = format!(
            "these overrides are frozen at their defaults: {}; `--keep-overrides` writes them as \
             specialization constants",
            frozen.join(", ")
        );
        module.remark(Subject::Module, text);
    }
}

impl Writer<'_> {
    /// `prepare_spec_constants` leaves only what SPIR-V can say here.
    pub(super) fn spec_constants(&mut self) -> Written<()> {
        let module = self.module;
        self.is_in_root = true;
        for inst in module.walk(module.root()).filter(|&inst| module.op(inst) != Op::Var) {
            match module.view::<Override>(inst) {
                Some(declaration) => self.spec_constant(declaration)?,
                None => self.instruction(inst)?,
            }
        }
        self.is_in_root = false;
        Ok(())
    }

    fn spec_constant(&mut self, Override { inst, result, default, .. }: Override) -> Written<()> {
        let module = self.module;
        let (Some(default), Some(spec_id)) = (
            default.and_then(|value| module.as_literal(value)),
            module.attributes(result).override_id(),
        ) else {
            return self.refuse("an override without an id and a constant", module.origin(inst));
        };
        let (op, words) = match default.as_bool() {
            Some(true) => (Spv::SpecConstantTrue, Vec::new()),
            Some(false) => (Spv::SpecConstantFalse, Vec::new()),
            None => (Spv::SpecConstant, literal_words(default).to_vec()),
        };
        let (ty, id) = (self.ty(module.ty(result)), self.asm.id());
        self.asm.write(Section::Globals, op, &[ty, id], &words);
        self.asm.decorate(id, None, Decoration::SpecId, &[spec_id]);
        self.describe(id, result);
        self.values[result] = id;
        Ok(())
    }

    #[cold]
    pub(super) fn compute_in_root(&mut self, op: Spv, ty: Type, operands: &[u32]) -> u32 {
        // There is no bitcast here, but a sum may have the other signedness.
        if let (Spv::Bitcast, Some(scalar)) = (op, ty.scalar()) {
            let zero = self.literal(Literal::zero(scalar));
            let zero = self.splat(ty, zero);
            return self.compute_in_root(Spv::IAdd, ty, &[operands[0], zero]);
        }
        let (ty, id) = (self.ty(ty), self.asm.id());
        if op == Spv::CompositeConstruct {
            self.asm.write(Section::Globals, Spv::SpecConstantComposite, &[ty, id], operands);
        } else {
            self.asm.write(Section::Globals, Spv::SpecConstantOp, &[ty, id, op as u32], operands);
        }
        id
    }
}
