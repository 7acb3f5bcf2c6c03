//! Builtin functions, other than those of textures.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{
    Capability as Cap, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op as Spv, Scope,
};

use super::assembler::GLSL;
use super::operators::by_kind;
use super::{Writer, Written};

impl Writer<'_> {
    /// Returns the id of the result, or zero if there is none.
    pub(super) fn builtin(&mut self, call: &BuiltinCall, ty: Type) -> Written<u32> {
        let (module, function) = (self.module, call.function);
        let is_written = (F::TextureSample..=F::TextureSampleBaseClampToEdge).contains(&function)
            || (F::TextureGather..=F::TextureAtomicXor).contains(&function)
            || (F::TextureDimensions..=F::TextureNumSamples).contains(&function);
        if function == F::SubgroupElect || function.family().is_texture() && !is_written {
            return self.refuse(format_args!("`{function}`"), module.origin(call.inst));
        }
        let Some(&first) = call.args.first() else { return Ok(self.barrier(function)) };
        if let Some(&texture) =
            call.args.iter().take(2).find(|&&arg| module.is_handle(module.ty(arg)))
        {
            return Ok(self.texture(call, texture, ty));
        }
        let (scalar, mut ids) =
            (module.ty(first).scalar().unwrap_or(Scalar::Bool), self.ids(&call.args));
        if function == F::ArrayLength {
            return Ok(self.array_length(first));
        }
        if let Some(to) = module.target(first)
            && let TypeKind::Atomic(scalar) = module.type_kind(to.pointee)
        {
            let scope =
                if to.space == AddressSpace::Workgroup { Scope::Workgroup } else { Scope::Device };
            return Ok(self.atomic(function, &ids, scalar, scope, ty));
        }
        if let Some(instruction) = extended(function, scalar) {
            ids.insert_from_slice(0, &[GLSL, instruction as u32]);
            return Ok(self.compute(Spv::ExtInst, ty, &ids));
        }
        if let Some(id) = self.subgroup(call, scalar, ty) {
            return Ok(id);
        }
        let Some((op, capability)) = core(function, scalar) else {
            return self.refuse(format_args!("`{function}`"), module.origin(call.inst));
        };
        self.asm.require(capability);
        if op == Spv::Select {
            ids.reverse();
        }
        Ok(self.compute(op, ty, &ids))
    }

    fn barrier(&mut self, function: F) -> u32 {
        use MemorySemantics as Memory;
        let (waits, scope, memory) = match function {
            F::WorkgroupBarrier => (true, Scope::Workgroup, Memory::WORKGROUP_MEMORY),
            F::StorageBarrier => (true, Scope::Workgroup, Memory::UNIFORM_MEMORY),
            F::TextureBarrier => (true, Scope::Workgroup, Memory::IMAGE_MEMORY),
            F::WorkgroupFence => (false, Scope::Workgroup, Memory::WORKGROUP_MEMORY),
            F::StorageFence => (false, Scope::Device, Memory::UNIFORM_MEMORY),
            F::TextureFence => (false, Scope::Device, Memory::IMAGE_MEMORY),
            _ => {
                self.asm.require(Cap::GroupNonUniform);
                (
                    function == F::SubgroupBarrier,
                    Scope::Subgroup,
                    Memory::WORKGROUP_MEMORY | Memory::UNIFORM_MEMORY,
                )
            }
        };
        let (scope, semantics) =
            (self.literal(scope as u32), self.literal((memory | Memory::ACQUIRE_RELEASE).bits()));
        if waits {
            self.code(Spv::ControlBarrier, &[scope, scope, semantics])
        } else {
            self.code(Spv::MemoryBarrier, &[scope, semantics])
        }
        0
    }

    /// `ids` are the pointer and the other arguments.
    pub(super) fn atomic(
        &mut self,
        function: F,
        ids: &[u32],
        scalar: Scalar,
        scope: Scope,
        ty: Type,
    ) -> u32 {
        if scalar.size() == 8 {
            self.asm.require(Cap::Int64Atomics);
        }
        let relaxed = self.literal(MemorySemantics::empty().bits());
        let mut operands = [&[ids[0], self.literal(scope as u32), relaxed], &ids[1..]].concat();
        let op = match function {
            F::AtomicStore => {
                self.code(Spv::AtomicStore, &operands);
                return 0;
            }
            F::AtomicCompareExchangeWeak => {
                operands.splice(3.., [relaxed, ids[2], ids[1]]);
                let old = self.compute(Spv::AtomicCompareExchange, scalar.into(), &operands);
                let exchanged = self.compute(Spv::IEqual, Type::BOOL, &[old, ids[1]]);
                return self.compute(Spv::CompositeConstruct, ty, &[old, exchanged]);
            }
            F::AtomicAdd | F::AtomicSub if scalar.is_float() => {
                self.asm.require(Cap::AtomicFloat32AddEXT);
                if function == F::AtomicSub {
                    operands[3] = self.compute(Spv::FNegate, ty, &[ids[1]]);
                }
                Spv::AtomicFAddEXT
            }
            F::AtomicLoad => Spv::AtomicLoad,
            F::AtomicExchange => Spv::AtomicExchange,
            F::AtomicSub => Spv::AtomicISub,
            F::AtomicAdd | F::TextureAtomicAdd => Spv::AtomicIAdd,
            F::AtomicMin | F::TextureAtomicMin => {
                by_kind(scalar, Spv::Nop, Spv::AtomicSMin, Spv::AtomicUMin)
            }
            F::AtomicMax | F::TextureAtomicMax => {
                by_kind(scalar, Spv::Nop, Spv::AtomicSMax, Spv::AtomicUMax)
            }
            F::AtomicAnd | F::TextureAtomicAnd => Spv::AtomicAnd,
            F::AtomicOr | F::TextureAtomicOr => Spv::AtomicOr,
            _ => Spv::AtomicXor,
        };
        self.compute(op, scalar.into(), &operands)
    }

    fn subgroup(&mut self, call: &BuiltinCall, scalar: Scalar, ty: Type) -> Option<u32> {
        let lane = call.args.get(1).copied();
        let known_lane = lane.and_then(|lane| self.module.as_index(lane));
        let (op, capability, grouping) =
            subgroup_instruction(call.function, scalar, known_lane.is_some())?;
        self.asm.require(Cap::GroupNonUniform);
        self.asm.require(capability);
        let direction = [F::QuadSwapX, F::QuadSwapY, F::QuadSwapDiagonal]
            .iter()
            .position(|&swap| swap == call.function);
        let last = match (known_lane.or(direction.map(|direction| direction as u32)), lane) {
            (Some(known), _) => Some(self.literal(known)),
            (None, lane) => lane.map(|lane| self.converted(lane, Scalar::U32)),
        };
        let operands = [
            Some(self.literal(Scope::Subgroup as u32)),
            grouping.map(|how| how as u32),
            Some(self.id(call.args[0])),
            last,
        ];
        Some(self.compute(op, ty, &operands.into_iter().flatten().collect::<Vec<_>>()))
    }

    pub(super) fn converted(&mut self, value: Value, to: Scalar) -> u32 {
        let id = self.id(value);
        self.convert(id, self.module.ty(value), to)
    }
}

