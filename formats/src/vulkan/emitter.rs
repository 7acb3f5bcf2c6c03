//! Appending instructions, each after the one before.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::EntryPoint;
use super::layout::Layouts;
use super::roles::Miscast;

/// Why a shader cannot be read, and where.
#[derive(Debug)]
pub struct Refusal(Box<(String, Origin)>);

impl Refusal {
    #[cold]
    pub fn new(message: impl Into<String>, origin: Origin) -> Self {
        Self(Box::new((message.into(), origin)))
    }

    pub fn message(&self) -> &str {
        &self.0.0
    }

    pub fn origin(&self) -> Origin {
        self.0.1
    }
}

pub type Built<T> = Result<T, Refusal>;

/// What the author asked of the precision of a result.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks {
    pub precise: bool,
    pub relaxed: bool,
}

/// A module under construction, and the place where it grows.
///
/// Nothing here checks types or panics on a wrong one. The validator judges the finished module.
pub struct Emitter {
    pub module: Module,
    /// Where instructions go. In the root block, only pure ones may.
    pub block: Block,
    /// The function that holds `block`.
    pub function: Option<Function>,
    /// The origin of what is built.
    pub origin: Origin,
    /// Given to each result that is built.
    pub marks: Marks,
    /// The first `u32` constants, which nearly every access needs.
    small_numbers: [Option<Value>; 16],
    pub(super) layouts: Layouts,
    pub(super) miscast: Vec<Miscast>,
    pub(super) atomics: Vec<Inst>,
    /// Each `discard` that ends the invocation.
    pub(super) endings: Vec<Inst>,
    pub(super) interpolates: bool,
}

impl Emitter {
    /// With room for about this many instructions.
    pub fn new(instructions: usize) -> Self {
        let module = Module::with_room(instructions);
        Self {
            block: module.root(),
            module,
            function: None,
            origin: Origin::Unknown,
            marks: Marks::default(),
            small_numbers: [None; _],
            layouts: Layouts::new(),
            miscast: Vec::new(),
            atomics: Vec::new(),
            endings: Vec::new(),
            interpolates: false,
        }
    }

    /// Settles what needed the whole shader, and validates the module.
    pub fn finish(mut self, entries: &[EntryPoint], source: Source) -> Result<Module, Diagnostic> {
        self.marks = Marks::default();
        if let Err(refusal) = self.settle(entries) {
            return Err(Diagnostic::new(refusal.message()).at(Some(&source), refusal.origin(), ""));
        }
        self.module.set_source(source);
        self.module.validate()?;
        Ok(self.module)
    }

    fn settle(&mut self, entries: &[EntryPoint]) -> Built<()> {
        self.cast_handles()?;
        self.make_atomics()?;
        self.end_invocations();
        self.build_entry_points(entries)?;
        self.mark_shared_bindings();
        Ok(())
    }

    #[cold]
    pub fn refuse<T>(&self, message: impl Into<String>) -> Built<T> {
        Err(Refusal::new(message, self.origin))
    }

    /// Goes on at the end of a function's body.
    pub fn enter(&mut self, function: Function) {
        self.function = Some(function);
        self.block = self.module.body(function);
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.module.ty(value)
    }

    /// What a pointer points to.
    #[inline]
    pub fn pointee(&self, pointer: Value) -> Type {
        self.module.target(pointer).map_or(Type::INVALID, |to| to.pointee)
    }

    /// An instruction without a result.
    #[inline]
    pub fn statement(&mut self, op: Op, operands: &[Value]) -> Inst {
        self.module.append(self.block, op, operands, None, self.origin)
    }

    /// An instruction with a result of this type.
    #[inline]
    pub fn value(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        let value = self.module.append_value(self.block, op, operands, ty, self.origin);
        if self.marks != Marks::default() {
            self.mark(value, self.marks);
        }
        value
    }

