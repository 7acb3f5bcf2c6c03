//! Module-scope variables.

use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, Decoration, Op, StorageClass};

use super::assembler::Section;
use super::synchronization::orders_resources;
use super::{Writer, Written};

impl Writer<'_> {
    pub(super) fn globals(&mut self) -> Written<()> {
        let module = self.module;
        // Without the decoration, a barrier need not make writes visible to other invocations.
        let synchronizes = module.has_op(orders_resources);
        let holds_16_bits =
            module.types_holding(|ty| ty.scalar().is_some_and(|scalar| scalar.size() == 2));
        for var in module.globals().into_iter().filter_map(|var| module.def_as::<Var>(var)) {
            let (pointer, attributes) = (module.target(var.result), module.attributes(var.result));
            let held = pointer.map_or(module.ty(var.result), |to| to.pointee);
            let one = module.resource_type(held);
            let is_texture = matches!(module.type_kind(one), TypeKind::Texture(_));
            if !is_texture && self.combined.contains(&var.result) {
                continue;
            }
            let access = match module.type_kind(one) {
                TypeKind::Texture(Texture { class: TextureClass::External, .. }) => {
                    return self.refuse("external textures", module.origin(var.inst));
                }
                TypeKind::Texture(
                    texture @ Texture { class: TextureClass::Storage(format, access), .. },
                ) => {
                    // An unknown format asks of the device only what the shader does with it.
                    if !format.is_unknown() {
                        self.require_formatless(texture, access);
                    }
                    self.has_writable_texture |= access.writes();
                    Some(access)
                }
                _ => pointer.filter(|to| to.space == AddressSpace::Storage).map(|to| to.access),
            };
            if holds_16_bits[one]
                && let Some(to) = pointer
            {
                self.require_16_bit_storage(to.space);
            }
            let id = self.variable(var, pointer);
            self.decorate_variable(id, &attributes, access, synchronizes);
            let is_input = pointer.is_some_and(|to| to.space == AddressSpace::Input);
            self.decorate_io(id, None, attributes.io, is_input);
        }
        Ok(())
    }

    fn require_16_bit_storage(&mut self, space: AddressSpace) {
        self.asm.require(match space {
            AddressSpace::Storage => Cap::StorageBuffer16BitAccess,
            AddressSpace::Uniform => Cap::UniformAndStorageBuffer16BitAccess,
            AddressSpace::Immediate => Cap::StoragePushConstant16,
            AddressSpace::Input | AddressSpace::Output => Cap::StorageInputOutput16,
            _ => return,
        });
    }

    fn variable(&mut self, var: Var, pointer: Option<Pointer>) -> u32 {
        let class =
            pointer.map_or(StorageClass::UniformConstant, |to| self.storage_class(to.space));
        let mut ty = self.ty(self.module.ty(var.result));
        if self.combined.contains(&var.result) {
            ty = self.asm.unique(Op::TypeSampledImage, None, &[ty]);
        }
        if pointer.is_none() {
            ty = self.pointer_to(class, ty);
        }
        let has_value = |ty| !matches!(self.module.type_kind(ty), TypeKind::RayQuery { .. });
        let private =
            pointer.filter(|to| to.space == AddressSpace::Private && has_value(to.pointee));
        let initializer = private.map(|to| match var.initializer {
            Some(value) => self.id(value),
            None => self.zero(to.pointee),
        });
        let id = self.asm.id();
        self.asm.write(
            Section::Globals,
            Op::Variable,
            &[ty, id, class as u32],
            initializer.as_slice(),
        );
        self.describe(id, var.result);
        self.values[var.result] = id;
        id
    }

    fn decorate_variable(
        &mut self,
        id: u32,
        attributes: &Attributes,
        access: Option<AccessMode>,
        synchronizes: bool,
    ) {
        if let Some(Binding { group, binding }) = attributes.binding {
            self.asm.decorate(id, None, Decoration::DescriptorSet, &[group]);
            self.asm.decorate(id, None, Decoration::Binding, &[binding]);
        }
        if let Some(index) = attributes.input_attachment {
            self.asm.decorate(id, None, Decoration::InputAttachmentIndex, &[index]);
        }
        let is_aliased = attributes.aliased && access.is_some();
        let may_change = is_aliased || access.is_some_and(AccessMode::writes);
        for (applies, decoration) in [
            (access == Some(AccessMode::Read), Decoration::NonWritable),
            (access == Some(AccessMode::Write), Decoration::NonReadable),
            (attributes.coherent || synchronizes && may_change, Decoration::Coherent),
            (attributes.volatile, Decoration::Volatile),
            (is_aliased, Decoration::Aliased),
        ] {
            if applies {
                self.asm.decorate(id, None, decoration, &[]);
            }
        }
    }
}
