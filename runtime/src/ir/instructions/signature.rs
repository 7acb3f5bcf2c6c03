//! The typing rules of builtin functions: patterns over one type parameter, `T`.

use smallvec::SmallVec;

use super::fault::Fault;
use super::typing::Inferred;
use crate::ir::{
    AccessMode, AddressSpace, ArrayLength, BuiltinCall, BuiltinFn, Dimension, Module, Operand,
    Predeclared, Scalar, Stage, Texture, TextureClass, Type, TypeKind, Value,
};

/// The parameters and the result of a builtin function.
pub struct Signature {
    pub params: &'static [(&'static str, Pattern)],
    pub result: Pattern,
    pub class: Class,
    /// The one stage that may call it.
    pub stage: Option<Stage>,
}

pub(super) const ANY: Option<Stage> = None;
pub(super) const FRAGMENT: Option<Stage> = Some(Stage::Fragment);
pub(super) const COMPUTE: Option<Stage> = Some(Stage::Compute);

/// The types that `T` may be, in words and as a test.
pub struct Class(pub(super) &'static str, pub(super) fn(&Module, Type) -> bool);

impl Class {
    /// The class as a message names it: "a float or a vector of them".
    pub fn words(&self) -> &'static str {
        self.0
    }

    pub fn admits(&self, module: &Module, ty: Type) -> bool {
        self.1(module, ty)
    }
}

macro_rules! classes {
    ($($name:ident $words:literal |$($arg:tt),*| $test:expr;)*) => {$(
        pub(super) const $name: Class = Class($words, classes!(@test $($arg),* => $test));
    )*};
    (@test $texture:ident => $test:expr) => {
        |module, ty| matches!(module.type_kind(ty), TypeKind::Texture($texture) if $test)
    };
    (@test $module:pat, $ty:pat => $test:expr) => { |$module, $ty| $test };
}

fn lanes_of(ty: Type, test: fn(Scalar) -> bool) -> bool {
    ty.as_lanes().is_some_and(|(scalar, _)| test(scalar))
}

fn storage_access(texture: Texture) -> Option<AccessMode> {
    match texture.class {
        TextureClass::Storage(_, access) => Some(access),
        _ => None,
    }
}

fn is_updated(texture: Texture) -> bool {
    storage_access(texture).is_some_and(|access| access.reads() && access.writes())
}

