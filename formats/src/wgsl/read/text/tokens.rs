//! Tokens, their places, and the table of their spellings.

use rustc_hash::FxHashMap;
use shaderpass_runtime::ir::Origin;

/// Bytes of the shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this to the end of another.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn origin(self) -> Origin {
        Origin::Shader { start: self.start, end: self.end }
    }
}

macro_rules! kinds {
    (
        keywords { $($keyword:ident $word:literal)* }
        punctuation { $($mark:ident $text:literal)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            Identifier,
            /// A word that WGSL keeps for later.
            Reserved,
            Number,
            /// The format of a `debugPrintf`, with its quotes.
            String,
            End,
            $($keyword,)*
            $($mark,)*
        }

        impl Kind {
            pub fn of_keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$keyword),)*
                    _ => None,
                }
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|*)
            }

            /// The text of a keyword or of punctuation.
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$keyword => $word,)*
                    $(Self::$mark => $text,)*
                    Self::Identifier | Self::Reserved | Self::Number | Self::String | Self::End => "",
                }
            }
        }
    };
}

kinds! {
    keywords {
        Alias "alias" Break "break" Case "case" Const "const" ConstAssert "const_assert"
        Continue "continue" Continuing "continuing" Default "default" Diagnostic "diagnostic"
        Discard "discard" Else "else" Enable "enable" False "false" Fn "fn" For "for" If "if"
        Let "let" Loop "loop" Override "override" Requires "requires" Return "return"
        Struct "struct" Switch "switch" True "true" Var "var" While "while" Underscore "_"
    }
    punctuation {
        OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
        OpenTemplate "<" CloseTemplate ">"
        Comma "," Semicolon ";" Colon ":" Period "." At "@" Arrow "->"
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" And "&" Or "|" Caret "^"
        ShiftLeft "<<" ShiftRight ">>" AndAnd "&&" OrOr "||" Bang "!" Tilde "~"
        EqualEqual "==" BangEqual "!=" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">="
        Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
        AndEqual "&=" OrEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
        PlusPlus "++" MinusMinus "--"
    }
}

/// The spelling of a word or a number. What it means is worked out once, however often it occurs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub start: u32,
    /// The empty name, for punctuation.
    pub name: Name,
    /// It saturates, which shortens only what a message underlines.
    pub length: u16,
    pub kind: Kind,
}

const _: () = assert!(size_of::<Token>() == 12);

impl Token {
    pub fn span(self) -> Span {
        Span { start: self.start, end: self.start + u32::from(self.length) }
    }
}

pub struct Names<'a> {
    texts: Vec<&'a str>,
    known: FxHashMap<&'a [u8], (Name, Kind)>,
}

impl<'a> Names<'a> {
    pub fn with_capacity(capacity: usize) -> Self {
        let mut texts = Vec::with_capacity(capacity);
        texts.push("");
        Self { texts, known: FxHashMap::with_capacity_and_hasher(capacity, Default::default()) }
    }

    #[inline]
    pub fn find(&self, spelling: &'a [u8]) -> Option<(Name, Kind)> {
        self.known.get(spelling).copied()
    }

    pub fn add(&mut self, text: &'a str, kind: Kind) -> Name {
        let name = Name(self.texts.len() as u32);
        self.texts.push(text);
        self.known.insert(text.as_bytes(), (name, kind));
        name
    }

    #[inline]
    pub fn text(&self, name: Name) -> &'a str {
        self.texts[name.index()]
    }

    /// Every spelling, in the order of the names.
    pub fn texts(&self) -> &[&'a str] {
        &self.texts
    }
}
