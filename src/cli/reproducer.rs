//! One `.sir` file that holds an input and the pipeline that fails on it.
//!
//! The pipeline and its settings are comments at its top, so it is plain IR too.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::arguments::{Passes, VerifyFlags};
use super::input::{Input, Language};
use super::{Failure, files, messages};
use crate::directive::directive;
use crate::pipeline::{PipelineBuilder, Validation};
use crate::{Format, Module, PassError, Pipeline};

/// A pipeline, and the settings that it was built with.
#[derive(Clone)]
pub struct Recipe {
    pub pipeline: Pipeline,
    pub validation: Validation,
    pub verify: VerifyFlags,
}

impl Recipe {
    pub fn new(
        steps: PipelineBuilder,
        validation: Validation,
        verify: VerifyFlags,
    ) -> Result<Self, Failure> {
        let mut steps = steps.validation(validation);
        if let Some(verifier) = verify.verifier() {
            steps = steps.verify(verifier);
        }
        Ok(Self { pipeline: steps.build().map_err(Failure::usage)?, validation, verify })
    }

    /// What the flags ask for.
    pub fn of(flags: &Passes) -> Result<Self, Failure> {
        let steps = flags.pipeline.iter().fold(Pipeline::builder(), PipelineBuilder::pass);
        Self::new(limited(steps, flags), flags.validate.unwrap_or_default(), flags.verify)
    }

    /// What an input asks for, if it is a reproducer and the flags name no pipeline.
    pub fn replayed(flags: &Passes, input: &Input<'_>) -> Result<Option<Self>, Failure> {
        if input.language != Language::Known(Format::Ir) || !flags.pipeline.is_empty() {
            return Ok(None);
        }
        let text = crate::Format::decode(&input.name, &input.bytes).map_err(Failure::failed)?;
        let Some(steps) = directive(&text, "pipeline") else { return Ok(None) };
        let wrong = |key: &str, value: &str| {
            Failure::usage(format!(
                "{} asks for `{key}: {value}`, which makes no sense",
                input.name
            ))
        };
        let level = |name| Validation::from_name(name).ok_or_else(|| wrong("validate", name));
        let validation = flags.validate.or(directive(&text, "validate").map(level).transpose()?);
        let verify = match directive(&text, "verify") {
            Some(settings) if flags.verify.verifier().is_none() => {
                read_verify(settings).ok_or_else(|| wrong("verify", settings))?
            }
            _ => flags.verify,
        };
        let recipe = Self::new(
            limited(Pipeline::builder().pass(steps), flags),
            validation.unwrap_or_default(),
            verify,
        )?;
        messages::note(format_args!(
            "running the pipeline that {} names: {}",
            input.name, recipe.pipeline
        ));
        Ok(Some(recipe))
    }

    pub fn reproducer(&self, input: &Module, error: &PassError) -> String {
        let (Self { pipeline, validation, verify }, cause) =
            (self, error.message().replace(['\n', '\r'], " "));
        let verify = verify
            .verifier()
            .map_or(String::new(), |_| format!("// verify: {}\n", write_verify(verify)));
        format!(
            "// pipeline: {pipeline:#}\n// validate: {validation}\n{verify}// error: {cause}\n{input}"
        )
    }
}

fn limited(steps: PipelineBuilder, flags: &Passes) -> PipelineBuilder {
    match flags.limit {
        Some(passes) => steps.limit(passes),
        None => steps,
    }
}

fn write_verify(flags: &VerifyFlags) -> String {
    let mut settings = vec![format!("seed={}", flags.seed.unwrap_or(0))];
    settings.extend(flags.runs.map(|runs| format!("runs={runs}")));
    settings.extend(flags.tolerance.map(|tolerance| format!("tolerance={tolerance}")));
    if flags.strict {
        settings.push("strict=true".to_owned());
    }
    settings.join(", ")
}

fn read_verify(settings: &str) -> Option<VerifyFlags> {
    let mut flags = VerifyFlags { verify: true, ..VerifyFlags::default() };
    for setting in settings.split(',').map(str::trim).filter(|it| !it.is_empty()) {
        match setting.split_once('=')? {
            ("seed", value) => flags.seed = Some(value.parse().ok()?),
            ("runs", value) => flags.runs = Some(value.parse().ok()?),
            ("tolerance", value) => flags.tolerance = Some(value.parse().ok()?),
            ("strict", value) => flags.strict = value.parse().ok()?,
            _ => return None,
        }
    }
    Some(flags)
}

/// Writes a reproducer to a path, or to a new file in the temporary folder.
pub fn save(path: Option<&Path>, text: &str) -> Result<PathBuf, Failure> {
    let fresh = || {
        std::env::temp_dir()
            .join(format!("shaderpass-{:016x}.sir", RandomState::new().hash_one(text)))
    };
    let path = path.map_or_else(fresh, Path::to_owned);
    files::write(&path, text.as_bytes()).map(|()| path)
}
