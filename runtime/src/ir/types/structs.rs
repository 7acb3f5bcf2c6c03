//! Struct types: their members, their layout, and those that builtin functions use.

use std::panic::Location;

use super::interning::{Traits, TypeData, round_up};
use crate::ir::storage::ids::{Run, Symbol};
use crate::ir::{Io, Module, Origin, Scalar, Type, TypeKind};

/// A member of a struct. Its place follows WGSL's rules unless an attribute says otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name.
    pub name: String,
    /// The type.
    pub ty: Type,
    /// Its role as an input or output of a stage.
    pub io: Io,
    /// `@align`: an alignment above the type's.
    pub align: Option<u32>,
    /// `@size`: room for more than the type needs.
    pub size: Option<u32>,
    /// `@offset`: a fixed place. [`Module::offset_of`] gives the place in any case.
    pub offset: Option<u32>,
}

impl Member {
    /// A member without attributes.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, io: Io::NONE, align: None, size: None, offset: None }
    }

    /// The member with these IO attributes.
    #[must_use]
    pub fn with_io(self, io: Io) -> Self {
        Self { io, ..self }
    }
}

/// A struct that builtin functions take or return, and that no shader declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Predeclared {
    /// The result of `modf` on this type: `fract` and `whole`.
    Modf(Type),
    /// The result of `frexp` on this type: `fract` and `exp`.
    Frexp(Type),
    /// The result of `atomicCompareExchangeWeak` on this type: `old_value` and `exchanged`.
    CompareExchange(Type),
    /// A ray, for `rayQueryInitialize`.
    RayDesc,
    /// What a ray hit.
    RayIntersection,
}

