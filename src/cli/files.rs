//! Reading input, and writing output whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::limits::FILE_BYTES;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// One spelling for each file, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let path = if path == Path::new("") { Path::new(".") } else { path };
    fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .unwrap_or_else(|_| path.to_owned())
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    // One byte past the limit is enough for a reader to refuse it, even if it never ends.
    let read_all = |stream: &mut dyn Read, size: u64| {
        let mut bytes = Vec::with_capacity(size.min(FILE_BYTES as u64) as usize);
        stream.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = match is_standard_stream(path) {
        true => read_all(&mut io::stdin(), 0),
        false => fs::File::open(path).and_then(|file| read_all(&mut &file, file.metadata()?.len())),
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
    replace(path, bytes)
        .map_err(|error| Failure::failed(format!("cannot write {}: {error}", path.display())))
}

/// [`write`], making the file's folders if need be.
pub fn write_in_new_folder(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
        let refusal = |error| Failure::failed(format!("cannot make {}: {error}", folder.display()));
        fs::create_dir_all(folder).map_err(refusal)?;
    }
    write(path, bytes)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let own = fs::symlink_metadata(path).ok();
    let is_link = own.as_ref().is_some_and(fs::Metadata::is_symlink);
    let existing = if is_link { fs::metadata(path).ok() } else { own };
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe cannot be replaced.
        return fs::write(path, bytes);
    }
    // A link keeps pointing at the file.
    let path = if is_link { resolve(path) } else { std::path::absolute(path)? };
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new()
        .prefix(".shaderpass")
        .make_in(path.parent().unwrap_or(&path), create)?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(&path).map(drop).map_err(|failed| failed.error)
}
