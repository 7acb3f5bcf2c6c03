//! The instruction set. `typing.rs` has the rule for each instruction's operands and result.

use super::printf::PrintfFormat;
use std::fmt;

use crate::ir::keyword::keywords;
use crate::ir::{BuiltinFn, Function};

keywords! {
    /// An operator with one operand.
    UnaryOp {
        Neg = "neg",
        /// Logical for `bool`, bitwise for integers.
        Not = "not",
    }
}

keywords! {
    /// An operator with two operands, with WGSL's meaning.
    BinaryOp {
        Add = "add",
        Sub = "sub",
        /// Lane by lane, by a scalar, or the product of linear algebra if a matrix takes part.
        Mul = "mul",
        Div = "div",
        Rem = "rem",
        /// Also for `bool`. Both operands are always evaluated.
        BitAnd = "and",
        /// Also for `bool`. Both operands are always evaluated.
        BitOr = "or",
        BitXor = "xor",
        Shl = "shl",
        Shr = "shr",
        Eq = "eq",
        Ne = "ne",
        Lt = "lt",
        Le = "le",
        Gt = "gt",
        Ge = "ge",
    }
}

impl BinaryOp {
    /// Whether the result is a `bool` for each lane.
    pub const fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    /// Whether this is a shift, whose right operand is unsigned.
    pub const fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

/// The lanes that a swizzle picks. It displays as `xyz`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    picks: [u8; 4],
    len: u8,
}

impl Lanes {
    /// Reads two to four of the letters `xyzw`, or of `rgba`.
    pub fn parse(letters: &str) -> Option<Self> {
        let mut picks = [0; 4];
        Self::new(Self::read(letters, &mut picks)?)
    }

    /// Up to four letters of one alphabet, as lane numbers.
    pub(crate) fn read<'a>(letters: &str, room: &'a mut [u8; 4]) -> Option<&'a [u8]> {
        let alphabet = if letters.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
        let picks = room.get_mut(..letters.len())?;
        for (pick, letter) in picks.iter_mut().zip(letters.bytes()) {
            *pick = alphabet.iter().position(|&known| known == letter)? as u8;
        }
        Some(picks)
    }

    /// Takes two to four lane numbers, each below four.
    #[inline]
    pub fn new(lanes: &[u8]) -> Option<Self> {
        let picks = match *lanes {
            [x, y] => [x, y, 0, 0],
            [x, y, z] => [x, y, z, 0],
            [x, y, z, w] => [x, y, z, w],
            _ => return None,
        };
        picks.iter().all(|&lane| lane < 4).then_some(Self { picks, len: lanes.len() as u8 })
    }

    /// Every choice of lanes.
    #[inline]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (2..=4).flat_map(|len: u8| {
            (0..=u8::MAX >> (8 - 2 * len))
                .map(move |bits| Self { picks: [0, 2, 4, 6].map(|shift| bits >> shift & 3), len })
        })
    }

    /// The lane numbers.
    pub fn as_slice(&self) -> &[u8] {
        &self.picks[..self.len.into()]
    }
}

impl fmt::Display for Lanes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &lane in self.as_slice() {
            f.write_str(["x", "y", "z", "w"][usize::from(lane)])?;
        }
        Ok(())
    }
}

/// How an instruction limits its own moving and removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Effects {
    /// The result depends on the operands alone.
    Pure,
    /// The result depends on memory or on other invocations. It can go if unused.
    Reads,
    /// It may write memory, synchronise or steer control, and so must stay.
    Writes,
}

