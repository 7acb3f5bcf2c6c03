//! Finding the input variable that `interpolateAt*` is for.
//!
//! The IR gives those builtins a value, and SPIR-V a pointer to the input. By the time that inputs
//! are variables, the value has gone through a call, and perhaps a struct or a private variable.

use shaderpass::prelude::*;

/// The same call on a new load of the input, or `None` if the operand does not come from one.
pub fn on_input_variable(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    let call_on = |x: Value| {
        let args = [&[x], &call.args[1..]].concat();
        b.operand(b.builtin(call.function, args))
    };
    if b.def_as::<Load>(call.args[0]).is_some_and(|load| is_input(b, load.pointer)) {
        return None;
    }
    // Each lane is interpolated by itself, so lanes can be picked afterwards.
    let mut picks = Vec::new();
    let mut whole = call.args[0];
    while let Some((def, vector)) = picked_from(b, whole) {
        picks.push(def);
        whole = vector;
    }
    let (input, path) = source(b, whole, b.function()?)?;
    let input = b.load(b.access(input.0, input.1));
    let mut result = b.access(call_on(input), path);
    for pick in picks.into_iter().rev() {
        let operands = [&[result], &b.operands(pick)[1..]].concat();
        result = b.value(b.op(pick), &operands, None);
    }
    Some(result)
}

fn is_input(b: &Builder<'_>, pointer: Value) -> bool {
    b.target(pointer).is_some_and(|to| to.space == AddressSpace::Input)
}

/// The instruction that picks a value from the lanes of a vector, and that vector.
fn picked_from(b: &Builder<'_>, value: Value) -> Option<(Inst, Value)> {
    let def = b.def(value)?;
    let vector = *b.operands(def).first()?;
    let picks = matches!(b.op(def), Op::Swizzle(_) | Op::Access) && b.ty(vector).is_vector();
    picks.then_some((def, vector))
}

/// An input variable, and the path in it to a scalar or a vector.
type Input = (Value, Vec<Value>);

/// Follows a value of a function back to an input, and returns that with the lane, if it is one.
fn source(
    b: &Builder<'_>,
    mut value: Value,
    mut function: Function,
) -> Option<(Input, Vec<Value>)> {
    // The constant indices that lead from `value` to what is asked for, the last one first.
    let mut path = Vec::new();
    let mut visited = rustc_hash::FxHashSet::default();
    while visited.insert(value) {
        let Some(def) = b.def(value) else {
            let position = b.params(function).iter().position(|&param| param == value)?;
            let &[call] = &b.calls_to(function)[..] else { return None };
            (value, function) = (b.operands(call)[position], b.function_of(call)?);
            continue;
        };
        let operands = b.operands(def);
        match b.op(def) {
            Op::Let => value = operands[0],
            Op::Access => {
                path.extend(operands[1..].iter().rev());
                value = operands[0];
            }
            Op::Construct if !b.ty(value).is_vector() => {
                value = *operands.get(b.as_index(path.pop()?)? as usize)?;
            }
            Op::Load => {
                let (var, inner) = b.access_path(operands[0]);
                path.extend(inner.into_iter().rev());
                if is_input(b, var) {
                    return split_at_lane(b, var, path);
                }
                let store = only_store(b, var)?;
                (value, function) = (store.value, b.function_of(store.inst)?);
            }
            _ => return None,
        }
    }
    None
}

fn split_at_lane(b: &Builder<'_>, var: Value, mut path: Vec<Value>) -> Option<(Input, Vec<Value>)> {
    if !path.iter().all(|&index| b.is_constant(index)) {
        return None;
    }
    let (mut ty, mut outer) = (b.target(var)?.pointee, Vec::new());
    while ty.as_lanes().is_none() {
        let index = path.pop()?;
        ty = b.element_type(ty, b.as_index(index)?)?;
        outer.push(index);
    }
    Some(((var, outer), path))
}

/// The store to a variable, if it has just one, which sets all of it and is in no `if` or loop.
fn only_store(b: &Builder<'_>, var: Value) -> Option<Store> {
    b.def_as::<Var>(var)?;
    let (mut stores, mut pointers) = (Vec::new(), vec![var]);
    while let Some(pointer) = pointers.pop() {
        for Use { inst, .. } in b.uses(pointer) {
            match b.op(inst) {
                Op::Load => {}
                Op::Access => pointers.extend(b.result(inst)),
                Op::Store if pointer == var => stores.extend(b.view::<Store>(inst)),
                _ => return None,
            }
        }
    }
    let [store] = stores[..] else { return None };
    b.owner(b.block_of(store.inst)).is_none().then_some(store)
}
