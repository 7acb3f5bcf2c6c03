//! The table of builtin functions, but for those of textures, and the choice among their overloads.
//!
//! A row gives the name, the types that `T` may be, each form of the parameters, and what a call
//! becomes. GLSL lists an overload for each `T`. Among those, its rules come down to this: the
//! arguments give the shape, and the scalar is the first that they all convert to.

use shaderpass_runtime::ir::Scalar::{self, *};
use shaderpass_runtime::ir::{BinaryOp, BuiltinFn as F, Type};
use smallvec::SmallVec;

use super::conversions::{NUMBERS, converts};

pub struct Builtin {
    class: Class,
    forms: &'static [&'static [Param]],
    pub action: Action,
}

/// The scalars and the shapes that `T` may have.
struct Class(&'static [Scalar], fn(Type) -> bool);

const FLOAT: &[Scalar] = &[F16, F32, F64];
const INTEGER: &[Scalar] = &[I16, U16, I32, U32, I64, U64];
const ANY: &[Scalar] = &[Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64];

fn has_lanes(ty: Type) -> bool {
    ty.as_lanes().is_some()
}

const fn lanes(scalars: &'static [Scalar]) -> Class {
    Class(scalars, has_lanes)
}

const NO_T: Class = Class(&[Bool], |_| true);
const FLOATS: Class = lanes(FLOAT);
/// No function of angles or exponents takes doubles.
const SINGLES: Class = lanes(&[F16, F32]);
const SIGNED: Class = lanes(&[I16, I32, I64, F16, F32, F64]);
const NUMERIC: Class = lanes(NUMBERS);
const WORDS: Class = lanes(&[I32, U32]);
const BITS: Class = lanes(&[Bool, I16, U16, I32, U32, I64, U64]);
const EVERY: Class = lanes(ANY);
const NUMBER_VECTORS: Class = Class(NUMBERS, Type::is_vector);
const VECTORS: Class = Class(ANY, Type::is_vector);
const BOOL_VECTORS: Class = Class(&[Bool], Type::is_vector);
const FLOAT_VECTORS: Class = Class(FLOAT, Type::is_vector);
const FLOAT_VEC3: Class = Class(FLOAT, |ty| matches!(ty.as_lanes(), Some((_, 3))));
const MATRICES: Class = Class(FLOAT, Type::is_matrix);
const SQUARE: Class = Class(FLOAT, |ty| matches!(ty.as_matrix(), Some((_, c, r)) if c == r));
const ATOMS: Class = Class(&[I32, U32, I64, U64, F32], Type::is_scalar);
const INTEGER_ATOMS: Class = Class(&[I32, U32, I64, U64], Type::is_scalar);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Param {
    T,
    /// The scalar of `T`.
    S,
    /// The scalar of `T`, which then fills a `T`.
    Fill,
    /// The shape of `T`, with this scalar.
    Like(Scalar),
    /// A vector of any length, with the scalar of `T`.
    AnyVector,
    Is(Type),
    /// An `out` parameter of type `T`.
    OutT,
    /// An `out` parameter with the shape of `T`, of `int`.
    OutInts,
    /// A variable of type `T`, which is not copied.
    Memory,
}

use Param::*;

const INT: Param = Is(Type::I32);
const UINT: Param = Is(Type::U32);
const BOOL: Param = Is(Type::BOOL);
const BALLOT: Param = Is(Type::VEC4U);

const fn vector(scalar: Scalar, lanes: u32) -> Param {
    Is(Type::vector(scalar, lanes))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// The IR's function, with the same arguments.
    Same(F),
    /// The same, where GLSL has the result in full precision whatever the arguments have.
    Exact(F),
    /// The same, but the IR's takes no scalars.
    OfVectors(F),
    /// The same, but GLSL's gives `int`s.
    Signed(F),
    /// The same, but the IR's takes the last two arguments as `uint`s.
    Field(F),
    /// The IR's function gives a struct, whose second member is GLSL's `out` parameter.
    Split(F),
    Compare(BinaryOp),
    /// The same bits, as scalars of this type.
    Bits(Scalar),
    /// The same bits, as integers of the same sign and of this many bytes.
    Repack(u32),
    Atomic(F),
    Interpolate(F),
    Barrier(Barrier),
    Atan,
    Round,
    Mod,
    Mix,
    Dot,
    Not,
    ComponentProduct,
    OuterProduct,
    AddCarry,
    SubtractBorrow,
    WideProduct,
    BallotBit,
    IsHelper,
    Nonuniform,
}

use Action::*;

/// Whom a barrier makes wait, if anyone, and what memory it orders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Barrier {
    Workgroup,
    Subgroup,
    AllMemory,
    Buffers,
    Shared,
    Images,
}

