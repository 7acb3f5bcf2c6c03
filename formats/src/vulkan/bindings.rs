//! Resources that share a binding.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;

use super::Emitter;

impl Emitter {
    /// Declares a combined image sampler, or an array of them, as a texture and a sampler at one
    /// binding. `texture` is the type of one.
    pub fn combined_sampler(
        &mut self,
        name: &str,
        texture: Type,
        length: Option<ArrayLength>,
        attributes: Attributes,
    ) -> [Value; 2] {
        let is_depth = matches!(
            self.module.type_kind(texture),
            TypeKind::Texture(Texture { class: TextureClass::Depth, .. })
        );
        let kind = if is_depth { TypeKind::ComparisonSampler } else { TypeKind::Sampler };
        let sampler = self.module.intern_type(kind);
        let sampler_name =
            if name.is_empty() { String::new() } else { [name, "_sampler"].concat() };
        let mut only_binding = Attributes::default();
        only_binding.binding = attributes.binding;
        [
            self.handle(name, texture, length, attributes),
            self.handle(&sampler_name, sampler, length, only_binding),
        ]
    }

    /// Declares a texture, a sampler or an acceleration structure, or an array of them.
    pub fn handle(
        &mut self,
        name: &str,
        mut ty: Type,
        length: Option<ArrayLength>,
        attributes: Attributes,
    ) -> Value {
        if let Some(length) = length {
            ty = self.module.intern_type(TypeKind::BindingArray { element: ty, length });
        }
        let var = self.global(name, ty, None);
        self.module.edit_attributes(var, |own| *own = attributes);
        var
    }

    /// Vulkan lets one entry point see a descriptor through several variables. The IR must be told.
    pub(super) fn mark_shared_bindings(&mut self) {
        let module = &mut self.module;
        let globals = module.globals();
        let mut sharers =
            FxHashMap::<_, u32>::with_capacity_and_hasher(globals.len(), Default::default());
        for var in globals {
            if let Some(key) = descriptor_part(module, var) {
                *sharers.entry(key).or_default() += 1;
            }
        }
        if sharers.values().all(|&count| count == 1) {
            return;
        }
        let is_shared = |module: &Module, var| {
            descriptor_part(module, var).is_some_and(|key| sharers[&key] > 1)
        };
        for (_, used) in module.globals_used_by_entry_points(is_shared) {
            let mut first_at = FxHashMap::default();
            for var in used {
                let first = *first_at.entry(descriptor_part(module, var)).or_insert(var);
                if first != var {
                    module.edit_attributes(first, |attributes| attributes.aliased = true);
                    module.edit_attributes(var, |attributes| attributes.aliased = true);
                }
            }
        }
    }
}

/// The binding of a variable, and whether it is the sampler there.
fn descriptor_part(module: &Module, var: Value) -> Option<(Binding, bool)> {
    let kind = module.type_kind(module.resource_type(module.ty(var)));
    let is_sampler = matches!(kind, TypeKind::Sampler | TypeKind::ComparisonSampler);
    Some((module.attributes(var).binding?, is_sampler))
}
