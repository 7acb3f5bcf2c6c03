//! A first look at the tokens, which finds each module-scope declaration and its name.

use shaderpass_runtime::Diagnostic;

use crate::wgsl::read::predeclared::{MESH_SHADERS, RAY_TRACING};
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::scope::Meaning;
use crate::wgsl::read::text::Kind;

/// The positions are those of tokens.
pub struct Declaration {
    pub keyword: Kind,
    /// Its first attribute, or else its keyword.
    pub first: usize,
    /// For a `const_assert`, its keyword.
    pub name: usize,
    pub end: usize,
}

/// The attribute of each stage that is left out, that stage, and its extension.
const OTHER_STAGES: [(&str, &str, &str); 6] = [
    ("task", "Task", MESH_SHADERS),
    ("mesh", "Mesh", MESH_SHADERS),
    ("ray_generation", "RayGeneration", RAY_TRACING),
    ("any_hit", "AnyHit", RAY_TRACING),
    ("closest_hit", "ClosestHit", RAY_TRACING),
    ("miss", "Miss", RAY_TRACING),
];

fn starts_declaration(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Fn | Struct | Var | Const | Override | Alias | ConstAssert)
}

impl Reader<'_> {
    /// It goes on past a fault, and returns the first with the token where it was found.
    pub(super) fn outline(&mut self) -> (Vec<Declaration>, Option<(usize, Diagnostic)>) {
        let (mut all, mut fault) = (Vec::new(), None);
        while self.peek() != Kind::End {
            if self.eat(Kind::Semicolon) {
                continue;
            }
            let first = self.at;
            let Err(error) = self.outline_declaration(&mut all) else { continue };
            if fault.is_some() {
                break;
            }
            fault = Some((self.at, error));
            self.at = self.at.max(first + 1).min(self.tokens.len() - 2);
            while !matches!(self.peek(), Kind::Fn | Kind::Struct | Kind::End) {
                self.at += 1;
            }
        }
        (all, fault)
    }

    /// The position after the attribute whose `@` is at a position.
    pub fn after_attribute(&self, at: usize) -> usize {
        if self.tokens[at + 1].kind == Kind::End {
            return at + 1;
        }
        if self.tokens[at + 2].kind != Kind::OpenParen {
            return at + 2;
        }
        let (mut at, mut depth) = (at + 3, 1);
        while depth > 0 {
            match self.tokens[at].kind {
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                kind if kind == Kind::End || kind == Kind::At || starts_declaration(kind) => break,
                _ => {}
            }
            at += 1;
        }
        at
    }

    fn outline_declaration(&mut self, all: &mut Vec<Declaration>) -> Read<()> {
        let first = self.at;
        while self.peek() == Kind::At {
            self.at = self.after_attribute(self.at);
        }
        let (keyword, mut name) = (self.peek(), self.at);
        if !starts_declaration(keyword) {
            return Err(self.not_a_declaration());
        }
        self.at += 1;
        if keyword == Kind::Var && self.peek() == Kind::OpenTemplate {
            self.skip_group(Kind::OpenTemplate, Kind::CloseTemplate)?;
        }
        if keyword == Kind::Var && self.peek() == Kind::Less {
            return Err(self.unmatched_less());
        }
        if keyword != Kind::ConstAssert {
            name = self.at;
            let token = self.identifier("a name")?;
            if let Meaning::Pending(other) = self.scopes.get(token.name) {
                return Err(
                    self.declared_twice(token, self.tokens[all[other as usize].name].span())
                );
            }
            self.scopes.set(token.name, Meaning::Pending(all.len() as u32));
        }
        let skipped = self.skip_rest(keyword);
        all.push(Declaration { keyword, first, name, end: self.at });
        if keyword == Kind::Fn {
            self.refuse_other_stages(first, name)?;
        }
        skipped
    }

    fn skip_rest(&mut self, keyword: Kind) -> Read<()> {
        let has_body = matches!(keyword, Kind::Fn | Kind::Struct);
        loop {
            match self.peek() {
                Kind::OpenBrace if has_body => {
                    return self.skip_group(Kind::OpenBrace, Kind::CloseBrace);
                }
                Kind::Fn | Kind::Struct | Kind::End if has_body => {
                    return self.expect(Kind::OpenBrace);
                }
                _ if has_body => {}
                kind if matches!(kind, Kind::Semicolon | Kind::At | Kind::End)
                    || starts_declaration(kind) =>
                {
                    return self.expect(Kind::Semicolon);
                }
                _ => {}
            }
            self.at += 1;
        }
    }

    /// Skips an opening bracket, and all up to the one that matches it.
    pub fn skip_group(&mut self, open: Kind, close: Kind) -> Read<()> {
        let mut depth = 0_usize;
        for (at, token) in self.tokens.iter().enumerate().skip(self.at) {
            depth = depth + usize::from(token.kind == open) - usize::from(token.kind == close);
            if depth == 0 {
                self.at = at + 1;
                return Ok(());
            }
            if matches!(token.kind, Kind::Fn | Kind::Struct | Kind::End) {
                self.at = at;
                break;
            }
        }
        self.expect(close)
    }

    fn refuse_other_stages(&self, first: usize, name: usize) -> Read<()> {
        for pair in self.tokens[first..name].windows(2).filter(|pair| pair[0].kind == Kind::At) {
            let word = self.spelling(pair[1]);
            if let Some((_, stage, extension)) = OTHER_STAGES.iter().find(|row| row.0 == word) {
                let entry = self.spelling(self.tokens[name]);
                let what = format_args!("{extension}: `{entry}` is a {stage} entry point");
                return Err(self.unsupported(pair[0].span().to(pair[1].span()), what));
            }
        }
        Ok(())
    }

    #[cold]
    fn not_a_declaration(&self) -> Diagnostic {
        let error = self.expected("a declaration");
        match self.peek() {
            Kind::Let => error.note("outside a function, write `const` or `override`"),
            Kind::Enable | Kind::Requires | Kind::Diagnostic => {
                error.note("directives must come before all declarations")
            }
            _ => {
                error.note("one starts with `fn`, `struct`, `var`, `const`, `override` or `alias`")
            }
        }
    }
}