macro_rules! builtins {
    ($($($name:literal)|+: $class:expr, $([$($param:expr),*])+ => $action:expr;)*) => {
        pub fn builtin_function(name: &str) -> Option<&'static Builtin> {
            Some(match name {
                $($($name)|+ => const {
                    &Builtin { class: $class, forms: &[$(&[$($param),*]),+], action: $action }
                },)*
                _ => return None,
            })
        }

        pub const FUNCTION_NAMES: &[&str] = &[$($($name,)+)*];
    };
}

builtins! {
    // Angles and exponents
    "radians": SINGLES, [T] => Same(F::Radians);
    "degrees": SINGLES, [T] => Same(F::Degrees);
    "sin": SINGLES, [T] => Same(F::Sin);
    "cos": SINGLES, [T] => Same(F::Cos);
    "tan": SINGLES, [T] => Same(F::Tan);
    "asin": SINGLES, [T] => Same(F::Asin);
    "acos": SINGLES, [T] => Same(F::Acos);
    "atan": SINGLES, [T] [T, T] => Atan;
    "sinh": SINGLES, [T] => Same(F::Sinh);
    "cosh": SINGLES, [T] => Same(F::Cosh);
    "tanh": SINGLES, [T] => Same(F::Tanh);
    "asinh": SINGLES, [T] => Same(F::Asinh);
    "acosh": SINGLES, [T] => Same(F::Acosh);
    "atanh": SINGLES, [T] => Same(F::Atanh);
    "pow": SINGLES, [T, T] => Same(F::Pow);
    "exp": SINGLES, [T] => Same(F::Exp);
    "log": SINGLES, [T] => Same(F::Log);
    "exp2": SINGLES, [T] => Same(F::Exp2);
    "log2": SINGLES, [T] => Same(F::Log2);
    "sqrt": FLOATS, [T] => Same(F::Sqrt);
    "inversesqrt": FLOATS, [T] => Same(F::InverseSqrt);

    // Common
    "abs": SIGNED, [T] => Same(F::Abs);
    "sign": SIGNED, [T] => Same(F::Sign);
    "floor": FLOATS, [T] => Same(F::Floor);
    "trunc": FLOATS, [T] => Same(F::Trunc);
    "round": FLOATS, [T] => Round;
    "roundEven": FLOATS, [T] => Same(F::Round);
    "ceil": FLOATS, [T] => Same(F::Ceil);
    "fract": FLOATS, [T] => Same(F::Fract);
    "mod": FLOATS, [T, T] [T, Fill] => Mod;
    "modf": FLOATS, [T, OutT] => Split(F::Modf);
    "min": NUMERIC, [T, T] [T, Fill] => Same(F::Min);
    "max": NUMERIC, [T, T] [T, Fill] => Same(F::Max);
    "clamp": NUMERIC, [T, T, T] [T, Fill, Fill] => Same(F::Clamp);
    "step": FLOATS, [T, T] [Fill, T] => Same(F::Step);
    "smoothstep": FLOATS, [T, T, T] [Fill, Fill, T] => Same(F::Smoothstep);
    "isnan": FLOATS, [T] => Same(F::IsNan);
    "isinf": FLOATS, [T] => Same(F::IsInf);
    "fma": FLOATS, [T, T, T] => Same(F::Fma);
    "frexp": FLOATS, [T, OutInts] => Split(F::Frexp);
    "ldexp": FLOATS, [T, Like(I32)] => Exact(F::Ldexp);
    "mix": FLOATS, [T, T, T] [T, T, S] [T, T, Like(Bool)] => Mix;

    // Bits
    "floatBitsToInt": lanes(&[F32]), [T] => Bits(I32);
    "floatBitsToUint": lanes(&[F32]), [T] => Bits(U32);
    "intBitsToFloat": lanes(&[I32]), [T] => Bits(F32);
    "uintBitsToFloat": lanes(&[U32]), [T] => Bits(F32);
    "doubleBitsToInt64": lanes(&[F64]), [T] => Bits(I64);
    "doubleBitsToUint64": lanes(&[F64]), [T] => Bits(U64);
    "int64BitsToDouble": lanes(&[I64]), [T] => Bits(F64);
    "uint64BitsToDouble": lanes(&[U64]), [T] => Bits(F64);
    "float16BitsToInt16" | "halfBitsToInt16": lanes(&[F16]), [T] => Bits(I16);
    "float16BitsToUint16" | "halfBitsToUint16": lanes(&[F16]), [T] => Bits(U16);
    "int16BitsToFloat16" | "int16BitsToHalf": lanes(&[I16]), [T] => Bits(F16);
    "uint16BitsToFloat16" | "uint16BitsToHalf": lanes(&[U16]), [T] => Bits(F16);
    "uaddCarry": lanes(&[U32]), [T, T, OutT] => AddCarry;
    "usubBorrow": lanes(&[U32]), [T, T, OutT] => SubtractBorrow;
    "umulExtended": lanes(&[U32]), [T, T, OutT, OutT] => WideProduct;
    "imulExtended": lanes(&[I32]), [T, T, OutT, OutT] => WideProduct;
    "bitfieldExtract": WORDS, [T, INT, INT] => Field(F::ExtractBits);
    "bitfieldInsert": WORDS, [T, T, INT, INT] => Field(F::InsertBits);
    "bitfieldReverse": WORDS, [T] => Exact(F::ReverseBits);
    "bitCount": lanes(&[I32, U32, I64, U64]), [T] => Signed(F::CountOneBits);
    "findLSB": lanes(&[I32, U32, I64, U64]), [T] => Signed(F::FirstTrailingBit);
    "findMSB": lanes(&[I32, U32, I64, U64]), [T] => Signed(F::FirstLeadingBit);

    // Packing
    "packUnorm2x16": NO_T, [vector(F32, 2)] => Exact(F::Pack2x16unorm);
    "packSnorm2x16": NO_T, [vector(F32, 2)] => Exact(F::Pack2x16snorm);
    "packHalf2x16": NO_T, [vector(F32, 2)] => Exact(F::Pack2x16float);
    "packUnorm4x8": NO_T, [vector(F32, 4)] => Exact(F::Pack4x8unorm);
    "packSnorm4x8": NO_T, [vector(F32, 4)] => Exact(F::Pack4x8snorm);
    "unpackUnorm2x16": NO_T, [UINT] => Exact(F::Unpack2x16unorm);
    "unpackSnorm2x16": NO_T, [UINT] => Exact(F::Unpack2x16snorm);
    "unpackHalf2x16": NO_T, [UINT] => Exact(F::Unpack2x16float);
    "unpackUnorm4x8": NO_T, [UINT] => Exact(F::Unpack4x8unorm);
    "unpackSnorm4x8": NO_T, [UINT] => Exact(F::Unpack4x8snorm);
    "packDouble2x32": NO_T, [vector(U32, 2)] => Bits(F64);
    "unpackDouble2x32": NO_T, [vector(F64, 1)] => Bits(U32);
    "packFloat2x16": NO_T, [vector(F16, 2)] => Bits(U32);
    "unpackFloat2x16": NO_T, [UINT] => Bits(F16);
    "packInt2x32": NO_T, [vector(I32, 2)] => Bits(I64);
    "packUint2x32": NO_T, [vector(U32, 2)] => Bits(U64);
    "unpackInt2x32": NO_T, [vector(I64, 1)] => Bits(I32);
    "unpackUint2x32": NO_T, [vector(U64, 1)] => Bits(U32);
    "packInt2x16": NO_T, [vector(I16, 2)] => Bits(I32);
    "packUint2x16": NO_T, [vector(U16, 2)] => Bits(U32);
    "packInt4x16": NO_T, [vector(I16, 4)] => Bits(I64);
    "packUint4x16": NO_T, [vector(U16, 4)] => Bits(U64);
    "unpackInt2x16": NO_T, [INT] => Bits(I16);
    "unpackUint2x16": NO_T, [UINT] => Bits(U16);
    "unpackInt4x16": NO_T, [vector(I64, 1)] => Bits(I16);
    "unpackUint4x16": NO_T, [vector(U64, 1)] => Bits(U16);
    "pack32": NO_T, [vector(I16, 2)] [vector(U16, 2)] => Repack(4);
    "pack64": NO_T, [vector(I16, 4)] [vector(U16, 4)] [vector(I32, 2)] [vector(U32, 2)] => Repack(8);
    "unpack16": Class(INTEGER, Type::is_scalar), [T] => Repack(2);
    "unpack32": Class(&[I64, U64], Type::is_scalar), [T] => Repack(4);

    // Geometry and matrices
    "length": FLOATS, [T] => Same(F::Length);
    "distance": FLOATS, [T, T] => Same(F::Distance);
    "dot": FLOATS, [T, T] => Dot;
    "cross": FLOAT_VEC3, [T, T] => Same(F::Cross);
    "normalize": FLOATS, [T] => OfVectors(F::Normalize);
    "faceforward": FLOATS, [T, T, T] => OfVectors(F::FaceForward);
    "reflect": FLOATS, [T, T] => OfVectors(F::Reflect);
    "refract": FLOATS, [T, T, S] => OfVectors(F::Refract);
    "matrixCompMult": MATRICES, [T, T] => ComponentProduct;
    "outerProduct": FLOAT_VECTORS, [T, AnyVector] => OuterProduct;
    "transpose": MATRICES, [T] => Same(F::Transpose);
    "determinant": SQUARE, [T] => Same(F::Determinant);
    "inverse": SQUARE, [T] => Same(F::Inverse);

    // Relations
    "lessThan": NUMBER_VECTORS, [T, T] => Compare(BinaryOp::Lt);
    "lessThanEqual": NUMBER_VECTORS, [T, T] => Compare(BinaryOp::Le);
    "greaterThan": NUMBER_VECTORS, [T, T] => Compare(BinaryOp::Gt);
    "greaterThanEqual": NUMBER_VECTORS, [T, T] => Compare(BinaryOp::Ge);
    "equal": VECTORS, [T, T] => Compare(BinaryOp::Eq);
    "notEqual": VECTORS, [T, T] => Compare(BinaryOp::Ne);
    "any": BOOL_VECTORS, [T] => Same(F::Any);
    "all": BOOL_VECTORS, [T] => Same(F::All);
    "not": BOOL_VECTORS, [T] => Not;

    // Fragments
    "dFdx": FLOATS, [T] => Same(F::Dpdx);
    "dFdy": FLOATS, [T] => Same(F::Dpdy);
    "fwidth": FLOATS, [T] => Same(F::Fwidth);
    "dFdxFine": FLOATS, [T] => Same(F::DpdxFine);
    "dFdyFine": FLOATS, [T] => Same(F::DpdyFine);
    "fwidthFine": FLOATS, [T] => Same(F::FwidthFine);
    "dFdxCoarse": FLOATS, [T] => Same(F::DpdxCoarse);
    "dFdyCoarse": FLOATS, [T] => Same(F::DpdyCoarse);
    "fwidthCoarse": FLOATS, [T] => Same(F::FwidthCoarse);
    "interpolateAtCentroid": FLOATS, [Memory] => Interpolate(F::InterpolateAtCentroid);
    "interpolateAtSample": FLOATS, [Memory, INT] => Interpolate(F::InterpolateAtSample);
    "interpolateAtOffset": FLOATS, [Memory, vector(F32, 2)] => Interpolate(F::InterpolateAtOffset);
    "helperInvocationEXT": NO_T, [] => IsHelper;

    // Memory
    "atomicAdd": ATOMS, [Memory, T] => Atomic(F::AtomicAdd);
    "atomicExchange": ATOMS, [Memory, T] => Atomic(F::AtomicExchange);
    "atomicMin": INTEGER_ATOMS, [Memory, T] => Atomic(F::AtomicMin);
    "atomicMax": INTEGER_ATOMS, [Memory, T] => Atomic(F::AtomicMax);
    "atomicAnd": INTEGER_ATOMS, [Memory, T] => Atomic(F::AtomicAnd);
    "atomicOr": INTEGER_ATOMS, [Memory, T] => Atomic(F::AtomicOr);
    "atomicXor": INTEGER_ATOMS, [Memory, T] => Atomic(F::AtomicXor);
    "atomicCompSwap": INTEGER_ATOMS, [Memory, T, T] => Atomic(F::AtomicCompareExchangeWeak);
    "barrier": NO_T, [] => Action::Barrier(Barrier::Workgroup);
    "subgroupBarrier": NO_T, [] => Action::Barrier(Barrier::Subgroup);
    "memoryBarrier" | "groupMemoryBarrier" | "subgroupMemoryBarrier":
        NO_T, [] => Action::Barrier(Barrier::AllMemory);
    "memoryBarrierBuffer" | "subgroupMemoryBarrierBuffer":
        NO_T, [] => Action::Barrier(Barrier::Buffers);
    "memoryBarrierShared" | "subgroupMemoryBarrierShared":
        NO_T, [] => Action::Barrier(Barrier::Shared);
    "memoryBarrierImage" | "subgroupMemoryBarrierImage":
        NO_T, [] => Action::Barrier(Barrier::Images);
    "nonuniformEXT": NO_T, [] => Nonuniform;

    // Subgroups
    "subgroupElect": NO_T, [] => Same(F::SubgroupElect);
    "subgroupAll" | "allInvocations" | "allInvocationsARB": NO_T, [BOOL] => Same(F::SubgroupAll);
    "subgroupAny" | "anyInvocation" | "anyInvocationARB": NO_T, [BOOL] => Same(F::SubgroupAny);
    "subgroupAllEqual" | "allInvocationsEqual" | "allInvocationsEqualARB":
        EVERY, [T] => Same(F::SubgroupAllEqual);
    "subgroupBallot": NO_T, [BOOL] => Exact(F::SubgroupBallot);
    "subgroupInverseBallot": NO_T, [BALLOT] => Exact(F::SubgroupInverseBallot);
    "subgroupBallotBitExtract": NO_T, [BALLOT, UINT] => BallotBit;
    "subgroupBallotBitCount": NO_T, [BALLOT] => Exact(F::SubgroupBallotBitCount);
    "subgroupBallotInclusiveBitCount": NO_T, [BALLOT] => Exact(F::SubgroupBallotInclusiveBitCount);
    "subgroupBallotExclusiveBitCount": NO_T, [BALLOT] => Exact(F::SubgroupBallotExclusiveBitCount);
    "subgroupBallotFindLSB": NO_T, [BALLOT] => Exact(F::SubgroupBallotFindLsb);
    "subgroupBallotFindMSB": NO_T, [BALLOT] => Exact(F::SubgroupBallotFindMsb);
    "subgroupBroadcastFirst": EVERY, [T] => Same(F::SubgroupBroadcastFirst);
    "subgroupBroadcast": EVERY, [T, UINT] => Same(F::SubgroupBroadcast);
    "subgroupShuffle": EVERY, [T, UINT] => Same(F::SubgroupShuffle);
    "subgroupShuffleXor": EVERY, [T, UINT] => Same(F::SubgroupShuffleXor);
    "subgroupShuffleUp": EVERY, [T, UINT] => Same(F::SubgroupShuffleUp);
    "subgroupShuffleDown": EVERY, [T, UINT] => Same(F::SubgroupShuffleDown);
    "subgroupQuadBroadcast": EVERY, [T, UINT] => Same(F::QuadBroadcast);
    "subgroupQuadSwapHorizontal": EVERY, [T] => Same(F::QuadSwapX);
    "subgroupQuadSwapVertical": EVERY, [T] => Same(F::QuadSwapY);
    "subgroupQuadSwapDiagonal": EVERY, [T] => Same(F::QuadSwapDiagonal);
    "subgroupAdd": NUMERIC, [T] => Same(F::SubgroupAdd);
    "subgroupMul": NUMERIC, [T] => Same(F::SubgroupMul);
    "subgroupMin": NUMERIC, [T] => Same(F::SubgroupMin);
    "subgroupMax": NUMERIC, [T] => Same(F::SubgroupMax);
    "subgroupAnd": BITS, [T] => Same(F::SubgroupAnd);
    "subgroupOr": BITS, [T] => Same(F::SubgroupOr);
    "subgroupXor": BITS, [T] => Same(F::SubgroupXor);
    "subgroupInclusiveAdd": NUMERIC, [T] => Same(F::SubgroupInclusiveAdd);
    "subgroupInclusiveMul": NUMERIC, [T] => Same(F::SubgroupInclusiveMul);
    "subgroupInclusiveMin": NUMERIC, [T] => Same(F::SubgroupInclusiveMin);
    "subgroupInclusiveMax": NUMERIC, [T] => Same(F::SubgroupInclusiveMax);
    "subgroupInclusiveAnd": BITS, [T] => Same(F::SubgroupInclusiveAnd);
    "subgroupInclusiveOr": BITS, [T] => Same(F::SubgroupInclusiveOr);
    "subgroupInclusiveXor": BITS, [T] => Same(F::SubgroupInclusiveXor);
    "subgroupExclusiveAdd": NUMERIC, [T] => Same(F::SubgroupExclusiveAdd);
    "subgroupExclusiveMul": NUMERIC, [T] => Same(F::SubgroupExclusiveMul);
    "subgroupExclusiveMin": NUMERIC, [T] => Same(F::SubgroupExclusiveMin);
    "subgroupExclusiveMax": NUMERIC, [T] => Same(F::SubgroupExclusiveMax);
    "subgroupExclusiveAnd": BITS, [T] => Same(F::SubgroupExclusiveAnd);
    "subgroupExclusiveOr": BITS, [T] => Same(F::SubgroupExclusiveOr);
    "subgroupExclusiveXor": BITS, [T] => Same(F::SubgroupExclusiveXor);
    "subgroupClusteredAdd": NUMERIC, [T, UINT] => Same(F::SubgroupClusteredAdd);
    "subgroupClusteredMul": NUMERIC, [T, UINT] => Same(F::SubgroupClusteredMul);
    "subgroupClusteredMin": NUMERIC, [T, UINT] => Same(F::SubgroupClusteredMin);
    "subgroupClusteredMax": NUMERIC, [T, UINT] => Same(F::SubgroupClusteredMax);
    "subgroupClusteredAnd": BITS, [T, UINT] => Same(F::SubgroupClusteredAnd);
    "subgroupClusteredOr": BITS, [T, UINT] => Same(F::SubgroupClusteredOr);
    "subgroupClusteredXor": BITS, [T, UINT] => Same(F::SubgroupClusteredXor);
}

