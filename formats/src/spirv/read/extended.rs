//! The instructions of `GLSL.std.450`.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::GlslStd450Op as Glsl;

use super::Reader;
use super::arithmetic::Sign;
use super::words::Operands;
use crate::vulkan::Built;

/// The builtin function that takes the same operands, once they have this sign.
fn function(op: Glsl) -> Option<(BuiltinFn, Sign)> {
    use Glsl::*;
    let function = match op {
        SAbs => return Some((F::Abs, Sign::Signed)),
        SSign => return Some((F::Sign, Sign::Signed)),
        SMin => return Some((F::Min, Sign::Signed)),
        SMax => return Some((F::Max, Sign::Signed)),
        SClamp => return Some((F::Clamp, Sign::Signed)),
        FindSMsb => return Some((F::FirstLeadingBit, Sign::Signed)),
        Ldexp => return Some((F::Ldexp, Sign::Signed)),
        // `Round` may take a half either way.
        Round | RoundEven => F::Round,
        Trunc => F::Trunc,
        FAbs => F::Abs,
        FSign => F::Sign,
        Floor => F::Floor,
        Ceil => F::Ceil,
        Fract => F::Fract,
        Radians => F::Radians,
        Degrees => F::Degrees,
        Sin => F::Sin,
        Cos => F::Cos,
        Tan => F::Tan,
        Asin => F::Asin,
        Acos => F::Acos,
        Atan => F::Atan,
        Sinh => F::Sinh,
        Cosh => F::Cosh,
        Tanh => F::Tanh,
        Asinh => F::Asinh,
        Acosh => F::Acosh,
        Atanh => F::Atanh,
        Atan2 => F::Atan2,
        Pow => F::Pow,
        Exp => F::Exp,
        Log => F::Log,
        Exp2 => F::Exp2,
        Log2 => F::Log2,
        Sqrt => F::Sqrt,
        InverseSqrt => F::InverseSqrt,
        Determinant => F::Determinant,
        MatrixInverse => F::Inverse,
        FMin | UMin => F::Min,
        FMax | UMax => F::Max,
        FClamp | UClamp => F::Clamp,
        FMix => F::Mix,
        Step => F::Step,
        SmoothStep => F::Smoothstep,
        Fma => F::Fma,
        PackSnorm4x8 => F::Pack4x8snorm,
        PackUnorm4x8 => F::Pack4x8unorm,
        PackSnorm2x16 => F::Pack2x16snorm,
        PackUnorm2x16 => F::Pack2x16unorm,
        PackHalf2x16 => F::Pack2x16float,
        UnpackSnorm4x8 => F::Unpack4x8snorm,
        UnpackUnorm4x8 => F::Unpack4x8unorm,
        UnpackSnorm2x16 => F::Unpack2x16snorm,
        UnpackUnorm2x16 => F::Unpack2x16unorm,
        UnpackHalf2x16 => F::Unpack2x16float,
        Length => F::Length,
        Distance => F::Distance,
        Cross => F::Cross,
        FindUMsb => F::FirstLeadingBit,
        FindILsb => return Some((F::FirstTrailingBit, Sign::Any)),
        _ => return None,
    };
    Some((function, Sign::Unsigned))
}

impl Reader<'_> {
    pub(super) fn extended(
        &mut self,
        ty: Type,
        number: u32,
        mut operands: Operands<'_>,
    ) -> Built<Value> {
        use Glsl::*;
        let known = Glsl::from_u32(number);
        let Some(op) = known else { return self.unsupported("function", known, number) };
        if let Some((function, sign)) = function(op) {
            let mut args = self.value_list(operands.words)?;
            for arg in &mut args {
                *arg = self.signed_as(*arg, sign);
            }
            if let (F::Ldexp, [_, exponent]) = (function, &mut args[..]) {
                *exponent = self.emit.convert(*exponent, Scalar::I32);
            }
            return Ok(self.emit.builtin(function, &args));
        }
        Ok(match op {
            Normalize => self.geometry(F::Normalize, operands)?,
            FaceForward => self.geometry(F::FaceForward, operands)?,
            Reflect => self.geometry(F::Reflect, operands)?,
            Refract => self.geometry(F::Refract, operands)?,
            NMin | NMax => {
                let [x, y] = self.values(operands)?;
                self.emit.ignoring_nan(if op == NMin { F::Min } else { F::Max }, x, y)
            }
            NClamp => {
                let [x, low, high] = self.values(operands)?;
                let raised = self.emit.ignoring_nan(F::Max, x, low);
                self.emit.ignoring_nan(F::Min, raised, high)
            }
            PackDouble2x32 | UnpackDouble2x32 => {
                let [x] = self.values(operands)?;
                self.emit.bitcast(x, ty)
            }
            ModfStruct | FrexpStruct => {
                let parts = self.split_float(op == ModfStruct, operands.all::<1>()?[0])?;
                self.struct_of(ty, parts)?
            }
            Modf | Frexp => {
                let [x, pointer] = operands.all()?;
                let ([fraction, rest], place) =
                    (self.split_float(op == Modf, x)?, self.reference(pointer)?);
                let wanted = place.pointer().map_or(self.emit.ty(rest), |it| self.emit.pointee(it));
                let rest = self.as_declared(rest, wanted)?;
                self.emit.write(place, rest)?;
                fraction
            }
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                let [input] = operands.take()?;
                let Some(pointer) = self.reference(input)?.pointer() else {
                    return self.not_a(input, "an input");
                };
                let (function, at) = match op {
                    InterpolateAtCentroid => (F::InterpolateAtCentroid, None),
                    InterpolateAtSample => {
                        (F::InterpolateAtSample, Some(self.values::<1>(operands)?[0]))
                    }
                    _ => (F::InterpolateAtOffset, Some(self.values::<1>(operands)?[0])),
                };
                self.emit.interpolate(function, pointer, at)
            }
            _ => return self.unsupported("function", known, number),
        })
    }

    fn split_float(&mut self, is_modf: bool, x: u32) -> Built<[Value; 2]> {
        let x = self.value(x)?;
        let both = self.emit.builtin(if is_modf { F::Modf } else { F::Frexp }, &[x]);
        Ok([self.emit.part(both, 0), self.emit.part(both, 1)])
    }

    /// The IR has these for vectors alone. A scalar is a vector along the x axis.
    fn geometry(&mut self, function: BuiltinFn, operands: Operands<'_>) -> Built<Value> {
        let mut args = self.value_list(operands.words)?;
        let Some((scalar, lanes)) = args.first().and_then(|&first| self.emit.ty(first).as_lanes())
        else {
            return self.refuse("the function needs a scalar or a vector");
        };
        for (index, arg) in args.iter_mut().enumerate() {
            if (function, index) == (F::Refract, 2) {
                *arg = self.emit.convert(*arg, scalar);
            } else if lanes == 1 {
                let zero = self.emit.module.zero(scalar.into());
                *arg = self.emit.construct(Type::vector(scalar, 2), &[*arg, zero]);
            }
        }
        let result = self.emit.builtin(function, &args);
        Ok(if lanes == 1 { self.emit.part(result, 0) } else { result })
    }
}
