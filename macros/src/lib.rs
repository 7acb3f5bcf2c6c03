//! The macros of shaderpass. Depend on the `shaderpass` crate, which re-exports them.

mod option_enum;
mod pass;
mod pipeline;
mod preset;
mod rules;

use proc_macro::TokenStream;

/// Makes a function a pass.
///
/// The first parameter is `&mut Module`. Each further one taken by value is an option, and each
/// taken by reference is a cached analysis. The function returns nothing, `PassResult`,
/// `PassResult<T>`, or a `Result` with any error that converts to `Box<dyn Error>`.
/// From `fn my_pass` the attribute generates:
///
/// - its registration as `my_pass`, with its doc comment, options and source location;
/// - the typed pass `MyPass`, whose `new` takes the required options and whose setters take those
///   that have an `#[option(default = ...)]` or are of type `Option`;
/// - `MyPass::run`, which checks the declarations below and validates before and after;
/// - `my_pass(&mut module, required options...)`, a shorthand for that.
///
/// | Argument | Means |
/// |---|---|
/// | `allows(C, ...)`, `allows(any)` | the input may use these capabilities; by default, none |
/// | `adds(C, ...)` | the output may use them, and so the input may too |
/// | `removes(C, ...)` | the input may use them, and the output does not |
/// | `requires(check, ...)`, `ensures(check, ...)` | a `fn(&Module) -> PassResult` that must succeed before, or after |
/// | `after(OtherPass, ...)` | where both are in a pipeline, the other runs first |
/// | `before(OtherPass, ...)` | where both are in a pipeline, this one runs first |
/// | `one_of(a, b, ...)` | exactly one of these `Option` options is given; there is then no shorthand |
/// | `drops_outputs`, `moves_bindings` | the interface changes on purpose |
/// | `changes_behavior` | results differ on purpose |
/// | `name = "..."` | another name in pipelines |
/// | `crate = path` | another path to shaderpass |
#[proc_macro_attribute]
pub fn pass(arguments: TokenStream, item: TokenStream) -> TokenStream {
    pass::expand::pass(arguments.into(), item.into()).into()
}

/// Registers a `fn() -> PipelineBuilder` under its name, which pipeline text can then use for the
/// steps that it returns. It takes `name = "..."` and `crate = path`, as `#[pass]` does.
#[proc_macro_attribute]
pub fn preset(arguments: TokenStream, item: TokenStream) -> TokenStream {
    preset::expand(arguments.into(), item.into()).into()
}

/// Lets an enum without fields be an option. `TowardZero` is written `toward_zero`.
///
/// `#[option(crate = path)]` on the enum gives another path to shaderpass.
#[proc_macro_derive(OptionValue, attributes(option))]
pub fn option_value(item: TokenStream) -> TokenStream {
    option_enum::expand(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn checked_pipeline(input: TokenStream) -> TokenStream {
    pipeline::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expand_rules(input: TokenStream) -> TokenStream {
    rules::expand::rules(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
