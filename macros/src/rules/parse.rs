//! Reading rules, and checking their names.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream};
use syn::{Error, Lit, Result};

use super::syntax::{INFIXES, Name, Number, NumberValue, PREFIXES, Rule, Term, Word};
use super::tokens::Tokens;

pub fn rules(tokens: &mut Tokens) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    while tokens.peek().is_some() {
        rules.push(rule(tokens)?);
        if tokens.peek().is_some() && !tokens.eat(";") {
            return Err(tokens.expected("an operator, `where`, `if` or `;`"));
        }
    }
    Ok(rules)
}

fn rule(tokens: &mut Tokens) -> Result<Rule> {
    let start = tokens.span();
    let mut scope = Scope { names: Vec::new(), is_pattern: true };
    let pattern = scope.term(tokens, 0)?;
    if !tokens.eat("=>") {
        return Err(tokens.expected("an operator or `=>`"));
    }
    if !is_operation(&pattern) {
        return Err(Error::new(start, "the left side of a rule must be an operator or a call"));
    }
    scope.is_pattern = false;
    let result = scope.term(tokens, 0)?;
    if tokens.eat_keyword("where") {
        scope.constraints(tokens)?;
    }
    let condition = if tokens.eat_keyword("if") { Some(condition(tokens)?) } else { None };
    Ok(Rule { start, names: scope.names, pattern, result, condition })
}

fn is_operation(term: &Term) -> bool {
    match term {
        Term::Name(..) | Term::Number(_) => false,
        Term::Parenthesized(inner) | Term::Once(inner) => is_operation(inner),
        _ => true,
    }
}

/// The closure is passed on as tokens, so that Rust reports its mistakes.
fn condition(tokens: &mut Tokens) -> Result<TokenStream> {
    if !tokens.is_at("|") && !tokens.is_at_keyword("move") {
        return Err(tokens.expected("a closure, as in `if |module| module.use_count(x) == 1`"));
    }
    let mut closure = TokenStream::new();
    while tokens.peek().is_some() && !tokens.is_at(";") {
        closure.extend(tokens.take());
    }
    Ok(closure)
}

struct Scope {
    names: Vec<Name>,
    /// Whether a new name is bound, and not a mistake.
    is_pattern: bool,
}

impl Scope {
    /// An expression whose operators all bind tighter than `weakest`.
    fn term(&mut self, tokens: &mut Tokens, weakest: u8) -> Result<Term> {
        let mut left = self.prefixed(tokens)?;
        while let Some(symbol) = INFIXES.iter().find(|symbol| tokens.is_at(symbol.text))
            && symbol.precedence > weakest
        {
            tokens.eat(symbol.text);
            let right = self.term(tokens, symbol.precedence)?;
            left = Term::Infix(symbol, Box::new([left, right]));
        }
        Ok(left)
    }

    fn prefixed(&mut self, tokens: &mut Tokens) -> Result<Term> {
        let Some(symbol) = PREFIXES.iter().find(|symbol| tokens.eat(symbol.text)) else {
            return self.suffixed(tokens);
        };
        Ok(match (symbol.text, self.prefixed(tokens)?) {
            ("-", Term::Number(number)) if !matches!(number.value, NumberValue::Bool(_)) => {
                Term::Number(negated(number))
            }
            (_, operand) => Term::Prefix(symbol, Box::new(operand)),
        })
    }

    fn suffixed(&mut self, tokens: &mut Tokens) -> Result<Term> {
        let mut term = self.primary(tokens)?;
        loop {
            if let Some(brackets) = tokens.eat_group(Delimiter::Bracket) {
                term = Term::Index(Box::new([term, self.enclosed(&brackets)?]));
            } else if tokens.eat(".") {
                let letters = tokens.ident("a swizzle, such as `xyz`")?;
                let lanes = lanes(&letters)?;
                term = Term::Swizzle(Box::new(term), letters, lanes);
            } else {
                return Ok(term);
            }
        }
    }

    fn primary(&mut self, tokens: &mut Tokens) -> Result<Term> {
        if let Some(parentheses) = tokens.eat_group(Delimiter::Parenthesis) {
            return Ok(Term::Parenthesized(Box::new(self.enclosed(&parentheses)?)));
        }
        if let Some(fragment_of_a_macro) = tokens.eat_group(Delimiter::None) {
            return self.enclosed(&fragment_of_a_macro);
        }
        if let Some(literal) = tokens.eat_literal() {
            return number(literal).map(Term::Number);
        }
        if tokens.is_at_keyword("where") || tokens.is_at_keyword("if") {
            return Err(tokens.expected("an expression"));
        }
        let ident = tokens.ident("an expression")?;
        let word = word(&ident, tokens)?;
        if let Some(arguments) = tokens.eat_group(Delimiter::Parenthesis) {
            return self.call(word, &arguments);
        }
        if let Ok(value) = word.text.parse() {
            let value = NumberValue::Bool(value);
            return Ok(Term::Number(Number { text: word.text, value, scalar: None }));
        }
        if ident != word.text {
            return Err(tokens.expected("`(`"));
        }
        let position = self.name(&ident)?;
        Ok(Term::Name(ident, position))
    }

    fn enclosed(&mut self, group: &Group) -> Result<Term> {
        let mut tokens = Tokens::inside(group);
        let term = self.term(&mut tokens, 0)?;
        if tokens.peek().is_some() { Err(tokens.expected("an operator")) } else { Ok(term) }
    }

