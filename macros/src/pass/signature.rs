//! Parsing the signature of a pass. Its body is passed through untouched.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Error, Expr, FnArg, GenericArgument, Ident, Pat, PatType, PathArguments, Result,
    ReturnType, Safety, Signature, Token, Type, Visibility,
};

use crate::pass::docs::is_doc;

/// A function whose body is only tokens, so that half-typed code still gets completion.
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    pub body: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let start = input.span();
        let signature =
            input.parse().map_err(|_| Error::new(start, "this attribute belongs on a function"))?;
        Ok(Self { attributes, visibility, signature, body: input.parse()? })
    }
}

impl Function {
    /// The signature as plain Rust: parameters cannot have doc comments or `#[option]`.
    pub fn plain_signature(&self) -> Signature {
        let mut signature = self.signature.clone();
        for input in &mut signature.inputs {
            if let FnArg::Typed(typed) = input {
                typed
                    .attrs
                    .retain(|attribute| !is_doc(attribute) && !attribute.path().is_ident("option"));
            }
        }
        signature
    }
}

pub enum Parameter {
    Option(Box<PassOption>),
    Analysis(Box<Type>),
}

pub struct PassOption {
    pub ident: Ident,
    /// The name in pipeline text.
    pub name: String,
    pub docs: Vec<Attribute>,
    /// The declared type, without any `Option` around it.
    pub ty: Type,
    pub presence: Presence,
}

pub enum Presence {
    Required,
    Optional,
    Default(Box<Expr>),
}

/// What the signature says.
pub struct Shape {
    pub parameters: Vec<Parameter>,
    pub returns: Returns,
}

pub enum Returns {
    /// The pass cannot fail.
    Nothing,
    /// The `T` of `PassResult<T>`.
    PassResult(TokenStream),
    /// The `T` of a `Result` with another error, and that whole type.
    Result(TokenStream, Box<Type>),
}

impl Shape {
    pub fn options(&self) -> impl Iterator<Item = &PassOption> + Clone {
        self.parameters.iter().filter_map(|parameter| match parameter {
            Parameter::Option(option) => Some(&**option),
            Parameter::Analysis(_) => None,
        })
    }

    pub fn parse(signature: &Signature) -> Result<Self> {
        check_plain(signature, "pass")?;
        let mut inputs = signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(typed),
            FnArg::Receiver(_) => None,
        });
        let message = "the first parameter of a pass must be `module: &mut Module`";
        match inputs.next() {
            Some(first) if matches!(bare(&first.ty), Type::Reference(to) if to.mutability.is_some() && is_named(&to.elem, "Module")) =>
                {}
            Some(first) => return Err(Error::new_spanned(&first.ty, message)),
            None => return Err(Error::new(signature.paren_token.span.join(), message)),
        }
        Ok(Self {
            parameters: inputs.map(parameter).collect::<Result<_>>()?,
            returns: returns(&signature.output)?,
        })
    }
}

/// Refuses all but a plain free function.
pub fn check_plain(signature: &Signature, what: &str) -> Result<()> {
    let refuse = |tokens: &dyn ToTokens, rest: &str| {
        Err(Error::new_spanned(tokens, format!("a {what} cannot {rest}")))
    };
    if let Some(token) = &signature.asyncness {
        return refuse(token, "be `async`; remove this");
    }
    if let Safety::Unsafe(token) = &signature.safety {
        return refuse(token, "be `unsafe`; remove this");
    }
    if let Some(receiver) = signature.receiver() {
        return refuse(
            receiver,
            "be a method; make it a free function, with its settings as parameters",
        );
    }
    if !signature.generics.params.is_empty() {
        return refuse(
            &signature.generics,
            "be generic, since it is found by name; call a generic function from it",
        );
    }
    Ok(())
}

/// The type without the brackets that a declarative macro, or the user, put around it.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The type arguments of a type whose path ends in `name`.
fn arguments_of<'a>(ty: &'a Type, name: &str) -> Option<Vec<&'a Type>> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == name)?;
    let PathArguments::AngleBracketed(angled) = &last.arguments else { return Some(Vec::new()) };
    Some(
        angled
            .args
            .iter()
            .filter_map(|arg| if let GenericArgument::Type(ty) = arg { Some(ty) } else { None })
            .collect(),
    )
}

pub fn is_named(ty: &Type, name: &str) -> bool {
    arguments_of(ty, name).is_some()
}

