//! Evaluating an instruction whose operands are constants.

use super::{Datum, compute};
use crate::ir::{Constant, Effects, Inst, Module, Op, Type, Value};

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
        if op.effects() != Effects::Pure
            || !self.operands(inst).iter().all(|&it| self.is_constant(it))
        {
            return None;
        }
        let operands = self.operands(inst).to_vec();
        match op {
            Op::Let => operands.first().copied(),
            Op::Construct if !ty.is_vector() => self.composite(ty, &operands),
            Op::Access => {
                let (&whole, path) = operands.split_first()?;
                path.iter()
                    .try_fold(whole, |whole, &index| self.element(whole, self.as_index(index)?))
            }
            // What is left takes only scalars, vectors and matrices.
            _ => {
                let small = |&it| self.ty(it).scalar().and_then(|_| Datum::of_constant(self, it));
                let args = operands.iter().map(small).collect::<Option<Vec<_>>>()?;
                self.intern_datum(ty, &compute(op, &args, ty)?)
            }
        }
    }

    fn element(&mut self, whole: Value, index: u32) -> Option<Value> {
        let ty = Some(self.ty(whole)).filter(|&ty| Some(index) < self.element_count(ty))?;
        match self.as_constant(whole)? {
            Constant::Splat(all) => Some(all),
            Constant::Composite(each) => each.get(index as usize).copied(),
            _ => self.element_type(ty, index).map(|part| self.zero(part)),
        }
    }

    pub(crate) fn intern_datum(&mut self, ty: Type, datum: &Datum) -> Option<Value> {
        if ty.is_scalar() {
            return Some(self.constant(datum.lane(0))).filter(|&value| self.ty(value) == ty);
        }
        let part =
            |index| self.intern_datum(self.element_type(ty, index as u32)?, &datum.part(index)?);
        let parts = (0..datum.len()).map(part).collect::<Option<Vec<_>>>()?;
        self.composite(ty, &parts)
    }
}
