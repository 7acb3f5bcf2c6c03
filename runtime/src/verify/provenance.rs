//! Where one number of a run came from, one step back.

use super::flow::{Flow, width};
use super::influence::rearranged;
use super::trial::Record;
use crate::arithmetic::{Datum, Place};
use crate::eval::knobs::Knob;
use crate::eval::trace::Event;
use crate::eval::{OWN, layout};
use crate::ir::{Effects, Inst, Literal, Module, Op, Scalar, Type, Value};

/// One scalar among the operands of an event.
#[derive(Clone, Copy)]
pub struct Spot {
    pub event: usize,
    pub operand: usize,
    /// Its position among the scalars of the operand.
    pub scalar: usize,
}

pub enum Provenance {
    Input(Knob),
    /// It was stored, passed, returned or rearranged.
    Copied(Spot),
    /// It is a lane of what a pure instruction gave.
    Computed {
        event: usize,
        lane: usize,
    },
    /// It comes of a texture, or of other invocations, and other operands may give another number.
    Opaque {
        event: usize,
    },
}

/// `None` for what no input decides: a constant, or the zero of a new variable.
pub fn provenance(record: &Record<'_>, spot: Spot) -> Option<Provenance> {
    let (module, events) = (record.program.module, &record.trace.events);
    let user = events[spot.event];
    let value = *module.operands(user.inst).get(spot.operand)?;
    let last_own = |test: &dyn Fn(&Event) -> bool| {
        events[..spot.event].iter().rposition(|it| it.invocation == user.invocation && test(it))
    };
    if module.is_global(value) {
        return Some(Provenance::Input(record.outputs.knob_of_override(value)?.0));
    }
    let Some(def) = module.def(value) else {
        let function = module.function_of(user.inst)?;
        let operand = module.param_slice(function).iter().position(|&it| it == value)?;
        if function == record.program.entry {
            let knobs = record.outputs.knobs_of_input(record.program, value);
            return Some(Provenance::Input(knobs.get(spot.scalar)?.0));
        }
        let event = last_own(&|it| module.op(it.inst) == Op::Call(function))?;
        return Some(Provenance::Copied(Spot { event, operand, ..spot }));
    };
    if let Op::Call(_) = module.op(def) {
        let event = last_own(&|it| it.call == Some(def))?;
        return Some(Provenance::Copied(Spot { event, operand: 0, ..spot }));
    }
    let event = last_own(&|it| it.inst == def)?;
    if module.op(def) == Op::Load {
        return loaded(record, event, module.ty(value), spot.scalar);
    }
    let mut wanted = vec![Flow::NONE; width(&record.trace.arguments(spot.event)[spot.operand])];
    *wanted.get_mut(spot.scalar)? = Flow::OPEN;
    let Some(operands) = rearranged(module.op(def), record.trace.arguments(event), &wanted) else {
        return Some(match module.op(def).effects() {
            Effects::Pure => Provenance::Computed { event, lane: spot.scalar },
            _ => Provenance::Opaque { event },
        });
    };
    operands.iter().enumerate().find_map(|(operand, flows)| {
        let scalar = flows.iter().position(|&flow| flow == Flow::OPEN)?;
        Some(Provenance::Copied(Spot { event, operand, scalar }))
    })
}

/// The offset and the type of each scalar of a type.
fn scalars_of(module: &Module, ty: Type) -> Vec<(u32, Scalar)> {
    let mut all = Vec::new();
    layout::scalars(module, ty, 0, 0, &mut |offset, scalar| {
        all.push((offset, scalar));
        Some(())
    });
    all
}

/// The type that an instruction writes, which of its arguments is the address, and which the value.
fn written_by(module: &Module, inst: Inst) -> Option<(Type, usize, usize)> {
    let pointee = |pointer: Value| module.target(pointer).map(|to| to.pointee);
    match module.op(inst) {
        Op::Store => Some((pointee(module.operands(inst)[0])?, 0, 1)),
        Op::Var => Some((pointee(module.result(inst)?)?, module.operands(inst).len(), 0)),
        _ => None,
    }
}

fn loaded(record: &Record<'_>, load: usize, ty: Type, position: usize) -> Option<Provenance> {
    let (module, events) = (record.program.module, &record.trace.events);
    let start = record.trace.arguments(load)[0].place();
    let &(offset, scalar) = scalars_of(module, ty).get(position)?;
    let place = Place { offset: start.offset.saturating_add(offset), ..start };
    for event in (0..load).rev() {
        if place.region == OWN && events[event].invocation != events[load].invocation {
            continue;
        }
        let Some((ty, address, operand)) = written_by(module, events[event].inst) else { continue };
        let written = record.trace.arguments(event)[address].place();
        if written.region == place.region
            && let Some(offset) = place.offset.checked_sub(written.offset)
            && offset < module.size_of(ty)
        {
            let scalar = scalars_of(module, ty).iter().position(|it| it.0 == offset)?;
            return Some(Provenance::Copied(Spot { event, operand, scalar }));
        }
    }
    Some(Provenance::Input(record.outputs.knob_at(&record.inputs, place, scalar)?.0))
}

/// The same value with another number at a position among its scalars.
pub fn with_scalar(datum: &Datum, mut position: usize, number: Literal) -> Datum {
    if let Datum::Lanes(..) = datum {
        let lane = |index| if index == position { number } else { datum.lane(index) };
        return Datum::of((0..datum.len()).map(lane));
    }
    let mut parts = datum.parts().to_vec();
    for part in &mut parts {
        if position < width(part) {
            *part = with_scalar(part, position, number);
            break;
        }
        position -= width(part);
    }
    Datum::Parts(parts.into())
}
