//! Turning panics into messages.
//!
//! The pipeline and the readers catch panics, and report them as errors. Rust's own report would
//! come first and say the same, so it is held back, unless the user asked for a backtrace.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Failure;
use crate::__private::panic_message;

thread_local! {
    static LAST_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The line of Rust at which this thread last panicked.
pub fn take_place() -> Option<String> {
    LAST_PLACE.take()
}

pub fn caught(command: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    let (usual, own_thread) = (panic::take_hook(), std::thread::current().id());
    panic::set_hook(Box::new(move |info| {
        LAST_PLACE.set(info.location().map(ToString::to_string));
        let wants_backtrace = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        if wants_backtrace || cfg!(panic = "abort") || std::thread::current().id() != own_thread {
            usual(info);
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|panic| {
        let place = take_place().unwrap_or_default();
        Err(Failure::failed(format!("a bug in shaderpass, at {place}: {}", panic_message(&*panic))))
    })
}
