//! The choice of what writes each builtin function, and those that are one plain instruction.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use smallvec::{SmallVec, smallvec};
use spv::{Capability as Cap, GlslStd450Op as Glsl, Op as Spv};

use super::operators::by_kind;
use super::{Writer, Written};

impl Writer<'_> {
    /// For a call that is no [`plain_builtin`](Self::plain_builtin). Returns the id of the result,
    /// or zero if there is none.
    pub(super) fn builtin(&mut self, call: &BuiltinCall, ty: Type) -> Written<u32> {
        let written = match call.function.family() {
            Family::Arithmetic
            | Family::Geometry
            | Family::Logic
            | Family::Bits
            | Family::Packing
            | Family::Derivative => None,
            Family::Interpolation => return self.interpolate(call, ty),
            Family::ArrayLength => Some(self.array_length(call.args[0])),
            Family::Atomic => self.memory_atomic(call, ty),
            // `expand_spirv_builtins` makes it a load between two barriers.
            Family::UniformLoad => None,
            Family::Barrier | Family::Fence => self.barrier(call.function),
            Family::TextureSample
            | Family::Texel
            | Family::TextureAtomic
            | Family::TextureQuery => self.texture(call, ty),
            Family::Subgroup => self.subgroup(call, ty),
            Family::RayQuery => self.ray_query(call, ty),
        };
        let Some(id) = written else {
            let module = self.module;
            let types: Vec<_> =
                call.args.iter().map(|&it| module.type_name(module.ty(it))).collect();
            let what = format_args!("`{}` of ({})", call.function, types.join(", "));
            return self.refuse(what, module.origin(call.inst));
        };
        Ok(id)
    }

    /// Writes a call that is one instruction on the same operands, and nothing for any other.
    pub(super) fn plain_builtin(&mut self, function: F, args: &[Value], ty: Type) -> Option<u32> {
        let scalar = self.module.ty(*args.first()?).scalar()?;
        if let Some(instruction) = extended(function, scalar) {
            let mut ids: SmallVec<[u32; 8]> = smallvec![self.asm.glsl_set(), instruction as u32];
            for &arg in args {
                ids.push(self.id(arg));
            }
            return Some(self.compute(Spv::ExtInst, ty, &ids));
        }
        let (op, capability) = core(function, scalar)?;
        let mut ids = self.ids(args);
        self.asm.require(capability);
        if op == Spv::Select {
            ids.reverse();
        }
        Some(self.compute(op, ty, &ids))
    }

    /// SPIR-V takes the input variable. `expand_spirv_builtins` has made the operand a load of it.
    fn interpolate(&mut self, call: &BuiltinCall, ty: Type) -> Written<u32> {
        let (module, function) = (self.module, call.function);
        let origin = module.origin(call.inst);
        let instruction = match (function, ty.scalar()) {
            (F::InterpolateAtCentroid, Some(Scalar::F32)) => Glsl::InterpolateAtCentroid,
            (F::InterpolateAtSample, Some(Scalar::F32)) => Glsl::InterpolateAtSample,
            (F::InterpolateAtOffset, Some(Scalar::F32)) => Glsl::InterpolateAtOffset,
            _ => {
                let what = format_args!("`{function}` of a `{}`", module.type_name(ty));
                return self.refuse(what, origin);
            }
        };
        let is_input = |load: &Load| {
            module.target(load.pointer).is_some_and(|to| to.space == AddressSpace::Input)
        };
        let Some(load) = module.def_as(call.args[0]).filter(is_input) else {
            return self.refuse(format_args!("`{function}` of what is not an input"), origin);
        };
        self.asm.require(Cap::InterpolationFunction);
        let mut operands = vec![self.asm.glsl_set(), instruction as u32, self.id(load.pointer)];
        operands.extend(self.ids(&call.args[1..]));
        Ok(self.compute(Spv::ExtInst, ty, &operands))
    }

    pub(super) fn converted(&mut self, value: Value, to: Scalar) -> u32 {
        let id = self.id(value);
        self.convert(id, self.module.ty(value), to)
    }
}

