//! The part of lowering shader IO that is the same for every target.
//!
//! Each entry point becomes an ordinary function. A wrapper takes its place, reads the inputs,
//! calls it and writes the outputs. A [`Target`] says how those are read and written.

use shaderpass::prelude::*;

/// The flattened interface of one entry point.
pub struct Interface {
    /// The new entry point. It has no parameters, no result and an empty body.
    pub wrapper: Function,
    pub name: String,
    pub stage: Stage,
    pub inputs: Vec<IoField>,
    pub outputs: Vec<IoField>,
}

/// How a target passes the inputs and outputs of one entry point.
pub trait Target {
    /// Builds the reading of an input.
    fn read(&self, b: &Builder<'_>, input: usize) -> Value;

    /// Builds the writing of all outputs, and the wrapper's return.
    fn finish(&self, b: &Builder<'_>, outputs: &[Value]);
}

/// Wraps each entry point that has inputs or outputs. `declare` makes what the target needs for it.
pub fn wrap_entry_points<T: Target>(
    module: &mut Module,
    mut declare: impl FnMut(&mut Module, &Interface) -> T,
) {
    let (structs, revision) = (module.structs(), module.revision());
    for entry in module.entry_points() {
        let (inputs, outputs) = (module.inputs(entry), module.outputs(entry));
        if inputs.is_empty() && outputs.is_empty() {
            continue;
        }
        let Some(stage) = module.stage(entry) else { continue };
        let name = module.function_name(entry).to_owned();
        let interface =
            Interface { wrapper: take_over(module, entry, &name), name, stage, inputs, outputs };
        let target = declare(module, &interface);
        build_body(&module.at_start(interface.wrapper), entry, &interface, &target);
    }
    // Only now, since one struct may serve several entry points.
    if module.revision() != revision {
        for ty in structs.into_iter().filter(|&ty| !module.is_block(ty)).collect::<Vec<_>>() {
            module.clear_member_io(ty);
        }
    }
}

/// The name of an input or output, or one that says what it is.
pub fn name_of(IoField { name, io, .. }: &IoField) -> String {
    let name = name.clone().or_else(|| io.builtin.map(|builtin| builtin.name().to_owned()));
    name.unwrap_or_else(|| format!("loc{}", io.location.unwrap_or_default()))
}

/// Makes an entry point an ordinary function, and returns an empty one in its place.
fn take_over(module: &mut Module, entry: Function, name: &str) -> Function {
    let wrapper = module.add_function(&[name, "_inner"].concat(), None);
    let inner_name = module.function_name(wrapper).to_owned();
    module.rename_function(entry, &inner_name);
    module.rename_function(wrapper, name);

    module.set_function_origin(wrapper, module.function_origin(entry));
    module.set_stage(wrapper, module.stage(entry));
    module.set_workgroup_size(wrapper, module.workgroup_size(entry));
    module.set_early_depth_test(wrapper, module.early_depth_test(entry));
    module.set_stage(entry, None);
    module.set_workgroup_size(entry, None);
    module.set_early_depth_test(entry, None);
    module.set_result(entry, module.result_type(entry), Io::NONE);
    for param in module.params(entry) {
        module.set_io(param, Io::NONE);
    }
    wrapper
}

fn build_body(b: &Builder<'_>, inner: Function, interface: &Interface, target: &impl Target) {
    let mut reads = (0..interface.inputs.len()).map(|input| target.read(b, input));
    let mut args = Vec::new();
    for ty in b.params(inner).into_iter().map(|param| b.ty(param)) {
        args.extend(match (b.type_kind(ty), b.element_count(ty)) {
            (TypeKind::Struct, Some(count)) => {
                Some(b.construct(ty, reads.by_ref().take(count as usize)))
            }
            _ => reads.next(),
        });
    }
    let result = b.call(inner, args);
    let outputs =
        interface.outputs.iter().filter_map(|output| Some(b.access(result?, output.member)));
    target.finish(b, &outputs.collect::<Vec<_>>());
}

pub fn entry_points_have_no_io(module: &Module) -> PassResult {
    let has_io =
        |&entry: &Function| !module.params(entry).is_empty() || module.result_type(entry).is_some();
    match module.entry_points().into_iter().find(has_io) {
        Some(entry) => Err(PassError::new(format!(
            "`{}` has a parameter or a result",
            module.function_name(entry)
        ))),
        None => Ok(()),
    }
}
