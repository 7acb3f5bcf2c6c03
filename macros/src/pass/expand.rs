//! Generating a typed pass, its declaration and its registration.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Ident, Path};

use crate::pass::arguments::{Arguments, PASS_ARGUMENTS};
use crate::pass::signature::{Function, Parameter, PassOption, Presence, Returns, Shape, is_named};
use crate::pass::{check, docs};

pub fn pass(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let function: Function = match syn::parse2(item.clone()) {
        Ok(function) => function,
        Err(error) => return [error.into_compile_error(), item].into_iter().collect(),
    };
    let (arguments, parsed) = Arguments::parse(arguments, PASS_ARGUMENTS);
    let (shape, typed) =
        match (Shape::parse(&function.signature), check::type_name(&function.signature.ident)) {
            (Ok(shape), Ok(typed)) => (shape, typed),
            (Err(error), _) | (_, Err(error)) => {
                return with_stand_in(parsed.err().unwrap_or(error), &function);
            }
        };
    let checked = parsed
        .and_then(|()| check::declarations(&arguments, &shape, &typed))
        .and_then(|()| check::name(&arguments, &function.signature.ident));
    let private = arguments.private();
    let (arguments, name, error) = match checked {
        Ok(name) => (arguments, name, None),
        // The pass is still generated, without its declarations, so that its users compile.
        Err(error) => (Arguments::default(), String::new(), Some(error.into_compile_error())),
    };
    let pass = Pass { function, arguments, shape, name, typed, private };
    let (typed, shorthand, implementation) =
        (pass.typed(), pass.shorthand(), pass.implementation());
    quote!(#error #typed #shorthand #implementation)
}

/// The error, and the function as it was, so that one mistake gives one message.
fn with_stand_in(error: syn::Error, function: &Function) -> TokenStream {
    let Function { attributes, visibility, body, .. } = function;
    let (error, signature) = (error.into_compile_error(), function.plain_signature());
    quote!(#error #[allow(unused)] #(#attributes)* #visibility #signature #body)
}

/// The expression for a `Declaration`.
pub fn declaration(private: &TokenStream, name: &str, attributes: &[Attribute]) -> TokenStream {
    let doc = docs::text(attributes);
    quote!(#private::Declaration {
        name: #name,
        doc: #doc,
        module_path: ::core::module_path!(),
        location: ::core::concat!(::core::file!(), ":", ::core::line!()),
    })
}

struct Pass {
    function: Function,
    arguments: Arguments,
    shape: Shape,
    name: String,
    typed: Ident,
    private: TokenStream,
}

impl Pass {
    fn output(&self) -> TokenStream {
        match &self.shape.returns {
            Returns::Nothing => quote!(()),
            Returns::PassResult(output) | Returns::Result(output, _) => output.clone(),
        }
    }

    /// The statement that tells the pass's `info` how to serialize what it returns.
    fn serializer(&self, info: &Ident) -> Option<TokenStream> {
        let (private, output) = (&self.private, self.output());
        if output.to_string() == "()" {
            return None;
        }
        Some(quote!({
            use #private::NotSerialized as _;
            #info.to_json = <#private::Returned<#output>>::TO_JSON;
        }))
    }

    fn required(&self) -> impl Iterator<Item = &PassOption> + Clone {
        self.shape.options().filter(|option| matches!(option.presence, Presence::Required))
    }

    /// A function of `OptionValue`. The compiler gives one message for all such paths of a bad type.
    fn method(&self, option: &PassOption, name: &str) -> TokenStream {
        let (ty, private, name) = (&option.ty, &self.private, Ident::new(name, Span::call_site()));
        quote!(<#ty as #private::OptionValue>::#name)
    }

    /// A copy of the field of an option.
    fn copy(&self, option: &PassOption) -> TokenStream {
        let (ident, clone) = (&option.ident, self.method(option, "__clone"));
        match option.presence {
            Presence::Optional => quote!(self.#ident.as_ref().map(#clone)),
            _ => quote!(#clone(&self.#ident)),
        }
    }

    fn typed(&self) -> TokenStream {
        let Self {
            typed, private, name, function: Function { visibility, attributes, .. }, ..
        } = self;
        let (options, output) = (self.shape.options(), self.output());
        let docs = documented(attributes, &format!("The pass `{name}`."));
        let fields = options.clone().map(|PassOption { ident, ty, presence, .. }| match presence {
            Presence::Optional => quote!(#ident: ::core::option::Option<#ty>),
            _ => quote!(#ident: #ty),
        });
        let parameters = self.required().map(parameter);
        let initial = options.clone().map(|option| {
            let (ident, value) = (&option.ident, initial_value(option));
            quote!(#ident: #value)
        });
        let setters = options.clone().filter(|option| !matches!(option.presence, Presence::Required)).map(|option| {
            let (ident, parameter, mut value) = (&option.ident, parameter(option), argument(option));
            if matches!(option.presence, Presence::Optional) {
                value = quote!(::core::option::Option::Some(#value));
            }
            let docs = documented(&option.docs, &format!("Sets the option `{}`.", option.name));
            quote!(#docs #[must_use] pub fn #ident(mut self, #parameter) -> Self { self.#ident = #value; self })
        });
        let (idents, copies) =
            (options.clone().map(|option| &option.ident), options.map(|option| self.copy(option)));
        let default = self.required().next().is_none().then(|| {
            quote!(impl ::core::default::Default for #typed { fn default() -> Self { Self::new() } })
        });
        let module = local("module");
        quote! {
            #docs
            #visibility struct #typed { #(#fields,)* }

            #[allow(dead_code, unreachable_pub, clippy::all, clippy::pedantic)]
            impl #typed {
                /// The pass with its required options, and the defaults of the others.
                #[must_use]
                pub fn new(#(#parameters),*) -> Self {
                    Self { #(#initial,)* }
                }

                #(#setters)*

                /// Runs the pass between the checks that it declares, validating before and after.
                /// If anything fails, the module is left as it was.
                pub fn run(&self, #module: &mut #private::Module) -> #private::PassResult<#output> {
                    #private::run(self, #module)
                }
            }

            #default

            #[automatically_derived]
            impl ::core::clone::Clone for #typed {
                fn clone(&self) -> Self {
                    Self { #(#idents: #copies,)* }
                }
            }

            #[automatically_derived]
            impl ::core::fmt::Debug for #typed {
                fn fmt(&self, #module: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #private::debug(self, #module)
                }
            }
        }
    }

    fn shorthand(&self) -> Option<TokenStream> {
        let Self {
            typed,
            private,
            function: Function { visibility, attributes, signature, .. },
            ..
        } = self;
        let (ident, output, module) = (&signature.ident, self.output(), local("module"));
        let (parameters, arguments) =
            (self.required().map(parameter), self.required().map(|option| &option.ident));
        let (summary, link) =
            (docs::summary(attributes), format!(" Runs [`{typed}`] with its default options."));
        self.arguments.one_of.is_empty().then(|| {
            quote! {
                #(#summary)*
                ///
                #[doc = #link]
                #[allow(dead_code, clippy::all, clippy::pedantic)]
                #visibility fn #ident(#module: &mut #private::Module, #(#parameters),*) -> #private::PassResult<#output> {
                    #typed::new(#(#arguments),*).run(#module)
                }
            }
        })
    }

    fn info(&self) -> TokenStream {
        let Self { private, arguments, .. } = self;
        let declaration = declaration(private, &self.name, &self.function.attributes);
        let [allows, adds, removes] =
            [&arguments.allows, &arguments.adds, &arguments.removes].map(|list| {
                match list.first() {
                    Some(first) if first == "any" => quote!(#private::Capabilities::ANY),
                    _ => quote!(#private::Capabilities::of(&[#(#private::Capability::#list),*])),
                }
            });
        let spelling = |path: &Path| path.to_token_stream().to_string().replace(' ', "");
        let [requires, ensures] = [&arguments.requires, &arguments.ensures].map(|checks| {
            let names = checks.iter().map(spelling);
            quote!(const { &[#((#names, #checks)),*] })
        });
        let [after, before] = [&arguments.after, &arguments.before].map(|passes| {
            let names = passes.iter().map(spelling);
            quote!(const { &[#((<#passes as #private::Pass>::__ID, #names)),*] })
        });
        let groups = arguments.one_of.iter().map(|(_, group)| {
            let names = group.iter().map(|ident| syn::ext::IdentExt::unraw(ident).to_string());
            quote!(&[#(#names),*])
        });
        let options = self.shape.options().map(|option| {
            let (name, doc, describe) =
                (&option.name, docs::text(&option.docs), self.method(option, "describe"));
            let is_required = matches!(option.presence, Presence::Required);
            let default = match option.presence {
                Presence::Default(_) => {
                    let (to_setting, value) =
                        (self.method(option, "to_setting"), initial_value(option));
                    quote!(::core::option::Option::Some(#to_setting(&#value)))
                }
                _ => quote!(::core::option::Option::None),
            };
            quote!(#private::OptionInfo::__new(#name, #doc, #is_required, #describe, || #default))
        });
        let (flags, info) = (&arguments.flags, local("info"));
        let serializer = self.serializer(&info);
        quote!({
            let mut #info = #private::PassInfo::__new(#declaration, <Self as #private::Pass>::__ID);
            #info.allows = #allows;
            #info.adds = #adds;
            #info.removes = #removes;
            #info.requires = #requires;
            #info.ensures = #ensures;
            #info.after = #after;
            #info.before = #before;
            #info.one_of = &[#(#groups),*];
            #info.options = const { &[#(#options),*] };
            #(#info.#flags = true;)*
            #serializer
            #info
        })
    }

    fn implementation(&self) -> TokenStream {
        let Self { typed, private, function, .. } = self;
        let (info, output, settings, body) =
            (self.info(), self.output(), local("settings"), self.body());
        let reads = self.shape.options().map(|option| {
            let (ident, name, read) =
                (&option.ident, &option.name, self.method(option, "from_setting"));
            let given = quote!(#private::read_option(#settings, #name, #read)?);
            let value = initial_value(option);
            match option.presence {
                Presence::Required => quote!(#ident: #private::require_option(#given, #name)?),
                Presence::Optional => quote!(#ident: #given),
                Presence::Default(_) => quote!(#ident: #given.unwrap_or_else(|| #value)),
            }
        });
        let writes = self.shape.options().map(|option| {
            let (ident, write) = (&option.ident, self.method(option, "to_setting"));
            match option.presence {
                Presence::Optional => quote!(self.#ident.as_ref().map(#write)),
                _ => quote!(::core::option::Option::Some(#write(&self.#ident))),
            }
        });
        let id = format!("::{}", function.signature.ident);
        quote! {
            #[automatically_derived]
            impl #private::Pass for #typed {
                type Output = #output;
                const INFO: &'static #private::PassInfo = &#info;
                const __ID: &'static ::core::primitive::str =
                    ::core::concat!(::core::module_path!(), #id, "@", ::core::line!());

                fn __from_settings(
                    #settings: &[(#private::String, #private::Setting)],
                ) -> ::core::result::Result<Self, #private::String> {
                    ::core::result::Result::Ok(Self { #(#reads,)* })
                }

                fn __settings(&self) -> #private::Vec<::core::option::Option<#private::Setting>> {
                    #private::vec![#(#writes),*]
                }

                #body
            }

            #private::register!(#private::Entry::__pass::<#typed>());
        }
    }

    /// The user's function, inside the method that calls it.
    fn body(&self) -> TokenStream {
        let Self { private, function, .. } = self;
        let (module, ident, body) = (local("module"), &function.signature.ident, &function.body);
        let attributes = function.attributes.iter().filter(|attribute| !docs::is_doc(attribute));
        let signature = function.plain_signature();
        let (mut analyses, mut arguments) = (Vec::new(), Vec::new());
        for (index, parameter) in self.shape.parameters.iter().enumerate() {
            arguments.push(match parameter {
                Parameter::Option(option) => self.copy(option),
                Parameter::Analysis(ty) => {
                    let name = local(&format!("analysis{index}"));
                    analyses
                        .push(quote!(let #name = <#ty as #private::Analysis>::__cached(#module);));
                    quote!(&#name)
                }
            });
        }
        let call = quote!(#ident(#module, #(#arguments),*));
        let call = match &self.shape.returns {
            Returns::Nothing => quote!(#call; ::core::result::Result::Ok(())),
            Returns::PassResult(_) => call,
            Returns::Result(output, ty) => {
                quote!(<#ty as #private::Outcome<#output>>::into_pass_result(#call))
            }
        };
        quote! {
            fn __body(&self, #module: &mut #private::Module) -> #private::PassResult<Self::Output> {
                #[allow(clippy::needless_pass_by_value)]
                #(#attributes)*
                #signature #body

                #(#analyses)*
                #call
            }
        }
    }
}

/// A name that cannot clash with the user's.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

fn documented(attributes: &[Attribute], fallback: &str) -> TokenStream {
    let docs: Vec<_> = attributes.iter().filter(|attribute| docs::is_doc(attribute)).collect();
    if docs.is_empty() { quote!(#[doc = #fallback]) } else { quote!(#(#docs)*) }
}

/// Whether `"text"` or `[1, 2]` should be accepted for the option. For numbers, `Into` would keep
/// a plain literal from compiling.
fn converts(option: &PassOption) -> bool {
    ["String", "PathBuf", "Vec", "BTreeSet", "BTreeMap"]
        .iter()
        .any(|name| is_named(&option.ty, name))
}

fn parameter(option: &PassOption) -> TokenStream {
    let PassOption { ident, ty, .. } = option;
    if converts(option) {
        quote!(#ident: impl ::core::convert::Into<#ty>)
    } else {
        quote!(#ident: #ty)
    }
}

fn argument(option: &PassOption) -> TokenStream {
    let ident = &option.ident;
    if converts(option) { quote!(::core::convert::Into::into(#ident)) } else { quote!(#ident) }
}

/// What the field of an option holds after `new`.
fn initial_value(option: &PassOption) -> TokenStream {
    let ty = &option.ty;
    match &option.presence {
        Presence::Required => argument(option),
        Presence::Optional => quote!(::core::option::Option::None),
        Presence::Default(value)
            if converts(option) && matches!(**value, syn::Expr::Lit(_) | syn::Expr::Array(_)) =>
        {
            quote!(<#ty as ::core::convert::From<_>>::from(#value))
        }
        Presence::Default(value) => {
            let name = local("default");
            quote!({ let #name: #ty = #value; #name })
        }
    }
}
