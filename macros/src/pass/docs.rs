//! Doc comments, as text for the registry.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

pub fn is_doc(attribute: &Attribute) -> bool {
    attribute.path().is_ident("doc")
}

/// A `&'static str` expression with the text of these attributes' doc comments.
pub fn text(attributes: &[Attribute]) -> TokenStream {
    let mut parts = Vec::new();
    for attribute in attributes.iter().filter(|attribute| is_doc(attribute)) {
        let Meta::NameValue(doc) = &attribute.meta else { continue };
        parts.push(match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => {
                let line = line.value();
                line.strip_prefix(' ').unwrap_or(&line).to_token_stream()
            }
            // Such as `include_str!`.
            other => other.to_token_stream(),
        });
        parts.push("\n".to_token_stream());
    }
    parts.pop();
    quote!(::core::concat!(#(#parts),*))
}

/// The first paragraph of the doc comment.
pub fn summary(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| is_doc(attribute)).take_while(|attribute| {
        matches!(&attribute.meta, Meta::NameValue(doc) if matches!(&doc.value,
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. })
                if !line.value().trim().is_empty() && !line.value().contains("```")))
    })
}
