use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass::prelude::*;

use crate::safety::define_arithmetic::define;
use crate::safety::range::Ranges;
use crate::specialize::substitute_overrides::sizes;

/// Brings overrides, and what the root block computes from them, within what SPIR-V's
/// specialization constants can say.
///
/// Each override gets an id and a constant default, and a remark says so where it had none. One
/// whose default is computed from others follows those, and so cannot have an id.
///
/// SPIR-V computes only integers and truth values ahead of time. The rest moves into the functions
/// that use it, which is an error for an array's length or a workgroup size.
#[pass(allows(any), changes_behavior)]
pub fn prepare_spec_constants(module: &mut Module) -> PassResult {
    settle_overrides(module)?;
    let root = module.insts(module.root());
    module.rewrite_each(root, |b, inst: Inst| with_simpler_operators(b, inst));

    let mut late = FxHashSet::default();
    let mut moved = Vec::new();
    for inst in module.insts(module.root()) {
        let Some(result) = module.result(inst) else { continue };
        let needs_late = module.operands(inst).iter().any(|operand| late.contains(operand));
        if needs_late || !is_specializable(module, inst) {
            late.insert(result);
            moved.push(inst);
        }
    }
    for size in sizes(module) {
        if let (true, Some(def)) = (late.contains(&size), module.def(size)) {
            let message = "SPIR-V cannot compute this length or workgroup size from overrides";
            return Err(module.diagnose(def, message).note("give the overrides values").into());
        }
    }
    let (vars, expressions): (Vec<_>, Vec<_>) =
        moved.into_iter().partition(|&inst| module.op(inst) == Op::Var);
    initialize_in_entry_points(module, &vars);
    let mut copies = Vec::new();
    // Backwards, so that each goes before those that use it.
    for &inst in expressions.iter().rev() {
        move_into_functions(module, inst, &mut copies);
    }
    // What we would have evaluated is now up to the target.
    let ranges = module.analysis::<Ranges>();
    module.rewrite_each(copies, |b, inst: Inst| define(b, &ranges, inst));
    Ok(())
}

fn settle_overrides(module: &mut Module) -> PassResult {
    let overrides = module.find_all::<Override>();
    let taken: FxHashSet<_> =
        overrides.iter().filter_map(|it| module.attributes(it.result).override_id()).collect();
    let mut free_ids = (0..).filter(|id| !taken.contains(id));
    for Override { inst, result, .. } in overrides {
        let (key, id) = (module.override_key(result), module.attributes(result).override_id());
        match module.operands(inst).first().copied() {
            Some(default) if module.is_constant(default) => {}
            Some(_) if id.is_some() => {
                let message = format!(
                    "the override `{key}` has an id and a default that depends on other overrides, \
                     but a specialization constant's default is a number"
                );
                return Err(module.diagnose(inst, message).note("give it a value").into());
            }
            Some(default) => {
                module.remark(inst, format!("`{key}` follows other overrides, and cannot be set"));
                module.replace_uses(result, default);
                module.remove(inst);
                continue;
            }
            None => {
                // Zero would be no length and no workgroup size.
                let ty = module.ty(result);
                let number = i32::from(is_integer(ty));
                let b = module.before(inst);
                let default = if is_integer(ty) { b.literal(ty, number) } else { b.zero(ty) };
                module.push_operand(inst, default);
                module.remark(inst, format!("`{key}` has no default, and is {number} unless set"));
            }
        }
        if id.is_none()
            && let Some(free) = free_ids.next()
        {
            module.edit_attributes(result, |attributes| attributes.set_override_id(free));
            module.remark(inst, format!("`{key}` has no id, and gets the id {free}"));
        }
    }
    Ok(())
}

