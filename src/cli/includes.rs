//! The files that `#include` can name: those beside the including file, and in the `-I` folders.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::files;
use crate::Format;

/// The files of one shader.
pub struct IncludedFiles {
    folders: Vec<PathBuf>,
    /// The name of each file, by its resolved path, so that it has one however it is reached.
    names: HashMap<PathBuf, String>,
    /// The folder of each file, by its name. Standard input has none.
    homes: HashMap<String, PathBuf>,
}

impl IncludedFiles {
    pub fn new(shader: &Path, name: &str, folders: &[PathBuf]) -> Self {
        let mut included =
            Self { folders: folders.to_vec(), names: HashMap::new(), homes: HashMap::new() };
        if !files::is_standard_stream(shader) {
            included.register(shader, name.to_owned());
        }
        included
    }

    /// The shader itself is among them.
    pub fn resolved_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.names.keys()
    }

    /// The name and the text of the file that `#include "path"` means in the file `from`.
    pub fn find(&mut self, path: &str, from: &str) -> Result<(String, String), String> {
        let found = self.locate(Path::new(path), from)?;
        let name = self.register(&found, found.display().to_string());
        let bytes = files::read(&found).map_err(|failure| failure.message)?;
        let text = Format::decode(&name, &bytes).map_err(|error| error.message().to_owned())?;
        Ok((name, text.into_owned()))
    }

    fn locate(&self, path: &Path, from: &str) -> Result<PathBuf, String> {
        let is_anchor = |part| matches!(part, Component::Prefix(_) | Component::RootDir);
        if path.components().any(is_anchor) {
            return Err("its path must be relative to the including file, or to a -I folder".into());
        }
        let mut searched = Vec::new();
        for folder in self.homes.get(from).into_iter().chain(&self.folders) {
            let candidate: PathBuf = folder.join(path).components().collect();
            match fs::metadata(&candidate) {
                Ok(kind) if kind.is_file() => return Ok(candidate),
                Ok(kind) if !kind.is_dir() => {
                    return Err(format!("{} is not a regular file", candidate.display()));
                }
                _ if folder == Path::new("") => searched.push(".".to_owned()),
                _ => searched.push(folder.display().to_string()),
            }
        }
        if searched.is_empty() {
            return Err("standard input is in no folder; give one with -I".into());
        }
        Err(format!("there is no such file in {}; -I adds a folder", searched.join(" or ")))
    }

    /// Returns the name that the file had first.
    fn register(&mut self, path: &Path, name: String) -> String {
        let name = self.names.entry(files::resolve(path)).or_insert(name).clone();
        let home = path.parent().unwrap_or(Path::new(""));
        self.homes.entry(name.clone()).or_insert_with(|| home.to_owned());
        name
    }
}
