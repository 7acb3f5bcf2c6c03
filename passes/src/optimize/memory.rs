//! The parts of variables that only one invocation can change.

use shaderpass::prelude::*;
use smallvec::SmallVec;

pub type Path = SmallVec<[u32; 4]>;

/// A part of a variable.
#[derive(Clone)]
pub struct Cell {
    pub var: Value,
    /// The indices up to the first that is no constant.
    pub path: Path,
    /// Whether all of them are constants.
    pub is_exact: bool,
}

impl Cell {
    /// Gives `None` for a pointer that is not into a variable, such as a parameter.
    pub fn of(module: &Module, pointer: Value) -> Option<Self> {
        module.target(pointer)?;
        let (var, indices) = module.access_path(pointer);
        module.def_as::<Var>(var)?;
        let path: Path = indices.iter().map_while(|&index| module.as_index(index)).collect();
        Some(Self { var, is_exact: path.len() == indices.len(), path })
    }

    pub fn whole(var: Value) -> Self {
        Self { var, path: Path::new(), is_exact: true }
    }
}

/// Whether no other invocation sees what a pointer points to.
pub fn is_own(module: &Module, pointer: Value) -> bool {
    module
        .target(pointer)
        .is_some_and(|to| matches!(to.space, AddressSpace::Function | AddressSpace::Private))
}

pub fn is_private(module: &Module, pointer: Value) -> bool {
    module.target(pointer).is_some_and(|to| to.space == AddressSpace::Private)
}
