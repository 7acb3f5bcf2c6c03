//! Parsing what stands in `#[pass(...)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Ident, LitStr, Path, Result, Token, parenthesized, token};

pub const PASS_ARGUMENTS: &[&str] = &[
    "allows",
    "adds",
    "removes",
    "requires",
    "ensures",
    "after",
    "before",
    "one_of",
    "drops_outputs",
    "moves_bindings",
    "changes_behavior",
    "name",
    "crate",
];

#[derive(Default)]
pub struct Arguments {
    pub allows: Vec<Ident>,
    pub adds: Vec<Ident>,
    pub removes: Vec<Ident>,
    pub requires: Vec<Path>,
    pub ensures: Vec<Path>,
    pub after: Vec<Path>,
    pub before: Vec<Path>,
    pub one_of: Vec<(Span, Vec<Ident>)>,
    /// Those that take no value. Each is named as its field of `PassInfo` is.
    pub flags: Vec<Ident>,
    pub name: Option<LitStr>,
    krate: Option<Path>,
}

impl Arguments {
    /// Parses as far as it can, so that `crate` may be known even when something else is wrong.
    pub fn parse(tokens: TokenStream, known: &[&str]) -> (Self, Result<()>) {
        let mut arguments = Self::default();
        let outcome = (|input: ParseStream<'_>| arguments.parse_all(input, known)).parse2(tokens);
        (arguments, outcome)
    }

    /// The path of all that generated code may name.
    pub fn private(&self) -> TokenStream {
        self.krate.as_ref().map_or(quote!(::shaderpass::__private), |path| quote!(#path::__private))
    }

    fn parse_all(&mut self, input: ParseStream<'_>, known: &[&str]) -> Result<()> {
        let mut seen = Vec::new();
        while !input.is_empty() {
            let all = known.join("`, `");
            let key = Ident::parse_any(input)
                .map_err(|error| Error::new(error.span(), format!("expected one of `{all}`")))?;
            let word = key.to_string();
            if !known.contains(&word.as_str()) {
                let hint = nearest(&word, known.iter().copied())
                    .unwrap_or(format!("expected one of `{all}`"));
                return Err(Error::new(key.span(), format!("unknown argument `{word}`; {hint}")));
            }
            if seen.contains(&word) && word != "one_of" {
                let cure = if input.peek(token::Paren) {
                    format!("list them all in one `{word}(...)`")
                } else {
                    "remove one".into()
                };
                return Err(Error::new(key.span(), format!("`{word}` is given twice; {cure}")));
            }
            self.parse_one(input, key)?;
            seen.push(word);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn parse_one(&mut self, input: ParseStream<'_>, key: Ident) -> Result<()> {
        match key.to_string().as_str() {
            "allows" => self.allows = list(input, &key, "ModuleScopeLets")?,
            "adds" => self.adds = list(input, &key, "ModuleScopeLets")?,
            "removes" => self.removes = list(input, &key, "ModuleScopeLets")?,
            "requires" => self.requires = list(input, &key, "my_check")?,
            "ensures" => self.ensures = list(input, &key, "my_check")?,
            "after" => self.after = list(input, &key, "OtherPass")?,
            "before" => self.before = list(input, &key, "OtherPass")?,
            "one_of" => {
                self.one_of.push((key.span(), list(input, &key, "first_option, second_option")?))
            }
            "name" => self.name = Some(assigned(input, &key, "\"my_name\"")?),
            "crate" => self.krate = Some(assigned(input, &key, "::my_shaderpass")?),
            _ if input.is_empty() || input.peek(Token![,]) => self.flags.push(key),
            _ => {
                return Err(Error::new(
                    input.span(),
                    format!("`{key}` takes no value; write it alone, or leave it out"),
                ));
            }
        }
        Ok(())
    }
}

fn list<T: Parse>(input: ParseStream<'_>, key: &Ident, example: &str) -> Result<Vec<T>> {
    let misuse =
        |span| Error::new(span, format!("`{key}` takes a list of names, as in `{key}({example})`"));
    if !input.peek(token::Paren) {
        return Err(misuse(key.span()));
    }
    let content;
    parenthesized!(content in input);
    let items =
        content.parse_terminated(T::parse, Token![,]).map_err(|error| misuse(error.span()))?;
    if items.is_empty() { Err(misuse(key.span())) } else { Ok(items.into_iter().collect()) }
}

fn assigned<T: Parse>(input: ParseStream<'_>, key: &Ident, example: &str) -> Result<T> {
    let misuse =
        |span| Error::new(span, format!("`{key}` takes a value, as in `{key} = {example}`"));
    input.parse::<Token![=]>().map_err(|_| misuse(key.span()))?;
    input.parse().map_err(|error| misuse(error.span()))
}

/// A question that offers the candidate nearest to a misspelt word, if one is near.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    let (distance, best) = candidates.map(|name| (strsim::osa_distance(word, name), name)).min()?;
    (distance <= word.len().div_ceil(3)).then(|| format!("did you mean `{best}`?"))
}
