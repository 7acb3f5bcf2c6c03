//! Where divergence starts, and what must be free of it.

use super::graph::Scope;
use crate::internals::{Convergence, Family};
use crate::ir::{
    Builtin, BuiltinFn, Dimension, Inst, Io, Module, Stage, TextureClass, Type, TypeKind,
};

/// The smallest scope within which an input may differ. A struct is judged as a whole.
pub fn of_input(module: &Module, ty: Type, io: Io, stage: Stage) -> Option<Scope> {
    let of_field = |io: Io| match io.builtin {
        Some(Builtin::WorkgroupId | Builtin::NumWorkgroups | Builtin::NumSubgroups) => None,
        Some(Builtin::SubgroupSize) if stage == Stage::Compute => None,
        Some(Builtin::SubgroupId) => Some(Scope::Group),
        _ => Some(Scope::Subgroup),
    };
    match module.type_kind(ty) {
        TypeKind::Struct => module.members(ty).into_iter().filter_map(|it| of_field(it.io)).min(),
        _ => of_field(io),
    }
}

/// The smallest scope within which a builtin's result may differ, though its arguments do not.
pub fn of_builtin(module: &Module, call: Inst, function: BuiltinFn) -> Option<Scope> {
    match function.family() {
        Family::Subgroup if is_shared_by_subgroup(function) => Some(Scope::Group),
        Family::Subgroup
        | Family::Derivative
        | Family::Interpolation
        | Family::Atomic
        | Family::TextureAtomic
        | Family::RayQuery => Some(Scope::Subgroup),
        Family::TextureSample | Family::TextureQuery => {
            (function.convergence() == Convergence::Quad).then_some(Scope::Subgroup)
        }
        Family::Texel => {
            let &texture = module.operands(call).first()?;
            differs_between_loads(module, module.ty(texture)).then_some(Scope::Subgroup)
        }
        Family::Arithmetic
        | Family::Geometry
        | Family::Logic
        | Family::Bits
        | Family::Packing
        | Family::ArrayLength
        | Family::UniformLoad
        | Family::Barrier
        | Family::Fence => None,
    }
}

/// Whether every invocation of a subgroup gets the same result from the same arguments.
fn is_shared_by_subgroup(function: BuiltinFn) -> bool {
    use BuiltinFn::*;
    matches!(
        function,
        SubgroupAdd
            | SubgroupAll
            | SubgroupAllEqual
            | SubgroupAnd
            | SubgroupAny
            | SubgroupBallot
            | SubgroupBallotBitCount
            | SubgroupBallotFindLsb
            | SubgroupBallotFindMsb
            | SubgroupBroadcast
            | SubgroupBroadcastFirst
            | SubgroupMax
            | SubgroupMin
            | SubgroupMul
            | SubgroupOr
            | SubgroupXor
    )
}

/// Whether two loads from the same coordinates may differ.
fn differs_between_loads(module: &Module, texture: Type) -> bool {
    let TypeKind::Texture(texture) = module.type_kind(texture) else { return false };
    texture.dimension == Dimension::Attachment
        || matches!(texture.class, TextureClass::Storage(_, access) if access.writes())
}

/// The position of the argument that must be uniform too.
pub fn uniform_argument(function: BuiltinFn) -> Option<usize> {
    use BuiltinFn::*;
    match function {
        WorkgroupUniformLoad => Some(0),
        SubgroupShuffleDown | SubgroupShuffleUp | SubgroupShuffleXor => Some(1),
        _ => None,
    }
}
