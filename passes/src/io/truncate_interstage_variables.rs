use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass::prelude::*;

/// Removes the vertex outputs that the fragment stage does not read.
///
/// Direct3D matches stages by register, so an output that the fragment stage lacks breaks the
/// link. A vertex entry point that returns a struct gets one without the other locations. Builtins
/// stay. The idea is Tint's.
///
/// With `locations=[1]`,
///
/// ```wgsl
/// struct Out { @builtin(position) at: vec4f, @location(0) a: f32, @location(1) b: f32 }
/// @vertex fn place() -> Out { return Out(vec4f(), 1.0, 2.0); }
/// ```
///
/// becomes
///
/// ```wgsl
/// struct Out { at: vec4f, a: f32, b: f32 }
/// struct OutTruncated { @builtin(position) at: vec4f, @location(1) b: f32 }
/// @vertex fn place() -> OutTruncated { return truncate_shader_output(Out(vec4f(), 1.0, 2.0)); }
/// fn truncate_shader_output(all: Out) -> OutTruncated { return OutTruncated(all.at, all.b); }
/// ```
#[pass(allows(ModuleScopeLets), one_of(locations, fragment), drops_outputs)]
pub fn truncate_interstage_variables(
    module: &mut Module,
    /// The locations to keep. An empty list keeps none.
    locations: Option<Vec<u32>>,
    /// A fragment entry point of the module, whose inputs are the locations to keep.
    fragment: Option<String>,
    /// The vertex entry point to change. By default, all are.
    entry: Option<String>,
) -> PassResult {
    let locations = match fragment {
        Some(name) => fragment_locations(module, &name)?,
        None => locations.unwrap_or_default(),
    };
    let locations = FxHashSet::from_iter(locations);
    let is_kept = |io: Io| io.location.is_none_or(|location| locations.contains(&location));

    let mut truncators = FxHashMap::default();
    let mut changed = FxHashSet::default();
    for vertex in entry_points(module, Stage::Vertex, entry.as_deref())? {
        let outputs = module.outputs(vertex);
        let Some(old) = module.result_type(vertex) else { continue };
        if outputs.iter().all(|output| is_kept(output.io)) {
            continue;
        }
        let kept: Vec<_> = outputs.into_iter().filter(|output| is_kept(output.io)).collect();
        changed.insert(old);
        if kept.is_empty() {
            remove_result(module, vertex);
            continue;
        }
        let truncate = *truncators.entry(old).or_insert_with(|| add_truncator(module, old, kept));
        module.set_result(vertex, module.result_type(truncate), Io::NONE);
        for exit in module.returns(vertex) {
            module.wrap_operand(exit, 0, |b, all| b.operand(b.call(truncate, [all])));
        }
    }

    for entry in module.entry_points() {
        let inputs = module.params(entry).into_iter().map(|param| module.ty(param));
        for still_io in inputs.chain(module.result_type(entry)) {
            changed.remove(&still_io);
        }
    }
    for old in changed {
        module.clear_member_io(old);
    }
    Ok(())
}

/// For a vertex entry point of Vulkan's, which need not even return a position.
fn remove_result(module: &mut Module, vertex: Function) {
    module.set_result(vertex, None, Io::NONE);
    for exit in module.returns(vertex) {
        let block = module.block_of(exit);
        module.remove(exit);
        module.at_end(block).return_void();
    }
}

/// The locations that a fragment entry point takes as input.
///
/// Use it for [`TruncateInterstageVariables::locations`] where the two stages are separate modules.
pub fn fragment_locations(module: &Module, name: &str) -> PassResult<Vec<u32>> {
    let fragments = entry_points(module, Stage::Fragment, Some(name))?;
    if module.capabilities().contains(Capability::ShaderIoVariables) {
        return Err(PassError::new(format!(
            "the inputs of `{name}` are lowered to variables already"
        )));
    }
    let inputs = fragments.into_iter().flat_map(|fragment| module.inputs(fragment));
    Ok(inputs.filter_map(|input| input.io.location).collect())
}

/// The entry points of a stage, or only the one that is named.
fn entry_points(module: &Module, stage: Stage, name: Option<&str>) -> PassResult<Vec<Function>> {
    let mut entries = module.entry_points();
    entries.retain(|&entry| module.stage(entry) == Some(stage));
    let Some(name) = name else { return Ok(entries) };
    let names: Vec<_> = entries.iter().map(|&entry| module.function_name(entry)).collect();
    match names.iter().position(|candidate| *candidate == name) {
        Some(index) => Ok(vec![entries[index]]),
        None => {
            let others =
                if names.is_empty() { "none".into() } else { format!("`{}`", names.join("`, `")) };
            Err(PassError::new(format!(
                "there is no {stage} entry point `{name}`; the module has {others}"
            )))
        }
    }
}

/// Makes the struct of the kept outputs, and the function from the old struct to it.
fn add_truncator(module: &mut Module, old: Type, kept: Vec<IoField>) -> Function {
    let name = format!("{}Truncated", module.struct_name(old).unwrap_or_default());
    let member = |output: &IoField| {
        Member::new(output.name.clone().unwrap_or_default(), output.ty).with_io(output.io)
    };
    let new = module.add_struct(&name, kept.iter().map(member));
    let truncate = module.add_function("truncate_shader_output", Some(new));
    let all = module.add_param(truncate, "all", old);
    let b = module.at_start(truncate);
    b.return_value(b.construct(new, kept.iter().map(|output| b.access(all, output.member))));
    truncate
}
