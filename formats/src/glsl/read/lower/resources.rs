//! Textures, samplers, images and acceleration structures.

use rustc_hash::FxHashSet;
use shaderpass_runtime::prelude::{
    AccessMode, ArrayLength, Attributes, Binding, CallGraph, Op, Scalar, Stage, TexelFormat,
    Texture, TextureClass, Type, TypeKind, Value,
};

use super::places::Rights;
use super::qualifiers::{Allowed, Key, Qualifiers};
use super::symbols::Symbol;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::{Opaque, OpaqueKind, Precision, Ty};
use crate::glsl::read::resolve::variables::vulkan_replacement;
use crate::glsl::read::syntax::ExprId;

/// A resource, or an array of them.
#[derive(Clone, Copy)]
pub struct Handle {
    pub ty: Opaque,
    /// The texture, or the resource whatever it is.
    pub first: Value,
    /// The sampler that goes with a texture.
    pub second: Option<Value>,
    pub precision: Precision,
    pub rights: Rights,
}

impl Lowerer<'_> {
    /// The IR's types of one resource: [`Handle::first`], and any [`Handle::second`].
    fn handle_types(&mut self, ty: Opaque, qualifiers: &Qualifiers) -> Result<[Option<Type>; 2]> {
        let sampler = if ty.is_shadow { TypeKind::ComparisonSampler } else { TypeKind::Sampler };
        let class = match ty.kind {
            OpaqueKind::Image => self.image_class(ty, qualifiers)?,
            _ if qualifiers.format.is_some() => refuse!(self.here(), "only an image has a format"),
            _ if ty.is_shadow => TextureClass::Depth,
            _ => TextureClass::Sampled(ty.scalar),
        };
        let mut texture = Texture::new(ty.dimension, class);
        (texture.arrayed, texture.multisampled) = (ty.has_layers, ty.is_multisampled);
        let kinds = match ty.kind {
            OpaqueKind::Sampler => [Some(sampler), None],
            OpaqueKind::Scene => {
                [Some(TypeKind::AccelerationStructure { vertex_return: false }), None]
            }
            _ => [Some(TypeKind::Texture(texture)), ty.has_sampler().then_some(sampler)],
        };
        Ok(kinds.map(|kind| kind.map(|kind| self.emit.module.intern_type(kind))))
    }

    fn image_class(&self, ty: Opaque, qualifiers: &Qualifiers) -> Result<TextureClass> {
        let format = qualifiers.format.unwrap_or(match ty.scalar {
            Scalar::I32 => TexelFormat::UnknownSint,
            Scalar::U32 => TexelFormat::UnknownUint,
            Scalar::I64 => TexelFormat::R64Sint,
            Scalar::U64 => TexelFormat::R64Uint,
            _ => TexelFormat::UnknownFloat,
        });
        if format.scalar() != ty.scalar {
            let (ty, channels) = (self.a(Ty::Opaque(ty)), self.spell(Type::from(format.scalar())));
            refuse!(self.here(), "{ty} cannot have a format whose channels are `{channels}`");
        }
        let access = match qualifiers.rights() {
            Rights::Readonly => AccessMode::Read,
            Rights::Writeonly => AccessMode::Write,
            _ => AccessMode::ReadWrite,
        };
        Ok(TextureClass::Storage(format, access))
    }

    pub(super) fn handle_parameter_types(
        &mut self,
        ty: Opaque,
        qualifiers: &Qualifiers,
    ) -> Result<[Option<Type>; 2]> {
        let types = self.handle_types(ty, qualifiers)?;
        let Some(length) = ty.length else { return Ok(types) };
        if length == ArrayLength::Runtime {
            refuse!(self.here(), "{} needs its length here", self.a(Ty::Opaque(ty)));
        }
        let module = &mut self.emit.module;
        Ok(types.map(|it| {
            it.map(|element| module.intern_type(TypeKind::BindingArray { element, length }))
        }))
    }

    /// The attributes of a buffer or another resource, at the current place.
    pub(super) fn bound(&self, name: &str, qualifiers: &Qualifiers) -> Result<Attributes> {
        let Some(binding) = qualifiers.number(Key::Binding) else {
            let fault = Fault::new(self.here(), format!("`{name}` has no binding"));
            return Err(fault.of_opengl("give it one with `layout(set = 0, binding = N)`"));
        };
        let mut attributes = Attributes::default();
        attributes.binding =
            Some(Binding { group: qualifiers.number(Key::Set).unwrap_or(0), binding });
        Ok(attributes)
    }

    pub(super) fn resource(
        &mut self,
        mut ty: Opaque,
        name: Name,
        qualifiers: &Qualifiers,
    ) -> Result<()> {
        self.check_qualifiers(qualifiers, Allowed::RESOURCE)?;
        let (text, span) = (self.text(name), self.here());
        let mut attributes = self.bound(text, qualifiers)?;
        attributes.input_attachment = qualifiers.number(Key::InputAttachment);
        let is_attachment = ty.kind == OpaqueKind::Attachment;
        if attributes.input_attachment.is_some() != is_attachment {
            refuse!(span, "a `subpassInput`, and nothing else, has an `input_attachment_index`");
        }
        if is_attachment && self.stage != Stage::Fragment {
            refuse!(span, "only a fragment shader has a `subpassInput`");
        }
        if ty.kind == OpaqueKind::Image {
            attributes.coherent = qualifiers.is_coherent || qualifiers.is_volatile;
            attributes.volatile = qualifiers.is_volatile;
        }
        if ty.length == Some(ArrayLength::Runtime) {
            ty.length = Some(self.implied.length(name, true));
        }
        let (first, second) = match self.handle_types(ty, qualifiers)? {
            [Some(texture), Some(_)] => {
                let [texture, sampler] =
                    self.emit.combined_sampler(text, texture, ty.length, attributes);
                (texture, Some(sampler))
            }
            [only, _] => {
                (self.emit.handle(text, only.unwrap_or(Type::INVALID), ty.length, attributes), None)
            }
        };
        let precision = qualifiers.precision.unwrap_or(self.precisions.of_resource(ty));
        let handle = Handle { ty, first, second, precision, rights: qualifiers.rights() };
        self.declare(name, span, Symbol::Variable(Operand::Handle(handle)))
    }

    pub(super) fn handle_in(&mut self, array: Handle, index: Value) -> Handle {
        Handle {
            ty: Opaque { length: None, ..array.ty },
            first: self.emit.access(array.first, index),
            second: array.second.map(|samplers| self.emit.access(samplers, index)),
            ..array
        }
    }

    /// `sampler2D(texture, sampler)`.
    pub(super) fn combine(
        &mut self,
        ty: Opaque,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<Handle> {
        let name = self.spell(Ty::Opaque(ty));
        if ty.kind != OpaqueKind::Combined || ty.length.is_some() {
            let fault = Fault::new(span, format!("`{name}` is a type without a constructor"));
            return Err(match vulkan_replacement(&name) {
                Some(cure) => fault.of_opengl(cure),
                None => fault,
            });
        }
        let wanted = Opaque { kind: OpaqueKind::Texture, is_shadow: false, ..ty };
        if let [texture, sampler] = *arguments
            && let (Operand::Handle(texture), Operand::Handle(sampler)) =
                (self.operand(texture)?, self.operand(sampler)?)
            && texture.ty == wanted
            && (sampler.ty.kind, sampler.ty.length) == (OpaqueKind::Sampler, None)
        {
            return Ok(Handle { ty, second: ty.has_sampler().then_some(sampler.first), ..texture });
        }
        refuse!(span, "a `{name}` is made from {} and a `sampler`", self.a(Ty::Opaque(wanted)))
    }

    /// In the IR an image's format and access are part of its type, and in GLSL they are not. So each
    /// parameter that is an image takes the type of its arguments.
    pub(super) fn settle_image_parameters(&mut self) -> Result<()> {
        let is_image = |ty: Ty| matches!(ty, Ty::Opaque(ty) if ty.kind == OpaqueKind::Image);
        let takes_image =
            self.functions.all.iter().filter(|it| it.parameters.iter().any(|it| is_image(it.ty)));
        let takers: FxHashSet<_> = takes_image.map(|signature| signature.function).collect();
        if takers.is_empty() {
            return Ok(());
        }
        let module = &mut self.emit.module;
        let graph = module.analysis::<CallGraph>();
        for &function in graph.callees_first().iter().rev().filter(|it| takers.contains(it)) {
            let calls = module.calls_to(function);
            let Some(&first) = calls.first() else { continue };
            for (position, parameter) in module.params(function).into_iter().enumerate() {
                let given = |call| module.ty(module.operands(call)[position]);
                let ty = given(first);
                if let Some(&other) = calls.iter().find(|&&call| given(call) != ty) {
                    let message = "passing images of different formats or access to one parameter is not supported";
                    let [here, there] = [other, first].map(|call| Span::of(module.origin(call)));
                    return Err(Fault::new(here, message).and(there, "another is passed here"));
                }
                if ty == module.ty(parameter) {
                    continue;
                }
                module.retype(parameter, ty);
                for user in module.uses(parameter) {
                    if let (Op::Access, Some(element)) =
                        (module.op(user.inst), module.result(user.inst))
                    {
                        module.retype(element, module.resource_type(ty));
                    }
                }
            }
        }
        Ok(())
    }
}
