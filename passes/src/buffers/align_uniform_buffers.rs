use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

use super::parts::check_splittable;
use super::retype::{accesses, add_twin, buffers, retire, with_resource_type};
use super::split_buffer_accesses::load_in_parts;
use super::uniform_layout::{Place, misfits, realign};
use crate::specialize_pointer_arguments;

/// Declares a uniform buffer that breaks the layout rules of uniform buffers so that it keeps them.
///
/// WGSL and Vulkan want structs, arrays and strides there at multiples of 16 bytes. Immediates,
/// storage buffers and Vulkan's scalar layout do not. Every byte stays where it was: the members of
/// a struct that is out of place move into the struct around it, and such an array becomes words,
/// from which loads pick their bits. The writers run this pass by themselves.
///
/// ```wgsl
/// struct Lens { zoom: f32 }
/// struct View { time: f32, lens: Lens, weights: array<f32, 6> }
/// ```
///
/// becomes
///
/// ```wgsl
/// struct View_aligned {
///     time: f32, lens_zoom: f32, weights_at_8: u32, weights_at_12: u32, weights: array<vec4u, 1>,
/// }
/// ```
#[pass(allows(any))]
pub fn align_uniform_buffers(module: &mut Module) -> PassResult {
    let mut misplaced = buffers(module, |space| space == AddressSpace::Uniform);
    let pointees = uniform_parameters(module);
    if misplaced.is_empty() && pointees.is_empty() {
        return Ok(());
    }
    let is_misfit = misfits(module);
    // Where an override decides the size, the words to declare are not known yet.
    misplaced.retain(|(_, to)| is_misfit[to.pointee] && !module.is_sized_by_override(to.pointee));
    if pointees.iter().any(|&ty| is_misfit[ty] || !misplaced.is_empty()) {
        specialize_pointer_arguments(module)?;
    }
    if misplaced.is_empty() {
        return Ok(());
    }
    check_splittable(module, misplaced.iter().map(|(var, _)| (var.inst, var.result)))?;

    let mut twins = FxHashMap::default();
    for &(var, pointer) in &misplaced {
        let (one, place) = realign(module, &is_misfit, module.resource_type(pointer.pointee));
        let pointee = with_resource_type(module, pointer.pointee, one);
        twins.insert(var.result, (add_twin(module, var, Pointer { pointee, ..pointer }), place));
    }
    let loads = |module: &Module| accesses(module, twins.keys().copied(), |_| true);
    module.rewrite_each(loads(module), |b, Load { pointer, result, .. }: Load| {
        b.is_aggregate(b.ty(result)).then(|| load_in_parts(b, pointer, b.ty(result)))
    });
    module.rewrite_each(loads(module), |b, Load { pointer, .. }: Load| {
        let (var, path) = b.access_path(pointer);
        let (twin, place) = twins.get(&var)?;
        let whole = b.target(var)?.pointee;
        let one = b.resource_type(whole);
        let (which, path) = path.split_at_checked(usize::from(one != whole))?;
        load(b, b.access(*twin, which), place, one, path)
    });
    for (var, _) in misplaced {
        move_mentions(module, var.result, twins[&var.result].0);
    }
    retire(module, |var| twins.contains_key(var))
}

/// What the parameters that point into uniform buffers point to.
fn uniform_parameters(module: &Module) -> Vec<Type> {
    let params = module.functions().into_iter().flat_map(|function| module.params(function));
    let pointers = params.filter_map(|param| module.target(param));
    pointers.filter(|to| to.space == AddressSpace::Uniform).map(|to| to.pointee).collect()
}

/// Loads from the struct at `holder` what stood at `path` in the old type `ty`.
fn load(b: &Builder<'_>, holder: Value, place: &Place, ty: Type, path: &[Value]) -> Option<Value> {
    match place {
        Place::Kept(member) => {
            Some(b.load(b.access(holder, [&[b.operand(*member)], path].concat())))
        }
        Place::Spread(places) => {
            let member = b.as_index(*path.first()?)?;
            load(b, holder, &places[member as usize], b.element_type(ty, member)?, &path[1..])
        }
        Place::Elements(member, inner) => {
            let element = b.access(holder, [b.operand(*member), *path.first()?]);
            load(b, element, inner, b.element_type(ty, 0)?, &path[1..])
        }
        Place::Words(words) => words.load(b, holder, ty, path),
    }
}

/// A pointer that nothing loads from still makes the buffer part of the interface.
fn move_mentions(module: &mut Module, old: Value, new: Value) {
    let mut pending = vec![old];
    while let Some(pointer) = pending.pop() {
        for Use { inst, .. } in module.uses(pointer) {
            let (Op::Access | Op::Let, Some(result)) = (module.op(inst), module.result(inst))
            else {
                continue;
            };
            if pointer == old {
                module.before(inst).let_("", new);
            }
            module.remove(inst);
            pending.push(result);
        }
    }
}