    fn call(&mut self, function: Word, parentheses: &Group) -> Result<Term> {
        let (mut tokens, mut arguments) = (Tokens::inside(parentheses), Vec::new());
        while tokens.peek().is_some() {
            arguments.push(self.term(&mut tokens, 0)?);
            if tokens.peek().is_some() && !tokens.eat(",") {
                return Err(tokens.expected("an operator or `,`"));
            }
        }
        let wrap = match function.text.as_str() {
            "once" if !self.is_pattern => {
                return Err(Error::new(function.span, "`once` belongs on the left side of a rule"));
            }
            "once" => Term::Once,
            "splat" => Term::Splat,
            _ => return Ok(Term::Call(function, arguments)),
        };
        match <[Term; 1]>::try_from(arguments) {
            Ok([only]) => Ok(wrap(Box::new(only))),
            Err(all) => {
                let message =
                    format!("`{}` takes 1 argument, but has {}", function.text, all.len());
                Err(Error::new(function.span, message))
            }
        }
    }

    /// The position of a name, which a pattern may be binding here.
    fn name(&mut self, ident: &Ident) -> Result<usize> {
        let known = self.names.iter().position(|name| name.ident == *ident);
        match known {
            Some(position) if ident != "_" => Ok(position),
            _ if self.is_pattern => {
                self.names.push(Name { ident: ident.clone(), constraints: Vec::new() });
                Ok(self.names.len() - 1)
            }
            _ => Err(self.unbound(ident)),
        }
    }

    fn unbound(&self, ident: &Ident) -> Error {
        let named = self.names.iter().filter(|name| name.ident != "_");
        let bound: Vec<_> = named.map(|name| format!("`{}`", name.ident)).collect();
        let bound = if bound.is_empty() { "no name".into() } else { bound.join(", ") };
        Error::new(ident.span(), format!("`{ident}` is not bound: the left side binds {bound}"))
    }

    /// `x: int, c: const + float`.
    fn constraints(&mut self, tokens: &mut Tokens) -> Result<()> {
        loop {
            let position = self.name(&tokens.ident("a name, as in `where x: int`")?)?;
            tokens.expect(":")?;
            loop {
                let ident = tokens.ident("a constraint, such as `const`, `int` or `f32`")?;
                self.names[position].constraints.push(word(&ident, tokens)?);
                if !tokens.eat("+") {
                    break;
                }
            }
            let goes_on = tokens.eat(",");
            if tokens.peek().is_none() || tokens.is_at(";") || tokens.is_at_keyword("if") {
                return Ok(());
            }
            if !goes_on {
                return Err(tokens.expected("`+`, `,`, `if` or `;`"));
            }
        }
    }
}

/// An identifier, with the `<...>` that follows where it is one of WGSL's templates.
fn word(ident: &Ident, tokens: &mut Tokens) -> Result<Word> {
    let mut text = ident.to_string();
    let is_template = matches!(
        text.as_bytes(),
        b"bitcast" | [b'v', b'e', b'c', b'2'..=b'4'] | [b'm', b'a', b't', b'2'..=b'4', b'x', _]
    );
    if is_template && tokens.eat("<") {
        let inner = tokens.ident("a type")?;
        text = format!("{text}<{}>", word(&inner, tokens)?.text);
        tokens.expect(">")?;
    }
    Ok(Word { text, span: ident.span() })
}

fn lanes(letters: &Ident) -> Result<Vec<u8>> {
    let text = letters.to_string();
    for alphabet in ["xyzw", "rgba"] {
        let lanes = text.chars().map(|letter| alphabet.find(letter).map(|lane| lane as u8));
        if let Some(lanes) = lanes.collect::<Option<Vec<_>>>()
            && lanes.len() <= 4
        {
            return Ok(lanes);
        }
    }
    let message = format!("`{text}` is not a swizzle: use one to four of `xyzw` or of `rgba`");
    Err(Error::new(letters.span(), message))
}

fn number(literal: Literal) -> Result<Number> {
    let (text, span) = (literal.to_string(), literal.span());
    let (value, suffix) = match Lit::new(literal) {
        Lit::Int(int) => (NumberValue::Int(int.base10_parse()?), int.suffix().to_owned()),
        Lit::Float(float) => match float.base10_parse::<f64>()? {
            value if value.is_finite() => (NumberValue::Float(value), float.suffix().to_owned()),
            _ => return Err(Error::new(span, "no type holds this number")),
        },
        _ => return Err(Error::new(span, "expected a number")),
    };
    Ok(Number { text, value, scalar: scalar_of_suffix(&suffix, span)? })
}

fn scalar_of_suffix(suffix: &str, span: Span) -> Result<Option<&'static str>> {
    Ok(Some(match suffix {
        "" => return Ok(None),
        "i" => "I32",
        "u" => "U32",
        "f" => "F32",
        "h" => "F16",
        _ => return Err(Error::new(span, "the suffix of a number is `i`, `u`, `f` or `h`")),
    }))
}

fn negated(number: Number) -> Number {
    let value = match number.value {
        NumberValue::Int(value) => NumberValue::Int(-value),
        NumberValue::Float(value) => NumberValue::Float(-value),
        other @ NumberValue::Bool(_) => other,
    };
    Number { text: format!("-{}", number.text), value, ..number }
}
