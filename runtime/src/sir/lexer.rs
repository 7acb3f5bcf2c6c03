//! Reading the text form a token at a time.

use std::borrow::Cow;
use std::ops::Range;

use super::names::is_word_char;

pub(super) const LINE_ENDS: &[char] = &['\n', '\r'];

pub(super) struct SyntaxError {
    pub message: String,
    pub bytes: Range<usize>,
}

pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// A name, with the suffix that tells it from others of its spelling.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Name<'a> {
    /// Empty for a value that is only numbered.
    pub text: Cow<'a, str>,
    pub number: u32,
}

/// Invariant: `position` is at the start of a token, or at the end.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    pub position: usize,
    /// The bytes of the token that was taken last.
    pub last: Range<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self { text, position: 0, last: 0..0 };
        lexer.take(if text.starts_with('\u{feff}') { 3 } else { 0 });
        lexer
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// Takes this many bytes as a token, and skips the spaces and comments after it.
    fn take(&mut self, len: usize) -> &'a str {
        self.last = self.position..self.position + len;
        let mut rest = self.rest()[len..].trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once(LINE_ENDS).map_or("", |(_, after)| after).trim_start();
        }
        self.position = self.text.len() - rest.len();
        &self.text[self.last.clone()]
    }

    pub fn skip_past(&mut self, ends: &[char]) {
        self.take(self.rest().find(ends).map_or(self.rest().len(), |at| at + 1));
    }

    /// Whether the next token is on a later line than the last, or there is none.
    pub fn at_line_end(&self) -> bool {
        self.rest().is_empty() || self.text[self.last.end..self.position].contains(LINE_ENDS)
    }

    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())]
    }

    pub fn error<T>(&self, message: impl Into<String>) -> Parsed<T> {
        // A bad byte ends a word, and the message would be about half a name.
        self.check_is_text(self.last.end)?;
        Err(SyntaxError { message: message.into(), bytes: self.last.clone() })
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        let word = self.peek_word().len();
        self.check_is_text(self.position + word)?;
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        let found = &self.rest()[..self.peek_word().len().max(first)];
        let message = match found {
            "" => format!("expected {what}, but the text ends"),
            _ => format!("expected {what}, but found `{}`", found.escape_debug()),
        };
        Err(SyntaxError { message, bytes: self.position..self.position + found.len() })
    }

    /// Refuses what is left of a byte that could not be decoded, and a control character.
    fn check_is_text(&self, position: usize) -> Parsed<()> {
        let Some(c) = self.text[position..].chars().next() else { return Ok(()) };
        let message = if c == char::REPLACEMENT_CHARACTER {
            "this byte is not UTF-8; save the file as UTF-8"
        } else if c.is_control() && !c.is_whitespace() {
            "this is not text: a binary file, or UTF-16 without a byte-order mark"
        } else {
            return Ok(());
        };
        Err(SyntaxError { message: message.into(), bytes: position..position + c.len_utf8() })
    }

    /// Takes a keyword or punctuation, if it is next.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = if token.starts_with(is_word_char) {
            self.peek_word() == token
        } else {
            self.rest().starts_with(token)
        };
        if is_next {
            self.take(token.len());
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub fn word(&mut self, what: &str) -> Parsed<&'a str> {
        match self.peek_word().len() {
            0 => self.expected(what),
            len => Ok(self.take(len)),
        }
    }

    /// Takes a word that `read` knows.
    pub fn keyword<T>(&mut self, what: &str, read: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        let Some(value) = read(self.peek_word()) else { return self.expected(what) };
        self.take(self.peek_word().len());
        Ok(value)
    }

    pub fn integer(&mut self) -> Parsed<u32> {
        self.keyword("a whole number below 2^32", |word| word.parse().ok())
    }

    /// Takes a number with its sign, exponent and suffix, if one is next.
    pub fn number(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        if !rest.strip_prefix('-').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
        Some(self.take(end.unwrap_or(rest.len())))
    }

    /// Takes a word or a quoted string, and any suffix.
    pub fn name(&mut self) -> Parsed<Name<'a>> {
        let (text, mut len) = match self.peek_word() {
            "" if self.rest().starts_with('"') => self.quoted()?,
            "" => return self.expected("a name"),
            word if word.starts_with(|c: char| c.is_ascii_digit()) => {
                return Ok(Name { text: "".into(), number: self.integer()? });
            }
            word => (word.into(), word.len()),
        };
        let mut number = 0;
        if let Some(suffix) = self.rest()[len..].strip_prefix('.') {
            let digits =
                &suffix[..suffix.find(|c: char| !c.is_ascii_digit()).unwrap_or(suffix.len())];
            let Ok(parsed) = digits.parse() else { return self.expected("a number after the `.`") };
            (number, len) = (parsed, len + 1 + digits.len());
        }
        self.take(len);
        Ok(Name { text, number })
    }

    pub fn string(&mut self) -> Parsed<Cow<'a, str>> {
        if !self.peek_word().is_empty() || !self.rest().starts_with('"') {
            return self.expected("a string");
        }
        let (text, len) = self.quoted()?;
        self.take(len);
        Ok(text)
    }

    /// The string that is next, and its length in the text.
    fn quoted(&self) -> Parsed<(Cow<'a, str>, usize)> {
        let (mut text, mut rest) = (String::new(), &self.rest()[1..]);
        while let Some(special) = rest.find(['"', '\\', '\n', char::REPLACEMENT_CHARACTER]) {
            text.push_str(&rest[..special]);
            rest = &rest[special..];
            self.check_is_text(self.text.len() - rest.len())?;
            if rest.starts_with('"') {
                return Ok((text.into(), self.rest().len() - rest.len() + 1));
            }
            let unicode = rest.strip_prefix("\\u{").and_then(|code| code.split_once('}'));
            let (c, after) = match unicode {
                Some((hex, after)) => {
                    (u32::from_str_radix(hex, 16).ok().and_then(char::from_u32), after)
                }
                None if rest.starts_with("\\\"") || rest.starts_with("\\\\") => {
                    (rest.chars().nth(1), &rest[2..])
                }
                None => break,
            };
            let Some(c) = c else { break };
            text.push(c);
            rest = after;
        }
        let message =
            "this string has no end, or has an escape other than \\\", \\\\ and \\u{...}".into();
        Err(SyntaxError { message, bytes: self.position..self.position + 1 })
    }
}
