//! Writing the result, with the options of its format.

use std::collections::BTreeMap;

use super::Failure;
use super::arguments::Run;
use super::input::Language;
use super::reproducer::Recipe;
use crate::ir::Override;
use crate::passes::{
    EliminateDeadCode, FoldConstants, FoldOverrides, SelectEntryPoint, SubstituteOverrides,
};
use crate::pipeline::{PipelineBuilder, Validation};
use crate::{Diagnostic, Format, Module, Pipeline};

/// A result, and what its user should be told.
pub struct Written {
    pub bytes: Vec<u8>,
    pub notes: Vec<String>,
}

/// Refuses flags that the format would ignore.
pub fn check_flags(arguments: &Run, format: Format) -> Result<(), Failure> {
    for (is_given, flags, formats) in [
        (arguments.spirv != Default::default(), "the SPIR-V options do", "spirv"),
        (arguments.hlsl != Default::default(), "the HLSL options do", "hlsl"),
        (arguments.safety != Default::default(), "the safety options do", "spirv hlsl msl glsl"),
        (arguments.flip_y, "--flip-y does", "spirv wgsl msl glsl"),
        (arguments.minify, "--minify does", "wgsl"),
        (arguments.glsl_version.is_some(), "--glsl-version does", "glsl"),
    ] {
        if is_given && !formats.split(' ').any(|name| name == format.to_string()) {
            let cure = formats.replace(' ', " or --to ");
            return Err(Failure::usage(format!(
                "{flags} not apply to `{format}`; give --to {cure}"
            )));
        }
    }
    #[cfg(feature = "glsl-out")]
    if let Some(Err(error)) =
        arguments.glsl_version.as_deref().map(str::parse::<crate::glsl::Version>)
    {
        return Err(Failure::usage(format!("--glsl-version: {error}")));
    }
    let names: Vec<_> = arguments.overrides.iter().map(|(name, _)| name).collect();
    match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
        Some((_, name)) => Err(Failure::usage(format!("--override {name} is given twice"))),
        None => Ok(()),
    }
}

