//! Address spaces, and what may be done in them.

use crate::ir::keyword::keywords;

keywords! {
    /// Where a variable lives.
    AddressSpace {
        Function = "function",
        Private = "private",
        Workgroup = "workgroup",
        Uniform = "uniform",
        Storage = "storage",
        /// Also known as push constants.
        Immediate = "immediate",
        /// Needs [`Capability::ShaderIoVariables`](crate::ir::Capability).
        Input = "input",
        /// Needs [`Capability::ShaderIoVariables`](crate::ir::Capability).
        Output = "output",
    }
}

impl AddressSpace {
    /// The access that this space has unless another is named. Only storage has a choice.
    #[inline]
    pub const fn default_access(self) -> AccessMode {
        match self {
            Self::Function | Self::Private | Self::Workgroup => AccessMode::ReadWrite,
            Self::Uniform | Self::Storage | Self::Immediate | Self::Input => AccessMode::Read,
            Self::Output => AccessMode::Write,
        }
    }

    /// Whether the host sees this memory, so that its layout matters.
    #[inline]
    pub const fn is_host_shared(self) -> bool {
        matches!(self, Self::Uniform | Self::Storage | Self::Immediate)
    }
}

keywords! {
    /// What may be done through a pointer, or to a storage texture.
    AccessMode {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
        /// For storage textures only.
        Atomic = "atomic",
    }
}

impl AccessMode {
    /// Whether reading is allowed.
    #[inline]
    pub const fn reads(self) -> bool {
        !matches!(self, Self::Write)
    }

    /// Whether writing is allowed.
    #[inline]
    pub const fn writes(self) -> bool {
        !matches!(self, Self::Read)
    }
}
