//! The rules of types. A bad type is a fault only where it is declared or used.

use super::{Checked, ensure};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    AccessMode, AddressSpace, ArrayLength, Dimension, Module, Pointer, Scalar, Table, Texture,
    TextureClass, Traits, Type, TypeKind, Value,
};

pub(super) struct TypeFaults<'a> {
    module: &'a Module,
    /// For each bad type, the part of it that breaks a rule.
    culprit: Table<Type, Option<Type>>,
    has_faults: bool,
}

impl<'a> TypeFaults<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut faults = Self { module, culprit: Table::new(), has_faults: false };
        for ty in module.own_types() {
            let inherited = module.type_parts(ty).find_map(|part| faults.culprit_of(part));
            if let Some(culprit) = inherited.or_else(|| check_own(module, ty).err().map(|_| ty)) {
                faults.culprit[ty] = Some(culprit);
                faults.has_faults = true;
            }
        }
        faults
    }

    /// Whether any type but [`Type::INVALID`] is bad.
    #[inline]
    pub fn has_faults(&self) -> bool {
        self.has_faults
    }

    #[inline]
    fn culprit_of(&self, ty: Type) -> Option<Type> {
        if ty == Type::INVALID { Some(ty) } else { self.culprit[ty] }
    }

    #[inline]
    pub fn check(&self, ty: Type) -> Result<(), String> {
        if !self.has_faults && ty != Type::INVALID {
            return Ok(());
        }
        self.culprit_of(ty).map_or(Ok(()), |culprit| self.explain(culprit))
    }

    #[cold]
    fn explain(&self, culprit: Type) -> Result<(), String> {
        let name = self.module.type_name(culprit);
        check_own(self.module, culprit)
            .map_err(|rule| format!("the type `{name}` is invalid: {rule}"))
    }

    pub fn check_structs(&self) -> Checked {
        if !self.has_faults {
            return Ok(());
        }
        let module = self.module;
        module.structs().into_iter().try_for_each(|ty| {
            self.check(ty).map_err(|message| {
                Diagnostic::new(message).at(module.source(), module.struct_origin(ty), "")
            })
        })
    }
}

/// Whether a value is an integer that is known when the pipeline is created.
pub(super) fn is_pipeline_integer(module: &Module, value: Value) -> bool {
    let is_live_global =
        module.is_global(value) && module.def(value).is_some_and(|def| !module.is_removed(def));
    module.ty(value).is_integer() && (is_live_global || module.is_constant(value))
}

fn check_own(module: &Module, ty: Type) -> Result<(), String> {
    ensure!(module.size_of(ty) <= i32::MAX as u32, "it takes 2 GiB or more");
    match module.type_kind(ty) {
        TypeKind::Invalid => Err("it is the result of an ill-typed request".into()),
        TypeKind::Atomic(scalar) => {
            let fits = scalar == Scalar::F32 || scalar.is_integer() && scalar.size() >= 4;
            ensure!(fits, "an atomic holds an `f32` or an integer of 32 or 64 bits");
            Ok(())
        }
        TypeKind::Array { element, length, stride } => {
            ensure!(has_fixed_size(module, element), "its elements must be data of a fixed size");
            let (size, align) = (module.size_of(element), module.align_of(element));
            ensure!(
                stride >= size && stride.is_multiple_of(align),
                "its stride must be a multiple of {align}, and {size} or more"
            );
            check_length(module, length)
        }
        TypeKind::BindingArray { element, length } => {
            let is_nested = matches!(module.type_kind(element), TypeKind::BindingArray { .. });
            let is_resource = module.is_handle(element) || module.traits(element).has(Traits::DATA);
            ensure!(is_resource && !is_nested, "its elements must be single resources");
            check_length(module, length)
        }
        TypeKind::Struct => check_members(module, ty),
        TypeKind::Pointer(pointer) => check_pointer(module, pointer),
        TypeKind::Texture(texture) => check_texture(texture),
        _ => Ok(()),
    }
}

