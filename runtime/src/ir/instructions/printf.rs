//! The format strings of `debugPrintf`.

use crate::ir::storage::ids::Symbol;
use crate::ir::{Builder, Module, Op, Operand};

/// The format string of an [`Op::DebugPrintf`]. [`Module::printf_format`] gives its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrintfFormat(Symbol);

impl Module {
    /// The text of a format.
    pub fn printf_format(&self, format: PrintfFormat) -> &str {
        self.symbols.get(format.0)
    }

    #[doc(hidden)]
    pub fn add_printf_format(&mut self, text: &str) -> PrintfFormat {
        PrintfFormat(self.symbols.intern(text))
    }
}

impl Builder<'_> {
    /// Prints scalars and vectors, by a format such as `"%u: %.2v3f"`.
    #[track_caller]
    pub fn debug_printf(&self, format: &str, args: impl IntoIterator<Item = impl Into<Operand>>) {
        let format = self.edit(|module| module.add_printf_format(format));
        let args: Vec<_> = args.into_iter().map(|arg| self.operand(arg)).collect();
        self.emit(Op::DebugPrintf(format), &args, None);
    }
}