/// An overload: each parameter, with its type.
pub type Overload = SmallVec<[(Param, Type); 4]>;

impl Builtin {
    /// Whether the argument at this position is a variable, which is not read beforehand.
    pub fn takes_variable(&self, position: usize) -> bool {
        matches!(self.forms[0].get(position), Some(OutT | OutInts | Memory))
    }

    /// The overload that a call with these types means.
    pub fn choose(&self, arguments: &[Type]) -> Option<Overload> {
        self.forms.iter().find_map(|form| self.fit(form, arguments))
    }

    fn fit(&self, form: &[Param], arguments: &[Type]) -> Option<Overload> {
        if form.len() != arguments.len() {
            return None;
        }
        let Class(mut scalars, has_shape) = self.class;
        if form.last() == Some(&Like(Bool)) {
            // `mix` selects among values of any type.
            scalars = ANY;
        }
        let decider = form.iter().position(|param| matches!(param, T | Memory));
        let shape = decider.map_or(Type::BOOL, |position| arguments[position]);
        if !has_shape(shape) {
            return None;
        }
        let pairs = || form.iter().copied().zip(arguments.iter().copied());
        let fits = |t: Type| {
            pairs().all(|(param, given)| match param {
                Memory => given == t,
                OutT | OutInts => converts(param.ty(t, given), given),
                _ => converts(given, param.ty(t, given)),
            })
        };
        // A shader without 64-bit integers has no overloads for them: `abs(1u)` is a `float`.
        let is_wide = |scalar: Scalar| matches!(scalar, I64 | U64);
        let has_wide = arguments.iter().any(|ty| ty.scalar().is_some_and(is_wide));
        let candidates = scalars.iter().filter(|&&scalar| has_wide || !is_wide(scalar));
        let t = candidates.map(|&scalar| shape.with_scalar(scalar)).find(|&t| fits(t))?;
        Some(pairs().map(|(param, given)| (param, param.ty(t, given))).collect())
    }

