//! Giving each input of a run on many files an output of its own.
//!
//! Results may be written among their sources. No source is then replaced, and no result is read as
//! a source by the next run, so results must be told apart: SPIR-V by its header, text by a comment.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::arguments::Run;
use super::search::{Found, Search};
use super::{Failure, files, input};
use crate::Format;

/// The first line of WGSL or IR that is written among sources.
const MARK: &str = "// Written by shaderpass, which replaces this file and does not read it.\n";

pub struct Output {
    pub path: PathBuf,
    pub was_renamed: bool,
    /// What goes before the result.
    pub heading: &'static str,
}

pub struct Plan {
    pub search: Search,
    /// One for each file that was found.
    pub outputs: Vec<Output>,
    /// How many results of an earlier run were found, and left out.
    pub earlier_results: usize,
}

/// How much of an input's path the name of its output keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keeps {
    /// All but the extension, unless that is a GLSL stage.
    Stem,
    Extension,
    /// Also the folders that tell the inputs apart.
    Folders,
}

pub fn make(arguments: &Run, to: Format, out_dir: &Path) -> Result<Plan, Failure> {
    if arguments.inputs.iter().any(|path| files::is_standard_stream(path)) {
        return Err(Failure::usage("standard input has no name for --out-dir; give -o"));
    }
    let resolved = files::resolve(out_dir);
    let mut search = Search::of(&arguments.inputs, arguments.reading.from, Some(&resolved));
    let earlier_results = drop_earlier_results(&mut search.found, &resolved, to);
    let names = distinct_names(&search, &resolved, to)?;

    let places = SourcePlaces::of(&arguments.inputs, &resolved);
    let mut outputs = Vec::new();
    for (name, keeps) in names {
        let is_marked = to.can_read() && to != Format::Spirv && places.has(&resolved.join(&name));
        if is_marked && matches!(to, Format::Glsl(_)) {
            // GLSL ES must start with its version, and so not with the comment.
            return Err(Failure::usage(
                "GLSL is not written among sources; give another --out-dir",
            ));
        }
        outputs.push(Output {
            path: out_dir.join(name),
            was_renamed: keeps != Keeps::Stem,
            heading: if is_marked { MARK } else { "" },
        });
    }
    Ok(Plan { search, outputs, earlier_results })
}

/// The places within the output folder from which the same command would take a file as an input.
struct SourcePlaces {
    searched: Vec<PathBuf>,
    /// The folders of the files that are named, perhaps by a wildcard.
    listed: HashSet<PathBuf>,
}

impl SourcePlaces {
    fn of(inputs: &[PathBuf], out_dir: &Path) -> Self {
        let mut places = Self { searched: Vec::new(), listed: HashSet::new() };
        for path in inputs {
            if path.is_dir() {
                places.searched.push(files::resolve(path));
            } else {
                places.listed.extend(path.parent().map(files::resolve));
            }
        }
        places.searched.retain(|folder| folder.starts_with(out_dir));
        places
    }

    fn has(&self, path: &Path) -> bool {
        self.searched.iter().any(|folder| path.starts_with(folder))
            || path.parent().is_some_and(|folder| self.listed.contains(folder))
    }
}

/// Whether a file starts as one that shaderpass wrote does.
fn is_marked(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(MARK.len() as u64).read_to_end(&mut start);
    if !path.is_file() || File::open(path).and_then(read).is_err() {
        return false;
    }
    // The third word of SPIR-V names the tool that made it. Other compilers have a number there.
    matches!(start[..], [3, 2, 0x23, 7, _, _, _, _, 0, 0, 0, 0, ..])
        || start.starts_with(MARK.trim_end().as_bytes())
}

