//! Writing the result, with the options of its format.

use std::collections::BTreeMap;

use super::Failure;
use super::arguments::Run;
use super::reproducer::Recipe;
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

/// The options that SPIR-V and HLSL share.
#[cfg(any(feature = "hlsl", feature = "spirv"))]
macro_rules! shared_options {
    ($format:ident, $target:ident) => {{
        let (mut options, safety) =
            (crate::$format::WriteOptions::default(), &$target.arguments.safety);
        options.entry.clone_from(&$target.arguments.entry);
        options.overrides = $target.overrides();
        options.clamp_indices = !safety.no_clamp_indices;
        options.zero_workgroup_memory = !safety.no_zero_workgroup_memory;
        options.bound_loops = !safety.no_bound_loops;
        options.validation = $target.validation;
        options
    }};
}

/// What follows the user's pipeline.
pub struct Target<'a> {
    arguments: &'a Run,
    format: Format,
    validation: Validation,
}

impl<'a> Target<'a> {
    pub fn new(arguments: &'a Run, format: Format, recipe: &Recipe) -> Self {
        Self { arguments, format, validation: recipe.validation }
    }

    pub fn lowering(&self) -> PipelineBuilder {
        match self.format {
            #[cfg(feature = "spirv")]
            Format::Spirv => crate::spirv::lowering(&self.spirv_options()),
            #[cfg(feature = "hlsl")]
            Format::Hlsl => crate::hlsl::lowering(&self.hlsl_options()),
            _ => self.variant(),
        }
    }

    /// `--entry` and `--override`, for a format whose writer has no such options.
    fn variant(&self) -> PipelineBuilder {
        let mut steps = Pipeline::builder().validation(self.validation);
        if let Some(name) = &self.arguments.entry {
            steps = steps.pass(SelectEntryPoint::new().name(name));
        }
        let values = self.overrides();
        if !values.is_empty() {
            steps = steps.pass(SubstituteOverrides::new().values(values).keep_others(true));
        }
        steps
    }

    fn overrides(&self) -> BTreeMap<String, f64> {
        self.arguments.overrides.iter().cloned().collect()
    }

    pub fn write(&self, module: Module) -> Result<Written, Diagnostic> {
        let bytes = match self.format {
            #[cfg(feature = "spirv")]
            Format::Spirv => {
                crate::spirv::to_bytes(&crate::spirv::write_owned(module, &self.spirv_options())?)
            }
            #[cfg(feature = "hlsl")]
            Format::Hlsl => return write_hlsl(module, &self.hlsl_options()),
            format => format.write(&self.variant().build()?.transform(module)?.0)?,
        };
        Ok(Written { bytes, notes: Vec::new() })
    }

    #[cfg(feature = "spirv")]
    fn spirv_options(&self) -> crate::spirv::WriteOptions {
        let (mut options, flags) = (shared_options!(spirv, self), &self.arguments.spirv);
        options.flip_y = flags.flip_y;
        options.point_size = flags.point_size;
        options.clamp_frag_depth = flags.clamp_frag_depth;
        options.debug_names = flags.debug_names;
        options
    }

    #[cfg(feature = "hlsl")]
    fn hlsl_options(&self) -> crate::hlsl::WriteOptions {
        let (mut options, flags) = (shared_options!(hlsl, self), &self.arguments.hlsl);
        options.immediates = flags.immediates;
        options.workgroup_count = flags.workgroup_count;
        options.first_indices = flags.first_indices;
        options
    }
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
