//! Instructions with their operands by name.

use crate::ir::{BinaryOp, Block, BuiltinFn, Function, Inst, Lanes, Module, Op, UnaryOp, Value};

mod sealed {
    use super::{Inst, Module, Op};

    pub trait Read: Sized {
        fn matches(op: Op) -> bool;

        /// Gives `None` for an instruction of another kind, or one that lacks an operand.
        fn read(module: &Module, inst: Inst) -> Option<Self>;
    }
}

/// A kind of instruction, for [`Module::rewrite`], [`Module::view`] and [`Module::find_all`].
///
/// A view is a copy: it does not follow later edits. [`Inst`] is the view of every instruction.
pub trait View: sealed::Read {}

impl View for Inst {}

impl sealed::Read for Inst {
    #[inline]
    fn matches(_: Op) -> bool {
        true
    }

    #[inline]
    fn read(_: &Module, inst: Inst) -> Option<Self> {
        Some(inst)
    }
}

/// What the fields of a view are read from.
struct Parts<'a>(&'a Module, Inst);

impl Parts<'_> {
    #[inline]
    fn result(&self) -> Option<Value> {
        self.0.result(self.1)
    }

    #[inline]
    fn operand(&self, index: usize) -> Option<Value> {
        self.0.operands(self.1).get(index).copied()
    }

    fn operands_from(&self, index: usize) -> Option<Vec<Value>> {
        self.0.operands(self.1).get(index..).map(<[Value]>::to_vec)
    }

    #[inline]
    fn block(&self, index: usize) -> Option<Block> {
        self.0.child_blocks(self.1).nth(index)
    }
}

macro_rules! views {
    ($parts:ident; $(
        #[doc = $doc:literal] $(#[$derive:meta])? $name:ident = $op:pat => {
            $(#[doc = $field_doc:literal] $field:ident: $ty:ty = $read:expr,)*
        }
    )*) => {$(
        #[doc = $doc]
        #[derive(Clone, Debug, PartialEq, Eq)]
        $(#[$derive])?
        #[non_exhaustive]
        pub struct $name {
            /// The instruction.
            pub inst: Inst,
            $(#[doc = $field_doc] pub $field: $ty,)*
        }

        impl View for $name {}

        #[allow(unused_variables, reason = "not every view needs the op's data and the parts")]
        impl sealed::Read for $name {
            #[inline]
            fn matches(op: Op) -> bool {
                matches!(op, $op)
            }

            #[inline]
            fn read(module: &Module, inst: Inst) -> Option<Self> {
                let $op = module.op(inst) else { return None };
                let $parts = Parts(module, inst);
                Some(Self { inst, $($field: $read,)* })
            }
        }
    )*};
}

views! { it;
    /// An operator with one operand.
    #[derive(Copy)]
    Unary = Op::Unary(operator) => {
        /// The result.
        result: Value = it.result()?,
        /// The operator.
        operator: UnaryOp = operator,
        /// The operand.
        operand: Value = it.operand(0)?,
    }
    /// An operator with two operands.
    #[derive(Copy)]
    Binary = Op::Binary(operator) => {
        /// The result.
        result: Value = it.result()?,
        /// The operator.
        operator: BinaryOp = operator,
        /// The left operand.
        lhs: Value = it.operand(0)?,
        /// The right operand.
        rhs: Value = it.operand(1)?,
    }
    /// A vector of chosen lanes.
    #[derive(Copy)]
    Swizzle = Op::Swizzle(lanes) => {
        /// The result.
        result: Value = it.result()?,
        /// The vector to choose from.
        vector: Value = it.operand(0)?,
        /// The lanes.
        lanes: Lanes = lanes,
    }
    /// A call to a function of the module.
    Call = Op::Call(callee) => {
        /// The result, if the function has one.
        result: Option<Value> = it.result(),
        /// The function that is called.
        callee: Function = callee,
        /// The arguments.
        args: Vec<Value> = it.operands_from(0)?,
    }
    /// A call to a builtin function.
    BuiltinCall = Op::Builtin(function) => {
        /// The result, if the function has one.
        result: Option<Value> = it.result(),
        /// The function that is called.
        function: BuiltinFn = function,
        /// The arguments, in WGSL's order.
        args: Vec<Value> = it.operands_from(0)?,
    }
    /// A variable.
    #[derive(Copy)]
    Var = Op::Var => {
        /// Its address or, for a texture or sampler, the resource.
        result: Value = it.result()?,
        /// Its first value, unless that is zero.
        initializer: Option<Value> = it.operand(0),
    }
    /// A scalar that can be set when the pipeline is created.
    #[derive(Copy)]
    Override = Op::Override => {
        /// Its value.
        result: Value = it.result()?,
        /// Its value if none is set.
        default: Option<Value> = it.operand(0),
    }
    /// A declaration of a value.
    #[derive(Copy)]
    Let = Op::Let => {
        /// The result.
        result: Value = it.result()?,
        /// The value that is declared.
        value: Value = it.operand(0)?,
    }
    /// A read from memory.
    #[derive(Copy)]
    Load = Op::Load => {
        /// What was read.
        result: Value = it.result()?,
        /// Where to read.
        pointer: Value = it.operand(0)?,
    }
    /// A write to memory.
    #[derive(Copy)]
    Store = Op::Store => {
        /// Where to write.
        pointer: Value = it.operand(0)?,
        /// What to write.
        value: Value = it.operand(1)?,
    }
    /// Part of a composite, or a pointer to one.
    Access = Op::Access => {
        /// The part.
        result: Value = it.result()?,
        /// The composite, or a pointer to it.
        base: Value = it.operand(0)?,
        /// The path to the part.
        indices: Vec<Value> = it.operands_from(1)?,
    }
    /// A composite made of its parts.
    Construct = Op::Construct => {
        /// The composite.
        result: Value = it.result()?,
        /// The parts.
        parts: Vec<Value> = it.operands_from(0)?,
    }
    /// The same numbers as another scalar type.
    #[derive(Copy)]
    Convert = Op::Convert => {
        /// The result.
        result: Value = it.result()?,
        /// The value to convert.
        value: Value = it.operand(0)?,
    }
    /// The same bits as another type.
    #[derive(Copy)]
    Bitcast = Op::Bitcast => {
        /// The result.
        result: Value = it.result()?,
        /// The value whose bits are taken.
        value: Value = it.operand(0)?,
    }
    /// A `discard`.
    #[derive(Copy)]
    Discard = Op::Discard => {}
    /// An `if`.
    #[derive(Copy)]
    If = Op::If => {
        /// The condition.
        condition: Value = it.operand(0)?,
        /// What runs if it holds.
        then: Block = it.block(0)?,
        /// What runs if it does not.
        otherwise: Block = it.block(1)?,
    }
    /// A `switch`.
    Switch = Op::Switch => {
        /// The integer that picks a case.
        selector: Value = it.operand(0)?,
        /// The cases; see [`Module::case_selectors`].
        cases: Vec<Block> = it.0.blocks(it.1),
    }
    /// A `loop`.
    #[derive(Copy)]
    Loop = Op::Loop => {
        /// The body.
        body: Block = it.block(0)?,
        /// What runs between iterations.
        continuing: Block = it.block(1)?,
    }
    /// A `return`.
    #[derive(Copy)]
    Return = Op::Return => {
        /// The function that it leaves.
        function: Function = it.0.function_of(it.1)?,
        /// What it returns.
        value: Option<Value> = it.operand(0),
    }
}
