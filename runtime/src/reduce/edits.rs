//! Ways to make a module smaller. One may leave it invalid, and is then not taken.

use crate::arithmetic::Datum;
use crate::ir::{
    AddressSpace, Effects, Id, Inst, Io, Literal, Load, Module, Op, Position, Return, Scalar,
    Stage, Store, Value, Var,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// Removes an instruction, and gives its users a constant: zeros, or else odd numbers.
    Remove { with_zeros: bool },
    /// Replaces an instruction with blocks by the contents of one.
    Flatten(usize),
    /// Replaces a result by one of the operands.
    Bypass(usize),
    /// Replaces a load by the value that is stored there.
    Forward,
    /// Replaces the only call to a function by its body.
    Inline,
    /// Removes the entry point that a `return` ends.
    DropEntryPoint,
    /// Makes a result the only thing that the shader writes, so that all that follows it can go.
    Observe,
}

impl Edit {
    pub const IN_BULK: &[Self] =
        &[Self::DropEntryPoint, Self::Remove { with_zeros: false }, Self::Flatten(0)];
    pub const ALL: &[Self] = &[
        Self::DropEntryPoint,
        Self::Remove { with_zeros: false },
        Self::Remove { with_zeros: true },
        Self::Flatten(0),
        Self::Flatten(1),
        Self::Bypass(0),
        Self::Bypass(1),
        Self::Bypass(2),
        Self::Forward,
        Self::Inline,
    ];

    pub fn suits(self, module: &Module, inst: Inst) -> bool {
        let (op, result) = (module.op(inst), module.result(inst).map(|it| module.ty(it)));
        match self {
            Self::Remove { with_zeros } => {
                !op.is_terminator() && result.map_or(!with_zeros, |ty| module.is_constructible(ty))
            }
            Self::Flatten(index) => module.child_blocks(inst).nth(index).is_some(),
            Self::Bypass(index) => {
                module.operands(inst).get(index).is_some_and(|&it| Some(module.ty(it)) == result)
            }
            Self::Forward => op == Op::Load,
            Self::Inline => matches!(op, Op::Call(callee) if module.calls_to(callee).len() == 1),
            Self::DropEntryPoint => module.function_of(inst).is_some_and(|function| {
                module.stage(function).is_some()
                    && module.terminator(module.body(function)) == Some(inst)
            }),
            Self::Observe => {
                result.is_some_and(|ty| ty.scalar().is_some()) && module.function_of(inst).is_some()
            }
        }
    }

    pub fn apply(self, module: &mut Module, inst: Inst) {
        if module.is_removed(inst) || !self.suits(module, inst) {
            return;
        }
        let replacement = match self {
            Self::Remove { with_zeros } => {
                module.result(inst).map(|result| filler(module, result, with_zeros))
            }
            Self::Flatten(index) => {
                for each in module.insts(module.blocks(inst)[index]) {
                    if !module.op(each).is_terminator() {
                        module.move_to(each, Position::Before(inst));
                    }
                }
                None
            }
            Self::Bypass(index) => Some(module.operands(inst)[index]),
            Self::Forward => module.view(inst).and_then(|load| stored_value(module, load)),
            Self::Inline => return drop(module.inline_call(inst)),
            Self::DropEntryPoint => {
                if let Some(entry) = module.function_of(inst) {
                    module.remove_function(entry);
                }
                return;
            }
            Self::Observe => return observe(module, inst),
        };
        match module.result(inst).zip(replacement) {
            Some((old, new)) => module.replace_uses(old, new),
            None if module.result(inst).is_some() => return,
            None => {}
        }
        module.remove(inst);
    }
}

/// What an edit must lower. A parameter counts too.
pub fn weight(module: &Module) -> usize {
    module.inst_count()
        + module.function_iter().map(|it| module.param_slice(it).len()).sum::<usize>()
}

