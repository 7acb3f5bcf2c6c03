use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

use crate::{SplitBufferAccesses, SplitUniformMatrices};

/// Copies an array or matrix value to a variable where it is indexed by a non-constant.
///
/// SPIR-V can do that only to memory and to vectors. Each value is copied once, where it is
/// defined. A constant becomes a private variable.
#[pass(allows(any), after(SplitBufferAccesses, SplitUniformMatrices))]
pub fn spill_indexed_values(module: &mut Module) {
    let mut homes = FxHashMap::default();
    let is_dynamic = |module: &Module, inst| {
        let (Op::Access, [base, indices @ ..]) = (module.op(inst), module.operands(inst)) else {
            return false;
        };
        module.is_constructible(module.ty(*base))
            && indices.iter().any(|&it| !module.is_constant(it))
    };
    module.rewrite_each(
        module.find_where(is_dynamic),
        |b, Access { base, indices, .. }: Access| {
            let function = b.function()?;
            let dynamic = indices.iter().position(|&index| !b.is_constant(index))?;
            let indexed = indices[..dynamic]
                .iter()
                .try_fold(b.ty(base), |ty, &index| b.element_type(ty, b.as_index(index)?))?;
            if indexed.is_vector() {
                return None;
            }
            let home = *homes.entry(base).or_insert_with(|| match b.def(base) {
                _ if b.is_constant(base) || b.is_global(base) => {
                    let table = b.add_global("table", AddressSpace::Private, b.ty(base));
                    if let Some(var) = b.def(table) {
                        b.push_operand(var, base);
                    }
                    table
                }
                def => b.at(def.map_or(Position::Start(b.body(function)), Position::After), || {
                    b.var("indexed", base)
                }),
            });
            Some(b.load(b.access(home, indices)))
        },
    );
}