fn returns(output: &ReturnType) -> Result<Returns> {
    let ReturnType::Type(_, ty) = output else { return Ok(Returns::Nothing) };
    let value =
        |arguments: &[&Type]| arguments.first().map_or(quote!(()), |it| it.to_token_stream());
    if let Some(arguments) = arguments_of(ty, "PassResult") {
        return Ok(Returns::PassResult(value(&arguments)));
    }
    // This includes aliases such as `io::Result<T>`.
    if let Some(arguments) = arguments_of(ty, "Result") {
        return Ok(Returns::Result(value(&arguments), ty.clone()));
    }
    if matches!(bare(ty), Type::Tuple(unit) if unit.elems.is_empty()) {
        return Ok(Returns::Nothing);
    }
    let hint =
        if is_named(ty, "bool") { "; the module knows by itself whether it changed" } else { "" };
    let message = format!("a pass returns nothing, `PassResult<T>` or another `Result`{hint}");
    Err(Error::new_spanned(ty, message))
}

fn parameter(input: &PatType) -> Result<Parameter> {
    if let Some(cfg) = input.attrs.iter().find(|attribute| attribute.path().is_ident("cfg")) {
        return Err(Error::new_spanned(
            cfg,
            "a pass has the same parameters in every build; put `cfg` on the whole pass",
        ));
    }
    let mut marks = input.attrs.iter().filter(|attribute| attribute.path().is_ident("option"));
    let mark = marks.next();
    if let Some(second) = marks.next() {
        return Err(Error::new_spanned(second, "`#[option]` is given twice; remove one"));
    }
    let message = match bare(&input.ty) {
        Type::ImplTrait(_) => {
            "a pass cannot be generic, since it is found by name; name the option's type"
        }
        Type::Reference(to) if is_named(&to.elem, "str") => {
            "an option is taken by value; use `String`"
        }
        Type::Reference(to) if matches!(bare(&to.elem), Type::Slice(_)) => {
            "an option is taken by value; use `Vec`"
        }
        Type::Reference(to) if to.mutability.is_some() => {
            "only the module is taken by `&mut`; to hand something back, return `PassResult<T>`"
        }
        Type::Reference(_) if mark.is_some() => "an option is taken by value; remove the `&`",
        Type::Reference(to) => return Ok(Parameter::Analysis(to.elem.clone())),
        _ => return option(input, mark).map(|option| Parameter::Option(Box::new(option))),
    };
    Err(Error::new_spanned(&input.ty, message))
}

fn option(input: &PatType, mark: Option<&Attribute>) -> Result<PassOption> {
    let Pat::Ident(pattern) = &*input.pat else {
        return Err(Error::new_spanned(
            &input.pat,
            "an option needs a plain name, which pipelines will use",
        ));
    };
    let name = pattern.ident.unraw().to_string();
    if name == "new" || name == "run" {
        let message =
            format!("the typed pass has a method `{name}` of its own; rename this option");
        return Err(Error::new(pattern.ident.span(), message));
    }
    let inner = arguments_of(&input.ty, "Option").and_then(|arguments| arguments.first().copied());
    let presence = match (mark, inner) {
        (Some(mark), Some(_)) => {
            return Err(Error::new_spanned(
                mark,
                "an `Option` is `None` unless given; remove the default, or the `Option`",
            ));
        }
        (Some(mark), None) => Presence::Default(Box::new(default_of(mark)?)),
        (None, Some(_)) => Presence::Optional,
        (None, None) => Presence::Required,
    };
    let ty = inner.unwrap_or(&input.ty).clone();
    if matches!(bare(&ty), Type::Reference(_)) {
        return Err(Error::new_spanned(
            &ty,
            "an option is taken by value; use an owned type, such as `String`",
        ));
    }
    Ok(PassOption {
        ident: pattern.ident.clone(),
        name,
        docs: input.attrs.iter().filter(|attribute| is_doc(attribute)).cloned().collect(),
        ty,
        presence,
    })
}

fn default_of(mark: &Attribute) -> Result<Expr> {
    let misuse = |span: Span| {
        Error::new(span, "expected `#[option(default = value)]` or `#[option(default)]`")
    };
    let parse = |input: ParseStream<'_>| {
        let key = Ident::parse_any(input)?;
        if key != "default" {
            return Err(misuse(key.span()));
        }
        if input.is_empty() {
            return Ok(syn::parse_quote_spanned!(key.span()=> ::core::default::Default::default()));
        }
        input.parse::<Token![=]>()?;
        input.parse()
    };
    mark.parse_args_with(parse).map_err(|error| misuse(error.span()))
}
