//! Unary and binary operators. Faults are at the current place.

use shaderpass_runtime::prelude::BinaryOp::{self, *};
use shaderpass_runtime::prelude::{
    BuiltinFn, Function, Op, Scalar, Type, TypeKind, UnaryOp, Value,
};
use smallvec::SmallVec;

use super::Lowerer;
use super::values::Typed;
use crate::glsl::read::depth::with_stack;
use crate::glsl::read::fault::{Fault, Result, refuse};
use crate::glsl::read::resolve::conversions::common_scalar;
use crate::glsl::read::resolve::types::Precision;
use crate::glsl::read::syntax::Prefix;

fn symbol(operator: BinaryOp) -> &'static str {
    match operator {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Shl => "<<",
        Shr => ">>",
        Eq => "==",
        Ne => "!=",
        Lt => "<",
        Le => "<=",
        Gt => ">",
        Ge => ">=",
        _ => operator.name(),
    }
}

/// Whether an operator takes these shapes, once both have this scalar.
fn is_defined(operator: BinaryOp, scalar: Scalar, left: Type, right: Type) -> bool {
    let are_alike = left == right || left.is_scalar() || right.is_scalar();
    let lanes = |ty: Type| ty.as_lanes().map(|(_, lanes)| lanes);
    let columns = left.as_matrix().map(|(_, columns, _)| columns);
    let rows = right.as_matrix().map(|(_, _, rows)| rows);
    match operator {
        Eq | Ne => left == right,
        _ if scalar == Scalar::Bool => false,
        Lt | Le | Gt | Ge => left.is_scalar() && right.is_scalar(),
        Mul if left.is_scalar() || right.is_scalar() => true,
        Mul => columns.or(lanes(left)) == rows.or(lanes(right)),
        Add | Sub | Div => are_alike,
        _ => scalar.is_integer() && are_alike,
    }
}

