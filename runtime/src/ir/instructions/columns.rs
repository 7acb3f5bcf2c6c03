//! What the table of builtin functions says of each, beside its signature.
//!
//! These enums are exhaustive, so that a new variant stops each `match` that must decide on it.

use crate::ir::BuiltinFn;

/// What a builtin function works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Arithmetic,
    Geometry,
    Logic,
    Bits,
    /// Numbers packed into a `u32`, and their dot products.
    Packing,
    Derivative,
    /// A fragment's input, taken at another place.
    Interpolation,
    ArrayLength,
    /// On an atomic in memory.
    Atomic,
    /// `workgroupUniformLoad`.
    UniformLoad,
    Barrier,
    /// Orders memory as the barrier of the same name does, but makes no invocation wait.
    Fence,
    /// Samples and gathers.
    TextureSample,
    /// The load and the store of one texel.
    Texel,
    TextureAtomic,
    /// Sizes, counts, and the level that a sample would use.
    TextureQuery,
    /// On the invocations of a subgroup or a quad.
    Subgroup,
    RayQuery,
}

impl Family {
    /// Whether its functions have a parameter `texture`.
    pub const fn is_texture(self) -> bool {
        matches!(self, Self::TextureSample | Self::Texel | Self::TextureAtomic | Self::TextureQuery)
    }
}

/// The smallest language that has a builtin function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// WGSL as browsers have it, perhaps behind an extension.
    Wgsl,
    /// wgpu's extension of WGSL.
    Wgpu,
    /// GLSL and SPIR-V alone.
    Vulkan,
}

/// Where WGSL allows a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// In any expression, constant ones included. The result must be used.
    Constant,
    /// In an expression of a function. The result must be used.
    Value,
    /// As a statement too.
    Statement,
}

/// The invocations that must reach a call together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convergence {
    Anywhere,
    /// It takes derivatives.
    Quad,
    Subgroup,
    Workgroup,
}

pub(super) struct Columns {
    pub family: Family,
    pub dialect: Dialect,
    pub usage: Usage,
    pub convergence: Convergence,
}

#[doc(hidden)]
impl BuiltinFn {
    #[inline]
    pub const fn family(self) -> Family {
        self.columns().family
    }

    #[inline]
    pub const fn dialect(self) -> Dialect {
        self.columns().dialect
    }

    #[inline]
    pub const fn convergence(self) -> Convergence {
        self.columns().convergence
    }

    /// Whether a constant expression may call it.
    #[inline]
    pub const fn is_constant(self) -> bool {
        matches!(self.columns().usage, Usage::Constant)
    }

    /// Whether WGSL refuses a call whose result is dropped.
    #[inline]
    pub const fn must_be_used(self) -> bool {
        !matches!(self.columns().usage, Usage::Statement)
    }
}