/// Distinct numbers keep a difference alive where zeros would hide it. Integers stay small, for
/// they may be indices.
fn filler(module: &mut Module, like: Value, with_zeros: bool) -> Value {
    let (ty, mut salt) = (module.ty(like), like.index());
    if with_zeros || module.size_of(ty) > 256 {
        return module.zero(ty);
    }
    let datum = Datum::build(module, ty, &mut |scalar| {
        salt += 3;
        let number = if scalar.is_float() {
            [0.75, 1.5, 0.25, 2.5, 0.5][salt % 5]
        } else {
            (1 + salt % 2) as f64
        };
        Literal::from_number(scalar, number).unwrap_or(Literal::zero(scalar))
    });
    module.intern_datum(ty, &datum).unwrap_or_else(|| module.zero(ty))
}

/// The value of the last store before a load to the same place, or else the initializer.
fn stored_value(module: &Module, load: Load) -> Option<Value> {
    let (place, body) =
        (module.access_path(load.pointer), module.body(module.function_of(load.inst)?));
    let earlier = module.walk(body).take_while(|&inst| inst != load.inst);
    let stores = earlier.filter_map(|inst| module.view::<Store>(inst));
    let stored = stores.filter(|store| module.access_path(store.pointer) == place).last();
    stored.map(|store| store.value).or_else(|| module.def_as::<Var>(load.pointer)?.initializer)
}

fn observe(module: &mut Module, inst: Inst) {
    let Some(value) = module.result(inst) else { return };
    let is_visible = |module: &Module, other| {
        let first = module.operands(other).first();
        let is_shared = |&it: &Value| {
            module
                .target(it)
                .is_none_or(|to| matches!(to.space, AddressSpace::Storage | AddressSpace::Output))
        };
        matches!(module.op(other), Op::Store | Op::Builtin(_))
            && module.result(other).is_none()
            && first.is_some_and(is_shared)
    };
    let writes: Vec<_> = module.walk_all().filter(|&other| is_visible(module, other)).collect();
    for write in writes {
        module.remove(write);
    }
    for entry in module.entry_points() {
        let Some(ty) = module.result_type(entry) else { continue };
        for exit in module.returns(entry) {
            match module.stage(entry) {
                Some(Stage::Vertex) => module.wrap_operand(exit, 0, |b, _| b.zero(ty)),
                _ => module.remove_operand(exit, 0),
            }
        }
        if module.stage(entry) != Some(Stage::Vertex) {
            module.set_result(entry, None, Io::NONE);
        }
    }
    let b = module.after(inst);
    let is_bool = b.ty(value).scalar() == Some(Scalar::Bool);
    let value = if is_bool { b.convert(value, Scalar::U32) } else { value };
    b.store(b.add_resource("observed", 0, b.ty(value)), value);
}

/// Removes what nothing uses. A library keeps the functions that do something.
pub fn drop_unused(module: &mut Module) {
    let mut roots = module.entry_points();
    if roots.is_empty() {
        let is_idle = |module: &Module, function| {
            let only =
                module.blocks[module.body(function)].first.and_then(|it| module.view::<Return>(it));
            only.is_some() && module.function_iter().nth(1).is_some()
        };
        roots.extend(module.function_iter().filter(|&function| !is_idle(module, function)));
        roots.extend(module.function_iter().take(usize::from(roots.is_empty())));
    }
    module.keep_functions_reached_from(roots);
    let is_unused =
        |module: &Module, value| module.use_count(value) == 0 && !module.pinned.contains(&value);
    for inst in module.walk_all().collect::<Vec<_>>().into_iter().rev() {
        let has_no_effect = module.op(inst).effects() != Effects::Writes;
        if has_no_effect && module.result(inst).is_some_and(|it| is_unused(module, it)) {
            module.remove(inst);
        }
    }
    for param in module.functions().into_iter().flat_map(|it| module.params(it)).collect::<Vec<_>>()
    {
        if is_unused(module, param) {
            module.remove_param(param);
        }
    }
}
