//! Tokens that can be edited, and the text with the fewest spaces for them.

use shaderpass_runtime::Diagnostic;

pub(super) use crate::wgsl::read::Kind;
use crate::wgsl::read::lex;

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// Whether it is the name of something that can be declared, and not of a member, an attribute
    /// or an attribute's option.
    pub is_name: bool,
}

impl Token {
    pub fn new(kind: Kind) -> Self {
        Self { kind, text: kind.spelling().to_owned(), is_name: false }
    }

    pub fn name(text: String) -> Self {
        Self { kind: Kind::Identifier, text, is_name: true }
    }
}

/// The attributes and directives whose arguments are words of their own, and no expressions.
const TAKE_WORDS: [&str; 4] = ["builtin", "interpolate", "early_depth_test", "diagnostic"];

pub fn of(text: &str) -> Result<Vec<Token>, Diagnostic> {
    let (lexed, _) = lex(text).map_err(|(_, message)| Diagnostic::new(message))?;
    let lexed: Vec<_> = lexed.into_iter().take_while(|it| it.kind != Kind::End).collect();
    let (mut tokens, mut in_struct, mut in_words) = (Vec::<Token>::new(), false, false);
    for (index, token) in lexed.iter().enumerate() {
        let (kind, text) =
            (token.kind, &text[token.span().start as usize..token.span().end as usize]);
        let before = tokens.last().map(|it| it.kind);
        match kind {
            Kind::Struct | Kind::CloseBrace => in_struct = kind == Kind::Struct,
            Kind::CloseParen | Kind::Semicolon => in_words = false,
            Kind::Enable | Kind::Diagnostic => in_words = true,
            _ => in_words |= before == Some(Kind::At) && TAKE_WORDS.contains(&text),
        }
        let is_member = in_struct && lexed.get(index + 1).is_some_and(|it| it.kind == Kind::Colon);
        let is_name = kind == Kind::Identifier
            && !(in_words || is_member || matches!(before, Some(Kind::Period | Kind::At)));
        tokens.push(Token { kind, text: text.to_owned(), is_name });
    }
    Ok(tokens)
}

/// What WGSL takes as said. Each is left out from the position on, up to its end less the count.
const DEFAULTS: [(&[&str], usize, usize); 8] = [
    (&["storage", ",", "read", ">"], 1, 1),
    (&["@", "interpolate", "(", "perspective", ")"], 0, 0),
    (&["@", "interpolate", "(", "perspective", ",", "center", ")"], 0, 0),
    (&["linear", ",", "center", ")"], 1, 1),
    (&["flat", ",", "first", ")"], 1, 1),
    (&[",", "}"], 0, 1),
    (&[",", ")"], 0, 1),
    (&[":", "{"], 0, 1),
];

pub fn drop_needless(tokens: &mut Vec<Token>) {
    let mut kept = Vec::<Token>::with_capacity(tokens.len());
    for token in tokens.drain(..) {
        kept.push(token);
        for (words, from, spared) in DEFAULTS {
            let Some(start) = kept.len().checked_sub(words.len()) else { continue };
            // These are not the author's own `flat` and `first`.
            let is_named = words[0] != "storage" && kept[start].is_name;
            if !is_named && kept[start..].iter().map(|it| &it.text).eq(words) {
                kept.drain(start + from..start + words.len() - spared);
            }
        }
    }
    *tokens = kept;
}

pub fn join<'a>(tokens: impl Iterator<Item = &'a Token>) -> String {
    let in_word = |character: char| character == '_' || unicode_ident::is_xid_continue(character);
    let mut text = String::new();
    for token in tokens {
        if let Some((last, first)) = text.chars().next_back().zip(token.text.chars().next())
            && (in_word(last) && in_word(first)
                || matches!([last, first], ['-', '-'] | ['/', '*'] | ['&', '&']))
        {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// The position after the bracket that closes the one at `open`.
pub fn after_brackets(tokens: &[Token], open: usize, close: Kind) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        depth += i32::from(token.kind == tokens[open].kind) - i32::from(token.kind == close);
        if depth == 0 {
            return index + 1;
        }
    }
    tokens.len()
}
