//! Taking uniform inputs out of a struct that has other inputs too.

use std::collections::BTreeMap;

use shaderpass::prelude::*;

/// Moves members of a struct parameter to parameters of their own, if it has non-uniform members:
/// Tint judges a struct as a whole.
pub fn separate_members(module: &mut Module, entry: Function, param: Value, moved: &[u32]) {
    use Builtin::{NumSubgroups, NumWorkgroups, SubgroupSize, WorkgroupId};
    let whole = module.ty(param);
    let members = (0..).zip(module.members(whole));
    let (leaving, staying): (Vec<_>, Vec<_>) =
        members.partition(|(index, _)| moved.contains(index));
    let is_uniform = |member: &Member| {
        matches!(member.io.builtin, Some(WorkgroupId | NumWorkgroups | SubgroupSize | NumSubgroups))
    };
    if staying.iter().all(|(_, member)| is_uniform(member)) {
        return;
    }

    // Where each member now is: a parameter, and a path in it.
    let mut places: BTreeMap<_, _> =
        (0..).zip(&staying).map(|(new, &(old, _))| (old, (param, Some(new)))).collect();
    for (index, member) in leaving {
        let own = module.add_param(entry, &member.name, member.ty);
        module.set_io(own, member.io);
        places.insert(index, (own, None::<u32>));
    }
    let name = format!("{}Rest", module.struct_name(whole).unwrap_or_default());
    let rest = module.add_struct(
        &name,
        staying.into_iter().map(|(_, m)| Member::new(m.name, m.ty).with_io(m.io)),
    );

    // A `let` of the struct would put the members together again, so it is looked through.
    while let Some(copy) = module.uses(param).iter().find_map(|user| module.view::<Let>(user.inst))
    {
        module.replace_uses(copy.result, param);
        module.remove(copy.inst);
    }
    let uses = module.uses(param);
    module.set_param_type(param, rest);
    let b = module.at_start(entry);
    let mut rebuilt = None;
    for Use { inst, index } in uses {
        let Some(access) = b.view::<Access>(inst) else {
            let parts =
                || places.values().map(|&(base, path)| b.access(base, path)).collect::<Vec<_>>();
            b.set_operand(inst, index, *rebuilt.get_or_insert_with(|| b.construct(whole, parts())));
            continue;
        };
        let (base, member) = places[&b.as_index(access.indices[0]).unwrap_or_default()];
        let path = member
            .map(|member| b.operand(member))
            .into_iter()
            .chain(access.indices[1..].iter().copied());
        let part = b.before(inst, || b.access(base, path));
        b.move_name(access.result, part);
        b.replace_uses(access.result, part);
        b.remove(inst);
    }
}
