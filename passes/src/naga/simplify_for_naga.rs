use shaderpass::prelude::*;

/// Replaces three forms that naga's writers of GLSL and MSL have got wrong.
///
/// `break if` sets a flag that the next iteration tests first. A signed `%` is spelled out with a
/// division. A `vec3` that shares its 16 bytes with the next member, which Metal packs, is taken
/// apart and put together when it is read. `lift_continues` deals with a fourth form.
#[pass(allows(any))]
pub fn simplify_for_naga(module: &mut Module) {
    for Loop { inst, body, continuing, .. } in module.loops() {
        let Some(end) = module.terminator(continuing).filter(|&it| module.op(it) == Op::BreakIf)
        else {
            continue;
        };
        let b = module.before(inst);
        let is_done = b.var("is_done", false);
        b.at(Position::Start(body), || b.if_then(b.load(is_done), || b.break_()));
        b.before(end, || b.store(is_done, b.operands(end)[0]));
        b.remove(end);
        b.at(Position::End(continuing), || b.emit(Op::Exit, &[], None));
    }
    module.apply(&rules! { a % b => select(a - b * (a / b), 0, b == 0) where a: sint; });
    module.rewrite_each(module.find_where(reads_packed_vector), |b, inst: Inst| {
        let vector = b.result(inst)?;
        Some(b.construct(b.ty(vector), (0..3_u32).map(|lane| b.access(vector, [lane]))))
    });
}

fn reads_packed_vector(module: &Module, inst: Inst) -> bool {
    let (Op::Load | Op::Access, Some(result)) = (module.op(inst), module.result(inst)) else {
        return false;
    };
    if !matches!(module.ty(result).as_lanes(), Some((_, 3))) || module.is_global(result) {
        return false;
    }
    let part = if module.op(inst) == Op::Load { module.operands(inst)[0] } else { result };
    let (whole, path) = module.access_path(part);
    let Some((&last, outer)) = path.split_last() else { return false };
    let mut holder = module.target(whole).map_or(module.ty(whole), |to| to.pointee);
    for &index in outer {
        holder = module.element_type(holder, module.as_index(index).unwrap_or(0)).unwrap_or(holder);
    }
    let offset = |step| module.offset_of(holder, module.as_index(last)? + step);
    offset(0)
        .zip(offset(1))
        .is_some_and(|(own, next)| next - own == module.size_of(module.ty(result)))
}
