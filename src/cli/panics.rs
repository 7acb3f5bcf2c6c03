//! Turning panics into messages.
//!
//! The pipeline and the readers catch panics, and report them as errors. Rust's own report would
//! come first and say the same, so it is held back, unless the user asked for a backtrace.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Failure;
use crate::__private::panic_message;

/// What becomes of a panic on this thread.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handling {
    Usual,
    Caught,
    /// It is one of many, and not even a backtrace is wanted.
    Expected,
}

thread_local! {
    static LAST_PLACE: Cell<Option<String>> = const { Cell::new(None) };
    static HANDLING: Cell<Handling> = const { Cell::new(Handling::Usual) };
}

/// The line of Rust at which this thread last panicked.
pub fn take_place() -> Option<String> {
    LAST_PLACE.take()
}

pub fn install_hook() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        LAST_PLACE.set(info.location().map(ToString::to_string));
        let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        let is_held = HANDLING.get() == Handling::Expected
            || HANDLING.get() == Handling::Caught && !wants_backtrace;
        if !is_held || cfg!(panic = "abort") {
            usual(info);
        }
    }));
}

fn handled<T>(handling: Handling, work: impl FnOnce() -> T) -> T {
    let outer = HANDLING.replace(handling);
    let result = work();
    HANDLING.set(outer);
    result
}

pub fn silenced<T>(work: impl FnOnce() -> T) -> T {
    handled(Handling::Expected, work)
}

pub fn caught(command: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    // One that an earlier file caused has nothing to do with this.
    LAST_PLACE.set(None);
    handled(Handling::Caught, || panic::catch_unwind(AssertUnwindSafe(command))).unwrap_or_else(
        |panic| {
            let place = take_place().unwrap_or_default();
            Err(Failure::failed(format!(
                "a bug in shaderpass, at {place}: {}",
                panic_message(&*panic)
            )))
        },
    )
}
