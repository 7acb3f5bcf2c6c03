//! Writing the result, with the options of its format.

use std::collections::BTreeMap;

use super::Failure;
use super::arguments::Run;
use crate::passes::{SelectEntryPoint, SubstituteOverrides};
use crate::pipeline::{PipelineBuilder, Validation};
use crate::{Diagnostic, Format, Module, Pipeline};

/// A result, and what its user should be told.
pub struct Written {
    pub bytes: Vec<u8>,
    pub notes: Vec<String>,
}

/// Refuses flags that the format would ignore.
pub fn check_flags(arguments: &Run, format: Format) -> Result<(), Failure> {
    for (is_given, kind, formats) in [
        (arguments.spirv != Default::default(), "SPIR-V", &[Format::Spirv][..]),
        (arguments.hlsl != Default::default(), "HLSL", &[Format::Hlsl]),
        (arguments.safety != Default::default(), "safety", &[Format::Spirv, Format::Hlsl]),
    ] {
        if is_given && !formats.contains(&format) {
            let formats: Vec<_> = formats.iter().map(|format| format!("--to {format}")).collect();
            return Err(Failure::usage(format!(
                "the {kind} options do not apply to `{format}`; give {}",
                formats.join(" or ")
            )));
        }
    }
    let names: Vec<_> = arguments.overrides.iter().map(|(name, _)| name).collect();
    match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
        Some((_, name)) => Err(Failure::usage(format!("--override {name} is given twice"))),
        None => Ok(()),
    }
}

/// The passes that follow the user's pipeline.
pub fn lowering(arguments: &Run, format: Format, validation: Validation) -> PipelineBuilder {
    match format {
        #[cfg(feature = "spirv")]
        Format::Spirv => crate::spirv::lowering(&spirv_options(arguments, validation)),
        #[cfg(feature = "hlsl")]
        Format::Hlsl => crate::hlsl::lowering(&hlsl_options(arguments, validation)),
        _ => {
            let selection = arguments.entry.iter().map(|name| SelectEntryPoint::new().name(name));
            let values = BTreeMap::from_iter(arguments.overrides.clone());
            let substitution = (!values.is_empty())
                .then(|| SubstituteOverrides::new().values(values).keep_others(true));
            let steps =
                selection.fold(Pipeline::builder().validation(validation), PipelineBuilder::pass);
            substitution.into_iter().fold(steps, PipelineBuilder::pass)
        }
    }
}

pub fn write(
    arguments: &Run,
    format: Format,
    validation: Validation,
    module: Module,
) -> Result<Written, Diagnostic> {
    let bytes = match format {
        #[cfg(feature = "spirv")]
        Format::Spirv => {
            let options = spirv_options(arguments, validation);
            crate::spirv::to_bytes(&crate::spirv::write_owned(module, &options)?)
        }
        #[cfg(feature = "hlsl")]
        Format::Hlsl => return write_hlsl(module, &hlsl_options(arguments, validation)),
        _ => {
            format.write(&lowering(arguments, format, validation).build()?.transform(module)?.0)?
        }
    };
    Ok(Written { bytes, notes: Vec::new() })
}

/// The options that SPIR-V and HLSL share.
#[cfg(any(feature = "hlsl", feature = "spirv"))]
macro_rules! shared_options {
    ($format:ident, $arguments:ident, $validation:ident) => {{
        let mut options = crate::$format::WriteOptions::default();
        options.entry.clone_from(&$arguments.entry);
        options.overrides.extend($arguments.overrides.iter().cloned());
        options.clamp_indices = !$arguments.safety.no_clamp_indices;
        options.zero_workgroup_memory = !$arguments.safety.no_zero_workgroup_memory;
        options.bound_loops = !$arguments.safety.no_bound_loops;
        options.validation = $validation;
        options
    }};
}

#[cfg(feature = "spirv")]
fn spirv_options(arguments: &Run, validation: Validation) -> crate::spirv::WriteOptions {
    let mut options = shared_options!(spirv, arguments, validation);
    options.flip_y = arguments.spirv.flip_y;
    options.point_size = arguments.spirv.point_size;
    options.clamp_frag_depth = arguments.spirv.clamp_frag_depth;
    options.debug_names = arguments.spirv.debug_names;
    options
}

#[cfg(feature = "hlsl")]
fn hlsl_options(arguments: &Run, validation: Validation) -> crate::hlsl::WriteOptions {
    let mut options = shared_options!(hlsl, arguments, validation);
    options.immediates = arguments.hlsl.immediates;
    options.workgroup_count = arguments.hlsl.workgroup_count;
    options.first_indices = arguments.hlsl.first_indices;
    options
}

#[cfg(feature = "hlsl")]
fn write_hlsl(module: Module, options: &crate::hlsl::WriteOptions) -> Result<Written, Diagnostic> {
    let output = crate::hlsl::write_owned(module, options)?;
    let renamed = output.entry_points.iter().filter(|entry| entry.name != entry.hlsl_name);
    let mut notes: Vec<_> = renamed
        .map(|entry| format!("the entry point `{}` is `{}` in HLSL", entry.name, entry.hlsl_name))
        .collect();
    for (at, what) in [
        (output.buffers.immediates, "the immediates"),
        (output.buffers.workgroup_count, "the workgroup count"),
        (output.buffers.first_indices, "the first vertex and instance"),
    ] {
        notes.extend(
            at.map(|at| format!("bind {what} at register(b{}, space{})", at.binding, at.group)),
        );
    }
    Ok(Written { bytes: output.text.into_bytes(), notes })
}
