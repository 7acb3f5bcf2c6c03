//! The lexer, with WGSL's rule for telling `vec2<f32>` from `a < b`.
//!
//! A `<` after a word may open a template list. It does if a `>` comes at the same depth of
//! brackets, before anything that cannot stand in such a list. Only then is the `<` marked.

use super::words::kind_of;
use super::{Kind, Name, Names, Span, Token};
use crate::strings::quoted_length;

/// The place and the cause.
pub type LexError = (Span, String);

/// The tokens end with two of [`Kind::End`], so that looking one ahead needs no check.
pub fn lex(text: &str) -> Result<(Vec<Token>, Names<'_>), LexError> {
    let mut lexer = Lexer {
        text,
        tokens: Vec::with_capacity(text.len() / 3 + 2),
        names: Names::with_capacity((text.len() / 24).clamp(32, 1 << 11)),
        candidates: Vec::new(),
        depth: 0,
    };
    lexer.run()?;
    let end = Token { start: text.len() as u32, name: Name::default(), length: 0, kind: Kind::End };
    lexer.tokens.extend([end; 2]);
    Ok((lexer.tokens, lexer.names))
}

struct Lexer<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    names: Names<'a>,
    /// Each `<` that may yet open a template list: its token, and the depth of brackets there.
    candidates: Vec<(usize, u32)>,
    depth: u32,
}

const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn ends_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32 }
}

