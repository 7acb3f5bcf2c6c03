//! The limits on size and nesting. They are the same for every format, and only ever rise.

/// The most bytes in a file.
pub const FILE_BYTES: usize = 64 << 20;

/// How deep blocks may nest. In text, brackets count too, and so does each `else if` of a chain.
pub const NESTING: usize = 4096;

/// The most operators in one expression of WGSL or GLSL.
pub const EXPRESSION_OPERATORS: usize = 16_384;

/// How deep arrays and structs may nest. It bounds every recursion over types and constants.
pub const TYPE_DEPTH: u32 = 255;

/// The most scalars that it may take to spell out a constant. A part that is all zero counts as one.
pub const CONSTANT_SCALARS: u32 = 1 << 22;

/// The most parts that a reader or a lowering splits one load, store or workgroup variable into.
pub const SPLIT_PARTS: u32 = 1 << 16;

/// The most instructions that a pass may add by copying functions.
pub const COPIED_INSTRUCTIONS: usize = 1 << 20;

/// The most tokens that the macros of a GLSL file may add.
pub const MACRO_TOKENS: usize = 1 << 22;

/// Refuses a file that is too large.
#[doc(hidden)]
pub fn check_size(name: &str, bytes: usize) -> Result<(), crate::Diagnostic> {
    if bytes <= FILE_BYTES {
        return Ok(());
    }
    let fault = crate::Diagnostic::new(format!(
        "the file is larger than the limit of {} MiB",
        FILE_BYTES >> 20
    ));
    Err(fault.at(Some(&crate::ir::Source::binary(name)), crate::ir::Origin::Unknown, ""))
}
