//! Operators, comparisons and conversions.
//!
//! In SPIR-V the opcode says whether integers are signed, and in the IR their type does. So
//! operands are first given the sign of the opcode.

use shaderpass_runtime::prelude::BinaryOp as B;
use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Reader;
use super::words::Operands;
use crate::vulkan::{Built, scalar_with_sign};

/// How an instruction takes its integers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// They are not integers, or the result is the same either way.
    Any,
    Signed,
    Unsigned,
}

fn operator(op: Spv) -> Option<(BinaryOp, Sign)> {
    use Sign::{Any, Signed, Unsigned};
    use Spv::*;
    Some(match op {
        IAdd | FAdd => (B::Add, Any),
        ISub | FSub => (B::Sub, Any),
        IMul | FMul | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix
        | MatrixTimesVector | MatrixTimesMatrix => (B::Mul, Any),
        FDiv => (B::Div, Any),
        SDiv => (B::Div, Signed),
        UDiv => (B::Div, Unsigned),
        FRem => (B::Rem, Any),
        SRem => (B::Rem, Signed),
        UMod => (B::Rem, Unsigned),
        BitwiseAnd | LogicalAnd => (B::BitAnd, Any),
        BitwiseOr | LogicalOr => (B::BitOr, Any),
        BitwiseXor => (B::BitXor, Any),
        IEqual | LogicalEqual | FOrdEqual => (B::Eq, Any),
        INotEqual | LogicalNotEqual | FUnordNotEqual => (B::Ne, Any),
        FOrdLessThan => (B::Lt, Any),
        SLessThan => (B::Lt, Signed),
        ULessThan => (B::Lt, Unsigned),
        FOrdLessThanEqual => (B::Le, Any),
        SLessThanEqual => (B::Le, Signed),
        ULessThanEqual => (B::Le, Unsigned),
        FOrdGreaterThan => (B::Gt, Any),
        SGreaterThan => (B::Gt, Signed),
        UGreaterThan => (B::Gt, Unsigned),
        FOrdGreaterThanEqual => (B::Ge, Any),
        SGreaterThanEqual => (B::Ge, Signed),
        UGreaterThanEqual => (B::Ge, Unsigned),
        _ => return None,
    })
}

/// The comparison that is false exactly where an unordered one is true.
fn opposite(op: Spv) -> Option<BinaryOp> {
    match op {
        Spv::FUnordLessThan => Some(B::Ge),
        Spv::FUnordLessThanEqual => Some(B::Gt),
        Spv::FUnordGreaterThan => Some(B::Le),
        Spv::FUnordGreaterThanEqual => Some(B::Lt),
        _ => None,
    }
}

