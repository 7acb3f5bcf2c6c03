//! The IR: typed SSA values in structured control flow, edited in place.
//!
//! A [`Module`] owns everything, and small `Copy` ids ([`Value`], [`Inst`], [`Block`],
//! [`Function`], [`Type`]) name its parts. [`Op`] lists the instructions. Read them through a
//! [`View`], build them with a [`Builder`], and replace them with [`Module::rewrite`].

mod builder;
mod editing;
pub(crate) mod instructions;
mod keyword;
mod storage;
mod types;

pub use builder::{Builder, Operand};
pub use editing::edit::Position;
pub use instructions::builtin_fn::BuiltinFn;
pub use instructions::capability::{Capabilities, Capability};
pub use instructions::op::{BinaryOp, Effects, Lanes, Op, UnaryOp};
pub use instructions::printf::PrintfFormat;
pub use instructions::views::{
    Access, Binary, Bitcast, BuiltinCall, Call, Construct, Convert, Discard, If, Let, Load, Loop,
    Override, Return, Store, Switch, Swizzle, Unary, Var, View,
};
pub use storage::constant::Constant;
pub use storage::function_id::Function;
pub use storage::ids::{Block, Id, Inst, Table, Type, Value};
pub use storage::interface::IoField;
pub use storage::io::{
    Attributes, Binding, Builtin, DiagnosticFilter, EarlyDepthTest, Interpolation, Io, Sampling,
    Severity, Stage,
};
pub use storage::literal::Literal;
pub use storage::module::Module;
pub use storage::origin::Origin;
pub use storage::query::Use;
pub use storage::revision::Revision;
pub use storage::source::{Place, Source};
pub use types::interning::{ArrayLength, Pointer, TypeKind};
pub use types::scalar::Scalar;
pub use types::spaces::{AccessMode, AddressSpace};
pub use types::structs::{Member, Predeclared};
pub use types::texture::{Dimension, TexelFormat, Texture, TextureClass};

pub(crate) use editing::copy::Recording;
pub(crate) use instructions::fault::Fault;
pub(crate) use instructions::typing::Typing;
pub(crate) use keyword::keywords;
pub(crate) use storage::ids::Slot;
pub(crate) use storage::module::Def;
pub(crate) use storage::origin::History;
pub(crate) use storage::walk::Step;
pub(crate) use types::interning::Traits;
