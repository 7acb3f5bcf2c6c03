//! The streaming printer of the text languages, and what it plans with: names, inlining,
//! precedence and the shapes of statements.

mod expressions;
pub mod inlining;
pub mod names;
pub mod precedence;
pub mod shapes;
mod statements;
mod words;

use std::fmt::Display;

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use inlining::{Plan, Rules};
use names::Names;
use precedence::Level;

/// Deeper blocks are indented no further, so that the text stays linear in the module.
const DEEPEST_INDENT: usize = 64;

const SPACES: &str = match str::from_utf8(&[b' '; 4 * DEEPEST_INDENT]) {
    Ok(spaces) => spaces,
    Err(_) => "",
};

pub type Written<T = ()> = Result<T, Diagnostic>;

/// Appends formatted text to a [`Printer`].
macro_rules! put {
    ($printer:expr, $($text:tt)+) => {
        _ = std::fmt::Write::write_fmt(&mut $printer.out, format_args!($($text)+))
    };
}

pub(crate) use put;

/// What the shared parts of the printer leave to a language. Each function appends its text, and
/// one for an expression returns how tightly that binds.
pub trait Language: Sized {
    /// How an error starts that names something which is not written.
    const REFUSAL: &'static str;
    /// What stands before and after the condition of an `if`.
    const CONDITION: [&'static str; 2];

    fn value(printer: &mut Printer<'_, Self>, value: Value) -> Written<Level>;

    /// The opposite of a condition that is not itself a `not`.
    fn not(printer: &mut Printer<'_, Self>, condition: Value) -> Written<Level>;

    /// A statement that owns no block and ends none, without its semicolon.
    fn simple(printer: &mut Printer<'_, Self>, inst: Inst) -> Written;

    /// Whether such a statement needs no text.
    fn is_silent(module: &Module, inst: Inst) -> bool;

    fn zero(printer: &mut Printer<'_, Self>, ty: Type) -> Written<Level>;

    /// The end of a continuing block, without its semicolon.
    fn break_if(printer: &mut Printer<'_, Self>, condition: Value) -> Written;

    fn switch(printer: &mut Printer<'_, Self>, inst: Inst, selector: Value) -> Written;

    /// A loop, with the variable to declare in its header.
    fn repeat(printer: &mut Printer<'_, Self>, the_loop: Loop, counter: Option<Inst>) -> Written;
}

/// Appends a module to one string. Each language adds methods of its own.
pub struct Printer<'a, L> {
    pub module: &'a Module,
    pub plan: Plan<'a>,
    pub names: Names<'a>,
    pub out: String,
    pub depth: usize,
    /// Where what is being printed came from.
    pub origin: Origin,
    pub language: L,
}

impl<'a, L: Language> Printer<'a, L> {
    pub fn new(module: &'a Module, rules: Rules<'a>, names: Names<'a>, language: L) -> Self {
        Self {
            module,
            plan: Plan::new(module, rules),
            names,
            out: String::with_capacity(16 << 10),
            depth: 0,
            origin: Origin::Unknown,
            language,
        }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) {
        self.push(itoa::Buffer::new().format(number));
    }

    pub fn start_line(&mut self) {
        self.push(&SPACES[..4 * self.depth.min(DEEPEST_INDENT)]);
    }

    pub fn line(&mut self, text: &str) {
        self.start_line();
        self.push(text);
        self.push("\n");
    }

    /// Ends a statement, and starts the line of another.
    pub fn next_statement(&mut self) {
        self.push(";\n");
        self.start_line();
    }

    /// Writes items with commas between them.
    pub fn separated<T, R>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Written<R>,
    ) -> Written {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(", ");
            }
            write(self, item)?;
        }
        Ok(())
    }

    /// Makes errors point at an instruction, if the shader has a place for it.
    #[inline]
    pub fn locate(&mut self, inst: Inst) {
        if let origin @ Origin::Shader { .. } = self.module.origin(inst) {
            self.origin = origin;
        }
    }

    #[cold]
    pub fn fault<T>(&self, message: String) -> Written<T> {
        Err(Diagnostic::new(message).at(self.module.source(), self.origin, ""))
    }

    pub fn refuse<T>(&self, what: impl Display) -> Written<T> {
        self.fault(format!("{} {what}", L::REFUSAL))
    }
}
