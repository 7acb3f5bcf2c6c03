//! The builtin functions of textures and images, and the parameters that each has for each type.

use shaderpass_runtime::ir::{BuiltinFn, Dimension, Scalar, Type};
use smallvec::SmallVec;

use super::types::{Opaque, OpaqueKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextureFn {
    Sample(Sampling),
    Gather(Offsets),
    Fetch { has_offset: bool },
    Size,
    Levels,
    Samples,
    QueryLod,
    ImageSize,
    ImageSamples,
    ImageLoad,
    ImageStore,
    ImageAtomic(BuiltinFn),
    SubpassLoad,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sampling {
    pub is_projective: bool,
    pub level: Level,
    pub has_offset: bool,
    pub has_clamp: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Implicit,
    Explicit,
    Gradients,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offsets {
    None,
    One,
    Four,
}

/// What an argument after the texture is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// With the layer, and perhaps the depth to compare and the divisor.
    Coords,
    Depth,
    Level,
    Bias,
    Ddx,
    Ddy,
    Offset,
    /// Four offsets, each of the type given.
    Offsets,
    MinLevel,
    Component,
    Sample,
    Expected,
    Value,
}

pub type Parameters = SmallVec<[(Role, Type); 6]>;

const fn sample(is_projective: bool, level: Level, has_offset: bool, has_clamp: bool) -> TextureFn {
    TextureFn::Sample(Sampling { is_projective, level, has_offset, has_clamp })
}

macro_rules! texture_functions {
    ($($($name:literal)|+ => $function:expr,)*) => {
        pub fn texture_function(name: &str) -> Option<TextureFn> {
            use {Level::*, TextureFn::*};
            Some(match name {
                $($($name)|+ => $function,)*
                _ => return None,
            })
        }

        pub const TEXTURE_FUNCTION_NAMES: &[&str] = &[$($($name,)+)*];
    };
}

texture_functions! {
    "texture" => sample(false, Implicit, false, false),
    "textureOffset" => sample(false, Implicit, true, false),
    "textureLod" => sample(false, Explicit, false, false),
    "textureLodOffset" => sample(false, Explicit, true, false),
    "textureGrad" => sample(false, Gradients, false, false),
    "textureGradOffset" => sample(false, Gradients, true, false),
    "textureProj" => sample(true, Implicit, false, false),
    "textureProjOffset" => sample(true, Implicit, true, false),
    "textureProjLod" => sample(true, Explicit, false, false),
    "textureProjLodOffset" => sample(true, Explicit, true, false),
    "textureProjGrad" => sample(true, Gradients, false, false),
    "textureProjGradOffset" => sample(true, Gradients, true, false),
    "textureClampARB" => sample(false, Implicit, false, true),
    "textureOffsetClampARB" => sample(false, Implicit, true, true),
    "textureGradClampARB" => sample(false, Gradients, false, true),
    "textureGradOffsetClampARB" => sample(false, Gradients, true, true),
    "textureGather" => Gather(Offsets::None),
    "textureGatherOffset" => Gather(Offsets::One),
    "textureGatherOffsets" => Gather(Offsets::Four),
    "texelFetch" => Fetch { has_offset: false },
    "texelFetchOffset" => Fetch { has_offset: true },
    "textureSize" => Size,
    "textureQueryLevels" => Levels,
    "textureSamples" => Samples,
    "textureQueryLod" | "textureQueryLOD" => QueryLod,
    "imageSize" => ImageSize,
    "imageSamples" => ImageSamples,
    "imageLoad" => ImageLoad,
    "imageStore" => ImageStore,
    "imageAtomicAdd" => ImageAtomic(BuiltinFn::TextureAtomicFetchAdd),
    "imageAtomicMin" => ImageAtomic(BuiltinFn::TextureAtomicFetchMin),
    "imageAtomicMax" => ImageAtomic(BuiltinFn::TextureAtomicFetchMax),
    "imageAtomicAnd" => ImageAtomic(BuiltinFn::TextureAtomicFetchAnd),
    "imageAtomicOr" => ImageAtomic(BuiltinFn::TextureAtomicFetchOr),
    "imageAtomicXor" => ImageAtomic(BuiltinFn::TextureAtomicFetchXor),
    "imageAtomicExchange" => ImageAtomic(BuiltinFn::TextureAtomicExchange),
    "imageAtomicCompSwap" => ImageAtomic(BuiltinFn::TextureAtomicCompareExchange),
    "subpassLoad" => SubpassLoad,
}

impl TextureFn {
    fn applies_to(self, ty: Opaque) -> bool {
        let is_sampled = matches!(ty.kind, OpaqueKind::Combined | OpaqueKind::Texture);
        let can_filter = ty.kind == OpaqueKind::Combined && ty.has_levels();
        let is_cube = ty.dimension == Dimension::Cube;
        match self {
            _ if ty.length.is_some() => false,
            Self::Sample(Sampling { is_projective, has_offset, .. }) => {
                can_filter
                    && !(is_cube && (is_projective || has_offset))
                    && !(is_projective && ty.has_layers)
            }
            Self::Gather(offsets) => {
                can_filter && (ty.dimension == Dimension::D2 || is_cube && offsets == Offsets::None)
            }
            Self::Fetch { has_offset } => {
                is_sampled && !is_cube && !ty.is_shadow && (ty.has_levels() || !has_offset)
            }
            Self::Size => is_sampled,
            Self::Levels => ty.has_levels(),
            Self::Samples => is_sampled && ty.is_multisampled,
            Self::QueryLod => can_filter,
            Self::ImageSamples => ty.kind == OpaqueKind::Image && ty.is_multisampled,
            Self::ImageSize | Self::ImageLoad | Self::ImageStore | Self::ImageAtomic(_) => {
                ty.kind == OpaqueKind::Image
            }
            Self::SubpassLoad => ty.kind == OpaqueKind::Attachment,
        }
    }

    /// The parameters after the texture, for a call with these further arguments.
    pub fn parameters(self, ty: Opaque, given: &[Type]) -> Option<Parameters> {
        if !self.applies_to(ty) {
            return None;
        }
        let axes = ty.dimension.coordinates();
        let with_layer = axes + u32::from(ty.has_layers);
        let floats = |lanes| Type::vector(Scalar::F32, lanes);
        let ints = |lanes| Type::vector(Scalar::I32, lanes);
        let mut all = Parameters::new();
        let mut add = |is_there: bool, role, ty| {
            if is_there {
                all.push((role, ty));
            }
        };
        let mut optional = None;
        match self {
            Self::Sample(Sampling { is_projective, level, has_offset, has_clamp }) => {
                // The depth to compare comes third or later, and where five do not fit, apart.
                let lanes = if ty.is_shadow { with_layer.max(2) + 1 } else { with_layer };
                let has_four =
                    given.first().and_then(|it| it.as_lanes()).is_some_and(|it| it.1 == 4);
                let lanes =
                    if is_projective && has_four { 4 } else { lanes + u32::from(is_projective) };
                add(true, Role::Coords, floats(lanes.min(4)));
                add(lanes > 4, Role::Depth, Type::F32);
                add(level == Level::Explicit, Role::Level, Type::F32);
                add(level == Level::Gradients, Role::Ddx, floats(axes));
                add(level == Level::Gradients, Role::Ddy, floats(axes));
                add(has_offset, Role::Offset, ints(axes));
                add(has_clamp, Role::MinLevel, Type::F32);
                optional = (level == Level::Implicit).then_some((Role::Bias, Type::F32));
            }
            Self::Gather(offsets) => {
                add(true, Role::Coords, floats(with_layer));
                add(ty.is_shadow, Role::Depth, Type::F32);
                add(offsets == Offsets::One, Role::Offset, ints(2));
                add(offsets == Offsets::Four, Role::Offsets, ints(2));
                optional = (!ty.is_shadow).then_some((Role::Component, Type::I32));
            }
            Self::Fetch { has_offset } => {
                add(true, Role::Coords, ints(with_layer));
                add(ty.has_levels(), Role::Level, Type::I32);
                add(ty.is_multisampled, Role::Sample, Type::I32);
                add(has_offset, Role::Offset, ints(axes));
            }
            Self::Size => add(ty.has_levels(), Role::Level, Type::I32),
            Self::QueryLod => add(true, Role::Coords, floats(axes)),
            Self::Levels | Self::Samples | Self::ImageSize | Self::ImageSamples => {}
            Self::SubpassLoad => add(ty.is_multisampled, Role::Sample, Type::I32),
            Self::ImageLoad | Self::ImageStore | Self::ImageAtomic(_) => {
                // A cube's third coordinate counts both faces and layers.
                add(true, Role::Coords, ints(with_layer.min(3)));
                add(ty.is_multisampled, Role::Sample, Type::I32);
                let compares = self == Self::ImageAtomic(BuiltinFn::TextureAtomicCompareExchange);
                add(compares, Role::Expected, ty.scalar.into());
                add(matches!(self, Self::ImageAtomic(_)), Role::Value, ty.scalar.into());
                add(self == Self::ImageStore, Role::Value, Type::vector(ty.scalar, 4));
            }
        }
        if given.len() > all.len() {
            all.extend(optional);
        }
        Some(all)
    }
}
