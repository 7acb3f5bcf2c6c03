//! Finding the inputs of a run on many files, and giving each an output of its own.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::arguments::Run;
use super::{Failure, files, input};
use crate::Format;

pub struct Job {
    pub input: PathBuf,
    pub output: PathBuf,
    pub size: u64,
    pub was_renamed: bool,
}

pub struct Plan {
    pub jobs: Vec<Job>,
    /// The files in the folders that are no shaders.
    pub skipped: usize,
}

struct Found {
    path: PathBuf,
    /// From the folder that was named, or just the name of a file that was.
    relative: PathBuf,
    resolved: PathBuf,
    size: u64,
}

struct Search<'a> {
    arguments: &'a Run,
    out_dir: PathBuf,
    /// Resolved, so that links and repeated arguments count once.
    seen: HashSet<PathBuf>,
    found: Vec<Found>,
    skipped: usize,
}

impl Search<'_> {
    fn is_shader(&self, path: &Path) -> bool {
        let (own, from) = (Format::from_path(path).filter(|it| it.can_read()), self.arguments.from);
        match input::format_of(path, from) {
            Ok(Format::Glsl(_)) if own.is_none() => input::is_glsl(path),
            Ok(format) => own == Some(format),
            Err(_) => false,
        }
    }

    fn add(&mut self, found: Found) {
        if self.seen.insert(found.resolved.clone()) {
            self.found.push(found);
        }
    }

    fn folder(&mut self, top: &Path) -> Result<(), Failure> {
        let mut pending = vec![(PathBuf::new(), files::resolve(top))];
        while let Some((relative, resolved)) = pending.pop() {
            let folder = top.join(&relative);
            let is_output = resolved == self.out_dir && relative != Path::new("");
            if is_output || !self.seen.insert(resolved.clone()) {
                continue;
            }
            let entries = fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let mut entries = entries.map_err(|error| {
                Failure::failed(format!("cannot read {}: {error}", folder.display()))
            })?;
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            let first = pending.len();
            for entry in entries {
                let (name, path) = (entry.file_name(), entry.path());
                let (relative, resolved) = (relative.join(&name), resolved.join(name));
                let kind = entry.file_type().ok();
                if kind.is_some_and(|kind| kind.is_dir()) {
                    pending.push((relative, resolved));
                } else if kind.is_some_and(|kind| kind.is_symlink()) && path.is_dir() {
                    pending.push((relative, files::resolve(&path)));
                } else if self.is_shader(&path) {
                    let size = entry.metadata().map_or(0, |it| it.len());
                    self.add(Found { path, relative, resolved, size });
                } else {
                    self.skipped += 1;
                }
            }
            pending[first..].reverse();
        }
        Ok(())
    }
}

pub fn make(arguments: &Run, to: Format, out_dir: &Path) -> Result<Plan, Failure> {
    let (seen, found) = Default::default();
    let mut search =
        Search { arguments, out_dir: files::resolve(out_dir), seen, found, skipped: 0 };
    for path in &arguments.inputs {
        match path.file_name() {
            _ if files::is_standard_stream(path) => {
                return Err(Failure::usage("standard input has no name for --out-dir; give -o"));
            }
            Some(name) if !path.is_dir() => {
                let resolved = files::resolve(path.parent().unwrap_or(path)).join(name);
                let size = fs::metadata(path).map_or(0, |it| it.len());
                search.add(Found { path: path.clone(), relative: name.into(), resolved, size });
            }
            _ => search.folder(path)?,
        }
    }
    if search.found.is_empty() {
        return Err(Failure::failed(format!(
            "there is no shader in {}",
            arguments.inputs[0].display()
        )));
    }
    let names = distinct_names(&search, to)?;
    let job = |(it, (name, level)): (Found, (PathBuf, u8))| Job {
        input: it.path,
        output: out_dir.join(name),
        size: it.size,
        was_renamed: level > 0,
    };
    Ok(Plan {
        jobs: search.found.into_iter().zip(names).map(job).collect(),
        skipped: search.skipped,
    })
}

/// At level 0 the extension is replaced, unless it is a GLSL stage. At 1 it stays. At 2 the folders
/// that tell the inputs apart do too.
fn name_at(level: u8, found: &Found, shared: usize, to: Format) -> PathBuf {
    let is_stage = matches!(Format::from_path(&found.path), Some(Format::Glsl(_)))
        && !input::is_glsl(&found.path);
    let is_normal = |part: &Component<'_>| matches!(part, Component::Normal(_));
    let stem = match level {
        0 if !is_stage => found.relative.with_extension(""),
        0 | 1 => found.relative.clone(),
        _ => found.resolved.components().skip(shared).filter(is_normal).collect(),
    };
    stem.with_added_extension(to.extension())
}

/// Each name that two outputs want, or that another input has, goes up a level.
fn distinct_names(search: &Search<'_>, to: Format) -> Result<Vec<(PathBuf, u8)>, Failure> {
    let found = &search.found;
    let common = |it: &Found| {
        it.resolved
            .components()
            .zip(found[0].resolved.components())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let shared = found.iter().map(common).min().unwrap_or(0);
    // Some file systems ignore case.
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut names: Vec<_> = found.iter().map(|it| (name_at(0, it, shared, to), 0)).collect();
    loop {
        let wanted: Vec<_> = names.iter().map(|(name, _)| search.out_dir.join(name)).collect();
        let mut claims = HashMap::<_, usize>::new();
        wanted.iter().for_each(|path| *claims.entry(key(path)).or_default() += 1);
        let clashes = |&index: &usize| {
            let path = &wanted[index];
            claims[&key(path)] > 1 || search.seen.contains(path) && *path != found[index].resolved
        };
        let clashing: Vec<_> = (0..found.len()).filter(clashes).collect();
        let Some(level) = clashing.iter().map(|&index| names[index].1).min() else {
            return Ok(names);
        };
        if level == 2 {
            let (input, output) =
                (found[clashing[0]].path.display(), wanted[clashing[0]].display());
            return Err(Failure::usage(format!(
                "{input} would be written to {output}, which another file needs"
            )));
        }
        for index in clashing {
            if names[index].1 == level {
                names[index] = (name_at(level + 1, &found[index], shared, to), level + 1);
            }
        }
    }
}
