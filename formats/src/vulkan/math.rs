//! Operations that SPIR-V and GLSL have, and the IR spells out.

use shaderpass_runtime::prelude::BinaryOp::{
    Add, BitAnd, BitOr, BitXor, Div, Lt, Mul, Ne, Rem, Shr, Sub,
};
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::Emitter;

/// In each of these, both operands have one type unless it says otherwise.
impl Emitter {
    /// The remainder with the sign of the divisor: `mod` of floats, and `%` of GLSL's integers.
    pub fn modulo(&mut self, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if ty.scalar().is_some_and(Scalar::is_float) {
            let ratio = self.binary(Div, x, y);
            let times = self.builtin(BuiltinFn::Floor, &[ratio]);
            let whole = self.binary(Mul, y, times);
            return self.binary(Sub, x, whole);
        }
        let rest = self.binary(Rem, x, y);
        if ty.scalar().is_some_and(Scalar::is_unsigned) {
            return rest;
        }
        let (zero, signs) = (self.module.zero(ty), self.binary(BitXor, rest, y));
        let (differ, is_left) = (self.binary(Lt, signs, zero), self.binary(Ne, rest, zero));
        let (must_wrap, wrapped) =
            (self.binary(BitAnd, differ, is_left), self.binary(Add, rest, y));
        self.select(must_wrap, wrapped, rest)
    }

    /// The matrix whose column `i` is `column * row[i]`. The two may differ in length.
    pub fn outer_product(&mut self, column: Value, row: Value) -> Value {
        let (scalar, rows) = self.ty(column).as_lanes().unwrap_or((Scalar::Bool, 0));
        let columns = self.ty(row).as_lanes().map_or(0, |(_, lanes)| lanes);
        let mut parts = SmallVec::<[Value; 4]>::new();
        for index in 0..columns {
            let factor = self.part(row, index);
            parts.push(self.binary(Mul, column, factor));
        }
        self.construct(Type::matrix(scalar, columns, rows), &parts)
    }

    /// The sum of unsigned integers, and its carry.
    pub fn add_with_carry(&mut self, x: Value, y: Value) -> [Value; 2] {
        let sum = self.binary(Add, x, y);
        let wrapped = self.binary(Lt, sum, x);
        [sum, self.convert(wrapped, self.ty(x).scalar().unwrap_or(Scalar::U32))]
    }

    /// The difference of unsigned integers, and its borrow.
    pub fn sub_with_borrow(&mut self, x: Value, y: Value) -> [Value; 2] {
        let difference = self.binary(Sub, x, y);
        let wrapped = self.binary(Lt, x, y);
        [difference, self.convert(wrapped, self.ty(x).scalar().unwrap_or(Scalar::U32))]
    }

    /// The low and the high half of the product of integers, without a wider type.
    pub fn wide_product(&mut self, x: Value, y: Value) -> [Value; 2] {
        let ty = self.ty(x);
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let (a, b) = (self.with_sign(x, false), self.with_sign(y, false));
        let mut high = self.unsigned_high_half(a, b, scalar.size() * 4);
        if scalar.is_signed() {
            // A negative factor was taken as 2^n too large, which added the other to the high half.
            let top = self.number(ty.with_scalar(Scalar::U32), i64::from(scalar.size()) * 8 - 1);
            for (factor, other) in [(x, b), (y, a)] {
                let sign = self.binary(Shr, factor, top);
                let mask = self.with_sign(sign, false);
                let excess = self.binary(BitAnd, mask, other);
                high = self.binary(Sub, high, excess);
            }
        }
        [self.binary(Mul, x, y), self.bitcast(high, ty)]
    }

    /// Long multiplication, in digits of `half` bits.
    fn unsigned_high_half(&mut self, a: Value, b: Value, half: u32) -> Value {
        let ty = self.ty(a);
        let shift = self.number(ty.with_scalar(Scalar::U32), half.into());
        let mask = self.number(ty, (1 << half) - 1);
        let digits =
            |emit: &mut Self, x| (emit.binary(BitAnd, x, mask), emit.binary(Shr, x, shift));
        let ((a0, a1), (b0, b1)) = (digits(self, a), digits(self, b));
        let mul_add = |emit: &mut Self, x, y, carry| {
            let product = emit.binary(Mul, x, y);
            emit.binary(Add, product, carry)
        };
        let lowest = self.binary(Mul, a0, b0);
        let carry = self.binary(Shr, lowest, shift);
        let first = mul_add(self, a1, b0, carry);
        let (first_low, first_high) = digits(self, first);
        let second = mul_add(self, a0, b1, first_low);
        let second_high = self.binary(Shr, second, shift);
        let top = mul_add(self, a1, b1, first_high);
        self.binary(Add, top, second_high)
    }

    /// `min` or `max` that gives the other operand where one is a NaN.
    pub fn ignoring_nan(&mut self, function: BuiltinFn, x: Value, y: Value) -> Value {
        let mut result = self.builtin(function, &[x, y]);
        for (suspect, other) in [(y, x), (x, y)] {
            let lanes = self.module.constant_lanes(suspect);
            if lanes.is_none_or(|lanes| lanes.iter().any(|lane| lane.as_number().is_nan())) {
                let is_nan = self.builtin(BuiltinFn::IsNan, &[suspect]);
                result = self.select(is_nan, other, result);
            }
        }
        result
    }

    /// Whether two floats differ, and neither is a NaN.
    pub fn ordered_not_equal(&mut self, x: Value, y: Value) -> Value {
        let (less, greater) = (self.binary(Lt, x, y), self.binary(Lt, y, x));
        self.binary(BitOr, less, greater)
    }

    /// Whether a ballot has the bit of this invocation, which is a `u32`.
    pub fn ballot_bit(&mut self, ballot: Value, invocation: Value) -> Value {
        let (five, low_bits, one) = (self.u32(5), self.u32(31), self.u32(1));
        let (index, shift) =
            (self.binary(Shr, invocation, five), self.binary(BitAnd, invocation, low_bits));
        let word = self.access(ballot, index);
        let shifted = self.binary(Shr, word, shift);
        let bit = self.binary(BitAnd, shifted, one);
        self.convert(bit, Scalar::Bool)
    }
}