classes! {
    NO_T "nothing" |_, _| true;
    LANES "a scalar or a vector" |_, ty| lanes_of(ty, |_| true);
    BOOLS "a `bool` or a vector of them" |_, ty| lanes_of(ty, |s| s == Scalar::Bool);
    NUMBERS "a number or a vector of them" |_, ty| lanes_of(ty, |s| s != Scalar::Bool);
    SIGNED "a signed number or a vector of them" |_, ty| lanes_of(ty, |s| s.is_float() || s.is_signed());
    INTEGERS "an integer or a vector of them" |_, ty| lanes_of(ty, Scalar::is_integer);
    BITS "an integer, a `bool` or a vector of them" |_, ty| lanes_of(ty, |s| !s.is_float());
    FLOATS "a float or a vector of them" |_, ty| lanes_of(ty, Scalar::is_float);
    F32S "an `f32` or a vector of them" |_, ty| lanes_of(ty, |s| s == Scalar::F32);
    NUMBER_VECTORS "a vector of numbers" |_, ty| ty.is_vector() && lanes_of(ty, |s| s != Scalar::Bool);
    FLOAT_VECTORS "a vector of floats" |_, ty| ty.is_vector() && lanes_of(ty, Scalar::is_float);
    FLOAT_VEC3 "a vector of three floats" |_, ty| matches!(ty.as_lanes(), Some((s, 3)) if s.is_float());
    MATRICES "a matrix" |_, ty| ty.is_matrix();
    SQUARE_MATRICES "a square matrix" |_, ty| matches!(ty.as_matrix(), Some((_, c, r)) if c == r);
    ATOMS "a number" |_, ty| ty.is_scalar();
    CONSTRUCTIBLE "a constructible type" |module, ty| module.is_constructible(ty);
    RUNTIME_ARRAYS "a runtime-sized array, or `bytes`" |module, ty|
        matches!(module.type_kind(ty), TypeKind::Array { length: ArrayLength::Runtime, .. } | TypeKind::Bytes);
    RAY_QUERIES "a ray query" |module, ty| matches!(module.type_kind(ty), TypeKind::RayQuery { .. });
    VERTEX_QUERIES "a `ray_query<vertex_return>`" |module, ty|
        module.type_kind(ty) == TypeKind::RayQuery { vertex_return: true };
    TEXTURES "a texture, and no attachment" |t| t.dimension != Dimension::Attachment;
    MIPMAPPED "a texture with mip levels" |t| t.is_mipmapped();
    LAYERED "a texture with layers" |t| t.arrayed;
    MULTISAMPLED "a multisampled texture" |t| t.multisampled && t.dimension != Dimension::Attachment;
    FILTERED "a sampled or depth texture with one sample" |t| t.is_mipmapped();
    DEPTHS "a depth texture with one sample" |t| t.is_mipmapped() && t.class == TextureClass::Depth;
    GATHERED "a 2D or cube texture with one sample" |t|
        t.is_mipmapped() && matches!(t.dimension, Dimension::D2 | Dimension::Cube);
    FRAMES "a `texture_2d<f32>` or a `texture_external`" |t| t.class == TextureClass::External
        || t == Texture::new(Dimension::D2, TextureClass::Sampled(Scalar::F32));
    READABLE "a texture that can be read" |t| storage_access(t).is_none_or(AccessMode::reads);
    WRITABLE "a storage texture that can be written" |t| storage_access(t).is_some_and(AccessMode::writes);
    ATOMIC_TEXTURES "an atomic storage texture" |t| storage_access(t) == Some(AccessMode::Atomic);
    UPDATED "a `read_write` or `atomic` storage texture" |t| is_updated(t);
    UPDATED_INTEGERS "a `read_write` or `atomic` storage texture of integers" |t|
        is_updated(t) && t.scalar().is_integer();
}

/// The type of a parameter or a result, in terms of `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    // The first argument with one of these patterns decides what `T` is.
    T,
    PointerToT,
    AtomicT,
    /// A workgroup pointer to `T`, or to an atomic `T`.
    SharedT,

    Is(Type),
    Void,
    /// An `i32` or a `u32`.
    Index,
    ScalarOfT,
    TOrScalar,
    Bools,
    BoolOrBools,
    Exponents,
    Transposed,
    Modf,
    Frexp,
    Exchanged,
    /// A constant `u32` that is a power of two.
    ClusterSize,

    // These need `T` to be a texture.
    Sampler,
    ComparisonSampler,
    /// A sampler of either kind.
    AnySampler,
    Coords,
    TexelCoords,
    Gradient,
    Bias,
    Depth,
    SampleLevel,
    /// Present if the texture has layers.
    Layer,
    /// Present if the texture has mip levels.
    LoadLevel,
    /// Present if the texture is multisampled.
    SampleIndex,
    /// A constant. Present unless the texture holds depths.
    Component,
    /// A constant. Optional.
    Offset,
    /// An offset that need not be a constant. Optional.
    AnyOffset,
    /// Optional, if the texture has mip levels.
    MipLevel,
    Texel,
    Channel,
    Channels,
    Extent,

    Scene,
    RayDesc,
    Intersection,
    Triangle,
}

macro_rules! fixed_patterns {
    ($($name:ident)*) => {$(pub(super) const $name: Pattern = Pattern::Is(Type::$name);)*};
}
fixed_patterns!(BOOL I32 U32 F32 VEC2F VEC4F VEC4I VEC4U);

/// What `T` turned out to be.
#[derive(Clone, Copy)]
pub struct Bound {
    pub ty: Type,
    pub texture: Option<Texture>,
}

impl Bound {
    pub fn new(module: &Module, ty: Type) -> Self {
        match module.type_kind(ty) {
            TypeKind::Texture(texture) => Self { ty, texture: Some(texture) },
            _ => Self { ty, texture: None },
        }
    }
}

