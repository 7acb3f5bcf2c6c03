//! The table of builtin functions. The builder, validator, readers and writers all read it.
//!
//! A group's heading gives the [`Family`], [`Dialect`], [`Usage`] and [`Convergence`] of its rows.
//! A row gives the variant, the name in text, the builder method with the pattern of each
//! parameter, the pattern of the result, the types that `T` may be, the effects and the stages.
//! Parameters in square brackets are not all present for every `T`; that method takes a list.

use super::columns::{Columns, Convergence, Dialect, Family, Usage};
use super::signature::Pattern::*;
use super::signature::*;
use crate::ir::keyword::keywords;
use crate::ir::{Builder, Effects, Operand, Value};

builtin_functions! {
    Arithmetic, Wgsl, Constant, Anywhere {
        Abs "abs" abs(x: T) -> T, NUMBERS, Pure, ANY;
        Sign "sign" sign(x: T) -> T, SIGNED, Pure, ANY;
        Min "min" min(x: T, y: T) -> T, NUMBERS, Pure, ANY;
        Max "max" max(x: T, y: T) -> T, NUMBERS, Pure, ANY;
        Clamp "clamp" clamp(x: T, low: T, high: T) -> T, NUMBERS, Pure, ANY;
        Saturate "saturate" saturate(x: T) -> T, FLOATS, Pure, ANY;
        Ceil "ceil" ceil(x: T) -> T, FLOATS, Pure, ANY;
        Floor "floor" floor(x: T) -> T, FLOATS, Pure, ANY;
        Round "round" round(x: T) -> T, FLOATS, Pure, ANY;
        Fract "fract" fract(x: T) -> T, FLOATS, Pure, ANY;
        Trunc "trunc" trunc(x: T) -> T, FLOATS, Pure, ANY;
        Sqrt "sqrt" sqrt(x: T) -> T, FLOATS, Pure, ANY;
        InverseSqrt "inverseSqrt" inverse_sqrt(x: T) -> T, FLOATS, Pure, ANY;
        Sin "sin" sin(x: T) -> T, FLOATS, Pure, ANY;
        Cos "cos" cos(x: T) -> T, FLOATS, Pure, ANY;
        Tan "tan" tan(x: T) -> T, FLOATS, Pure, ANY;
        Asin "asin" asin(x: T) -> T, FLOATS, Pure, ANY;
        Acos "acos" acos(x: T) -> T, FLOATS, Pure, ANY;
        Atan "atan" atan(x: T) -> T, FLOATS, Pure, ANY;
        Sinh "sinh" sinh(x: T) -> T, FLOATS, Pure, ANY;
        Cosh "cosh" cosh(x: T) -> T, FLOATS, Pure, ANY;
        Tanh "tanh" tanh(x: T) -> T, FLOATS, Pure, ANY;
        Asinh "asinh" asinh(x: T) -> T, FLOATS, Pure, ANY;
        Acosh "acosh" acosh(x: T) -> T, FLOATS, Pure, ANY;
        Atanh "atanh" atanh(x: T) -> T, FLOATS, Pure, ANY;
        Radians "radians" radians(x: T) -> T, FLOATS, Pure, ANY;
        Degrees "degrees" degrees(x: T) -> T, FLOATS, Pure, ANY;
        Exp "exp" exp(x: T) -> T, FLOATS, Pure, ANY;
        Exp2 "exp2" exp2(x: T) -> T, FLOATS, Pure, ANY;
        Log "log" log(x: T) -> T, FLOATS, Pure, ANY;
        Log2 "log2" log2(x: T) -> T, FLOATS, Pure, ANY;
        Atan2 "atan2" atan2(y: T, x: T) -> T, FLOATS, Pure, ANY;
        Pow "pow" pow(x: T, y: T) -> T, FLOATS, Pure, ANY;
        Step "step" step(edge: T, x: T) -> T, FLOATS, Pure, ANY;
        Fma "fma" fma(x: T, y: T, z: T) -> T, FLOATS, Pure, ANY;
        Smoothstep "smoothstep" smoothstep(low: T, high: T, x: T) -> T, FLOATS, Pure, ANY;
        Mix "mix" mix(x: T, y: T, amount: TOrScalar) -> T, FLOATS, Pure, ANY;
        Modf "modf" modf(x: T) -> Modf, FLOATS, Pure, ANY;
        Frexp "frexp" frexp(x: T) -> Frexp, FLOATS, Pure, ANY;
        Ldexp "ldexp" ldexp(x: T, exponent: Exponents) -> T, FLOATS, Pure, ANY;
        QuantizeToF16 "quantizeToF16" quantize_to_f16(x: T) -> T, F32S, Pure, ANY;
    }
    Arithmetic, Vulkan, Constant, Anywhere {
        IsNan "isNan" is_nan(x: T) -> Bools, FLOATS, Pure, ANY;
        IsInf "isInf" is_inf(x: T) -> Bools, FLOATS, Pure, ANY;
    }
    Geometry, Wgsl, Constant, Anywhere {
        Dot "dot" dot(x: T, y: T) -> ScalarOfT, NUMBER_VECTORS, Pure, ANY;
        Cross "cross" cross(x: T, y: T) -> T, FLOAT_VEC3, Pure, ANY;
        Length "length" length(x: T) -> ScalarOfT, FLOATS, Pure, ANY;
        Distance "distance" distance(x: T, y: T) -> ScalarOfT, FLOATS, Pure, ANY;
        Normalize "normalize" normalize(x: T) -> T, FLOAT_VECTORS, Pure, ANY;
        FaceForward "faceForward"
            face_forward(normal: T, incident: T, reference: T) -> T, FLOAT_VECTORS, Pure, ANY;
        Reflect "reflect" reflect(incident: T, normal: T) -> T, FLOAT_VECTORS, Pure, ANY;
        Refract "refract"
            refract(incident: T, normal: T, ratio: ScalarOfT) -> T, FLOAT_VECTORS, Pure, ANY;
        Transpose "transpose" transpose(m: T) -> Transposed, MATRICES, Pure, ANY;
        Determinant "determinant" determinant(m: T) -> ScalarOfT, SQUARE_MATRICES, Pure, ANY;
    }
    Geometry, Vulkan, Constant, Anywhere {
        Inverse "inverse" inverse(m: T) -> T, SQUARE_MATRICES, Pure, ANY;
    }
    Logic, Wgsl, Constant, Anywhere {
        All "all" all(x: T) -> BOOL, BOOLS, Pure, ANY;
        Any "any" any(x: T) -> BOOL, BOOLS, Pure, ANY;
        Select "select"
            select(if_false: T, if_true: T, condition: BoolOrBools) -> T, LANES, Pure, ANY;
    }
    Bits, Wgsl, Constant, Anywhere {
        CountLeadingZeros "countLeadingZeros" count_leading_zeros(x: T) -> T, INTEGERS, Pure, ANY;
        CountTrailingZeros "countTrailingZeros"
            count_trailing_zeros(x: T) -> T, INTEGERS, Pure, ANY;
        CountOneBits "countOneBits" count_one_bits(x: T) -> T, INTEGERS, Pure, ANY;
        ReverseBits "reverseBits" reverse_bits(x: T) -> T, INTEGERS, Pure, ANY;
        FirstLeadingBit "firstLeadingBit" first_leading_bit(x: T) -> T, INTEGERS, Pure, ANY;
        FirstTrailingBit "firstTrailingBit" first_trailing_bit(x: T) -> T, INTEGERS, Pure, ANY;
        ExtractBits "extractBits"
            extract_bits(x: T, offset: U32, count: U32) -> T, INTEGERS, Pure, ANY;
        InsertBits "insertBits"
            insert_bits(x: T, bits: T, offset: U32, count: U32) -> T, INTEGERS, Pure, ANY;
    }
    Packing, Wgsl, Constant, Anywhere {
        Dot4I8Packed "dot4I8Packed" dot4_i8_packed(x: U32, y: U32) -> I32, NO_T, Pure, ANY;
        Dot4U8Packed "dot4U8Packed" dot4_u8_packed(x: U32, y: U32) -> U32, NO_T, Pure, ANY;
        Pack4x8snorm "pack4x8snorm" pack4x8snorm(x: VEC4F) -> U32, NO_T, Pure, ANY;
        Pack4x8unorm "pack4x8unorm" pack4x8unorm(x: VEC4F) -> U32, NO_T, Pure, ANY;
        Pack2x16snorm "pack2x16snorm" pack2x16snorm(x: VEC2F) -> U32, NO_T, Pure, ANY;
        Pack2x16unorm "pack2x16unorm" pack2x16unorm(x: VEC2F) -> U32, NO_T, Pure, ANY;
        Pack2x16float "pack2x16float" pack2x16float(x: VEC2F) -> U32, NO_T, Pure, ANY;
        Pack4xI8 "pack4xI8" pack4x_i8(x: VEC4I) -> U32, NO_T, Pure, ANY;
        Pack4xI8Clamp "pack4xI8Clamp" pack4x_i8_clamp(x: VEC4I) -> U32, NO_T, Pure, ANY;
        Pack4xU8 "pack4xU8" pack4x_u8(x: VEC4U) -> U32, NO_T, Pure, ANY;
        Pack4xU8Clamp "pack4xU8Clamp" pack4x_u8_clamp(x: VEC4U) -> U32, NO_T, Pure, ANY;
        Unpack4x8snorm "unpack4x8snorm" unpack4x8snorm(x: U32) -> VEC4F, NO_T, Pure, ANY;
        Unpack4x8unorm "unpack4x8unorm" unpack4x8unorm(x: U32) -> VEC4F, NO_T, Pure, ANY;
        Unpack2x16snorm "unpack2x16snorm" unpack2x16snorm(x: U32) -> VEC2F, NO_T, Pure, ANY;
        Unpack2x16unorm "unpack2x16unorm" unpack2x16unorm(x: U32) -> VEC2F, NO_T, Pure, ANY;
        Unpack2x16float "unpack2x16float" unpack2x16float(x: U32) -> VEC2F, NO_T, Pure, ANY;
        Unpack4xI8 "unpack4xI8" unpack4x_i8(x: U32) -> VEC4I, NO_T, Pure, ANY;
        Unpack4xU8 "unpack4xU8" unpack4x_u8(x: U32) -> VEC4U, NO_T, Pure, ANY;
    }
    Derivative, Wgsl, Value, Quad {
        Dpdx "dpdx" dpdx(x: T) -> T, FLOATS, Reads, FRAGMENT;
        DpdxCoarse "dpdxCoarse" dpdx_coarse(x: T) -> T, FLOATS, Reads, FRAGMENT;
        DpdxFine "dpdxFine" dpdx_fine(x: T) -> T, FLOATS, Reads, FRAGMENT;
        Dpdy "dpdy" dpdy(x: T) -> T, FLOATS, Reads, FRAGMENT;
        DpdyCoarse "dpdyCoarse" dpdy_coarse(x: T) -> T, FLOATS, Reads, FRAGMENT;
        DpdyFine "dpdyFine" dpdy_fine(x: T) -> T, FLOATS, Reads, FRAGMENT;
        Fwidth "fwidth" fwidth(x: T) -> T, FLOATS, Reads, FRAGMENT;
        FwidthCoarse "fwidthCoarse" fwidth_coarse(x: T) -> T, FLOATS, Reads, FRAGMENT;
        FwidthFine "fwidthFine" fwidth_fine(x: T) -> T, FLOATS, Reads, FRAGMENT;
    }
    Interpolation, Vulkan, Value, Anywhere {
        InterpolateAtCentroid "interpolateAtCentroid"
            interpolate_at_centroid(x: T) -> T, FLOATS, Reads, FRAGMENT;
        InterpolateAtSample "interpolateAtSample"
            interpolate_at_sample(x: T, sample: U32) -> T, FLOATS, Reads, FRAGMENT;
        InterpolateAtOffset "interpolateAtOffset"
            interpolate_at_offset(x: T, offset: VEC2F) -> T, FLOATS, Reads, FRAGMENT;
    }
    ArrayLength, Wgsl, Value, Anywhere {
        ArrayLength "arrayLength" array_length(array: PointerToT) -> U32, RUNTIME_ARRAYS, Pure, ANY;
    }
    Atomic, Wgsl, Statement, Anywhere {
        AtomicLoad "atomicLoad" atomic_load(atomic: AtomicT) -> T, ATOMS, Writes, ANY;
        AtomicStore "atomicStore"
            atomic_store(atomic: AtomicT, value: T) -> Void, ATOMS, Writes, ANY;
        AtomicAdd "atomicAdd" atomic_add(atomic: AtomicT, value: T) -> T, ATOMS, Writes, ANY;
        AtomicSub "atomicSub" atomic_sub(atomic: AtomicT, value: T) -> T, ATOMS, Writes, ANY;
        AtomicExchange "atomicExchange"
            atomic_exchange(atomic: AtomicT, value: T) -> T, ATOMS, Writes, ANY;
        AtomicMin "atomicMin" atomic_min(atomic: AtomicT, value: T) -> T, INTEGERS, Writes, ANY;
        AtomicMax "atomicMax" atomic_max(atomic: AtomicT, value: T) -> T, INTEGERS, Writes, ANY;
        AtomicAnd "atomicAnd" atomic_and(atomic: AtomicT, value: T) -> T, INTEGERS, Writes, ANY;
        AtomicOr "atomicOr" atomic_or(atomic: AtomicT, value: T) -> T, INTEGERS, Writes, ANY;
        AtomicXor "atomicXor" atomic_xor(atomic: AtomicT, value: T) -> T, INTEGERS, Writes, ANY;
        AtomicCompareExchangeWeak "atomicCompareExchangeWeak"
            atomic_compare_exchange_weak(atomic: AtomicT, expected: T, value: T)
            -> Exchanged, INTEGERS, Writes, ANY;
    }
    UniformLoad, Wgsl, Value, Workgroup {
        WorkgroupUniformLoad "workgroupUniformLoad"
            workgroup_uniform_load(pointer: SharedT) -> T, CONSTRUCTIBLE, Writes, COMPUTE;
    }
    Barrier, Wgsl, Statement, Workgroup {
        WorkgroupBarrier "workgroupBarrier" workgroup_barrier() -> Void, NO_T, Writes, COMPUTE;
        StorageBarrier "storageBarrier" storage_barrier() -> Void, NO_T, Writes, COMPUTE;
        TextureBarrier "textureBarrier" texture_barrier() -> Void, NO_T, Writes, COMPUTE;
    }
    Barrier, Wgpu, Statement, Subgroup {
        SubgroupBarrier "subgroupBarrier" subgroup_barrier() -> Void, NO_T, Writes, ANY;
    }
    Fence, Vulkan, Statement, Anywhere {
        WorkgroupFence "workgroupFence" workgroup_fence() -> Void, NO_T, Writes, ANY;
        StorageFence "storageFence" storage_fence() -> Void, NO_T, Writes, ANY;
        TextureFence "textureFence" texture_fence() -> Void, NO_T, Writes, ANY;
        SubgroupFence "subgroupFence" subgroup_fence() -> Void, NO_T, Writes, ANY;
    }
    TextureSample, Wgsl, Value, Quad {
        TextureSample "textureSample"
            texture_sample[texture: T, sampler: Sampler, coords: Coords, layer: Layer, offset: Offset]
            -> Texel, FILTERED, Reads, FRAGMENT;
        TextureSampleBias "textureSampleBias"
            texture_sample_bias[texture: T, sampler: Sampler, coords: Coords, layer: Layer, bias: Bias, offset: Offset]
            -> Texel, FILTERED, Reads, FRAGMENT;
    }
    TextureSample, Wgsl, Value, Anywhere {
        TextureSampleLevel "textureSampleLevel"
            texture_sample_level[texture: T, sampler: Sampler, coords: Coords, layer: Layer, level: SampleLevel, offset: Offset]
            -> Texel, FILTERED, Reads, ANY;
        TextureSampleGrad "textureSampleGrad"
            texture_sample_grad[texture: T, sampler: Sampler, coords: Coords, layer: Layer, ddx: Gradient, ddy: Gradient, offset: Offset]
            -> Texel, FILTERED, Reads, ANY;
    }
    TextureSample, Wgsl, Value, Quad {
        TextureSampleCompare "textureSampleCompare"
            texture_sample_compare[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, offset: Offset]
            -> F32, DEPTHS, Reads, FRAGMENT;
    }
    TextureSample, Wgsl, Value, Anywhere {
        TextureSampleCompareLevel "textureSampleCompareLevel"
            texture_sample_compare_level[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, offset: Offset]
            -> F32, DEPTHS, Reads, ANY;
        TextureSampleBaseClampToEdge "textureSampleBaseClampToEdge"
            texture_sample_base_clamp_to_edge(texture: T, sampler: Sampler, coords: Coords)
            -> Texel, FRAMES, Reads, ANY;
    }
    TextureSample, Vulkan, Value, Quad {
        TextureSampleCompareBias "textureSampleCompareBias"
            texture_sample_compare_bias[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, bias: Bias, offset: Offset]
            -> F32, DEPTHS, Reads, FRAGMENT;
        TextureSampleMinLevel "textureSampleMinLevel"
            texture_sample_min_level[texture: T, sampler: Sampler, coords: Coords, layer: Layer, bias: Bias, min_level: F32, offset: Offset]
            -> Texel, FILTERED, Reads, FRAGMENT;
        TextureSampleCompareMinLevel "textureSampleCompareMinLevel"
            texture_sample_compare_min_level[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, bias: Bias, min_level: F32, offset: Offset]
            -> F32, DEPTHS, Reads, FRAGMENT;
    }
    TextureSample, Vulkan, Value, Anywhere {
        TextureSampleCompareAtLevel "textureSampleCompareAtLevel"
            texture_sample_compare_at_level[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, level: F32, offset: Offset]
            -> F32, DEPTHS, Reads, ANY;
        TextureSampleCompareGrad "textureSampleCompareGrad"
            texture_sample_compare_grad[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, ddx: Gradient, ddy: Gradient, offset: Offset]
            -> F32, DEPTHS, Reads, ANY;
        TextureSampleGradMinLevel "textureSampleGradMinLevel"
            texture_sample_grad_min_level[texture: T, sampler: Sampler, coords: Coords, layer: Layer, ddx: Gradient, ddy: Gradient, min_level: F32, offset: Offset]
            -> Texel, FILTERED, Reads, ANY;
        TextureSampleCompareGradMinLevel "textureSampleCompareGradMinLevel"
            texture_sample_compare_grad_min_level[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, ddx: Gradient, ddy: Gradient, min_level: F32, offset: Offset]
            -> F32, DEPTHS, Reads, ANY;
    }
    TextureSample, Wgsl, Value, Anywhere {
        TextureGather "textureGather"
            texture_gather[component: Component, texture: T, sampler: Sampler, coords: Coords, layer: Layer, offset: AnyOffset]
            -> Channels, GATHERED, Reads, ANY;
        TextureGatherCompare "textureGatherCompare"
            texture_gather_compare[texture: T, sampler: ComparisonSampler, coords: Coords, layer: Layer, depth: Depth, offset: AnyOffset]
            -> Channels, DEPTHS, Reads, ANY;
    }
    Texel, Wgsl, Value, Anywhere {
        TextureLoad "textureLoad"
            texture_load[texture: T, coords: TexelCoords, layer: Layer, level: LoadLevel, sample: SampleIndex]
            -> Texel, READABLE, Reads, ANY;
    }
    Texel, Wgsl, Statement, Anywhere {
        TextureStore "textureStore"
            texture_store[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channels]
            -> Void, WRITABLE, Writes, ANY;
    }
    TextureAtomic, Wgpu, Statement, Anywhere {
        TextureAtomicMin "textureAtomicMin"
            texture_atomic_min[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Void, ATOMIC_TEXTURES, Writes, ANY;
        TextureAtomicMax "textureAtomicMax"
            texture_atomic_max[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Void, ATOMIC_TEXTURES, Writes, ANY;
        TextureAtomicAdd "textureAtomicAdd"
            texture_atomic_add[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Void, ATOMIC_TEXTURES, Writes, ANY;
        TextureAtomicAnd "textureAtomicAnd"
            texture_atomic_and[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Void, ATOMIC_TEXTURES, Writes, ANY;
        TextureAtomicOr "textureAtomicOr"
            texture_atomic_or[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Void, ATOMIC_TEXTURES, Writes, ANY;
        TextureAtomicXor "textureAtomicXor"
            texture_atomic_xor[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Void, ATOMIC_TEXTURES, Writes, ANY;
    }
    TextureAtomic, Vulkan, Statement, Anywhere {
        TextureAtomicFetchAdd "textureAtomicFetchAdd"
            texture_atomic_fetch_add[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED, Writes, ANY;
        TextureAtomicFetchMin "textureAtomicFetchMin"
            texture_atomic_fetch_min[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED_INTEGERS, Writes, ANY;
        TextureAtomicFetchMax "textureAtomicFetchMax"
            texture_atomic_fetch_max[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED_INTEGERS, Writes, ANY;
        TextureAtomicFetchAnd "textureAtomicFetchAnd"
            texture_atomic_fetch_and[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED_INTEGERS, Writes, ANY;
        TextureAtomicFetchOr "textureAtomicFetchOr"
            texture_atomic_fetch_or[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED_INTEGERS, Writes, ANY;
        TextureAtomicFetchXor "textureAtomicFetchXor"
            texture_atomic_fetch_xor[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED_INTEGERS, Writes, ANY;
        TextureAtomicExchange "textureAtomicExchange"
            texture_atomic_exchange[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, value: Channel]
            -> Channel, UPDATED, Writes, ANY;
        TextureAtomicCompareExchange "textureAtomicCompareExchange"
            texture_atomic_compare_exchange[texture: T, coords: TexelCoords, layer: Layer, sample: SampleIndex, expected: Channel, value: Channel]
            -> Channel, UPDATED_INTEGERS, Writes, ANY;
    }
    TextureQuery, Vulkan, Value, Quad {
        TextureQueryLevel "textureQueryLevel"
            texture_query_level(texture: T, sampler: AnySampler, coords: Coords)
            -> VEC2F, MIPMAPPED, Reads, FRAGMENT;
    }
    TextureQuery, Wgsl, Value, Anywhere {
        TextureDimensions "textureDimensions"
            texture_dimensions[texture: T, level: MipLevel] -> Extent, TEXTURES, Pure, ANY;
        TextureNumLevels "textureNumLevels"
            texture_num_levels(texture: T) -> U32, MIPMAPPED, Pure, ANY;
        TextureNumLayers "textureNumLayers"
            texture_num_layers(texture: T) -> U32, LAYERED, Pure, ANY;
        TextureNumSamples "textureNumSamples"
            texture_num_samples(texture: T) -> U32, MULTISAMPLED, Pure, ANY;
    }
    // These count as writes, because which invocations take part depends on where they stand.
    Subgroup, Wgsl, Value, Subgroup {
        SubgroupAll "subgroupAll" subgroup_all(x: T) -> T, BOOLS, Writes, ANY;
        SubgroupAny "subgroupAny" subgroup_any(x: T) -> T, BOOLS, Writes, ANY;
        SubgroupAdd "subgroupAdd" subgroup_add(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupMul "subgroupMul" subgroup_mul(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupMin "subgroupMin" subgroup_min(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupMax "subgroupMax" subgroup_max(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupExclusiveAdd "subgroupExclusiveAdd"
            subgroup_exclusive_add(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupExclusiveMul "subgroupExclusiveMul"
            subgroup_exclusive_mul(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupInclusiveAdd "subgroupInclusiveAdd"
            subgroup_inclusive_add(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupInclusiveMul "subgroupInclusiveMul"
            subgroup_inclusive_mul(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupAnd "subgroupAnd" subgroup_and(x: T) -> T, BITS, Writes, ANY;
        SubgroupOr "subgroupOr" subgroup_or(x: T) -> T, BITS, Writes, ANY;
        SubgroupXor "subgroupXor" subgroup_xor(x: T) -> T, BITS, Writes, ANY;
        SubgroupBallot "subgroupBallot"
            subgroup_ballot(predicate: BOOL) -> VEC4U, NO_T, Writes, ANY;
        SubgroupElect "subgroupElect" subgroup_elect() -> BOOL, NO_T, Writes, ANY;
    }
    Subgroup, Vulkan, Value, Subgroup {
        SubgroupBallotFindLsb "subgroupBallotFindLsb"
            subgroup_ballot_find_lsb(ballot: VEC4U) -> U32, NO_T, Writes, ANY;
        SubgroupBallotFindMsb "subgroupBallotFindMsb"
            subgroup_ballot_find_msb(ballot: VEC4U) -> U32, NO_T, Writes, ANY;
        SubgroupBallotBitCount "subgroupBallotBitCount"
            subgroup_ballot_bit_count(ballot: VEC4U) -> U32, NO_T, Writes, ANY;
        SubgroupBallotInclusiveBitCount "subgroupBallotInclusiveBitCount"
            subgroup_ballot_inclusive_bit_count(ballot: VEC4U) -> U32, NO_T, Writes, ANY;
        SubgroupBallotExclusiveBitCount "subgroupBallotExclusiveBitCount"
            subgroup_ballot_exclusive_bit_count(ballot: VEC4U) -> U32, NO_T, Writes, ANY;
        SubgroupInverseBallot "subgroupInverseBallot"
            subgroup_inverse_ballot(ballot: VEC4U) -> BOOL, NO_T, Writes, ANY;
        SubgroupAllEqual "subgroupAllEqual" subgroup_all_equal(x: T) -> BOOL, LANES, Writes, ANY;
        SubgroupInclusiveMin "subgroupInclusiveMin"
            subgroup_inclusive_min(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupInclusiveMax "subgroupInclusiveMax"
            subgroup_inclusive_max(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupInclusiveAnd "subgroupInclusiveAnd"
            subgroup_inclusive_and(x: T) -> T, BITS, Writes, ANY;
        SubgroupInclusiveOr "subgroupInclusiveOr"
            subgroup_inclusive_or(x: T) -> T, BITS, Writes, ANY;
        SubgroupInclusiveXor "subgroupInclusiveXor"
            subgroup_inclusive_xor(x: T) -> T, BITS, Writes, ANY;
        SubgroupExclusiveMin "subgroupExclusiveMin"
            subgroup_exclusive_min(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupExclusiveMax "subgroupExclusiveMax"
            subgroup_exclusive_max(x: T) -> T, NUMBERS, Writes, ANY;
        SubgroupExclusiveAnd "subgroupExclusiveAnd"
            subgroup_exclusive_and(x: T) -> T, BITS, Writes, ANY;
        SubgroupExclusiveOr "subgroupExclusiveOr"
            subgroup_exclusive_or(x: T) -> T, BITS, Writes, ANY;
        SubgroupExclusiveXor "subgroupExclusiveXor"
            subgroup_exclusive_xor(x: T) -> T, BITS, Writes, ANY;
        SubgroupClusteredAdd "subgroupClusteredAdd"
            subgroup_clustered_add(x: T, size: ClusterSize) -> T, NUMBERS, Writes, ANY;
        SubgroupClusteredMul "subgroupClusteredMul"
            subgroup_clustered_mul(x: T, size: ClusterSize) -> T, NUMBERS, Writes, ANY;
        SubgroupClusteredMin "subgroupClusteredMin"
            subgroup_clustered_min(x: T, size: ClusterSize) -> T, NUMBERS, Writes, ANY;
        SubgroupClusteredMax "subgroupClusteredMax"
            subgroup_clustered_max(x: T, size: ClusterSize) -> T, NUMBERS, Writes, ANY;
        SubgroupClusteredAnd "subgroupClusteredAnd"
            subgroup_clustered_and(x: T, size: ClusterSize) -> T, BITS, Writes, ANY;
        SubgroupClusteredOr "subgroupClusteredOr"
            subgroup_clustered_or(x: T, size: ClusterSize) -> T, BITS, Writes, ANY;
        SubgroupClusteredXor "subgroupClusteredXor"
            subgroup_clustered_xor(x: T, size: ClusterSize) -> T, BITS, Writes, ANY;
    }
    Subgroup, Wgsl, Value, Subgroup {
        SubgroupBroadcastFirst "subgroupBroadcastFirst"
            subgroup_broadcast_first(x: T) -> T, LANES, Writes, ANY;
        QuadSwapX "quadSwapX" quad_swap_x(x: T) -> T, LANES, Writes, ANY;
        QuadSwapY "quadSwapY" quad_swap_y(x: T) -> T, LANES, Writes, ANY;
        QuadSwapDiagonal "quadSwapDiagonal" quad_swap_diagonal(x: T) -> T, LANES, Writes, ANY;
        SubgroupBroadcast "subgroupBroadcast"
            subgroup_broadcast(x: T, lane: Index) -> T, LANES, Writes, ANY;
        SubgroupShuffle "subgroupShuffle"
            subgroup_shuffle(x: T, lane: Index) -> T, LANES, Writes, ANY;
        SubgroupShuffleDown "subgroupShuffleDown"
            subgroup_shuffle_down(x: T, lane: Index) -> T, LANES, Writes, ANY;
        SubgroupShuffleUp "subgroupShuffleUp"
            subgroup_shuffle_up(x: T, lane: Index) -> T, LANES, Writes, ANY;
        SubgroupShuffleXor "subgroupShuffleXor"
            subgroup_shuffle_xor(x: T, lane: Index) -> T, LANES, Writes, ANY;
        QuadBroadcast "quadBroadcast" quad_broadcast(x: T, lane: Index) -> T, LANES, Writes, ANY;
    }
    RayQuery, Wgpu, Statement, Anywhere {
        RayQueryInitialize "rayQueryInitialize"
            ray_query_initialize(query: PointerToT, scene: Scene, ray: RayDesc)
            -> Void, RAY_QUERIES, Writes, ANY;
        RayQueryProceed "rayQueryProceed"
            ray_query_proceed(query: PointerToT) -> BOOL, RAY_QUERIES, Writes, ANY;
        RayQueryGenerateIntersection "rayQueryGenerateIntersection"
            ray_query_generate_intersection(query: PointerToT, distance: F32)
            -> Void, RAY_QUERIES, Writes, ANY;
        RayQueryConfirmIntersection "rayQueryConfirmIntersection"
            ray_query_confirm_intersection(query: PointerToT) -> Void, RAY_QUERIES, Writes, ANY;
        RayQueryTerminate "rayQueryTerminate"
            ray_query_terminate(query: PointerToT) -> Void, RAY_QUERIES, Writes, ANY;
    }
    RayQuery, Wgpu, Value, Anywhere {
        RayQueryGetCommittedIntersection "rayQueryGetCommittedIntersection"
            ray_query_get_committed_intersection(query: PointerToT)
            -> Intersection, RAY_QUERIES, Reads, ANY;
        RayQueryGetCandidateIntersection "rayQueryGetCandidateIntersection"
            ray_query_get_candidate_intersection(query: PointerToT)
            -> Intersection, RAY_QUERIES, Reads, ANY;
        GetCommittedHitVertexPositions "getCommittedHitVertexPositions"
            get_committed_hit_vertex_positions(query: PointerToT)
            -> Triangle, VERTEX_QUERIES, Reads, ANY;
        GetCandidateHitVertexPositions "getCandidateHitVertexPositions"
            get_candidate_hit_vertex_positions(query: PointerToT)
            -> Triangle, VERTEX_QUERIES, Reads, ANY;
    }
}
