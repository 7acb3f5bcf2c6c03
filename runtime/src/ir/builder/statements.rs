//! Builder methods for declarations, stores and control flow.

use super::Builder;
use crate::ir::{AddressSpace, Block, Inst, Op, Operand, Position, Type, Value};

/// # Statements
///
/// A closure that fills a block need not end it: `exit` is added where it built no terminator.
impl Builder<'_> {
    /// Declares a variable of the function, and returns its address. An empty name is none.
    #[track_caller]
    pub fn var(&self, name: &str, initializer: impl Into<Operand>) -> Value {
        let initializer = self.operand(initializer);
        let pointer = self.pointer_type(AddressSpace::Function, self.ty(initializer));
        self.named(name, self.value(Op::Var, &[initializer], Some(pointer)))
    }

    /// Declares a variable of the function that starts as zero, and returns its address.
    #[track_caller]
    pub fn zeroed_var(&self, name: &str, ty: Type) -> Value {
        let pointer = self.pointer_type(AddressSpace::Function, ty);
        self.named(name, self.value(Op::Var, &[], Some(pointer)))
    }

    /// Gives a value a declaration of its own. An empty name is none.
    #[track_caller]
    pub fn let_(&self, name: &str, value: impl Into<Operand>) -> Value {
        self.named(name, self.value(Op::Let, &[self.operand(value)], None))
    }

    /// Writes memory.
    #[track_caller]
    pub fn store(&self, pointer: Value, value: impl Into<Operand>) {
        let pointee = self.as_pointer(self.ty(pointer)).map(|pointer| pointer.pointee);
        self.emit(Op::Store, &[pointer, self.adapt(value, pointee)], None);
    }

    /// Makes the fragment invocation a helper.
    #[track_caller]
    pub fn discard(&self) {
        self.emit(Op::Discard, &[], None);
    }

    /// Returns a value from the function.
    #[track_caller]
    pub fn return_value(&self, value: impl Into<Operand>) {
        let result = self.function().and_then(|function| self.result_type(function));
        self.emit(Op::Return, &[self.adapt(value, result)], None);
    }

    /// Returns from a function that has no result.
    #[track_caller]
    pub fn return_void(&self) {
        self.emit(Op::Return, &[], None);
    }

    /// Leaves the innermost loop or switch.
    #[track_caller]
    pub fn break_(&self) {
        self.emit(Op::Break, &[], None);
    }

    /// Goes to the continuing block of the innermost loop.
    #[track_caller]
    pub fn continue_(&self) {
        self.emit(Op::Continue, &[], None);
    }

    /// Ends a continuing block, and leaves the loop if the condition holds.
    #[track_caller]
    pub fn break_if(&self, condition: Value) {
        self.emit(Op::BreakIf, &[condition], None);
    }

    /// An `if` without an `else`.
    #[track_caller]
    pub fn if_then(&self, condition: Value, then: impl FnOnce()) -> Inst {
        self.if_else(condition, then, || {})
    }

    /// An `if` with an `else`.
    #[track_caller]
    pub fn if_else(&self, condition: Value, then: impl FnOnce(), otherwise: impl FnOnce()) -> Inst {
        self.fill_both(self.emit(Op::If, &[condition], None), then, otherwise)
    }

    /// A loop, with a body and a block that runs between iterations.
    #[track_caller]
    pub fn loop_(&self, body: impl FnOnce(), continuing: impl FnOnce()) -> Inst {
        self.fill_both(self.emit(Op::Loop, &[], None), body, continuing)
    }

    /// `for (var i = start; i < end; i += step)`, over `u32`. The closure gets the value of `i`.
    #[track_caller]
    pub fn for_range(
        &self,
        start: impl Into<Operand>,
        end: impl Into<Operand>,
        step: impl Into<Operand>,
        body: impl FnOnce(Value),
    ) -> Inst {
        let counter = self.var("i", self.literal(Type::U32, start));
        let iteration = || {
            let index = self.load(counter);
            self.if_else(self.lt(index, end), || {}, || self.break_());
            body(index);
        };
        self.loop_(iteration, || self.store(counter, self.add(self.load(counter), step)))
    }

    /// A `switch` with only its default. [`case`](Self::case) adds the others.
    #[track_caller]
    pub fn switch(&self, selector: Value, default: impl FnOnce()) -> Inst {
        let switch = self.emit(Op::Switch, &[selector], None);
        self.fill(self.add_case(switch, &[], true), default);
        switch
    }

    /// Adds a case to a `switch`.
    #[track_caller]
    pub fn case(
        &self,
        switch: Inst,
        selectors: impl IntoIterator<Item = impl Into<Operand>>,
        body: impl FnOnce(),
    ) {
        let ty = self.operands(switch).first().map(|&selector| self.ty(selector));
        self.fill(self.add_case(switch, &self.adapt_each(selectors, |_| ty), false), body);
    }

    #[track_caller]
    fn fill_both(&self, inst: Inst, first: impl FnOnce(), second: impl FnOnce()) -> Inst {
        let blocks = self.blocks(inst);
        self.fill(blocks[0], first);
        self.fill(blocks[1], second);
        inst
    }

    #[track_caller]
    fn fill(&self, block: Block, build: impl FnOnce()) {
        let home = self.position.replace(Position::End(block));
        build();
        if self.terminator(block).is_none() {
            self.emit(Op::Exit, &[], None);
        }
        self.position.set(home);
    }
}
