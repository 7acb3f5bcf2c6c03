//! What goes to standard error.

use std::cell::{Cell, RefCell};
use std::fmt::{Display, Write as _};
use std::io::Write as _;

use anstyle::{AnsiColor, Style};

use super::Failure;
use crate::Diagnostic;
use crate::ir::Severity;
use crate::pass::Remark;

thread_local! {
    static HELD: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Writes a line, in colour on a terminal. If the stream is closed, no one is listening.
pub fn log(text: impl Display) {
    HELD.with_borrow_mut(|held| match held {
        Some(held) => _ = writeln!(held, "{text}"),
        None => _ = anstream::stderr().lock().write_all(format!("{text}\n").as_bytes()),
    });
}

fn say(colour: AnsiColor, kind: &str, text: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    log(format_args!("{style}{kind}{style:#}: {text}"));
}

pub fn error(text: impl Display) {
    say(AnsiColor::Red, "error", text);
}

pub fn note(text: impl Display) {
    say(AnsiColor::Cyan, "note", text);
}

pub fn success(kind: &str, text: impl Display) {
    say(AnsiColor::Green, kind, text);
}

/// Prints and counts the warnings about one input.
pub struct Warnings {
    are_denied: bool,
    count: Cell<usize>,
}

impl Warnings {
    pub fn new(are_denied: bool) -> Self {
        Self { are_denied, count: Cell::new(0) }
    }

    pub fn add(&self, text: impl Display) {
        self.count.set(self.count.get() + 1);
        say(AnsiColor::Yellow, "warning", text);
    }

    /// What is milder than a warning is a note.
    pub fn add_diagnostics(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match diagnostic.severity() {
                Severity::Warning | Severity::Error => self.add(diagnostic),
                _ => note(diagnostic),
            }
        }
    }

    /// Prints all that a pass said, of which only the warnings count.
    pub fn add_remarks(&self, pass: &str, remarks: &[Remark]) {
        for remark in remarks {
            if remark.is_warning() {
                self.add(format_args!("{remark}\n  = from the pass `{pass}`"));
            } else {
                say(AnsiColor::Cyan, &format!("remark from `{pass}`"), remark);
            }
        }
    }

    /// Fails if there were warnings, and `--deny-warnings` is given.
    pub fn check(&self, name: &str) -> Result<(), Failure> {
        let count = self.count.get();
        if !self.are_denied || count == 0 {
            return Ok(());
        }
        let plural = if count == 1 { "" } else { "s" };
        Err(Failure::failed(format!(
            "{name} has {count} warning{plural}, which --deny-warnings refuses"
        )))
    }
}

/// Returns what `work` logs on this thread, so that those of several files do not mix.
pub fn held_back<T>(work: impl FnOnce() -> T) -> (T, String) {
    HELD.set(Some(String::new()));
    (work(), HELD.take().unwrap_or_default())
}
