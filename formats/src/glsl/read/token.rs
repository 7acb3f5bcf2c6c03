//! Tokens.

use super::fault::Span;
use super::names::{Name, Names};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// It names a macro, but came out of that same macro, and so is never expanded.
    pub is_final: bool,
    /// The spelling of a word, a number, a string or a stray character.
    pub name: Name,
    pub span: Span,
}

const _: () = assert!(size_of::<Token>() == 16);

impl Token {
    #[inline]
    pub fn new(kind: Kind, name: Name, span: Span) -> Self {
        Self { kind, is_final: false, name, span }
    }

    pub fn spelling(self, names: &Names) -> &str {
        self.kind.punctuation().unwrap_or_else(|| names.text(self.name))
    }

    /// What a message calls it.
    pub fn describe(self, names: &Names) -> String {
        match self.kind {
            Kind::End => "the end of the file".into(),
            Kind::Newline | Kind::Barrier => "the end of the line".into(),
            Kind::String => "a string".into(),
            _ => format!("`{}`", self.spelling(names)),
        }
    }
}

macro_rules! kinds {
    ($($variant:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            /// An identifier. To the preprocessor, a keyword is one too.
            Word,
            Keyword(Keyword),
            Number,
            String,
            /// A character that is no part of GLSL.
            Stray,
            Newline,
            End,
            /// In the body of a macro: its parameter of this number.
            Parameter(u8),
            /// Among waiting tokens: the end of the expansion of the macro that has the name.
            EndOfMacro,
            /// Among waiting tokens: the end of those that are being expanded on their own.
            Barrier,
            $($variant,)*
        }

        impl Kind {
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Self::$variant => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?" Hash "#" Paste "##"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Tilde "~" Bang "!"
    Increment "++" Decrement "--" ShiftLeft "<<" ShiftRight ">>"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" Equal "==" NotEqual "!="
    Ampersand "&" Caret "^" Bar "|" And "&&" Xor "^^" Or "||"
    Assign "=" PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/=" PercentAssign "%="
    ShiftLeftAssign "<<=" ShiftRightAssign ">>=" AmpersandAssign "&=" CaretAssign "^=" BarAssign "|="
}

impl Kind {
    /// How tightly a binary operator binds, in code and in `#if` alike.
    #[inline]
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::Or => 1,
            Self::Xor => 2,
            Self::And => 3,
            Self::Bar => 4,
            Self::Caret => 5,
            Self::Ampersand => 6,
            Self::Equal | Self::NotEqual => 7,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 8,
            Self::ShiftLeft | Self::ShiftRight => 9,
            Self::Plus | Self::Minus => 10,
            Self::Star | Self::Slash | Self::Percent => 11,
            _ => return None,
        })
    }
}

macro_rules! keywords {
    (hard: $($hard:ident $hard_text:literal)*; soft: $($soft:ident $soft_text:literal)*) => {
        /// The words of the grammar. The names of types are not among them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword {
            $($hard,)*
            $($soft,)*
        }

        impl Keyword {
            pub fn from_text(text: &str) -> Option<Self> {
                match text {
                    $($hard_text => Some(Self::$hard),)*
                    $($soft_text => Some(Self::$soft),)*
                    _ => None,
                }
            }

            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$hard => $hard_text,)*
                    $(Self::$soft => $soft_text,)*
                }
            }

            /// Whether some versions of GLSL leave the word free to be a name.
            #[inline]
            pub fn is_soft(self) -> bool {
                matches!(self, $(Self::$soft)|*)
            }
        }
    };
}

keywords! {
    hard:
    Break "break" Case "case" Continue "continue" Default "default" Discard "discard" Do "do"
    Else "else" For "for" If "if" Return "return" Switch "switch" While "while"
    Struct "struct" True "true" False "false" Layout "layout" Precision "precision"
    Const "const" In "in" Out "out" Inout "inout" Uniform "uniform"
    Centroid "centroid" Flat "flat" Smooth "smooth" Noperspective "noperspective"
    Invariant "invariant" Lowp "lowp" Mediump "mediump" Highp "highp";
    soft:
    Attribute "attribute" Varying "varying" Buffer "buffer" Shared "shared" Sample "sample"
    Patch "patch" Precise "precise" Subroutine "subroutine" Coherent "coherent" Volatile "volatile"
    Restrict "restrict" Readonly "readonly" Writeonly "writeonly" Nonuniform "nonuniformEXT"
    PerVertex "pervertexEXT" Demote "demote" TerminateInvocation "terminateInvocation"
}

impl Keyword {
    #[inline]
    pub fn is_qualifier(self) -> bool {
        use Keyword::*;
        match self {
            Layout | Const | In | Out | Inout | Uniform | Centroid | Flat | Smooth
            | Noperspective | Invariant | Lowp | Mediump | Highp => true,
            Demote | TerminateInvocation => false,
            _ => self.is_soft(),
        }
    }
}