/// The builtin function that takes the same operands.
fn function(op: Spv) -> Option<BuiltinFn> {
    Some(match op {
        Spv::Dot => F::Dot,
        Spv::Transpose => F::Transpose,
        Spv::Any => F::Any,
        Spv::All => F::All,
        Spv::IsNan => F::IsNan,
        Spv::IsInf => F::IsInf,
        Spv::QuantizeToF16 => F::QuantizeToF16,
        Spv::BitCount => F::CountOneBits,
        Spv::BitReverse => F::ReverseBits,
        Spv::DPdx => F::Dpdx,
        Spv::DPdy => F::Dpdy,
        Spv::Fwidth => F::Fwidth,
        Spv::DPdxFine => F::DpdxFine,
        Spv::DPdyFine => F::DpdyFine,
        Spv::FwidthFine => F::FwidthFine,
        Spv::DPdxCoarse => F::DpdxCoarse,
        Spv::DPdyCoarse => F::DpdyCoarse,
        Spv::FwidthCoarse => F::FwidthCoarse,
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn signed_as(&mut self, value: Value, sign: Sign) -> Value {
        match sign {
            Sign::Any => value,
            _ => self.emit.with_sign(value, sign == Sign::Signed),
        }
    }

    /// Two operands with one sign, which for `Any` is that of the first.
    fn pair(&mut self, operands: Operands<'_>, sign: Sign) -> Built<[Value; 2]> {
        let [x, y] = self.values(operands)?;
        if sign == Sign::Any && self.emit.ty(x) == self.emit.ty(y) {
            return Ok([x, y]);
        }
        let x = self.signed_as(x, sign);
        let is_signed = self.emit.ty(x).scalar().is_some_and(Scalar::is_signed);
        Ok([x, self.emit.with_sign(y, is_signed)])
    }

    /// Any integer as a `u32`, or a vector of them.
    pub(super) fn as_u32(&mut self, value: Value) -> Value {
        let unsigned = self.emit.with_sign(value, false);
        self.emit.convert(unsigned, Scalar::U32)
    }

    /// Gives `None` for an instruction of another kind.
    #[inline]
    pub(super) fn binary_operation(&mut self, operands: Operands<'_>) -> Built<Option<Value>> {
        let Some((operator, sign)) = operator(operands.op) else { return Ok(None) };
        let [x, y] = self.pair(operands, sign)?;
        Ok(Some(self.emit.binary(operator, x, y)))
    }

    /// The last kind of instruction that is tried, so it refuses what it does not know.
    pub(super) fn arithmetic(&mut self, ty: Type, operands: Operands<'_>) -> Built<Value> {
        use Spv::*;
        let op = operands.op;
        if let Some(value) = self.binary_operation(operands)? {
            return Ok(value);
        }
        if let Some(function) = function(op) {
            let args = self.value_list(operands.words)?;
            return Ok(self.emit.builtin(function, &args));
        }
        if let Some(operator) = opposite(op) {
            let [x, y] = self.values(operands)?;
            let is_not = self.emit.binary(operator, x, y);
            return Ok(self.emit.unary(UnaryOp::Not, is_not));
        }
        Ok(match op {
            FNegate | SNegate | Not | LogicalNot => {
                let [x] = self.values(operands)?;
                let x = if op == SNegate { self.emit.with_sign(x, true) } else { x };
                self.emit.unary(
                    if matches!(op, FNegate | SNegate) { UnaryOp::Neg } else { UnaryOp::Not },
                    x,
                )
            }
            FMod | SMod => {
                let [x, y] = self.pair(operands, Sign::Signed)?;
                self.emit.modulo(x, y)
            }
            FOrdNotEqual | FUnordEqual => {
                let [x, y] = self.values(operands)?;
                let differ = self.emit.ordered_not_equal(x, y);
                if op == FUnordEqual { self.emit.unary(UnaryOp::Not, differ) } else { differ }
            }
            ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
                let [x, amount] = self.values(operands)?;
                let (operator, sign) = match op {
                    ShiftLeftLogical => (B::Shl, Sign::Any),
                    ShiftRightLogical => (B::Shr, Sign::Unsigned),
                    _ => (B::Shr, Sign::Signed),
                };
                let (x, amount) = (self.signed_as(x, sign), self.as_u32(amount));
                self.emit.binary(operator, x, amount)
            }
            Select => {
                let [condition, if_true, if_false] = self.values(operands)?;
                self.emit.select(condition, if_true, if_false)
            }
            ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert
            | FConvert => self.conversion(ty, operands)?,
            Bitcast => {
                let [x] = self.values(operands)?;
                self.emit.bitcast(x, ty)
            }
            BitFieldInsert => {
                let [x, bits, offset, count] = self.values(operands)?;
                let args = [x, bits, self.as_u32(offset), self.as_u32(count)];
                self.emit.builtin(F::InsertBits, &args)
            }
            BitFieldSExtract | BitFieldUExtract => {
                let [x, offset, count] = self.values(operands)?;
                let args = [
                    self.emit.with_sign(x, op == BitFieldSExtract),
                    self.as_u32(offset),
                    self.as_u32(count),
                ];
                self.emit.builtin(F::ExtractBits, &args)
            }
            OuterProduct => {
                let [column, row] = self.values(operands)?;
                self.emit.outer_product(column, row)
            }
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => {
                let [x, y] = self.pair(
                    operands,
                    if op == SMulExtended { Sign::Signed } else { Sign::Unsigned },
                )?;
                let halves = match op {
                    IAddCarry => self.emit.add_with_carry(x, y),
                    ISubBorrow => self.emit.sub_with_borrow(x, y),
                    _ => self.emit.wide_product(x, y),
                };
                self.struct_of(ty, halves)?
            }
            SDot | UDot | SUDot => self.integer_dot(ty, operands)?,
            _ => return self.unsupported_instruction(op),
        })
    }

    /// A struct of two results.
    pub(super) fn struct_of(&mut self, ty: Type, mut parts: [Value; 2]) -> Built<Value> {
        for (index, part) in (0..).zip(&mut parts) {
            let member = self.emit.module.element_type(ty, index).unwrap_or(Type::INVALID);
            *part = self.as_declared(*part, member)?;
        }
        Ok(self.emit.construct(ty, &parts))
    }

    fn conversion(&mut self, ty: Type, operands: Operands<'_>) -> Built<Value> {
        let [x] = self.values(operands)?;
        let is_signed = matches!(operands.op, Spv::ConvertFToS | Spv::ConvertSToF | Spv::SConvert);
        let x = self.emit.with_sign(x, is_signed);
        let Some(scalar) = ty.scalar() else { return self.refuse("only numbers can be converted") };
        Ok(self.emit.convert(x, scalar_with_sign(scalar, is_signed)))
    }

    fn integer_dot(&mut self, ty: Type, mut operands: Operands<'_>) -> Built<Value> {
        let [x, y] = operands.take()?;
        let signs = [operands.op != Spv::UDot, operands.op == Spv::SDot];
        let Some(scalar) = ty.scalar() else { return self.refuse("the result is not an integer") };
        let mut factors = [self.value(x)?, self.value(y)?];
        for (factor, is_signed) in factors.iter_mut().zip(signs) {
            // The one further operand says that each is four bytes in a word.
            let lanes = if operands.words.is_empty() {
                self.emit.with_sign(*factor, is_signed)
            } else {
                let word = self.as_u32(*factor);
                self.emit.builtin(if is_signed { F::Unpack4xI8 } else { F::Unpack4xU8 }, &[word])
            };
            *factor = self.emit.convert(lanes, scalar);
        }
        Ok(self.emit.builtin(F::Dot, &factors))
    }
}
