//! The declarations at module scope, and which of them are needed.

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Token, after_brackets};

pub struct Declaration {
    pub tokens: Vec<Token>,
    /// Empty for a directive.
    pub name: String,
    pub is_function: bool,
    /// Whether the host knows it by its name.
    pub keeps_name: bool,
    is_needed: bool,
}

impl Declaration {
    pub fn new(tokens: Vec<Token>) -> Self {
        use Kind::{Alias, Const, Fn, Override, Struct, Var};
        let keyword = tokens
            .iter()
            .position(|it| matches!(it.kind, Alias | Const | Fn | Override | Struct | Var));
        let (attributes, rest) = tokens.split_at(keyword.unwrap_or(0));
        let has = |word: &str| {
            attributes.windows(2).any(|pair| pair[0].kind == Kind::At && pair[1].text == word)
        };
        let keeps_name =
            rest[0].kind == Override || ["vertex", "fragment", "compute"].into_iter().any(has);
        Self {
            name: if keyword.is_some() {
                rest[name_position(rest, 0)].text.clone()
            } else {
                String::new()
            },
            is_function: rest[0].kind == Fn,
            keeps_name,
            is_needed: keeps_name || keyword.is_none() || has("binding"),
            tokens,
        }
    }
}

/// Where the name stands that the keyword at this position declares.
pub fn name_position(tokens: &[Token], keyword: usize) -> usize {
    match tokens[keyword + 1].kind {
        Kind::OpenTemplate => after_brackets(tokens, keyword + 1, Kind::CloseTemplate),
        _ => keyword + 1,
    }
}

pub fn split(tokens: Vec<Token>) -> Vec<Declaration> {
    let (mut all, mut open, mut depth) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        let kind = token.kind;
        open.push(token);
        depth += i32::from(kind == Kind::OpenBrace) - i32::from(kind == Kind::CloseBrace);
        if depth == 0 && matches!(kind, Kind::Semicolon | Kind::CloseBrace) {
            all.push(Declaration::new(std::mem::take(&mut open)));
        }
    }
    // Without an entry point it is a library, whose functions are its interface.
    if !all.iter().any(|it| it.is_function && it.keeps_name) {
        for function in all.iter_mut().filter(|it| it.is_function) {
            (function.keeps_name, function.is_needed) = (true, true);
        }
    }
    all
}

pub fn drop_unused(all: &mut Vec<Declaration>) {
    let by_name: FxHashMap<_, _> = (0..all.len()).map(|it| (all[it].name.clone(), it)).collect();
    let mut pending: Vec<_> = (0..all.len()).filter(|&index| all[index].is_needed).collect();
    while let Some(index) = pending.pop() {
        let names = all[index].tokens.iter().filter(|token| token.is_name);
        for used in names.filter_map(|it| by_name.get(&it.text).copied()).collect::<Vec<_>>() {
            if !std::mem::replace(&mut all[used].is_needed, true) {
                pending.push(used);
            }
        }
    }
    all.retain(|declaration| declaration.is_needed);
}