/// Fixed when the pipeline is created, at the latest.
fn has_fixed_size(module: &Module, ty: Type) -> bool {
    module.traits(ty).has(Traits::CONSTRUCTIBLE.without(Traits::PLAIN).without(Traits::RESOLVED))
}

fn check_length(module: &Module, length: ArrayLength) -> Result<(), String> {
    ensure!(length != ArrayLength::Fixed(0), "it has no elements");
    if let ArrayLength::Override(value) = length {
        ensure!(
            is_pipeline_integer(module, value),
            "its length must be an integer of the root block"
        );
    }
    Ok(())
}

fn check_members(module: &Module, ty: Type) -> Result<(), String> {
    let members = module.member_data(ty);
    ensure!(!members.is_empty(), "it has no members");
    let mut end = 0;
    for (index, member) in members.iter().enumerate() {
        let name = module.symbols.get(member.name);
        let is_runtime_array = matches!(
            module.type_kind(member.ty),
            TypeKind::Array { length: ArrayLength::Runtime, .. }
        );
        ensure!(
            has_fixed_size(module, member.ty) || is_runtime_array && index + 1 == members.len(),
            "`{name}` must be data of a fixed size, or a runtime-sized array in last place"
        );
        let (size, align) = (module.size_of(member.ty), module.align_of(member.ty));
        ensure!(
            member.align.is_none_or(|given| given.is_power_of_two() && given >= align),
            "the alignment of `{name}` must be a power of two, and {align} or more"
        );
        ensure!(
            member.size.is_none_or(|given| given >= size && !is_runtime_array),
            "the size of `{name}` must be {size} or more, and a runtime-sized array takes none"
        );
        ensure!(
            member.offset >= end && member.offset.is_multiple_of(align),
            "the offset of `{name}` must be a multiple of {align}, and {end} or more"
        );
        end = member.offset.saturating_add(member.size.unwrap_or(size));
    }
    Ok(())
}

fn check_pointer(
    module: &Module,
    Pointer { space, pointee, access }: Pointer,
) -> Result<(), String> {
    let writable_storage = (space, access) == (AddressSpace::Storage, AccessMode::ReadWrite);
    ensure!(
        access == space.default_access() || writable_storage,
        "`{space}` memory cannot be `{access}`"
    );
    let fits = match module.type_kind(pointee) {
        TypeKind::RayQuery { .. } => {
            matches!(space, AddressSpace::Function | AddressSpace::Private)
        }
        TypeKind::Bytes => space == AddressSpace::Storage,
        TypeKind::BindingArray { element, .. } => {
            space.is_host_shared() && !module.is_handle(element)
        }
        _ => module.traits(pointee).has(Traits::DATA),
    };
    ensure!(fits, "`{space}` memory cannot hold a `{}`", module.type_name(pointee));
    Ok(())
}

fn check_texture(texture: Texture) -> Result<(), String> {
    if let TextureClass::Sampled(scalar) = texture.class {
        ensure!(
            matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32),
            "its channels must be `f32`, `i32` or `u32`"
        );
    }
    ensure!(!(texture.arrayed && texture.dimension == Dimension::D3), "a 3D texture has no layers");
    ensure!(
        !texture.multisampled || matches!(texture.dimension, Dimension::D2 | Dimension::Attachment),
        "only a 2D texture can be multisampled"
    );
    let is_sampled = matches!(texture.class, TextureClass::Sampled(_));
    let is_storage = matches!(texture.class, TextureClass::Storage(..));
    ensure!(
        texture.dimension != Dimension::Buffer || (is_sampled || is_storage) && !texture.arrayed,
        "a texel buffer has no layers and holds no depths"
    );
    ensure!(
        texture.dimension != Dimension::Attachment || is_sampled && !texture.arrayed,
        "an attachment is a sampled texture without layers"
    );
    Ok(())
}
