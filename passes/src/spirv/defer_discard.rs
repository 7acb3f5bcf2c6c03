use shaderpass::prelude::*;

/// Makes `discard` set a flag, and discards at the end of the entry point.
///
/// In Vulkan 1.1 a discard ends the invocation, which breaks the derivatives of its neighbours. So
/// the invocation runs on, and the flag guards each of its writes to buffers and textures.
#[pass(allows(any))]
pub fn defer_discard(module: &mut Module) {
    let discards = module.find_all::<Discard>();
    if discards.is_empty() {
        return;
    }
    let calls = module.analysis::<CallGraph>();
    let mut entries =
        calls.reaching(discards.iter().filter_map(|discard| module.function_of(discard.inst)));
    entries.retain(|&function| module.stage(function).is_some());
    let mut writes = Vec::new();
    for function in calls.reachable_from(entries.clone()) {
        writes.extend(
            module.walk(module.body(function)).filter(|&inst| is_visible_write(module, inst)),
        );
    }

    let flag = module.add_global("discarded", AddressSpace::Private, Type::BOOL);
    for Discard { inst, .. } in discards {
        module.before(inst).store(flag, true);
        module.remove(inst);
    }
    for write in writes {
        guard(&module.before(write), write, flag);
    }
    for exit in entries.into_iter().flat_map(|entry| module.returns(entry)).collect::<Vec<_>>() {
        let b = module.before(exit);
        b.if_then(b.load(flag), || b.discard());
    }
}

fn is_visible_write(module: &Module, inst: Inst) -> bool {
    let op = module.op(inst);
    let is_resource = |&first: &Value| {
        module.target(first).is_some_and(|to| to.space == AddressSpace::Storage)
            || matches!(module.type_kind(module.ty(first)), TypeKind::Texture(_))
    };
    op.effects() == Effects::Writes
        && !matches!(op, Op::Call(_) | Op::Builtin(BuiltinFn::AtomicLoad))
        && module.operands(inst).first().is_some_and(is_resource)
}

fn guard(b: &Builder<'_>, write: Inst, flag: Value) {
    let result = b.result(write).filter(|&result| b.use_count(result) > 0);
    let slot = result.map(|result| match b.members(b.ty(result)).first() {
        // A skipped exchange claims success, so that a loop around it ends.
        Some(old) => b.var("", b.construct(b.ty(result), [b.zero(old.ty), b.operand(true)])),
        None => b.zeroed_var("", b.ty(result)),
    });
    let branch = b.if_then(b.not(b.load(flag)), || {});
    b.move_to(write, Position::Start(b.blocks(branch)[0]));
    if let Some((result, slot)) = result.zip(slot) {
        b.replace_uses(result, b.at(Position::After(branch), || b.load(slot)));
        b.at(Position::After(write), || b.store(slot, result));
    }
}
