use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

use super::memory::{Cell, Path, is_own, is_private};

/// How many facts about one variable are remembered.
const WINDOW: usize = 32;

/// The most parts that a value is put together from.
const MOST_PARTS: u32 = 16;

/// Replaces a load by the value that was last stored there, or last loaded from there.
///
/// It follows parts of variables, and looks into branches and loops and past them. It applies to
/// function and private variables and to read-only memory, which no other invocation can change.
/// An aliased buffer is not read-only, since another view may write it.
/// `eliminate_dead_code` then removes the stores that nothing reads.
///
/// ```wgsl
/// var v = vec2f(x, y);
/// v.y = 1.0;
/// return v;
/// ```
///
/// then returns `vec2f(vec2f(x, y).x, 1.0)`.
#[pass(allows(any))]
pub fn forward_stores(module: &mut Module, calls: &CallGraph) {
    let mut writes_private = Table::<Function, bool>::new();
    for &function in calls.callees_first() {
        let writes =
            |inst| module.view::<Store>(inst).is_some_and(|it| is_private(module, it.pointer));
        writes_private[function] =
            calls.callees(function).iter().any(|&callee| writes_private[callee])
                || module.walk(module.body(function)).any(writes);
    }
    for function in module.functions() {
        let mut walk =
            Walk { writes_private: &writes_private, facts: Facts::default(), open: Vec::new() };
        if module.stage(function).is_some() {
            for var in privates_named_by(module, function) {
                walk.declare(module, var);
            }
        }
        walk.function(module, function);
    }
}

/// The private variables that a function's own instructions use, each once.
fn privates_named_by(module: &Module, function: Function) -> Vec<Var> {
    let operands = module.walk(module.body(function)).flat_map(|inst| module.operands(inst));
    let privates = BTreeSet::from_iter(operands.filter(|&&operand| is_private(module, operand)));
    privates.into_iter().filter_map(|&pointer| module.def_as(pointer)).collect()
}

/// Whether nothing but this invocation's own stores can change a variable.
fn is_steady(module: &Module, var: Value) -> bool {
    let Attributes { volatile, aliased, precise, .. } = module.attributes(var);
    let is_read_only = module.target(var).is_some_and(|to| !to.access.writes());
    // What flows through a precise variable must go on doing so.
    !precise && (is_own(module, var) || is_read_only && !volatile && !aliased)
}

/// What is known of one variable: the value at each path, or that there is none. Later ones win.
type Known = Vec<(Path, Option<Value>)>;

/// What is known at one point, with what it takes to go back to an earlier one.
#[derive(Default)]
struct Facts {
    known: FxHashMap<Value, Known>,
    /// The private variables of which something may be known.
    privates: Vec<Value>,
    undo: Vec<(Value, Known)>,
}

impl Facts {
    fn record(
        &mut self,
        module: &Module,
        Cell { var, path, is_exact }: Cell,
        value: Option<Value>,
    ) {
        let known = self.known.entry(var).or_default();
        self.undo.push((var, known.clone()));
        if known.is_empty() && is_private(module, var) {
            self.privates.push(var);
        }
        known.retain(|(old, _)| !old.starts_with(&path));
        if known.len() >= WINDOW {
            known.clear();
        }
        known.push((path, if is_exact { value } else { None }));
    }

    fn forget(&mut self, module: &Module, write: &Write) {
        match write {
            Write::Cell(cell) => self.record(module, cell.clone(), None),
            Write::AnyPrivate => {
                for var in std::mem::take(&mut self.privates) {
                    self.undo.extend(self.known.remove(&var).map(|known| (var, known)));
                }
            }
        }
    }

    fn go_back(&mut self, module: &Module, mark: usize) {
        for (var, known) in self.undo.drain(mark..).rev() {
            let was_listed = self.known.insert(var, known).is_some_and(|newer| !newer.is_empty());
            if !was_listed && is_private(module, var) {
                self.privates.push(var);
            }
        }
    }
}

/// A value that can be had without a load.
enum Recipe {
    Part(Value, Path),
    Whole(Type, Vec<Recipe>),
}