    /// Its forms, for a message.
    pub fn describe(&self, name: &str, spell: impl Fn(Type) -> String) -> String {
        let word = |param: &Param| match *param {
            T => "T".into(),
            S | Fill => "scalar".into(),
            Like(scalar) => format!("{}s", spell(scalar.into())),
            AnyVector => "vector".into(),
            Is(ty) => spell(ty),
            OutT => "out T".into(),
            OutInts => "out ints".into(),
            Memory => "variable T".into(),
        };
        let call = |form: &&[Param]| {
            format!("`{name}({})`", form.iter().map(word).collect::<Vec<_>>().join(", "))
        };
        let forms = self.forms.iter().map(call).collect::<Vec<_>>().join(" or ");
        if !self.forms[0].iter().any(|param| matches!(param, T | Memory)) {
            return format!("it is called as {forms}");
        }
        let Class(scalars, has_shape) = self.class;
        let shapes = [
            (Type::F32, "scalar"),
            (Type::VEC3F, if has_shape(Type::VEC2F) { "vector" } else { "vector of three" }),
            (Type::matrix(F32, 2, 2), "matrix"),
        ];
        let shapes: Vec<_> = shapes.iter().filter(|it| has_shape(it.0)).map(|it| it.1).collect();
        let scalars: Vec<_> = scalars.iter().map(|&scalar| spell(scalar.into())).collect();
        let (shapes, scalars) = (shapes.join(" or "), scalars.join(", "));
        format!("it is called as {forms}, where T is a {shapes} of: {scalars}")
    }
}

impl Param {
    fn ty(self, t: Type, given: Type) -> Type {
        let scalar = t.scalar().unwrap_or(Bool);
        match self {
            T | OutT | Memory => t,
            S | Fill => scalar.into(),
            Like(other) => t.with_scalar(other),
            OutInts => t.with_scalar(I32),
            AnyVector if given.is_vector() => given.with_scalar(scalar),
            AnyVector => t,
            Is(ty) => ty,
        }
    }
}
