//! Types and constants.

use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;
use spv::{Capability as Cap, Decoration, Op, StorageClass};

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

impl Writer<'_> {
    pub(super) fn storage_class(&mut self, space: AddressSpace) -> StorageClass {
        match space {
            AddressSpace::Function => StorageClass::Function,
            AddressSpace::Private => StorageClass::Private,
            AddressSpace::Workgroup => StorageClass::Workgroup,
            AddressSpace::Uniform => StorageClass::Uniform,
            AddressSpace::Storage => StorageClass::StorageBuffer,
            AddressSpace::Immediate => StorageClass::PushConstant,
            AddressSpace::Input => StorageClass::Input,
            AddressSpace::Output => StorageClass::Output,
            _ => {
                self.asm.refuse(format_args!("`{space}` memory"));
                StorageClass::Generic
            }
        }
    }

    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> u32 {
        if self.plain_types[ty] == 0 {
            self.plain_types[ty] = self.declare_type(ty, Flavor::Plain);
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
        if flavor == Flavor::Plain {
            return self.ty(ty);
        }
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
            TypeKind::Array { element, length, stride } => {
                let id = self.array_type(element, length, flavor);
                if flavor == Flavor::Buffer {
                    self.asm.decorate(id, None, Decoration::ArrayStride, &[stride]);
                }
                id
            }
            TypeKind::BindingArray { element, length } => {
                if length == ArrayLength::Runtime {
                    self.asm.require(Cap::RuntimeDescriptorArray);
                }
                self.array_type(element, length, flavor)
            }
            TypeKind::Struct => self.struct_type(ty, flavor),
            TypeKind::Pointer(pointer) => self.pointer_type(pointer),
            TypeKind::Texture(texture) => self.image_type(texture),
            TypeKind::Sampler | TypeKind::ComparisonSampler => {
                self.asm.unique(Op::TypeSampler, None, &[])
            }
            TypeKind::AccelerationStructure { .. } => {
                self.asm.require(Cap::RayQueryKHR);
                self.asm.unique(Op::TypeAccelerationStructureKHR, None, &[])
            }
            TypeKind::RayQuery { .. } => {
                self.asm.require(Cap::RayQueryKHR);
                self.asm.unique(Op::TypeRayQueryKHR, None, &[])
            }
            _ => self.asm.refuse(format_args!("the type `{}`", self.module.type_name(ty))),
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
        let class = self.storage_class(space);
        self.pointer_to(class, pointee)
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

    fn array_type(&mut self, element: Type, length: ArrayLength, flavor: Flavor) -> u32 {
        let element = self.flavored(element, flavor);
        let length = match length {
            ArrayLength::Fixed(count) => Some(self.literal(count)),
            ArrayLength::Override(count) => Some(self.id(count)),
            ArrayLength::Runtime => None,
            _ => Some(self.asm.refuse(format_args!("the array length {length:?}"))),
        };
        let (id, op) =
            (self.asm.id(), if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray });
        self.asm.write(Section::Globals, op, &[id, element], length.as_slice());
        id
    }

    fn struct_type(&mut self, ty: Type, flavor: Flavor) -> u32 {
        let module = self.module;
        let parts: Vec<_> = module.type_parts(ty).map(|part| self.flavored(part, flavor)).collect();
        let id = self.asm.id();
        self.asm.write(Section::Globals, Op::TypeStruct, &[id], &parts);
        self.name(id, module.struct_name(ty));
        if flavor != Flavor::Plain && module.is_block(ty) {
            self.asm.decorate(id, None, Decoration::Block, &[]);
        }
        if self.debug_names || matches!(flavor, Flavor::Io { .. }) {
            for (index, member) in (0..).zip(module.members(ty)) {
                if self.debug_names {
                    self.asm.write(
                        Section::Names,
                        Op::MemberName,
                        &[id, index],
                        &string(&member.name),
                    );
                }
                if let Flavor::Io { is_input } = flavor {
                    self.decorate_io(id, Some(index), member.io, is_input);
                }
            }
        }
        if flavor == Flavor::Buffer {
            for (index, part) in (0..).zip(module.type_parts(ty)) {
                self.asm.decorate(
                    id,
                    Some(index),
                    Decoration::Offset,
                    module.offset_of(ty, index).as_slice(),
                );
                let element = |&ty: &Type| match module.type_kind(ty) {
                    TypeKind::Array { element, .. } => Some(element),
                    _ => None,
                };
                if let Some(matrix) =
                    std::iter::successors(Some(part), element).find(|ty| ty.is_matrix())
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

    pub(super) fn literal(&mut self, literal: impl Into<Literal>) -> u32 {
        let literal = literal.into();
        let ty = Some(self.ty(literal.scalar().into()));
        match literal.as_bool() {
            Some(true) => self.asm.unique(Op::ConstantTrue, ty, &[]),
            Some(false) => self.asm.unique(Op::ConstantFalse, ty, &[]),
            None => self.asm.unique(Op::Constant, ty, &literal_words(literal)),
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
            Some(Constant::Zero) => self.zero(ty),
            _ => self.asm.refuse("a value that is used before it is computed"),
        }
    }
}

/// The words of a number, low word first.
#[inline]
pub fn literal_words(literal: Literal) -> SmallVec<[u32; 2]> {
    // A short signed integer is extended to fill its word.
    let bits = literal.as_int().map_or(literal.to_bits(), |int| int as u64);
    let count = literal.scalar().size().div_ceil(4);
    SmallVec::from_buf_and_len([bits as u32, (bits >> 32) as u32], count as usize)
}
