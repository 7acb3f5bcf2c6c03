//! Atomic operations on plain integers.
//!
//! In Vulkan an operation is atomic. In the IR, as in WGSL, a type is. So the parts of a variable
//! that any atomic operation reaches become atomics, and their other loads and stores atomic too.

use std::collections::BTreeMap;

use shaderpass_runtime::limits::SPLIT_PARTS;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::{Built, Emitter, Refusal};

/// The parts of a type that atomic operations reach. All elements of an array are part 0.
#[derive(Default)]
struct Reached(BTreeMap<u32, Reached>);

impl Emitter {
    /// An atomic builtin on a pointer to a plain scalar, with the arguments after the pointer.
    /// It returns the old value, which a store does not have.
    pub fn atomic(&mut self, function: BuiltinFn, pointer: Value, args: &[Value]) -> Option<Value> {
        let scalar = self.pointee(pointer);
        let result = match function {
            BuiltinFn::AtomicStore => None,
            BuiltinFn::AtomicCompareExchangeWeak => {
                Some(self.module.predeclared_type(Predeclared::CompareExchange(scalar)))
            }
            _ => Some(scalar),
        };
        let mut operands = SmallVec::<[Value; 3]>::from_slice(&[pointer]);
        operands.extend_from_slice(args);
        let inst =
            self.module.append(self.block, Op::Builtin(function), &operands, result, self.origin);
        self.atomics.push(inst);
        let value = self.module.result(inst)?;
        Some(if result == Some(scalar) { value } else { self.part(value, 0) })
    }

    pub(super) fn make_atomics(&mut self) -> Built<()> {
        let module = &mut self.module;
        let mut variables = BTreeMap::<Value, Reached>::new();
        for &inst in &self.atomics {
            if module.is_removed(inst) {
                continue;
            }
            let (var, path) = module.access_path(module.operands(inst)[0]);
            let Some(Pointer { pointee: mut ty, .. }) = shared_variable(module, var) else {
                let cause = "an atomic operation must name a buffer or a workgroup variable itself";
                return Err(Refusal::new(cause, module.origin(inst)));
            };
            let mut reached = variables.entry(var).or_default();
            for index in path {
                let is_struct = module.type_kind(ty) == TypeKind::Struct;
                let part = if is_struct { module.as_index(index).unwrap_or(0) } else { 0 };
                let Some(inner) = module.element_type(ty, part) else { break };
                ty = inner;
                reached = reached.0.entry(part).or_default();
            }
        }
        for (var, reached) in variables {
            let Some(old) = module.target(var) else { continue };
            let new = with_atomics(module, old.pointee, &reached);
            repoint(module, var, new)?;
        }
        Ok(())
    }
}

fn shared_variable(module: &Module, var: Value) -> Option<Pointer> {
    let to = module.target(var)?;
    let is_shared = matches!(to.space, AddressSpace::Storage | AddressSpace::Workgroup);
    (is_shared && module.is_global(var)).then_some(to)
}

/// The same bytes, with an atomic for each scalar that is reached.
fn with_atomics(module: &mut Module, ty: Type, reached: &Reached) -> Type {
    let kind = match (module.type_kind(ty), reached.0.get(&0)) {
        (TypeKind::Scalar(scalar), _) => TypeKind::Atomic(scalar),
        (TypeKind::Vector(scalar, lanes), _) => {
            let element = module.atomic_type(scalar);
            TypeKind::Array { element, length: lanes.into(), stride: scalar.size() }
        }
        (TypeKind::Array { element, length, stride }, Some(inner)) => {
            TypeKind::Array { element: with_atomics(module, element, inner), length, stride }
        }
        (TypeKind::BindingArray { element, length }, Some(inner)) => {
            TypeKind::BindingArray { element: with_atomics(module, element, inner), length }
        }
        (TypeKind::Struct, _) => {
            let mut members = module.members(ty);
            for (&index, inner) in &reached.0 {
                let member = &mut members[index as usize];
                let align = module.align_of(member.ty);
                member.ty = with_atomics(module, member.ty, inner);
                if module.align_of(member.ty) != align {
                    member.align = Some(align);
                }
            }
            let name = format!("{}_atomic", module.struct_name(ty).unwrap_or_default());
            let changed = module.add_struct(&name, members);
            module.set_struct_origin(changed, module.struct_origin(ty));
            return changed;
        }
        _ => return ty,
    };
    module.intern_type(kind)
}

/// Gives a variable another content, and mends all that is done through it.
fn repoint(module: &mut Module, var: Value, content: Type) -> Built<()> {
    let mut pending = vec![(var, content)];
    while let Some((pointer, pointee)) = pending.pop() {
        let Some(old) = module.target(pointer) else { continue };
        if old.pointee == pointee {
            continue;
        }
        let ty = module.intern_type(TypeKind::Pointer(Pointer { pointee, ..old }));
        module.retype(pointer, ty);
        for Use { inst, index } in module.uses(pointer) {
            let origin = module.origin(inst);
            match (module.op(inst), index, module.result(inst)) {
                (Op::Access, 0, Some(part)) => {
                    let mut ty = pointee;
                    for &index in &module.operands(inst)[1..] {
                        let known = module.as_index(index).unwrap_or(0);
                        ty = module.element_type(ty, known).unwrap_or(Type::INVALID);
                    }
                    pending.push((part, ty));
                }
                (Op::Load, 0, Some(result)) => {
                    check_parts(module, old.pointee, origin)?;
                    let value =
                        load(&module.before(inst).with_origin(origin), pointer, old.pointee);
                    module.replace_uses(result, value);
                    module.move_name(result, value);
                    module.remove(inst);
                }
                (Op::Store, 0, _) if module.ty(module.operands(inst)[1]) == old.pointee => {
                    check_parts(module, old.pointee, origin)?;
                    let value = module.operands(inst)[1];
                    store(&module.before(inst).with_origin(origin), pointer, value);
                    module.remove(inst);
                }
                (Op::Call(_), ..) => {
                    let cause = "memory that atomic operations use cannot be passed to a function";
                    return Err(Refusal::new(cause, origin));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn check_parts(module: &Module, ty: Type, origin: Origin) -> Built<()> {
    if module.is_constructible(ty) && module.size_of(ty) / 4 <= SPLIT_PARTS {
        return Ok(());
    }
    let cause = format!("a copy of atomics has more parts than the limit of {SPLIT_PARTS}");
    Err(Refusal::new(cause, origin))
}

fn load(b: &Builder<'_>, pointer: Value, ty: Type) -> Value {
    let pointee = b.target(pointer).map_or(ty, |to| to.pointee);
    if pointee == ty {
        return b.load(pointer);
    }
    let Some(count) = b.element_count(ty) else { return b.atomic_load(pointer) };
    let mut parts = Vec::new();
    for index in 0..count {
        let part = b.element_type(ty, index).unwrap_or(Type::INVALID);
        parts.push(load(b, b.access(pointer, [index]), part));
    }
    b.construct(ty, parts)
}

fn store(b: &Builder<'_>, pointer: Value, value: Value) {
    let ty = b.ty(value);
    if b.target(pointer).is_none_or(|to| to.pointee == ty) {
        return b.store(pointer, value);
    }
    let Some(count) = b.element_count(ty) else { return b.atomic_store(pointer, value) };
    for index in 0..count {
        store(b, b.access(pointer, [index]), b.access(value, [index]));
    }
}
