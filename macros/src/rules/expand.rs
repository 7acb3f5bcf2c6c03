//! Writing rules as a constant table, and their conditions as one closure.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::Result;

use super::parse;
use super::syntax::{Number, NumberValue, Rule, Term, Word};
use super::tokens::Tokens;

/// The input is `$crate; rules`.
pub fn rules(input: TokenStream) -> Result<TokenStream> {
    let mut tokens = Tokens::new(input);
    let krate = tokens.take().ok_or_else(|| tokens.expected("the path of shaderpass"))?;
    tokens.expect(";")?;
    let rules = parse::rules(&mut tokens)?;

    let mut writer = Writer { krate: &krate, checks: TokenStream::new() };
    let rows: Vec<_> = rules.iter().map(|rule| writer.rule(rule)).collect();
    let (checks, conditions) = (writer.checks, conditions(&krate, &rules));
    // The items have a block of their own, so that a condition does not see them.
    Ok(quote!(#krate::rules::RuleSet::__new(
        {
            use #krate::rules::table::*;
            #checks
            const RULES: &[Rule] = &[#(#rows),*];
            static TABLE: Table = Table::new(RULES);
            &TABLE
        },
        #conditions,
    )))
}

/// One closure serves all rules, so that several can use what it captures.
fn conditions(krate: &TokenTree, rules: &[Rule]) -> TokenStream {
    let [rule, module, values] =
        ["__rule", "__module", "__values"].map(|name| Ident::new(name, Span::mixed_site()));
    let mut cases = TokenStream::new();
    for (position, Rule { names, condition, .. }) in rules.iter().enumerate() {
        let Some(condition) = condition else { continue };
        let (idents, indices) = (names.iter().map(|name| &name.ident), 0..names.len());
        cases.extend(quote!(if #rule == #position {
            #(#[allow(unused_variables, non_snake_case)] let #idents = #values[#indices];)*
            return #krate::rules::table::holds(#module, #condition);
        }));
    }
    quote!(move |#rule, #module, #values| { #cases true })
}

struct Writer<'a> {
    krate: &'a TokenTree,
    /// The `const` items that refuse an unknown word.
    checks: TokenStream,
}

impl Writer<'_> {
    fn rule(&mut self, rule: &Rule) -> TokenStream {
        let (text, has_condition) = (rule.to_string(), rule.condition.is_some());
        let line = quote_spanned!(rule.start=> ::core::panic::Location::caller());
        let (pattern, result) = (self.term(&rule.pattern), self.term(&rule.result));
        let mut names = Vec::new();
        for name in &rule.names {
            let text = name.ident.to_string();
            let constraints = name.constraints.iter().map(|word| self.constraint(word));
            names.push(quote!(Name { text: #text, constraints: &[#(#constraints),*] }));
        }
        quote!(Rule {
            text: #text,
            line: #line,
            names: &[#(#names),*],
            pattern: #pattern,
            result: #result,
            has_condition: #has_condition,
        })
    }

    fn term(&mut self, term: &Term) -> TokenStream {
        let (krate, one) = (self.krate, std::slice::from_ref);
        let (operator, operands): (TokenStream, &[Term]) = match term {
            Term::Name(_, position) => return quote!(Term::Name(#position)),
            Term::Number(number) => return self.number(number),
            Term::Parenthesized(inner) => return self.term(inner),
            Term::Once(inner) => return self.wrapped(quote!(Term::Once), inner),
            Term::Splat(inner) => return self.wrapped(quote!(Term::Splat), inner),
            Term::Prefix(symbol, inner) => {
                let variant = format_ident!("{}", symbol.variant);
                (quote!(Operator::#variant), one(inner))
            }
            Term::Infix(symbol, sides) => {
                let is_logical = matches!(symbol.text, "&&" | "||");
                let kind = if is_logical { quote!(Logical) } else { quote!(Binary) };
                let variant = format_ident!("{}", symbol.variant);
                (quote!(Operator::#kind(#krate::ir::BinaryOp::#variant)), &sides[..])
            }
            Term::Call(function, arguments) => {
                (self.function(function, arguments.len()), arguments)
            }
            Term::Swizzle(vector, _, lanes) => {
                (quote!(Operator::Swizzle(&[#(#lanes),*])), one(vector))
            }
            Term::Index(parts) => (quote!(Operator::Index), &parts[..]),
        };
        let operands = operands.iter().map(|operand| self.term(operand));
        quote!(Term::Apply(#operator, &[#(#operands),*]))
    }

    fn wrapped(&mut self, variant: TokenStream, inner: &Term) -> TokenStream {
        let inner = self.term(inner);
        quote!(#variant(&#inner))
    }

    fn number(&self, number: &Number) -> TokenStream {
        let krate = self.krate;
        let value = match number.value {
            NumberValue::Bool(value) => quote!(Number::Bool(#value)),
            NumberValue::Int(value) => quote!(Number::Int(#value)),
            NumberValue::Float(value) => {
                let bits = value.to_bits();
                quote!(Number::Float(::core::primitive::f64::from_bits(#bits)))
            }
        };
        match number.scalar.map(|variant| format_ident!("{variant}")) {
            Some(variant) => {
                quote!(Term::Number(#value, ::core::option::Option::Some(#krate::ir::Scalar::#variant)))
            }
            None => quote!(Term::Number(#value, ::core::option::Option::None)),
        }
    }

    fn function(&mut self, function: &Word, arguments: usize) -> TokenStream {
        let (krate, name) = (self.krate, &function.text);
        self.check(function, quote!(#krate::rules::vocabulary::function_fault(#name, #arguments)));
        quote!(#krate::rules::vocabulary::function(#name))
    }

    fn constraint(&mut self, constraint: &Word) -> TokenStream {
        let (krate, name) = (self.krate, &constraint.text);
        self.check(constraint, quote!(#krate::rules::vocabulary::constraint_fault(#name)));
        quote!(#krate::rules::vocabulary::constraint(#name))
    }

    /// Makes a fault, if there is one, a compile error on a word.
    fn check(&mut self, word: &Word, fault: TokenStream) {
        let message = quote_spanned!(word.span=> message);
        let refusal = quote_spanned!(word.span=> ::core::panic!("{}", message.as_str()));
        self.checks.extend(quote! {
            const _: () = if let ::core::option::Option::Some(#message) = #fault { #refusal };
        });
    }
}
