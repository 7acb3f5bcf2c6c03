//! Types and constants.

use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, Decoration, Dim, ImageFormat, Op, StorageClass};

use super::Writer;
use super::assembler::{Section, string};

/// Vulkan allows each kind of decoration in one kind of memory only, so a struct or an array is
/// declared once for each that holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flavor {
    Plain,
    /// With offsets and strides.
    Buffer,
    /// With locations and builtins.
    Io {
        is_input: bool,
    },
}

pub fn storage_class(space: AddressSpace) -> StorageClass {
    match space {
        AddressSpace::Private => StorageClass::Private,
        AddressSpace::Workgroup => StorageClass::Workgroup,
        AddressSpace::Uniform => StorageClass::Uniform,
        AddressSpace::Storage => StorageClass::StorageBuffer,
        AddressSpace::Immediate => StorageClass::PushConstant,
        AddressSpace::Input => StorageClass::Input,
        AddressSpace::Output => StorageClass::Output,
        _ => StorageClass::Function,
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> u32 {
        if self.plain_types[ty] == 0 {
            self.plain_types[ty] = self.flavored(ty, Flavor::Plain);
        }
        self.plain_types[ty]
    }

    pub(super) fn result_type(&mut self, ty: Option<Type>) -> u32 {
        match ty {
            Some(ty) => self.ty(ty),
            None => self.asm.unique(Op::TypeVoid, None, &[]),
        }
    }

    pub(super) fn pointer_to(&mut self, class: StorageClass, pointee: u32) -> u32 {
        self.asm.unique(Op::TypePointer, None, &[class as u32, pointee])
    }

    fn flavored(&mut self, ty: Type, flavor: Flavor) -> u32 {
        let flavor = match (self.module.type_kind(ty), flavor) {
            (TypeKind::Struct, _)
            | (TypeKind::Array { .. } | TypeKind::BindingArray { .. }, Flavor::Buffer) => flavor,
            _ => Flavor::Plain,
        };
        if let Some(&id) = self.types.get(&(ty, flavor)) {
            return id;
        }
        let id = self.declare_type(ty, flavor);
        *self.types.entry((ty, flavor)).or_insert(id)
    }

    fn declare_type(&mut self, ty: Type, flavor: Flavor) -> u32 {
        match self.module.type_kind(ty) {
            TypeKind::Scalar(scalar) => self.scalar_type(scalar),
            TypeKind::Atomic(scalar) => self.ty(scalar.into()),
            TypeKind::Vector(scalar, lanes) => {
                let lane = self.ty(scalar.into());
                self.asm.unique(Op::TypeVector, None, &[lane, lanes])
            }
            TypeKind::Matrix(scalar, columns, rows) => {
                let column = self.ty(Type::vector(scalar, rows));
                self.asm.unique(Op::TypeMatrix, None, &[column, columns])
            }
            TypeKind::Array { element, stride, .. } => {
                let id = self.array_type(ty, element, flavor);
                if flavor == Flavor::Buffer {
                    self.asm.decorate(id, None, Decoration::ArrayStride, &[stride]);
                }
                id
            }
            TypeKind::BindingArray { element, length } => {
                if length == ArrayLength::Runtime {
                    self.asm.require(Cap::RuntimeDescriptorArray);
                }
                self.array_type(ty, element, flavor)
            }
            TypeKind::Struct => self.struct_type(ty, flavor),
            TypeKind::Pointer(pointer) => self.pointer_type(pointer),
            TypeKind::Texture(texture) => self.image_type(texture),
            // The variables of every other type have been refused.
            _ => self.asm.unique(Op::TypeSampler, None, &[]),
        }
    }

    pub(super) fn pointer_type(&mut self, Pointer { space, pointee, .. }: Pointer) -> u32 {
        let flavor = match space {
            AddressSpace::Input | AddressSpace::Output => {
                Flavor::Io { is_input: space == AddressSpace::Input }
            }
            _ if space.is_host_shared() => Flavor::Buffer,
            _ => Flavor::Plain,
        };
        let pointee = self.flavored(pointee, flavor);
        self.pointer_to(storage_class(space), pointee)
    }

    fn scalar_type(&mut self, scalar: Scalar) -> u32 {
        let width = 8 * scalar.size();
        match (scalar.is_float(), width) {
            (true, 16) => self.asm.require(Cap::Float16),
            (true, 64) => self.asm.require(Cap::Float64),
            (false, 16) => self.asm.require(Cap::Int16),
            (false, 64) => self.asm.require(Cap::Int64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => self.asm.unique(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.asm.unique(Op::TypeFloat, None, &[width]),
            _ => self.asm.unique(Op::TypeInt, None, &[width, scalar.is_signed().into()]),
        }
    }

    fn array_type(&mut self, ty: Type, element: Type, flavor: Flavor) -> u32 {
        let (element, length) = (
            self.flavored(element, flavor),
            self.module.element_count(ty).map(|count| self.literal(count)),
        );
        let (id, op) =
            (self.asm.id(), if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray });
        self.asm.write(Section::Globals, op, &[id, element], length.as_slice());
        id
    }

    fn struct_type(&mut self, ty: Type, flavor: Flavor) -> u32 {
        let (module, members) = (self.module, self.module.members(ty));
        let parts: Vec<_> = members.iter().map(|member| self.flavored(member.ty, flavor)).collect();
        let id = self.asm.id();
        self.asm.write(Section::Globals, Op::TypeStruct, &[id], &parts);
        self.name(id, module.struct_name(ty));
        if flavor != Flavor::Plain && module.is_block(ty) {
            self.asm.decorate(id, None, Decoration::Block, &[]);
        }
        for (index, member) in (0..).zip(members) {
            if self.debug_names {
                self.asm.write(Section::Names, Op::MemberName, &[id, index], &string(&member.name));
            }
            if let Flavor::Io { is_input } = flavor {
                self.decorate_io(id, Some(index), member.io, is_input);
            } else if flavor == Flavor::Buffer {
                self.asm.decorate(
                    id,
                    Some(index),
                    Decoration::Offset,
                    module.offset_of(ty, index).as_slice(),
                );
                let element = |&ty: &Type| {
                    module
                        .element_type(ty, 0)
                        .filter(|_| matches!(module.type_kind(ty), TypeKind::Array { .. }))
                };
                if let Some(matrix) =
                    std::iter::successors(Some(member.ty), element).find(|ty| ty.is_matrix())
                {
                    self.asm.decorate(id, Some(index), Decoration::ColMajor, &[]);
                    self.asm.decorate(
                        id,
                        Some(index),
                        Decoration::MatrixStride,
                        &[module.align_of(matrix)],
                    );
                }
            }
        }
        id
    }

    fn image_type(&mut self, texture: Texture) -> u32 {
        let format = if let TextureClass::Storage(format, _) = texture.class {
            Some(image_format(format))
        } else {
            None
        };
        let (dimension, capabilities) = match texture.dimension {
            Dimension::D1 => (Dim::Dim1D, Some([Cap::Sampled1D, Cap::Image1D])),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            _ => (
                Dim::DimCube,
                texture.arrayed.then_some([Cap::SampledCubeArray, Cap::ImageCubeArray]),
            ),
        };
        capabilities
            .into_iter()
            .for_each(|pair| self.asm.require(pair[usize::from(format.is_some())]));
        format
            .and_then(format_capability)
            .into_iter()
            .for_each(|capability| self.asm.require(capability));
        let operands = [
            self.ty(texture.scalar().into()),
            dimension as u32,
            (texture.class == TextureClass::Depth).into(),
            texture.arrayed.into(),
            texture.multisampled.into(),
            1 + u32::from(format.is_some()),
            format.unwrap_or(ImageFormat::Unknown) as u32,
        ];
        self.asm.unique(Op::TypeImage, None, &operands)
    }

    pub(super) fn literal(&mut self, literal: impl Into<Literal>) -> u32 {
        let literal = literal.into();
        let ty = Some(self.ty(literal.scalar().into()));
        // A short signed integer is extended to fill its word.
        let bits = literal.as_int().map_or(literal.to_bits(), |int| int as u64);
        match (literal.as_bool(), literal.scalar().size()) {
            (Some(true), _) => self.asm.unique(Op::ConstantTrue, ty, &[]),
            (Some(false), _) => self.asm.unique(Op::ConstantFalse, ty, &[]),
            (None, 8) => self.asm.unique(Op::Constant, ty, &[bits as u32, (bits >> 32) as u32]),
            (None, _) => self.asm.unique(Op::Constant, ty, &[bits as u32]),
        }
    }

    pub(super) fn zero(&mut self, ty: Type) -> u32 {
        let ty = self.ty(ty);
        self.asm.unique(Op::ConstantNull, Some(ty), &[])
    }

    /// A scalar constant, or a composite with it for every element.
    pub(super) fn splat(&mut self, ty: Type, element: u32) -> u32 {
        let Some(count) = self.module.element_count(ty) else { return element };
        let ty = self.ty(ty);
        self.asm.unique(
            Op::ConstantComposite,
            Some(ty),
            &vec![element; count.min(u16::MAX.into()) as usize],
        )
    }

    /// The id of a value. A constant gets its own when it is first used.
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> u32 {
        if self.values[value] == 0 {
            self.values[value] = self.constant(value);
        }
        self.values[value]
    }

    fn constant(&mut self, value: Value) -> u32 {
        let ty = self.module.ty(value);
        match self.module.as_constant(value) {
            Some(Constant::Literal(literal)) => self.literal(literal),
            Some(Constant::Splat(all)) => {
                let all = self.id(all);
                self.splat(ty, all)
            }
            Some(Constant::Composite(each)) => {
                let (ty, each) = (self.ty(ty), self.ids(&each));
                self.asm.unique(Op::ConstantComposite, Some(ty), &each)
            }
            _ => self.zero(ty),
        }
    }
}

/// SPIR-V has no BGRA format, so that one is left to the texture that is bound.
pub fn image_format(format: TexelFormat) -> ImageFormat {
    match format {
        TexelFormat::R8Unorm => ImageFormat::R8,
        TexelFormat::R8Snorm => ImageFormat::R8Snorm,
        TexelFormat::R8Uint => ImageFormat::R8ui,
        TexelFormat::R8Sint => ImageFormat::R8i,
        TexelFormat::R16Unorm => ImageFormat::R16,
        TexelFormat::R16Snorm => ImageFormat::R16Snorm,
        TexelFormat::R16Uint => ImageFormat::R16ui,
        TexelFormat::R16Sint => ImageFormat::R16i,
        TexelFormat::R16Float => ImageFormat::R16f,
        TexelFormat::Rg8Unorm => ImageFormat::Rg8,
        TexelFormat::Rg8Snorm => ImageFormat::Rg8Snorm,
        TexelFormat::Rg8Uint => ImageFormat::Rg8ui,
        TexelFormat::Rg8Sint => ImageFormat::Rg8i,
        TexelFormat::R32Uint => ImageFormat::R32ui,
        TexelFormat::R32Sint => ImageFormat::R32i,
        TexelFormat::R32Float => ImageFormat::R32f,
        TexelFormat::Rg16Unorm => ImageFormat::Rg16,
        TexelFormat::Rg16Snorm => ImageFormat::Rg16Snorm,
        TexelFormat::Rg16Uint => ImageFormat::Rg16ui,
        TexelFormat::Rg16Sint => ImageFormat::Rg16i,
        TexelFormat::Rg16Float => ImageFormat::Rg16f,
        TexelFormat::Rgba8Unorm => ImageFormat::Rgba8,
        TexelFormat::Rgba8Snorm => ImageFormat::Rgba8Snorm,
        TexelFormat::Rgba8Uint => ImageFormat::Rgba8ui,
        TexelFormat::Rgba8Sint => ImageFormat::Rgba8i,
        TexelFormat::Rgb10a2Uint => ImageFormat::Rgb10a2ui,
        TexelFormat::Rgb10a2Unorm => ImageFormat::Rgb10A2,
        TexelFormat::Rg11b10Ufloat => ImageFormat::R11fG11fB10f,
        TexelFormat::R64Uint => ImageFormat::R64ui,
        TexelFormat::Rg32Uint => ImageFormat::Rg32ui,
        TexelFormat::Rg32Sint => ImageFormat::Rg32i,
        TexelFormat::Rg32Float => ImageFormat::Rg32f,
        TexelFormat::Rgba16Unorm => ImageFormat::Rgba16,
        TexelFormat::Rgba16Snorm => ImageFormat::Rgba16Snorm,
        TexelFormat::Rgba16Uint => ImageFormat::Rgba16ui,
        TexelFormat::Rgba16Sint => ImageFormat::Rgba16i,
        TexelFormat::Rgba16Float => ImageFormat::Rgba16f,
        TexelFormat::Rgba32Uint => ImageFormat::Rgba32ui,
        TexelFormat::Rgba32Sint => ImageFormat::Rgba32i,
        TexelFormat::Rgba32Float => ImageFormat::Rgba32f,
        _ => ImageFormat::Unknown,
    }
}

fn format_capability(format: ImageFormat) -> Option<Cap> {
    use ImageFormat::*;
    match format {
        Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i
        | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => None,
        R64ui => Some(Cap::Int64ImageEXT),
        _ => Some(Cap::StorageImageExtendedFormats),
    }
}
