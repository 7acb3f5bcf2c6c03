//! Operations across a subgroup.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{GroupOperation, Op as Spv};

use super::Reader;
use super::arithmetic::Sign;
use super::words::Operands;
use crate::vulkan::Built;

/// The functions for a reduction, an inclusive scan, an exclusive scan and a clustered reduction.
fn scans(op: Spv) -> Option<([BuiltinFn; 4], Sign)> {
    use Spv::*;
    let functions = match op {
        GroupNonUniformIAdd | GroupNonUniformFAdd => [
            F::SubgroupAdd,
            F::SubgroupInclusiveAdd,
            F::SubgroupExclusiveAdd,
            F::SubgroupClusteredAdd,
        ],
        GroupNonUniformIMul | GroupNonUniformFMul => [
            F::SubgroupMul,
            F::SubgroupInclusiveMul,
            F::SubgroupExclusiveMul,
            F::SubgroupClusteredMul,
        ],
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => [
            F::SubgroupMin,
            F::SubgroupInclusiveMin,
            F::SubgroupExclusiveMin,
            F::SubgroupClusteredMin,
        ],
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => [
            F::SubgroupMax,
            F::SubgroupInclusiveMax,
            F::SubgroupExclusiveMax,
            F::SubgroupClusteredMax,
        ],
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => [
            F::SubgroupAnd,
            F::SubgroupInclusiveAnd,
            F::SubgroupExclusiveAnd,
            F::SubgroupClusteredAnd,
        ],
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => {
            [F::SubgroupOr, F::SubgroupInclusiveOr, F::SubgroupExclusiveOr, F::SubgroupClusteredOr]
        }
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => [
            F::SubgroupXor,
            F::SubgroupInclusiveXor,
            F::SubgroupExclusiveXor,
            F::SubgroupClusteredXor,
        ],
        _ => return None,
    };
    let sign = match op {
        GroupNonUniformSMin | GroupNonUniformSMax => Sign::Signed,
        GroupNonUniformUMin | GroupNonUniformUMax => Sign::Unsigned,
        _ => Sign::Any,
    };
    Some((functions, sign))
}

/// The function that takes the same operands.
fn function(op: Spv) -> Option<BuiltinFn> {
    use Spv::*;
    Some(match op {
        GroupNonUniformElect => F::SubgroupElect,
        GroupNonUniformAll | SubgroupAllKHR => F::SubgroupAll,
        GroupNonUniformAny | SubgroupAnyKHR => F::SubgroupAny,
        GroupNonUniformAllEqual | SubgroupAllEqualKHR => F::SubgroupAllEqual,
        GroupNonUniformBroadcast => F::SubgroupBroadcast,
        GroupNonUniformBroadcastFirst | SubgroupFirstInvocationKHR => F::SubgroupBroadcastFirst,
        GroupNonUniformBallot | SubgroupBallotKHR => F::SubgroupBallot,
        GroupNonUniformInverseBallot => F::SubgroupInverseBallot,
        GroupNonUniformBallotFindLSB => F::SubgroupBallotFindLsb,
        GroupNonUniformBallotFindMSB => F::SubgroupBallotFindMsb,
        GroupNonUniformShuffle | SubgroupReadInvocationKHR => F::SubgroupShuffle,
        GroupNonUniformShuffleXor => F::SubgroupShuffleXor,
        GroupNonUniformShuffleUp => F::SubgroupShuffleUp,
        GroupNonUniformShuffleDown => F::SubgroupShuffleDown,
        GroupNonUniformQuadBroadcast => F::QuadBroadcast,
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn subgroup_operation(&mut self, mut operands: Operands<'_>) -> Built<Value> {
        let scope = self.known_number(operands.take::<1>()?[0])?;
        if scope != spv::Scope::Subgroup as u32 {
            return self.unsupported("scope", spv::Scope::from_u32(scope), scope);
        }
        if let Some((functions, sign)) = scans(operands.op) {
            return self.scan_across(&functions, sign, operands);
        }
        match operands.op {
            Spv::GroupNonUniformBallotBitCount => {
                let functions = [
                    F::SubgroupBallotBitCount,
                    F::SubgroupBallotInclusiveBitCount,
                    F::SubgroupBallotExclusiveBitCount,
                ];
                self.scan_across(&functions, Sign::Unsigned, operands)
            }
            Spv::GroupNonUniformBallotBitExtract => {
                let [ballot, invocation] = self.values(operands)?;
                let invocation = self.as_u32(invocation);
                Ok(self.emit.ballot_bit(ballot, invocation))
            }
            Spv::GroupNonUniformQuadSwap => {
                let [x, direction] = operands.all()?;
                let swaps = [F::QuadSwapX, F::QuadSwapY, F::QuadSwapDiagonal];
                let Some(&function) = swaps.get(self.known_number(direction)? as usize) else {
                    return self.refuse("the direction of a swap is 0, 1 or 2");
                };
                let x = self.value(x)?;
                Ok(self.emit.builtin(function, &[x]))
            }
            _ => self.early_subgroup_operation(operands),
        }
    }

    /// One without a scope, as the extensions before SPIR-V 1.3 have them.
    pub(super) fn early_subgroup_operation(&mut self, operands: Operands<'_>) -> Built<Value> {
        let Some(function) = function(operands.op) else {
            return self.unsupported_instruction(operands.op);
        };
        let mut args = self.value_list(operands.words)?;
        if let [_, lane] = &mut args[..] {
            *lane = self.as_u32(*lane);
        }
        Ok(self.emit.builtin(function, &args))
    }

    /// `functions` are in the order of the group operations' numbers.
    fn scan_across(
        &mut self,
        functions: &[BuiltinFn],
        sign: Sign,
        mut operands: Operands<'_>,
    ) -> Built<Value> {
        let [number, x] = operands.take()?;
        let Some(&function) = functions.get(number as usize) else {
            return self.unsupported("group operation", GroupOperation::from_u32(number), number);
        };
        let x = self.value(x)?;
        let mut args = vec![self.signed_as(x, sign)];
        for &size in operands.words {
            args.push(self.emit.module.constant(self.known_number(size)?));
        }
        Ok(self.emit.builtin(function, &args))
    }
}
