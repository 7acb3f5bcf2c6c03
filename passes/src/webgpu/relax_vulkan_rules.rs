use std::collections::BTreeMap;

use shaderpass::analysis::UniformityViolation;
use shaderpass::prelude::*;

use super::binding_change::BindingChange;
use crate::{SubstituteOverrides, specialize_pointer_arguments};

/// Settles what Vulkan lets a shader say or do and WGSL does not, and returns the buffers that
/// become read-only.
///
/// - Derivatives and subgroup operations in control flow that may not be uniform are allowed by a
///   diagnostic filter, with a remark at each. They then behave as in Vulkan.
/// - A storage buffer that nothing writes becomes read-only if a vertex or fragment stage uses it,
///   or if a barrier may depend on what it holds.
/// - `precise`, `coherent`, `volatile`, an early depth test that is a hint, and `invariant` on
///   anything but the position are dropped, with a warning where results could differ.
/// - An override that sizes an array is frozen, with a warning, unless that array is a whole
///   workgroup variable.
/// - A `debugPrintf` is dropped, with a warning. `printf_to_buffer` before the port keeps it.
#[pass(changes_behavior)]
pub fn relax_vulkan_rules(module: &mut Module) -> PassResult<Vec<BindingChange>> {
    freeze_array_lengths(module)?;
    drop_qualifiers(module);
    for call in module.find_where(|it, inst| matches!(it.op(inst), Op::DebugPrintf(_))) {
        module.warn(call, "this is dropped; `printf_to_buffer`, before the port, keeps it");
        module.remove(call);
    }
    let changes = make_unwritten_buffers_read_only(module)?;
    for violation in Uniformity::violations(module) {
        if let (Some(rule), Severity::Error) =
            (violation.rule().filter_name(), violation.severity())
        {
            let filter = DiagnosticFilter { severity: Severity::Off, rule: rule.to_owned() };
            module.add_diagnostic_filter(None, filter);
            module.remark(violation.trigger(), format!("`{rule}` is turned off for this"));
        }
    }
    Ok(changes)
}

fn freeze_array_lengths(module: &mut Module) -> PassResult {
    let (mut is_allowed, mut pending) = (Table::<Type, bool>::new(), Vec::new());
    for var in module.globals_in(AddressSpace::Workgroup) {
        is_allowed[module.target(var).map_or(Type::INVALID, |to| to.pointee)] = true;
    }
    let used = module.used_types();
    for ty in module.types() {
        let is_shared = module.as_pointer(ty).is_some_and(|to| to.space == AddressSpace::Workgroup);
        if !is_shared && (used[ty] || is_allowed[ty] || module.type_kind(ty) == TypeKind::Struct) {
            pending.extend(module.type_parts(ty).filter_map(|part| open_length(module, part)));
        }
        if used[ty] && !is_allowed[ty] {
            pending.extend(open_length(module, ty));
        }
    }
    let (mut values, mut is_seen) = (BTreeMap::new(), Table::<Value, bool>::new());
    while let Some(value) = pending.pop() {
        let Some(def) = module.def(value) else { continue };
        if std::mem::replace(&mut is_seen[value], true) {
            continue;
        }
        let default = module.view::<Override>(def).and_then(|it| module.as_literal(it.default?));
        if let Some(default) = default {
            values.insert(module.override_key(value), default.as_number());
            module.warn(def, format!("this sizes an array, and so is frozen at {default}"));
        }
        pending.extend(module.operands(def));
    }
    if values.is_empty() {
        return Ok(());
    }
    SubstituteOverrides::new().values(values).keep_others(true).run(module)
}

fn open_length(module: &Module, ty: Type) -> Option<Value> {
    match module.type_kind(ty) {
        TypeKind::Array { length: ArrayLength::Override(length), .. } => Some(length),
        _ => None,
    }
}

