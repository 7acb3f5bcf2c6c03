//! Writing the result, with the options of its format.

use super::Failure;
use super::arguments::Run;
use crate::passes::{SelectEntryPoint, SubstituteOverrides};
use crate::pipeline::{PipelineBuilder, Validation};
use crate::{Diagnostic, Format, Module, Pipeline};

/// Refuses flags that the format would ignore.
pub fn check_flags(arguments: &Run, format: Format) -> Result<(), Failure> {
    if format != Format::Spirv && arguments.spirv != Default::default() {
        return Err(Failure::usage(format!(
            "the SPIR-V options do not apply to `{format}`; give --to spirv or -o FILE.spv"
        )));
    }
    let names: Vec<_> = arguments.overrides.iter().map(|(name, _)| name).collect();
    match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
        Some((_, name)) => Err(Failure::usage(format!("--override {name} is given twice"))),
        None => Ok(()),
    }
}

/// The passes that follow the user's pipeline.
pub fn lowering(arguments: &Run, format: Format, validation: Validation) -> PipelineBuilder {
    #[cfg(feature = "spirv")]
    if format == Format::Spirv {
        return crate::spirv::lowering(&spirv_options(arguments, validation));
    }
    let selections = arguments
        .entry
        .iter()
        .filter(|_| format != Format::Spirv)
        .map(|name| SelectEntryPoint::new().name(name));
    let steps = selections.fold(Pipeline::builder().validation(validation), PipelineBuilder::pass);
    match arguments.overrides.is_empty() {
        true => steps,
        false => steps.pass(
            SubstituteOverrides::new()
                .values(std::collections::BTreeMap::from_iter(arguments.overrides.clone()))
                .keep_others(true),
        ),
    }
}

pub fn write(
    arguments: &Run,
    format: Format,
    validation: Validation,
    mut module: Module,
) -> Result<Vec<u8>, Diagnostic> {
    #[cfg(feature = "spirv")]
    if format == Format::Spirv {
        return crate::spirv::write_with(&module, &spirv_options(arguments, validation))
            .map(|words| crate::spirv::to_bytes(&words));
    }
    lowering(arguments, format, validation)
        .build()
        .map_err(|error| Diagnostic::new(error.to_string()))?
        .run(&mut module)?;
    format.write(&module)
}

#[cfg(feature = "spirv")]
fn spirv_options(
    Run { entry, overrides, spirv, .. }: &Run,
    validation: Validation,
) -> crate::spirv::WriteOptions {
    let mut options = crate::spirv::WriteOptions::default();
    options.entry.clone_from(entry);
    options.overrides.extend(overrides.iter().cloned());
    options.clamp_indices = !spirv.no_clamp_indices;
    options.zero_workgroup_memory = !spirv.no_zero_workgroup_memory;
    options.bound_loops = !spirv.no_bound_loops;
    options.flip_y = spirv.flip_y;
    options.point_size = spirv.point_size;
    options.clamp_frag_depth = spirv.clamp_frag_depth;
    options.debug_names = spirv.debug_names;
    options.validation = validation;
    options
}
