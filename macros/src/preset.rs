//! `#[preset]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use crate::pass::arguments::Arguments;
use crate::pass::check;
use crate::pass::expand::declaration;
use crate::pass::signature::{Function, check_plain};

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let registration =
        registration(arguments, item.clone()).unwrap_or_else(Error::into_compile_error);
    quote!(#item #registration)
}

fn registration(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let Function { attributes, signature, .. } = syn::parse2(item)?;
    let (arguments, parsed) = Arguments::parse(arguments, &["name", "crate"]);
    parsed?;
    check_plain(&signature, "preset")?;
    if !signature.inputs.is_empty() {
        return Err(Error::new_spanned(
            &signature.inputs,
            "a preset has no parameters; it returns a `PipelineBuilder`",
        ));
    }
    let (private, ident) = (arguments.private(), &signature.ident);
    let declaration = declaration(&private, &check::name(&arguments, ident)?, &attributes);
    Ok(quote!(#private::register!(#private::Entry::__preset(#declaration, #ident));))
}
