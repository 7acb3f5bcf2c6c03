//! What the writers of text share: names, inlining, precedence and the shapes of statements.

pub mod inlining;
pub mod names;
pub mod precedence;
pub mod shapes;
mod words;

/// Starts a line. Deeper blocks are indented no further, so that the text stays linear in the module.
pub fn indent(out: &mut String, depth: usize) {
    (0..depth.min(64)).for_each(|_| out.push_str("    "));
}
