//! Private variables that only hold a copy of an entry point's input.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{CallGraph, Dominance};
use crate::ir::{
    AddressSpace, Builtin, Function, Inst, IoField, Load, Module, Op, Store, Use, Value,
};

/// A private variable that entry points store a builtin input to, directly or through a conversion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputCopy {
    /// The variable.
    pub var: Value,
    /// Each entry point that stores to it, with the input that it stores.
    pub inputs: Vec<(Function, IoField)>,
}

impl InputCopy {
    /// The copies of these builtins, oldest variable first.
    pub fn find(module: &Module, builtins: &[Builtin]) -> Vec<Self> {
        let mut copies = BTreeMap::<_, Vec<_>>::new();
        for entry in module.entry_points() {
            for input in module.inputs(entry) {
                if input.io.builtin.is_some_and(|builtin| builtins.contains(&builtin)) {
                    for var in variables_given(module, &input) {
                        copies.entry(var).or_default().push((entry, input.clone()));
                    }
                }
            }
        }
        copies.into_iter().map(|(var, inputs)| Self { var, inputs }).collect()
    }
}

fn variables_given(module: &Module, input: &IoField) -> Vec<Value> {
    let is_private = |pointer| {
        module.is_global(pointer)
            && module.target(pointer).is_some_and(|to| to.space == AddressSpace::Private)
    };
    let mut variables = Vec::new();
    // Each value that is the input or, with a member's index, the struct that holds it.
    let mut carriers = Vec::from_iter(input.param.map(|param| (param, input.member)));
    while let Some((value, member)) = carriers.pop() {
        for Use { inst, .. } in module.uses(value) {
            match (module.op(inst), module.operands(inst), member) {
                (Op::Let | Op::Bitcast | Op::Convert, ..) => {
                    carriers.extend(module.result(inst).map(|result| (result, member)));
                }
                (Op::Access, &[_, index], Some(_)) if module.as_index(index) == member => {
                    carriers.extend(module.result(inst).map(|result| (result, None)));
                }
                (Op::Store, &[var, _], None) if is_private(var) => variables.push(var),
                _ => {}
            }
        }
    }
    variables
}

/// A private variable that each entry point sets once, before anything reads it. The value that
/// was stored can then stand for the variable.
#[derive(Clone, Debug)]
pub struct SetOnce {
    loads: Vec<Load>,
    stores: FxHashMap<Function, Inst>,
    readers: Vec<Function>,
}

impl SetOnce {
    /// Looks at all that is done with a variable. The error is an instruction that stands in the
    /// way, and a clause that says why, such as "it is stored to a second time here".
    pub fn of(module: &Module, var: Value) -> Result<Self, (Inst, String)> {
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for Use { inst, .. } in module.uses(var) {
            match (module.op(inst), module.result(inst)) {
                (Op::Access, Some(part)) => {
                    for user in module.uses(part) {
                        loads.push(as_load(module, user.inst)?);
                    }
                }
                (Op::Store, _) => stores.push(inst),
                _ => loads.push(as_load(module, inst)?),
            }
        }
        let calls = module.analysis::<CallGraph>();
        let readers = calls.reaching(loads.iter().filter_map(|load| module.function_of(load.inst)));
        let found =
            Self { loads, stores: one_for_each_entry_point(module, &calls, stores)?, readers };
        found.check_reads(module)?;
        Ok(found)
    }

    /// The loads of the variable, and of its parts.
    pub fn loads(&self) -> &[Load] {
        &self.loads
    }

    /// The functions that read the variable, or call one that does.
    pub fn readers(&self) -> &[Function] {
        &self.readers
    }

    /// What an entry point stores to the variable, as the module is now.
    pub fn value_in(&self, module: &Module, entry: Function) -> Option<Value> {
        Some(module.view::<Store>(*self.stores.get(&entry)?)?.value)
    }

    /// Checks that each entry point sets the variable before anything can read it.
    fn check_reads(&self, module: &Module) -> Result<(), (Inst, String)> {
        let dominance = module.analysis::<Dominance>();
        let calls = self.readers.iter().flat_map(|&reader| module.calls_to(reader));
        for read in self.loads.iter().map(|load| load.inst).chain(calls) {
            let Some(entry) = module.function_of(read).filter(|&it| module.stage(it).is_some())
            else {
                continue;
            };
            let reason = match self.stores.get(&entry) {
                Some(&store) if dominance.dominates(store, read) => continue,
                Some(_) => "this can read it before it is set".into(),
                None => {
                    format!("`{}` reads it here without setting it", module.function_name(entry))
                }
            };
            return Err((read, reason));
        }
        Ok(())
    }
}

/// A store in a function that never runs does not count.
fn one_for_each_entry_point(
    module: &Module,
    calls: &CallGraph,
    stores: Vec<Inst>,
) -> Result<FxHashMap<Function, Inst>, (Inst, String)> {
    let mut found = FxHashMap::default();
    for store in stores {
        let Some(function) = module.function_of(store) else { continue };
        let is_second = match module.stage(function) {
            Some(_) => found.insert(function, store).is_some(),
            None => !calls.stages(function).is_empty(),
        };
        if is_second {
            return Err((store, "it is stored to a second time here".into()));
        }
    }
    Ok(found)
}

fn as_load(module: &Module, user: Inst) -> Result<Load, (Inst, String)> {
    module.view(user).ok_or_else(|| match module.op(user) {
        Op::Store => (user, "part of it is stored to a second time here".into()),
        _ => (user, "a pointer to it is passed on here".into()),
    })
}
