//! From the text of one file to tokens.

use std::rc::Rc;

use super::fault::{Result, Span, refuse};
use super::names::{Name, Names};
use super::token::{Kind, Token};

/// A file without its line continuations, which may stand in the middle of any token.
pub struct Spliced {
    text: Box<str>,
    /// Where in `text` each continuation was, and how many bytes it had.
    splices: Vec<(u32, u32)>,
    /// The offset of the file in the source.
    start: u32,
}

impl Spliced {
    pub fn new(text: &str, start: u32) -> Rc<Self> {
        let mut joined = String::with_capacity(text.len());
        let mut splices = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('\\') {
            joined.push_str(before);
            let line_end = line_end_length(after.as_bytes());
            if line_end == 0 {
                joined.push('\\');
            } else {
                splices.push((joined.len() as u32, 1 + line_end as u32));
            }
            rest = &after[line_end..];
        }
        joined.push_str(rest);
        Rc::new(Self { text: joined.into(), splices, start })
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }
}

fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

#[inline]
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub struct Lexer {
    file: Rc<Spliced>,
    position: usize,
    /// How many splices lie behind.
    spliced: usize,
    /// What to add to `position` to get an offset in the source.
    shift: u32,
    newlines: u32,
}

impl Lexer {
    pub fn new(file: Rc<Spliced>) -> Self {
        Self { shift: file.start, file, position: 0, spliced: 0, newlines: 0 }
    }

    /// How many lines of the file lie behind.
    pub fn lines_passed(&self) -> u32 {
        self.newlines + self.spliced as u32
    }

    /// The offset in the source of the next byte.
    #[inline]
    pub fn offset(&mut self) -> u32 {
        while let Some(&(at, length)) = self.file.splices.get(self.spliced)
            && at as usize <= self.position
        {
            self.spliced += 1;
            self.shift += length;
        }
        self.position as u32 + self.shift
    }

    #[inline]
    fn rest(&self) -> &[u8] {
        &self.file.text.as_bytes()[self.position..]
    }

    /// The next byte, even if it is a space.
    pub fn peek_byte(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    /// Passes spaces and comments, but no end of a line outside a comment.
    #[inline]
    pub fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let is_blank = |byte: &&u8| matches!(**byte, b' ' | b'\t' | 0x0b | 0x0c);
            self.position += self.rest().iter().take_while(is_blank).count();
            match self.rest() {
                [b'/', b'/', ..] => self.position += self.rest_of_line().len(),
                [b'/', b'*', ..] => self.skip_block_comment()?,
                _ => return Ok(()),
            }
        }
    }

    fn rest_of_line(&self) -> &str {
        let end = self.rest().iter().position(|&byte| byte == b'\n' || byte == b'\r');
        let rest = &self.file.text[self.position..];
        &rest[..end.unwrap_or(rest.len())]
    }

    fn skip_block_comment(&mut self) -> Result<()> {
        let inside = &self.file.text[self.position + 2..];
        let Some(length) = inside.find("*/") else {
            let start = self.offset();
            refuse!(Span { start, end: start + 2 }, "this comment has no end");
        };
        let comment = &inside.as_bytes()[..length];
        let count = |wanted: u8| comment.iter().filter(|&&byte| byte == wanted).count() as u32;
        self.newlines += count(b'\n').max(count(b'\r'));
        self.position += length + 4;
        Ok(())
    }

    /// Passes the rest of the line and its end. Returns false at the end of the file.
    pub fn skip_line(&mut self) -> Result<bool> {
        loop {
            let is_plain = |byte: &&u8| !matches!(**byte, b'/' | b'"' | b'\n' | b'\r');
            self.position += self.rest().iter().take_while(is_plain).count();
            match self.rest() {
                [] => return Ok(false),
                [b'/', b'/' | b'*', ..] => self.skip_blanks()?,
                [b'/', ..] => self.position += 1,
                [b'"', ..] => self.position += self.string_length().unwrap_or(1),
                line_end => {
                    self.position += line_end_length(line_end);
                    self.newlines += 1;
                    return Ok(true);
                }
            }
        }
    }

    /// A backslash before the last quote of a line may end a path, and then escapes nothing.
    fn string_length(&self) -> Option<usize> {
        crate::strings::quoted_length(self.rest()).or_else(|| self.quoted_length(b'"'))
    }

    /// The length of what the next byte opens, if the line closes it.
    fn quoted_length(&self, close: u8) -> Option<usize> {
        let inside = &self.rest()[1..];
        let end =
            inside.iter().position(|&byte| byte == close || byte == b'\n' || byte == b'\r')?;
        (inside[end] == close).then_some(end + 2)
    }

    /// The `"path"` or `<path>` of an `#include`.
    pub fn header_name(&mut self) -> Result<Option<(String, Span)>> {
        self.skip_blanks()?;
        let length = match self.peek_byte() {
            Some(b'"') => self.quoted_length(b'"'),
            Some(b'<') => self.quoted_length(b'>'),
            _ => None,
        };
        let Some(length) = length else { return Ok(None) };
        let path = self.file.text[self.position + 1..self.position + length - 1].to_owned();
        let start = self.offset();
        self.position += length;
        Ok(Some((path, Span { start, end: start + length as u32 })))
    }

    /// The text of an `#error`.
    pub fn message(&self) -> &str {
        self.rest_of_line().trim()
    }

    #[inline]
    pub fn next(&mut self, names: &mut Names) -> Result<Token> {
        self.skip_blanks()?;
        let start = self.offset();
        let rest = self.rest();
        let (kind, length) = match rest {
            [] => (Kind::End, 0),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                (Kind::Word, rest.iter().take_while(|&&byte| is_word_byte(byte)).count())
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'\n' | b'\r', ..] => (Kind::Newline, line_end_length(rest)),
            [b'"', ..] => self.string_length().map_or((Kind::Stray, 1), |it| (Kind::String, it)),
            _ => punctuation(rest).unwrap_or_else(|| {
                let next = self.file.text.ceil_char_boundary(self.position + 1);
                (Kind::Stray, next - self.position)
            }),
        };
        let mut name = Name::default();
        match kind {
            Kind::Word | Kind::Number | Kind::String | Kind::Stray => {
                name = names.intern(&self.file.text[self.position..self.position + length]);
            }
            Kind::Newline => self.newlines += 1,
            _ => {}
        }
        self.position += length;
        Ok(Token::new(kind, name, Span { start, end: start + length as u32 }))
    }
}