impl Pattern {
    /// Whether a call may end before this parameter.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::Offset | Self::AnyOffset | Self::MipLevel)
    }

    /// Whether an argument for it can decide what `T` is.
    pub fn binds_t(self) -> bool {
        matches!(self, Self::T | Self::PointerToT | Self::AtomicT | Self::SharedT)
    }

    /// The `T` that an argument of this type implies.
    pub fn implied_t(self, module: &Module, ty: Type) -> Option<Type> {
        if self == Self::T {
            return Some(ty);
        }
        let pointer = module.as_pointer(ty)?;
        let atom = match module.type_kind(pointer.pointee) {
            TypeKind::Atomic(scalar) => Some(scalar.into()),
            _ => None,
        };
        match self {
            Self::AtomicT => atom,
            Self::SharedT if pointer.space != AddressSpace::Workgroup => None,
            Self::SharedT => atom.or(Some(pointer.pointee)),
            _ => Some(pointer.pointee),
        }
    }

    fn is_present(self, t: Bound) -> bool {
        t.texture.is_none_or(|texture| match self {
            Self::Layer => texture.arrayed,
            Self::LoadLevel | Self::MipLevel => texture.is_mipmapped(),
            Self::SampleIndex => texture.multisampled,
            Self::Component => texture.class != TextureClass::Depth,
            _ => true,
        })
    }

    /// The types that fit. A literal takes the first.
    pub fn types(self, t: Bound) -> Option<[Type; 2]> {
        let texture = t.texture;
        let coords = |scalar| Some(Type::vector(scalar, texture?.dimension.coordinates()));
        let scalar = || t.ty.scalar().map(Type::from);
        let is_depth = texture.is_some_and(|texture| texture.class == TextureClass::Depth);
        let only = match self {
            Self::Index
            | Self::Layer
            | Self::LoadLevel
            | Self::SampleIndex
            | Self::Component
            | Self::MipLevel => return Some([Type::U32, Type::I32]),
            Self::SampleLevel if is_depth => return Some([Type::U32, Type::I32]),
            Self::TexelCoords => return Some([coords(Scalar::I32)?, coords(Scalar::U32)?]),
            Self::TOrScalar => return Some([scalar()?, t.ty]),
            Self::BoolOrBools => return Some([Type::BOOL, t.ty.with_scalar(Scalar::Bool)]),
            Self::T => t.ty,
            Self::Is(ty) => ty,
            Self::ScalarOfT => scalar()?,
            Self::Bools => t.ty.with_scalar(Scalar::Bool),
            Self::Exponents => t.ty.with_scalar(Scalar::I32),
            Self::Transposed => t.ty.as_matrix().map(|(s, c, r)| Type::matrix(s, r, c))?,
            Self::Coords | Self::Gradient => coords(Scalar::F32)?,
            Self::Offset | Self::AnyOffset => coords(Scalar::I32)?,
            Self::ClusterSize => Type::U32,
            Self::Bias | Self::Depth | Self::SampleLevel => Type::F32,
            Self::Texel if is_depth => Type::F32,
            Self::Texel | Self::Channels => Type::vector(texture?.scalar(), 4),
            Self::Channel => texture?.scalar().into(),
            Self::Extent if texture?.dimension == Dimension::Cube => Type::VEC2U,
            Self::Extent => coords(Scalar::U32)?,
            _ => return None,
        };
        Some([only; 2])
    }

    /// Says what the argument should have been, if it does not fit.
    pub fn mismatch(self, module: &Module, t: Bound, arg: Value) -> Option<String> {
        let ty = module.ty(arg);
        let kind = module.type_kind(ty);
        let unless = |fits: bool, words: &str| (!fits).then(|| words.to_owned());
        match (self, self.types(t)) {
            (_, Some([a, b])) if ty != a && ty != b => Some(if a == b {
                format!("a `{}`", module.type_name(a))
            } else {
                format!("a `{}` or a `{}`", module.type_name(a), module.type_name(b))
            }),
            (Self::Offset, _) => unless(module.is_constant(arg), "a constant"),
            (Self::Component, _) => {
                unless(module.as_index(arg).is_some_and(|c| c < 4), "a constant from 0 to 3")
            }
            (Self::ClusterSize, _) => unless(
                module.as_index(arg).is_some_and(u32::is_power_of_two),
                "a constant power of two",
            ),
            (Self::AnySampler, _) => {
                unless(matches!(kind, TypeKind::Sampler | TypeKind::ComparisonSampler), "a sampler")
            }
            (Self::Sampler, _) => unless(kind == TypeKind::Sampler, "a `sampler`"),
            (Self::ComparisonSampler, _) => {
                unless(kind == TypeKind::ComparisonSampler, "a `sampler_comparison`")
            }
            (Self::Scene, _) => unless(
                matches!(kind, TypeKind::AccelerationStructure { .. }),
                "an acceleration structure",
            ),
            (Self::RayDesc, _) => {
                unless(module.as_predeclared(ty) == Some(Predeclared::RayDesc), "a `RayDesc`")
            }
            _ => None,
        }
    }
}

