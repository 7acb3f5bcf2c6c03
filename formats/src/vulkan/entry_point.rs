//! Making a function without parameters an entry point that takes its inputs and returns its outputs.
//!
//! The reader gave each input and output a `private` variable. One that a helper uses stays, and is
//! set from the parameters or read at each `return`. An input that only the entry point reads is
//! replaced by its parameter, and such an output moves into the function.

use rustc_hash::FxHashSet;
use shaderpass_runtime::limits::COPIED_INSTRUCTIONS;
use shaderpass_runtime::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::stage_io::{Leaf, flatten};
use super::{Built, Emitter, Refusal, Varying};

pub struct EntryPoint {
    pub name: String,
    /// It has no parameters and no result.
    pub function: Function,
    pub stage: Stage,
    pub varyings: Vec<Varying>,
    pub workgroup_size: Option<[Value; 3]>,
    pub early_depth_test: Option<EarlyDepthTest>,
}

impl Emitter {
    /// One of the `InterpolateAt` builtins, on a pointer to an input or to part of one.
    pub fn interpolate(&mut self, function: BuiltinFn, input: Value, at: Option<Value>) -> Value {
        self.interpolates = true;
        let mut args = vec![self.load(input)];
        args.extend(at.map(|at| self.with_sign(at, false)));
        self.value(Op::Builtin(function), &args, self.pointee(input))
    }

    pub(super) fn build_entry_points(&mut self, entries: &[EntryPoint]) -> Built<()> {
        let module = &mut self.module;
        let (mut functions, mut listings) = (Table::<Function, u32>::new(), Table::new());
        // One entry point shares nothing.
        if entries.len() > 1 {
            for entry in entries {
                functions[entry.function] += 1;
                for varying in &entry.varyings {
                    listings[varying.var] += 1;
                }
            }
        }
        let mut own_functions = SmallVec::<[Function; 4]>::new();
        for entry in entries {
            let mut function = entry.function;
            if functions[function] > 1 || !module.calls_to(function).is_empty() {
                function = add_caller(module, function);
            }
            if self.interpolates {
                inline_interpolation(module, function)?;
            }
            own_functions.push(function);
        }
        let mut returns = module.find_where(|module, inst| module.op(inst) == Op::Return);
        returns.sort_by_key(|&inst| module.function_of(inst));
        for (entry, function) in entries.iter().zip(own_functions) {
            let first = returns.partition_point(|&it| module.function_of(it) < Some(function));
            let end = returns.partition_point(|&it| module.function_of(it) <= Some(function));
            let origin = module.function_origin(function);
            let mut interface = Interface {
                module,
                function,
                origin,
                listings: &listings,
                interpolates: self.interpolates,
            };
            interface.take_inputs(entry)?;
            interface.return_outputs(entry, &returns[first..end])?;
            module.rename_function(function, &entry.name);
            module.set_stage(function, Some(entry.stage));
            module.set_workgroup_size(function, entry.workgroup_size);
            module.set_early_depth_test(function, entry.early_depth_test);
        }
        Ok(())
    }
}

fn add_caller(module: &mut Module, inner: Function) -> Function {
    let origin = module.function_origin(inner);
    let caller = module.add_function("entry", None);
    module.set_function_origin(caller, origin);
    let b = module.at_start(caller).with_origin(origin);
    b.emit(Op::Call(inner), &[], None);
    b.return_void();
    caller
}

fn is_interpolation(op: Op) -> bool {
    use BuiltinFn::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    matches!(op, Op::Builtin(InterpolateAtCentroid | InterpolateAtOffset | InterpolateAtSample))
}

/// Only a parameter of the entry point can be interpolated, so the helpers that do so are inlined.
fn inline_interpolation(module: &mut Module, entry: Function) -> Built<()> {
    // The validator has the last word on recursion, and on a function without a terminator.
    let calls = module.analysis::<CallGraph>();
    let found = module.find_where(|module, inst| is_interpolation(module.op(inst)));
    let mut helpers = calls.reaching(found.iter().filter_map(|&inst| module.function_of(inst)));
    helpers.retain(|&helper| helper != entry && module.stage(helper).is_none());
    let is_helper: FxHashSet<Function> = helpers.iter().copied().collect();
    let mut pending: Vec<Inst> = module.walk(module.body(entry)).collect();
    let mut budget = COPIED_INSTRUCTIONS;
    while let Some(inst) = pending.pop() {
        let Op::Call(callee) = module.op(inst) else { continue };
        if !is_helper.contains(&callee) {
            continue;
        }
        let size = module.walk(module.body(callee)).count();
        let Some(left) = budget.checked_sub(size) else {
            let cause = "the calls to functions that interpolate are too many to inline";
            return Err(Refusal::new(cause, module.origin(inst)));
        };
        budget = left;
        pending.extend(module.inline_call(inst));
    }
    let reached: FxHashSet<Function> = calls.reachable_from([entry]).into_iter().collect();
    for &helper in calls.callees_first().iter().rev() {
        if is_helper.contains(&helper)
            && reached.contains(&helper)
            && module.calls_to(helper).is_empty()
        {
            module.remove_function(helper);
        }
    }
    Ok(())
}

