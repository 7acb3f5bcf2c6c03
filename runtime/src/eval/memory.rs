//! Loads, stores, atomics and addresses.

use std::collections::BTreeMap;

use super::dispatch::Machine;
use super::inputs::binding_count;
use super::invocation::Invocation;
use super::program::OWN;
use super::{Trap, layout};
use crate::arithmetic::{Datum, Place, binary, compute};
use crate::internals::Combiner;
use crate::ir::{ArrayLength, BinaryOp, BuiltinFn, Literal, Op, Scalar, Type, TypeKind};

/// The region of workgroup memory. Each buffer's comes after it.
pub const WORKGROUP: u32 = 0;

#[derive(Default)]
pub struct Region {
    pub bytes: Vec<u8>,
    /// In a buffer: the type of each scalar that was written.
    pub written: BTreeMap<u32, Scalar>,
}

impl Machine<'_, '_> {
    /// An index, clamped into range as `clamp_indices` does it.
    pub(super) fn clamp(&mut self, index: i128, count: u32) -> u32 {
        if !(0..count.into()).contains(&index) {
            self.strays.insert((index as u32, count));
        }
        (index as u32).min(count.saturating_sub(1))
    }

    fn scalar_at(
        &mut self,
        own: &Invocation,
        Place { region, offset }: Place,
        scalar: Scalar,
    ) -> Literal {
        let bytes = self.regions.get(region as usize).map_or(&own.memory, |it| &it.bytes);
        layout::read(bytes, offset, scalar).unwrap_or_else(|| {
            self.strays.insert((offset, 0));
            Literal::zero(scalar)
        })
    }

    pub(super) fn load(&mut self, own: &Invocation, place: Place, ty: Type) -> Datum {
        let module = self.program.module;
        let at = |offset: u32| Place { offset: place.offset.saturating_add(offset), ..place };
        match module.type_kind(ty) {
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => {
                self.scalar_at(own, place, scalar).into()
            }
            TypeKind::Vector(scalar, lanes) => Datum::of(
                (0..lanes).map(|lane| self.scalar_at(own, at(lane * scalar.size()), scalar)),
            ),
            _ => {
                let parts = (0..module.element_count(ty).unwrap_or(0)).filter_map(|index| {
                    module.element_type(ty, index).zip(module.element_offset(ty, index))
                });
                Datum::Parts(parts.map(|(part, offset)| self.load(own, at(offset), part)).collect())
            }
        }
    }

    pub(super) fn store(&mut self, own: &mut Invocation, place: Place, ty: Type, value: &Datum) {
        let module = self.program.module;
        let is_buffer = !matches!(place.region, OWN | WORKGROUP);
        if is_buffer && own.is_helper {
            return;
        }
        for (index, part) in (0..).zip(value.parts()) {
            let offset = place.offset.saturating_add(module.element_offset(ty, index).unwrap_or(0));
            let ty = module.element_type(ty, index).unwrap_or(Type::INVALID);
            self.store(own, Place { offset, ..place }, ty, part);
        }
        for (index, lane) in (0..).zip(value.lanes()) {
            let offset = place.offset.saturating_add(index * lane.scalar().size());
            let region = self.regions.get_mut(place.region as usize);
            match layout::write(region.map_or(&mut own.memory, |it| &mut it.bytes), offset, lane) {
                None => _ = self.strays.insert((offset, 0)),
                Some(()) if is_buffer => {
                    _ = self.regions[place.region as usize].written.insert(offset, lane.scalar())
                }
                Some(()) => {}
            }
        }
    }

    /// The number of parts of what a place holds. That of `bytes` is its size.
    pub(super) fn count(&self, place: Place, ty: Type) -> u32 {
        let (module, region) = (self.program.module, self.regions.get(place.region as usize));
        let size = region.map_or(0, |region| region.bytes.len());
        match module.type_kind(ty) {
            TypeKind::Array { length: ArrayLength::Override(value), .. } => {
                self.shared(value).int() as u32
            }
            TypeKind::BindingArray { .. } => binding_count(module, ty),
            TypeKind::Bytes => size as u32,
            _ => layout::count(module, ty, place.offset, size),
        }
    }

