//! What the preprocessor makes of a shader, and the limits on that.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{Location, Punct, Token, TokenValue};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};
use shaderpass_runtime::limits::{MACRO_TOKENS, SPLIT_PARTS};

use super::structs::StructCounter;
use crate::via_naga::nesting::{Gauge, Mark};

/// The tokens that naga will see, up to any error.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    Preprocessor::new(text).map_while(Result::ok)
}

pub fn place_of(location: Location) -> Origin {
    Origin::Shader { start: location.start, end: location.end }
}

pub fn check_limits(text: &str, source: &Source) -> Result<(), Diagnostic> {
    use Punct::*;
    let (mut gauge, mut structs) = (Gauge::default(), StructCounter::default());
    for (count, token) in tokens(text).enumerate() {
        if count > text.len() + MACRO_TOKENS {
            let message = format!("macros add more tokens than the limit of {MACRO_TOKENS}");
            return Err(Diagnostic::new(message).at(Some(source), place_of(token.location), ""));
        }
        let marks: &[_] = match &token.value {
            TokenValue::Punct(LeftParen | LeftBrace) => &[Mark::Open],
            TokenValue::Punct(LeftBracket) => &[Mark::Operator, Mark::Open],
            TokenValue::Punct(RightParen | RightBrace | RightBracket) => &[Mark::Close],
            TokenValue::Punct(Semicolon | Comma) => &[Mark::Separator],
            TokenValue::Punct(Colon) => &[],
            TokenValue::Punct(_) => &[Mark::Operator],
            TokenValue::Ident(word) if word == "if" => &[Mark::If],
            TokenValue::Ident(word) if word == "else" => &[Mark::Else],
            _ => &[],
        };
        marks
            .iter()
            .try_for_each(|&mark| gauge.feed(mark, source, token.location.start as usize))?;
        if structs.feed(token.value) > SPLIT_PARTS {
            let message = format!(
                "structs and buffers hold more nested structs than the limit of {SPLIT_PARTS}"
            );
            return Err(Diagnostic::new(message).at(Some(source), place_of(token.location), ""));
        }
    }
    Ok(())
}