struct Interface<'a> {
    module: &'a mut Module,
    function: Function,
    origin: Origin,
    /// How many entry points have each varying, if there are several.
    listings: &'a Table<Value, u32>,
    /// Whether the shader has any `interpolateAt*`.
    interpolates: bool,
}

impl Interface<'_> {
    /// The pointers into a variable, itself first, if only this function loads and stores them.
    fn local_pointers(&self, var: Value, may_store: bool) -> Option<SmallVec<[Value; 8]>> {
        let module = &*self.module;
        if self.listings[var] > 1 {
            return None;
        }
        let mut pointers: SmallVec<_> = smallvec![var];
        let mut next = 0;
        while let Some(&pointer) = pointers.get(next) {
            next += 1;
            for Use { inst, index } in module.use_iter(pointer) {
                if index != 0 || module.function_of(inst) != Some(self.function) {
                    return None;
                }
                match module.op(inst) {
                    Op::Access => pointers.extend(module.result(inst)),
                    Op::Load => {}
                    Op::Store if may_store => {}
                    _ => return None,
                }
            }
        }
        Some(pointers)
    }

    fn take_inputs(&mut self, entry: &EntryPoint) -> Built<()> {
        let first = self.module.walk(self.module.body(self.function)).next();
        let start =
            first.map_or(Position::Start(self.module.body(self.function)), Position::Before);
        for varying in entry.varyings.iter().filter(|varying| !varying.is_output) {
            let var = varying.var;
            let leaves = flatten(self.module, varying)?;
            let mut params = SmallVec::<[Value; 4]>::new();
            for leaf in &leaves {
                let mut io = leaf.io;
                io.invariant = false;
                let ty = leaf.outer_type(self.module);
                let param = self.module.add_param(self.function, &leaf.name, ty);
                self.module.set_io(param, io);
                params.push(param);
            }
            if self.interpolates {
                self.interpolate_params(var, &leaves, &params)?;
            }
            let pointers = self.local_pointers(var, false);
            if self.module.use_count(var) > 0 {
                let b = self.module.builder(start).with_origin(self.origin);
                let ty = b.target(var).map_or(Type::INVALID, |to| to.pointee);
                let value = assemble(&b, ty, 0, &mut leaves.iter().zip(params).peekable());
                match &pointers {
                    Some(pointers) => forward(self.module, pointers, value),
                    None => b.store(var, value),
                }
            }
            if pointers.is_some()
                && let Some(def) = self.module.def(var)
            {
                self.module.remove(def);
            }
        }
        Ok(())
    }

    /// Makes each interpolation of a load from the variable one of the parameter.
    fn interpolate_params(&mut self, var: Value, leaves: &[Leaf], params: &[Value]) -> Built<()> {
        let module = &mut *self.module;
        let mut pending = vec![var];
        while let Some(value) = pending.pop() {
            for Use { inst, index } in module.uses(value) {
                let op = module.op(inst);
                if index != 0 || module.function_of(inst) != Some(self.function) {
                    continue;
                }
                if op == Op::Load || op == Op::Access && module.target(value).is_some() {
                    pending.extend(module.result(inst));
                }
                if is_interpolation(op) {
                    interpolate_param(module, inst, leaves, params)?;
                }
            }
        }
        Ok(())
    }

    fn return_outputs(&mut self, entry: &EntryPoint, returns: &[Inst]) -> Built<()> {
        let mut fields = SmallVec::<[_; 8]>::new();
        for varying in entry.varyings.iter().filter(|varying| varying.is_output) {
            for leaf in flatten(self.module, varying)? {
                // Some builtins have an effect merely by being written, and need a device feature.
                let is_optional = leaf.io.builtin.is_some_and(|it| it != Builtin::Position);
                if !is_optional
                    || is_mentioned(self.module, varying.var, leaf.path.first().copied())
                {
                    fields.push((varying.var, leaf));
                }
            }
            if let Some(pointers) = self.local_pointers(varying.var, true) {
                self.move_into_function(&pointers);
            }
        }
        if fields.is_empty() {
            return Ok(());
        }
        let module = &mut *self.module;
        let members = members_for(module, &mut fields);
        let name = if entry.stage == Stage::Vertex { "VertexOutput" } else { "FragmentOutput" };
        let ty = module.add_struct(name, members);
        module.set_struct_origin(ty, self.origin);
        module.set_result(self.function, Some(ty), Io::NONE);
        for &exit in returns {
            let origin = module.origin(exit);
            let b = module.before(exit).with_origin(origin);
            let mut parts = SmallVec::<[Value; 16]>::new();
            for (index, (var, leaf)) in (0..).zip(&fields) {
                let value = match leaf.path[..] {
                    [] => b.load(*var),
                    _ => b.load(b.access(*var, leaf.path.iter().copied())),
                };
                parts.push(leaf.outward(
                    &b,
                    value,
                    b.element_type(ty, index).unwrap_or(Type::INVALID),
                ));
            }
            b.push_operand(exit, b.value(Op::Construct, &parts, Some(ty)));
        }
        Ok(())
    }

    fn move_into_function(&mut self, pointers: &[Value]) {
        let module = &mut *self.module;
        let Some(def) = module.def(pointers[0]) else { return };
        module.move_to(def, Position::Start(module.body(self.function)));
        for &pointer in pointers {
            let pointee = module.target(pointer).map_or(Type::INVALID, |to| to.pointee);
            let ty = module.pointer_type(AddressSpace::Function, pointee);
            module.retype(pointer, ty);
        }
    }
}

