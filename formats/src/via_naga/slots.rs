//! Where resources are bound in the languages that have no groups.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use shaderpass_passes::{ImmediatesToUniform, SeparateBindings};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

/// Where the host binds one resource of GLSL or MSL. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// Its name in the module, or in words what the writer added.
    pub name: String,
    /// Its binding in the module, unless the writer added it.
    pub binding: Option<Binding>,
    /// In GLSL: `uniform block`, `storage block`, `texture unit` or `image unit`. In MSL: `buffer`,
    /// `texture` or `sampler`; an array of resources is one argument buffer.
    pub kind: &'static str,
    /// Its number among those of its kind.
    pub index: u32,
    /// In GLSL: the name of the block or the uniform, by which version 300 es is bound.
    pub identifier: Option<String>,
    /// In GLSL: the binding of the sampler that goes with a texture.
    pub sampler: Option<Binding>,
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.binding {
            Some(at) => write!(f, "bind `{}` ({at})", self.name)?,
            None => write!(f, "bind {}", self.name)?,
        }
        if let Some(at) = self.sampler {
            write!(f, " with the sampler at {at}")?;
        }
        write!(f, " to {} {}", self.kind, self.index)?;
        self.identifier.as_ref().map_or(Ok(()), |name| write!(f, ", which is `{name}`"))
    }
}

/// The kind of slot that a resource takes, if it takes one.
pub type KindOf = fn(&Module, Value) -> Option<&'static str>;

/// The slots of a whole module, so that all of its entry points agree on them.
pub struct Slots {
    kind_of: KindOf,
    /// By the binding that naga sees.
    indices: BTreeMap<(&'static str, Binding), u32>,
    /// For each binding that was made up: the one that the resource had.
    former: BTreeMap<Binding, Option<Binding>>,
}

impl Slots {
    /// Gives each resource, and the immediates, a binding of its own and a slot.
    pub fn assign(module: &mut Module, kind_of: KindOf) -> Result<Self, Diagnostic> {
        let moved = SeparateBindings::new().run(module)?;
        let mut former: BTreeMap<_, _> = moved.iter().map(|it| (it.to, Some(it.from))).collect();
        let bindings = module.globals().into_iter().filter_map(|it| module.attributes(it).binding);
        let group = bindings.map(|at| at.group.saturating_add(1)).max().unwrap_or(0);
        let immediates =
            ImmediatesToUniform::new().at(Binding { group, binding: 0 }).run(module)?;
        former.extend(immediates.iter().map(|change| (change.to, None)));

        let mut keys = BTreeSet::new();
        for var in module.globals() {
            keys.extend(kind_of(module, var).zip(module.attributes(var).binding));
        }
        let (mut indices, mut next) = (BTreeMap::new(), BTreeMap::<&str, u32>::new());
        for (kind, at) in keys {
            let index = next.entry(kind).or_default();
            indices.insert((kind, at), *index);
            *index += 1;
        }
        Ok(Self { kind_of, indices, former })
    }

    pub fn former(&self, at: Binding) -> Option<Binding> {
        self.former.get(&at).copied().unwrap_or(Some(at))
    }

    /// How many slots of a kind are given out.
    #[cfg(feature = "msl")]
    pub fn count(&self, kind: &str) -> usize {
        self.indices.keys().filter(|key| key.0 == kind).count()
    }

    /// For each resource that is left in the module: its binding for naga, its index, and its slot.
    pub fn of(
        &self,
        module: &Module,
    ) -> Result<Vec<(naga::ResourceBinding, u8, Slot)>, Diagnostic> {
        let mut slots = Vec::new();
        for var in module.globals() {
            let Some((kind, at)) = (self.kind_of)(module, var).zip(module.attributes(var).binding)
            else {
                continue;
            };
            let (index, binding) = (self.indices[&(kind, at)], self.former(at));
            let Ok(short) = u8::try_from(index) else {
                let origin = module.def(var).map_or(Origin::Unknown, |def| module.origin(def));
                let message = format!("this would be {kind} {index}, past the limit of 255");
                return Err(Diagnostic::new(message).at(module.source(), origin, ""));
            };
            let name =
                if binding.is_some() { module.name(var).unwrap_or("") } else { "the immediates" };
            let slot =
                Slot { name: name.into(), binding, kind, index, identifier: None, sampler: None };
            slots.push((
                naga::ResourceBinding { group: at.group, binding: at.binding },
                short,
                slot,
            ));
        }
        slots.sort_by_key(|(_, index, slot)| (slot.kind, *index));
        Ok(slots)
    }
}
