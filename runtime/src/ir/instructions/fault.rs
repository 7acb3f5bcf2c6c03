//! Why an instruction is invalid, in words.

use std::fmt::Display;
use std::ops::Range;

use crate::ir::{BinaryOp, Module, Type, TypeKind, Value};

/// A message, and the range of the operands at fault. It is boxed, since every check of every
/// instruction has room for one.
pub(crate) struct Fault(pub Box<(String, Range<usize>)>);

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new((message.into(), 0..0)))
    }

    #[cold]
    pub fn at(operand: usize, message: impl Into<String>) -> Self {
        Self(Box::new((message.into(), operand..operand + 1)))
    }

    #[cold]
    pub fn expected(module: &Module, operand: usize, found: Type, wanted: impl Display) -> Self {
        let found = module.type_name(found);
        Self::at(operand, format!("operand {operand} must be {wanted}, but is a `{found}`"))
    }

    #[cold]
    pub fn mistyped(module: &Module, operand: usize, found: Type, wanted: Type) -> Self {
        Self::expected(module, operand, found, format_args!("a `{}`", module.type_name(wanted)))
    }

    #[cold]
    pub fn miscounted(found: usize, wanted: usize) -> Self {
        let plural = if wanted == 1 { "" } else { "s" };
        Self::new(format!("expected {wanted} operand{plural}, but found {found}"))
    }

    #[cold]
    pub fn no_operator(module: &Module, operator: BinaryOp, lhs: Type, rhs: Type) -> Self {
        let (lhs, rhs) = (module.type_name(lhs), module.type_name(rhs));
        Self(Box::new((format!("there is no `{operator}` of a `{lhs}` and a `{rhs}`"), 0..2)))
    }

    #[cold]
    pub fn bad_index(module: &Module, operand: usize, index: Value, whole: Type) -> Self {
        let (name, limit) =
            (module.type_name(whole), module.element_count(whole).unwrap_or(u32::MAX));
        match module.as_literal(index).and_then(|it| it.as_int()) {
            _ if !module.ty(index).is_integer() => {
                Self::expected(module, operand, module.ty(index), "an integer")
            }
            Some(known) if !(0..limit.into()).contains(&known) => {
                Self::at(operand, format!("`{name}` has no element {known}"))
            }
            None if module.type_kind(whole) == TypeKind::Struct => {
                Self::at(operand, format!("an index into `{name}` must be a constant"))
            }
            _ => Self::at(0, format!("a `{name}` cannot be indexed")),
        }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}
