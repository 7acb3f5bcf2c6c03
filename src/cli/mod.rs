//! The command line, for a program of your own.
//!
//! Its commands know every pass that is linked into the program.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     shaderpass::cli::main()
//! }
//! ```

mod arguments;
mod batch;
mod catalog;
mod check;
mod decode;
mod eval;
mod files;
mod html;
mod includes;
mod input;
mod messages;
mod panics;
mod parallel;
mod plan;
mod reduce;
mod reflect;
mod reproducer;
mod results;
mod run;
mod search;
mod target;
mod trace;

use std::fmt::Display;
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;

/// Runs the command line with the arguments of the process.
///
/// The exit status is 0 when done, 1 if a shader or a pass failed, and 2 for wrong usage, which
/// includes a pipeline that cannot be built.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    panics::install_hook();
    let outcome = panics::caught(|| match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Reduce(arguments) => reduce::run(&arguments),
        Command::Reflect(arguments) => reflect::run(&arguments),
        Command::Decode(arguments) => decode::run(&arguments),
        Command::List { json } => files::print(catalog::list(json).as_bytes()),
        Command::Explain { pass } => files::print(catalog::explain(&pass)?.as_bytes()),
    });
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    messages::error(failure.message);
    ExitCode::from(failure.status)
}

/// Why a command did not finish.
struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    fn failed(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }

    fn usage(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }
}
