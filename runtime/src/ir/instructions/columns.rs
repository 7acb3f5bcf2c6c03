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

/// How a subgroup operation combines two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combiner {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// Whose values a subgroup operation combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Participants {
    All,
    /// The invocations up to this one.
    Inclusive,
    /// The invocations before this one.
    Exclusive,
    /// The neighbours in a cluster of the size that the call gives.
    Cluster,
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

    /// What a reduction or a scan over a subgroup does.
    pub const fn reduction(self) -> Option<(Combiner, Participants)> {
        use {BuiltinFn as F, Combiner::*, Participants::*};
        Some(match self {
            F::SubgroupAdd => (Add, All),
            F::SubgroupMul => (Mul, All),
            F::SubgroupMin => (Min, All),
            F::SubgroupMax => (Max, All),
            F::SubgroupAnd => (And, All),
            F::SubgroupOr => (Or, All),
            F::SubgroupXor => (Xor, All),
            F::SubgroupInclusiveAdd => (Add, Inclusive),
            F::SubgroupInclusiveMul => (Mul, Inclusive),
            F::SubgroupInclusiveMin => (Min, Inclusive),
            F::SubgroupInclusiveMax => (Max, Inclusive),
            F::SubgroupInclusiveAnd => (And, Inclusive),
            F::SubgroupInclusiveOr => (Or, Inclusive),
            F::SubgroupInclusiveXor => (Xor, Inclusive),
            F::SubgroupExclusiveAdd => (Add, Exclusive),
            F::SubgroupExclusiveMul => (Mul, Exclusive),
            F::SubgroupExclusiveMin => (Min, Exclusive),
            F::SubgroupExclusiveMax => (Max, Exclusive),
            F::SubgroupExclusiveAnd => (And, Exclusive),
            F::SubgroupExclusiveOr => (Or, Exclusive),
            F::SubgroupExclusiveXor => (Xor, Exclusive),
            F::SubgroupClusteredAdd => (Add, Cluster),
            F::SubgroupClusteredMul => (Mul, Cluster),
            F::SubgroupClusteredMin => (Min, Cluster),
            F::SubgroupClusteredMax => (Max, Cluster),
            F::SubgroupClusteredAnd => (And, Cluster),
            F::SubgroupClusteredOr => (Or, Cluster),
            F::SubgroupClusteredXor => (Xor, Cluster),
            _ => return None,
        })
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
