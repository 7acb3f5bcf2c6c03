//! Tokens as text again, each at its line and column of the Rust file.
//!
//! So a place in the text is the same place in that file. It also puts back together what Rust
//! splits and WGSL does not, such as `1.f`.

use std::ops::Range;

use proc_macro::{Delimiter, Spacing, Span, TokenStream, TokenTree};

pub struct Layout {
    text: String,
    /// The bytes of each token, in order.
    tokens: Vec<(Range<usize>, Span)>,
    /// Where the text ends, each counted from 1.
    line: usize,
    column: usize,
    /// Whether the next token continues an operator.
    is_joint: bool,
}

impl Layout {
    pub fn new(stream: TokenStream) -> Self {
        let mut layout =
            Self { text: String::new(), tokens: Vec::new(), line: 1, column: 1, is_joint: false };
        layout.stream(stream);
        layout
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first and the last token of some bytes. Past the end, that is the last token of all.
    pub fn spans(&self, bytes: Range<usize>) -> Option<[Span; 2]> {
        let last_of_all = self.tokens.len().checked_sub(1)?;
        let first = self.tokens.partition_point(|(own, _)| own.end <= bytes.start);
        let past = self.tokens.partition_point(|(own, _)| own.start < bytes.end);
        let last = past.saturating_sub(1).max(first);
        Some([first, last].map(|index| self.tokens[index.min(last_of_all)].1))
    }

    fn stream(&mut self, stream: TokenStream) {
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            match tree {
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None => ("", ""),
                    };
                    self.token(open, group.span_open());
                    self.stream(group.stream());
                    self.token(close, group.span_close());
                }
                TokenTree::Punct(punct) if punct == '#' && trees.next_if(is_doc).is_some() => {}
                TokenTree::Punct(punct) => {
                    self.token(&punct.to_string(), punct.span());
                    self.is_joint = punct.spacing() == Spacing::Joint;
                }
                TokenTree::Ident(_) | TokenTree::Literal(_) => {
                    self.token(&tree.to_string(), tree.span());
                }
            }
        }
    }

    fn token(&mut self, text: &str, span: Span) {
        if text.is_empty() {
            return;
        }
        if !std::mem::take(&mut self.is_joint) {
            self.move_to(span.line(), span.column());
        }
        self.tokens.push((self.text.len()..self.text.len() + text.len(), span));
        self.text.push_str(text);
        self.column += text.chars().count();
    }

    fn move_to(&mut self, line: usize, column: usize) {
        if line > self.line {
            self.text.push_str(&"\n".repeat(line - self.line));
            (self.line, self.column) = (line, 1);
        }
        // A token that another macro has moved may lie behind the end of the text.
        let spaces = match column.checked_sub(self.column) {
            Some(gap) if line == self.line => gap,
            _ => 1,
        };
        self.text.push_str(&" ".repeat(spaces));
        self.column += spaces;
    }
}

/// Rust has turned a `///` comment into `#[doc = "..."]`.
fn is_doc(tree: &TokenTree) -> bool {
    let TokenTree::Group(group) = tree else { return false };
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket && first.is_some_and(|it| it.to_string() == "doc")
}
