//! Evaluating an instruction whose operands are constants.

use super::{Datum, compute};
use crate::ir::{Effects, Inst, Module, Op, Type, Value};

impl Module {
    /// The constant that a valid instruction gives, if it is pure and its operands are constants.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1\n%x: u32 = div 7u, 0u".parse()?;
    /// let quotient = module.evaluate(module.insts(module.root())[0]);
    /// assert_eq!(quotient, Some(module.constant(7_u32)));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    pub fn evaluate(&mut self, inst: Inst) -> Option<Value> {
        let (op, ty) = (self.op(inst), self.ty(self.result(inst)?));
        if !self.can_fold(op, self.operands(inst)) {
            return None;
        }
        let operands = self.operands(inst).to_vec();
        self.fold(op, &operands, ty)
    }

    #[inline]
    fn can_fold(&self, op: Op, operands: &[Value]) -> bool {
        op.effects() == Effects::Pure && operands.iter().all(|&it| self.is_constant(it))
    }

    /// [`evaluate`](Self::evaluate), for an instruction that is not built.
    #[doc(hidden)]
    pub fn fold(&mut self, op: Op, operands: &[Value], ty: Type) -> Option<Value> {
        if !self.can_fold(op, operands) {
            return None;
        }
        match op {
            Op::Let => operands.first().copied(),
            Op::Construct if !ty.is_vector() => self.composite(ty, operands),
            Op::Access => {
                let (&whole, path) = operands.split_first()?;
                path.iter().try_fold(whole, |whole, &index| {
                    self.constant_element(whole, self.as_index(index)?)
                })
            }
            // What is left takes only scalars, vectors and matrices.
            _ => {
                let small = |&it| self.ty(it).scalar().and_then(|_| Datum::of_constant(self, it));
                let args = operands.iter().map(small).collect::<Option<Vec<_>>>()?;
                self.intern_datum(ty, &compute(op, &args, ty)?)
            }
        }
    }

    /// The constant of this type that a datum stands for, if the datum fits the type.
    #[doc(hidden)]
    pub fn intern_datum(&mut self, ty: Type, datum: &Datum) -> Option<Value> {
        if ty.is_scalar() {
            let value = self.constant(datum.lane(0));
            return (self.ty(value) == ty).then_some(value);
        }
        let part =
            |index| self.intern_datum(self.element_type(ty, index as u32)?, &datum.part(index)?);
        let parts = (0..datum.len()).map(part).collect::<Option<Vec<_>>>()?;
        self.composite(ty, &parts)
    }
}
