//! Reading input, and writing output whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::limits::FILE_BYTES;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether it is a pipe, a device or a socket.
pub fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|kind| !kind.is_file() && !kind.is_dir())
}

/// One spelling for each file, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let path = if path == Path::new("") { Path::new(".") } else { path };
    if let Ok(resolved) = fs::canonicalize(path) {
        return resolved;
    }
    let path = follow_links(path).unwrap_or_else(|_| path.to_owned());
    match (path.parent().map(fs::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}

/// Refuses to write to a path that is the same file as one of the others.
pub fn refuse_second_purpose<'a>(
    path: &Path,
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let resolved = resolve(path);
    if others.into_iter().any(|other| resolve(other) == resolved) {
        return Err(Failure::usage(format!("{} is named for two purposes", path.display())));
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    // One byte past the limit is enough for a reader to refuse it, even if it never ends.
    let read_all = |stream: &mut dyn Read, size: u64| {
        let mut bytes = Vec::with_capacity(size.min(FILE_BYTES as u64) as usize);
        stream.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_standard_stream(path) {
        read_all(&mut io::stdin(), 0)
    } else {
        fs::File::open(path).and_then(|file| read_all(&mut &file, file.metadata()?.len()))
    };
    bytes.map_err(|error| Failure::failed(format!("cannot read {}: {error}", path.display())))
}

/// Writes to standard output. A reader that has seen enough is no error.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::failed(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if is_standard_stream(path) {
        return print(bytes);
    }
    let refusal = |error| Failure::failed(format!("cannot write {}: {error}", path.display()));
    let target = follow_links(path).map_err(refusal)?;
    // Whatever a descriptor leads to, the shell opened it, and may have put text in it already.
    match descriptor(&target) {
        Some(1) => print(bytes),
        Some(2) => io::stderr().write_all(bytes).map_err(refusal),
        Some(_) => append(&target, bytes).map_err(refusal),
        None => replace(&target, bytes).map_err(refusal),
    }
}

/// [`write`], for one of many files. It makes the folders if need be, and refuses a pipe, since one
/// that no one reads would hold up the whole run.
pub fn write_regular(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let is_new = path.symlink_metadata().is_err_and(|it| it.kind() == io::ErrorKind::NotFound);
    // If this fails, the long way says why.
    if is_new && put_in_place(path, bytes, None).is_ok() {
        return Ok(());
    }
    if is_special(path) {
        let path = path.display();
        return Err(Failure::failed(format!("cannot write {path}: it is not a regular file")));
    }
    if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
        let refusal = |error| Failure::failed(format!("cannot make {}: {error}", folder.display()));
        fs::create_dir_all(folder).map_err(refusal)?;
    }
    write(path, bytes)
}

/// Where a chain of links ends, even if nothing is there yet. It stops at a descriptor.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) if descriptor(&path).is_none() => path = path.with_file_name(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its links form a cycle"))
}

/// The number of the open file that a path such as `/dev/fd/1` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = fs::canonicalize(path.parent()?).ok()?;
    let is_ours = |name| fs::canonicalize(name).is_ok_and(|descriptors| descriptors == folder);
    (is_ours("/dev/fd") || is_ours("/proc/self/fd")).then_some(number)
}

fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::File::options().append(true).open(path)?.write_all(bytes)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing {
        if !existing.is_file() {
            // A device or a pipe cannot be replaced.
            return fs::write(path, bytes);
        }
        // Renaming would ask only the folder for permission.
        if existing.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        fs::File::options().write(true).open(path)?;
    }
    put_in_place(path, bytes, existing.map(|it| it.permissions()))
}

/// Writes a file beside the path, and gives it that name once it is whole.
fn put_in_place(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new()
        .prefix(".shaderpass")
        .make_in(path.parent().unwrap_or(path), create)?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.persist(path).map(drop).map_err(|failed| failed.error)
}
