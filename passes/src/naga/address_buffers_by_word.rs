use shaderpass::Diagnostic;
use shaderpass::prelude::*;

use crate::AddressBuffersByByte;

/// Makes each buffer of `bytes` an array of `u32`, from which loads pick their lanes.
///
/// GLSL ES cannot state an offset, so a storage buffer whose layout is not `std430` goes this way.
/// Only lanes of 32 bits are supported, and no signed minimum or maximum of an atomic.
#[pass(allows(any), removes(ByteBuffers), after(AddressBuffersByByte))]
pub fn address_buffers_by_word(module: &mut Module) -> PassResult {
    for var in module.globals() {
        if module.target(var).is_none_or(|to| module.type_kind(to.pointee) != TypeKind::Bytes) {
            continue;
        }
        let users = module.uses(var);
        let is_to_atomic = |user: &Use| {
            let to = module.result(user.inst).and_then(|pointer| module.target(pointer));
            to.is_some_and(|to| matches!(module.type_kind(to.pointee), TypeKind::Atomic(_)))
        };
        let is_atomic = users.iter().any(is_to_atomic);
        let word = if is_atomic { module.atomic_type(Scalar::U32) } else { Type::U32 };
        let words = module.array_type(word, ArrayLength::Runtime);
        module.set_variable_type(var, words);
        module.rewrite_each(users.iter().map(|it| it.inst).collect(), |b, call: BuiltinCall| {
            Some(b.mul(call.result?, 4))
        });
        for Use { inst, .. } in users {
            let (Op::AtByte, Some(pointer)) = (module.op(inst), module.result(inst)) else {
                continue;
            };
            let offset = module.operands(inst)[1];
            let first = module.before(inst).shr(offset, 2);
            for Use { inst: user, .. } in module.uses(pointer) {
                if go_by_word(&module.before(user), user, var, first, is_atomic).is_none() {
                    let message = "this access cannot be made of 32-bit words";
                    return Err(Diagnostic::new(message)
                        .at(module.source(), module.origin(user), "")
                        .into());
                }
            }
            module.remove(inst);
        }
    }
    Ok(())
}

/// Replaces a load, a store or an atomic at the word `first`.
fn go_by_word(
    b: &Builder<'_>,
    inst: Inst,
    words: Value,
    first: Value,
    is_atomic: bool,
) -> Option<()> {
    use BuiltinFn::{AtomicMax, AtomicMin};
    let (op, operands) = (b.op(inst), b.operands(inst));
    let ty = b.target(operands[0])?.pointee;
    let (scalar, lanes) = match b.type_kind(ty) {
        TypeKind::Atomic(scalar) if scalar.is_integer() => (scalar, 1),
        _ => ty.as_lanes()?,
    };
    if scalar.size() != 4
        || scalar == Scalar::I32 && matches!(op, Op::Builtin(AtomicMin | AtomicMax))
    {
        return None;
    }
    let word = |lane: u32| b.access(words, [if lane == 0 { first } else { b.add(first, lane) }]);
    let bits = |value| b.bitcast(value, b.ty(value).with_scalar(Scalar::U32));
    let new = match op {
        Op::Load => {
            let read =
                |lane| if is_atomic { b.atomic_load(word(lane)) } else { b.load(word(lane)) };
            let all = match lanes {
                1 => read(0),
                _ => b.construct(Type::vector(Scalar::U32, lanes), (0..lanes).map(read)),
            };
            Some(b.bitcast(all, ty))
        }
        Op::Store => {
            let all = bits(operands[1]);
            for lane in 0..lanes {
                let part = b.access(all, (lanes > 1).then_some(lane));
                if is_atomic { b.atomic_store(word(lane), part) } else { b.store(word(lane), part) }
            }
            None
        }
        Op::Builtin(_) => {
            let mut args = vec![word(0)];
            args.extend(operands[1..].iter().map(|&arg| bits(arg)));
            let new = b.result(b.emit(op, &args, None));
            new.zip(b.result(inst)).map(|(new, old)| match b.ty(old) {
                wanted if wanted.is_scalar() => b.bitcast(new, wanted),
                wanted => {
                    let found = b.bitcast(b.access(new, [0_u32]), scalar.into());
                    b.construct(wanted, [found, b.access(new, [1_u32])])
                }
            })
        }
        _ => return None,
    };
    if let Some((old, new)) = b.result(inst).zip(new) {
        b.replace_uses(old, new);
    }
    b.remove(inst);
    Some(())
}
