use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

/// Replaces overrides by constants, and evaluates all that is computed from them at module scope.
///
/// An override that is used, and has neither a value nor a default, is an error that names it.
#[pass(allows(any), changes_behavior)]
pub fn substitute_overrides(
    module: &mut Module,
    /// The value of each override, by its name or its `@id`. For a `bool`, 0 is false.
    #[option(default)]
    values: BTreeMap<String, f64>,
    /// Whether the overrides that are given no value stay overrides.
    #[option(default)]
    keep_others: bool,
) -> PassResult {
    let given = given_constants(module, &values)?;
    // For each value that is still not known, the declaration that it waits for.
    let mut waiting = FxHashMap::<Value, Inst>::default();
    // Only an integer can be a length, a workgroup size or an index.
    let mut may_misfit = false;
    for inst in module.insts(module.root()) {
        if module.op(inst) == Op::Var {
            continue;
        }
        let Some(result) = module.result(inst) else { continue };
        let constant = match module.view::<Override>(inst) {
            Some(Override { default, .. }) => given
                .get(&result)
                .copied()
                .or(default.filter(|&value| !keep_others && module.is_constant(value))),
            None => module.evaluate(inst),
        };
        if let Some(constant) = constant {
            may_misfit |= module.ty(result).scalar().is_some_and(Scalar::is_integer);
            module.replace_uses(result, constant);
            module.remove(inst);
        } else {
            let cause =
                module.operands(inst).iter().find_map(|operand| waiting.get(operand)).copied();
            waiting.insert(result, cause.unwrap_or(inst));
        }
    }
    let check =
        |module: &Module| if may_misfit { module.validate().map_err(misfit) } else { Ok(()) };
    if keep_others || waiting.is_empty() {
        return check(module);
    }
    if let Some(&cause) = needed_values(module).iter().find_map(|value| waiting.get(value)) {
        let message = match module.view::<Override>(cause) {
            Some(unset) => {
                format!("the override `{}` needs a value", module.override_key(unset.result))
            }
            None => "this cannot be evaluated with the values of the overrides".to_owned(),
        };
        return Err(shaderpass::Diagnostic::new(message)
            .at(module.source(), module.origin(cause), "")
            .into());
    }
    for inst in module.insts(module.root()) {
        if module.op(inst) != Op::Var {
            module.remove(inst);
        }
    }
    check(module)
}

/// Such as an array of no elements, which is the fault of the values and not of this pass.
fn misfit(fault: shaderpass::Diagnostic) -> PassError {
    fault.note("this follows from the values of the overrides").into()
}

fn given_constants(
    module: &mut Module,
    values: &BTreeMap<String, f64>,
) -> PassResult<FxHashMap<Value, Value>> {
    let mut given = FxHashMap::default();
    for (key, &number) in values {
        let target = module.find_override(key)?;
        let scalar = module.ty(target).scalar().unwrap_or(Scalar::Bool);
        let literal = Literal::from_number(scalar, number).ok_or_else(|| {
            PassError::new(format!(
                "the override `{key}` is a `{scalar}`, which cannot be {number}"
            ))
        })?;
        if given.insert(target, module.constant(literal)).is_some() {
            return Err(PassError::new(format!(
                "the override `{key}` is given by both its name and its id"
            )));
        }
    }
    Ok(given)
}

/// The values that an array's length or a workgroup size is.
pub(crate) fn sizes(module: &Module) -> Vec<Value> {
    let mut sizes = Vec::new();
    for function in module.functions() {
        sizes.extend(module.workgroup_size(function).into_iter().flatten());
    }
    let mut used = module.used_types();
    for ty in module.types().rev() {
        // A struct must be valid even if nothing uses it.
        if used[ty] || module.type_kind(ty) == TypeKind::Struct {
            for part in module.type_parts(ty) {
                used[part] = true;
            }
        }
    }
    for ty in module.types().filter(|&ty| used[ty]) {
        if let TypeKind::Array { length: ArrayLength::Override(value), .. }
        | TypeKind::BindingArray { length: ArrayLength::Override(value), .. } =
            module.type_kind(ty)
        {
            sizes.push(value);
        }
    }
    sizes
}

/// The values that something other than a module-scope expression needs.
fn needed_values(module: &Module) -> Vec<Value> {
    let mut needed = sizes(module);
    let users = module
        .find_all::<Inst>()
        .into_iter()
        .filter(|&inst| module.function_of(inst).is_some() || module.op(inst) == Op::Var);
    needed.extend(users.flat_map(|inst| module.operands(inst)));
    needed
}