impl Signature {
    /// Finds the argument that decides `T`, among those whose type is known.
    fn binder(&self, types: &[Option<Type>], module: &Module) -> Option<(usize, Pattern, Type)> {
        let is_texture = |ty| matches!(module.type_kind(ty), TypeKind::Texture(_));
        let skipped = matches!(self.params.first(), Some((_, Pattern::Component)))
            && types.first().is_some_and(|ty| ty.is_some_and(is_texture));
        let pairs = self.params[usize::from(skipped)..].iter().zip(types).enumerate();
        pairs
            .filter(|(_, ((_, pattern), _))| pattern.binds_t())
            .find_map(|(index, (&(_, pattern), &ty))| Some((index, pattern, ty?)))
    }

    /// Works out `T`. A type is `None` for a literal, which has yet to get one.
    fn bind(&self, module: &Module, types: &[Option<Type>]) -> Result<Bound, Fault> {
        let Some((index, pattern, ty)) = self.binder(types, module) else {
            return Ok(Bound { ty: Type::INVALID, texture: None });
        };
        let Class(words, test) = self.class;
        let Some(ty) = pattern.implied_t(module, ty).filter(|&ty| test(module, ty)) else {
            let prefix = match pattern {
                Pattern::PointerToT => "a pointer to ",
                Pattern::AtomicT => "a pointer to an atomic that holds ",
                Pattern::SharedT => "a workgroup pointer to ",
                _ => "",
            };
            return Err(Fault::expected(module, index, ty, format_args!("{prefix}{words}")));
        };
        Ok(Bound::new(module, ty))
    }

    /// The parameters that a call with this `T` has.
    pub fn present(&self, t: Bound) -> impl Iterator<Item = (&'static str, Pattern)> + Clone {
        self.params.iter().copied().filter(move |(_, pattern)| pattern.is_present(t))
    }

    /// The type that a literal should take in each position.
    pub(in crate::ir) fn hints(
        &self,
        module: &Module,
        args: &[Operand],
    ) -> SmallVec<[Option<Type>; 8]> {
        let mut types: SmallVec<[_; 8]> = args.iter().map(|arg| arg.known_type(module)).collect();
        if self.binder(&types, module).is_none() {
            types = args.iter().map(|arg| Some(arg.own_type(module))).collect();
        }
        let Ok(t) = self.bind(module, &types) else { return SmallVec::new() };
        self.present(t).map(|(_, pattern)| pattern.types(t).map(|[first, _]| first)).collect()
    }

    /// The result of a right call, if every parameter is `T`. Most calls are of that kind.
    #[inline]
    fn result_on_one_type(&self, module: &Module, args: &[Value]) -> Option<Type> {
        let ty = module.ty(*args.first()?);
        let is_t =
            |(param, &arg): (&(_, Pattern), _)| param.1 == Pattern::T && module.ty(arg) == ty;
        let is_right = args.len() == self.params.len()
            && self.params.iter().zip(args).all(is_t)
            && self.class.admits(module, ty);
        match self.result {
            Pattern::T if is_right => Some(ty),
            Pattern::ScalarOfT if is_right => ty.scalar().map(Type::from),
            _ => None,
        }
    }

