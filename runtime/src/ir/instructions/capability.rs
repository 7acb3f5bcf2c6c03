//! Forms of IR that only lowering produces.

use std::fmt;

use crate::ir::keyword::keywords;
use crate::ir::{AddressSpace, Inst, Module, Op, TypeKind};

keywords! {
    /// Admits a form that no reader produces, and that a pass must therefore ask for.
    Capability {
        /// A `let` in the root block.
        ModuleScopeLets = "ModuleScopeLets",
        /// Variables in the `input` and `output` address spaces.
        ShaderIoVariables = "ShaderIoVariables",
        /// Storage buffers of `bytes`.
        ByteBuffers = "ByteBuffers",
    }
}

/// A set of [`Capability`] values.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Capabilities(u32);

impl Capabilities {
    /// The core IR alone.
    pub const NONE: Self = Self(0);
    /// Every capability, those of later releases included.
    pub const ANY: Self = Self(u32::MAX);

    /// The set of these capabilities.
    pub const fn of(mut list: &[Capability]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = list {
            bits |= 1 << *first as u32;
            list = rest;
        }
        Self(bits)
    }

    /// Whether the set has this capability.
    pub const fn contains(self, capability: Capability) -> bool {
        self.0 >> capability as u32 & 1 != 0
    }

    /// Those in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those that are not in `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The capabilities in the set.
    pub fn iter(self) -> impl Iterator<Item = Capability> {
        Capability::ALL.iter().copied().filter(move |&capability| self.contains(capability))
    }
}

impl fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Module {
    /// The capabilities whose forms are in the module now.
    pub fn capabilities(&self) -> Capabilities {
        self.lowered_forms().fold(Capabilities::NONE, |set, (_, capability)| {
            set.union(Capabilities::of(&[capability]))
        })
    }

    /// Each instruction that needs a capability.
    pub(crate) fn lowered_forms(&self) -> impl Iterator<Item = (Inst, Capability)> {
        self.block_iter(self.root()).filter_map(|inst| match self.op(inst) {
            Op::Let => Some((inst, Capability::ModuleScopeLets)),
            Op::Var => {
                let to = self.target(self.result(inst)?)?;
                match (to.space, self.type_kind(self.resource_type(to.pointee))) {
                    (AddressSpace::Input | AddressSpace::Output, _) => {
                        Some((inst, Capability::ShaderIoVariables))
                    }
                    (_, TypeKind::Bytes) => Some((inst, Capability::ByteBuffers)),
                    _ => None,
                }
            }
            _ => None,
        })
    }
}
