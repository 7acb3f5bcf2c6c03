use std::collections::BTreeMap;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass::prelude::*;

use super::remap_bindings::{by_binding, registers_of};

/// A resource that [`SeparateBindings`] gave a binding of its own. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MovedResource {
    /// Its name in the module, which may be empty.
    pub name: String,
    /// The binding that it shared.
    pub from: Binding,
    /// Where the host must now bind it too.
    pub to: Binding,
}

impl fmt::Display for MovedResource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, from, to } = self;
        if name.is_empty() {
            f.write_str("a resource")?;
        } else {
            write!(f, "`{name}`")?;
        }
        write!(f, " moved from {from} to {to}, since it shared its binding")
    }
}

/// Gives a binding of its own to each resource that an entry point uses along with another at the
/// same binding, and returns those that moved.
///
/// Vulkan lets a texture and a sampler share a binding, and also several views of one resource.
/// WebGPU does not. The first that is declared stays, though a sampler gives way to a texture. The
/// others go after the last binding of their group. The WGSL and HLSL writers run this pass by
/// themselves.
#[pass(allows(any), moves_bindings)]
pub fn separate_bindings(
    module: &mut Module,
    /// Moves only what would share a register in HLSL, where a texture and a sampler do not, and
    /// the views of a storage buffer become one.
    #[option(default)]
    registers: bool,
) -> PassResult<Vec<MovedResource>> {
    let mut bound = by_binding(module);
    if bound.values().all(|vars| vars.len() == 1) {
        return Ok(Vec::new());
    }
    let mut free = BTreeMap::<u32, u64>::new();
    let width = |module: &Module, var| if registers { registers_of(module, var) } else { 1 };
    for (at, vars) in &bound {
        let end = vars.iter().map(|&var| u64::from(at.binding) + u64::from(width(module, var)));
        let next = free.entry(at.group).or_default();
        *next = end.fold(*next, u64::max);
    }
    bound.retain(|_, vars| vars.len() > 1);

    let shared = FxHashSet::from_iter(bound.values().flatten().copied());
    let mut users = Table::<Value, Vec<Function>>::new();
    for (entry, vars) in module.globals_used_by_entry_points(|_, var| shared.contains(&var)) {
        for var in vars {
            users[var].push(entry);
        }
    }

    let mut moved = Vec::new();
    for (from, mut vars) in bound {
        vars.sort_by_key(|&var| Kind::of(module, var) == Kind::Sampler);
        let mut staying = FxHashMap::<Function, Vec<Kind>>::default();
        for var in vars {
            let kind = Kind::of(module, var);
            let mut others = users[var].iter().filter_map(|entry| staying.get(entry)).flatten();
            if !others.any(|&other| !registers || kind.shares_register(other)) {
                for &entry in &users[var] {
                    staying.entry(entry).or_default().push(kind);
                }
                continue;
            }
            let next = free.entry(from.group).or_default();
            let Ok(binding) = u32::try_from(*next) else {
                return Err(PassError::new(format!("group {} has no binding left", from.group)));
            };
            *next += u64::from(width(module, var));
            let to = Binding { binding, ..from };
            module.edit_attributes(var, |attributes| attributes.binding = Some(to));
            module.remark(var, format!("moved from {from} to {to}"));
            moved.push(MovedResource { name: module.name(var).unwrap_or("").to_owned(), from, to });
        }
    }
    Ok(moved)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    UniformBuffer,
    StorageBuffer,
    Sampler,
    ReadOnly,
    Writable,
}

impl Kind {
    fn of(module: &Module, var: Value) -> Self {
        let space = module.target(var).map(|to| to.space);
        match (space, module.type_kind(module.resource_type(module.ty(var)))) {
            (Some(AddressSpace::Uniform), _) => Self::UniformBuffer,
            (Some(_), _) => Self::StorageBuffer,
            (_, TypeKind::Sampler | TypeKind::ComparisonSampler) => Self::Sampler,
            (_, TypeKind::Texture(Texture { class: TextureClass::Storage(_, access), .. }))
                if access.writes() =>
            {
                Self::Writable
            }
            _ => Self::ReadOnly,
        }
    }

    fn shares_register(self, other: Self) -> bool {
        match (self, other) {
            (Self::StorageBuffer, kind) | (kind, Self::StorageBuffer) => {
                matches!(kind, Self::ReadOnly | Self::Writable)
            }
            _ => self == other,
        }
    }
}
