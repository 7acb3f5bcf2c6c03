//! Interned types, with their layout and properties worked out once.

use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scalar::FIXED_TYPES;
use super::structs::{MemberData, StructData};
use crate::ir::storage::ids::Arena;
use crate::ir::storage::module::Def;
use crate::ir::{
    AccessMode, AddressSpace, Module, Predeclared, Scalar, Table, Texture, Type, Value,
};
use crate::limits::TYPE_DEPTH;

/// The number of elements in an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ArrayLength {
    /// Known now.
    Fixed(u32),
    /// Known when the pipeline is created: a value of the root block.
    Override(Value),
    /// Set by the resource that is bound.
    Runtime,
}

impl From<u32> for ArrayLength {
    #[inline]
    fn from(length: u32) -> Self {
        Self::Fixed(length)
    }
}

/// A pointer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Where it points.
    pub space: AddressSpace,
    /// What it points to.
    pub pointee: Type,
    /// What may be done through it.
    pub access: AccessMode,
}

/// What a [`Type`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// [`Type::INVALID`].
    Invalid,
    /// One number or truth value.
    Scalar(Scalar),
    /// A scalar and a number of lanes.
    Vector(Scalar, u32),
    /// A scalar, a number of columns and a number of rows.
    Matrix(Scalar, u32, u32),
    /// A scalar that only atomic builtins can touch.
    Atomic(Scalar),
    /// Elements of one type.
    Array {
        /// The type of each element.
        element: Type,
        /// How many there are.
        length: ArrayLength,
        /// The distance in bytes from one to the next.
        stride: u32,
    },
    /// Named members; see [`Module::members`]. Each struct is a type of its own.
    Struct,
    /// The address of a variable, or of part of one.
    Pointer(Pointer),
    /// A texture.
    Texture(Texture),
    /// A sampler.
    Sampler,
    /// A sampler that compares depths.
    ComparisonSampler,
    /// Several resources at one binding.
    BindingArray {
        /// The type of each resource.
        element: Type,
        /// How many there are.
        length: ArrayLength,
    },
    /// The contents of a storage buffer without a type, which [`Op::AtByte`](crate::ir::Op::AtByte)
    /// gives one. Needs [`Capability::ByteBuffers`](crate::ir::Capability).
    Bytes,
    /// A scene to trace rays through.
    AccelerationStructure {
        /// Whether hits can report their vertices.
        vertex_return: bool,
    },
    /// The state of one ray's traversal.
    RayQuery {
        /// Whether hits can report their vertices.
        vertex_return: bool,
    },
}

/// Properties of a type, each of which a composite has only if all its parts do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const NONE: Self = Self(0);
    /// Can be stored in memory.
    pub const DATA: Self = Self(1);
    /// Holds no runtime-sized array.
    pub const SIZED: Self = Self(2);
    /// Holds no override-sized array.
    pub const RESOLVED: Self = Self(4);
    /// Holds no atomic.
    pub const PLAIN: Self = Self(8);
    /// Holds no `bool`.
    pub const HOST_SHAREABLE: Self = Self(16);
    pub const ALL: Self = Self(31);
    pub const CONSTRUCTIBLE: Self = Self::ALL.without(Self::HOST_SHAREABLE);

    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub const fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TypeData {
    pub kind: TypeKind,
    pub traits: Traits,
    /// Saturates at `u32::MAX`, which the validator refuses. A runtime array counts one element.
    pub size: u32,
    pub align: u32,
    pub depth: u32,
    /// The number of lanes, columns, elements or members, where it is known.
    pub count: Option<u32>,
    /// The type of each, but for a struct.
    pub element: Option<Type>,
    /// For a struct, its position in [`Types::structs`].
    pub declaration: Option<u32>,
    /// The pointer to it that was last asked for, which saves most searches for one.
    pub last_pointer: Option<Type>,
}

impl TypeData {
    const INVALID: Self = Self {
        kind: TypeKind::Invalid,
        traits: Traits::NONE,
        size: 0,
        align: 1,
        depth: 0,
        count: None,
        element: None,
        declaration: None,
        last_pointer: None,
    };
}

