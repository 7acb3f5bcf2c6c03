//! The rules of variables, overrides and function signatures.

use rustc_hash::FxHashSet;

use super::types::TypeFaults;
use super::{Checked, ensure, function_fault, inst_fault};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    AddressSpace, Attributes, Dimension, Fault, Function, Io, Module, Op, Origin, Override,
    TextureClass, Traits, Type, TypeKind, Value, Var,
};
use crate::limits::CONSTANT_SCALARS;

#[inline]
pub(super) fn check_var(module: &Module, var: Var) -> Result<(), String> {
    let is_global = module.block_of(var.inst) == module.root();
    let pointer = module.target(var.result);
    let space = pointer.map(|pointer| pointer.space);
    ensure!(
        is_global != (space == Some(AddressSpace::Function)),
        "the variables of a function, and only those, are in the `function` space"
    );
    ensure!(
        var.initializer.is_none()
            || matches!(space, Some(AddressSpace::Function | AddressSpace::Private)),
        "only a `function` or `private` variable can have an initializer"
    );
    if let Some(pointer) = pointer {
        check_contents(module, pointer.space, pointer.pointee)?;
    }
    if !is_global {
        return Ok(());
    }
    // By reference, since here a copy compiles to hundreds of instructions.
    let none = Attributes::default();
    let attributes = module.attributes.get(&var.result).unwrap_or(&none);
    let is_resource = matches!(space, None | Some(AddressSpace::Uniform | AddressSpace::Storage));
    ensure!(
        attributes.binding.is_some() == is_resource,
        "buffers, textures and samplers, and only those, have a binding"
    );
    ensure!(attributes.override_id().is_none(), "only an override has an id");
    ensure!(is_resource || !attributes.aliased, "only a resource can be aliased");
    let texture = match module.type_kind(module.resource_type(module.ty(var.result))) {
        TypeKind::Texture(texture) => Some(texture),
        _ => None,
    };
    let is_storage = space == Some(AddressSpace::Storage)
        || texture.is_some_and(|texture| matches!(texture.class, TextureClass::Storage(..)));
    ensure!(
        is_storage || !(attributes.coherent || attributes.volatile),
        "only a storage buffer or a storage texture can be coherent or volatile"
    );
    ensure!(
        attributes.input_attachment.is_some()
            == texture.is_some_and(|texture| texture.dimension == Dimension::Attachment),
        "attachments, and only those, have an input attachment index"
    );
    match pointer
        .filter(|pointer| matches!(pointer.space, AddressSpace::Input | AddressSpace::Output))
    {
        Some(pointer) => {
            super::entry_points::check_io_variable(module, pointer.pointee, attributes.io)
        }
        None if attributes.io != Io::NONE => {
            Err("only an input or output variable has IO attributes".into())
        }
        None => Ok(()),
    }
}

#[inline]
fn check_contents(module: &Module, space: AddressSpace, mut ty: Type) -> Result<(), String> {
    match module.type_kind(ty) {
        TypeKind::RayQuery { .. } => return Ok(()),
        TypeKind::BindingArray { element, .. } => ty = element,
        _ => {}
    }
    let needed = match space {
        AddressSpace::Workgroup => Traits::SIZED,
        AddressSpace::Storage => Traits::ALL.without(Traits::SIZED).without(Traits::PLAIN),
        AddressSpace::Uniform | AddressSpace::Immediate => Traits::ALL,
        _ => Traits::CONSTRUCTIBLE,
    };
    let mut lacking = needed.without(module.traits(ty));
    if !matches!(space, AddressSpace::Input | AddressSpace::Output) {
        lacking = lacking.without(Traits::RESOLVED);
    }
    for &(property, obstacle) in &[
        (Traits::SIZED, "a runtime-sized array"),
        (Traits::RESOLVED, "an array sized by an override"),
        (Traits::PLAIN, "an atomic"),
        (Traits::HOST_SHAREABLE, "a `bool`"),
    ] {
        ensure!(!lacking.has(property), "`{space}` memory cannot hold {obstacle}");
    }
    Ok(())
}

pub(super) fn check_override_ids(module: &Module) -> Checked {
    let mut ids = FxHashSet::default();
    for Override { inst, result, .. } in
        module.block_iter(module.root()).filter_map(|inst| module.view(inst))
    {
        let attributes = module.attributes(result).without_precision();
        let mut id_alone = Attributes::default();
        if let Some(id) = attributes.override_id() {
            id_alone.set_override_id(id);
        }
        let message = match attributes.override_id() {
            _ if attributes != id_alone => "its only attribute is `@id`".to_owned(),
            Some(id) if !ids.insert(id) => format!("another override has the id {id}"),
            None if module.name(result).is_none() => "it needs a name or an id".to_owned(),
            _ => continue,
        };
        return Err(inst_fault(module, inst, Fault::new(message)));
    }
    Ok(())
}

pub(super) fn check_signature(
    module: &Module,
    types: &TypeFaults<'_>,
    function: Function,
) -> Checked {
    let check = || -> Result<(), String> {
        let is_entry = module.stage(function).is_some();
        for (index, &param) in module.param_slice(function).iter().enumerate() {
            let (ty, attributes) = (module.ty(param), module.attributes(param));
            types.check(ty)?;
            let fits = module.is_constructible(ty)
                || module.is_handle(ty)
                || module.as_pointer(ty).is_some();
            ensure!(
                fits,
                "parameter {index} is a `{}`, which cannot be passed",
                module.type_name(ty)
            );
            let io = if is_entry { attributes.io } else { Io::NONE };
            ensure!(
                attributes.without_precision() == Attributes { io, ..Attributes::default() },
                "parameter {index} can have only IO attributes, and those only in an entry point"
            );
        }
        if let Some(ty) = module.result_type(function) {
            types.check(ty)?;
            ensure!(module.is_constructible(ty), "a `{}` cannot be returned", module.type_name(ty));
        }
        ensure!(
            module.result_io(function) == Io::NONE
                || is_entry && module.result_type(function).is_some(),
            "only the result of an entry point can have IO attributes"
        );
        Ok(())
    };
    check().map_err(|message| function_fault(module, function, message))
}

/// Constants share their parts, so a few lines can make one that no writer could spell out.
pub(super) fn check_constants(module: &Module) -> Checked {
    let is_used = |&&value: &&Value| module.use_count(value) > 0 || module.name(value).is_some();
    let Some(&huge) = module.huge_constants().iter().find(is_used) else { return Ok(()) };
    let message = format!("a constant has more scalars than the limit of {CONSTANT_SCALARS}");
    Err(match module.use_iter(huge).next() {
        Some(user) => Diagnostic::new(message).at(module.source(), module.origin(user.inst), ""),
        None => Diagnostic::new(message).at(
            module.source(),
            Origin::Unknown,
            module.name(huge).unwrap_or_default(),
        ),
    })
}

pub(super) fn check_stray_attributes(module: &Module) -> Checked {
    let marked =
        module.attributes.iter().filter(|(_, it)| it.without_precision() != Attributes::default());
    let defs =
        marked.filter_map(|(&value, _)| module.def(value)).filter(|&def| !module.is_removed(def));
    let is_declaration =
        |def| module.function_of(def).is_none() && matches!(module.op(def), Op::Var | Op::Override);
    match defs.filter(|&def| !is_declaration(def)).min() {
        Some(def) => Err(inst_fault(
            module,
            def,
            Fault::new(
                "only a module-scope variable or an override has attributes other than precision",
            ),
        )),
        None => Ok(()),
    }
}
