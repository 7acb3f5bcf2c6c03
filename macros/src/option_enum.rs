//! `#[derive(OptionValue)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Fields, Ident, Result};

use crate::pass::arguments::Arguments;

pub fn expand(item: TokenStream) -> Result<TokenStream> {
    let DeriveInput { attrs, ident, data, .. } = syn::parse2(item)?;
    let mark = attrs.iter().find(|attribute| attribute.path().is_ident("option"));
    let tokens = mark.map(|mark| mark.parse_args()).transpose()?.unwrap_or_default();
    let (arguments, parsed) = Arguments::parse(tokens, &["crate"]);
    parsed?;
    let refusal = "`OptionValue` is derived for an enum without fields; implement it by hand for anything else";
    let variants = match data {
        Data::Enum(data) if !data.variants.is_empty() => data.variants,
        _ => return Err(Error::new(ident.span(), refusal)),
    };
    if let Some(variant) = variants.iter().find(|variant| !matches!(variant.fields, Fields::Unit)) {
        return Err(Error::new_spanned(&variant.fields, refusal));
    }
    let variants: Vec<_> = variants.into_iter().map(|variant| variant.ident).collect();
    let names: Vec<_> = variants.iter().map(snake_case).collect();
    let (private, description, indices) = (arguments.private(), names.join(" | "), 0..names.len());
    let setting = crate::pass::expand::local("setting");
    Ok(quote! {
        #[automatically_derived]
        impl #private::OptionValue for #ident {
            fn describe() -> #private::String {
                ::core::convert::From::from(#description)
            }

            fn from_setting(#setting: &#private::Setting) -> ::core::result::Result<Self, #private::String> {
                ::core::result::Result::Ok(match #private::choose(#setting, &[#(#names),*])? {
                    #(#indices => Self::#variants,)*
                    _ => ::core::unreachable!(),
                })
            }

            fn to_setting(&self) -> #private::Setting {
                #private::Setting::Word(::core::convert::From::from(match self {
                    #(Self::#variants => #names,)*
                }))
            }
        }
    })
}

fn snake_case(variant: &Ident) -> String {
    let (mut name, mut after_lowercase) = (String::new(), false);
    for c in variant.unraw().to_string().chars() {
        if c.is_uppercase() && after_lowercase {
            name.push('_');
        }
        after_lowercase = c.is_lowercase() || c.is_numeric();
        name.extend(c.to_lowercase());
    }
    name
}
