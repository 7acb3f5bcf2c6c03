//! Barriers, fences and atomics.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, MemorySemantics as Memory, Op as Spv, Scope};

use super::Writer;
use super::operators::by_kind;

/// The invocations that a barrier or a fence is for, and the memory that it orders.
#[inline]
fn reach(function: F) -> Option<(Scope, Memory)> {
    Some(match function {
        F::WorkgroupBarrier | F::WorkgroupFence => (Scope::Workgroup, Memory::WORKGROUP_MEMORY),
        F::StorageBarrier => (Scope::Workgroup, Memory::UNIFORM_MEMORY),
        F::TextureBarrier => (Scope::Workgroup, Memory::IMAGE_MEMORY),
        F::StorageFence => (Scope::Device, Memory::UNIFORM_MEMORY),
        F::TextureFence => (Scope::Device, Memory::IMAGE_MEMORY),
        F::SubgroupBarrier | F::SubgroupFence => {
            (Scope::Subgroup, Memory::WORKGROUP_MEMORY | Memory::UNIFORM_MEMORY)
        }
        _ => return None,
    })
}

/// Whether an instruction orders the accesses to buffers or textures.
#[inline]
pub fn orders_resources(op: Op) -> bool {
    let Op::Builtin(function) = op else { return false };
    reach(function).is_some_and(|(_, memory)| memory != Memory::WORKGROUP_MEMORY)
}

impl Writer<'_> {
    pub(super) fn barrier(&mut self, function: F) -> Option<u32> {
        let module = self.module;
        let (mut scope, mut memory) = reach(function)?;
        if scope == Scope::Subgroup {
            self.asm.require(Cap::GroupNonUniform);
            memory.set(Memory::IMAGE_MEMORY, self.has_writable_texture);
        }
        // Only a compute shader may name the workgroup, but any may have this fence.
        let is_drawn = |&entry: &Function| module.stage(entry) != Some(Stage::Compute);
        if function == F::WorkgroupFence && module.entry_points().iter().any(is_drawn) {
            scope = Scope::Device;
        }
        let scope = self.literal(scope as u32);
        let semantics = self.literal((memory | Memory::ACQUIRE_RELEASE).bits());
        if function.family() == Family::Barrier {
            self.code(Spv::ControlBarrier, &[scope, scope, semantics]);
        } else {
            self.code(Spv::MemoryBarrier, &[scope, semantics]);
        }
        Some(0)
    }

    pub(super) fn memory_atomic(&mut self, call: &BuiltinCall, ty: Type) -> Option<u32> {
        let ids = self.ids(&call.args);
        let to = self.module.target(call.args[0])?;
        let TypeKind::Atomic(scalar) = self.module.type_kind(to.pointee) else { return None };
        let scope =
            if to.space == AddressSpace::Workgroup { Scope::Workgroup } else { Scope::Device };
        let old = self.atomic(call.function, &ids, scalar, scope)?;
        if call.function != F::AtomicCompareExchangeWeak {
            return Some(old);
        }
        let exchanged = self.compute(Spv::IEqual, Type::BOOL, &[old, ids[1]]);
        Some(self.compute(Spv::CompositeConstruct, ty, &[old, exchanged]))
    }

    /// `ids` are the pointer and the values. Returns the id of the old value.
    pub(super) fn atomic(
        &mut self,
        function: F,
        ids: &[u32],
        scalar: Scalar,
        scope: Scope,
    ) -> Option<u32> {
        let op = atomic_instruction(function, scalar)?;
        if scalar.size() == 8 {
            self.asm.require(Cap::Int64Atomics);
        }
        let relaxed = self.literal(Memory::empty().bits());
        let mut operands = [&[ids[0], self.literal(scope as u32), relaxed], &ids[1..]].concat();
        match op {
            Spv::AtomicStore => {
                self.code(op, &operands);
                return Some(0);
            }
            Spv::AtomicCompareExchange => {
                operands.splice(3.., [relaxed, ids[2], ids[1]]);
            }
            Spv::AtomicFAddEXT => {
                self.asm.require(Cap::AtomicFloat32AddEXT);
                if function == F::AtomicSub {
                    operands[3] = self.compute(Spv::FNegate, scalar.into(), &[ids[1]]);
                }
            }
            _ => {}
        }
        Some(self.compute(op, scalar.into(), &operands))
    }
}

fn atomic_instruction(function: F, scalar: Scalar) -> Option<Spv> {
    let integers = |signed, unsigned| by_kind(scalar, None, Some(signed), Some(unsigned));
    let bits = |op| integers(op, op);
    match function {
        F::AtomicLoad => Some(Spv::AtomicLoad),
        F::AtomicStore => Some(Spv::AtomicStore),
        F::AtomicExchange | F::TextureAtomicExchange => Some(Spv::AtomicExchange),
        F::AtomicCompareExchangeWeak | F::TextureAtomicCompareExchange => {
            bits(Spv::AtomicCompareExchange)
        }
        F::AtomicAdd | F::TextureAtomicAdd | F::TextureAtomicFetchAdd => {
            Some(by_kind(scalar, Spv::AtomicFAddEXT, Spv::AtomicIAdd, Spv::AtomicIAdd))
        }
        F::AtomicSub => Some(by_kind(scalar, Spv::AtomicFAddEXT, Spv::AtomicISub, Spv::AtomicISub)),
        F::AtomicMin | F::TextureAtomicMin | F::TextureAtomicFetchMin => {
            integers(Spv::AtomicSMin, Spv::AtomicUMin)
        }
        F::AtomicMax | F::TextureAtomicMax | F::TextureAtomicFetchMax => {
            integers(Spv::AtomicSMax, Spv::AtomicUMax)
        }
        F::AtomicAnd | F::TextureAtomicAnd | F::TextureAtomicFetchAnd => bits(Spv::AtomicAnd),
        F::AtomicOr | F::TextureAtomicOr | F::TextureAtomicFetchOr => bits(Spv::AtomicOr),
        F::AtomicXor | F::TextureAtomicXor | F::TextureAtomicFetchXor => bits(Spv::AtomicXor),
        _ => None,
    }
}
