//! Parsing pipeline text: `a, b(max=3, locations=[0, 2]), repeat(c, d)`.

use super::builder::Request;
use super::{BuildError, DEFAULT_ROUNDS};
use crate::pass::Setting;

const MAX_NESTING: usize = 32;

type Parsed<T> = Result<T, BuildError>;

pub(super) fn parse(text: &str) -> Parsed<Vec<Request>> {
    let mut parser = Parser { text, rest: text, depth: 0 };
    parser.skip(0);
    parser.list(None, Parser::step)
}

struct Parser<'a> {
    text: &'a str,
    /// Starts at a token.
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn eat(&mut self, token: char) -> bool {
        let is_next = self.rest.starts_with(token);
        self.skip(usize::from(is_next));
        is_next
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        const SHOWN: usize = 60;
        let before =
            self.text[..self.text.len() - self.rest.len()].rsplit('\n').next().unwrap_or_default();
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(SHOWN))..];
        let after: String =
            self.rest.lines().next().unwrap_or_default().chars().take(SHOWN).collect();
        let indent = " ".repeat(before.chars().count());
        Err(BuildError::new(format!(
            "expected {what} in the pipeline\n  | {before}{after}\n  | {indent}^"
        )))
    }

    /// Reads items up to a closing bracket, or with `None`, to the end.
    fn list<T>(
        &mut self,
        close: Option<char>,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        if self.depth == MAX_NESTING {
            return self.expected(&format!("at most {MAX_NESTING} levels of brackets"));
        }
        self.depth += 1;
        let mut items = Vec::new();
        while self.rest.chars().next() != close {
            items.push(item(self)?);
            if !self.eat(',') && self.rest.chars().next() != close {
                return self
                    .expected(&close.map_or("`,`".into(), |close| format!("`,` or `{close}`")));
            }
        }
        self.skip(usize::from(close.is_some()));
        self.depth -= 1;
        Ok(items)
    }

    fn word(&mut self, what: &str) -> Parsed<&'a str> {
        let word = self.rest.split(|c| !Setting::is_bare(c)).next().unwrap_or_default();
        self.skip(word.len());
        if word.is_empty() { self.expected(what) } else { Ok(word) }
    }

    fn step(&mut self) -> Parsed<Request> {
        let name = self.word("the name of a pass")?;
        self.step_named(name)
    }

    fn step_named(&mut self, name: &str) -> Parsed<Request> {
        let has_brackets = self.eat('(');
        if name == "repeat" {
            return if has_brackets { self.repeat() } else { self.expected("`(`") };
        }
        let option = |parser: &mut Self| {
            Ok((parser.word("the name of an option")?.replace('-', "_"), parser.assigned()?))
        };
        Ok(Request::Named(
            name.to_owned(),
            if has_brackets { self.list(Some(')'), option)? } else { Vec::new() },
        ))
    }

    fn repeat(&mut self) -> Parsed<Request> {
        let mut rounds = DEFAULT_ROUNDS;
        let body = self.list(Some(')'), |parser| match parser.word("the name of a pass")? {
            "max" if parser.eat('=') => {
                let given = parser.word("a number of rounds")?.parse();
                rounds = given.or_else(|_| parser.expected("a number of rounds before this"))?;
                Ok(None)
            }
            name => parser.step_named(name).map(Some),
        })?;
        Ok(Request::Repeat(body.into_iter().flatten().collect(), rounds))
    }

    fn assigned(&mut self) -> Parsed<Setting> {
        if self.eat('=') { self.setting() } else { self.expected("`=` and a value") }
    }

    fn setting(&mut self) -> Parsed<Setting> {
        if self.eat('[') {
            return self.list(Some(']'), Self::setting).map(Setting::List);
        }
        if self.eat('{') {
            return self
                .list(Some('}'), |parser| Ok((parser.setting()?, parser.assigned()?)))
                .map(Setting::Map);
        }
        if self.rest.starts_with('"') {
            return self.string().map(Setting::Word);
        }
        Ok(Setting::Word(self.word("a value")?.to_owned()))
    }

    fn string(&mut self) -> Parsed<String> {
        let (mut text, mut chars) = (String::new(), self.rest[1..].chars());
        while let Some(c) = chars.next() {
            text.push(match c {
                '"' => {
                    self.rest = chars.as_str().trim_start();
                    return Ok(text);
                }
                '\\' => match chars.next() {
                    Some('n') => '\n',
                    Some('r') => '\r',
                    Some(c @ ('"' | '\\')) => c,
                    _ => {
                        return self
                            .expected(r#"a string whose only escapes are \", \\, \n and \r"#);
                    }
                },
                _ => c,
            });
        }
        self.expected("an end to this string")
    }
}
