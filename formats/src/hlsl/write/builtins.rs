//! Builtin functions that are expressions.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::Written;
use crate::print::precedence::Level;

/// The intrinsic that takes the same arguments.
fn intrinsic(function: BuiltinFn) -> Option<&'static str> {
    use BuiltinFn::*;
    Some(match function {
        Abs | Min | Max | Clamp | Saturate | Ceil | Floor | Round | Trunc | Sqrt | Sin | Cos
        | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Radians | Degrees | Exp | Exp2 | Log
        | Log2 | Atan2 | Pow | Step | Smoothstep | Dot | Cross | Length | Distance | Normalize
        | Reflect | Refract | Transpose | Determinant | All | Any | Fwidth => function.name(),
        Fract => "frac",
        InverseSqrt => "rsqrt",
        Fma => "mad",
        Mix => "lerp",
        FaceForward => "faceforward",
        Dpdx => "ddx",
        DpdxCoarse => "ddx_coarse",
        DpdxFine => "ddx_fine",
        Dpdy => "ddy",
        DpdyCoarse => "ddy_coarse",
        DpdyFine => "ddy_fine",
        WorkgroupBarrier => "GroupMemoryBarrierWithGroupSync",
        StorageBarrier | TextureBarrier => "DeviceMemoryBarrierWithGroupSync",
        WorkgroupFence => "GroupMemoryBarrier",
        StorageFence | TextureFence => "DeviceMemoryBarrier",
        SubgroupAll => "WaveActiveAllTrue",
        SubgroupAny => "WaveActiveAnyTrue",
        SubgroupAdd => "WaveActiveSum",
        SubgroupMul => "WaveActiveProduct",
        SubgroupMin => "WaveActiveMin",
        SubgroupMax => "WaveActiveMax",
        SubgroupExclusiveAdd => "WavePrefixSum",
        SubgroupExclusiveMul => "WavePrefixProduct",
        SubgroupBallot => "WaveActiveBallot",
        SubgroupElect => "WaveIsFirstLane",
        SubgroupBroadcastFirst => "WaveReadLaneFirst",
        SubgroupBroadcast | SubgroupShuffle => "WaveReadLaneAt",
        QuadSwapX => "QuadReadAcrossX",
        QuadSwapY => "QuadReadAcrossY",
        QuadSwapDiagonal => "QuadReadAcrossDiagonal",
        QuadBroadcast => "QuadReadLaneAt",
        InterpolateAtCentroid => "EvaluateAttributeCentroid",
        InterpolateAtSample => "EvaluateAttributeAtSample",
        _ => return None,
    })
}

/// The intrinsic that takes and gives unsigned integers.
fn on_bits(function: BuiltinFn) -> Option<&'static str> {
    use BuiltinFn::*;
    Some(match function {
        CountOneBits => "countbits",
        ReverseBits => "reversebits",
        FirstTrailingBit => "firstbitlow",
        SubgroupAnd => "WaveActiveBitAnd",
        SubgroupOr => "WaveActiveBitOr",
        SubgroupXor => "WaveActiveBitXor",
        _ => return None,
    })
}

/// The scan of unsigned integers over the lanes that a mask names.
fn bit_scan(function: BuiltinFn) -> Option<&'static str> {
    Some(match function {
        BuiltinFn::SubgroupExclusiveAnd => "WaveMultiPrefixBitAnd",
        BuiltinFn::SubgroupExclusiveOr => "WaveMultiPrefixBitOr",
        BuiltinFn::SubgroupExclusiveXor => "WaveMultiPrefixBitXor",
        _ => return None,
    })
}

