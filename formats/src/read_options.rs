//! What a caller tells a reader.

use std::fmt;
use std::sync::Arc;

use shaderpass_runtime::ir::Stage;

/// Options for each format's `read_with`. Only GLSL has any.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The stage of a GLSL shader. By default, `#pragma shader_stage` or the extension of the
    /// shader's name gives it.
    pub stage: Option<Stage>,
    /// The macros that are defined before a GLSL shader starts, as names and replacements.
    pub defines: Vec<(String, String)>,
    /// Where `#include` finds files. By default it finds none.
    pub includes: Option<Includes>,
}

/// The files that `#include` can name.
#[derive(Clone)]
pub struct Includes(Arc<Find>);

type Find = dyn Fn(&str, &str) -> Result<(String, String), String> + Send + Sync;

impl Includes {
    /// `find` gets the path that an `#include` gives, with forward slashes, and the name of the
    /// file that has the line. It returns the name and the text of the file, or why there is none.
    /// One file should always get the same name, which `#pragma once` goes by.
    pub fn new(
        find: impl Fn(&str, &str) -> Result<(String, String), String> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(find))
    }

    /// The name and the text of the file that `#include "path"` means in the file `from`.
    pub fn find(&self, path: &str, from: &str) -> Result<(String, String), String> {
        (self.0)(path, from)
    }
}

impl fmt::Debug for Includes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Includes")
    }
}
