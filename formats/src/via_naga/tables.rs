//! The names that naga and we give to the same things. Import and export read the same rows.

use naga::{
    BallotFindBitOrder, Barrier, BuiltIn, CollectiveOperation as Scan, DerivativeAxis as Axis,
    DerivativeControl as Control, Direction, StorageAccess, SubgroupOperation as Group,
};
use shaderpass_runtime::ir::*;

pub struct Pairs<N: 'static, S: 'static>(&'static [(N, S)]);

#[allow(dead_code, reason = "each direction is used by some features only")]
impl<N: Copy + PartialEq, S: Copy + PartialEq> Pairs<N, S> {
    pub fn pairs(&self) -> impl Iterator<Item = (N, S)> {
        self.0.iter().copied()
    }

    pub fn to_ours(&self, theirs: N) -> Option<S> {
        self.pairs().find(|pair| pair.0 == theirs).map(|pair| pair.1)
    }

    pub fn to_naga(&self, ours: S) -> Option<N> {
        self.pairs().find(|pair| pair.1 == ours).map(|pair| pair.0)
    }
}

/// A table of constants or variants, each `Theirs = Ours`, or one name where both agree.
macro_rules! pairs {
    ($table:ident: $theirs:ty = $ours:ty; $($name:ident $(= $other:ident)?,)*) => {
        pub const $table: Pairs<$theirs, $ours> =
            Pairs(&[$((<$theirs>::$name, pairs!(@ours $ours, $($other)? $name))),*]);
    };
    (@ours $ours:ty, $name:ident $($_:ident)?) => { <$ours>::$name };
}

pairs! {
    SCALARS: naga::Scalar = Scalar;
    BOOL = Bool, I16, I32, I64, U16, U32, U64, F16, F32, F64,
}

pairs! {
    STAGES: naga::ShaderStage = Stage;
    Vertex, Fragment, Compute,
}

pairs! {
    DIMENSIONS: naga::ImageDimension = Dimension;
    D1, D2, D3, Cube,
}

pairs! {
    INTERPOLATIONS: naga::Interpolation = Interpolation;
    Perspective, Linear, Flat, PerVertex,
}

pairs! {
    SAMPLINGS: naga::Sampling = Sampling;
    Center, Centroid, Sample, First, Either,
}

pairs! {
    SEVERITIES: naga::diagnostic_filter::Severity = Severity;
    Off, Info, Warning, Error,
}

pairs! {
    DEPTH_BOUNDS: naga::ConservativeDepth = EarlyDepthTest;
    GreaterEqual, LessEqual, Unchanged,
}

pairs! {
    TEXEL_FORMATS: naga::StorageFormat = TexelFormat;
    R8Unorm, R8Snorm, R8Uint, R8Sint, R16Unorm, R16Snorm, R16Uint, R16Sint, R16Float,
    Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint, R32Uint, R32Sint, R32Float, Rg16Unorm,
    Rg16Snorm, Rg16Uint, Rg16Sint, Rg16Float, Rgba8Unorm, Rgba8Snorm, Rgba8Uint,
    Rgba8Sint, Bgra8Unorm, Rgb10a2Uint, Rgb10a2Unorm, Rg11b10Ufloat, R64Uint, Rg32Uint,
    Rg32Sint, Rg32Float, Rgba16Unorm, Rgba16Snorm, Rgba16Uint, Rgba16Sint, Rgba16Float,
    Rgba32Uint, Rgba32Sint, Rgba32Float,
}

pairs! {
    OPERATORS: naga::BinaryOperator = BinaryOp;
    Add, Subtract = Sub, Multiply = Mul, Divide = Div, Modulo = Rem, Equal = Eq, NotEqual = Ne,
    Less = Lt, LessEqual = Le, Greater = Gt, GreaterEqual = Ge, And = BitAnd, InclusiveOr = BitOr,
    ExclusiveOr = BitXor, LogicalAnd = BitAnd, LogicalOr = BitOr, ShiftLeft = Shl,
    ShiftRight = Shr,
}

pairs! {
    MATH: naga::MathFunction = BuiltinFn;
    Abs, Min, Max, Clamp, Saturate, Cos, Cosh, Sin, Sinh, Tan, Tanh, Acos, Asin, Atan,
    Atan2, Asinh, Acosh, Atanh, Radians, Degrees, Ceil, Floor, Round, Fract, Trunc,
    Modf, Frexp, Ldexp, Exp, Exp2, Log, Log2, Pow, Dot, Dot4I8Packed, Dot4U8Packed,
    Cross, Distance, Length, Normalize, FaceForward, Reflect, Refract, Sign, Fma, Mix,
    Step, SmoothStep = Smoothstep, Sqrt, InverseSqrt, Inverse, Transpose, Determinant,
    QuantizeToF16, CountTrailingZeros, CountLeadingZeros, CountOneBits, ReverseBits,
    ExtractBits, InsertBits, FirstTrailingBit, FirstLeadingBit, Pack4x8snorm,
    Pack4x8unorm, Pack2x16snorm, Pack2x16unorm, Pack2x16float, Pack4xI8, Pack4xU8,
    Pack4xI8Clamp, Pack4xU8Clamp, Unpack4x8snorm, Unpack4x8unorm, Unpack2x16snorm,
    Unpack2x16unorm, Unpack2x16float, Unpack4xI8, Unpack4xU8,
}

pairs! {
    RELATIONS: naga::RelationalFunction = BuiltinFn;
    All, Any, IsNan, IsInf,
}

pairs! {
    BALLOT_SEARCHES: BallotFindBitOrder = BuiltinFn;
    Lsb = SubgroupBallotFindLsb, Msb = SubgroupBallotFindMsb,
}

pairs! {
    QUAD_SWAPS: Direction = BuiltinFn;
    X = QuadSwapX, Y = QuadSwapY, Diagonal = QuadSwapDiagonal,
}

pairs! {
    BARRIERS: Barrier = BuiltinFn;
    STORAGE = StorageBarrier, TEXTURE = TextureBarrier, WORK_GROUP = WorkgroupBarrier,
    SUB_GROUP = SubgroupBarrier,
}

pairs! {
    FENCES: Barrier = BuiltinFn;
    STORAGE = StorageFence, TEXTURE = TextureFence, WORK_GROUP = WorkgroupFence,
    SUB_GROUP = SubgroupFence,
}

pairs! {
    ATOMICS: naga::AtomicFunction = BuiltinFn;
    Add = AtomicAdd, And = AtomicAnd, InclusiveOr = AtomicOr, ExclusiveOr = AtomicXor,
    Min = AtomicMin, Max = AtomicMax, Subtract = AtomicSub,
}

pairs! {
    TEXTURE_ATOMICS: naga::AtomicFunction = BuiltinFn;
    Add = TextureAtomicAdd, And = TextureAtomicAnd, InclusiveOr = TextureAtomicOr,
    ExclusiveOr = TextureAtomicXor, Min = TextureAtomicMin, Max = TextureAtomicMax,
}

pairs! {
    SPACES: naga::AddressSpace = AddressSpace;
    Function, Private, WorkGroup = Workgroup, Uniform, Immediate,
}

pub const SIZES: Pairs<naga::VectorSize, u32> =
    Pairs(&[(naga::VectorSize::Bi, 2), (naga::VectorSize::Tri, 3), (naga::VectorSize::Quad, 4)]);

pub const ACCESS_MODES: Pairs<StorageAccess, AccessMode> = Pairs(&[
    (StorageAccess::LOAD, AccessMode::Read),
    (StorageAccess::STORE, AccessMode::Write),
    (StorageAccess::LOAD.union(StorageAccess::STORE), AccessMode::ReadWrite),
    (StorageAccess::all(), AccessMode::Atomic),
]);

pub const BUILTINS: Pairs<BuiltIn, Builtin> = Pairs(&[
    (BuiltIn::Position { invariant: false }, Builtin::Position),
    (BuiltIn::Barycentric { perspective: true }, Builtin::Barycentric),
    (BuiltIn::Barycentric { perspective: false }, Builtin::BarycentricNoPerspective),
    (BuiltIn::PrimitiveIndex, Builtin::PrimitiveIndex),
    (BuiltIn::ViewIndex, Builtin::ViewIndex),
    (BuiltIn::BaseInstance, Builtin::BaseInstance),
    (BuiltIn::BaseVertex, Builtin::BaseVertex),
    (BuiltIn::ClipDistances, Builtin::ClipDistances),
    (BuiltIn::CullDistance, Builtin::CullDistances),
    (BuiltIn::InstanceIndex, Builtin::InstanceIndex),
    (BuiltIn::PointSize, Builtin::PointSize),
    (BuiltIn::VertexIndex, Builtin::VertexIndex),
    (BuiltIn::DrawIndex, Builtin::DrawIndex),
    (BuiltIn::FragDepth, Builtin::FragDepth),
    (BuiltIn::PointCoord, Builtin::PointCoord),
    (BuiltIn::FrontFacing, Builtin::FrontFacing),
    (BuiltIn::SampleIndex, Builtin::SampleIndex),
    (BuiltIn::SampleMask, Builtin::SampleMask),
    (BuiltIn::GlobalInvocationId, Builtin::GlobalInvocationId),
    (BuiltIn::LocalInvocationId, Builtin::LocalInvocationId),
    (BuiltIn::LocalInvocationIndex, Builtin::LocalInvocationIndex),
    (BuiltIn::WorkGroupId, Builtin::WorkgroupId),
    (BuiltIn::NumWorkGroups, Builtin::NumWorkgroups),
    (BuiltIn::NumSubgroups, Builtin::NumSubgroups),
    (BuiltIn::SubgroupId, Builtin::SubgroupId),
    (BuiltIn::SubgroupSize, Builtin::SubgroupSize),
    (BuiltIn::SubgroupInvocationId, Builtin::SubgroupInvocationId),
]);

pub const DERIVATIVES: Pairs<(Axis, Control), BuiltinFn> = Pairs(&[
    ((Axis::X, Control::None), BuiltinFn::Dpdx),
    ((Axis::X, Control::Coarse), BuiltinFn::DpdxCoarse),
    ((Axis::X, Control::Fine), BuiltinFn::DpdxFine),
    ((Axis::Y, Control::None), BuiltinFn::Dpdy),
    ((Axis::Y, Control::Coarse), BuiltinFn::DpdyCoarse),
    ((Axis::Y, Control::Fine), BuiltinFn::DpdyFine),
    ((Axis::Width, Control::None), BuiltinFn::Fwidth),
    ((Axis::Width, Control::Coarse), BuiltinFn::FwidthCoarse),
    ((Axis::Width, Control::Fine), BuiltinFn::FwidthFine),
]);

pub const COLLECTIVES: Pairs<(Group, Scan), BuiltinFn> = Pairs(&[
    ((Group::All, Scan::Reduce), BuiltinFn::SubgroupAll),
    ((Group::Any, Scan::Reduce), BuiltinFn::SubgroupAny),
    ((Group::Add, Scan::Reduce), BuiltinFn::SubgroupAdd),
    ((Group::Mul, Scan::Reduce), BuiltinFn::SubgroupMul),
    ((Group::Min, Scan::Reduce), BuiltinFn::SubgroupMin),
    ((Group::Max, Scan::Reduce), BuiltinFn::SubgroupMax),
    ((Group::And, Scan::Reduce), BuiltinFn::SubgroupAnd),
    ((Group::Or, Scan::Reduce), BuiltinFn::SubgroupOr),
    ((Group::Xor, Scan::Reduce), BuiltinFn::SubgroupXor),
    ((Group::Add, Scan::InclusiveScan), BuiltinFn::SubgroupInclusiveAdd),
    ((Group::Mul, Scan::InclusiveScan), BuiltinFn::SubgroupInclusiveMul),
    ((Group::Add, Scan::ExclusiveScan), BuiltinFn::SubgroupExclusiveAdd),
    ((Group::Mul, Scan::ExclusiveScan), BuiltinFn::SubgroupExclusiveMul),
]);
