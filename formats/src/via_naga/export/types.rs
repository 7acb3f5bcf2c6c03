//! Types and IO attributes.

use naga::{Handle, PredeclaredType, Span, TypeInner};
use shaderpass_runtime::prelude::*;

use super::{Exported, Exporter};
use crate::via_naga::tables::*;

impl Exporter<'_> {
    pub(super) fn scalar(&self, ty: Type) -> Exported<naga::Scalar> {
        self.known(ty.scalar().and_then(|scalar| SCALARS.to_naga(scalar)), ty)
    }

    pub(super) fn size(&self, lanes: u32) -> Exported<naga::VectorSize> {
        self.known(SIZES.to_naga(lanes), lanes)
    }

    pub(super) fn ty(&mut self, ty: Type) -> Exported<Handle<naga::Type>> {
        if let Some(handle) = self.types[ty] {
            return Ok(handle);
        }
        let handle = match self.module.as_predeclared(ty) {
            Some(which) => self.predeclared(which)?,
            None => {
                let theirs = naga::Type {
                    name: self.module.struct_name(ty).map(str::to_owned),
                    inner: self.inner(ty)?,
                };
                self.naga.types.insert(theirs, Span::UNDEFINED)
            }
        };
        self.types[ty] = Some(handle);
        Ok(handle)
    }

    /// naga finds these through `special_types`, so it must make them itself.
    fn predeclared(&mut self, which: Predeclared) -> Exported<Handle<naga::Type>> {
        let size = |ty: Type| SIZES.to_naga(ty.as_lanes()?.1);
        let theirs = match which {
            Predeclared::Modf(ty) => {
                PredeclaredType::ModfResult { size: size(ty), scalar: self.scalar(ty)? }
            }
            Predeclared::Frexp(ty) => {
                PredeclaredType::FrexpResult { size: size(ty), scalar: self.scalar(ty)? }
            }
            Predeclared::CompareExchange(ty) => {
                PredeclaredType::AtomicCompareExchangeWeakResult(self.scalar(ty)?)
            }
            Predeclared::RayDesc => return Ok(self.naga.generate_ray_desc_type()),
            Predeclared::RayIntersection => return Ok(self.naga.generate_ray_intersection_type()),
            _ => return self.known(None, which),
        };
        Ok(self.naga.generate_predeclared_type(theirs))
    }

    fn inner(&mut self, ty: Type) -> Exported<TypeInner> {
        Ok(match self.module.type_kind(ty) {
            TypeKind::Scalar(_) => TypeInner::Scalar(self.scalar(ty)?),
            TypeKind::Vector(_, lanes) => {
                TypeInner::Vector { size: self.size(lanes)?, scalar: self.scalar(ty)? }
            }
            TypeKind::Matrix(_, columns, rows) => TypeInner::Matrix {
                columns: self.size(columns)?,
                rows: self.size(rows)?,
                scalar: self.scalar(ty)?,
            },
            TypeKind::Atomic(scalar) => TypeInner::Atomic(self.scalar(scalar.into())?),
            TypeKind::Array { element, length, stride } => {
                TypeInner::Array { base: self.ty(element)?, size: self.length(length)?, stride }
            }
            TypeKind::BindingArray { element, length } => {
                TypeInner::BindingArray { base: self.ty(element)?, size: self.length(length)? }
            }
            TypeKind::Struct => {
                let mut members = Vec::new();
                for (index, member) in (0..).zip(self.module.members(ty)) {
                    let (binding, offset) = (
                        self.binding(member.io, member.ty, self.leaves_vertex[ty])?,
                        self.module.offset_of(ty, index).unwrap_or(0),
                    );
                    members.push(naga::StructMember {
                        name: Some(member.name),
                        ty: self.ty(member.ty)?,
                        binding,
                        offset,
                    });
                }
                TypeInner::Struct { members, span: self.module.size_of(ty) }
            }
            TypeKind::Pointer(pointer) => {
                TypeInner::Pointer { base: self.ty(pointer.pointee)?, space: self.space(pointer)? }
            }
            TypeKind::Texture(texture) => self.image(texture)?,
            TypeKind::Sampler => TypeInner::Sampler { comparison: false },
            TypeKind::ComparisonSampler => TypeInner::Sampler { comparison: true },
            TypeKind::AccelerationStructure { vertex_return } => {
                TypeInner::AccelerationStructure { vertex_return }
            }
            TypeKind::RayQuery { vertex_return } => TypeInner::RayQuery { vertex_return },
            kind => return self.known(None, kind),
        })
    }

    fn length(&mut self, length: ArrayLength) -> Exported<naga::ArraySize> {
        Ok(match length {
            ArrayLength::Fixed(count) => {
                naga::ArraySize::Constant(self.known(count.try_into().ok(), length)?)
            }
            ArrayLength::Override(value) => naga::ArraySize::Pending(self.override_of(value)?),
            _ => naga::ArraySize::Dynamic,
        })
    }

    fn image(&mut self, texture: Texture) -> Exported<TypeInner> {
        let multi = texture.multisampled;
        let Some(dim) = DIMENSIONS.to_naga(texture.dimension) else {
            return self.refuse(format_args!("a `{texture}`"));
        };
        let class = match texture.class {
            TextureClass::Sampled(scalar) => {
                naga::ImageClass::Sampled { kind: self.scalar(scalar.into())?.kind, multi }
            }
            TextureClass::Depth => naga::ImageClass::Depth { multi },
            TextureClass::Storage(format, access) => {
                let (Some(format), Some(access), false) =
                    (TEXEL_FORMATS.to_naga(format), ACCESS_MODES.to_naga(access), multi)
                else {
                    return self.refuse(format_args!("a `{texture}`"));
                };
                naga::ImageClass::Storage { format, access }
            }
            TextureClass::External => {
                self.naga.generate_external_texture_types();
                naga::ImageClass::External
            }
            class => return self.known(None, class),
        };
        Ok(TypeInner::Image { dim, arrayed: texture.arrayed, class })
    }

    pub(super) fn space(
        &self,
        Pointer { space, access, .. }: Pointer,
    ) -> Exported<naga::AddressSpace> {
        match space {
            AddressSpace::Storage => Ok(naga::AddressSpace::Storage {
                access: self.known(ACCESS_MODES.to_naga(access), access)?,
            }),
            _ => self.known(SPACES.to_naga(space), space),
        }
    }

    /// Relaxed precision is a permission, which naga does not take up.
    pub(super) fn binding(
        &self,
        io: Io,
        ty: Type,
        leaves_vertex: bool,
    ) -> Exported<Option<naga::Binding>> {
        if io.builtin == Some(Builtin::Position) {
            let position = naga::BuiltIn::Position { invariant: io.invariant };
            return Ok(Some(naga::Binding::BuiltIn(position)));
        }
        if io.invariant {
            return self.refuse("an invariant output other than the position");
        }
        if io.component.is_some() {
            return self.refuse("a component of a location here");
        }
        if let Some(builtin) = io.builtin {
            let Some(theirs) = BUILTINS.to_naga(builtin) else {
                return self.refuse(format_args!("the builtin `{builtin}`"));
            };
            return Ok(Some(naga::Binding::BuiltIn(theirs)));
        }
        let Some(location) = io.location else { return Ok(None) };
        // naga wants the default spelled out.
        let (interpolation, sampling) = match (io.interpolation, io.sampling) {
            (None, at) if ty.scalar().is_some_and(Scalar::is_float) => {
                (Some(Interpolation::Perspective), at.or(Some(Sampling::Center)))
            }
            (None, at) if !leaves_vertex => (None, at),
            (None | Some(Interpolation::Flat), at) => {
                // A flat value is the same wherever it is taken.
                let vertex = at.filter(|at| matches!(at, Sampling::First | Sampling::Either));
                (Some(Interpolation::Flat), vertex)
            }
            given => given,
        };
        Ok(Some(naga::Binding::Location {
            location,
            interpolation: interpolation
                .map(|it| self.known(INTERPOLATIONS.to_naga(it), it))
                .transpose()?,
            sampling: sampling.map(|at| self.known(SAMPLINGS.to_naga(at), at)).transpose()?,
            blend_src: io.blend_source,
            per_primitive: false,
        }))
    }
}
