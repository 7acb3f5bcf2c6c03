//! A shader's `&&` and `||`, which readers give as a branch:
//!
//! ```text
//! %1 = var
//! if %a { ...; store %1, %b } else { store %1, false }
//! %2 = load %1
//! ```
//!
//! A pattern matches that where computing `%b` first would do no harm. Before such a rule fires, the
//! branch is flattened to `%2 = and %a, %b`. Where none does, the branch stays.

use crate::ir::{
    Access, BinaryOp, Block, Effects, If, Inst, Load, Module, Op, Position, Store, Type, Unary,
    Value,
};

/// A right operand of more instructions keeps its branch.
const LONGEST_OPERAND: usize = 256;

#[derive(Clone, Copy)]
pub struct ShortCircuit {
    pub operands: [Value; 2],
    /// `BitAnd` or `BitOr`.
    operator: BinaryOp,
    load: Inst,
    branch: Inst,
    /// The one that ends the computing of the right operand.
    store: Inst,
}

impl ShortCircuit {
    /// The branch behind a value, if it stands for this operator and can be flattened.
    pub fn giving(module: &Module, value: Value, operator: BinaryOp) -> Option<Self> {
        let Load { inst: load, pointer, .. } = module.def_as(value)?;
        if module.ty(value) != Type::BOOL || !is_temporary(module, pointer) {
            return None;
        }
        let If { inst: branch, condition, then, otherwise, .. } =
            module.view(module.previous(load)?)?;
        let settles_on = |block, truth: bool| {
            final_store(module, block, pointer).is_some_and(|store| {
                module.previous(store.inst).is_none()
                    && module.as_literal(store.value) == Some(truth.into())
            })
        };
        let (left, undecided) = match operator {
            BinaryOp::BitAnd if settles_on(otherwise, false) => (condition, then),
            BinaryOp::BitOr if settles_on(otherwise, true) => {
                (module.def_as::<Unary>(condition)?.operand, then)
            }
            BinaryOp::BitOr if settles_on(then, true) => (condition, otherwise),
            _ => return None,
        };
        let Store { inst: store, value: right, .. } = final_store(module, undecided, pointer)?;
        for (count, inst) in module.walk(undecided).enumerate() {
            if count > LONGEST_OPERAND || !is_harmless(module, inst) {
                return None;
            }
        }
        Some(Self { operands: [left, right], operator, load, branch, store })
    }

    #[track_caller]
    pub fn flatten(self, module: &mut Module) {
        let operand = module.insts(module.block_of(self.store));
        for inst in operand.into_iter().take_while(|&inst| inst != self.store) {
            module.move_to(inst, Position::Before(self.branch));
        }
        let new = module.before(self.load).value(Op::Binary(self.operator), &self.operands, None);
        if let Some(old) = module.result(self.load) {
            module.replace_uses(old, new);
            module.move_name(old, new);
        }
        let condition = module.operand(self.branch, 0);
        let variable = module.def(module.operand(self.load, 0));
        for inst in [self.load, self.branch].into_iter().chain(variable) {
            module.remove(inst);
        }
        module.remove_if_unused(condition);
    }
}

/// Whether it is a function's variable with no name, and with no uses but two stores and a load.
fn is_temporary(module: &Module, pointer: Value) -> bool {
    module.use_count(pointer) == 3
        && module.def(pointer).is_some_and(|def| module.op(def) == Op::Var)
        && !module.is_global(pointer)
        && module.name(pointer).is_none()
}

/// The store to a variable that comes just before the `exit` of a block.
fn final_store(module: &Module, block: Block, variable: Value) -> Option<Store> {
    let exit = module.terminator(block).filter(|&it| module.op(it) == Op::Exit)?;
    module.view::<Store>(module.previous(exit)?).filter(|store| store.pointer == variable)
}

/// Whether an instruction may run even where the left operand would have skipped it. That one may be
/// there to keep an index or a texel in range.
fn is_harmless(module: &Module, inst: Inst) -> bool {
    let are_constant = |indices: &[Value]| indices.iter().all(|&it| module.is_constant(it));
    match module.op(inst) {
        Op::If | Op::Exit => true,
        Op::Store => is_set_by_a_branch(module, inst),
        Op::Access => module.view::<Access>(inst).is_some_and(|it| are_constant(&it.indices)),
        Op::Load => {
            let (variable, indices) = module.access_path(module.operands(inst)[0]);
            let is_sized = |ty| module.is_constructible(ty);
            are_constant(&indices) && module.target(variable).is_some_and(|to| is_sized(to.pointee))
        }
        Op::Builtin(function) if function.family().is_texture() => false,
        op => op.effects() == Effects::Pure,
    }
}

/// Whether a store sets a variable that is declared for the `if` around it alone.
fn is_set_by_a_branch(module: &Module, store: Inst) -> bool {
    let variable = module.operands(store)[0];
    let before_branch = module.owner(module.block_of(store)).and_then(|it| module.previous(it));
    before_branch.is_some()
        && before_branch == module.def(variable)
        && is_temporary(module, variable)
}