impl Predeclared {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Modf(_) => "ModfResult",
            Self::Frexp(_) => "FrexpResult",
            Self::CompareExchange(_) => "CompareExchangeResult",
            Self::RayDesc => "RayDesc",
            Self::RayIntersection => "RayIntersection",
        }
    }

    fn members(self) -> Vec<(&'static str, Type)> {
        const TRANSFORM: Type = Type::matrix(Scalar::F32, 4, 3);
        match self {
            Self::Modf(ty) => vec![("fract", ty), ("whole", ty)],
            Self::Frexp(ty) => vec![("fract", ty), ("exp", ty.with_scalar(Scalar::I32))],
            Self::CompareExchange(ty) => vec![("old_value", ty), ("exchanged", Type::BOOL)],
            Self::RayDesc => vec![
                ("flags", Type::U32),
                ("cull_mask", Type::U32),
                ("tmin", Type::F32),
                ("tmax", Type::F32),
                ("origin", Type::VEC3F),
                ("dir", Type::VEC3F),
            ],
            Self::RayIntersection => vec![
                ("kind", Type::U32),
                ("t", Type::F32),
                ("instance_custom_data", Type::U32),
                ("instance_index", Type::U32),
                ("sbt_record_offset", Type::U32),
                ("geometry_index", Type::U32),
                ("primitive_index", Type::U32),
                ("barycentrics", Type::VEC2F),
                ("front_face", Type::BOOL),
                ("object_to_world", TRANSFORM),
                ("world_to_object", TRANSFORM),
            ],
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct StructData {
    pub name: Symbol,
    pub members: Run,
    pub is_block: bool,
    pub predeclared: Option<Predeclared>,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) struct MemberData {
    pub name: Symbol,
    pub ty: Type,
    pub io: Io,
    pub align: Option<u32>,
    pub size: Option<u32>,
    pub offset: u32,
    pub has_fixed_offset: bool,
}

/// # Structs
impl Module {
    /// Declares a struct. A name that is taken gets a suffix.
    #[track_caller]
    pub fn add_struct(&mut self, name: &str, members: impl IntoIterator<Item = Member>) -> Type {
        self.revision.touch();
        let name = self.symbols.declare_fresh(name);
        self.lay_out_struct(name, members, None)
    }

    /// One of the structs that builtin functions use.
    pub fn predeclared_type(&mut self, which: Predeclared) -> Type {
        if let Some(&ty) = self.types.predeclared.get(&which) {
            return ty;
        }
        let name = self.symbols.intern(which.name());
        let members = which.members().into_iter().map(|(name, ty)| Member::new(name, ty));
        let ty = self.lay_out_struct(name, members, Some(which));
        self.types.predeclared.insert(which, ty);
        ty
    }

    #[track_caller]
    pub(crate) fn lay_out_struct(
        &mut self,
        name: Symbol,
        members: impl IntoIterator<Item = Member>,
        predeclared: Option<Predeclared>,
    ) -> Type {
        let (mut traits, mut end, mut align, mut depth) = (Traits::ALL, 0, 1, 0);
        let members = members.into_iter().map(|member| {
            let part = self.types.data[member.ty];
            let member_align = member.align.unwrap_or(part.align);
            let offset = member.offset.unwrap_or(round_up(member_align, end));
            end = offset.saturating_add(member.size.unwrap_or(part.size));
            align = align.max(member_align);
            traits = traits.shared_with(part.traits);
            depth = depth.max(part.depth + 1);
            MemberData {
                name: self.symbols.intern(&member.name),
                ty: member.ty,
                io: member.io,
                align: member.align,
                size: member.size,
                offset,
                has_fixed_offset: member.offset.is_some(),
            }
        });
        let members = Run::append(&mut self.types.members, members);
        let origin = Origin::Rust(Location::caller());
        let declaration = Some(self.types.structs.len() as u32);
        self.types.structs.push(StructData { name, members, is_block: false, predeclared, origin });
        self.types.add(TypeData {
            kind: TypeKind::Struct,
            traits,
            size: round_up(align, end),
            align,
            depth,
            count: Some(members.len),
            element: None,
            declaration,
            last_pointer: None,
        })
    }

    /// The declared structs, each after those that it holds.
    pub fn structs(&self) -> Vec<Type> {
        let declared = |ty: &Type| self.struct_data(*ty).is_some_and(|s| s.predeclared.is_none());
        self.own_types().filter(declared).collect()
    }

    /// The name of a struct.
    pub fn struct_name(&self, ty: Type) -> Option<&str> {
        self.struct_data(ty).map(|data| self.symbols.get(data.name))
    }

    /// Which of the builtin functions' structs this is, if any.
    pub fn as_predeclared(&self, ty: Type) -> Option<Predeclared> {
        self.struct_data(ty)?.predeclared
    }

    /// The members of a struct. Other types have none.
    pub fn members(&self, ty: Type) -> Vec<Member> {
        let member = |data: &MemberData| Member {
            name: self.symbols.get(data.name).to_owned(),
            ty: data.ty,
            io: data.io,
            align: data.align,
            size: data.size,
            offset: data.has_fixed_offset.then_some(data.offset),
        };
        self.member_data(ty).iter().map(member).collect()
    }

    /// Where a member of a struct starts, in bytes.
    pub fn offset_of(&self, ty: Type, member: u32) -> Option<u32> {
        self.member_data(ty).get(member as usize).map(|member| member.offset)
    }

    /// Sets the IO attributes of a member.
    ///
    /// # Panics
    /// If there is no such member.
    #[track_caller]
    pub fn set_member_io(&mut self, ty: Type, member: u32, io: Io) {
        let run = self.struct_data(ty).map(|data| data.members).unwrap_or_default();
        assert!(member < run.len, "`{}` has no member {member}", self.type_name(ty));
        let data = &mut self.types.members[(run.start + member) as usize];
        self.revision.set(&mut data.io, io);
    }

    /// Removes the IO attributes of every member. The layout stays.
    pub fn clear_member_io(&mut self, ty: Type) {
        for member in 0..self.member_data(ty).len() {
            self.set_member_io(ty, member as u32, Io::NONE);
        }
    }

    /// Whether a struct is an interface block: the type of an input or output variable.
    pub fn is_block(&self, ty: Type) -> bool {
        self.struct_data(ty).is_some_and(|data| data.is_block)
    }

    /// Makes a struct an interface block.
    ///
    /// # Panics
    /// If the type is not a struct.
    #[track_caller]
    pub fn set_block(&mut self, ty: Type) {
        let position = self.types.data[ty].declaration.expect("only a struct can be a block");
        self.revision.set(&mut self.types.structs[position as usize].is_block, true);
    }

    /// Where a struct came from.
    pub fn struct_origin(&self, ty: Type) -> Origin {
        self.struct_data(ty).map_or(Origin::Unknown, |data| data.origin)
    }

    /// Says where a struct came from. This is no edit.
    pub fn set_struct_origin(&mut self, ty: Type, origin: Origin) {
        if let Some(position) = self.types.data[ty].declaration {
            self.types.structs[position as usize].origin = origin;
        }
    }

    pub(crate) fn struct_data(&self, ty: Type) -> Option<&StructData> {
        self.types.structs.get(self.types.data[ty].declaration? as usize)
    }

    #[inline]
    pub(crate) fn member_data(&self, ty: Type) -> &[MemberData] {
        self.struct_data(ty).map_or(&[], |data| &self.types.members[data.members.range()])
    }
}
