use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;
use shaderpass::limits::COPIED_INSTRUCTIONS;
use shaderpass::prelude::*;

use crate::optimize::interface::is_mention;

/// Leaves whole function variables as the only pointers that are passed, and passes no texture.
///
/// Vulkan and HLSL cannot pass a pointer into a buffer or into part of a variable. For each such
/// call the function is copied. The copy names the variable itself, and takes only the indices that
/// are not constant. A function that can be called in no other way goes, even if nothing calls it.
/// A variable that is passed twice is passed once, since HLSL would copy it twice, in and out.
/// Calls that pass on ever more parts can need more copies than any shader could hold, and past
/// `limits::COPIED_INSTRUCTIONS` that is an error.
///
/// ```wgsl
/// fn clear(p: ptr<storage, u32, read_write>) { *p = 0u; }
/// ... clear(&words[i]);
/// ```
///
/// becomes
///
/// ```wgsl
/// fn clear_1(index: u32) { words[index] = 0u; }
/// ... clear_1(i);
/// ```
#[pass(allows(any))]
pub fn specialize_pointer_arguments(module: &mut Module) -> PassResult {
    let is_needless = |module: &Module, inst| {
        let is_idle = |result| module.op(inst) == Op::Let || module.use_count(result) == 0;
        matches!(module.op(inst), Op::Let | Op::Access | Op::AtByte)
            && module
                .result(inst)
                .is_some_and(|result| is_idle(result) && is_reference(module, result))
            && !mentions_stage_io(module, inst)
    };
    for inst in module.find_where(is_needless) {
        if module.is_removed(inst) {
            continue;
        }
        let Some(result) = module.result(inst) else { continue };
        if let Some(alias) = module.view::<Let>(inst) {
            module.replace_uses(result, alias.value);
        }
        module.remove_if_unused(result);
    }

    let takes = |function, test: fn(&Module, Value) -> bool| {
        module.params(function).into_iter().any(|param| test(module, param))
    };
    let mut callees = module.functions();
    callees.retain(|&function| takes(function, is_reference));
    let originals =
        BTreeSet::from_iter(callees.iter().copied().filter(|&it| takes(it, is_beyond_function)));
    let stays = |&call: &Inst| module.function_of(call).is_some_and(|it| !originals.contains(&it));
    let calls = callees.into_iter().flat_map(|callee| module.calls_to(callee));
    let mut pending = VecDeque::from_iter(BTreeSet::from_iter(calls.filter(stays)));
    let mut variants = FxHashMap::default();
    let mut budget = None;
    while let Some(inst) = pending.pop_front() {
        let Some(call) = module.view::<Call>(inst) else { continue };
        let mut arguments = Vec::new();
        let shapes: Vec<_> =
            call.args.iter().map(|&arg| Shape::of(module, arg, &mut arguments)).collect();
        if shapes
            .iter()
            .all(|shape| shape.steps.is_empty() && matches!(shape.root, Root::Passed(_)))
        {
            continue;
        }
        let variant = match variants.entry((call.callee, shapes)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let left = budget.unwrap_or_else(|| COPIED_INSTRUCTIONS + module.inst_count());
                let variant = add_variant(module, call.callee, &new.key().1);
                let waiting = pending.len();
                pending.extend(module.walk(module.body(variant)));
                // Each step of a path becomes an operand, which costs as much as an instruction.
                let steps: usize = new.key().1.iter().map(|shape| shape.steps.len()).sum();
                budget = left.checked_sub(pending.len() - waiting + steps);
                if budget.is_none() {
                    return Err(too_many_copies(module, &call));
                }
                *new.insert(variant)
            }
        };
        let origin = module.origin(call.inst);
        let result = module.before(call.inst).with_origin(origin).call(variant, arguments);
        if let Some((old, new)) = call.result.zip(result) {
            module.move_name(old, new);
            module.copy_precision(old, new);
            module.replace_uses(old, new);
        }
        module.remove(call.inst);
        for argument in call.args {
            module.remove_if_unused(argument);
        }
    }
    for function in originals {
        module.remove_function(function);
    }
    Ok(())
}

fn too_many_copies(module: &Module, call: &Call) -> PassError {
    let message = format!(
        "copying `{}` for each place that its pointers lead to takes more than the limit of \
         {COPIED_INSTRUCTIONS} instructions",
        module.function_name(call.callee)
    );
    module.diagnose(call.inst, message).note("pass the values, or whole variables, instead").into()
}

/// Such a mention keeps an input that nothing reads in its entry point's interface.
fn mentions_stage_io(module: &Module, inst: Inst) -> bool {
    let is_io = |to: Pointer| matches!(to.space, AddressSpace::Input | AddressSpace::Output);
    is_mention(module, inst) && module.target(module.operands(inst)[0]).is_some_and(is_io)
}

fn is_reference(module: &Module, value: Value) -> bool {
    module.target(value).is_some() || module.is_handle(module.ty(value))
}

/// Whether a value refers to anything but a function's variable.
fn is_beyond_function(module: &Module, value: Value) -> bool {
    is_reference(module, value)
        && module.target(value).is_none_or(|to| to.space != AddressSpace::Function)
}

/// What a variant knows of one argument.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    root: Root,
    steps: Vec<Step>,
}

/// What an argument is part of.
#[derive(PartialEq, Eq, Hash)]
enum Root {
    Global(Value),
    Passed(Type),
    /// A variable that is passed already, in this position.
    Repeated(usize),
}

#[derive(PartialEq, Eq, Hash)]
enum Step {
    Constant(Value),
    Passed(Type),
}

impl Shape {
    /// Also adds to `passed` what the call must still pass.
    fn of(module: &Module, argument: Value, passed: &mut Vec<Value>) -> Self {
        let is_reference = is_reference(module, argument);
        let (root, path) =
            if is_reference { module.access_path(argument) } else { (argument, Vec::new()) };
        let earlier = || passed.iter().position(|&other| other == root);
        let kind = match is_reference.then(earlier).flatten() {
            _ if is_reference && module.is_global(root) => Root::Global(root),
            Some(position) => Root::Repeated(position),
            None => {
                passed.push(root);
                Root::Passed(module.ty(root))
            }
        };
        passed.extend(path.iter().filter(|&&index| !module.is_constant(index)));
        let step = |index| {
            if module.is_constant(index) {
                Step::Constant(index)
            } else {
                Step::Passed(module.ty(index))
            }
        };
        Self { root: kind, steps: path.into_iter().map(step).collect() }
    }
}

fn add_variant(module: &mut Module, original: Function, shapes: &[Shape]) -> Function {
    let (name, result) = (module.function_name(original).to_owned(), module.result_type(original));
    let variant = module.add_function(&name, result);
    let b = module.at_start(variant);
    let rebuild = |(shape, param): (&Shape, Value)| {
        let root = match shape.root {
            Root::Global(var) => var,
            Root::Passed(ty) => b.add_param(variant, &b.name(param).unwrap_or_default(), ty),
            Root::Repeated(position) => b.params(variant)[position],
        };
        let path = shape.steps.iter().map(|step| match *step {
            Step::Constant(index) => index,
            Step::Passed(ty) => b.add_param(variant, "index", ty),
        });
        b.access(root, path)
    };
    let arguments: Vec<_> = shapes.iter().zip(b.params(original)).map(rebuild).collect();
    module.copy_body(original, variant, &arguments);
    for argument in arguments {
        module.remove_if_unused(argument);
    }
    variant
}
