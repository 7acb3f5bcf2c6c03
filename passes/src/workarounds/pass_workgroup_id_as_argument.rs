use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

/// Passes the workgroup id to functions as an argument, not through a private variable.
///
/// Readers of SPIR-V and GLSL copy each builtin input into a private variable. WGSL's uniformity
/// analysis takes those to be non-uniform, so a browser refuses a barrier that the workgroup id
/// guards. Where removing a variable could change what the shader does, it stays, and a remark
/// says why. The idea is Tint's.
///
/// ```wgsl
/// var<private> id: vec3u;
/// fn work() { if id.x == 0 { workgroupBarrier(); } }
/// @compute @workgroup_size(8)
/// fn main(@builtin(workgroup_id) group: vec3u) { id = group; work(); }
/// ```
///
/// becomes
///
/// ```wgsl
/// fn work(id: vec3u) { if id.x == 0 { workgroupBarrier(); } }
/// @compute @workgroup_size(8)
/// fn main(@builtin(workgroup_id) group: vec3u) { work(group); }
/// ```
#[pass(allows(ModuleScopeLets))]
pub fn pass_workgroup_id_as_argument(
    module: &mut Module,
    /// The builtins to treat this way, such as `num_workgroups` and `subgroup_size`.
    #[option(default = [Builtin::WorkgroupId])]
    builtins: Vec<Builtin>,
) {
    // Every variable is judged before any goes, while the analyses still hold.
    let (mut removable, mut members) = (Vec::new(), BTreeMap::<_, Vec<u32>>::new());
    for (var, sources) in copies_of(module, &builtins) {
        match Traffic::of(module, var) {
            Ok(traffic) => removable.push((var, traffic)),
            Err((at, reason)) => {
                let name = module.name(var).unwrap_or_default();
                module.remark(at, format!("`{name}` stays a private variable: {reason}"));
                continue;
            }
        }
        for (entry, input) in sources {
            if let (Some(param), Some(member)) = (input.param, input.member) {
                members.entry((entry, param)).or_default().push(member);
            }
        }
    }
    let mut stored = Vec::new();
    for (var, traffic) in removable {
        stored.extend(traffic.stores.iter().map(|&store| module.operands(store)[1]));
        replace_by_arguments(module, var, traffic);
    }
    stored.into_iter().for_each(|value| module.remove_if_unused(value));
    for ((entry, param), members) in members {
        separate_members(module, entry, param, &members);
    }
}

/// The private variables that these builtins are stored to, with the inputs that they come from.
fn copies_of(module: &Module, builtins: &[Builtin]) -> BTreeMap<Value, Vec<(Function, IoField)>> {
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    for entry in module.entry_points() {
        for input in module.inputs(entry) {
            let Some(param) = input.param else { continue };
            if !input.io.builtin.is_some_and(|builtin| builtins.contains(&builtin)) {
                continue;
            }
            // Each value that is the builtin or, with a member's index, the struct that holds it.
            let mut carriers = vec![(param, input.member)];
            while let Some((value, member)) = carriers.pop() {
                for Use { inst, .. } in module.uses(value) {
                    match (module.op(inst), module.operands(inst), member) {
                        (Op::Let | Op::Bitcast | Op::Convert, ..) => {
                            carriers.extend(module.result(inst).map(|result| (result, member)));
                        }
                        (Op::Access, &[_, index], Some(_)) if module.as_index(index) == member => {
                            carriers.extend(module.result(inst).map(|result| (result, None)));
                        }
                        (Op::Store, &[var, _], None) if is_private_variable(module, var) => {
                            copies.entry(var).or_default().push((entry, input.clone()));
                        }
                        _ => {}
                    }
                }
            }
        }
    }
    copies
}

fn is_private_variable(module: &Module, pointer: Value) -> bool {
    module.is_global(pointer)
        && module.target(pointer).is_some_and(|to| to.space == AddressSpace::Private)
}

