//! `precise`, which holds for every operation whose result reaches a precise variable in the same
//! function. It is traced backwards through the finished IR.

use rustc_hash::FxHashSet;
use shaderpass_runtime::prelude::{Effects, Module, Op, Scalar, Value};

/// `pending` has the variables and the values that were declared precise.
pub fn spread(module: &mut Module, mut pending: Vec<Value>) {
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let def = module.def(value);
        if !seen.insert(value) || def.is_some_and(|def| module.is_removed(def)) {
            continue;
        }
        if module.target(value).is_some() {
            for user in module.uses(value) {
                match module.op(user.inst) {
                    Op::Store => pending.push(module.operands(user.inst)[1]),
                    Op::Access => pending.extend(module.result(user.inst)),
                    _ => {}
                }
            }
        }
        let Some(def) = def else { continue };
        pending.extend(module.operands(def));
        let op = module.op(def);
        let may_round = matches!(op, Op::Binary(_) | Op::Unary(_) | Op::Builtin(_))
            && op.effects() == Effects::Pure
            && module.ty(value).scalar().is_some_and(Scalar::is_float);
        if may_round {
            module.edit_attributes(value, |attributes| attributes.precise = true);
        }
    }
}