impl Lexer<'_> {
    fn run(&mut self) -> Result<(), LexError> {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        loop {
            while let Some(b' ' | b'\t'..=b'\r') = bytes.get(at) {
                at += 1;
            }
            let Some(&byte) = bytes.get(at) else { return Ok(()) };
            at = match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(at)?,
                b'0'..=b'9' => self.number(at),
                b'.' if self.byte(at + 1).is_ascii_digit() => self.number(at),
                b'/' if self.byte(at + 1) == b'/' => self.line_comment(at),
                b'/' if self.byte(at + 1) == b'*' => self.block_comment(at)?,
                _ => match self.punctuation(byte, at) {
                    Some((kind, length)) => self.push(kind, Name::default(), at, at + length),
                    None => self.other(at)?,
                },
            };
        }
    }

    /// Zero past the end.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn push(&mut self, kind: Kind, name: Name, start: usize, end: usize) -> usize {
        let length = u16::try_from(end - start).unwrap_or(u16::MAX);
        self.tokens.push(Token { start: start as u32, name, length, kind });
        end
    }

    #[inline(always)]
    fn end_of_ascii_word(&self, mut end: usize) -> usize {
        while IN_WORD[usize::from(self.byte(end))] {
            end += 1;
        }
        end
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> Result<usize, LexError> {
        let mut end = self.end_of_ascii_word(start);
        if !self.byte(end).is_ascii() {
            let rest = &self.text[end..];
            end += rest.find(|it| !unicode_ident::is_xid_continue(it)).unwrap_or(rest.len());
        }
        let (name, kind) = match self.names.find(&self.text.as_bytes()[start..end]) {
            Some(known) => known,
            None => self.new_word(start, end)?,
        };
        Ok(self.push(kind, name, start, end))
    }

    #[inline(never)]
    fn new_word(&mut self, start: usize, end: usize) -> Result<(Name, Kind), LexError> {
        let word = &self.text[start..end];
        if word.starts_with("__") {
            return Err((span(start, end), "a name cannot start with two underscores".into()));
        }
        let kind = kind_of(word);
        Ok((self.names.add(word, kind), kind))
    }

    /// Takes all that could belong to a number. Whether it is one is settled where it is used.
    fn number(&mut self, start: usize) -> usize {
        let is_hex = self.byte(start) == b'0' && self.byte(start + 1) | 0x20 == b'x';
        let exponent = if is_hex { b'p' } else { b'e' };
        let mut end = self.end_of_ascii_word(start);
        if self.byte(end) == b'.' {
            end = self.end_of_ascii_word(end + 1);
        }
        if self.byte(end - 1) | 0x20 == exponent && matches!(self.byte(end), b'+' | b'-') {
            end = self.end_of_ascii_word(end + 1);
        }
        let name = match self.names.find(&self.text.as_bytes()[start..end]) {
            Some((name, _)) => name,
            None => self.names.add(&self.text[start..end], Kind::Number),
        };
        self.push(Kind::Number, name, start, end)
    }

    fn line_comment(&self, start: usize) -> usize {
        let mut at = start;
        loop {
            let rest = &self.text.as_bytes()[at..];
            at += rest.iter().take_while(|byte| (b' '..=b'~').contains(byte)).count();
            match self.text[at..].chars().next() {
                Some(character) if !ends_line(character) => at += character.len_utf8(),
                _ => return at,
            }
        }
    }

    fn block_comment(&self, start: usize) -> Result<usize, LexError> {
        let (mut at, mut depth) = (start + 2, 1);
        while depth > 0 {
            match self.text.as_bytes().get(at..at + 2) {
                Some(b"/*") => (at, depth) = (at + 2, depth + 1),
                Some(b"*/") => (at, depth) = (at + 2, depth - 1),
                Some(_) => at += 1,
                None => return Err((span(start, start + 2), "this comment never ends".into())),
            }
        }
        Ok(at)
    }

    /// What is neither ASCII's blank space nor the start of an ASCII token.
    #[cold]
    fn other(&mut self, at: usize) -> Result<usize, LexError> {
        let character = self.text[at..].chars().next().unwrap_or_default();
        let end = at + character.len_utf8();
        if ends_line(character) || matches!(character, '\u{200e}' | '\u{200f}') {
            return Ok(end);
        }
        if unicode_ident::is_xid_start(character) {
            return self.word(at);
        }
        let callee = self.tokens.iter().nth_back(1).map(|token| self.names.text(token.name));
        let message = match character {
            '"' if callee == Some("debugPrintf") => {
                match quoted_length(&self.text.as_bytes()[at..]) {
                    Some(length) if length < usize::from(u16::MAX) => {
                        return Ok(self.push(Kind::String, Name::default(), at, at + length));
                    }
                    Some(_) => "this string is longer than the limit of 65,534 bytes".into(),
                    None => "this string does not end on its line".into(),
                }
            }
            '"' | '\'' => "WGSL has no strings".into(),
            '#' => "unexpected `#`: WGSL has no preprocessor".into(),
            '?' => "unexpected `?`: write `select(if_false, if_true, condition)`".into(),
            '\u{fffd}' => "this byte is not UTF-8; save the file as UTF-8".into(),
            '\0'..='\u{1f}' => {
                "this is not text: a binary file, or UTF-16 without a byte-order mark".into()
            }
            '!'..='~' => format!("unexpected `{character}`"),
            _ => format!("WGSL allows U+{:04X} only in a comment", u32::from(character)),
        };
        Err((span(at, end), message))
    }

    /// The kind and the length of the token that starts with this byte.
    #[inline(always)]
    fn punctuation(&mut self, byte: u8, at: usize) -> Option<(Kind, usize)> {
        let next = self.byte(at + 1);
        Some(match byte {
            b',' => (Kind::Comma, 1),
            b'.' => (Kind::Period, 1),
            b'@' => (Kind::At, 1),
            b'~' => (Kind::Tilde, 1),
            b'}' => (Kind::CloseBrace, 1),
            b'(' => self.open(Kind::OpenParen),
            b'[' => self.open(Kind::OpenBracket),
            b')' => self.close(Kind::CloseParen),
            b']' => self.close(Kind::CloseBracket),
            b';' => self.end_expression(Kind::Semicolon, 1),
            b':' => self.end_expression(Kind::Colon, 1),
            b'{' => self.end_expression(Kind::OpenBrace, 1),
            b'=' if next == b'=' => (Kind::EqualEqual, 2),
            b'=' => self.end_expression(Kind::Equal, 1),
            b'!' if next == b'=' => (Kind::BangEqual, 2),
            b'!' => (Kind::Bang, 1),
            b'+' if next == b'+' => (Kind::PlusPlus, 2),
            b'-' if next == b'-' => (Kind::MinusMinus, 2),
            b'-' if next == b'>' => (Kind::Arrow, 2),
            b'&' if next == b'&' => self.short_circuit(Kind::AndAnd),
            b'|' if next == b'|' => self.short_circuit(Kind::OrOr),
            b'+' => self.operator(next, Kind::Plus, Kind::PlusEqual, 1),
            b'-' => self.operator(next, Kind::Minus, Kind::MinusEqual, 1),
            b'*' => self.operator(next, Kind::Star, Kind::StarEqual, 1),
            b'/' => self.operator(next, Kind::Slash, Kind::SlashEqual, 1),
            b'%' => self.operator(next, Kind::Percent, Kind::PercentEqual, 1),
            b'&' => self.operator(next, Kind::And, Kind::AndEqual, 1),
            b'|' => self.operator(next, Kind::Or, Kind::OrEqual, 1),
            b'^' => self.operator(next, Kind::Caret, Kind::CaretEqual, 1),
            b'<' => self.less(next, at),
            b'>' => self.greater(next, at),
            _ => return None,
        })
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind) -> (Kind, usize) {
        self.depth += 1;
        (kind, 1)
    }

    #[inline(always)]
    fn close(&mut self, kind: Kind) -> (Kind, usize) {
        self.drop_inner_candidates();
        self.depth = self.depth.saturating_sub(1);
        (kind, 1)
    }

    #[inline(always)]
    fn short_circuit(&mut self, kind: Kind) -> (Kind, usize) {
        self.drop_inner_candidates();
        (kind, 2)
    }

    #[inline(always)]
    fn drop_inner_candidates(&mut self) {
        while self.candidates.last().is_some_and(|&(_, depth)| depth >= self.depth) {
            self.candidates.pop();
        }
    }

    #[inline(always)]
    fn end_expression(&mut self, kind: Kind, length: usize) -> (Kind, usize) {
        self.candidates.clear();
        self.depth = 0;
        (kind, length)
    }

    /// An operator of some length, or the assignment that it makes with a following `=`.
    #[inline(always)]
    fn operator(&mut self, next: u8, plain: Kind, assigning: Kind, length: usize) -> (Kind, usize) {
        if next == b'=' { self.end_expression(assigning, length + 1) } else { (plain, length) }
    }

    fn less(&mut self, next: u8, at: usize) -> (Kind, usize) {
        match next {
            b'<' => self.operator(self.byte(at + 2), Kind::ShiftLeft, Kind::ShiftLeftEqual, 2),
            b'=' => (Kind::LessEqual, 2),
            _ => {
                let before = self.tokens.last().map(|token| token.kind);
                if let Some(Kind::Identifier | Kind::Var) = before {
                    self.candidates.push((self.tokens.len(), self.depth));
                }
                (Kind::Less, 1)
            }
        }
    }

    fn greater(&mut self, next: u8, at: usize) -> (Kind, usize) {
        if let Some((opening, _)) = self.candidates.pop_if(|(_, depth)| *depth == self.depth) {
            self.tokens[opening].kind = Kind::OpenTemplate;
            return (Kind::CloseTemplate, 1);
        }
        match next {
            b'>' => self.operator(self.byte(at + 2), Kind::ShiftRight, Kind::ShiftRightEqual, 2),
            b'=' => (Kind::GreaterEqual, 2),
            _ => (Kind::Greater, 1),
        }
    }
}
