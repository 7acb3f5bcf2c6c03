//! Building instructions.

mod appending;
mod expressions;
mod forwarded;
mod operand;
mod statements;

use std::cell::{Cell, RefCell};
use std::panic::Location;

pub use operand::Operand;
use smallvec::SmallVec;

use crate::ir::instructions::typing::Typing;
use crate::ir::{Block, Function, Inst, Module, Op, Origin, Position, Type, Value};

/// Builds instructions at a place in a module, each after the one before.
///
/// Its methods take `&self`, so calls nest. They infer result types, and Rust literals adapt (see
/// [`Operand`]). An ill-typed request does not panic: the validator reports it, with the line that
/// made it. What it builds has the [place](Module::place) in the shader of the instruction that
/// it is built beside, or inside. It also offers all of the module's methods for reading, and most
/// of those for editing.
///
/// ```
/// # use shaderpass_runtime::prelude::*;
/// let mut module = Module::new();
/// let function = module.add_function("falloff", Some(Type::F32));
/// let v = module.add_param(function, "v", Type::VEC3F);
/// let b = module.at_start(function);
/// b.if_then(b.gt(b.length(v), 10), || b.return_value(0));
/// b.return_value(b.exp(b.neg(b.dot(v, v))));
/// module.validate()?;
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
pub struct Builder<'m> {
    /// Not borrowed while a caller's closure runs, unless that closure is given the module.
    module: RefCell<&'m mut Module>,
    position: Cell<Position>,
    origin: Option<Origin>,
}

/// # Building
impl Module {
    /// A builder at any position.
    pub fn builder(&mut self, position: Position) -> Builder<'_> {
        Builder { module: RefCell::new(self), position: Cell::new(position), origin: None }
    }

    /// A builder that inserts before an instruction.
    pub fn before(&mut self, inst: Inst) -> Builder<'_> {
        self.builder(Position::Before(inst))
    }

    /// A builder that inserts after an instruction, or before it if it is a terminator.
    pub fn after(&mut self, inst: Inst) -> Builder<'_> {
        self.builder(Position::After(inst))
    }

    /// A builder that inserts at the top of a function.
    pub fn at_start(&mut self, function: Function) -> Builder<'_> {
        self.builder(Position::Start(self.body(function)))
    }

    /// A builder that inserts at the end of a block, before any terminator.
    pub fn at_end(&mut self, block: Block) -> Builder<'_> {
        self.builder(Position::End(block))
    }
}

/// # Positions and raw instructions
impl Builder<'_> {
    /// For readers: gives what is built this origin, in place of the line of Rust.
    #[must_use]
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Runs `build` with the builder at another position, and then comes back.
    pub fn at<R>(&self, position: Position, build: impl FnOnce() -> R) -> R {
        let home = self.position.replace(position);
        let result = build();
        self.position.set(home);
        result
    }

    /// Runs `build` with the builder before an instruction, and then comes back.
    pub fn before<R>(&self, inst: Inst, build: impl FnOnce() -> R) -> R {
        self.at(Position::Before(inst), build)
    }

    /// Replaces an operand by what `wrap` builds from it, just before the instruction.
    #[track_caller]
    pub fn wrap_operand(&self, inst: Inst, index: usize, wrap: impl FnOnce(Value) -> Value) {
        let old = self.module.borrow().operand(inst, index);
        self.set_operand(inst, index, self.before(inst, || wrap(old)));
    }

    /// The function that the builder is in.
    pub fn function(&self) -> Option<Function> {
        let module = self.module.borrow();
        match self.position.get() {
            Position::Before(inst) | Position::After(inst) => module.function_of(inst),
            Position::Start(block) | Position::End(block) => module.blocks[block].function,
        }
    }

    /// Builds any instruction. `ty` is the result type of a `var`, `override`, `construct`,
    /// `convert`, `bitcast` or `at_byte`; the others infer theirs. The blocks of an `if` or a `loop`
    /// start out empty, and a `switch` has no cases.
    #[track_caller]
    pub fn emit(&self, op: Op, operands: &[Value], ty: Option<Type>) -> Inst {
        let module = &mut **self.module.borrow_mut();
        if let Op::Call(callee) = op {
            module.check_is_own(callee);
        }
        let place = module.resolve(self.position.get());
        let function = module.blocks[place.0].function;
        let result = match (Typing { module, operands, declared: ty, function }).infer(op) {
            Ok(inferred) => inferred.intern(module),
            Err(_) if op.is_terminator() || op.is_control() || op == Op::Store => None,
            Err(_) => match op {
                Op::Call(callee) => module.result_type(callee),
                _ => ty.or(Some(Type::INVALID)),
            },
        };
        let origin = self.origin.unwrap_or(Origin::Rust(Location::caller()));
        let inst = module.insert(place, op, operands, result, origin);
        let neighbour = match self.position.get() {
            Position::Before(neighbour) | Position::After(neighbour) => Some(neighbour),
            Position::Start(block) | Position::End(block) => module.owner(block),
        };
        if let (None, Some(neighbour)) = (self.origin, neighbour) {
            module.share_place(neighbour, inst);
        }
        if let Position::After(_) | Position::Start(_) = self.position.get() {
            self.position.set(Position::After(inst));
        }
        inst
    }

    /// [`emit`](Self::emit), for an instruction that has a result.
    #[track_caller]
    pub fn value(&self, op: Op, operands: &[Value], ty: Option<Type>) -> Value {
        self.result(self.emit(op, operands, ty)).unwrap_or_else(|| self.zero(Type::INVALID))
    }

    /// A value as it is, or a literal as a constant of its own type.
    pub fn operand(&self, operand: impl Into<Operand>) -> Value {
        self.adapt(operand, None)
    }

    /// A literal as a constant of this scalar or vector type.
    pub fn literal(&self, ty: Type, literal: impl Into<Operand>) -> Value {
        self.adapt(literal, Some(ty))
    }

    /// Names a value and returns it.
    pub fn named(&self, name: &str, value: Value) -> Value {
        self.set_name(value, name);
        value
    }

    fn adapt(&self, operand: impl Into<Operand>, hint: Option<Type>) -> Value {
        let operand = operand.into();
        operand.resolve(&mut self.module.borrow_mut(), hint)
    }

    fn adapt_each(
        &self,
        operands: impl IntoIterator<Item = impl Into<Operand>>,
        hint: impl Fn(usize) -> Option<Type>,
    ) -> SmallVec<[Value; 8]> {
        let mut values = SmallVec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            let operand: Operand = operand.into();
            values.push(operand.as_value().unwrap_or_else(|| self.adapt(operand, hint(index))));
        }
        values
    }
}