    /// [`value`](Self::value), for the few kinds of instruction that most of a shader consists of.
    #[inline(always)]
    fn common<const N: usize>(&mut self, op: Op, operands: [Value; N], ty: Type) -> Value {
        if self.marks != Marks::default() {
            return self.value(op, &operands, ty);
        }
        let value = self.module.append_in_line(self.block, op, operands, Some(ty), self.origin);
        value.unwrap_or(operands[0])
    }

    /// Marks a result, a variable or a parameter.
    pub fn mark(&mut self, value: Value, marks: Marks) {
        self.module.edit_attributes(value, |attributes| {
            attributes.precise |= marks.precise;
            attributes.relaxed_precision |= marks.relaxed;
        });
    }

    /// An instruction whose result type follows from its operands.
    pub fn inferred(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.module.infer(op, operands).ok().flatten();
        self.value(op, operands, ty.unwrap_or(Type::INVALID))
    }

    pub fn unary(&mut self, operator: UnaryOp, operand: Value) -> Value {
        self.value(Op::Unary(operator), &[operand], self.ty(operand))
    }

    /// Only `Mul` mixes a scalar with a vector.
    pub fn binary(&mut self, operator: BinaryOp, lhs: Value, rhs: Value) -> Value {
        let ty = self.module.type_of_binary(operator, lhs, rhs);
        self.common(Op::Binary(operator), [lhs, rhs], ty.unwrap_or(Type::INVALID))
    }

    /// A call to a builtin function that has a result.
    pub fn builtin(&mut self, function: BuiltinFn, args: &[Value]) -> Value {
        self.inferred(Op::Builtin(function), args)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.ty(if_true);
        if ty.as_lanes().is_some() {
            return self.value(Op::Builtin(BuiltinFn::Select), &[if_false, if_true, condition], ty);
        }
        let chosen = self.var("", ty, Some(if_false));
        self.if_then(condition, |emit| emit.store(chosen, if_true));
        self.load(chosen)
    }

    pub fn u32(&mut self, number: u32) -> Value {
        match self.small_numbers.get_mut(number as usize) {
            Some(known) => *known.get_or_insert_with(|| self.module.constant(number)),
            None => self.module.constant(number),
        }
    }

    /// A whole number in each lane of a scalar or vector type. An integer takes its low bits.
    pub fn number(&mut self, ty: Type, number: i64) -> Value {
        let Some((scalar, lanes)) = ty.as_lanes() else { return self.module.zero(Type::INVALID) };
        let literal = Literal::float(scalar, number as f64);
        let one =
            self.module.constant(literal.unwrap_or(Literal::from_bits(scalar, number as u64)));
        self.splat(one, lanes)
    }

