//! A cursor over tokens. A rule is WGSL, which `syn`'s expressions do not cover.

use proc_macro2::{Delimiter, Group, Ident, Literal, Spacing, Span, TokenStream, TokenTree};
use syn::{Error, Result};

pub struct Tokens {
    trees: Vec<TokenTree>,
    position: usize,
    /// Where to point when something is missing at the end.
    end: Span,
}

impl Tokens {
    pub fn new(stream: TokenStream) -> Self {
        let trees: Vec<_> = stream.into_iter().collect();
        let end = trees.last().map_or_else(Span::call_site, TokenTree::span);
        Self { trees, position: 0, end }
    }

    pub fn inside(group: &Group) -> Self {
        Self { end: group.span_close(), ..Self::new(group.stream()) }
    }

    pub fn peek(&self) -> Option<&TokenTree> {
        self.trees.get(self.position)
    }

    pub fn take(&mut self) -> Option<TokenTree> {
        let tree = self.peek()?.clone();
        self.position += 1;
        Some(tree)
    }

    pub fn span(&self) -> Span {
        self.peek().map_or(self.end, TokenTree::span)
    }

    pub fn expected(&self, what: &str) -> Error {
        Error::new(self.span(), format!("expected {what}"))
    }

    /// Whether these marks come next, with no space between them.
    pub fn is_at(&self, marks: &str) -> bool {
        marks.char_indices().all(|(index, mark)| match self.trees.get(self.position + index) {
            Some(TokenTree::Punct(punct)) => {
                let is_last = index + 1 == marks.len();
                punct.as_char() == mark && (is_last || punct.spacing() == Spacing::Joint)
            }
            _ => false,
        })
    }

    pub fn eat(&mut self, marks: &str) -> bool {
        let is_there = self.is_at(marks);
        if is_there {
            self.position += marks.len();
        }
        is_there
    }

    pub fn expect(&mut self, marks: &str) -> Result<()> {
        if self.eat(marks) { Ok(()) } else { Err(self.expected(&format!("`{marks}`"))) }
    }

    pub fn is_at_keyword(&self, keyword: &str) -> bool {
        matches!(self.peek(), Some(TokenTree::Ident(ident)) if ident == keyword)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let is_there = self.is_at_keyword(keyword);
        self.position += usize::from(is_there);
        is_there
    }

    pub fn ident(&mut self, what: &str) -> Result<Ident> {
        let Some(TokenTree::Ident(ident)) = self.peek().cloned() else {
            return Err(self.expected(what));
        };
        self.position += 1;
        Ok(ident)
    }

    /// One literal, even if it is a float that Rust splits, such as `.5` or `1.f`.
    pub fn eat_literal(&mut self) -> Option<Literal> {
        use TokenTree::{Ident as Word, Literal as Digits, Punct};
        let (text, length) = match &self.trees[self.position..] {
            [Punct(point), Digits(fraction), ..] if point.as_char() == '.' => {
                (format!("0.{fraction}"), 2)
            }
            [Digits(whole), Punct(point), Word(suffix), ..] if point.as_char() == '.' => {
                (format!("{whole}.0{suffix}"), 3)
            }
            [Digits(literal), ..] => {
                self.position += 1;
                return Some(literal.clone());
            }
            _ => return None,
        };
        let mut literal: Literal = text.parse().ok()?;
        literal.set_span(self.span());
        self.position += length;
        Some(literal)
    }

    pub fn eat_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let Some(TokenTree::Group(group)) = self.peek() else { return None };
        let group = (group.delimiter() == delimiter).then(|| group.clone())?;
        self.position += 1;
        Some(group)
    }
}
