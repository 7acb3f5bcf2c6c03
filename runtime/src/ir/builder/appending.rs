//! The readers' way into the IR. It is no part of the released API.
//!
//! A reader knows the type of what it builds, and builds in program order. So nothing is inferred
//! here and no position is kept: the validator checks the finished module once.

use crate::ir::instructions::typing::binary_result;
use crate::ir::{
    BinaryOp, Block, DiagnosticFilter, Function, Inst, Module, Op, Origin, Type, Typing, Value,
};

#[doc(hidden)]
impl Module {
    /// Adds an instruction at the very end of a block. An `if` or a `loop` gets two empty blocks.
    pub fn append(
        &mut self,
        block: Block,
        op: Op,
        operands: &[Value],
        result: Option<Type>,
        origin: Origin,
    ) -> Inst {
        self.insert((block, self.blocks[block].last), op, operands, result, origin)
    }

    /// [`append`](Self::append), compiled anew for each caller. That halves its cost where the op and
    /// the number of operands are known. Gives the result, if there is one.
    #[inline(always)]
    pub fn append_in_line<const N: usize>(
        &mut self,
        block: Block,
        op: Op,
        operands: [Value; N],
        result: Option<Type>,
        origin: Origin,
    ) -> Option<Value> {
        let value = result.map(|_| Value::at(self.values.len()));
        self.insert((block, self.blocks[block].last), op, &operands, result, origin);
        value
    }

    /// [`append`](Self::append), for an instruction that has a result.
    #[inline]
    pub fn append_value(
        &mut self,
        block: Block,
        op: Op,
        operands: &[Value],
        ty: Type,
        origin: Origin,
    ) -> Value {
        self.append(block, op, operands, Some(ty), origin);
        Value::at(self.values.len() - 1)
    }

    /// The first block of an `if`, a `loop` or a `switch`. [`Module::next_block`] gives the next.
    #[inline]
    pub fn first_block(&self, owner: Inst) -> Option<Block> {
        self.insts[owner].first_block
    }

    /// The last instruction of a block so far.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last
    }

    /// The result type of an instruction that is not yet built, or why it is ill-typed.
    pub fn infer(&mut self, op: Op, operands: &[Value]) -> Result<Option<Type>, String> {
        match (Typing { module: self, operands, declared: None, function: None }).infer(op) {
            Ok(inferred) => Ok(inferred.intern(self)),
            Err(fault) => Err(fault.0.0),
        }
    }

    /// The result type of an operator on these operands, if it has one.
    #[inline]
    pub fn type_of_binary(&self, operator: BinaryOp, lhs: Value, rhs: Value) -> Option<Type> {
        binary_result(operator, self.ty(lhs), self.ty(rhs))
    }

    /// Whether an instruction's operands and result obey its typing rule.
    pub fn is_well_typed(&self, inst: Inst) -> bool {
        let declared = self.result(inst).map(|result| self.ty(result));
        let (operands, function) = (self.operands(inst), self.function_of(inst));
        let inferred = Typing { module: self, operands, declared, function }.infer(self.op(inst));
        inferred.is_ok_and(|inferred| inferred.is(self, declared))
    }

    /// Sets all the filters of a function or of the module. No two may have the same rule.
    pub fn set_diagnostic_filters(&mut self, scope: Option<Function>, all: Vec<DiagnosticFilter>) {
        if self.diagnostic_filters(scope) != all {
            self.revision.touch();
            self.filters.insert(scope, all);
        }
    }

    /// Changes the type of a parameter or a result. Its uses are the caller's to mend.
    pub fn retype(&mut self, value: Value, ty: Type) {
        if self.ty(value) != ty {
            self.values[value].ty = ty;
            self.revision.touch_types();
        }
    }
}
