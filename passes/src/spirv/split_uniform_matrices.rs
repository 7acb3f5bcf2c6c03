use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

use crate::buffers::retype::{accesses, add_twin, buffers, retire};
use crate::{SpecializePointerArguments, SplitBufferAccesses};

/// Declares the two-row and `f16` matrices of uniform buffers as separate columns.
///
/// Vulkan wants the columns of a uniform matrix 16 bytes apart, and WGSL packs these closer. The
/// bytes stay where they were, and each load puts the matrix together again.
#[pass(allows(any), after(SpecializePointerArguments, SplitBufferAccesses))]
pub fn split_uniform_matrices(module: &mut Module) -> PassResult {
    let holds_tight = module.types_holding(is_tight);
    let (mut twins, mut split) = (FxHashMap::default(), FxHashMap::default());
    for (var, pointer) in buffers(module, |space| space == AddressSpace::Uniform) {
        let pointee = split_type(module, &holds_tight, &mut split, pointer.pointee);
        if pointee != pointer.pointee {
            twins.insert(
                var.result,
                (add_twin(module, var, Pointer { pointee, ..pointer }), pointer.pointee),
            );
        }
    }
    if twins.is_empty() {
        return Ok(());
    }
    let work = accesses(module, twins.keys().copied(), |_| true);
    module.rewrite_each(work, |b, Load { pointer, result, .. }: Load| {
        let (var, path) = b.access_path(pointer);
        if b.is_aggregate(b.ty(result)) {
            return None;
        }
        let &(twin, ty) = twins.get(&var)?;
        Some(load(b, twin, ty, &path))
    });
    retire(module, |var| twins.contains_key(var))
}

fn column_stride(scalar: Scalar, rows: u32) -> u32 {
    scalar.size() * rows.next_power_of_two()
}

fn is_tight(ty: Type) -> bool {
    ty.as_matrix().is_some_and(|(scalar, _, rows)| column_stride(scalar, rows) < 16)
}

fn member_at(name: String, ty: Type, offset: u32) -> Member {
    let mut member = Member::new(name, ty);
    member.offset = Some(offset);
    member
}

/// The members that stand for a tight matrix. A struct of them would need an alignment of 16.
fn columns(name: &str, matrix: Type, offset: u32) -> Vec<Member> {
    let (scalar, count, rows) = matrix.as_matrix().unwrap_or((Scalar::F32, 0, 0));
    let column = |index| {
        member_at(
            format!("{name}_{index}"),
            Type::vector(scalar, rows),
            offset + index * column_stride(scalar, rows),
        )
    };
    (0..count).map(column).collect()
}

fn split_type(
    module: &mut Module,
    holds_tight: &Table<Type, bool>,
    done: &mut FxHashMap<Type, Type>,
    ty: Type,
) -> Type {
    if let Some(&split) = done.get(&ty) {
        return split;
    }
    let split = match module.type_kind(ty) {
        TypeKind::BindingArray { element, length } => {
            let element = split_type(module, holds_tight, done, element);
            module.intern_type(TypeKind::BindingArray { element, length })
        }
        _ if !holds_tight[ty] => ty,
        TypeKind::Array { element, length, stride } => {
            let element = split_type(module, holds_tight, done, element);
            module.intern_type(TypeKind::Array { element, length, stride })
        }
        TypeKind::Struct => {
            let mut members = Vec::new();
            for (index, member) in (0..).zip(module.members(ty)) {
                let offset = module.offset_of(ty, index).unwrap_or(0);
                if is_tight(member.ty) {
                    members.extend(columns(&member.name, member.ty, offset));
                } else {
                    let split = split_type(module, holds_tight, done, member.ty);
                    members.push(member_at(member.name, split, offset));
                }
            }
            module.add_struct(&format!("{}_columns", module.type_name(ty)), members)
        }
        _ => module
            .add_struct(&format!("{}_columns", module.type_name(ty)), columns("column", ty, 0)),
    };
    *done.entry(ty).or_insert(split)
}

/// Loads from `twin` what stood at `path` in the old type `ty`.
fn load(b: &Builder<'_>, twin: Value, mut ty: Type, mut path: &[Value]) -> Value {
    let (mut new_path, mut first_column) = (Vec::new(), 0);
    while let (false, [index, rest @ ..]) = (is_tight(ty), path) {
        let known = b.as_index(*index).unwrap_or(0);
        let part = b.element_type(ty, known).unwrap_or(Type::INVALID);
        if b.type_kind(ty) == TypeKind::Struct {
            let earlier = (0..known).filter_map(|member| b.element_type(ty, member));
            let count = |member| if is_tight(member) { b.element_count(member) } else { None };
            let position = earlier.map(|member| count(member).unwrap_or(1)).sum();
            if is_tight(part) {
                first_column = position
            } else {
                new_path.push(b.operand(position))
            }
        } else {
            new_path.push(*index);
        }
        (ty, path) = (part, rest);
    }
    let holder = b.access(twin, new_path);
    let column = |index: u32| b.load(b.access(holder, [first_column + index]));
    match path.first().and_then(|&index| b.as_index(index)) {
        _ if !is_tight(ty) => b.load(holder),
        Some(index) => b.access(column(index), &path[1..]),
        None => b.access(b.construct(ty, (0..b.element_count(ty).unwrap_or(0)).map(column)), path),
    }
}