fn core(function: F, scalar: Scalar) -> Option<(Spv, Cap)> {
    let controlled = |op| Some((op, Cap::DerivativeControl));
    let op = match function {
        F::DpdxCoarse => return controlled(Spv::DPdxCoarse),
        F::DpdxFine => return controlled(Spv::DPdxFine),
        F::DpdyCoarse => return controlled(Spv::DPdyCoarse),
        F::DpdyFine => return controlled(Spv::DPdyFine),
        F::FwidthCoarse => return controlled(Spv::FwidthCoarse),
        F::FwidthFine => return controlled(Spv::FwidthFine),
        F::Dpdx => Spv::DPdx,
        F::Dpdy => Spv::DPdy,
        F::Fwidth => Spv::Fwidth,
        F::All => Spv::All,
        F::Any => Spv::Any,
        F::Select => Spv::Select,
        F::IsNan => Spv::IsNan,
        F::IsInf => Spv::IsInf,
        F::Dot => Spv::Dot,
        F::Transpose => Spv::Transpose,
        F::QuantizeToF16 => Spv::QuantizeToF16,
        F::CountOneBits => Spv::BitCount,
        F::ReverseBits => Spv::BitReverse,
        F::InsertBits => Spv::BitFieldInsert,
        F::ExtractBits => by_kind(scalar, Spv::Nop, Spv::BitFieldSExtract, Spv::BitFieldUExtract),
        _ => return None,
    };
    Some((op, Cap::Shader))
}

fn extended(function: F, scalar: Scalar) -> Option<Glsl> {
    Some(match function {
        F::Abs => by_kind(scalar, Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        F::Sign => by_kind(scalar, Glsl::FSign, Glsl::SSign, Glsl::SSign),
        F::Min => by_kind(scalar, Glsl::FMin, Glsl::SMin, Glsl::UMin),
        F::Max => by_kind(scalar, Glsl::FMax, Glsl::SMax, Glsl::UMax),
        F::Clamp => by_kind(scalar, Glsl::NClamp, Glsl::SClamp, Glsl::UClamp),
        F::FirstLeadingBit => by_kind(scalar, Glsl::FindSMsb, Glsl::FindSMsb, Glsl::FindUMsb),
        F::Ceil => Glsl::Ceil,
        F::Floor => Glsl::Floor,
        F::Fract => Glsl::Fract,
        F::Trunc => Glsl::Trunc,
        F::Sqrt => Glsl::Sqrt,
        F::InverseSqrt => Glsl::InverseSqrt,
        F::Sin => Glsl::Sin,
        F::Cos => Glsl::Cos,
        F::Tan => Glsl::Tan,
        F::Asin => Glsl::Asin,
        F::Acos => Glsl::Acos,
        F::Atan => Glsl::Atan,
        F::Sinh => Glsl::Sinh,
        F::Cosh => Glsl::Cosh,
        F::Tanh => Glsl::Tanh,
        F::Asinh => Glsl::Asinh,
        F::Acosh => Glsl::Acosh,
        F::Atanh => Glsl::Atanh,
        F::Radians => Glsl::Radians,
        F::Degrees => Glsl::Degrees,
        F::Exp => Glsl::Exp,
        F::Exp2 => Glsl::Exp2,
        F::Log => Glsl::Log,
        F::Log2 => Glsl::Log2,
        F::Atan2 => Glsl::Atan2,
        F::Pow => Glsl::Pow,
        F::Step => Glsl::Step,
        F::Fma => Glsl::Fma,
        F::Ldexp => Glsl::Ldexp,
        F::Cross => Glsl::Cross,
        F::Length => Glsl::Length,
        F::Distance => Glsl::Distance,
        F::Normalize => Glsl::Normalize,
        F::FaceForward => Glsl::FaceForward,
        F::Reflect => Glsl::Reflect,
        F::Refract => Glsl::Refract,
        F::Determinant => Glsl::Determinant,
        F::Round => Glsl::RoundEven,
        F::Smoothstep => Glsl::SmoothStep,
        F::Mix => Glsl::FMix,
        F::Modf => Glsl::ModfStruct,
        F::Frexp => Glsl::FrexpStruct,
        F::Inverse => Glsl::MatrixInverse,
        F::FirstTrailingBit => Glsl::FindILsb,
        F::Pack4x8snorm => Glsl::PackSnorm4x8,
        F::Pack4x8unorm => Glsl::PackUnorm4x8,
        F::Pack2x16snorm => Glsl::PackSnorm2x16,
        F::Pack2x16unorm => Glsl::PackUnorm2x16,
        F::Pack2x16float => Glsl::PackHalf2x16,
        F::Unpack4x8snorm => Glsl::UnpackSnorm4x8,
        F::Unpack4x8unorm => Glsl::UnpackUnorm4x8,
        F::Unpack2x16snorm => Glsl::UnpackSnorm2x16,
        F::Unpack2x16unorm => Glsl::UnpackUnorm2x16,
        F::Unpack2x16float => Glsl::UnpackHalf2x16,
        _ => return None,
    })
}