/// Returns how many there were.
fn drop_earlier_results(found: &mut Vec<Found>, out_dir: &Path, to: Format) -> usize {
    let is_ours = |it: &Found| it.resolved.starts_with(out_dir) && is_marked(&it.path);
    let ours: HashSet<_> =
        found.iter().filter(|it| is_ours(it)).map(|it| it.resolved.clone()).collect();
    if ours.is_empty() {
        return 0;
    }
    let mut results = HashSet::new();
    for input in found.iter() {
        let is_source = !ours.contains(&input.resolved);
        for format in [Format::Spirv, Format::Wgsl, Format::Ir] {
            for keeps in [Keeps::Stem, Keeps::Extension] {
                let output = out_dir.join(output_name(input, keeps, 0, format));
                // Two results can have each other's names. Only that in the wanted format goes.
                if output != input.resolved && (is_source || format == to) {
                    results.insert(output);
                }
            }
        }
        // Its source is gone, or has another name by now.
        let is_orphan = !input.is_named
            && Format::from_path(&input.path) == Some(to)
            && out_dir.join(&input.relative) == input.resolved;
        if is_orphan {
            results.insert(input.resolved.clone());
        }
    }
    let before = found.len();
    found.retain(|it| !(ours.contains(&it.resolved) && results.contains(&it.resolved)));
    before - found.len()
}

/// `shared` is the number of folders that all inputs have in common.
fn output_name(found: &Found, keeps: Keeps, shared: usize, to: Format) -> PathBuf {
    let is_stage = matches!(Format::from_path(&found.path), Some(Format::Glsl(_)))
        && !input::is_glsl(&found.path);
    let is_normal = |part: &Component<'_>| matches!(part, Component::Normal(_));
    let stem = match keeps {
        Keeps::Stem if !is_stage => found.relative.with_extension(""),
        Keeps::Stem | Keeps::Extension => found.relative.clone(),
        Keeps::Folders => found.resolved.components().skip(shared).filter(is_normal).collect(),
    };
    // The stage of a result is not known before its source is read.
    stem.with_added_extension(if matches!(to, Format::Glsl(_)) { "glsl" } else { to.extension() })
}

fn shared_folders(found: &[Found]) -> usize {
    let Some(first) = found.first().and_then(|it| it.resolved.parent()) else { return 0 };
    let in_common = |it: &Found| {
        it.resolved.components().zip(first.components()).take_while(|(a, b)| a == b).count()
    };
    found.iter().map(in_common).min().unwrap_or(0)
}

/// Some file systems ignore case.
fn key(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// The files that no output may replace, with their links followed.
fn sources(search: &Search) -> HashSet<String> {
    let mut sources = HashSet::new();
    for Found { resolved, is_link, .. } in &search.found {
        if *is_link {
            sources.insert(key(&files::resolve(resolved)));
        } else {
            sources.insert(key(resolved));
        }
    }
    for path in &search.left_out {
        if !is_marked(path) {
            sources.insert(key(&files::resolve(path)));
        }
    }
    sources
}

/// The file that writing to a path would replace. Most paths lead to none, which is quick to see.
fn destination(path: &Path, has_folder: bool) -> String {
    if has_folder && path.exists() { key(&files::resolve(path)) } else { key(path) }
}

/// Each name that two outputs want, or that a source has, is made longer.
fn distinct_names(
    search: &Search,
    out_dir: &Path,
    to: Format,
) -> Result<Vec<(PathBuf, Keeps)>, Failure> {
    let (found, sources) = (&search.found, sources(search));
    let (shared, has_folder) = (shared_folders(found), out_dir.exists());
    let named = |it: &Found, keeps| (output_name(it, keeps, shared, to), keeps);
    let mut names: Vec<_> = found.iter().map(|it| named(it, Keeps::Stem)).collect();
    loop {
        let wanted: Vec<_> =
            names.iter().map(|(name, _)| destination(&out_dir.join(name), has_folder)).collect();
        let mut claims = HashMap::<_, usize>::new();
        for path in &wanted {
            *claims.entry(path).or_default() += 1;
        }
        let clashes =
            |&index: &usize| claims[&wanted[index]] > 1 || sources.contains(&wanted[index]);
        let clashing: Vec<_> = (0..found.len()).filter(clashes).collect();
        let Some(shortest) = clashing.iter().map(|&index| names[index].1).min() else {
            return Ok(names);
        };
        let longer = match shortest {
            Keeps::Stem => Keeps::Extension,
            Keeps::Extension => Keeps::Folders,
            Keeps::Folders => {
                let input = found[clashing[0]].path.display();
                return Err(Failure::usage(format!(
                    "{input} would be written to {}, which another file needs",
                    out_dir.join(&names[clashing[0]].0).display()
                )));
            }
        };
        for index in clashing {
            if names[index].1 == shortest {
                names[index] = named(&found[index], longer);
            }
        }
    }
}
