//! `pipeline![...]`.
//!
//! It reads the type of each pass from its `Type::new`, and checks the order in `const` items. They
//! are not generic, because `cargo check` does not evaluate a generic `const` block.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, Path, Result, Token};

type Steps = Punctuated<Expr, Token![,]>;

/// The input is `$crate; steps`.
pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let parse = |input: ParseStream<'_>| {
        let krate: TokenTree = input.parse()?;
        input.parse::<Token![;]>()?;
        Ok((krate, Steps::parse_terminated(input)?))
    };
    let (krate, steps) = parse.parse2(input)?;
    let private = quote!(#krate::__private);
    let mut types = Vec::new();
    let builder = builder(&private, &steps, &mut types)?;
    let checks = types.iter().enumerate().map(|(index, ty)| {
        let refusal = quote_spanned!(ty.span()=> ::core::panic!("{}", message.as_str()));
        let message = quote_spanned!(ty.span()=> message);
        quote! {
            const _: () = if let ::core::option::Option::Some((#index, #message)) = #private::first_conflict(__PASSES) {
                #refusal
            };
        }
    });
    Ok(quote!({
        const __PASSES: &[&#private::PassInfo] = &[#(<#types as #private::Pass>::INFO),*];
        #(#checks)*
        #builder.build()
    }))
}

/// The builder for some steps. `types` gets their passes in the order of running.
fn builder(private: &TokenStream, steps: &Steps, types: &mut Vec<Path>) -> Result<TokenStream> {
    let mut calls = TokenStream::new();
    for step in steps {
        match step {
            Expr::Call(call) if matches!(&*call.func, Expr::Path(name) if name.path.is_ident("repeat")) =>
            {
                let first = types.len();
                let body = builder(private, &call.args, types)?;
                // In the second round, each pass follows all the others.
                types.extend_from_within(first..);
                calls.extend(quote!(.repeat(#body)));
            }
            _ => {
                let message = "expected a typed pass, such as `MyPass::new()`; for names and variables, use `Pipeline::builder()`";
                types.push(type_of(step).ok_or_else(|| Error::new_spanned(step, message))?);
                calls.extend(quote!(.pass(#step)));
            }
        }
    }
    Ok(quote!(#private::Pipeline::builder() #calls))
}

/// The `Type` of `Type::new(...).setter(...)`.
fn type_of(step: &Expr) -> Option<Path> {
    match step {
        Expr::MethodCall(call) => type_of(&call.receiver),
        Expr::Group(group) => type_of(&group.expr),
        Expr::Call(call) => {
            let Expr::Path(function) = &*call.func else { return None };
            let segments = &function.path.segments;
            let is_new = segments.len() > 1 && segments.last()?.ident == "new";
            let segments = segments.iter().take(segments.len() - 1).cloned().collect();
            is_new.then_some(Path { leading_colon: function.path.leading_colon, segments })
        }
        _ => None,
    }
}
