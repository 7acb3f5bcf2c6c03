use shaderpass::prelude::*;

use super::byte_place::{BytePlace, Twins, add_twins, elements};
use crate::buffers::remap_bindings::by_binding;
use crate::buffers::retype::{accesses, retire};
use crate::{SpecializePointerArguments, SplitBufferAccesses};

/// Makes each storage buffer one of `bytes`, reached by offsets that follow WGSL's layout.
///
/// HLSL's structured buffers have a layout of their own, and its byte-address buffers have none.
/// Aliased views of one buffer become one variable.
///
/// ```sir
/// %1: ptr<storage, f32, read_write> = access %points, %i, 1u
/// ```
///
/// becomes
///
/// ```sir
/// %1: u32 = mul %i, 16u
/// %2: u32 = add %1, 4u
/// %3: ptr<storage, f32, read_write> = at_byte %points, %2
/// ```
#[pass(allows(any), adds(ByteBuffers), after(SpecializePointerArguments, SplitBufferAccesses))]
pub fn address_buffers_by_byte(module: &mut Module) -> PassResult {
    let bytes = module.intern_type(TypeKind::Bytes);
    let is_storage = |space| space == AddressSpace::Storage;
    let mut twins = add_twins(module, is_storage, |_, _, old| (old != bytes).then_some(bytes));
    if twins.is_empty() {
        return Ok(());
    }
    join_views(module, &mut twins);
    let work = accesses(module, twins.keys().copied(), |_| true);
    module.rewrite_each(work, |b, inst: Inst| {
        let operands = b.operands(inst);
        let ty = b.target(*operands.first()?)?.pointee;
        let place = b.before(inst, || BytePlace::of(b, &twins, operands[0]))?;
        match (b.op(inst), b.type_kind(ty)) {
            (Op::Builtin(BuiltinFn::ArrayLength), TypeKind::Array { stride, .. }) => {
                let size = b.array_length(place.buffer);
                let room = if place.constant == 0 { size } else { b.sub(size, place.constant) };
                return Some(b.div(room, stride));
            }
            _ if b.is_aggregate(ty) => {}
            (Op::Load, _) => return Some(load(b, &place, 0, ty)),
            (Op::Store, _) => {
                store(b, &place, 0, operands[1]);
                b.remove(inst);
            }
            _ => {
                b.wrap_operand(inst, 0, |_| at_byte(b, &place, 0, ty));
                b.remove_if_unused(operands[0]);
            }
        }
        None
    });
    retire(module, |var| twins.contains_key(var))
}

/// Leaves one twin for the aliased views at each binding, which allows all that any of them does.
fn join_views(module: &mut Module, twins: &mut Twins) {
    for mut views in by_binding(module).into_values() {
        views.retain(|view| twins.contains_key(view));
        if !views.iter().any(|&view| module.attributes(view).aliased) {
            continue;
        }
        // One that can be written leads, and of those the longest array.
        let rank = |view: &&Value| {
            let to = module.target(twins[*view])?;
            Some((to.access.writes(), module.element_count(to.pointee)))
        };
        let Some(leader) = views.iter().rev().max_by_key(rank).map(|view| twins[view]) else {
            continue;
        };
        for view in views {
            let Attributes { coherent, volatile, .. } = module.attributes(view);
            module.edit_attributes(leader, |attributes| {
                attributes.coherent |= coherent;
                attributes.volatile |= volatile;
            });
            let own = twins.insert(view, leader).filter(|&own| own != leader);
            if let Some(def) = own.and_then(|own| module.def(own)) {
                module.remove(def);
            }
        }
    }
}

fn at_byte(b: &Builder<'_>, place: &BytePlace, further: u32, pointee: Type) -> Value {
    let pointer = b.target(place.buffer).map(|whole| Pointer { pointee, ..whole });
    let ty = pointer.map(|pointer| b.intern_type(TypeKind::Pointer(pointer)));
    b.value(Op::AtByte, &[place.buffer, place.offset(b, further, 1)], ty)
}

/// A matrix goes by column. Slang misplaces three lanes at a constant multiple of their size, so
/// those go by lane.
fn goes_in_parts(b: &Builder<'_>, place: &BytePlace, further: u32, ty: Type) -> bool {
    let offset = place.constant.saturating_add(further);
    let is_misplaced =
        || place.terms.is_empty() && offset > 0 && offset.is_multiple_of(b.size_of(ty));
    ty.is_matrix() || b.element_count(ty) == Some(3) && is_misplaced()
}

fn load(b: &Builder<'_>, place: &BytePlace, further: u32, ty: Type) -> Value {
    if !goes_in_parts(b, place, further, ty) {
        return b.load(at_byte(b, place, further, ty));
    }
    b.construct(ty, elements(b, ty).map(|(part, at)| load(b, place, further + at, part)))
}

fn store(b: &Builder<'_>, place: &BytePlace, further: u32, value: Value) {
    let ty = b.ty(value);
    if !goes_in_parts(b, place, further, ty) {
        return b.store(at_byte(b, place, further, ty), value);
    }
    for (index, (_, at)) in (0_u32..).zip(elements(b, ty)) {
        store(b, place, further + at, b.access(value, [index]));
    }
}
