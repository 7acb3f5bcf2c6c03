//! What goes to standard error.

use std::cell::RefCell;
use std::fmt::{Display, Write as _};
use std::io::Write as _;

use anstyle::{AnsiColor, Style};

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

pub fn say(colour: AnsiColor, kind: &str, text: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    log(format_args!("{style}{kind}{style:#}: {text}"));
}

/// Returns what `work` logs on this thread, so that those of several files do not mix.
pub fn held_back<T>(work: impl FnOnce() -> T) -> (T, String) {
    HELD.set(Some(String::new()));
    (work(), HELD.take().unwrap_or_default())
}