/// The integer builtins that lengths are often made of, and the remainder, which Vulkan leaves
/// undefined for a negative number.
fn with_simpler_operators(b: &Builder<'_>, inst: Inst) -> Option<Value> {
    let ty = b.ty(b.result(inst)?);
    if !is_integer(ty) {
        return None;
    }
    let is_signed = ty.scalar()?.is_signed();
    let min = |x, y| b.select(x, y, b.lt(y, x));
    let max = |x, y| b.select(x, y, b.gt(y, x));
    Some(match (b.op(inst), &b.operands(inst)[..]) {
        (Op::Builtin(BuiltinFn::Min), &[x, y]) => min(x, y),
        (Op::Builtin(BuiltinFn::Max), &[x, y]) => max(x, y),
        (Op::Builtin(BuiltinFn::Clamp), &[x, low, high]) => min(max(x, low), high),
        (Op::Builtin(BuiltinFn::Abs), &[x]) if is_signed => max(x, b.neg(x)),
        (Op::Binary(BinaryOp::Rem), &[x, y]) if is_signed => b.sub(x, b.mul(b.div(x, y), y)),
        _ => return None,
    })
}

/// Whether an instruction is a declaration, an `OpSpecConstantOp` or an `OpSpecConstantComposite`.
fn is_specializable(module: &Module, inst: Inst) -> bool {
    let Some(ty) = module.result(inst).map(|result| module.ty(result)) else { return false };
    let operands = module.operands(inst);
    let all =
        |test: &dyn Fn(Type) -> bool| test(ty) && operands.iter().all(|&it| test(module.ty(it)));
    let lanes = |ty: Type| ty.as_lanes().map(|(_, lanes)| lanes);
    let is_like_result =
        |other: Type| lanes(other) == lanes(ty) && other.scalar().is_some_and(|it| !it.is_float());
    match module.op(inst) {
        Op::Var | Op::Override | Op::Let | Op::Swizzle(_) => true,
        Op::Unary(_) | Op::Binary(_) | Op::Builtin(BuiltinFn::Select) => all(&is_like_result),
        Op::Convert | Op::Bitcast => {
            all(&is_like_result) && all(&|ty| ty.scalar().is_some_and(|it| it.size() == 4))
        }
        Op::Construct => !ty.is_vector() || operands.iter().all(|&it| module.ty(it).is_scalar()),
        Op::Access => operands[1..].iter().all(|&index| module.is_constant(index)),
        _ => false,
    }
}

/// Makes the initializers of these variables stores at the top of each entry point that uses them.
fn initialize_in_entry_points(module: &mut Module, vars: &[Inst]) {
    let mut initializers = FxHashMap::default();
    for &inst in vars {
        if let Some(Var { result, initializer: Some(value), .. }) = module.view(inst) {
            initializers.insert(result, value);
            let zero = module.zero(module.ty(value));
            module.set_operand(inst, 0, zero);
        }
    }
    let users = module.globals_used_by_entry_points(|_, var| initializers.contains_key(&var));
    for (entry, used) in users {
        let b = module.at_start(entry);
        for var in used {
            b.store(var, initializers[&var]);
        }
    }
}

/// Replaces an instruction of the root block by a copy at the top of each function that uses it.
fn move_into_functions(module: &mut Module, inst: Inst, copies: &mut Vec<Inst>) {
    let Some(result) = module.result(inst) else { return };
    let (op, operands) = (module.op(inst), module.operands(inst).to_vec());
    let (ty, origin) = (module.ty(result), module.origin(inst));
    let mut own = FxHashMap::default();
    for user in module.uses(result) {
        let Some(function) = module.function_of(user.inst) else { continue };
        let copy = *own.entry(function).or_insert_with(|| {
            let copy = module.at_start(function).with_origin(origin).value(op, &operands, Some(ty));
            module.copy_precision(result, copy);
            copies.extend(module.def(copy));
            copy
        });
        module.set_operand(user.inst, user.index, copy);
    }
    module.remove(inst);
}

fn is_integer(ty: Type) -> bool {
    ty.is_scalar() && ty.scalar().is_some_and(Scalar::is_integer)
}
