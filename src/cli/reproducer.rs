//! One `.sir` file that holds an input and the pipeline that fails on it.
//!
//! The pipeline and the validation level are comments at its top, so it is plain IR too.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::{Failure, files};
use crate::directive::directive;
use crate::pipeline::Validation;
use crate::{Module, PassError, Pipeline};

/// What a reproducer asks to have run.
#[derive(Default)]
pub struct Replay {
    pub pipeline: Option<String>,
    pub validation: Option<Validation>,
}

pub fn read(input: &[u8]) -> Result<Replay, Failure> {
    let text = String::from_utf8_lossy(input);
    let level = |name| {
        Validation::from_name(name).ok_or_else(|| {
            Failure::usage(format!("the input asks for `validate: {name}`, which is no level"))
        })
    };
    Ok(Replay {
        pipeline: directive(&text, "pipeline").map(str::to_owned),
        validation: directive(&text, "validate").map(level).transpose()?,
    })
}

pub fn write(
    path: Option<&Path>,
    input: &Module,
    pipeline: &Pipeline,
    validation: Validation,
    error: &PassError,
) -> Result<PathBuf, Failure> {
    let cause = error.message().replace(['\n', '\r'], " ");
    let text =
        format!("// pipeline: {pipeline:#}\n// validate: {validation}\n// error: {cause}\n{input}");
    let fresh = || {
        std::env::temp_dir()
            .join(format!("shaderpass-{:016x}.sir", RandomState::new().hash_one(&text)))
    };
    let path = path.map_or_else(fresh, Path::to_owned);
    files::write(&path, text.as_bytes()).map(|()| path)
}
