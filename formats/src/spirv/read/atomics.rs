//! Atomic operations and barriers.
//!
//! The IR's atomics are relaxed, at the widest scope that their memory has. An ordering becomes
//! fences around the operation.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;
use spv::{MemorySemantics as Semantics, Op as Spv};

use super::Reader;
use super::arithmetic::Sign;
use super::ids::Item;
use super::words::Operands;
use crate::vulkan::{Built, Memory, Scope};

const BOTH_WAYS: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);

/// The function for memory and the one for a texel, and the sign that they take.
fn functions(op: Spv) -> Option<(BuiltinFn, BuiltinFn, Sign)> {
    use Spv::*;
    Some(match op {
        AtomicLoad => (F::AtomicLoad, F::TextureAtomicFetchOr, Sign::Any),
        AtomicStore => (F::AtomicStore, F::TextureAtomicExchange, Sign::Any),
        AtomicExchange => (F::AtomicExchange, F::TextureAtomicExchange, Sign::Any),
        // The IR's may fail for no reason, but no writer makes use of that.
        AtomicCompareExchange | AtomicCompareExchangeWeak => {
            (F::AtomicCompareExchangeWeak, F::TextureAtomicCompareExchange, Sign::Any)
        }
        AtomicIAdd | AtomicIIncrement | AtomicFAddEXT => {
            (F::AtomicAdd, F::TextureAtomicFetchAdd, Sign::Any)
        }
        AtomicISub | AtomicIDecrement => (F::AtomicSub, F::TextureAtomicFetchAdd, Sign::Any),
        AtomicSMin => (F::AtomicMin, F::TextureAtomicFetchMin, Sign::Signed),
        AtomicUMin => (F::AtomicMin, F::TextureAtomicFetchMin, Sign::Unsigned),
        AtomicSMax => (F::AtomicMax, F::TextureAtomicFetchMax, Sign::Signed),
        AtomicUMax => (F::AtomicMax, F::TextureAtomicFetchMax, Sign::Unsigned),
        AtomicAnd => (F::AtomicAnd, F::TextureAtomicFetchAnd, Sign::Any),
        AtomicOr => (F::AtomicOr, F::TextureAtomicFetchOr, Sign::Any),
        AtomicXor => (F::AtomicXor, F::TextureAtomicFetchXor, Sign::Any),
        _ => return None,
    })
}

impl Reader<'_> {
    /// Gives `None` for one invocation alone.
    fn memory_scope(&self, id: u32) -> Built<Option<Scope>> {
        let number = self.known_number(id)?;
        match spv::Scope::from_u32(number) {
            Some(spv::Scope::Invocation) => Ok(None),
            Some(spv::Scope::Subgroup) => Ok(Some(Scope::Subgroup)),
            Some(spv::Scope::Workgroup) => Ok(Some(Scope::Workgroup)),
            Some(spv::Scope::Device | spv::Scope::QueueFamily) => Ok(Some(Scope::Device)),
            other => self.unsupported("scope", other, number),
        }
    }

    fn semantics(&self, id: u32) -> Built<Semantics> {
        let number = self.known_number(id)?;
        Semantics::from_bits(number)
            .map_or_else(|| self.unsupported("memory ordering", None::<()>, number), Ok)
    }

    /// Vulkan gives the other kinds of memory no meaning in these stages.
    fn ordered_memory(&self, scope: u32, semantics: Semantics) -> Built<Memory> {
        let scope = self.memory_scope(scope)?;
        let orders = |kind| scope.is_some() && semantics.contains(kind);
        Ok(Memory {
            scope: scope.unwrap_or(Scope::Subgroup),
            workgroup: orders(Semantics::WORKGROUP_MEMORY),
            buffers: orders(Semantics::UNIFORM_MEMORY),
            images: orders(Semantics::IMAGE_MEMORY),
        })
    }

    pub(super) fn barrier(&mut self, mut operands: Operands<'_>) -> Built<()> {
        let waiting = match operands.op {
            Spv::ControlBarrier => self.memory_scope(operands.take::<1>()?[0])?,
            _ => None,
        };
        let [scope, semantics] = operands.all()?;
        let memory = self.ordered_memory(scope, self.semantics(semantics)?)?;
        match waiting {
            Some(Scope::Device) => return self.refuse("a barrier cannot make a whole device wait"),
            Some(waiting) => self.emit.barrier(waiting, memory),
            None => self.emit.fence(memory),
        }
        Ok(())
    }

    /// Returns the old value, which a store to memory does not have.
    pub(super) fn atomic(&mut self, mut operands: Operands<'_>) -> Built<Option<Value>> {
        let op = operands.op;
        let Some((function, on_texel, sign)) = functions(op) else {
            return self.unsupported_instruction(op);
        };
        let [pointer, scope, semantics] = operands.take()?;
        let mut semantics = self.semantics(semantics)?;
        if function == F::AtomicCompareExchangeWeak {
            semantics |= self.semantics(operands.take::<1>()?[0])?;
        }
        let mut memory = self.ordered_memory(scope, semantics)?;
        let (target, scalar) = match self.item(pointer)? {
            texel @ Item::Texel([image, ..]) => {
                memory.images = true;
                (texel, self.emit.texture_of(image)?.scalar())
            }
            Item::Pointer(place) => {
                let pointer = self.emit.scalar_pointer(place)?;
                let is_shared = self
                    .emit
                    .module
                    .target(pointer)
                    .is_some_and(|to| to.space == AddressSpace::Workgroup);
                memory.workgroup |= is_shared;
                memory.buffers |= !is_shared;
                (Item::Value(pointer), self.emit.pointee(pointer).scalar().unwrap_or(Scalar::Bool))
            }
            _ => return self.not_a(pointer, "a pointer"),
        };
        if sign != Sign::Any && (sign == Sign::Signed) != scalar.is_signed() {
            return self.refuse(format!("`Op{op:?}` on memory of the other sign is not supported"));
        }
        let mut args = self.atomic_arguments(operands, scalar)?;
        if semantics.intersects(BOTH_WAYS | Semantics::RELEASE) {
            self.emit.fence(memory);
        }
        let old = match target {
            Item::Texel([image, coords, sample]) => {
                if function == F::AtomicLoad {
                    args.push(self.emit.module.zero(scalar.into()));
                } else if let (F::AtomicSub, [amount]) = (function, &mut args[..]) {
                    let zero = self.emit.module.zero(scalar.into());
                    *amount = self.emit.binary(BinaryOp::Sub, zero, *amount);
                }
                Some(self.emit.texel_atomic(on_texel, image, coords, Some(sample), &args)?)
            }
            Item::Value(pointer) => self.emit.atomic(function, pointer, &args),
            _ => None,
        };
        if semantics.intersects(BOTH_WAYS | Semantics::ACQUIRE) {
            self.emit.fence(memory);
        }
        Ok(old)
    }

    fn atomic_arguments(
        &mut self,
        operands: Operands<'_>,
        scalar: Scalar,
    ) -> Built<SmallVec<[Value; 8]>> {
        let mut args = self.value_list(operands.words)?;
        if matches!(operands.op, Spv::AtomicIIncrement | Spv::AtomicIDecrement) {
            args.push(self.emit.number(scalar.into(), 1));
        }
        // An exchange gives the new value first, and the IR the expected one.
        args.reverse();
        for arg in &mut args {
            *arg = self.emit.with_sign(*arg, scalar.is_signed());
        }
        Ok(args)
    }
}
