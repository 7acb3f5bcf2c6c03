use shaderpass::prelude::*;

use super::entry_wrapper::{Interface, Target, name_of, wrap_entry_points};
use crate::expansions::ballots;

/// Gathers the inputs and the outputs of each entry point in one struct each, in Direct3D's order.
///
/// Direct3D links stages by register, so both must list what they pass in one order: the position,
/// then the locations from the lowest, then the other builtins. A fragment entry point with
/// locations therefore takes the position too. A builtin that HLSL has no semantic for stays a
/// parameter of its own. Each entry point becomes `<name>_inner`, and a wrapper takes its name.
#[pass(allows(ModuleScopeLets, ByteBuffers))]
pub fn shader_io_hlsl(module: &mut Module) {
    wrap_entry_points(module, declare);
}

struct Structs {
    /// The parameter that is, or holds, each input.
    inputs: Vec<(Value, Option<u32>)>,
    /// The output that each member of the result holds.
    order: Vec<usize>,
    result: Option<Type>,
}

impl Target for Structs {
    fn read(&self, b: &Builder<'_>, input: usize) -> Value {
        let (param, member) = self.inputs[input];
        b.access(param, member)
    }

    fn finish(&self, b: &Builder<'_>, outputs: &[Value]) {
        match self.result {
            Some(ty) => b.return_value(b.construct(ty, self.order.iter().map(|&i| outputs[i]))),
            None => b.return_void(),
        }
    }
}

fn has_semantic(io: Io) -> bool {
    use Builtin::*;
    let Some(builtin) = io.builtin else { return true };
    let is_computed = ballots::is_mask(builtin)
        || matches!(
            builtin,
            NumSubgroups | SubgroupId | SubgroupSize | SubgroupInvocationId | HelperInvocation
        );
    !is_computed && !matches!(builtin, NumWorkgroups | BaseVertex | BaseInstance)
}

/// Declares a struct of the members that have a semantic, and says which each of its own is.
fn gather(module: &mut Module, name: &str, members: &[Member]) -> (Option<Type>, Vec<usize>) {
    let mut order: Vec<_> = (0..members.len()).filter(|&i| has_semantic(members[i].io)).collect();
    order.sort_by_key(|&i| {
        let Io { builtin, location, blend_source, .. } = members[i].io;
        (builtin != Some(Builtin::Position), builtin, location, blend_source)
    });
    let sorted = order.iter().map(|&i| members[i].clone());
    ((!order.is_empty()).then(|| module.add_struct(name, sorted)), order)
}

fn declare(module: &mut Module, interface: &Interface) -> Structs {
    let &Interface { wrapper, ref name, stage, .. } = interface;
    let members = |fields: &[IoField]| -> Vec<_> {
        fields.iter().map(|field| Member::new(name_of(field), field.ty).with_io(field.io)).collect()
    };
    let mut inputs = members(&interface.inputs);
    let has = |test: fn(Io) -> bool| inputs.iter().any(|input| test(input.io));
    if stage == Stage::Fragment
        && has(|io| io.location.is_some())
        && !has(|io| io.builtin == Some(Builtin::Position))
    {
        inputs.push(Member::new("position", Type::VEC4F).with_io(Builtin::Position.into()));
    }

    let mut places = vec![None; inputs.len()];
    if let (Some(ty), order) = gather(module, &format!("{name}_inputs"), &inputs) {
        let param = module.add_param(wrapper, "inputs", ty);
        for (member, input) in (0..).zip(order) {
            places[input] = Some((param, Some(member)));
        }
    }
    let place = |(place, input): (Option<_>, Member)| {
        place.unwrap_or_else(|| {
            let param = module.add_param(wrapper, &input.name, input.ty);
            module.set_io(param, input.io);
            (param, None)
        })
    };
    let inputs = places.into_iter().zip(inputs).map(place).collect();
    let (result, order) = gather(module, &format!("{name}_outputs"), &members(&interface.outputs));
    module.set_result(wrapper, result, Io::NONE);
    Structs { inputs, order, result }
}