    /// A part of a value, or the place of a part. `ty` is the type of the first operand.
    pub(super) fn access(&mut self, ty: Type, operands: &[Datum]) -> Option<Datum> {
        let (module, (whole, path)) = (self.program.module, operands.split_first()?);
        let &Datum::Place(mut place) = whole else {
            return (1..).zip(path).try_fold(whole.clone(), |it, (operand, index)| {
                it.part(self.clamp_operand(operand, index.int(), it.len() as u32) as usize)
            });
        };
        let (is_pointer, mut ty) =
            module.as_pointer(ty).map_or((false, ty), |to| (true, to.pointee));
        for (operand, index) in (1..).zip(path) {
            let index = self.clamp_operand(operand, index.int(), self.count(place, ty));
            match module.element_offset(ty, index) {
                Some(offset) => place.offset = place.offset.saturating_add(offset),
                None if is_pointer => place.region += index,
                None => place.offset += index,
            }
            ty = module.element_type(ty, index)?;
        }
        Some(Datum::Place(place))
    }

    /// A helper's operations on a buffer give zero, and claim success, as after `defer_discard`.
    pub(super) fn atomic(
        &mut self,
        own: &mut Invocation,
        function: BuiltinFn,
        args: &[Datum],
        ty: Type,
    ) -> Option<Datum> {
        let place = args.first()?.place();
        let old = self.load(own, place, ty);
        let Some(value) = args[1..].last() else { return Some(old) };
        let is_idle = own.is_helper && place.region != WORKGROUP;
        let result = if is_idle { Literal::zero(old.lane(0).scalar()).into() } else { old.clone() };
        if function == BuiltinFn::AtomicCompareExchangeWeak {
            let matches = old.lane(0) == args[1].lane(0);
            if matches {
                self.store(own, place, ty, value);
            }
            return Some(Datum::Parts([result, Literal::from(matches || is_idle).into()].into()));
        }
        self.store(own, place, ty, &updated(function, &old, value)?);
        Some(result)
    }

    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Trap> {
        self.steps += steps;
        if self.steps > self.inputs.steps { Err(Trap::OutOfSteps) } else { Ok(()) }
    }
}

/// What an atomic operation or a store leaves, unless it compares first.
pub fn updated(function: BuiltinFn, old: &Datum, new: &Datum) -> Option<Datum> {
    use BuiltinFn::*;
    let combiner = match function {
        AtomicStore | AtomicExchange | TextureStore | TextureAtomicExchange => {
            return Some(new.clone());
        }
        AtomicSub => return binary(BinaryOp::Sub, old, new),
        AtomicAdd | TextureAtomicAdd | TextureAtomicFetchAdd => Combiner::Add,
        AtomicMin | TextureAtomicMin | TextureAtomicFetchMin => Combiner::Min,
        AtomicMax | TextureAtomicMax | TextureAtomicFetchMax => Combiner::Max,
        AtomicAnd | TextureAtomicAnd | TextureAtomicFetchAnd => Combiner::And,
        AtomicOr | TextureAtomicOr | TextureAtomicFetchOr => Combiner::Or,
        AtomicXor | TextureAtomicXor | TextureAtomicFetchXor => Combiner::Xor,
        _ => return None,
    };
    combine(combiner, old, new)
}

/// One step of a reduction.
pub fn combine(combiner: Combiner, old: &Datum, new: &Datum) -> Option<Datum> {
    let builtin =
        |function| compute(Op::Builtin(function), &[old.clone(), new.clone()], Type::INVALID);
    let operator = match combiner {
        Combiner::Min => return builtin(BuiltinFn::Min),
        Combiner::Max => return builtin(BuiltinFn::Max),
        Combiner::Add => BinaryOp::Add,
        Combiner::Mul => BinaryOp::Mul,
        Combiner::And => BinaryOp::BitAnd,
        Combiner::Or => BinaryOp::BitOr,
        Combiner::Xor => BinaryOp::BitXor,
    };
    binary(operator, old, new)
}
