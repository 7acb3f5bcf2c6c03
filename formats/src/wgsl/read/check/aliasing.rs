//! WGSL's alias analysis: a call may not give a function two ways to one variable, if it writes
//! through either.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::*;

/// What a function and its callees do to each pointer parameter, and to each variable.
type Effects = FxHashMap<Value, Touch>;

#[derive(Clone, Copy)]
struct Touch {
    writes: bool,
    /// An instruction that does it.
    inst: Inst,
}

/// The first call that breaks the rule.
pub fn check(module: &Module) -> Option<Diagnostic> {
    let takes_pointer = |&function: &Function| {
        module.params(function).iter().any(|&it| module.target(it).is_some())
    };
    let takers: Vec<_> = module.functions().into_iter().filter(takes_pointer).collect();
    if takers.is_empty() {
        return None;
    }
    let calls = module.analysis::<CallGraph>();
    // What any other function does cannot clash with a pointer argument.
    let watched: FxHashSet<_> = calls.reachable_from(takers).into_iter().collect();
    let mut analysis = Aliasing::new(module);
    for &function in calls.callees_first() {
        match analysis.summarize(function) {
            Ok(effects) if watched.contains(&function) => analysis.effects[function] = effects,
            Ok(_) => {}
            Err(error) => return Some(error),
        }
    }
    None
}

struct Aliasing<'a> {
    module: &'a Module,
    /// The variable or the parameter that each other pointer is derived from.
    roots: Table<Value, Option<Value>>,
    /// The module's variables whose address some call takes. No other can have an alias.
    passed: FxHashSet<Value>,
    effects: Table<Function, Effects>,
}

impl<'a> Aliasing<'a> {
    fn new(module: &'a Module) -> Self {
        let mut this = Self {
            module,
            roots: Table::new(),
            passed: FxHashSet::default(),
            effects: Table::new(),
        };
        for inst in module.functions().into_iter().flat_map(|it| module.walk(module.body(it))) {
            match (module.op(inst), module.result(inst)) {
                (Op::Access | Op::Let, Some(part)) if module.target(part).is_some() => {
                    this.roots[part] = Some(this.root(module.operands(inst)[0]));
                }
                (Op::Call(_), _) => {
                    for &argument in module.operands(inst) {
                        if module.target(argument).is_some()
                            && module.is_global(this.root(argument))
                        {
                            this.passed.insert(this.root(argument));
                        }
                    }
                }
                _ => {}
            }
        }
        this
    }

    fn root(&self, pointer: Value) -> Value {
        self.roots[pointer].unwrap_or(pointer)
    }

    /// Checks the calls of a function, whose callees have been summarized.
    fn summarize(&self, function: Function) -> Result<Effects, Diagnostic> {
        let module = self.module;
        let mut own = Effects::default();
        let mut callees = FxHashSet::default();
        for inst in module.walk(module.body(function)) {
            let writes = match module.op(inst) {
                Op::Load | Op::Builtin(BuiltinFn::AtomicLoad | BuiltinFn::WorkgroupUniformLoad) => {
                    false
                }
                Op::Store => true,
                Op::Builtin(builtin) if builtin.family() == Family::Atomic => true,
                Op::Call(callee) => {
                    self.call(inst, callee, &mut own)?;
                    callees.insert(callee);
                    continue;
                }
                _ => continue,
            };
            self.record(&mut own, self.root(module.operands(inst)[0]), Touch { writes, inst });
        }
        for callee in callees {
            for (&variable, &touch) in
                self.effects[callee].iter().filter(|(it, _)| self.passed.contains(it))
            {
                self.record(&mut own, variable, touch);
            }
        }
        Ok(own)
    }

    fn record(&self, effects: &mut Effects, root: Value, touch: Touch) {
        let is_parameter = self.module.def(root).is_none();
        if is_parameter || self.passed.contains(&root) {
            let known = effects.entry(root).or_insert(touch);
            if touch.writes && !known.writes {
                *known = touch;
            }
        }
    }

    fn call(&self, call: Inst, callee: Function, own: &mut Effects) -> Result<(), Diagnostic> {
        let (theirs, mut earlier) = (&self.effects[callee], Effects::default());
        for (parameter, &argument) in
            self.module.params(callee).iter().zip(self.module.operands(call))
        {
            let Some(&touch) = theirs.get(parameter) else { continue };
            let root = self.root(argument);
            let mut others = earlier.get(&root).into_iter().chain(theirs.get(&root));
            if let Some(&other) = others.find(|other| touch.writes || other.writes) {
                return Err(self.conflict(call, callee, root, [touch, other]));
            }
            earlier.insert(root, touch);
            self.record(own, root, touch);
        }
        Ok(())
    }

    fn conflict(
        &self,
        call: Inst,
        callee: Function,
        root: Value,
        touches: [Touch; 2],
    ) -> Diagnostic {
        let module = self.module;
        let (function, variable) =
            (module.function_name(callee), module.name(root).unwrap_or_default());
        let message = format!(
            "this call gives `{function}` two aliases of `{variable}`, and it writes through one"
        );
        let mut error = Diagnostic::new(message).at(module.source(), module.origin(call), "");
        for Touch { writes, inst } in touches {
            error = error.at(
                module.source(),
                module.origin(inst),
                if writes { "written here" } else { "read here" },
            );
        }
        error
    }
}