/// All that is done with a variable which can go.
#[derive(Default)]
struct Traffic {
    /// Each load, and for one of a component, the access that it goes through.
    loads: Vec<(Load, Option<Inst>)>,
    accesses: Vec<Inst>,
    stores: Vec<Inst>,
    /// The one store of each entry point that has one.
    setters: FxHashMap<Function, Inst>,
    /// The functions that read the variable, or call one that does.
    readers: Vec<Function>,
}

type Obstacle = (Inst, String);

impl Traffic {
    fn of(module: &Module, var: Value) -> Result<Self, Obstacle> {
        let mut traffic = Self::default();
        for Use { inst, .. } in module.uses(var) {
            match (module.view::<Access>(inst), module.op(inst)) {
                (Some(access), _) => {
                    traffic.accesses.push(inst);
                    for user in module.uses(access.result) {
                        traffic.loads.push((as_load(module, user.inst)?, Some(inst)));
                    }
                }
                (_, Op::Store) => traffic.stores.push(inst),
                _ => traffic.loads.push((as_load(module, inst)?, None)),
            }
        }
        let calls = module.analysis::<CallGraph>();
        traffic.readers = calls
            .reaching(traffic.loads.iter().filter_map(|(load, _)| module.function_of(load.inst)));
        traffic.find_setters(module, &calls)?;
        traffic.check_reads(module)?;
        Ok(traffic)
    }

    fn find_setters(&mut self, module: &Module, calls: &CallGraph) -> Result<(), Obstacle> {
        for &store in &self.stores {
            let Some(function) = module.function_of(store) else { continue };
            let is_reachable =
                || calls.reaching([function]).into_iter().any(|f| module.stage(f).is_some());
            let is_second = match module.stage(function) {
                Some(_) => self.setters.insert(function, store).is_some(),
                None => is_reachable(),
            };
            if is_second {
                return Err((store, "it is stored to a second time here".into()));
            }
        }
        Ok(())
    }

    /// Checks that each entry point sets the variable before anything can read it.
    fn check_reads(&self, module: &Module) -> Result<(), Obstacle> {
        let dominance = module.analysis::<Dominance>();
        let calls = self.readers.iter().flat_map(|&reader| module.calls_to(reader));
        for read in self.loads.iter().map(|(load, _)| load.inst).chain(calls) {
            let Some(entry) = module.function_of(read).filter(|&f| module.stage(f).is_some())
            else {
                continue;
            };
            let reason = match self.setters.get(&entry) {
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

fn as_load(module: &Module, user: Inst) -> Result<Load, Obstacle> {
    module.view(user).ok_or_else(|| match module.op(user) {
        Op::Store => (user, "part of it is stored to a second time here".into()),
        _ => (user, "a pointer to it is passed on here".into()),
    })
}

fn replace_by_arguments(module: &mut Module, var: Value, traffic: Traffic) {
    let name = module.name(var).unwrap_or_default().to_owned();
    let mut value_in = FxHashMap::default();
    for &reader in &traffic.readers {
        let ty = module.target(var).map_or(Type::INVALID, |to| to.pointee);
        let value = match traffic.setters.get(&reader) {
            Some(&store) => module.operands(store)[1],
            None => module.add_param(reader, &name, ty),
        };
        value_in.insert(Some(reader), value);
    }
    for call in
        traffic.readers.iter().flat_map(|&reader| module.calls_to(reader)).collect::<Vec<_>>()
    {
        module.push_operand(call, value_in[&module.function_of(call)]);
    }
    for (load, access) in traffic.loads {
        let path = access.map_or(Vec::new(), |access| module.operands(access)[1..].to_vec());
        let b = module.before(load.inst);
        let mut value = b.access(value_in[&b.function_of(load.inst)], path);
        match (access, b.name(load.result)) {
            (None, Some(name)) => value = b.let_(&name, value),
            _ => b.move_name(load.result, value),
        }
        b.replace_uses(load.result, value);
        b.remove(load.inst);
    }
    for inst in traffic.accesses.into_iter().chain(traffic.stores).chain(module.def(var)) {
        module.remove(inst);
    }
}

/// Moves members of a struct parameter to parameters of their own, if it has non-uniform members:
/// Tint judges a struct as a whole.
fn separate_members(module: &mut Module, entry: Function, param: Value, moved: &[u32]) {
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