/// The length of a number, with any letters that follow it, which the parser then judges.
fn number_length(text: &[u8]) -> usize {
    let run = |from: usize, test: fn(u8) -> bool| {
        from + text[from..].iter().take_while(|&&byte| test(byte)).count()
    };
    let is_digit = |byte: u8| byte.is_ascii_digit();
    let mut end = run(0, is_digit);
    if text.get(end) == Some(&b'.') {
        end = run(end + 1, is_digit);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text[end..] {
        end += 2;
    }
    run(end, is_word_byte)
}

#[inline]
fn punctuation(text: &[u8]) -> Option<(Kind, usize)> {
    use Kind::*;
    Some(match text {
        [b'<', b'<', b'=', ..] => (ShiftLeftAssign, 3),
        [b'>', b'>', b'=', ..] => (ShiftRightAssign, 3),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'+', b'+', ..] => (Increment, 2),
        [b'-', b'-', ..] => (Decrement, 2),
        [b'&', b'&', ..] => (And, 2),
        [b'^', b'^', ..] => (Xor, 2),
        [b'|', b'|', ..] => (Or, 2),
        [b'#', b'#', ..] => (Paste, 2),
        [b'<', b'=', ..] => (LessEqual, 2),
        [b'>', b'=', ..] => (GreaterEqual, 2),
        [b'=', b'=', ..] => (Equal, 2),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'+', b'=', ..] => (PlusAssign, 2),
        [b'-', b'=', ..] => (MinusAssign, 2),
        [b'*', b'=', ..] => (StarAssign, 2),
        [b'/', b'=', ..] => (SlashAssign, 2),
        [b'%', b'=', ..] => (PercentAssign, 2),
        [b'&', b'=', ..] => (AmpersandAssign, 2),
        [b'^', b'=', ..] => (CaretAssign, 2),
        [b'|', b'=', ..] => (BarAssign, 2),
        [b'(', ..] => (LeftParen, 1),
        [b')', ..] => (RightParen, 1),
        [b'[', ..] => (LeftBracket, 1),
        [b']', ..] => (RightBracket, 1),
        [b'{', ..] => (LeftBrace, 1),
        [b'}', ..] => (RightBrace, 1),
        [b'.', ..] => (Dot, 1),
        [b',', ..] => (Comma, 1),
        [b':', ..] => (Colon, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b'#', ..] => (Hash, 1),
        [b'+', ..] => (Plus, 1),
        [b'-', ..] => (Minus, 1),
        [b'*', ..] => (Star, 1),
        [b'/', ..] => (Slash, 1),
        [b'%', ..] => (Percent, 1),
        [b'~', ..] => (Tilde, 1),
        [b'!', ..] => (Bang, 1),
        [b'<', ..] => (Less, 1),
        [b'>', ..] => (Greater, 1),
        [b'&', ..] => (Ampersand, 1),
        [b'^', ..] => (Caret, 1),
        [b'|', ..] => (Bar, 1),
        [b'=', ..] => (Assign, 1),
        _ => return None,
    })
}