/// Builds a value from the parameters of its leaves, which are in order.
fn assemble<'a>(
    b: &Builder<'_>,
    ty: Type,
    depth: usize,
    leaves: &mut std::iter::Peekable<impl Iterator<Item = (&'a Leaf, Value)>>,
) -> Value {
    if let Some((leaf, param)) = leaves.next_if(|(leaf, _)| leaf.path.len() == depth) {
        return leaf.inward(b, param);
    }
    let mut parts = Vec::new();
    for index in 0..b.element_count(ty).unwrap_or(0) {
        parts.push(assemble(
            b,
            b.element_type(ty, index).unwrap_or(Type::INVALID),
            depth + 1,
            leaves,
        ));
    }
    b.construct(ty, parts)
}

/// Replaces each load through these pointers, of which the first is the variable, by that part of
/// the value.
fn forward(module: &mut Module, pointers: &[Value], value: Value) {
    let mut loads = SmallVec::<[Inst; 16]>::new();
    for &pointer in pointers {
        let users = module.use_iter(pointer).map(|user| user.inst);
        loads.extend(users.filter(|&user| module.op(user) == Op::Load));
    }
    // An `access` works on a value as on a pointer, so each stays and only changes its type.
    module.replace_uses(pointers[0], value);
    for &part in &pointers[1..] {
        if let Some(to) = module.target(part) {
            module.retype(part, to.pointee);
        }
    }
    for load in loads {
        if let Some(result) = module.result(load) {
            module.replace_uses(result, module.operands(load)[0]);
        }
        module.remove(load);
    }
}

fn interpolate_param(
    module: &mut Module,
    inst: Inst,
    leaves: &[Leaf],
    params: &[Value],
) -> Built<()> {
    let (op, origin) = (module.op(inst), module.origin(inst));
    let mut args = module.operands(inst).to_vec();
    let Some(load) = module.def_as::<Load>(args[0]) else { return Ok(()) };
    let (_, path) = module.access_path(load.pointer);
    let leads_to = |leaf: &Leaf| {
        leaf.path.len() <= path.len()
            && leaf.path.iter().zip(&path).all(|(&own, &index)| module.as_index(index) == Some(own))
    };
    let Some(position) = leaves.iter().position(leads_to) else {
        return Err(Refusal::new(
            "an interpolated input must be chosen by constant indices",
            origin,
        ));
    };
    args[0] = params[position];
    let b = module.before(inst).with_origin(origin);
    let value = b.access(b.value(op, &args, None), &path[leaves[position].path.len()..]);
    if let Some(result) = module.result(inst) {
        module.replace_uses(result, value);
    }
    module.remove(inst);
    Ok(())
}

/// Whether anything may touch a variable, or this member of it.
fn is_mentioned(module: &Module, var: Value, member: Option<u32>) -> bool {
    let touches = |user: Use| {
        let index = module.operands(user.inst).get(1).and_then(|&index| module.as_index(index));
        member.is_none() || module.op(user.inst) != Op::Access || index == member
    };
    let is_initialized = module.def_as::<Var>(var).is_some_and(|var| var.initializer.is_some());
    member.is_none() && is_initialized || module.use_iter(var).any(touches)
}

/// The members take the names of the leaves.
fn members_for(module: &mut Module, fields: &mut [(Value, Leaf)]) -> Vec<Member> {
    let has_two_sources = fields.iter().any(|(_, leaf)| leaf.io.blend_source == Some(1));
    let mut members = Vec::with_capacity(fields.len());
    for (_, leaf) in fields {
        let mut io = leaf.io;
        io.blend_source =
            (has_two_sources && io.location == Some(0)).then(|| io.blend_source.unwrap_or(0));
        let name = match io.builtin {
            _ if !leaf.name.is_empty() => std::mem::take(&mut leaf.name),
            Some(builtin) => builtin.name().to_owned(),
            None => format!("location_{}", io.location.unwrap_or(0)),
        };
        members.push(Member::new(name, leaf.outer_type(module)).with_io(io));
    }
    number_repeated_names(&mut members);
    members
}

fn number_repeated_names(members: &mut [Member]) {
    let mut order = SmallVec::<[usize; 16]>::from_iter(0..members.len());
    order.sort_by_key(|&index| &members[index].name);
    // From the back, so that each is compared with a name that is still as it was.
    for pair in order.windows(2).rev() {
        if members[pair[0]].name == members[pair[1]].name {
            members[pair[1]].name += &format!("_{}", pair[1]);
        }
    }
}
