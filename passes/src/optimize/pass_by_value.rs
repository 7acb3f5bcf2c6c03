use shaderpass::prelude::*;

/// Passes a value in place of a pointer to a function variable that the callee only reads.
///
/// glslang passes every argument by pointer, which hides its value from the other optimizations.
/// What holds an array stays behind its pointer, since a copy may cost more.
#[pass(allows(any))]
pub fn pass_by_value(module: &mut Module, calls: &CallGraph) {
    let holds_array =
        module.types_holding(|ty| matches!(module.type_kind(ty), TypeKind::Array { .. }));
    // A callee goes first, so that a pointer that is only handed on is only loaded by then.
    for &function in calls.callees_first() {
        for (index, param) in module.params(function).into_iter().enumerate() {
            let Some(Pointer { space: AddressSpace::Function, pointee, .. }) = module.target(param)
            else {
                continue;
            };
            let callers = module.calls_to(function);
            let is_small = module.is_constructible(pointee) && !holds_array[pointee];
            let is_alone = |&call: &Inst| !may_be_aliased(module, call, index);
            if !is_small
                || callers.is_empty()
                || !is_only_read(module, param)
                || !callers.iter().all(is_alone)
            {
                continue;
            }
            let uses = module.uses(param);
            module.set_param_type(param, pointee);
            let copy = module.at_start(function).var("", param);
            for Use { inst, index } in uses {
                module.set_operand(inst, index, copy);
            }
            for call in callers {
                let b = module.before(call);
                b.wrap_operand(call, index, |pointer| b.load(pointer));
            }
        }
    }
}

fn is_only_read(module: &Module, pointer: Value) -> bool {
    let mut pointers = vec![pointer];
    while let Some(pointer) = pointers.pop() {
        for Use { inst, .. } in module.uses(pointer) {
            match module.op(inst) {
                Op::Load => {}
                Op::Access | Op::Let => pointers.extend(module.result(inst)),
                _ => return false,
            }
        }
    }
    true
}

/// Whether another argument of a call may point into the same variable as this one.
fn may_be_aliased(module: &Module, call: Inst, index: usize) -> bool {
    let args = module.operands(call);
    let root = |arg| module.access_path(arg).0;
    let is_param = |value| module.def(value).is_none();
    let own = root(args[index]);
    for (other, &arg) in args.iter().enumerate() {
        if other != index && module.target(arg).is_some() {
            let other = root(arg);
            if other == own || is_param(other) && is_param(own) {
                return true;
            }
        }
    }
    false
}