    /// A scalar in each of these lanes. For one lane, the scalar itself.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        if lanes == 1 {
            return scalar;
        }
        let ty = self.ty(scalar).scalar().map_or(Type::INVALID, |it| Type::vector(it, lanes));
        self.construct(ty, &[scalar])
    }

    /// A composite, which is a constant if its parts are.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if parts.iter().all(|&part| self.module.is_constant(part))
            && let Some(constant) = self.module.composite(ty, parts)
        {
            return constant;
        }
        self.value(Op::Construct, parts, ty)
    }

    /// Part of a composite, or from a pointer, a pointer to that part.
    ///
    /// A constant index that is out of range is undefined in Vulkan only if it is reached, and the
    /// IR refuses it anywhere. So it is clamped.
    pub fn access(&mut self, base: Value, index: Value) -> Value {
        self.access_all(base, &[index])
    }

    /// [`access`](Self::access) by a whole path, in one instruction. An empty path gives the base.
    pub fn access_all(&mut self, base: Value, path: &[Value]) -> Value {
        if path.is_empty() {
            return base;
        }
        let pointer = self.module.target(base);
        let mut ty = pointer.map_or(self.ty(base), |to| to.pointee);
        let mut operands = SmallVec::<[Value; 8]>::new();
        operands.push(base);
        for &(mut index) in path {
            let mut known = 0;
            if self.module.is_constant(index)
                && let Some(number) = self.module.as_literal(index).and_then(Literal::as_int)
            {
                let last = self.module.element_count(ty).unwrap_or(u32::MAX).saturating_sub(1);
                known = number.clamp(0, last.into()) as u32;
                if i128::from(known) != number && self.module.type_kind(ty) != TypeKind::Struct {
                    index = self.u32(known);
                }
            }
            ty = self.module.element_type(ty, known).unwrap_or(Type::INVALID);
            operands.push(index);
        }
        if let Some(to) = pointer {
            ty = self.module.intern_type(TypeKind::Pointer(Pointer { pointee: ty, ..to }));
        }
        match operands[..] {
            [base, index] => self.common(Op::Access, [base, index], ty),
            _ => self.value(Op::Access, &operands, ty),
        }
    }

    /// [`access`](Self::access) by a number. A part of a constant is a constant.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        if let Some(part) = self.constant_part(base, index) {
            return part;
        }
        let number = self.u32(index);
        match self.ty(base).as_lanes() {
            Some((scalar, lanes @ 2..)) if index < lanes => {
                self.common(Op::Access, [base, number], scalar.into())
            }
            _ => self.access(base, number),
        }
    }

    fn constant_part(&mut self, base: Value, index: u32) -> Option<Value> {
        let ty = self.ty(base);
        // The parts of a constant come as a copy, which for a long array would add up.
        if !self.module.is_constant(base) || self.module.element_count(ty)? > 16 {
            return None;
        }
        match self.module.as_constant(base)? {
            Constant::Zero => Some(self.module.zero(self.module.element_type(ty, index)?)),
            Constant::Splat(all) => Some(all),
            Constant::Composite(each) => each.get(index as usize).copied(),
            _ => None,
        }
    }

    /// Some lanes of a vector, or of a scalar, whose only lane is 0.
    pub fn swizzle(&mut self, vector: Value, picks: &[u8]) -> Value {
        let (scalar, count) = self.ty(vector).as_lanes().unwrap_or((Scalar::Bool, 0));
        if count == 1 {
            return self.splat(vector, picks.len() as u32);
        }
        if matches!((count, picks), (0, []) | (2, [0, 1]) | (3, [0, 1, 2]) | (4, [0, 1, 2, 3])) {
            return vector;
        }
        match (Lanes::new(picks), picks) {
            (Some(lanes), _) => {
                self.common(Op::Swizzle(lanes), [vector], Type::vector(scalar, picks.len() as u32))
            }
            (None, &[lane]) => self.part(vector, lane.into()),
            _ => self.module.zero(Type::INVALID),
        }
    }

    /// The first lanes of a vector.
    pub fn first_lanes(&mut self, vector: Value, count: u32) -> Value {
        self.swizzle(vector, &[0, 1, 2, 3][..count.min(4) as usize])
    }

    /// One lane of a vector, or a scalar itself.
    pub fn lane(&mut self, vector: Value, lane: u32) -> Value {
        self.swizzle(vector, &[lane as u8])
    }

    /// The same numbers as another scalar type.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let ty = self.ty(value).with_scalar(scalar);
        if ty == self.ty(value) { value } else { self.value(Op::Convert, &[value], ty) }
    }

    /// The same bits as another type. A constant stays one, where the lanes are as wide.
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty {
            return value;
        }
        if let Some(lanes) = self.module.constant_lanes(value)
            && let Some((scalar, count)) = ty.as_lanes()
            && scalar.is_integer()
            && lanes.len() == count as usize
            && lanes[0].scalar().size() == scalar.size()
        {
            let mut parts = SmallVec::<[Value; 4]>::new();
            for lane in lanes {
                parts.push(self.module.constant(Literal::from_bits(scalar, lane.to_bits())));
            }
            return if count == 1 { parts[0] } else { self.construct(ty, &parts) };
        }
        self.value(Op::Bitcast, &[value], ty)
    }

    /// The same bits as signed, or as unsigned, integers.
    pub fn with_sign(&mut self, value: Value, is_signed: bool) -> Value {
        let ty = self.ty(value);
        match ty.scalar() {
            Some(scalar) => {
                self.bitcast(value, ty.with_scalar(scalar_with_sign(scalar, is_signed)))
            }
            None => value,
        }
    }

    /// A variable of the function, set here to its initializer or to zero.
    pub fn var(&mut self, name: &str, ty: Type, initializer: Option<Value>) -> Value {
        let pointer = self.module.pointer_type(AddressSpace::Function, ty);
        let var = self.module.append_value(
            self.block,
            Op::Var,
            initializer.as_slice(),
            pointer,
            self.origin,
        );
        if !name.is_empty() {
            self.module.set_name(var, name);
        }
        var
    }

    /// A module-scope variable of a pointer type, or of a texture or sampler type.
    pub fn global(&mut self, name: &str, ty: Type, initializer: Option<Value>) -> Value {
        let root = self.module.root();
        let var = self.module.append_value(root, Op::Var, initializer.as_slice(), ty, self.origin);
        self.module.set_name(var, name);
        var
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.common(Op::Load, [pointer], self.pointee(pointer))
    }

    #[inline]
    pub fn store(&mut self, pointer: Value, value: Value) {
        self.module.append_in_line(self.block, Op::Store, [pointer, value], None, self.origin);
    }

    /// An `if` or a `loop`, and its two blocks, which the caller must fill and end.
    pub fn control(&mut self, op: Op, operands: &[Value]) -> (Inst, [Block; 2]) {
        let inst = self.statement(op, operands);
        let first = self.module.first_block(inst).unwrap_or(self.block);
        (inst, [first, self.module.next_block(first).unwrap_or(first)])
    }

    /// Whether the current block has its terminator.
    pub fn has_ended(&self) -> bool {
        self.module.terminator(self.block).is_some()
    }

    /// Runs `build` in another block, and ends that with `exit` unless `build` ended it.
    pub fn fill<R>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> R) -> R {
        let home = std::mem::replace(&mut self.block, block);
        let result = build(self);
        if !self.has_ended() {
            self.statement(Op::Exit, &[]);
        }
        self.block = home;
        result
    }

    /// An `if` without an `else`.
    pub fn if_then<R>(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> R) -> R {
        let (_, [taken, skipped]) = self.control(Op::If, &[condition]);
        self.fill(skipped, |_| {});
        self.fill(taken, then)
    }

    /// Runs `body` with each `u32` from 0 up to `count`, in a loop.
    pub fn repeat<R>(&mut self, count: Value, body: impl FnOnce(&mut Self, Value) -> R) -> R {
        let counter = self.var("i", Type::U32, None);
        let (_, [first, continuing]) = self.control(Op::Loop, &[]);
        let result = self.fill(first, |emit| {
            let index = emit.load(counter);
            let goes_on = emit.binary(BinaryOp::Lt, index, count);
            let (_, [stay, leave]) = emit.control(Op::If, &[goes_on]);
            emit.fill(stay, |_| {});
            emit.fill(leave, |emit| emit.statement(Op::Break, &[]));
            body(emit, index)
        });
        self.fill(continuing, |emit| {
            let (index, one) = (emit.load(counter), emit.u32(1));
            let next = emit.binary(BinaryOp::Add, index, one);
            emit.store(counter, next);
        });
        result
    }
}

/// The signed or the unsigned integer type of the same size. Any other type stays.
pub fn scalar_with_sign(scalar: Scalar, is_signed: bool) -> Scalar {
    match (scalar, is_signed) {
        (Scalar::U16, true) => Scalar::I16,
        (Scalar::U32, true) => Scalar::I32,
        (Scalar::U64, true) => Scalar::I64,
        (_, false) if scalar.is_signed() => scalar.unsigned(),
        _ => scalar,
    }
}