/// The part that an instruction plays in its block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    Declaration,
    Control,
    Terminator,
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $effects:ident, $role:ident;)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            /// `neg x`, `not x`.
            Unary(UnaryOp),
            /// `add x, y` and the other operators.
            Binary(BinaryOp),
            /// `swizzle vector, xyz`: a vector of chosen lanes.
            Swizzle(Lanes),
            /// `call f(arguments...)`.
            Call(Function),
            /// `dot x, y` and the other builtin functions.
            Builtin(BuiltinFn),
            /// `debugPrintf "format", arguments...`: prints scalars and vectors.
            DebugPrintf(PrintfFormat),
            $($(#[$doc])* $variant,)*
        }

        /// The variants of [`Op`], without their data.
        enum Kind { Unary, Binary, Swizzle, Call, Builtin, DebugPrintf, $($variant,)* }

        impl Op {
            /// How many variants there are.
            pub(crate) const KINDS: usize = 6 + [$($name),*].len();

            /// The number of the variant.
            #[inline]
            pub(crate) const fn kind(self) -> usize {
                (match self {
                    Self::Unary(_) => Kind::Unary,
                    Self::Binary(_) => Kind::Binary,
                    Self::Swizzle(_) => Kind::Swizzle,
                    Self::Call(_) => Kind::Call,
                    Self::Builtin(_) => Kind::Builtin,
                    Self::DebugPrintf(_) => Kind::DebugPrintf,
                    $(Self::$variant => Kind::$variant,)*
                }) as usize
            }

            /// The name in the text form.
            pub const fn name(self) -> &'static str {
                match self {
                    Self::Unary(op) => op.name(),
                    Self::Binary(op) => op.name(),
                    Self::Swizzle(_) => "swizzle",
                    Self::Call(_) => "call",
                    Self::Builtin(function) => function.name(),
                    Self::DebugPrintf(_) => "debugPrintf",
                    $(Self::$variant => $name,)*
                }
            }

            /// For each variant. A builtin function has effects of its own.
            const PROPERTIES: &[(Effects, Role); Self::KINDS] = &[
                (Effects::Pure, Role::Plain), // Unary
                (Effects::Pure, Role::Plain), // Binary
                (Effects::Pure, Role::Plain), // Swizzle
                (Effects::Writes, Role::Plain), // Call
                (Effects::Writes, Role::Plain), // Builtin
                (Effects::Writes, Role::Plain), // DebugPrintf
                $((Effects::$effects, Role::$role),)*
            ];

            /// The instruction that this name alone describes: any but `swizzle`, `call` and
            /// `debugPrintf`.
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => (BinaryOp::from_name(name).map(Self::Binary))
                        .or_else(|| UnaryOp::from_name(name).map(Self::Unary))
                        .or_else(|| BuiltinFn::from_name(name).map(Self::Builtin)),
                }
            }

            pub(crate) fn names() -> impl Iterator<Item = &'static str> {
                ["swizzle", "call", "debugPrintf", $($name),*].into_iter()
                    .chain(UnaryOp::ALL.iter().map(|op| op.name()))
                    .chain(BinaryOp::ALL.iter().map(|op| op.name()))
                    .chain(BuiltinFn::ALL.iter().map(|function| function.name()))
            }
        }
    };
}

instructions! {
    /// `var [initializer]`: a variable, set to the initializer or to zero each time control
    /// reaches it. The result is its address or, for a texture or sampler, the resource itself.
    Var = "var", Pure, Declaration;
    /// `override [default]`: a scalar that can be set when the pipeline is created.
    Override = "override", Pure, Declaration;
    /// `let value`: the same value, which a text writer gives a declaration of its own.
    Let = "let", Pure, Plain;
    /// `load pointer`.
    Load = "load", Reads, Plain;
    /// `store pointer, value`.
    Store = "store", Writes, Plain;
    /// `access base, indices...`: part of a composite, or from a pointer, a pointer to that part.
    Access = "access", Pure, Plain;
    /// `at_byte buffer, offset`: a pointer to a scalar, vector or atomic in a buffer of `bytes`.
    AtByte = "at_byte", Pure, Plain;
    /// `construct parts...`: a composite. A vector takes scalars and vectors, or one scalar for
    /// all lanes.
    Construct = "construct", Pure, Plain;
    /// `convert value`: the same numbers as another scalar type.
    Convert = "convert", Pure, Plain;
    /// `bitcast value`: the same bits as another type.
    Bitcast = "bitcast", Pure, Plain;
    /// `discard`: makes a fragment invocation a helper, whose writes and outputs are ignored. It
    /// goes on running.
    Discard = "discard", Writes, Plain;
    /// `if condition`, with a block for true and one for false.
    If = "if", Writes, Control;
    /// `switch selector`, with a block for each case. None falls through.
    Switch = "switch", Writes, Control;
    /// `loop`, with a body and a continuing block that runs between iterations.
    Loop = "loop", Writes, Control;
    /// `exit`: the plain end of a block. It leaves an `if` or a `switch`, goes from a loop's body
    /// to its continuing block, and from there to the next iteration.
    Exit = "exit", Writes, Terminator;
    /// `break`: leaves the innermost loop or switch.
    Break = "break", Writes, Terminator;
    /// `continue`: goes to the continuing block of the innermost loop.
    Continue = "continue", Writes, Terminator;
    /// `break_if condition`: ends a continuing block, and leaves the loop if the condition holds.
    BreakIf = "break_if", Writes, Terminator;
    /// `return [value]`.
    Return = "return", Writes, Terminator;
    /// `unreachable`: control never gets here.
    Unreachable = "unreachable", Writes, Terminator;
}

impl Op {
    #[inline]
    const fn role(self) -> Role {
        Self::PROPERTIES[self.kind()].1
    }

    /// How the instruction limits its own moving and removal.
    #[inline]
    pub const fn effects(self) -> Effects {
        match self {
            Self::Builtin(function) => function.effects(),
            _ => Self::PROPERTIES[self.kind()].0,
        }
    }

    /// Whether it ends a block.
    #[inline]
    pub const fn is_terminator(self) -> bool {
        matches!(self.role(), Role::Terminator)
    }

    /// Whether it owns blocks.
    #[inline]
    pub const fn is_control(self) -> bool {
        matches!(self.role(), Role::Control)
    }

    /// Whether it only computes a value, so that it can go once nothing uses that value.
    #[inline]
    pub const fn is_expression(self) -> bool {
        matches!((self.effects(), self.role()), (Effects::Pure | Effects::Reads, Role::Plain))
    }
}
