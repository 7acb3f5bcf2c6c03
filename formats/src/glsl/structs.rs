//! Counting nested structs. For each struct or buffer that is declared, naga lays out every place
//! where one occurs in it, which takes exponential time if they double at each level.

use pp_rs::token::{Punct, TokenValue};
use rustc_hash::FxHashMap;

/// What a brace opened.
enum Scope {
    Struct(String),
    Block,
    Code,
}

#[derive(Default)]
pub struct StructCounter {
    /// How many structs each holds at any depth, itself included.
    sizes: FxHashMap<String, u32>,
    /// Each with the structs that it holds so far.
    scopes: Vec<(Scope, u32)>,
    /// What a brace would open, if it came next.
    ahead: Option<Scope>,
    is_after_keyword: bool,
    /// The size of the type of the member that is being declared.
    member: u32,
    total: u32,
}

impl StructCounter {
    /// Takes the next token, and returns how many structs the structs and blocks so far hold.
    pub fn feed(&mut self, token: TokenValue) -> u32 {
        let ahead = self.ahead.take();
        let is_after_keyword = std::mem::take(&mut self.is_after_keyword);
        match token {
            TokenValue::Ident(word) if is_after_keyword => self.ahead = Some(Scope::Struct(word)),
            TokenValue::Ident(word) => {
                self.is_after_keyword = word == "struct";
                self.ahead = self.scopes.is_empty().then_some(Scope::Block);
                if let Some(&size) = self.sizes.get(&word) {
                    self.declare(size);
                }
            }
            TokenValue::Punct(Punct::Comma) => self.declare(self.member),
            TokenValue::Punct(Punct::Semicolon) => self.member = 0,
            TokenValue::Punct(Punct::LeftBrace) => {
                self.scopes.push((ahead.unwrap_or(Scope::Code), 0));
            }
            TokenValue::Punct(Punct::RightBrace) => match self.scopes.pop() {
                Some((Scope::Struct(name), held)) => {
                    self.total = self.total.saturating_add(held);
                    self.sizes.insert(name, held.saturating_add(1));
                    self.declare(held.saturating_add(1));
                }
                Some((Scope::Block, held)) => self.total = self.total.saturating_add(held),
                _ => {}
            },
            _ => {}
        }
        self.total
    }

    fn declare(&mut self, size: u32) {
        self.member = size;
        if let Some((_, held)) = self.scopes.last_mut() {
            *held = held.saturating_add(size);
        }
    }
}