    pub(super) fn bind_args(&self, module: &Module, args: &[Value]) -> Result<Bound, Fault> {
        // Only one of the first two can decide.
        let types = [0, 1].map(|index| args.get(index).map(|&arg| module.ty(arg)));
        self.bind(module, &types)
    }
}

pub(super) fn infer_call(
    module: &Module,
    function: BuiltinFn,
    args: &[Value],
) -> Result<Inferred, Fault> {
    let signature = function.signature();
    if let Some(ty) = signature.result_on_one_type(module, args) {
        return Ok(Inferred::Type(ty));
    }
    let t = signature.bind_args(module, args)?;
    let params = signature.present(t);
    let optional = |(_, pattern): &(_, Pattern)| pattern.is_optional();
    let most = if t.texture.is_some() { params.clone().count() } else { signature.params.len() };
    if args.len() > most
        || args.len() < most && args.len() + params.clone().filter(optional).count() < most
    {
        let names: Vec<_> = params.map(|(name, _)| name).collect();
        let (names, given) = (names.join(", "), args.len());
        return Err(Fault::new(format!("expected the operands ({names}), but found {given}")));
    }
    for (index, ((_, pattern), &arg)) in params.zip(args).enumerate() {
        if pattern == Pattern::T && module.ty(arg) == t.ty {
            continue;
        }
        if let Some(wanted) = pattern.mismatch(module, t, arg) {
            return Err(Fault::expected(module, index, module.ty(arg), wanted));
        }
        let writes = pattern == Pattern::AtomicT && function != BuiltinFn::AtomicLoad;
        if writes && module.target(arg).is_some_and(|p| !p.access.writes()) {
            return Err(Fault::at(index, "the memory is read-only"));
        }
    }
    Ok(match signature.result {
        Pattern::Void => Inferred::Nothing,
        Pattern::Modf => Inferred::Predeclared(Predeclared::Modf(t.ty)),
        Pattern::Frexp => Inferred::Predeclared(Predeclared::Frexp(t.ty)),
        Pattern::Exchanged => Inferred::Predeclared(Predeclared::CompareExchange(t.ty)),
        Pattern::Intersection => Inferred::Predeclared(Predeclared::RayIntersection),
        Pattern::Triangle => Inferred::Triangle,
        Pattern::T => Inferred::Type(t.ty),
        result => Inferred::Type(result.types(t).map_or(Type::INVALID, |[ty, _]| ty)),
    })
}

impl Module {
    /// The type of a call's result, or what is wrong with the call.
    #[doc(hidden)]
    pub fn type_of_call(
        &mut self,
        function: BuiltinFn,
        args: &[Value],
    ) -> Result<Option<Type>, String> {
        match infer_call(self, function, args) {
            Ok(inferred) => Ok(inferred.intern(self)),
            Err(fault) => Err(fault.0.0),
        }
    }

    /// The names of the parameters that a call with this texture, or other first argument, has.
    #[doc(hidden)]
    pub fn parameter_names(&self, function: BuiltinFn, args: &[Value]) -> Vec<&'static str> {
        let signature = function.signature();
        let Ok(t) = signature.bind_args(self, args) else { return Vec::new() };
        signature.present(t).map(|(name, _)| name).collect()
    }

    /// The argument of a builtin call for the parameter of this name, if the call has it.
    ///
    /// The names are those of the [`Builder`](crate::ir::Builder)'s methods. This saves knowing
    /// where `"coords"`, `"layer"`, `"level"` or `"offset"` stand for each type of texture.
    pub fn argument(&self, call: &BuiltinCall, name: &str) -> Option<Value> {
        let signature = call.function.signature();
        signature.params.iter().find(|&&(param, _)| param == name)?;
        let t = signature.bind_args(self, &call.args).ok()?;
        call.args.get(signature.present(t).position(|(param, _)| param == name)?).copied()
    }
}
