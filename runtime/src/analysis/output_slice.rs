//! Which instructions can affect what a shader puts out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, CallGraph};
use crate::internals::Family;
use crate::ir::{AddressSpace, BuiltinFn, Effects, Function, Inst, Module, Op, Table, Value};

/// The instructions that can affect an entry point's result, a buffer, a texture or a `discard`.
///
/// It follows operands, calls, variables and branches backwards from those. It errs on the side of
/// "can": every store to a variable counts if any load of it does. Whether a loop ends is no output.
///
/// ```
/// # use shaderpass_runtime::{analysis::OutputSlice, prelude::*};
/// let module: Module = "sir 1
///     @fragment
///     fn paint(@location(0) %x: f32) -> @location(0) f32 {
///         %1: f32 = add %x, %x
///         %2: f32 = mul %x, %x
///         return %2
///     }".parse()?;
/// let slice = module.analysis::<OutputSlice>();
/// let operators = module.find_all::<Binary>();
/// assert!(!slice.contains(operators[0].inst) && slice.contains(operators[1].inst));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct OutputSlice(Table<Inst, bool>);

impl OutputSlice {
    /// Whether an instruction can affect an output. In a module without entry points, the results
    /// of the functions that nothing calls are outputs.
    pub fn contains(&self, inst: Inst) -> bool {
        self.0[inst]
    }
}

/// Something that an output can depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Inst(Inst),
    Value(Value),
    /// What a variable holds, or what a parameter points to.
    Contents(Value),
    /// Whether and how far a function runs.
    Running(Function),
    Result(Function),
}

#[diagnostic::do_not_recommend]
impl Analysis for OutputSlice {
    fn compute(module: &Module) -> Self {
        let calls = module.analysis::<CallGraph>();
        let mut tops = module.entry_points();
        if tops.is_empty() {
            tops.extend(module.function_iter().filter(|&it| calls.callers(it).is_empty()));
        }
        let mut links = Links::default();
        for function in calls.reachable_from(tops.iter().copied()) {
            for inst in module.walk(module.body(function)) {
                links.add(module, function, inst);
            }
        }
        let mut pending = std::mem::take(&mut links.outputs);
        pending.extend(
            tops.into_iter().filter(|&it| module.result_type(it).is_some()).map(Need::Result),
        );
        if !pending.is_empty() {
            pending.append(&mut links.barriers);
        }

        let mut slice = Table::new();
        let mut seen = FxHashSet::default();
        while let Some(need) = pending.pop() {
            if !seen.insert(need) {
                continue;
            }
            pending.extend(links.of.remove(&need).into_iter().flatten());
            match need {
                Need::Inst(inst) => {
                    slice[inst] = true;
                    pending.extend(module.owner(module.block_of(inst)).map(Need::Inst));
                    pending.extend(module.function_of(inst).map(Need::Running));
                    if !matches!(module.op(inst), Op::Call(_) | Op::Return) {
                        pending.extend(module.operands(inst).iter().copied().map(Need::Value));
                    }
                }
                Need::Value(value) => pending.extend(module.def(value).map(Need::Inst)),
                Need::Contents(_) | Need::Running(_) | Need::Result(_) => {}
            }
        }
        Self(slice)
    }
}

/// The dependences that are not those of an instruction on its operands and on what is around it.
#[derive(Default)]
struct Links {
    of: FxHashMap<Need, Vec<Need>>,
    outputs: Vec<Need>,
    barriers: Vec<Need>,
    /// For a pointer that is derived from a variable or a parameter: that one.
    bases: Table<Value, Option<Value>>,
}

impl Links {
    fn link(&mut self, from: Need, to: Need) {
        self.of.entry(from).or_default().push(to);
    }

    fn contents(&self, pointer: Value) -> Need {
        Need::Contents(self.bases[pointer].unwrap_or(pointer))
    }

    fn add(&mut self, module: &Module, function: Function, inst: Inst) {
        let (this, operands) = (Need::Inst(inst), module.operands(inst));
        let pointer = operands.first().copied().filter(|&it| module.target(it).is_some());
        match (module.op(inst), pointer) {
            (Op::Access | Op::Let, Some(pointer)) => {
                if let Some(result) = module.result(inst) {
                    self.bases[result] = self.bases[pointer].or(Some(pointer));
                }
            }
            (Op::Load, Some(pointer)) => self.link(this, self.contents(pointer)),
            (Op::Store, Some(pointer)) => self.add_write(module, inst, pointer),
            (Op::Builtin(builtin), _) => {
                let writes = builtin.effects() == Effects::Writes;
                match builtin.family() {
                    Family::Barrier | Family::Fence | Family::UniformLoad => {
                        self.barriers.push(this)
                    }
                    Family::Texel | Family::TextureAtomic if writes => self.outputs.push(this),
                    _ => {}
                }
                if let Some(pointer) = pointer {
                    self.link(this, self.contents(pointer));
                    if writes && builtin != BuiltinFn::AtomicLoad {
                        self.add_write(module, inst, pointer);
                    }
                }
            }
            (Op::Call(callee), _) => self.add_call(module, inst, callee),
            (Op::Discard | Op::DebugPrintf(_), _) => self.outputs.push(this),
            (Op::Return, _) => {
                self.link(Need::Running(function), this);
                for &value in operands {
                    self.link(Need::Result(function), this);
                    self.link(Need::Result(function), Need::Value(value));
                }
            }
            (op @ (Op::Break | Op::BreakIf | Op::Continue), _) => {
                let is_left = |owner| {
                    module.op(owner) == Op::Loop
                        || (module.op(owner), op) == (Op::Switch, Op::Break)
                };
                if let Some(target) = module.owners(inst).find(|&owner| is_left(owner)) {
                    self.link(Need::Inst(target), this);
                }
            }
            _ => {}
        }
    }

    fn add_write(&mut self, module: &Module, inst: Inst, pointer: Value) {
        match module.target(pointer).map(|to| to.space) {
            Some(AddressSpace::Storage | AddressSpace::Output) => {
                self.outputs.push(Need::Inst(inst))
            }
            _ => self.link(self.contents(pointer), Need::Inst(inst)),
        }
    }

    fn add_call(&mut self, module: &Module, call: Inst, callee: Function) {
        self.link(Need::Running(callee), Need::Inst(call));
        if let Some(result) = module.result(call) {
            self.link(Need::Value(result), Need::Result(callee));
        }
        for (&param, &arg) in module.param_slice(callee).iter().zip(module.operands(call)) {
            self.link(Need::Value(param), Need::Value(arg));
            if module.target(arg).is_some() {
                self.link(self.contents(param), self.contents(arg));
                self.link(self.contents(arg), self.contents(param));
            }
        }
    }
}
