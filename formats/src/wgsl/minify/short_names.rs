//! The shortest names for what is used most.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{Declaration, name_position};
use super::tokens::{Kind, Token};
use crate::wgsl::read::is_reserved;
use crate::wgsl::write::is_type_word;

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// How many names a block tries again that blocks around it have given out.
const MOST_TRIES: usize = 128;

/// Names in the order of their length. From three letters on they start with `Z`, as none of WGSL's
/// own words does.
pub fn nth_name(number: usize) -> String {
    let (mut name, mut rest) = (String::new(), number + 1);
    while rest > 0 {
        name.push(char::from(LETTERS[(rest - 1) % LETTERS.len()]));
        rest = (rest - 1) / LETTERS.len();
    }
    if name.len() > 2 || is_reserved(&name) || is_type_word(&name) {
        name.insert(0, 'Z');
    }
    name
}

pub fn give(all: &mut [Declaration]) {
    let mut uses = FxHashMap::<&str, usize>::default();
    for token in all.iter().flat_map(|it| &it.tokens).filter(|token| token.is_name) {
        *uses.entry(&token.text).or_default() += 1;
    }
    let (kept, mut others): (Vec<_>, Vec<_>) =
        all.iter().filter(|it| !it.name.is_empty()).partition(|it| it.keeps_name);
    others.sort_by_key(|it| Reverse(uses[it.name.as_str()]));
    let mut globals: FxHashMap<_, _> =
        kept.iter().map(|it| (it.name.clone(), it.name.clone())).collect();
    let taken: FxHashSet<_> = globals.keys().cloned().collect();
    let free = (0..).map(nth_name).filter(|name| !taken.contains(name));
    globals.extend(others.iter().map(|it| it.name.clone()).zip(free));
    for declaration in all {
        let locals = if declaration.is_function {
            name_locals(&declaration.tokens, &globals)
        } else {
            FxHashMap::default()
        };
        for token in declaration.tokens.iter_mut().filter(|token| token.is_name) {
            if let Some(short) = locals.get(&token.text).or(globals.get(&token.text)) {
                token.text.clone_from(short);
            }
        }
    }
}

/// A local may take any name that its own block has not declared, and whose owner is not used again.
fn name_locals(tokens: &[Token], globals: &FxHashMap<String, String>) -> FxHashMap<String, String> {
    let mut last_uses = FxHashMap::default();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_name) {
        last_uses.insert(token.text.as_str(), index);
    }
    // For each short name, the last position at which it is in use.
    let mut busy: FxHashMap<String, usize> = (last_uses.iter())
        .filter_map(|(&name, &last)| Some((globals.get(name)?.clone(), last)))
        .collect();
    // For each open block, the number of the next name that it may try. The parameters are in the
    // function's own block.
    let (mut blocks, mut unused, mut has_begun) = (vec![0], 0, false);
    let mut locals = FxHashMap::default();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::OpenBrace if std::mem::replace(&mut has_begun, true) => blocks.push(0),
            Kind::CloseBrace => _ = blocks.pop(),
            _ => {}
        }
        let declared = match token.kind {
            Kind::Let | Kind::Var => &tokens[name_position(tokens, index)],
            Kind::Colon if !has_begun => &tokens[index - 1],
            _ => continue,
        };
        let Some(next) = blocks.last_mut() else { continue };
        let is_free =
            |&number: &usize| busy.get(&nth_name(number)).is_none_or(|&last| last < index);
        let number =
            (*next..).take(MOST_TRIES).chain(unused.max(*next)..).find(is_free).unwrap_or(0);
        (*next, unused) = (number + 1, unused.max(number + 1));
        busy.insert(nth_name(number), last_uses[declared.text.as_str()].max(index));
        locals.insert(declared.text.clone(), nth_name(number));
    }
    locals
}
