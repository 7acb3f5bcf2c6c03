use shaderpass::internals::Family;
use shaderpass::prelude::*;

/// How many early returns of one entry point are put off.
const MOST: usize = 16;

/// Has the invocations of a compute shader that would return before a barrier go on without writing.
///
/// GPUs let a barrier ignore the invocations that have ended, and Vulkan shaders rely on that. WGSL
/// does not allow it. A shader with subgroup operations is left alone, since they would see more
/// invocations.
///
/// ```wgsl
/// if id >= count { return; }
/// tile[lane] = items[id];
/// workgroupBarrier();
/// ```
///
/// becomes
///
/// ```wgsl
/// has_returned |= id >= count;
/// if !has_returned { tile[lane] = items[id]; }
/// workgroupBarrier();
/// ```
#[pass]
pub fn defer_returns(module: &mut Module) {
    let is_collective = |it: &Module, inst| matches!(it.op(inst), Op::Builtin(it) if it.family() == Family::Subgroup);
    if !module.find_where(is_collective).is_empty() {
        return;
    }
    let (mut flag, mut changed) = (None, Vec::new());
    for entry in module.entry_points_of(Stage::Compute) {
        for _ in 0..MOST {
            let Some((branch, leaves_if)) = early_return(module, entry) else { break };
            let flag = *flag.get_or_insert_with(|| {
                module.add_global("has_returned", AddressSpace::Private, Type::BOOL)
            });
            module
                .remark(branch.inst, "those that return here go on without writing, for a barrier");
            flatten(module, branch, leaves_if, flag);
            changed.push(entry);
        }
    }
    let Some(flag) = flag else { return };
    for function in module.analysis::<CallGraph>().reachable_from(changed) {
        let body = module.walk(module.body(function));
        for write in body.filter(|&inst| is_seen_by_others(module, inst)).collect::<Vec<_>>() {
            guard(&module.before(write), write, flag);
        }
    }
}

/// The first `if` that ends some invocations before a barrier, and the condition on which it does.
fn early_return(module: &Module, entry: Function) -> Option<(If, bool)> {
    let reached = module.analysis::<CallGraph>().reachable_from([entry]);
    let mut barriers = Uniformity::violations(module);
    barriers.retain(|it| it.rule().filter_name().is_none());
    barriers
        .iter()
        .find(|it| module.function_of(it.trigger()).is_some_and(|it| reached.contains(&it)))?;
    let uniformity = module.analysis::<Uniformity>();
    let always_runs = |owner| module.op(owner) == Op::Switch && module.blocks(owner).len() == 1;
    let branches = module.walk(module.body(entry)).filter_map(|inst| module.view::<If>(inst));
    branches.filter(|it| module.owners(it.inst).all(always_runs)).find_map(|branch| {
        let leaves_if = ends_quietly(module, branch.then);
        let leaves = leaves_if || ends_quietly(module, branch.otherwise);
        (leaves && !uniformity.is_uniform(branch.condition)).then_some((branch, leaves_if))
    })
}

/// Whether control goes from the start of a block to the end of the function, and does nothing.
fn ends_quietly(module: &Module, block: Block) -> bool {
    let mut next = module.walk(block).next();
    while let Some(inst) = next {
        let left = match module.op(inst) {
            Op::Return => return true,
            Op::Exit => module.owner(module.block_of(inst)),
            Op::Break => module.break_target(inst),
            Op::Store if !is_seen_by_others(module, inst) => Some(inst),
            op => (op.effects() != Effects::Writes).then_some(inst),
        };
        next = left.filter(|&it| module.op(it) != Op::Loop).and_then(|it| module.next(it));
    }
    false
}

fn flatten(module: &mut Module, branch: If, leaves_if: bool, flag: Value) {
    let b = module.before(branch.inst);
    let leaves = if leaves_if { branch.condition } else { b.not(branch.condition) };
    b.store(flag, b.or(b.load(flag), leaves));
    let stays = if leaves_if { branch.otherwise } else { branch.then };
    let jumps = b.terminator(stays).is_some_and(|end| b.op(end) != Op::Exit);
    for inst in b.insts(stays).into_iter().filter(|&inst| b.op(inst) != Op::Exit) {
        b.move_to(inst, Position::Before(branch.inst));
    }
    while jumps && let Some(unreached) = b.next(branch.inst) {
        b.remove(unreached);
    }
    b.remove(branch.inst);
}

fn is_seen_by_others(module: &Module, inst: Inst) -> bool {
    match module.op(inst) {
        Op::Store => module
            .target(module.operands(inst)[0])
            .is_some_and(|to| matches!(to.space, AddressSpace::Storage | AddressSpace::Workgroup)),
        Op::Builtin(function) => {
            function.effects() == Effects::Writes
                && !matches!(
                    function.family(),
                    Family::Barrier | Family::Fence | Family::UniformLoad
                )
        }
        op => matches!(op, Op::DebugPrintf(_)),
    }
}

fn guard(b: &Builder<'_>, write: Inst, flag: Value) {
    let result = b.result(write).filter(|&it| b.use_count(it) > 0);
    let kept = result.map(|old| (old, b.zeroed_var("", b.ty(old))));
    let branch = b.if_then(b.not(b.load(flag)), || {});
    if let Some((old, variable)) = kept {
        b.replace_uses(old, b.load(variable));
    }
    b.move_to(write, Position::Start(b.blocks(branch)[0]));
    if let Some((old, variable)) = kept {
        b.at(Position::After(write), || b.store(variable, old));
    }
}
