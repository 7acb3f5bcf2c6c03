//! Messages that show where in a shader something is.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term;

use crate::ir::{Origin, Place, Severity, Source};

/// What is wrong with a shader or a module, and where.
///
/// It displays as one line for the cause, and then the places and notes.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Parts>);

/// Boxed, so that a `Result` with a diagnostic fits in registers.
#[derive(Clone, PartialEq, Eq)]
struct Parts {
    severity: Severity,
    message: String,
    origin: Origin,
    details: String,
}

impl Diagnostic {
    /// An error with only a cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            severity: Severity::Error,
            message: message.into(),
            origin: Origin::Unknown,
            details: String::new(),
        }))
    }

    /// How serious it is. A reader or a writer fails only with an error.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The same message as a warning, or with any other severity.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// The cause, without places and notes.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The first place that it shows.
    pub fn origin(&self) -> Origin {
        self.0.origin
    }

    /// Adds a place: lines of the shader, an offset in a binary, or a line of Rust. The label may
    /// be empty.
    #[must_use]
    pub fn at(mut self, source: Option<&Source>, origin: Origin, label: &str) -> Self {
        if self.0.origin == Origin::Unknown {
            self.0.origin = origin;
        }
        let suffix = if label.is_empty() { String::new() } else { format!(": {label}") };
        let place = match (origin, source) {
            (Origin::Rust(line), _) => format!("  --> built at {line}{suffix}"),
            (Origin::Shader { start, end }, Some(source)) => {
                match (source.file_at(start), source.place(origin)) {
                    ((_, Some(text), first), Some(place)) => {
                        let bytes = (start - first) as usize..end.saturating_sub(first) as usize;
                        excerpt(&place, text, bytes, label)
                    }
                    ((name, _, first), Some(place)) => {
                        format!("  --> {place} ({name}, at byte {}){suffix}", start - first)
                    }
                    ((name, _, first), None) => {
                        format!("  --> {name}, at byte {}{suffix}", start - first)
                    }
                }
            }
            (_, Some(source)) => format!("  --> {}{suffix}", source.name()),
            (_, None) => return self,
        };
        self.with_detail(&place)
    }

    /// Adds a line of explanation or advice.
    #[must_use]
    pub fn note(self, note: impl fmt::Display) -> Self {
        self.with_detail(&format!("  = {note}"))
    }

    pub(crate) fn with_detail(mut self, detail: &str) -> Self {
        self.0.details.push('\n');
        self.0.details.push_str(detail.trim_end());
        self
    }

    pub(crate) fn prefixed(mut self, prefix: impl fmt::Display) -> Self {
        self.0.message = format!("{prefix}{}", self.0.message);
        self
    }
}

fn excerpt(place: &Place, text: &str, bytes: Range<usize>, label: &str) -> String {
    /// A longer line, as in a minified shader, is given by number alone.
    const LONGEST_LINE: usize = 400;
    let start = text.floor_char_boundary(bytes.start);
    let line_start = text[..start].rfind(['\r', '\n']).map_or(0, |newline| newline + 1);
    let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |newline| start + newline);
    let end = text.floor_char_boundary(bytes.end).clamp(start, line_end);
    // GLSL's `#line 0` makes a line number that codespan cannot print.
    if line_end - line_start <= LONGEST_LINE && place.line > 0 {
        let label = Label::primary((), start - line_start..end - line_start).with_message(label);
        let report = diagnostic::Diagnostic::error().with_label(label);
        let line = OneLine { place, text: &text[line_start..line_end] };
        if let Ok(rendered) = term::emit_into_string(&term::Config::default(), &line, &report) {
            // The first line is a heading with no message.
            return rendered.split_once('\n').map_or("", |(_, rest)| rest).to_owned();
        }
    }
    let shown: String = text[start..line_end].chars().take(60).collect();
    format!("  --> {place}, at `{shown}` {label}")
}

/// A line of a shader, as a file for codespan that has the line's own name and number.
struct OneLine<'a> {
    place: &'a Place,
    text: &'a str,
}

impl<'a> Files<'a> for OneLine<'a> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.place.file)
    }

    fn source(&self, (): ()) -> Result<&'a str, Error> {
        Ok(self.text)
    }

    fn line_index(&self, (): (), _: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&self, (): (), _: usize) -> Result<usize, Error> {
        Ok(self.place.line as usize)
    }

    fn line_range(&self, (): (), _: usize) -> Result<Range<usize>, Error> {
        Ok(0..self.text.len())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.message, self.0.details)
    }
}

/// As `Display`, so that `?` in `main` and `unwrap` in a test show the message as it is meant.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// A sentence that offers the candidate nearest to a misspelt word, if one is near.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(word, name), name));
    match scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, name)) => format!("; did you mean `{name}`?"),
        None => String::new(),
    }
}
