//! Operators, conversions and composites.

use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::{Writer, Written};

/// The one of three choices that suits a float, a signed integer, or anything else.
pub fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match (scalar.is_float(), scalar.is_signed()) {
        (true, _) => float,
        (_, true) => signed,
        _ => unsigned,
    }
}

impl Writer<'_> {
    pub(super) fn binary(&mut self, inst: Inst, operator: BinaryOp, ty: Type) -> Written<u32> {
        let (module, operands) = (self.module, self.module.operands(inst));
        let (first, second) = (module.ty(operands[0]), module.ty(operands[1]));
        let mut ids = [self.id(operands[0]), self.id(operands[1])];
        let scalar = first.scalar().unwrap_or(Scalar::Bool);
        if operator == BinaryOp::Mul && scalar.is_float() {
            if first.is_scalar() && !second.is_scalar() {
                ids.reverse();
            }
            return Ok(self.compute(product(first, second), ty, &ids));
        }
        match binary(operator, scalar) {
            Some(op) => Ok(self.compute(op, ty, &ids)),
            None => self.refuse(format_args!("`{operator}`"), module.origin(inst)),
        }
    }

    pub(super) fn operator(&mut self, inst: Inst, ty: Type) -> Written<u32> {
        let module = self.module;
        let (operands, mut ids) = (module.operands(inst), self.ids(module.operands(inst)));
        let first = module.ty(operands[0]);
        let scalar = first.scalar().unwrap_or(Scalar::Bool);
        let op = match module.op(inst) {
            Op::Let => return Ok(ids[0]),
            Op::Construct | Op::Bitcast if first == ty => return Ok(ids[0]),
            Op::Convert => return Ok(self.convert(ids[0], first, ty.scalar().unwrap_or(scalar))),
            Op::Bitcast => Spv::Bitcast,
            Op::Unary(UnaryOp::Neg) => by_kind(scalar, Spv::FNegate, Spv::SNegate, Spv::SNegate),
            Op::Unary(UnaryOp::Not) if scalar == Scalar::Bool => Spv::LogicalNot,
            Op::Unary(UnaryOp::Not) => Spv::Not,
            Op::Swizzle(lanes) => {
                ids.push(ids[0]);
                for &lane in lanes.as_slice() {
                    ids.push(lane.into());
                }
                Spv::VectorShuffle
            }
            Op::Construct => {
                if let (Some((_, lanes)), &[only]) = (ty.as_lanes(), &ids[..]) {
                    ids.resize(lanes as usize, only);
                }
                Spv::CompositeConstruct
            }
            op => {
                return self
                    .refuse(format_args!("`{}` in a function", op.name()), module.origin(inst));
            }
        };
        Ok(self.compute(op, ty, &ids))
    }

    /// Converts a scalar or a vector.
    pub(super) fn convert(&mut self, mut id: u32, shape: Type, to: Scalar) -> u32 {
        let (from, ty) = (shape.scalar().unwrap_or(to), shape.with_scalar(to));
        let op = match (from, to) {
            _ if from == to => return id,
            (Scalar::Bool, _) => {
                let one = self.literal(Literal::int(to, 1).unwrap_or(true.into()));
                let operands = [id, self.splat(ty, one), self.zero(ty)];
                return self.compute(Spv::Select, ty, &operands);
            }
            (_, Scalar::Bool) => {
                let zero = self.zero(shape);
                let op = by_kind(from, Spv::FUnordNotEqual, Spv::INotEqual, Spv::INotEqual);
                return self.compute(op, ty, &[id, zero]);
            }
            _ if from.is_float() => by_kind(to, Spv::FConvert, Spv::ConvertFToS, Spv::ConvertFToU),
            _ if to.is_float() => by_kind(from, Spv::FConvert, Spv::ConvertSToF, Spv::ConvertUToF),
            _ if from.size() == to.size() => Spv::Bitcast,
            _ if from.is_signed() => Spv::SConvert,
            _ if to.is_unsigned() => Spv::UConvert,
            // `OpUConvert` gives only unsigned types.
            _ => {
                let unsigned = Scalar::ALL
                    .iter()
                    .find(|other| other.is_unsigned() && other.size() == to.size());
                id = self.convert(id, shape, *unsigned.unwrap_or(&from));
                Spv::Bitcast
            }
        };
        self.compute(op, ty, &[id])
    }
}

/// A scalar operand goes second.
fn product(lhs: Type, rhs: Type) -> Spv {
    match (lhs.is_matrix(), rhs.is_matrix(), lhs.is_scalar() || rhs.is_scalar()) {
        (false, false, _) if lhs == rhs => Spv::FMul,
        (false, false, _) => Spv::VectorTimesScalar,
        (_, _, true) => Spv::MatrixTimesScalar,
        (true, true, _) => Spv::MatrixTimesMatrix,
        (true, false, _) => Spv::MatrixTimesVector,
        (false, true, _) => Spv::VectorTimesMatrix,
    }
}

fn binary(operator: BinaryOp, scalar: Scalar) -> Option<Spv> {
    use {BinaryOp as B, Spv::*};
    Some(match (operator, scalar) {
        (B::BitAnd, Scalar::Bool) => LogicalAnd,
        (B::BitOr, Scalar::Bool) => LogicalOr,
        (B::Eq, Scalar::Bool) => LogicalEqual,
        (B::Ne, Scalar::Bool) => LogicalNotEqual,
        (B::Add, _) => by_kind(scalar, FAdd, IAdd, IAdd),
        (B::Sub, _) => by_kind(scalar, FSub, ISub, ISub),
        (B::Mul, _) => IMul,
        (B::Div, _) => by_kind(scalar, FDiv, SDiv, UDiv),
        (B::Rem, _) => by_kind(scalar, FRem, SRem, UMod),
        (B::BitAnd, _) => BitwiseAnd,
        (B::BitOr, _) => BitwiseOr,
        (B::BitXor, _) => BitwiseXor,
        (B::Shl, _) => ShiftLeftLogical,
        (B::Shr, _) => by_kind(scalar, Nop, ShiftRightArithmetic, ShiftRightLogical),
        (B::Eq, _) => by_kind(scalar, FOrdEqual, IEqual, IEqual),
        (B::Ne, _) => by_kind(scalar, FUnordNotEqual, INotEqual, INotEqual),
        (B::Lt, _) => by_kind(scalar, FOrdLessThan, SLessThan, ULessThan),
        (B::Le, _) => by_kind(scalar, FOrdLessThanEqual, SLessThanEqual, ULessThanEqual),
        (B::Gt, _) => by_kind(scalar, FOrdGreaterThan, SGreaterThan, UGreaterThan),
        (B::Ge, _) => by_kind(scalar, FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual),
        _ => return None,
    })
}