fn drop_qualifiers(module: &mut Module) {
    let params = module.functions().into_iter().flat_map(|function| module.params(function));
    let results = module.find_all::<Inst>().into_iter().filter_map(|inst| module.result(inst));
    let mut has_warned = false;
    for value in params.chain(results).collect::<Vec<_>>() {
        let Attributes { precise, coherent, volatile, .. } = module.attributes(value);
        if precise && !std::mem::replace(&mut has_warned, true) {
            module.warn(value, "`precise` is dropped: WGSL may fuse and reorder any arithmetic");
        }
        if coherent || volatile {
            let text = "`coherent` and `volatile` are dropped: in WebGPU, only atomics are shared \
                between workgroups";
            module.warn(value, text);
        }
        module.edit_attributes(value, |attributes| {
            (attributes.precise, attributes.coherent, attributes.volatile) = (false, false, false);
            attributes.io.invariant &= attributes.io.builtin == Some(Builtin::Position);
        });
    }
    for entry in module.entry_points() {
        if module.early_depth_test(entry) != Some(EarlyDepthTest::Force)
            || !has_effects(module, entry)
        {
            module.set_early_depth_test(entry, None);
        }
        for IoField { mut io, .. } in module.outputs(entry) {
            if io.builtin.is_none() && std::mem::take(&mut io.invariant) {
                module.set_output_io(entry, io, io);
                module
                    .warn(entry, format!("`invariant` is dropped from {}", io.to_string().trim()));
            }
        }
    }
}

/// Whether it can be seen that the depth test comes before a fragment stage, and not after it.
fn has_effects(module: &Module, entry: Function) -> bool {
    let acts = |inst| match (module.op(inst), module.operands(inst)) {
        (Op::Discard | Op::Builtin(BuiltinFn::TextureStore), _) => true,
        (Op::Store | Op::Builtin(_), [pointer, ..]) => {
            module.op(inst).effects() == Effects::Writes
                && module.target(*pointer).is_none_or(|to| to.space == AddressSpace::Storage)
        }
        _ => false,
    };
    let functions = module.analysis::<CallGraph>().reachable_from([entry]);
    functions.into_iter().any(|function| module.walk(module.body(function)).any(acts))
        || module.outputs(entry).iter().any(|output| output.io.builtin.is_some())
}

fn make_unwritten_buffers_read_only(module: &mut Module) -> PassResult<Vec<BindingChange>> {
    let is_barrier = |it: &UniformityViolation| it.rule().filter_name().is_none();
    let may_help_barriers = Uniformity::violations(module).iter().any(is_barrier);
    let is_writable = |module: &Module, var| {
        module.target(var).is_some_and(|to| to.space == AddressSpace::Storage && to.access.writes())
    };
    let mut buffers = Vec::new();
    for (entry, used) in module.globals_used_by_entry_points(is_writable) {
        if may_help_barriers || module.stage(entry) != Some(Stage::Compute) {
            buffers.extend(used);
        }
    }
    buffers.sort();
    buffers.dedup();
    let passes_a_buffer = |&call: &Inst| {
        matches!(module.op(call), Op::Call(_))
            && module.operands(call).iter().any(|&it| buffers.contains(&module.access_path(it).0))
    };
    if module.find_all::<Inst>().iter().any(passes_a_buffer) {
        specialize_pointer_arguments(module)?;
    }
    let mut changes = Vec::new();
    for var in buffers {
        let (Some(pointers), Some(at)) = (only_read(module, var), module.attributes(var).binding)
        else {
            continue;
        };
        for (pointer, old) in pointers {
            let ty = TypeKind::Pointer(Pointer { access: AccessMode::Read, ..old });
            let ty = module.intern_type(ty);
            module.retype(pointer, ty);
        }
        changes.push(BindingChange::bind(module, var, None, at, "the buffer as read-only"));
    }
    Ok(changes)
}

/// A buffer and all pointers into it, if they are only read and it holds no atomic.
fn only_read(module: &Module, var: Value) -> Option<Vec<(Value, Pointer)>> {
    let is_atomic = module.types_holding(|ty| matches!(module.type_kind(ty), TypeKind::Atomic(_)));
    let (mut pending, mut pointers) = (vec![var], Vec::new());
    while let Some(pointer) = pending.pop() {
        pointers.push((pointer, module.target(pointer).filter(|to| !is_atomic[to.pointee])?));
        for Use { inst, .. } in module.uses(pointer) {
            match module.op(inst) {
                Op::Access | Op::Let => pending.extend(module.result(inst)),
                Op::Load | Op::Builtin(BuiltinFn::ArrayLength) => {}
                _ => return None,
            }
        }
    }
    Some(pointers)
}
