//! Types: as the file declares them, as values of the IR, and as they lie in buffers.
//!
//! A struct is made only when something needs it, since it may be needed in either form or in both.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use shaderpass_runtime::limits::TYPE_DEPTH;
use shaderpass_runtime::prelude::*;
use spv::{Op as Spv, StorageClass};

use super::Reader;
use super::ids::Item;
use super::words::{Instruction, Operands};
use crate::vulkan::{Built, Field, Layout, Shape};

/// Other types are named by their ids.
#[derive(Clone, Copy)]
pub enum Kind {
    Void,
    /// A scalar, a vector, a matrix or a ray query.
    Plain(Type),
    Array {
        element: u32,
        length: ArrayLength,
    },
    /// The range of its members among [`Types::members`].
    Struct {
        first: u32,
        count: u32,
    },
    Pointer {
        class: StorageClass,
        pointee: u32,
    },
    /// A sampler, an acceleration structure, or an image, which if it is for storage allows anything.
    Handle(Type),
    /// An image with its sampler.
    Combined(Type),
    Function,
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub kind: Kind,
    depth: u32,
    origin: Origin,
    /// Whether any member at any depth is.
    pub is_coherent: bool,
    pub is_volatile: bool,
}

/// What a member says of the matrices in it: their stride, and whether they are row-major.
type Matrices = (Option<u32>, bool);

pub struct Types {
    declared: Vec<Declared>,
    pub members: Vec<u32>,
    layouts: FxHashMap<(u32, Matrices), Layout>,
}

