use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

/// Puts each struct and array value in a `let` before it is used.
///
/// HLSL allows a struct or array literal only as the initializer of a declaration. Users in one
/// block share a `let`, and the order of loads, stores and calls never changes. At module scope
/// the initializers of variables are promoted, with nested structs split out. One that is all zero
/// stays, since DXC fails to fold the split form. The idea is Tint's.
///
/// ```wgsl
/// return only(array<u32, 1>(4u));
/// ```
///
/// becomes
///
/// ```wgsl
/// let v = array<u32, 1>(4u);
/// return only(v);
/// ```
#[pass(allows(any), adds(ModuleScopeLets), ensures(literals_only_initialize))]
pub fn promote_initializers(module: &mut Module) {
    let mut lets = FxHashMap::default();
    for Use { inst, index } in in_program_order(module, aggregate_operands(module)) {
        let (block, is_global) = (module.block_of(inst), module.function_of(inst).is_none());
        module.wrap_operand(inst, index, |b, value| {
            if is_global {
                return promote_global(b, &mut lets, value);
            }
            *lets.entry((block, b.unnamed_constant(value))).or_insert_with(|| declare(b, value))
        });
    }
}

/// The operands to promote.
fn aggregate_operands(module: &Module) -> Vec<Use> {
    let mut found = Vec::new();
    let is_aggregate = |ty: Type| ty.as_lanes().is_none() && module.is_aggregate(ty);
    for value in module.used_values().filter(|&value| is_aggregate(module.ty(value))) {
        let uses = module.uses(value).into_iter();
        found.extend(uses.filter(|user| needs_let(module, value, user.inst)));
    }
    found
}

fn needs_let(module: &Module, aggregate: Value, user: Inst) -> bool {
    let is_global = module.block_of(user) == module.root();
    let initializes = module.op(user) == Op::Var;
    if module.op(user) == Op::Let {
        return false;
    }
    // In a function a variable takes a literal as it is. At module scope nothing else is written.
    if initializes != is_global {
        return false;
    }
    if let Some(def) = module.def(aggregate) {
        return module.op(def) != Op::Let;
    }
    if is_global && module.is_zero(aggregate) {
        return false;
    }
    module.is_constant(aggregate)
}

/// The first user in a block gets the `let`, and the first of all gets the name.
fn in_program_order(module: &Module, mut operands: Vec<Use>) -> Vec<Use> {
    if operands.len() < 2 {
        return operands;
    }
    let functions = BTreeSet::from_iter(operands.iter().map(|it| module.function_of(it.inst)));
    let blocks = functions.into_iter().map(|it| it.map_or(module.root(), |it| module.body(it)));
    let mut ranks = Table::<Inst, u32>::new();
    let insts = blocks.flat_map(|block| module.walk(block));
    for (rank, inst) in (0..).zip(insts) {
        ranks[inst] = rank;
    }
    operands.sort_by_key(|operand| (ranks[operand.inst], operand.index));
    operands
}

fn declare(b: &Builder<'_>, value: Value) -> Value {
    let declared = b.let_("", value);
    b.move_name(value, declared);
    declared
}

/// Types nest only so deep, which bounds the recursion.
fn promote_global(
    b: &Builder<'_>,
    lets: &mut FxHashMap<(Block, Value), Value>,
    value: Value,
) -> Value {
    let key = (b.root(), b.unnamed_constant(value));
    if let Some(&declared) = lets.get(&key) {
        return declared;
    }
    let is_struct = |value| b.type_kind(b.ty(value)) == TypeKind::Struct;
    let literal = match b.as_constant(value) {
        Some(Constant::Composite(mut members)) if is_struct(value) => {
            for member in
                members.iter_mut().filter(|member| is_struct(**member) && !b.is_zero(**member))
            {
                *member = promote_global(b, lets, *member);
            }
            b.construct(b.ty(value), members)
        }
        _ => value,
    };
    *lets.entry(key).or_insert(declare(b, literal))
}

/// An override expression may hold a literal anywhere, since no HLSL is written for it.
fn literals_only_initialize(module: &Module) -> PassResult {
    for Use { inst, index } in aggregate_operands(module) {
        let value = module.operands(inst)[index];
        let is_literal = module.is_constant(value) || module.def_as::<Construct>(value).is_some();
        if is_literal && !matches!(module.op(inst), Op::Var | Op::Construct) {
            return Err(module
                .diagnose(inst, "a struct or array literal is an operand here")
                .into());
        }
    }
    Ok(())
}