/// The options that SPIR-V, HLSL, MSL and GLSL share.
#[cfg(any(feature = "glsl-out", feature = "hlsl", feature = "msl", feature = "spirv"))]
macro_rules! shared_options {
    ($format:ident, $target:ident) => {{
        let (mut options, safety) =
            (crate::$format::WriteOptions::default(), &$target.arguments.safety);
        options.entry.clone_from(&$target.arguments.entry);
        options.overrides = $target.overrides_to_substitute();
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
    /// Whether the pipeline optimizes, so that what `--override` makes dead should go too.
    folds_overrides: bool,
    /// Whether the pipeline has all of `optimize`, so that what the lowering adds should have too.
    #[cfg(feature = "spirv")]
    optimizes_fully: bool,
    /// Whether the pipeline promises WGSL that a browser accepts.
    #[cfg(feature = "wgsl")]
    is_for_browsers: bool,
}

impl<'a> Target<'a> {
    pub fn new(arguments: &'a Run, format: Format, recipe: &Recipe) -> Self {
        let optimizes = recipe.pipeline.has_pass::<FoldConstants>()
            && recipe.pipeline.has_pass::<EliminateDeadCode>();
        let folds_overrides = optimizes && !arguments.overrides.is_empty();
        Self {
            arguments,
            format,
            validation: recipe.validation,
            folds_overrides,
            #[cfg(feature = "spirv")]
            optimizes_fully: optimizes && recipe.pipeline.has_pass::<crate::passes::PassByValue>(),
            #[cfg(feature = "wgsl")]
            is_for_browsers: recipe.pipeline.has_pass::<crate::passes::RequireWebgpu>(),
        }
    }

    pub fn lowering(&self) -> PipelineBuilder {
        let steps = match self.format {
            #[cfg(feature = "spirv")]
            Format::Spirv => crate::spirv::lowering(&self.spirv_options()),
            #[cfg(feature = "hlsl")]
            Format::Hlsl => crate::hlsl::lowering(&self.hlsl_options()),
            _ => self.variant(),
        };
        if self.folds_overrides { self.folding().pass(steps) } else { steps }
    }

    fn folding(&self) -> PipelineBuilder {
        let values = BTreeMap::from_iter(self.arguments.overrides.iter().cloned());
        Pipeline::builder().validation(self.validation).pass(FoldOverrides::new().values(values))
    }

    /// `--entry` and `--override`, for a format whose writer has no such options.
    fn variant(&self) -> PipelineBuilder {
        let mut steps = Pipeline::builder().validation(self.validation);
        if let Some(name) = &self.arguments.entry {
            steps = steps.pass(SelectEntryPoint::new().name(name));
        }
        let values = self.overrides_to_substitute();
        if !values.is_empty() {
            steps = steps.pass(SubstituteOverrides::new().values(values).keep_others(true));
        }
        steps
    }

    fn overrides_to_substitute(&self) -> BTreeMap<String, f64> {
        if self.folds_overrides {
            return BTreeMap::new();
        }
        self.arguments.overrides.iter().cloned().collect()
    }

    /// Names the specialization constants that the host could set in the source, and cannot in
    /// the result.
    pub fn note_on_frozen_constants(&self, source: Language, module: &Module) -> Option<String> {
        let cure = match self.format {
            Format::Spirv if !self.arguments.spirv.keep_overrides => "--keep-overrides keeps them",
            Format::Hlsl | Format::Msl | Format::Glsl(_) => "--override gives them other values",
            _ => return None,
        };
        if source == Language::Known(Format::Wgsl) {
            return None;
        }
        let keys = self.arguments.overrides.iter().map(|(key, _)| key);
        let given: Vec<_> = keys.filter_map(|key| module.find_override(key).ok()).collect();
        let mut frozen = Vec::new();
        for inst in module.insts(module.root()) {
            if let Some(Override { result, .. }) = module.view(inst)
                && let Some(id) = module.attributes(result).override_id()
                && !given.contains(&result)
            {
                frozen.push(match module.name(result) {
                    Some(name) => format!("`{name}` (id {id})"),
                    None => format!("id {id}"),
                });
            }
        }
        if frozen.is_empty() {
            return None;
        }
        let frozen = frozen.join(", ");
        Some(format!("specialization constants were frozen at their defaults: {frozen}; {cure}"))
    }

    pub fn write(&self, mut module: Module) -> Result<Written, Diagnostic> {
        if self.folds_overrides {
            (module, _) = self.folding().build()?.transform(module)?;
        }
        let variant = |module| Ok::<_, Diagnostic>(self.variant().build()?.transform(module)?.0);
        match self.format {
            #[cfg(feature = "spirv")]
            Format::Spirv => write_spirv(module, &self.spirv_options()),
            #[cfg(feature = "hlsl")]
            Format::Hlsl => write_hlsl(module, &self.hlsl_options()),
            #[cfg(feature = "wgsl")]
            Format::Wgsl => self.write_wgsl(variant(module)?),
            #[cfg(feature = "msl")]
            Format::Msl => self.write_msl(&module),
            #[cfg(feature = "glsl-out")]
            Format::Glsl(_) => self.write_glsl(&module),
            format => Ok(Written { bytes: format.write(&variant(module)?)?, notes: Vec::new() }),
        }
    }

    #[cfg(feature = "wgsl")]
    fn write_wgsl(&self, module: Module) -> Result<Written, Diagnostic> {
        let mut options = crate::wgsl::WriteOptions::default();
        (options.minify, options.flip_y) = (self.arguments.minify, self.arguments.flip_y);
        let output = crate::wgsl::write_owned(module, &options)?;
        if self.is_for_browsers {
            let note = "a browser would refuse the ported shader, so it is not written";
            crate::wgsl::check("<ported>", &output.text).map_err(|error| error.note(note))?;
        }
        let notes = output.moved.iter().map(ToString::to_string).collect();
        Ok(Written { bytes: output.text.into_bytes(), notes })
    }

    #[cfg(feature = "msl")]
    fn write_msl(&self, module: &Module) -> Result<Written, Diagnostic> {
        let mut options = shared_options!(msl, self);
        options.flip_y = self.arguments.flip_y;
        let output = crate::msl::write_with(module, &options)?;
        let mut notes: Vec<_> = output.slots.iter().map(ToString::to_string).collect();
        for (name, written) in output.entry_points.iter().filter(|(name, written)| name != written)
        {
            notes.push(format!("the entry point `{name}` is `{written}` in MSL"));
        }
        Ok(Written { bytes: output.text.into_bytes(), notes })
    }

    #[cfg(feature = "glsl-out")]
    fn write_glsl(&self, module: &Module) -> Result<Written, Diagnostic> {
        let mut options = shared_options!(glsl, self);
        options.flip_y = self.arguments.flip_y;
        if let Some(version) = &self.arguments.glsl_version {
            options.version = version.parse()?;
        }
        if let Some(Format::Glsl(stage)) =
            self.arguments.output.as_deref().and_then(Format::from_path)
        {
            options.stage = Some(stage);
        }
        let output = crate::glsl::write_with(module, &options)?;
        let mut notes: Vec<_> = output.slots.iter().map(ToString::to_string).collect();
        notes.extend(
            output.first_instance.map(|name| format!("set `{name}` to the first instance")),
        );
        Ok(Written { bytes: output.text.into_bytes(), notes })
    }

    #[cfg(feature = "spirv")]
    fn spirv_options(&self) -> crate::spirv::WriteOptions {
        let (mut options, flags) = (shared_options!(spirv, self), &self.arguments.spirv);
        options.flip_y = self.arguments.flip_y;
        options.point_size = flags.point_size;
        options.clamp_frag_depth = flags.clamp_frag_depth;
        options.debug_names = flags.debug_names;
        options.debug_lines = flags.debug_lines;
        options.keep_overrides = flags.keep_overrides;
        options.optimize = self.optimizes_fully;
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

#[cfg(feature = "spirv")]
fn write_spirv(
    module: Module,
    options: &crate::spirv::WriteOptions,
) -> Result<Written, Diagnostic> {
    // The lowering makes remarks only on the overrides that it keeps.
    let (words, remarks) = if options.keep_overrides {
        options.write_with_remarks(module)?
    } else {
        (crate::spirv::write_owned(module, options)?, Vec::new())
    };
    let notes = remarks.iter().map(ToString::to_string).collect();
    Ok(Written { bytes: crate::spirv::to_bytes(&words), notes })
}

#[cfg(feature = "hlsl")]
fn write_hlsl(module: Module, options: &crate::hlsl::WriteOptions) -> Result<Written, Diagnostic> {
    let output = crate::hlsl::write_owned(module, options)?;
    let renamed = output.entry_points.iter().filter(|entry| entry.name != entry.hlsl_name);
    let mut notes: Vec<_> = renamed
        .map(|entry| format!("the entry point `{}` is `{}` in HLSL", entry.name, entry.hlsl_name))
        .collect();
    notes.extend(output.moved.iter().map(ToString::to_string));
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
