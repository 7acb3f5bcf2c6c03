//! The files that a module was read from, behind one range of offsets.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::ir::Origin;

/// The shader that a module was read from, kept for messages.
///
/// It may be several files, such as a GLSL shader and those that it includes. Each has its own
/// part of the offsets that [`Origin::Shader`] holds, and the first starts at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// In the order of their offsets. There is at least one.
    files: Vec<File>,
    /// In the order of their offsets.
    marks: Vec<LineMark>,
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    start: u32,
    /// A binary file has none.
    text: Option<Arc<String>>,
    line_starts: OnceLock<Vec<u32>>,
}

/// What `#line` or `OpLine` says of the bytes from an offset on.
#[derive(Clone, Debug, PartialEq, Eq)]
struct LineMark {
    offset: u32,
    place: Option<(Arc<str>, u32, u32)>,
}

/// A place in a shader's text. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Place {
    /// What messages call the file.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column in characters, counted from 1.
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.start, &self.text) == (&other.name, other.start, &other.text)
    }
}

impl Eq for File {}

impl File {
    fn new(name: String, start: u32, text: Option<Arc<String>>) -> Self {
        Self { name, start, text, line_starts: OnceLock::new() }
    }

    /// The index of the line that holds a byte of the file, and where that line starts.
    fn line_of(&self, text: &str, byte: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| line_starts(text.as_bytes()));
        let index = starts.partition_point(|&start| start <= byte) - 1;
        (index as u32, starts[index])
    }
}

fn line_starts(text: &[u8]) -> Vec<u32> {
    let mut starts = vec![0];
    for (at, &byte) in text.iter().enumerate() {
        if byte == b'\n' || byte == b'\r' && text.get(at + 1) != Some(&b'\n') {
            starts.push(at as u32 + 1);
        }
    }
    starts
}

impl Source {
    /// A text shader. The name is what messages call it, usually its path.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        let file = File::new(name.into(), 0, Some(Arc::new(text.into())));
        Self { files: vec![file], marks: Vec::new() }
    }

    /// A binary shader, for which messages give byte offsets.
    pub fn binary(name: impl Into<String>) -> Self {
        Self { files: vec![File::new(name.into(), 0, None)], marks: Vec::new() }
    }

    /// What messages call the shader. Of several files, this is the first.
    pub fn name(&self) -> &str {
        &self.files[0].name
    }

    /// The text of the shader's first file, unless it is binary.
    pub fn contents(&self) -> Option<&str> {
        self.files[0].text.as_deref().map(String::as_str)
    }

    /// The file, line and column where an origin starts. A binary has them only where it holds
    /// debug information.
    pub fn place(&self, origin: Origin) -> Option<Place> {
        let Origin::Shader { start: offset, .. } = origin else { return None };
        let file = self.file_of(offset);
        let mark = self.mark_of(file, offset);
        let Some(text) = &file.text else {
            let (name, line, column) = mark?.place.as_ref()?;
            return Some(Place { file: name.to_string(), line: *line, column: (*column).max(1) });
        };
        let byte = text.floor_char_boundary((offset - file.start) as usize);
        let (index, line_start) = file.line_of(text, byte as u32);
        let column = text[line_start as usize..byte].chars().count() as u32 + 1;
        if let Some(LineMark { offset: marked, place: Some((name, line, _)) }) = mark {
            let lines_since = index.saturating_sub(file.line_of(text, marked - file.start).0);
            let line = line.saturating_add(lines_since);
            return Some(Place { file: name.to_string(), line, column });
        }
        Some(Place { file: file.name.clone(), line: index + 1, column })
    }

    /// Adds a text file after the others, and returns the offset of its first byte.
    #[doc(hidden)]
    pub fn add_file(&mut self, name: impl Into<String>, text: impl Into<String>) -> u32 {
        let start = self.end();
        self.files.push(File::new(name.into(), start, Some(Arc::new(text.into()))));
        start
    }

    /// Adds the files of another source after these, and returns what to add to its offsets.
    #[doc(hidden)]
    pub fn add_source(&mut self, other: &Self) -> u32 {
        let shift = self.end();
        for file in &other.files {
            self.files.push(File { start: file.start.saturating_add(shift), ..file.clone() });
        }
        for mark in &other.marks {
            self.marks.push(LineMark { offset: mark.offset.saturating_add(shift), ..mark.clone() });
        }
        shift
    }

    /// Says that from this offset on, to the next mark or the end of its file, the author's file,
    /// line and column are these, or with `None`, that there is no such claim. In text, the lines
    /// count on from there and the column is not used.
    #[doc(hidden)]
    pub fn mark_line(&mut self, offset: u32, place: Option<(Arc<str>, u32, u32)>) {
        let position = self.marks.partition_point(|mark| mark.offset <= offset);
        self.marks.insert(position, LineMark { offset, place });
    }

    /// The name of the file that holds an offset, its text, and the offset of its first byte.
    #[doc(hidden)]
    pub fn file_at(&self, offset: u32) -> (&str, Option<&str>, u32) {
        let file = self.file_of(offset);
        (&file.name, file.text.as_deref().map(String::as_str), file.start)
    }

    /// The first offset that no file has. The end of a file is a place too.
    fn end(&self) -> u32 {
        let last = &self.files[self.files.len() - 1];
        let length = last.text.as_ref().map_or(crate::limits::FILE_BYTES, |text| text.len());
        last.start.saturating_add(length as u32).saturating_add(1)
    }

    fn file_of(&self, offset: u32) -> &File {
        &self.files[self.files.partition_point(|file| file.start <= offset) - 1]
    }

    fn mark_of(&self, file: &File, offset: u32) -> Option<&LineMark> {
        let before = &self.marks[..self.marks.partition_point(|mark| mark.offset <= offset)];
        before.last().filter(|mark| mark.offset >= file.start)
    }
}