/// DXC would compute the others as `float`.
fn takes_doubles(function: BuiltinFn) -> bool {
    use BuiltinFn::*;
    function.effects() != Effects::Pure
        || matches!(function, Abs | Sign | Min | Max | Clamp | Saturate | Fma | Select | Transpose)
}

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, name: &str, args: &[Value]) -> Written<Level> {
        self.around(name, |writer| {
            writer.separated(args, |writer, &arg| writer.typed(arg, Level::Argument))
        })
    }

    pub(super) fn builtin(&mut self, inst: Inst, function: BuiltinFn, ty: Type) -> Written<Level> {
        use BuiltinFn::*;
        let (module, args) = (self.module, self.module.operands(inst));
        let scalar = args.first().and_then(|&first| module.ty(first).scalar());
        if scalar == Some(Scalar::F64) && !takes_doubles(function) {
            return self.refuse(format_args!("`{function}` of an `f64`"));
        }
        if let Some(name) = intrinsic(function) {
            return self.intrinsic(name, args);
        }
        if function.family().is_texture()
            && let Some(call) = module.view(inst)
        {
            return self.texture_call(&call);
        }
        let unsigned = ty.with_scalar(scalar.map_or(Scalar::U32, Scalar::unsigned));
        if let Some(name) = bit_scan(function) {
            return self.converted(ty, |writer| {
                writer.around(name, |writer| {
                    writer.converted(unsigned, |writer| writer.value(args[0]))?;
                    writer.push(", WaveActiveBallot(true)");
                    Ok(())
                })
            });
        }
        match (function, args, on_bits(function)) {
            (_, _, Some(name)) if scalar.is_some_and(Scalar::is_unsigned) => self.call(name, args),
            (_, &[x], Some(name)) => self.converted(ty, |writer| {
                writer.around(name, |writer| writer.converted(unsigned, |writer| writer.value(x)))
            }),
            (Sign, ..) => self.converted(ty, |writer| writer.intrinsic("sign", args)),
            (FirstLeadingBit, ..) => {
                self.converted(ty, |writer| writer.intrinsic("firstbithigh", args))
            }
            // `?:` would evaluate only one side, which matters to a derivative.
            (Select, &[no, yes, condition], _) => self.around("select", |writer| {
                match ty.with_scalar(Scalar::Bool) {
                    each if each == module.ty(condition) => writer.value(condition)?,
                    each => writer.construct(each, &[condition])?,
                };
                writer.push(", ");
                writer.separated([yes, no], |writer, side| writer.typed(side, Level::Argument))
            }),
            (QuantizeToF16, ..) => self.around("f16tof32", |writer| writer.call("f32tof16", args)),
            (Pack2x16float, ..) => self.around("dot", |writer| {
                writer.call("f32tof16", args)?;
                writer.push(", uint2(1u, 65536u)");
                Ok(())
            }),
            (Unpack2x16float, &[word], _) => self.around("f16tof32", |writer| {
                writer.push("((uint2)");
                writer.within(word, Level::Unary)?;
                writer.push(" >> uint2(0u, 16u)) & 65535u");
                Ok(())
            }),
            (SubgroupShuffleUp, &[x, by], _) => self.shuffle(x, " - ", by),
            (SubgroupShuffleDown, &[x, by], _) => self.shuffle(x, " + ", by),
            (SubgroupShuffleXor, &[x, by], _) => self.shuffle(x, " ^ ", by),
            // Direct3D has a grid of sixteenths of a pixel, from -8 to 7.
            (InterpolateAtOffset, &[x, offset], _) => {
                self.around("EvaluateAttributeSnapped", |writer| {
                    writer.value(x)?;
                    writer.push(", int2(clamp(floor(");
                    writer.within(offset, Level::Product)?;
                    writer.push(" * 16.0f), -8.0f, 7.0f))");
                    Ok(())
                })
            }
            // The lanes of a wave are in step, so only memory is left to order.
            (SubgroupBarrier | SubgroupFence, ..) => {
                let is_compute = |entry| module.stage(entry) == Some(Stage::Compute);
                let has_group_memory = module.entry_points().into_iter().all(is_compute);
                self.call(
                    if has_group_memory { "AllMemoryBarrier" } else { "DeviceMemoryBarrier" },
                    &[],
                )
            }
            _ => self.refuse(format_args!("`{function}`")),
        }
    }

    /// The `x` of the lane whose index is this one's with an operator applied.
    fn shuffle(&mut self, x: Value, operator: &str, by: Value) -> Written<Level> {
        self.around("WaveReadLaneAt", |writer| {
            writer.value(x)?;
            writer.push(", WaveGetLaneIndex()");
            writer.push(operator);
            writer.within(by, Level::Unary)
        })
    }
}
