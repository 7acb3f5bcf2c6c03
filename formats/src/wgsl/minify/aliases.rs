//! An `alias` for each type that is spelled often enough to pay for one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::declarations::Declaration;
use super::tokens::{Kind, Token, after_brackets, join};
use crate::wgsl::write::is_type_word;

/// The length of `alias a=;`.
const COST: usize = 9;

/// Types with a template list go first, and then the plain ones in what is left.
pub fn add(all: &mut Vec<Declaration>) {
    for has_template in [true, false] {
        let mut found = BTreeMap::<String, (usize, Vec<Token>)>::new();
        for Declaration { tokens, .. } in all.iter() {
            for ty in types_in(tokens, has_template).into_iter().map(|range| &tokens[range]) {
                found.entry(join(ty.iter())).or_insert_with(|| (0, ty.to_vec())).0 += 1;
            }
        }
        found.retain(|text, (count, _)| *count * (text.len() - 1) > COST + text.len());
        let chosen: BTreeSet<_> = found.keys().cloned().collect();
        for declaration in all.iter_mut() {
            declaration.tokens = with_aliases(&declaration.tokens, has_template, &chosen);
        }
        for (text, (_, ty)) in found {
            let start = [Token::new(Kind::Alias), stand_in(&text), Token::new(Kind::Equal)];
            all.push(Declaration::new([&start[..], &ty, &[Token::new(Kind::Semicolon)]].concat()));
        }
    }
}

/// A name that nothing else can have. It gets a short one later.
fn stand_in(ty: &str) -> Token {
    Token::name(format!("alias {ty}"))
}

fn types_in(tokens: &[Token], has_template: bool) -> Vec<Range<usize>> {
    let (mut ranges, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let opens = tokens.get(at + 1).is_some_and(|it| it.kind == Kind::OpenTemplate);
        let is_type = token.is_name && token.text != "bitcast" && is_type_word(&token.text);
        if !is_type || opens != has_template {
            at += 1;
            continue;
        }
        let end = if opens { after_brackets(tokens, at + 1, Kind::CloseTemplate) } else { at + 1 };
        ranges.push(at..end);
        at = end;
    }
    ranges
}

fn with_aliases(tokens: &[Token], has_template: bool, chosen: &BTreeSet<String>) -> Vec<Token> {
    let (mut new, mut done) = (Vec::new(), 0);
    for range in types_in(tokens, has_template) {
        let text = join(tokens[range.clone()].iter());
        if chosen.contains(&text) {
            new.extend_from_slice(&tokens[done..range.start]);
            new.push(stand_in(&text));
            done = range.end;
        }
    }
    new.extend_from_slice(&tokens[done..]);
    new
}