impl Types {
    /// With room for a small shader.
    pub fn new() -> Self {
        Self {
            declared: Vec::with_capacity(48),
            members: Vec::with_capacity(48),
            layouts: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        }
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn declared(&self, id: u32) -> Built<&Declared> {
        match self.ids.get(id).item {
            Item::Type(index, _) => Ok(&self.types.declared[index as usize]),
            _ => self.not_a(id, "a type"),
        }
    }

    #[inline]
    pub(super) fn kind(&self, id: u32) -> Built<Kind> {
        Ok(self.declared(id)?.kind)
    }

    #[inline(never)]
    pub(super) fn type_declaration(&mut self, inst: Instruction<'_>) -> Built<()> {
        let mut operands = inst.operands();
        let id = operands.optional().unwrap_or(0);
        let mut new = Declared {
            kind: Kind::Void,
            depth: 0,
            origin: operands.origin,
            is_coherent: false,
            is_volatile: false,
        };
        new.kind = match operands.op {
            Spv::TypeVoid => Kind::Void,
            Spv::TypeFunction => Kind::Function,
            Spv::TypeBool | Spv::TypeInt | Spv::TypeFloat | Spv::TypeVector | Spv::TypeMatrix => {
                Kind::Plain(self.numeric_type(operands)?)
            }
            Spv::TypeRayQueryKHR => Kind::Plain(self.emit.module.intern_type(TypeKind::RayQuery {
                vertex_return: self.interface.fetches_positions,
            })),
            Spv::TypeAccelerationStructureKHR => {
                let kind = TypeKind::AccelerationStructure {
                    vertex_return: self.interface.fetches_positions,
                };
                Kind::Handle(self.emit.module.intern_type(kind))
            }
            Spv::TypeSampler => Kind::Handle(self.emit.module.intern_type(TypeKind::Sampler)),
            Spv::TypeImage => Kind::Handle(self.image_type(operands)?),
            Spv::TypeSampledImage => {
                let [image] = operands.all()?;
                let Kind::Handle(image) = self.kind(image)? else {
                    return self.not_a(image, "an image");
                };
                Kind::Combined(image)
            }
            Spv::TypeArray | Spv::TypeRuntimeArray => {
                let [element] = operands.take()?;
                self.add_part(&mut new, element)?;
                let length = match operands.op {
                    Spv::TypeArray => self.array_length(operands.all::<1>()?[0])?,
                    _ => ArrayLength::Runtime,
                };
                Kind::Array { element, length }
            }
            Spv::TypeStruct => {
                for (index, &member) in (0..).zip(operands.words) {
                    self.add_part(&mut new, member)?;
                    let own = self.annotations.of_member(id, index);
                    new.is_coherent |= own.is_coherent;
                    new.is_volatile |= own.is_volatile;
                }
                let first = self.types.members.len() as u32;
                self.types.members.extend(operands.words);
                Kind::Struct { first, count: operands.words.len() as u32 }
            }
            Spv::TypePointer => {
                let [class, pointee] = operands.all()?;
                self.declared(pointee)?;
                Kind::Pointer { class: self.storage_class(class)?, pointee }
            }
            Spv::TypeForwardPointer => return self.refuse(NO_ADDRESSES),
            op => return self.unsupported_instruction(op),
        };
        let value = if let Kind::Plain(ty) = new.kind { Some(ty) } else { None };
        self.declare(id, Item::Type(self.types.declared.len() as u32, value))?;
        self.types.declared.push(new);
        Ok(())
    }

    /// A part must be declared before the whole, so no type can hold itself.
    fn add_part(&self, whole: &mut Declared, part: u32) -> Built<()> {
        let part = self.declared(part)?;
        if part.depth >= TYPE_DEPTH {
            return self.refuse(format!("types nest deeper than the limit of {TYPE_DEPTH}"));
        }
        whole.depth = whole.depth.max(part.depth + 1);
        whole.is_coherent |= part.is_coherent;
        whole.is_volatile |= part.is_volatile;
        Ok(())
    }

    fn numeric_type(&mut self, operands: Operands<'_>) -> Built<Type> {
        let scalar = match (operands.op, operands.words) {
            (Spv::TypeBool, []) => Scalar::Bool,
            (Spv::TypeInt, [16, 0]) => Scalar::U16,
            (Spv::TypeInt, [16, 1]) => Scalar::I16,
            (Spv::TypeInt, [32, 0]) => Scalar::U32,
            (Spv::TypeInt, [32, 1]) => Scalar::I32,
            (Spv::TypeInt, [64, 0]) => Scalar::U64,
            (Spv::TypeInt, [64, 1]) => Scalar::I64,
            (Spv::TypeInt, [bits, 0 | 1]) => {
                return self.refuse(format!("{bits}-bit integers are not supported"));
            }
            (Spv::TypeFloat, [16]) => Scalar::F16,
            (Spv::TypeFloat, [32]) => Scalar::F32,
            (Spv::TypeFloat, [64]) => Scalar::F64,
            (Spv::TypeFloat, &[_, encoding]) => {
                return self.unsupported(
                    "float encoding",
                    spv::FPEncoding::from_u32(encoding),
                    encoding,
                );
            }
            (Spv::TypeVector | Spv::TypeMatrix, &[part, count]) => {
                let ty = match (operands.op, self.value_type(part)?.as_lanes()) {
                    (Spv::TypeVector, Some((scalar, 1))) if count > 1 => {
                        Type::vector(scalar, count)
                    }
                    (Spv::TypeMatrix, Some((scalar, rows))) => Type::matrix(scalar, count, rows),
                    _ => Type::INVALID,
                };
                if ty == Type::INVALID {
                    return self.refuse(
                        "a vector has 2 to 4 scalars, and a matrix 2 to 4 vectors of floats",
                    );
                }
                return Ok(ty);
            }
            _ => return self.refuse("the operands describe no type"),
        };
        Ok(scalar.into())
    }

    fn array_length(&mut self, id: u32) -> Built<ArrayLength> {
        let length = self.value(id)?;
        if !self.emit.module.is_constant(length) {
            return Ok(ArrayLength::Override(length));
        }
        match self.emit.module.as_index(length) {
            Some(count @ 1..) => Ok(ArrayLength::Fixed(count)),
            _ => self.refuse("the length of an array must be a positive integer"),
        }
    }

    fn storage_class(&self, number: u32) -> Built<StorageClass> {
        use StorageClass::*;
        match StorageClass::from_u32(number) {
            Some(
                class @ (UniformConstant | Input | Uniform | Output | Workgroup | Private
                | Function | PushConstant | Image | StorageBuffer),
            ) => Ok(class),
            Some(PhysicalStorageBuffer) => self.refuse(NO_ADDRESSES),
            other => self.unsupported("storage class", other, number),
        }
    }

    /// The type of a value.
    #[inline]
    pub(super) fn value_type(&mut self, id: u32) -> Built<Type> {
        match self.ids.get(id).item {
            Item::Type(_, Some(ty)) => Ok(ty),
            _ => self.make_value_type(id),
        }
    }

    #[inline(never)]
    fn make_value_type(&mut self, id: u32) -> Built<Type> {
        let ty = match self.kind(id)? {
            Kind::Plain(ty) => ty,
            Kind::Array { element, length } => {
                let element = self.value_type(element)?;
                let module = &mut self.emit.module;
                // With the stride that it has in a buffer, it can be loaded from there in one piece.
                match self.annotations.of(id).array_stride {
                    Some(stride)
                        if stride >= module.size_of(element)
                            && stride.is_multiple_of(module.align_of(element)) =>
                    {
                        module.intern_type(TypeKind::Array { element, length, stride })
                    }
                    _ => module.array_type(element, length),
                }
            }
            Kind::Struct { first, count } => self.struct_type(id, first, count)?,
            Kind::Pointer { .. } => {
                return self.refuse(
                    "variable pointers, which are stored or chosen at run time, are not supported",
                );
            }
            Kind::Handle(_) | Kind::Combined(_) => {
                return self
                    .refuse("an image or a sampler cannot be stored, chosen or put in a struct");
            }
            Kind::Void | Kind::Function => return self.not_a(id, "the type of a value"),
        };
        if let Item::Type(_, value) = &mut self.entry_mut(id)?.item {
            *value = Some(ty);
        }
        Ok(ty)
    }

    fn struct_type(&mut self, id: u32, first: u32, count: u32) -> Built<Type> {
        let mut types = smallvec::SmallVec::<[Type; 16]>::new();
        for index in first..first + count {
            types.push(self.value_type(self.types.members[index as usize])?);
        }
        if self.annotations.of_member(id, 0).offset.is_some()
            && let Ok(layout) = self.layout(id, (None, false))
            && let Ok(Some(ty)) = self.emit.value_type(layout)
            && (0..)
                .zip(&types)
                .all(|(index, &own)| self.emit.module.element_type(ty, index) == Some(own))
        {
            return Ok(ty);
        }
        let mut members = Vec::with_capacity(types.len());
        for (index, ty) in (0..).zip(types) {
            members.push(Member::new(self.member_name(id, index), ty));
        }
        if members.is_empty() {
            members.push(Member::new("unused", Type::U32));
        }
        let ty = self.emit.module.add_struct(&self.struct_name(id), members);
        self.emit.module.set_struct_origin(ty, self.declared(id)?.origin);
        Ok(ty)
    }

    fn struct_name(&self, id: u32) -> Cow<'a, str> {
        let name = self.name(id);
        if name.is_empty() { "Struct".into() } else { name }
    }

