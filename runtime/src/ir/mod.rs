//! The IR: typed SSA values in structured control flow, edited in place.
//!
//! A [`Module`] owns everything, and small `Copy` ids ([`Value`], [`Inst`], [`Block`],
//! [`Function`], [`Type`]) name its parts. [`Op`] lists the instructions. Read them through a
//! [`View`], build them with a [`Builder`], and replace them with [`Module::rewrite`].

mod builder;
mod builtin_fn;
mod capability;
mod constant;
mod edit;
mod fault;
mod function;
mod ids;
mod inline;
mod interface;
mod io;
mod keyword;
mod literal;
mod module;
mod op;
mod operand;
mod origin;
mod query;
mod revision;
mod rewrite;
mod scalar;
mod signature;
mod spaces;
mod structs;
mod symbols;
mod texture;
mod types;
mod typing;
mod views;
mod walk;

pub use builder::Builder;
pub use builtin_fn::BuiltinFn;
pub use capability::{Capabilities, Capability};
pub use constant::Constant;
pub use edit::Position;
pub use ids::{Block, Function, Id, Inst, Table, Type, Value};
pub use interface::IoField;
pub use io::{
    Attributes, Binding, Builtin, DiagnosticFilter, EarlyDepthTest, Interpolation, Io, Sampling,
    Severity, Stage,
};
pub use literal::Literal;
pub use module::Module;
pub use op::{BinaryOp, Effects, Lanes, Op, UnaryOp};
pub use operand::Operand;
pub use origin::{Origin, Source};
pub use query::Use;
pub use revision::Revision;
pub use scalar::Scalar;
pub use spaces::{AccessMode, AddressSpace};
pub use structs::{Member, Predeclared};
pub use texture::{Dimension, TexelFormat, Texture, TextureClass};
pub use types::{ArrayLength, Pointer, TypeKind};
pub use views::{
    Access, Binary, Bitcast, BuiltinCall, Call, Construct, Convert, Discard, If, Let, Load, Loop,
    Override, Return, Store, Switch, Swizzle, Unary, Var, View,
};

pub(crate) use fault::Fault;
pub(crate) use ids::Slot;
pub(crate) use keyword::keywords;
pub(crate) use module::Def;
pub(crate) use types::Traits;
pub(crate) use typing::{Inferred, Typing};
pub(crate) use walk::Step;