impl Recipe {
    fn find(module: &Module, known: &Known, path: &[u32], ty: Type) -> Option<Self> {
        let (latest, value) =
            known.iter().rfind(|(at, _)| path.starts_with(at) || at.starts_with(path))?;
        if let Some(rest) = path.strip_prefix(&latest[..]) {
            return Some(Self::Part((*value)?, rest.into()));
        }
        let part = |index| {
            let path: Path = path.iter().copied().chain([index]).collect();
            Self::find(module, known, &path, module.element_type(ty, index)?)
        };
        let count = module.element_count(ty).filter(|&count| count <= MOST_PARTS)?;
        Some(Self::Whole(ty, (0..count).map(part).collect::<Option<_>>()?))
    }

    fn build(&self, b: &Builder<'_>) -> Value {
        match self {
            Self::Part(value, path) => b.access(*value, path.iter().copied()),
            Self::Whole(ty, parts) => b.construct(*ty, parts.iter().map(|part| part.build(b))),
        }
    }
}

enum Write {
    Cell(Cell),
    AnyPrivate,
}

struct Walk<'a> {
    writes_private: &'a Table<Function, bool>,
    facts: Facts,
    /// The instructions whose blocks it is in, each with the mark to go back to for each block.
    open: Vec<(Inst, usize)>,
}

impl Walk<'_> {
    fn function(&mut self, module: &mut Module, function: Function) {
        for inst in module.walk(module.body(function)).collect::<Vec<_>>() {
            if let Some(load) = module.view(inst) {
                self.load(module, load);
            } else if let Some(var) = module.view(inst) {
                self.declare(module, var);
            }
            match module.op(inst) {
                Op::Store | Op::Call(_) => {
                    let stored = module.view::<Store>(inst).map(|store| store.value);
                    for write in self.writes(module, inst) {
                        match write {
                            Write::Cell(cell) => self.facts.record(module, cell, stored),
                            any => self.facts.forget(module, &any),
                        }
                    }
                }
                op if op.is_control() => {
                    if op == Op::Loop {
                        self.forget_writes_in(module, inst);
                    }
                    self.open.push((inst, self.facts.undo.len()));
                }
                op if op.is_terminator() => self.leave(module, module.block_of(inst)),
                _ => {}
            }
        }
    }

    fn leave(&mut self, module: &Module, block: Block) {
        let Some(&(owner, mark)) = self.open.last() else { return };
        self.facts.go_back(module, mark);
        if module.next_block(block).is_none() {
            self.open.pop();
            if module.op(owner) != Op::Loop {
                self.forget_writes_in(module, owner);
            }
        }
    }

    fn declare(&mut self, module: &mut Module, Var { result, initializer, .. }: Var) {
        let ty =
            module.target(result).map(|to| to.pointee).filter(|&ty| module.is_constructible(ty));
        let value = initializer.or_else(|| Some(module.zero(ty?)));
        self.facts.record(module, Cell::whole(result), value);
    }

    fn load(&mut self, module: &mut Module, Load { inst, result, pointer, .. }: Load) {
        let Some(cell) = Cell::of(module, pointer) else { return };
        if !cell.is_exact || !is_steady(module, cell.var) || module.is_precise(result) {
            return;
        }
        let known = self.facts.known.get(&cell.var);
        let Some(recipe) =
            known.and_then(|known| Recipe::find(module, known, &cell.path, module.ty(result)))
        else {
            return self.facts.record(module, cell, Some(result));
        };
        let value = recipe.build(&module.before(inst));
        module.substitute(result, value);
        module.move_name(result, value);
        module.remove(inst);
        module.remove_if_unused(pointer);
        if let Recipe::Whole(..) = recipe {
            self.facts.record(module, cell, Some(value));
        }
    }

    /// What a store or a call may change.
    fn writes(&self, module: &Module, inst: Inst) -> Vec<Write> {
        let (pointers, callee) = match module.op(inst) {
            Op::Store => (&module.operands(inst)[..1], None),
            Op::Call(callee) => (module.operands(inst), Some(callee)),
            _ => return Vec::new(),
        };
        let write = |&pointer: &Value| match Cell::of(module, pointer) {
            Some(cell) => Some(Write::Cell(cell)),
            None => is_private(module, pointer).then_some(Write::AnyPrivate),
        };
        let direct = pointers.iter().filter(|&&it| is_own(module, it)).filter_map(write);
        direct
            .chain(callee.filter(|&it| self.writes_private[it]).map(|_| Write::AnyPrivate))
            .collect()
    }

    fn forget_writes_in(&mut self, module: &Module, owner: Inst) {
        for inst in module.blocks(owner).into_iter().flat_map(|block| module.walk(block)) {
            for write in self.writes(module, inst) {
                self.facts.forget(module, &write);
            }
        }
    }
}