    fn member_name(&self, id: u32, index: u32) -> String {
        let name = self.text_at(self.annotations.of_member(id, index).name, 2);
        if name.is_empty() { format!("member_{index}") } else { name.into_owned() }
    }

    /// How a type lies in a buffer.
    pub(super) fn layout(&mut self, id: u32, mut matrices: Matrices) -> Built<Layout> {
        let kind = self.kind(id)?;
        if matches!(kind, Kind::Struct { .. }) {
            matrices = (None, false);
        }
        if let Some(&known) = self.types.layouts.get(&(id, matrices)) {
            return Ok(known);
        }
        self.spend(1)?;
        let shape = match kind {
            Kind::Plain(ty) if ty.is_matrix() => match matrices {
                (Some(stride), is_row_major) => Shape::Matrix { ty, stride, is_row_major },
                (None, _) => return self.refuse("a matrix in a buffer has no `MatrixStride`"),
            },
            Kind::Plain(ty) => Shape::Lanes(ty),
            Kind::Array { element, length } => {
                let Some(stride) = self.annotations.of(id).array_stride else {
                    return self.refuse(format!(
                        "the array %{id} is in a buffer, and has no `ArrayStride`"
                    ));
                };
                Shape::Array { element: self.layout(element, matrices)?, length, stride }
            }
            Kind::Struct { first, count } => {
                let mut fields = Vec::with_capacity(count as usize);
                for index in 0..count {
                    let own = *self.annotations.of_member(id, index);
                    let Some(offset) = own.offset else {
                        return self.refuse(format!(
                            "member {index} of %{id} is in a buffer, and has no `Offset`"
                        ));
                    };
                    let member = self.types.members[(first + index) as usize];
                    let layout = self.layout(member, (own.matrix_stride, own.is_row_major))?;
                    fields.push(Field { name: self.member_name(id, index), layout, offset });
                }
                Shape::Struct {
                    name: self.struct_name(id).into(),
                    fields: fields.into(),
                    like: None,
                    origin: self.declared(id)?.origin,
                }
            }
            _ => return self.not_a(id, "a type that a buffer can hold"),
        };
        let layout = self.emit.layout(shape)?;
        self.types.layouts.insert((id, matrices), layout);
        Ok(layout)
    }
}

const NO_ADDRESSES: &str = "buffer device addresses (`PhysicalStorageBuffer`) are not supported";