impl Lowerer<'_> {
    pub(super) fn unary(&mut self, operator: Prefix, x: Typed) -> Result<Typed> {
        let scalar = x.ty.scalar();
        let is_number = scalar.is_some_and(|scalar| scalar != Scalar::Bool);
        let (symbol, is_defined) = match operator {
            Prefix::Plus => ("+", is_number),
            Prefix::Minus => ("-", is_number),
            Prefix::Not => ("!", x.ty == Type::BOOL),
            Prefix::Complement => ("~", scalar.is_some_and(Scalar::is_integer)),
        };
        if !is_defined {
            refuse!(self.here(), "`{symbol}` does not apply to {}", self.a(x.ty));
        }
        Ok(match operator {
            Prefix::Plus => x,
            Prefix::Minus if x.ty.is_matrix() => {
                self.by_column(x, |this, column, _| this.negate(column))
            }
            Prefix::Minus => self.negate(x),
            Prefix::Not | Prefix::Complement => self.not(x),
        })
    }

    fn negate(&mut self, x: Typed) -> Typed {
        if x.ty.scalar().is_some_and(Scalar::is_unsigned) {
            let zero = self.whole(x.ty, 0);
            return self.lanewise(Sub, zero, x);
        }
        self.rearrange(&[x], |this, x| this.op(Op::Unary(UnaryOp::Neg), x, this.emit.ty(x[0])))
    }

    pub(super) fn not(&mut self, x: Typed) -> Typed {
        self.exactly(&[x], |this, operand| this.op(Op::Unary(UnaryOp::Not), operand, x.ty))
    }

    #[cold]
    fn no_operator(&self, operator: BinaryOp, left: Type, right: Type) -> Fault {
        let (symbol, a, b) = (symbol(operator), self.a(left), self.a(right));
        let fault = Fault::new(self.here(), format!("`{symbol}` does not apply to {a} and {b}"));
        let has_floats = [left, right].iter().any(|ty| ty.scalar().is_some_and(Scalar::is_float));
        match operator {
            Rem if has_floats => fault.note("`mod(x, y)` gives the remainder of floats"),
            Lt | Le | Gt | Ge if left.is_vector() => {
                fault.note("`lessThan(x, y)` and the like compare vectors")
            }
            _ => fault,
        }
    }

    pub(super) fn binary(&mut self, operator: BinaryOp, x: Typed, y: Typed) -> Result<Typed> {
        let (Some(a), Some(b)) = (x.ty.scalar(), y.ty.scalar()) else {
            if matches!(operator, Eq | Ne) && x.ty == y.ty {
                let are_equal = self.equal_aggregates(x, y);
                return Ok(if operator == Eq { are_equal } else { self.not(are_equal) });
            }
            return Err(self.no_operator(operator, x.ty, y.ty));
        };
        if operator.is_shift() {
            if !(a.is_integer() && b.is_integer() && (y.ty.is_scalar() || x.lanes() == y.lanes())) {
                return Err(self.no_operator(operator, x.ty, y.ty));
            }
            let amount = self.convert(y.with_precision(x.precision), Scalar::U32);
            return Ok(self.lanewise(operator, x, amount));
        }
        let fits =
            |&to: &Scalar| is_defined(operator, to, x.ty.with_scalar(to), y.ty.with_scalar(to));
        let Some(scalar) = common_scalar(a, b).filter(fits) else {
            return Err(self.no_operator(operator, x.ty, y.ty));
        };
        let (x, y) = (self.convert(x, scalar), self.convert(y, scalar));
        let has_matrix = x.ty.is_matrix() || y.ty.is_matrix();
        Ok(match operator {
            Eq | Ne => self.equality(operator, x, y),
            Mul if x.ty == y.ty && !has_matrix => self.lanewise(Mul, x, y),
            Mul => self.compute(&[x, y], |this, both| this.inferred(Op::Binary(Mul), both)),
            Rem => self.remainder(x, y),
            _ if has_matrix => self.of_matrices(operator, x, y),
            _ => self.lanewise(operator, x, y),
        })
    }

    /// An operator on scalars and vectors whose types fit.
    pub(super) fn lanewise(&mut self, operator: BinaryOp, x: Typed, y: Typed) -> Typed {
        let lanes = x.lanes().max(y.lanes());
        let both = [self.fill(x, lanes), self.fill(y, lanes)];
        self.compute(&both, |this, both| {
            let ty = this.emit.ty(both[0]);
            let ty = if operator.is_comparison() { ty.with_scalar(Scalar::Bool) } else { ty };
            this.op(Op::Binary(operator), both, ty)
        })
    }

    /// GLSL leaves negative operands open. glslang's result has the sign of the divisor, but where
    /// it folds, that of the dividend.
    fn remainder(&mut self, x: Typed, y: Typed) -> Typed {
        if self.is_constant(&x) && self.is_constant(&y) {
            return self.lanewise(Rem, x, y);
        }
        let lanes = x.lanes().max(y.lanes());
        let both = [self.fill(x, lanes), self.fill(y, lanes)];
        self.exactly(&both, |this, both| this.emit.modulo(both[0], both[1]))
    }

    /// A matrix like this one, from a function of each column and its index.
    pub(super) fn by_column(
        &mut self,
        matrix: Typed,
        build: impl Fn(&mut Self, Typed, u32) -> Typed,
    ) -> Typed {
        let mut columns = SmallVec::<[Typed; 4]>::new();
        for index in 0..self.module().element_count(matrix.ty).unwrap_or(0) {
            let column = self.part(matrix, index);
            columns.push(build(self, column, index));
        }
        self.compose(matrix.ty, &columns)
    }

    /// An operator on each component, where one operand may be a scalar.
    pub(super) fn of_matrices(&mut self, operator: BinaryOp, x: Typed, y: Typed) -> Typed {
        if x.ty == y.ty && matches!(operator, Add | Sub) {
            return self.compute(&[x, y], |this, both| this.inferred(Op::Binary(operator), both));
        }
        if x.ty.is_scalar() {
            return self.by_column(y, |this, column, _| this.lanewise(operator, x, column));
        }
        // As glslang has it, which shows in the last bit.
        if operator == Div && y.ty.is_scalar() && !(self.is_constant(&x) && self.is_constant(&y)) {
            let one = self.whole(y.ty, 1);
            let factor = self.lanewise(Div, one, Typed { unrounded: None, ..y });
            return self.compute(&[x, factor], |this, both| this.inferred(Op::Binary(Mul), both));
        }
        self.by_column(x, |this, column, index| {
            let other = this.part(y, index);
            this.lanewise(operator, column, other)
        })
    }

    /// `==` or `!=` of scalars, vectors or matrices of one type.
    fn equality(&mut self, operator: BinaryOp, x: Typed, y: Typed) -> Typed {
        let (join, reduce) =
            if operator == Eq { (BitAnd, BuiltinFn::All) } else { (BitOr, BuiltinFn::Any) };
        if let Some((_, columns, _)) = x.ty.as_matrix() {
            let column = |this: &mut Self, index| {
                let (x, y) = (this.part(x, index), this.part(y, index));
                this.equality(operator, x, y)
            };
            let mut all = column(self, 0);
            for index in 1..columns {
                let next = column(self, index);
                all = self.lanewise(join, all, next);
            }
            return all;
        }
        let each = self.lanewise(operator, x, y);
        if each.ty.is_scalar() {
            return each;
        }
        self.exactly(&[each], |this, each| this.op(Op::Builtin(reduce), each, Type::BOOL))
    }

    fn equal_aggregates(&mut self, x: Typed, y: Typed) -> Typed {
        if self.is_constant(&x) && self.is_constant(&y) {
            let [x, y] = [x, y].map(|it| self.module().unnamed_constant(it.value));
            return self.literal(x == y);
        }
        let are_equal = self.equal_values(x.value, y.value);
        self.typed(are_equal, Precision::Any)
    }

    fn equal_values(&mut self, x: Value, y: Value) -> Value {
        let ty = self.emit.ty(x);
        if ty.scalar().is_some() {
            let [x, y] = [x, y].map(|it| self.typed(it, Precision::Any));
            return self.equality(Eq, x, y).value;
        }
        self.depth += 1;
        let function = with_stack(self.depth, || self.comparer(ty));
        self.depth -= 1;
        self.emit.value(Op::Call(function), &[x, y], Type::BOOL)
    }

    /// The function that compares two structs or arrays. Spelled out in place, each comparison
    /// would be as large as the type.
    fn comparer(&mut self, ty: Type) -> Function {
        if let Some(&known) = self.aggregates.comparers.get(&ty) {
            return known;
        }
        let module = &mut self.emit.module;
        let name = format!("equal_{}", module.struct_name(ty).unwrap_or("arrays"));
        let function = module.add_function(&name, Some(Type::BOOL));
        module.set_function_origin(function, self.emit.origin);
        let both = ["a", "b"].map(|name| module.add_param(function, name, ty));
        let count = module.element_count(ty).unwrap_or(0);
        let outer = (self.emit.function, self.emit.block);
        self.emit.enter(function);
        if self.module().type_kind(ty) == TypeKind::Struct {
            for index in 0..count {
                let [x, y] = both.map(|whole| self.emit.part(whole, index));
                self.return_unless_equal(x, y);
            }
        } else {
            let copies = both.map(|whole| self.emit.var("", ty, Some(whole)));
            let count = self.emit.u32(count);
            let (body, [x, y]) = self.emit.repeat(count, |emit, index| {
                let elements = copies.map(|copy| emit.access(copy, index));
                (emit.block, elements.map(|element| emit.load(element)))
            });
            // The body goes on, after the `exit` that it was given.
            if let Some(exit) = self.module().terminator(body) {
                self.emit.module.remove(exit);
            }
            let after = std::mem::replace(&mut self.emit.block, body);
            self.return_unless_equal(x, y);
            self.emit.statement(Op::Exit, &[]);
            self.emit.block = after;
        }
        let truth = self.literal(true);
        self.emit.statement(Op::Return, &[truth.value]);
        (self.emit.function, self.emit.block) = outer;
        self.aggregates.comparers.insert(ty, function);
        function
    }

    fn return_unless_equal(&mut self, x: Value, y: Value) {
        let are_equal = self.equal_values(x, y);
        let differ = self.emit.unary(UnaryOp::Not, are_equal);
        let falsehood = self.literal(false);
        self.emit.if_then(differ, |emit| emit.statement(Op::Return, &[falsehood.value]));
    }
}
