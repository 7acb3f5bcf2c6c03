use rustc_hash::FxHashMap;
use shaderpass::prelude::*;
use smallvec::SmallVec;

/// Replaces a pure expression by an equal one that always runs before it.
///
/// Loads are left to `forward_stores`. Samples and derivatives stay, since they depend on where
/// they stand. Expressions that differ in `precise` or in relaxed precision are not equal.
#[pass(allows(any))]
pub fn eliminate_common_subexpressions(module: &mut Module) {
    // A block that has ended offers nothing, not even a loop's body to its continuing block.
    let mut has_ended = Table::<Block, bool>::new();
    for function in module.functions() {
        let mut seen = FxHashMap::<_, Inst>::default();
        for inst in module.walk(module.body(function)).collect::<Vec<_>>() {
            let op = module.op(inst);
            has_ended[module.block_of(inst)] = op.is_terminator();
            let is_pure = op.is_expression() && op.effects() == Effects::Pure && op != Op::Let;
            if !is_pure {
                continue;
            }
            let Some(result) = module.result(inst) else { continue };
            let mut operands: SmallVec<[Value; 4]> =
                module.operands(inst).iter().map(|&it| module.unnamed_constant(it)).collect();
            if commutes(module, op, &operands) {
                operands.sort();
            }
            let Attributes { precise, relaxed_precision, .. } = module.attributes(result);
            let key = (op, module.ty(result), operands, precise, relaxed_precision);
            let first = seen.entry(key).or_insert(inst);
            if has_ended[module.block_of(*first)] {
                *first = inst;
            }
            if let Some(earlier) = module.result(*first).filter(|&it| it != result) {
                module.replace_uses(result, earlier);
                module.move_name(result, earlier);
                module.remove(inst);
            }
        }
    }
}

fn commutes(module: &Module, op: Op, operands: &[Value]) -> bool {
    use BinaryOp::*;
    matches!(op, Op::Binary(Add | Mul | BitAnd | BitOr | BitXor | Eq | Ne))
        && !operands.iter().any(|&operand| module.ty(operand).is_matrix())
}