/// Invariant: a type's parts have lower ids than it has.
#[derive(Clone)]
pub(crate) struct Types {
    pub data: Arena<Type, TypeData>,
    pub members: Vec<MemberData>,
    pub structs: Vec<StructData>,
    pub predeclared: FxHashMap<Predeclared, Type>,
    interned: FxHashMap<TypeKind, Type>,
}

pub(crate) fn round_up(align: u32, offset: u32) -> u32 {
    offset.checked_next_multiple_of(align.max(1)).unwrap_or(u32::MAX)
}

impl Types {
    pub fn new() -> Self {
        static FIXED: LazyLock<Types> = LazyLock::new(Types::fixed);
        Self {
            data: FIXED.data.clone(),
            members: Vec::with_capacity(16),
            structs: Vec::new(),
            predeclared: FxHashMap::default(),
            interned: FxHashMap::with_capacity_and_hasher(28, FxBuildHasher),
        }
    }

    /// Those that every module has.
    fn fixed() -> Self {
        let mut types = Self {
            data: Arena::new(TypeData::INVALID, FIXED_TYPES + 1),
            members: Vec::new(),
            structs: Vec::new(),
            predeclared: FxHashMap::default(),
            interned: FxHashMap::default(),
        };
        for ty in (0..FIXED_TYPES).map(Type::at) {
            let kind = match (ty.as_lanes(), ty.as_matrix()) {
                (Some((scalar, 1)), _) => TypeKind::Scalar(scalar),
                (Some((scalar, lanes)), _) => TypeKind::Vector(scalar, lanes),
                (_, Some((scalar, columns, rows))) => TypeKind::Matrix(scalar, columns, rows),
                _ => TypeKind::Invalid,
            };
            let data = types.describe(kind);
            types.data.push(data);
        }
        types
    }

    pub(super) fn describe(&self, kind: TypeKind) -> TypeData {
        let numeric = |scalar: Scalar, lanes: u32| {
            let traits = if scalar == Scalar::Bool { Traits::CONSTRUCTIBLE } else { Traits::ALL };
            (traits, scalar.size() * lanes, scalar.size() * lanes.next_power_of_two())
        };
        let (traits, size, align) = match kind {
            TypeKind::Scalar(scalar) => numeric(scalar, 1),
            TypeKind::Vector(scalar, lanes) => numeric(scalar, lanes),
            TypeKind::Matrix(scalar, columns, rows) => {
                let (traits, _, align) = numeric(scalar, rows);
                (traits, align * columns, align)
            }
            TypeKind::Atomic(scalar) => {
                (Traits::ALL.without(Traits::PLAIN), scalar.size(), scalar.size())
            }
            TypeKind::Array { element, length, stride } => {
                let TypeData { traits, align, .. } = self.data[element];
                match length {
                    ArrayLength::Fixed(count) => (traits, stride.saturating_mul(count), align),
                    ArrayLength::Override(_) => (traits.without(Traits::RESOLVED), stride, align),
                    ArrayLength::Runtime => (traits.without(Traits::SIZED), stride, align),
                }
            }
            TypeKind::Bytes => (Traits::ALL.without(Traits::SIZED), 4, 4),
            _ => (Traits::NONE, 0, 1),
        };
        let depth = inner_type(kind).map_or(0, |inner| self.data[inner].depth + 1);
        let (element, count) = match kind {
            TypeKind::Vector(scalar, lanes) => (Some(scalar.into()), Some(lanes)),
            TypeKind::Matrix(scalar, columns, rows) => {
                (Some(Type::vector(scalar, rows)), Some(columns))
            }
            TypeKind::Array { element, length, .. }
            | TypeKind::BindingArray { element, length } => (
                Some(element),
                if let ArrayLength::Fixed(count) = length { Some(count) } else { None },
            ),
            _ => (None, None),
        };
        TypeData { kind, traits, size, align, depth, count, element, ..TypeData::INVALID }
    }

    pub fn add(&mut self, data: TypeData) -> Type {
        // A pointer may go one deeper, so that the deepest type can still be a variable.
        let limit = TYPE_DEPTH + u32::from(matches!(data.kind, TypeKind::Pointer(_)));
        if data.depth > limit { Type::INVALID } else { Type::at(self.data.push(data)) }
    }
}

