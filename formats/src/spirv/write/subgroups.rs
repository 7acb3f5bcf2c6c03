//! The builtin functions of subgroups and quads.

use shaderpass_runtime::internals::{Combiner, Participants};
use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, GroupOperation, Op as Spv, Scope};

use super::Writer;
use super::operators::by_kind;

impl Writer<'_> {
    pub(super) fn subgroup(&mut self, call: &BuiltinCall, ty: Type) -> Option<u32> {
        let ids = self.ids(&call.args);
        // A lane, a distance or the size of a cluster.
        let second = call.args.get(1).copied();
        let known = match call.function {
            F::QuadSwapX => Some(0),
            F::QuadSwapY => Some(1),
            F::QuadSwapDiagonal => Some(2),
            _ => second.and_then(|second| self.module.as_index(second)),
        };
        let (op, capability, grouping) = match call.function.reduction() {
            Some((combiner, participants)) => reduction(combiner, participants, ty.scalar()?),
            None => instruction(call.function, ty, known.is_some())?,
        };
        self.asm.require(Cap::GroupNonUniform);
        self.asm.require(capability);
        let last = match known {
            Some(known) => Some(self.literal(known)),
            None => second.map(|second| self.converted(second, Scalar::U32)),
        };
        let mut operands = vec![self.literal(Scope::Subgroup as u32)];
        operands.extend(grouping.map(|grouping| grouping as u32));
        operands.extend(ids.first());
        operands.extend(last);
        Some(self.compute(op, ty, &operands))
    }
}

type Instruction = (Spv, Cap, Option<GroupOperation>);

fn reduction(combiner: Combiner, participants: Participants, scalar: Scalar) -> Instruction {
    use Spv::*;
    let numbers = |float, signed, unsigned| by_kind(scalar, float, signed, unsigned);
    let bits = |logical, bitwise| if scalar == Scalar::Bool { logical } else { bitwise };
    let op = match combiner {
        Combiner::Add => numbers(GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd),
        Combiner::Mul => numbers(GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul),
        Combiner::Min => numbers(GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin),
        Combiner::Max => numbers(GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax),
        Combiner::And => bits(GroupNonUniformLogicalAnd, GroupNonUniformBitwiseAnd),
        Combiner::Or => bits(GroupNonUniformLogicalOr, GroupNonUniformBitwiseOr),
        Combiner::Xor => bits(GroupNonUniformLogicalXor, GroupNonUniformBitwiseXor),
    };
    let (capability, grouping) = match participants {
        Participants::All => (Cap::GroupNonUniformArithmetic, GroupOperation::Reduce),
        Participants::Inclusive => (Cap::GroupNonUniformArithmetic, GroupOperation::InclusiveScan),
        Participants::Exclusive => (Cap::GroupNonUniformArithmetic, GroupOperation::ExclusiveScan),
        Participants::Cluster => (Cap::GroupNonUniformClustered, GroupOperation::ClusteredReduce),
    };
    (op, capability, Some(grouping))
}

fn instruction(function: F, result: Type, has_constant_lane: bool) -> Option<Instruction> {
    use Spv::*;
    let count = |how| Some((GroupNonUniformBallotBitCount, Cap::GroupNonUniformBallot, Some(how)));
    let (op, capability) = match function {
        F::SubgroupBallotBitCount => return count(GroupOperation::Reduce),
        F::SubgroupBallotInclusiveBitCount => return count(GroupOperation::InclusiveScan),
        F::SubgroupBallotExclusiveBitCount => return count(GroupOperation::ExclusiveScan),
        // A vote takes one `bool`.
        F::SubgroupAll if result.is_vector() => {
            return Some(reduction(Combiner::And, Participants::All, Scalar::Bool));
        }
        F::SubgroupAny if result.is_vector() => {
            return Some(reduction(Combiner::Or, Participants::All, Scalar::Bool));
        }
        F::SubgroupElect => (GroupNonUniformElect, Cap::GroupNonUniform),
        F::SubgroupAll => (GroupNonUniformAll, Cap::GroupNonUniformVote),
        F::SubgroupAny => (GroupNonUniformAny, Cap::GroupNonUniformVote),
        F::SubgroupAllEqual => (GroupNonUniformAllEqual, Cap::GroupNonUniformVote),
        F::SubgroupBallot => (GroupNonUniformBallot, Cap::GroupNonUniformBallot),
        F::SubgroupInverseBallot => (GroupNonUniformInverseBallot, Cap::GroupNonUniformBallot),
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
