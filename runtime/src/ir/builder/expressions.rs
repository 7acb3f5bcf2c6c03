//! Builder methods for instructions that compute a value.

use smallvec::SmallVec;

use super::Builder;
use crate::ir::{
    BinaryOp, BuiltinFn, Function, Lanes, Op, Operand, Scalar, Type, TypeKind, UnaryOp, Value,
};

macro_rules! operators {
    ($($method:ident $variant:ident $symbol:literal,)*) => {$(
        #[doc = concat!("`lhs ", $symbol, " rhs`.")]
        #[track_caller]
        pub fn $method(&self, lhs: impl Into<Operand>, rhs: impl Into<Operand>) -> Value {
            self.binary(BinaryOp::$variant, lhs, rhs)
        }
    )*};
}

/// # Expressions
impl Builder<'_> {
    /// Any operator with one operand.
    #[track_caller]
    pub fn unary(&self, operator: UnaryOp, operand: impl Into<Operand>) -> Value {
        self.value(Op::Unary(operator), &[self.operand(operand)], None)
    }

    /// `-operand`.
    #[track_caller]
    pub fn neg(&self, operand: impl Into<Operand>) -> Value {
        self.unary(UnaryOp::Neg, operand)
    }

    /// `!operand` for a `bool`, `~operand` for an integer.
    #[track_caller]
    pub fn not(&self, operand: impl Into<Operand>) -> Value {
        self.unary(UnaryOp::Not, operand)
    }

    /// Any operator with two operands. A scalar beside a vector applies to each lane.
    #[track_caller]
    pub fn binary(
        &self,
        operator: BinaryOp,
        lhs: impl Into<Operand>,
        rhs: impl Into<Operand>,
    ) -> Value {
        let (lhs, rhs) = (lhs.into(), rhs.into());
        let (left, right) = {
            let module = self.module.borrow();
            (lhs.known_type(&module), rhs.known_type(&module))
        };
        let scalar = |ty: Option<Type>| ty?.scalar().map(Type::from);
        let (lhs, rhs) = if operator.is_shift() {
            (self.adapt(lhs, None), self.literal(Type::U32, rhs))
        } else {
            let lhs = self.adapt(lhs, scalar(right));
            (lhs, self.adapt(rhs, scalar(left.or(Some(self.ty(lhs))))))
        };
        let operands = match operator {
            BinaryOp::Mul => [lhs, rhs],
            _ => [self.widen(lhs, rhs), self.widen(rhs, lhs)],
        };
        self.value(Op::Binary(operator), &operands, None)
    }

    /// A scalar as a vector with the lanes of `like`, if that is a vector.
    #[track_caller]
    fn widen(&self, value: Value, like: Value) -> Value {
        match (self.ty(value).as_lanes(), self.ty(like).as_lanes()) {
            (Some((_, 1)), Some((_, lanes))) => self.splat(value, lanes),
            _ => value,
        }
    }

    operators! {
        add Add "+", sub Sub "-", mul Mul "*", div Div "/", rem Rem "%",
        and BitAnd "&", or BitOr "|", xor BitXor "^", shl Shl "<<", shr Shr ">>",
        eq Eq "==", ne Ne "!=", lt Lt "<", le Le "<=", gt Gt ">", ge Ge ">=",
    }

    /// A vector with a scalar in each lane. For one lane, the scalar itself.
    #[track_caller]
    pub fn splat(&self, scalar: impl Into<Operand>, lanes: u32) -> Value {
        let value = self.operand(scalar);
        if lanes == 1 {
            return value;
        }
        let ty =
            self.ty(value).scalar().map_or(Type::INVALID, |scalar| Type::vector(scalar, lanes));
        match self.composite(ty, &[value]) {
            Some(constant) => constant,
            None => self.value(Op::Construct, &[value], Some(ty)),
        }
    }

    /// A vector, matrix, array or struct made of its parts.
    #[track_caller]
    pub fn construct(
        &self,
        ty: Type,
        parts: impl IntoIterator<Item = impl Into<Operand>>,
    ) -> Value {
        let parts = self.adapt_each(parts, |index| self.element_type(ty, index as u32));
        self.value(Op::Construct, &parts, Some(ty))
    }

    /// The part of a composite at a path or, from a pointer, a pointer to that part. An empty path
    /// gives the base itself.
    #[track_caller]
    pub fn access(&self, base: Value, path: impl IntoIterator<Item = impl Into<Operand>>) -> Value {
        let mut operands = self.adapt_each(path, |_| Some(Type::U32));
        if operands.is_empty() {
            return base;
        }
        operands.insert(0, base);
        self.value(Op::Access, &operands, None)
    }

    /// A copy of a composite with another part at a path.
    #[track_caller]
    pub fn insert(
        &self,
        composite: Value,
        path: impl IntoIterator<Item = u32>,
        part: impl Into<Operand>,
    ) -> Value {
        let path: SmallVec<[u32; 4]> = path.into_iter().collect();
        let ty =
            path.iter().try_fold(self.ty(composite), |ty, &index| self.element_type(ty, index));
        let part = self.adapt(part, ty);
        self.insert_value(composite, &path, part)
    }

    /// A copy of a composite with the part at a path replaced by what `change` builds from it.
    #[track_caller]
    pub fn update(
        &self,
        composite: Value,
        path: impl IntoIterator<Item = u32>,
        change: impl FnOnce(Value) -> Value,
    ) -> Value {
        let path: SmallVec<[u32; 4]> = path.into_iter().collect();
        let part = change(self.access(composite, path.iter().copied()));
        self.insert_value(composite, &path, part)
    }

    #[track_caller]
    fn insert_value(&self, composite: Value, path: &[u32], part: Value) -> Value {
        let (ty, Some((&first, rest))) = (self.ty(composite), path.split_first()) else {
            return part;
        };
        let count = self.element_count(ty).unwrap_or(0);
        // An array may be huge, so it goes through memory. So does a bad path, to be reported.
        if first >= count || matches!(self.type_kind(ty), TypeKind::Array { .. }) {
            let copy = self.var("", composite);
            self.store(self.access(copy, path.iter().copied()), part);
            return self.load(copy);
        }
        let mut parts = SmallVec::<[Value; 8]>::new();
        for index in 0..count {
            parts.push(match (index == first, rest) {
                (true, []) => part,
                (true, _) => self.insert_value(self.access(composite, [index]), rest, part),
                (false, _) => self.access(composite, [index]),
            });
        }
        self.value(Op::Construct, &parts, Some(ty))
    }

    /// Lanes of a vector by their letters, such as `"x"`, `"zyx"` or `"rgb"`.
    ///
    /// # Panics
    /// If the letters are no swizzle of any vector.
    #[track_caller]
    pub fn swizzle(&self, vector: Value, letters: &str) -> Value {
        let mut room = [0; 4];
        let picks = Lanes::read(letters, &mut room).unwrap_or_default();
        match (Lanes::new(picks), picks) {
            (Some(lanes), _) => self.value(Op::Swizzle(lanes), &[vector], None),
            (_, &[lane]) => self.access(vector, [u32::from(lane)]),
            _ => panic!("`{letters}` is not a swizzle: use one to four of `xyzw` or of `rgba`"),
        }
    }

    /// The same numbers as another scalar type, in the same shape.
    #[track_caller]
    pub fn convert(&self, value: Value, scalar: Scalar) -> Value {
        self.value(Op::Convert, &[value], Some(self.ty(value).with_scalar(scalar)))
    }

    /// The same bits as another type.
    #[track_caller]
    pub fn bitcast(&self, value: Value, ty: Type) -> Value {
        self.value(Op::Bitcast, &[value], Some(ty))
    }

    /// Reads memory.
    #[track_caller]
    pub fn load(&self, pointer: Value) -> Value {
        self.value(Op::Load, &[pointer], None)
    }

    /// Calls a function of the module, and returns its result if it has one.
    #[track_caller]
    pub fn call(
        &self,
        callee: Function,
        args: impl IntoIterator<Item = impl Into<Operand>>,
    ) -> Option<Value> {
        self.module.borrow().check_is_own(callee);
        let params = self.params(callee);
        let args = self.adapt_each(args, |index| params.get(index).map(|&param| self.ty(param)));
        self.result(self.emit(Op::Call(callee), &args, None))
    }

    /// Calls any builtin function, and returns its result if it has one. Each also has a method.
    #[track_caller]
    pub fn builtin(
        &self,
        function: BuiltinFn,
        args: impl IntoIterator<Item = impl Into<Operand>>,
    ) -> Option<Value> {
        let args: SmallVec<[Operand; 4]> = args.into_iter().map(Into::into).collect();
        let mut hints = SmallVec::new();
        if args.iter().any(|arg| arg.as_value().is_none()) {
            hints = self.module.borrow().literal_types(function, &args);
        }
        let args = self.adapt_each(args, |index| hints.get(index).copied().flatten());
        self.result(self.emit(Op::Builtin(function), &args, None))
    }
}
