//! Types and IO attributes.

use naga::{Handle, Span, TypeInner};
use shaderpass_runtime::ir::*;

use super::{Imported, Importer};
use crate::via_naga::origin;
use crate::via_naga::tables::*;

impl Importer<'_> {
    pub(super) fn scalar(&self, scalar: naga::Scalar, span: Span) -> Imported<Scalar> {
        self.known(SCALARS.to_ours(scalar), scalar, span)
    }

    pub(super) fn ty(&mut self, handle: Handle<naga::Type>) -> Imported<Type> {
        if let Some(ty) = self.types[handle.index()] {
            return Ok(ty);
        }
        let span = self.naga.types.get_span(handle);
        let ty = match self.predeclared(handle, span)? {
            Some(which) => self.module.predeclared_type(which),
            None => self.new_type(&self.naga.types[handle], span)?,
        };
        if ty == Type::INVALID {
            return self.unsupported("types that nest more than 255 deep", span);
        }
        self.types[handle.index()] = Some(ty);
        Ok(ty)
    }

    fn predeclared(&self, handle: Handle<naga::Type>, span: Span) -> Imported<Option<Predeclared>> {
        use naga::PredeclaredType::{AtomicCompareExchangeWeakResult, FrexpResult, ModfResult};
        let special = &self.naga.special_types;
        let shape = |size: Option<naga::VectorSize>, scalar| {
            self.scalar(scalar, span).map(|scalar| Type::vector(scalar, size.map_or(1, u32::from)))
        };
        Ok(Some(match special.predeclared_types.iter().find(|(_, ty)| **ty == handle) {
            Some((&ModfResult { size, scalar }, _)) => Predeclared::Modf(shape(size, scalar)?),
            Some((&FrexpResult { size, scalar }, _)) => Predeclared::Frexp(shape(size, scalar)?),
            Some((&AtomicCompareExchangeWeakResult(scalar), _)) => {
                Predeclared::CompareExchange(shape(None, scalar)?)
            }
            None if special.ray_desc == Some(handle) => Predeclared::RayDesc,
            None if special.ray_intersection == Some(handle) => Predeclared::RayIntersection,
            None => return Ok(None),
        }))
    }

    fn new_type(&mut self, ty: &naga::Type, span: Span) -> Imported<Type> {
        let kind = match ty.inner {
            TypeInner::Scalar(scalar) => TypeKind::Scalar(self.scalar(scalar, span)?),
            TypeInner::Vector { size, scalar } => {
                TypeKind::Vector(self.scalar(scalar, span)?, size.into())
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                TypeKind::Matrix(self.scalar(scalar, span)?, columns.into(), rows.into())
            }
            TypeInner::Atomic(scalar) => TypeKind::Atomic(self.scalar(scalar, span)?),
            TypeInner::Pointer { base, space } => {
                let pointee = self.ty(base)?;
                return if space == naga::AddressSpace::Handle {
                    Ok(pointee)
                } else {
                    self.pointer(space, pointee, span)
                };
            }
            TypeInner::ValuePointer { size, scalar, space } => {
                return self.pointer(
                    space,
                    Type::vector(self.scalar(scalar, span)?, size.map_or(1, u32::from)),
                    span,
                );
            }
            TypeInner::Array { base, size, stride } => {
                let element = self.ty(base)?;
                // The element may be larger than naga thinks; see `layout.rs`.
                let is_natural = stride <= self.layouter[base].to_stride();
                let stride = if is_natural { self.module.stride_of(element) } else { stride };
                TypeKind::Array { element, length: self.length(size)?, stride }
            }
            TypeInner::BindingArray { base, size } => {
                TypeKind::BindingArray { element: self.ty(base)?, length: self.length(size)? }
            }
            TypeInner::Struct { ref members, span: size } => {
                let members = self.members(members, size, span)?;
                let ours = self.module.add_struct(
                    ty.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("Struct"),
                    members,
                );
                self.module.set_struct_origin(ours, origin(span));
                return Ok(ours);
            }
            TypeInner::Image { dim, arrayed, class } => {
                TypeKind::Texture(self.texture(dim, arrayed, class, span)?)
            }
            TypeInner::Sampler { comparison: false } => TypeKind::Sampler,
            TypeInner::Sampler { comparison: true } => TypeKind::ComparisonSampler,
            TypeInner::AccelerationStructure { vertex_return } => {
                TypeKind::AccelerationStructure { vertex_return }
            }
            TypeInner::RayQuery { vertex_return } => TypeKind::RayQuery { vertex_return },
            TypeInner::CooperativeMatrix { .. } => {
                return self.unsupported("cooperative matrices", span);
            }
            TypeInner::HitObject => {
                return self.unsupported("the hit objects of ray-tracing pipelines", span);
            }
        };
        Ok(self.module.intern_type(kind))
    }

    fn length(&mut self, size: naga::ArraySize) -> Imported<ArrayLength> {
        Ok(match size {
            naga::ArraySize::Constant(count) => ArrayLength::Fixed(count.get()),
            naga::ArraySize::Pending(length) => ArrayLength::Override(self.override_value(length)?),
            naga::ArraySize::Dynamic => ArrayLength::Runtime,
        })
    }

    fn texture(
        &self,
        dim: naga::ImageDimension,
        arrayed: bool,
        class: naga::ImageClass,
        span: Span,
    ) -> Imported<Texture> {
        let ours = match class {
            naga::ImageClass::Sampled { kind, .. } => {
                TextureClass::Sampled(self.scalar(naga::Scalar { kind, width: 4 }, span)?)
            }
            naga::ImageClass::Depth { .. } => TextureClass::Depth,
            naga::ImageClass::External => TextureClass::External,
            naga::ImageClass::Storage { format, access } => TextureClass::Storage(
                self.known(TEXEL_FORMATS.to_ours(format), format, span)?,
                match ACCESS_MODES.to_ours(access) {
                    Some(mode) => mode,
                    // Only queried, so any access will do.
                    None if access.is_empty() => AccessMode::Read,
                    None => AccessMode::Atomic,
                },
            ),
        };
        let mut texture = Texture::new(self.known(DIMENSIONS.to_ours(dim), dim, span)?, ours);
        (texture.arrayed, texture.multisampled) = (arrayed, class.is_multisampled());
        Ok(texture)
    }

    pub(super) fn pointer(
        &mut self,
        space: naga::AddressSpace,
        pointee: Type,
        span: Span,
    ) -> Imported<Type> {
        use naga::AddressSpace::{IncomingRayPayload, RayPayload, Storage, TaskPayload};
        let (space, writes) = match space {
            Storage { access } => {
                (AddressSpace::Storage, access.intersects(!naga::StorageAccess::LOAD))
            }
            TaskPayload => return self.unsupported("the task payloads of mesh shaders", span),
            RayPayload | IncomingRayPayload => {
                return self.unsupported("the payloads of ray-tracing pipelines", span);
            }
            _ => (self.known(SPACES.to_ours(space), space, span)?, false),
        };
        let access = if writes { AccessMode::ReadWrite } else { space.default_access() };
        Ok(self.module.intern_type(TypeKind::Pointer(Pointer { space, pointee, access })))
    }

    pub(super) fn io(&self, binding: Option<&naga::Binding>, span: Span) -> Imported<Io> {
        let mut io = Io::NONE;
        match binding {
            None => {}
            Some(&naga::Binding::BuiltIn(naga::BuiltIn::Position { invariant })) => {
                (io.builtin, io.invariant) = (Some(Builtin::Position), invariant);
            }
            Some(&naga::Binding::BuiltIn(builtin)) => match BUILTINS.to_ours(builtin) {
                None => {
                    return self.unsupported(
                        format_args!(
                            "`{builtin:?}`, a builtin of mesh shaders or ray-tracing pipelines"
                        ),
                        span,
                    );
                }
                known => io.builtin = known,
            },
            Some(naga::Binding::Location { per_primitive: true, .. }) => {
                return self.unsupported("the per-primitive values of mesh shaders", span);
            }
            Some(&naga::Binding::Location {
                location, interpolation, sampling, blend_src, ..
            }) => {
                (io.location, io.blend_source) = (Some(location), blend_src);
                io.interpolation = interpolation.and_then(|kind| INTERPOLATIONS.to_ours(kind));
                io.sampling = sampling
                    .and_then(|at| SAMPLINGS.to_ours(at))
                    .filter(|&at| at != Sampling::Center);
                // naga spells out the default.
                io.interpolation
                    .take_if(|kind| *kind == Interpolation::Perspective && io.sampling.is_none());
            }
        }
        Ok(io)
    }
}
