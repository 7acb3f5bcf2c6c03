use shaderpass::prelude::*;

use super::shader_io_hlsl::ShaderIoHlsl;
use super::variables::builtin_input;
use crate::buffers::retype::buffers;
use crate::expansions::ballots;

/// The constant buffers that [`AdjustInputsHlsl`] added, and that the host must fill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostBuffers {
    /// The immediates, in WGSL's layout.
    pub immediates: Option<Binding>,
    /// Three `u32`: the number of workgroups in each dimension of the dispatch.
    pub workgroup_count: Option<Binding>,
    /// Two `u32`: the first vertex and the first instance of the draw.
    pub first_indices: Option<Binding>,
}

/// Supplies the inputs that Direct3D lacks, or defines otherwise than WebGPU.
///
/// Immediates, the workgroup count, and the first vertex and instance come from uniform buffers,
/// which it returns. By default they are at bindings 0, 1 and 2 of the group after the module's
/// last. The `w` of a fragment's position is inverted. Subgroups are taken to be filled in the
/// order of `local_invocation_index`, and their masks are computed.
#[pass(allows(ModuleScopeLets, ByteBuffers), after(ShaderIoHlsl), changes_behavior)]
pub fn adjust_inputs_hlsl(
    module: &mut Module,
    /// Where the immediates are bound.
    immediates: Option<Binding>,
    /// Where the workgroup count is bound.
    workgroup_count: Option<Binding>,
    /// Where the first vertex and the first instance are bound.
    first_indices: Option<Binding>,
) -> PassResult<HostBuffers> {
    let mut taken: Vec<_> =
        module.globals().into_iter().filter_map(|var| module.attributes(var).binding).collect();
    let group = taken.iter().map(|at| at.group.saturating_add(1)).max().unwrap_or(0);
    let mut place = |given: Option<Binding>, binding, what: &str| {
        let at = given.unwrap_or(Binding { group, binding });
        if taken.contains(&at) {
            return Err(PassError::new(format!("{what} cannot be bound at {at}, which is taken")));
        }
        taken.push(at);
        Ok(Some(at))
    };
    let inputs = module.entry_points().into_iter().flat_map(|entry| module.inputs(entry));
    let builtins: Vec<_> = inputs.filter_map(|input| input.io.builtin).collect();
    let takes = |wanted: &[Builtin]| builtins.iter().any(|builtin| wanted.contains(builtin));
    use Builtin::*;
    let (mut added, old) = (HostBuffers::default(), buffers(module, is_immediate));
    if !old.is_empty() {
        added.immediates = place(immediates, 0, "the immediates")?;
    }
    if takes(&[NumWorkgroups]) {
        added.workgroup_count = place(workgroup_count, 1, "the workgroup count")?;
    }
    if takes(&[VertexIndex, InstanceIndex, BaseVertex, BaseInstance]) {
        added.first_indices = place(first_indices, 2, "the first vertex and instance")?;
    }

    if !old.is_empty() {
        module.replace_address_space(AddressSpace::Immediate, AddressSpace::Uniform);
    }
    for (var, _) in old {
        module.edit_attributes(var.result, |attributes| attributes.binding = added.immediates);
    }
    let mut declare = |name, ty, at: Option<Binding>| {
        let at = at?;
        let var = module.add_global(name, AddressSpace::Uniform, ty);
        module.edit_attributes(var, |attributes| attributes.binding = Some(at));
        Some(var)
    };
    let count = declare("workgroup_count", Type::VEC3U, added.workgroup_count);
    let first = declare("first_indices", Type::VEC2U, added.first_indices);
    for entry in module.entry_points() {
        for input in module.inputs(entry) {
            adjust(module, entry, &input, count, first);
        }
    }
    Ok(added)
}

fn is_immediate(space: AddressSpace) -> bool {
    space == AddressSpace::Immediate
}

fn adjust(
    module: &mut Module,
    entry: Function,
    input: &IoField,
    count: Option<Value>,
    first: Option<Value>,
) -> Option<()> {
    use Builtin::*;
    let (builtin, param) = (input.io.builtin?, input.param?);
    let users = module.uses(param);
    let reads_it = |user: &Use| {
        let access = module.view::<Access>(user.inst);
        input.member.is_none()
            || access.is_none_or(|access| module.as_index(access.indices[0]) == input.member)
    };
    let users: Vec<_> = users.into_iter().filter(reads_it).collect();
    let b = module.at_start(entry);
    let other = |builtin| builtin_input(&b, entry, builtin, Type::U32);
    let given = || b.access(param, input.member);
    let first_of = |lane: u32| Some(b.load(b.access(first?, [lane])));
    let value = match builtin {
        _ if users.is_empty() => None,
        Position => Some(b.update(given(), [3], |w| b.div(1, w))),
        VertexIndex => Some(b.add(given(), first_of(0)?)),
        InstanceIndex => Some(b.add(given(), first_of(1)?)),
        BaseVertex => first_of(0),
        BaseInstance => first_of(1),
        NumWorkgroups => Some(b.load(count?)),
        SubgroupId => Some(b.div(other(LocalInvocationIndex), other(SubgroupSize))),
        NumSubgroups => {
            let extents = b.workgroup_size(entry)?.map(|extent| b.convert(extent, Scalar::U32));
            let last = b.sub(b.mul(b.mul(extents[0], extents[1]), extents[2]), 1);
            Some(b.add(b.div(last, other(SubgroupSize)), 1))
        }
        _ if ballots::is_mask(builtin) => {
            ballots::mask(&b, builtin, other(SubgroupInvocationId), other(SubgroupSize))
        }
        _ => None,
    };
    let users = if value.is_some() { users } else { Vec::new() };
    for Use { inst, index } in users {
        match b.view::<Access>(inst) {
            Some(access) if input.member.is_some() => {
                let part = b.before(inst, || value.map(|it| b.access(it, &access.indices[1..])));
                b.replace_uses(access.result, part?);
                b.remove(inst);
            }
            _ => b.wrap_operand(inst, index, |whole| b.insert(whole, input.member, value)),
        }
    }
    let is_supplied = ballots::is_mask(builtin)
        || matches!(builtin, BaseVertex | BaseInstance | NumWorkgroups | SubgroupId | NumSubgroups);
    if is_supplied && input.member.is_none() {
        module.remove_param(param);
    }
    Some(())
}