fn subgroup_instruction(
    function: F,
    scalar: Scalar,
    has_constant_lane: bool,
) -> Option<(Spv, Cap, Option<GroupOperation>)> {
    use Spv::*;
    let grouping = match function {
        F::SubgroupExclusiveAdd | F::SubgroupExclusiveMul => GroupOperation::ExclusiveScan,
        F::SubgroupInclusiveAdd | F::SubgroupInclusiveMul => GroupOperation::InclusiveScan,
        _ => GroupOperation::Reduce,
    };
    let arithmetic = |op| Some((op, Cap::GroupNonUniformArithmetic, Some(grouping)));
    let numbers = |float, signed, unsigned| arithmetic(by_kind(scalar, float, signed, unsigned));
    let bits =
        |logical, bitwise| arithmetic(if scalar == Scalar::Bool { logical } else { bitwise });
    let (op, capability) = match function {
        F::SubgroupAdd | F::SubgroupExclusiveAdd | F::SubgroupInclusiveAdd => {
            return numbers(GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd);
        }
        F::SubgroupMul | F::SubgroupExclusiveMul | F::SubgroupInclusiveMul => {
            return numbers(GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul);
        }
        F::SubgroupMin => {
            return numbers(GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin);
        }
        F::SubgroupMax => {
            return numbers(GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax);
        }
        F::SubgroupAnd => return bits(GroupNonUniformLogicalAnd, GroupNonUniformBitwiseAnd),
        F::SubgroupOr => return bits(GroupNonUniformLogicalOr, GroupNonUniformBitwiseOr),
        F::SubgroupXor => return bits(GroupNonUniformLogicalXor, GroupNonUniformBitwiseXor),
        F::SubgroupAll => (GroupNonUniformAll, Cap::GroupNonUniformVote),
        F::SubgroupAny => (GroupNonUniformAny, Cap::GroupNonUniformVote),
        F::SubgroupBallot => (GroupNonUniformBallot, Cap::GroupNonUniformBallot),
        F::SubgroupBallotFindLsb => (GroupNonUniformBallotFindLSB, Cap::GroupNonUniformBallot),
        F::SubgroupBallotFindMsb => (GroupNonUniformBallotFindMSB, Cap::GroupNonUniformBallot),
        F::SubgroupBroadcastFirst => (GroupNonUniformBroadcastFirst, Cap::GroupNonUniformBallot),
        // Before SPIR-V 1.5, a broadcast needs a constant lane.
        F::SubgroupBroadcast if has_constant_lane => {
            (GroupNonUniformBroadcast, Cap::GroupNonUniformBallot)
        }
        F::QuadBroadcast if has_constant_lane => {
            (GroupNonUniformQuadBroadcast, Cap::GroupNonUniformQuad)
        }
        F::SubgroupBroadcast | F::SubgroupShuffle => {
            (GroupNonUniformShuffle, Cap::GroupNonUniformShuffle)
        }
        F::SubgroupShuffleXor => (GroupNonUniformShuffleXor, Cap::GroupNonUniformShuffle),
        F::SubgroupShuffleUp => (GroupNonUniformShuffleUp, Cap::GroupNonUniformShuffleRelative),
        F::SubgroupShuffleDown => (GroupNonUniformShuffleDown, Cap::GroupNonUniformShuffleRelative),
        F::QuadSwapX | F::QuadSwapY | F::QuadSwapDiagonal => {
            (GroupNonUniformQuadSwap, Cap::GroupNonUniformQuad)
        }
        _ => return None,
    };
    Some((op, capability, None))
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
