//! Finding the shaders among the files and folders that a command names.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::arguments::InputFormat;
use super::{files, input};
use crate::Format;

pub struct Found {
    pub path: PathBuf,
    /// From the folder that was named, or just the name of a file that was.
    pub relative: PathBuf,
    /// With the links among its folders followed.
    pub resolved: PathBuf,
    /// Whether the command names it, and not only its folder.
    pub is_named: bool,
    pub is_link: bool,
}

#[derive(Default)]
pub struct Search {
    pub found: Vec<Found>,
    /// The shaders in the folders that `--from` leaves out.
    pub left_out: Vec<PathBuf>,
    /// How many files in the folders are not read.
    pub skipped: usize,
    /// Why each folder or special file cannot be read.
    pub errors: Vec<String>,
    /// Resolved, so that links and repeated arguments count once.
    seen: HashSet<PathBuf>,
}

impl Search {
    /// `out_dir` is resolved. It is searched only if it is itself an input.
    pub fn of(inputs: &[PathBuf], from: Option<InputFormat>, out_dir: Option<&Path>) -> Self {
        let mut search = Self::default();
        for path in inputs {
            match path.file_name() {
                // Such as a pipe that a wildcard caught, which would hold up all the others.
                Some(_) if inputs.len() > 1 && files::is_special(path) => {
                    let name = path.display();
                    search.errors.push(format!("cannot read {name}: it is not a regular file"));
                }
                Some(name) if !path.is_dir() => {
                    let resolved = files::resolve(path.parent().unwrap_or(path)).join(name);
                    let (path, relative, is_link) = (path.clone(), name.into(), path.is_symlink());
                    search.add(Found { path, relative, resolved, is_named: true, is_link });
                }
                _ => search.folder(path, from, out_dir),
            }
        }
        search
    }

    fn add(&mut self, found: Found) {
        if self.seen.insert(found.resolved.clone()) {
            self.found.push(found);
        }
    }

    fn folder(&mut self, top: &Path, from: Option<InputFormat>, out_dir: Option<&Path>) {
        let mut pending = vec![(PathBuf::new(), files::resolve(top))];
        while let Some((relative, resolved)) = pending.pop() {
            let is_top = relative == Path::new("");
            let is_output = Some(&*resolved) == out_dir && !is_top;
            if is_output || !self.seen.insert(resolved.clone()) {
                continue;
            }
            let folder = if is_top { top.to_owned() } else { top.join(&relative) };
            let first = pending.len();
            for entry in self.entries(&folder) {
                let (name, path) = (entry.file_name(), entry.path());
                let (relative, resolved) = (relative.join(&name), resolved.join(name));
                let kind = entry.file_type().ok();
                let is_link = kind.is_none_or(|kind| kind.is_symlink());
                if kind.is_some_and(|kind| kind.is_dir()) {
                    pending.push((relative, resolved));
                } else if is_link && path.is_dir() {
                    pending.push((relative, files::resolve(&path)));
                } else if !kind.is_some_and(|kind| kind.is_file()) && files::is_special(&path) {
                    self.skipped += 1;
                } else if input::is_shader(&path, from) {
                    self.add(Found { path, relative, resolved, is_named: false, is_link });
                } else {
                    self.skipped += 1;
                    if Format::from_path(&path).is_some_and(Format::can_read) {
                        self.left_out.push(path);
                    }
                }
            }
            pending[first..].reverse();
        }
    }

    /// In the order of their names.
    fn entries(&mut self, folder: &Path) -> Vec<fs::DirEntry> {
        match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Ok(mut entries) => {
                entries.sort_by_cached_key(fs::DirEntry::file_name);
                entries
            }
            Err(error) => {
                self.errors.push(format!("cannot read {}: {error}", folder.display()));
                Vec::new()
            }
        }
    }
}