/// The element of an array or the pointee of a pointer.
fn inner_type(kind: TypeKind) -> Option<Type> {
    match kind {
        TypeKind::Array { element, .. } | TypeKind::BindingArray { element, .. } => Some(element),
        TypeKind::Pointer(pointer) => Some(pointer.pointee),
        _ => None,
    }
}

/// # Types
impl Module {
    /// The type of this kind. Structs come from [`add_struct`](Self::add_struct) instead.
    #[inline]
    pub fn intern_type(&mut self, kind: TypeKind) -> Type {
        let TypeKind::Pointer(to) = kind else { return self.find_or_add_type(kind) };
        if let Some(last) = self.types.data[to.pointee].last_pointer
            && self.as_pointer(last) == Some(to)
        {
            return last;
        }
        let ty = self.find_or_add_type(kind);
        self.types.data[to.pointee].last_pointer = Some(ty);
        ty
    }

    fn find_or_add_type(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Invalid | TypeKind::Struct => return Type::INVALID,
            TypeKind::Scalar(scalar) => return scalar.into(),
            TypeKind::Vector(scalar, lanes) => return Type::vector(scalar, lanes),
            TypeKind::Matrix(scalar, columns, rows) => return Type::matrix(scalar, columns, rows),
            _ if inner_type(kind) == Some(Type::INVALID) => return Type::INVALID,
            TypeKind::Array { length: ArrayLength::Override(value), .. }
            | TypeKind::BindingArray { length: ArrayLength::Override(value), .. } => {
                self.pinned.insert(value);
            }
            _ => {}
        }
        if let Some(&ty) = self.types.interned.get(&kind) {
            return ty;
        }
        let data = self.types.describe(kind);
        let ty = self.types.add(data);
        self.types.interned.insert(kind, ty);
        ty
    }

    /// An array with WGSL's stride.
    pub fn array_type(&mut self, element: Type, length: impl Into<ArrayLength>) -> Type {
        let stride = self.stride_of(element);
        self.intern_type(TypeKind::Array { element, length: length.into(), stride })
    }

    /// `atomic<scalar>`.
    pub fn atomic_type(&mut self, scalar: Scalar) -> Type {
        self.intern_type(TypeKind::Atomic(scalar))
    }

    /// A pointer with the space's default access.
    pub fn pointer_type(&mut self, space: AddressSpace, pointee: Type) -> Type {
        let access = space.default_access();
        self.intern_type(TypeKind::Pointer(Pointer { space, pointee, access }))
    }

    /// What a type is.
    #[inline]
    pub fn type_kind(&self, ty: Type) -> TypeKind {
        self.types.data[ty].kind
    }

    /// Every type that the module knows, used or not, each after its parts.
    #[inline]
    pub fn types(&self) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + use<> {
        (0..self.types.data.len()).map(Type::at)
    }

    /// [`types`](Self::types), without the scalars, vectors and matrices that every module has.
    pub(crate) fn own_types(&self) -> impl Iterator<Item = Type> + use<> {
        (FIXED_TYPES..self.types.data.len()).map(Type::at)
    }

    /// The details of a pointer type.
    #[inline]
    pub fn as_pointer(&self, ty: Type) -> Option<Pointer> {
        match self.type_kind(ty) {
            TypeKind::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    /// The size in bytes. An array whose length is not fixed counts one element.
    #[inline]
    pub fn size_of(&self, ty: Type) -> u32 {
        self.types.data[ty].size
    }

    /// The alignment in bytes.
    #[inline]
    pub fn align_of(&self, ty: Type) -> u32 {
        self.types.data[ty].align
    }

    /// The stride that WGSL gives an array of this type.
    #[inline]
    pub fn stride_of(&self, element: Type) -> u32 {
        round_up(self.align_of(element), self.size_of(element))
    }

    /// Whether values of this type can be built, loaded, stored, passed and returned.
    #[inline]
    pub fn is_constructible(&self, ty: Type) -> bool {
        self.traits(ty).has(Traits::CONSTRUCTIBLE)
    }

    /// Whether this is, or holds, an array of data whose length depends on an override.
    #[doc(hidden)]
    #[inline]
    pub fn is_sized_by_override(&self, ty: Type) -> bool {
        self.traits(ty).has(Traits::DATA) && !self.traits(ty).has(Traits::RESOLVED)
    }

    /// Whether this is a struct or an array.
    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.type_kind(ty), TypeKind::Struct | TypeKind::Array { .. })
    }

    /// Whether this is a texture, a sampler, an acceleration structure or a binding array of them.
    /// A variable of such a type is the resource itself, not a pointer.
    #[inline]
    pub fn is_handle(&self, ty: Type) -> bool {
        match self.type_kind(ty) {
            TypeKind::BindingArray { element, .. } => self.is_handle(element),
            TypeKind::Texture(_)
            | TypeKind::Sampler
            | TypeKind::ComparisonSampler
            | TypeKind::AccelerationStructure { .. } => true,
            _ => false,
        }
    }

    /// The type of one resource of a binding array. Any other type is returned as it is.
    #[inline]
    pub fn resource_type(&self, ty: Type) -> Type {
        match self.type_kind(ty) {
            TypeKind::BindingArray { element, .. } => element,
            _ => ty,
        }
    }

    /// The number of lanes, columns, elements or members, where it is known.
    #[inline]
    pub fn element_count(&self, ty: Type) -> Option<u32> {
        self.types.data[ty].count
    }

    /// The type of a lane, column, element or member. Only structs look at the index.
    #[inline]
    pub fn element_type(&self, ty: Type, index: u32) -> Option<Type> {
        let member = || self.member_data(ty).get(index as usize).map(|member| member.ty);
        self.types.data[ty].element.or_else(member)
    }

    /// Where a lane, column, element or member starts, in bytes from the start of the whole.
    #[inline]
    pub fn element_offset(&self, ty: Type, index: u32) -> Option<u32> {
        match self.type_kind(ty) {
            TypeKind::Struct => self.offset_of(ty, index),
            TypeKind::Array { stride, .. } => stride.checked_mul(index),
            TypeKind::BindingArray { .. } => None,
            _ => self.stride_of(self.element_type(ty, index)?).checked_mul(index),
        }
    }

    /// The types that a type names directly: its members, its element or its pointee.
    pub fn type_parts(&self, ty: Type) -> impl Iterator<Item = Type> {
        let members = self.member_data(ty).iter().map(|member| member.ty);
        members.chain(inner_type(self.type_kind(ty)))
    }

    /// Marks each type that passes `test`, or holds one that does at any depth of arrays and
    /// structs. Pointers are not followed. Each type is looked at once.
    #[inline]
    pub fn types_holding(&self, test: impl Fn(Type) -> bool) -> Table<Type, bool> {
        let mut holds = Table::new();
        for ty in self.types() {
            if test(ty) || self.is_aggregate(ty) && self.type_parts(ty).any(|part| holds[part]) {
                holds[ty] = true;
            }
        }
        holds
    }

    /// Marks the type of each value in use and of each function's result, and their parts.
    pub fn used_types(&self) -> Table<Type, bool> {
        let mut used = Table::new();
        for value in self.values.as_slice() {
            if value.use_count > 0 || matches!(value.def, Def::Result(it) if !self.is_removed(it)) {
                used[value.ty] = true;
            }
        }
        for function in self.function_iter() {
            let params = self.param_slice(function).iter().map(|&param| self.ty(param));
            for ty in params.chain(self.result_type(function)) {
                used[ty] = true;
            }
        }
        for ty in self.types().rev() {
            if used[ty] {
                for part in self.type_parts(ty) {
                    used[part] = true;
                }
            }
        }
        used
    }

    /// Moves every variable of one address space, and every pointer into it, to another.
    pub fn replace_address_space(&mut self, old: AddressSpace, new: AddressSpace) {
        for value in self.values.ids() {
            if let Some(to) = self.target(value).filter(|to| to.space == old) {
                let ty = self.pointer_type(new, to.pointee);
                self.retype(value, ty);
            }
        }
    }

    #[inline]
    pub(crate) fn traits(&self, ty: Type) -> Traits {
        self.types.data[ty].traits
    }
}
