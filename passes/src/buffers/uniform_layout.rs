//! The layout rules of uniform buffers, and a type that keeps them in place of one that does not.
//!
//! WGSL and Vulkan agree on three rules. A struct or an array starts at a multiple of 16 bytes,
//! nothing follows it before the next multiple, and the stride of an array is a multiple too.

use shaderpass::prelude::*;

use super::words::Words;

pub const ROW: u32 = 16;

/// Marks the types that a uniform buffer cannot hold.
pub fn misfits(module: &Module) -> Table<Type, bool> {
    let mut is_misfit = Table::new();
    for ty in module.types().filter(|ty| ty.scalar().is_none()) {
        is_misfit[ty] = match module.type_kind(ty) {
            TypeKind::Array { element, stride, .. } => {
                is_misfit[element] || !stride.is_multiple_of(ROW)
            }
            TypeKind::BindingArray { element, .. } => is_misfit[element],
            TypeKind::Struct => rooms(module, ty, Room::WHOLE)
                .any(|(member, room)| is_misfit[member] || !room.suits(module, member)),
            _ => false,
        };
    }
    is_misfit
}

/// The bytes from the start of a member to the start of whatever comes next.
#[derive(Clone, Copy)]
struct Room {
    start: u32,
    end: u32,
}

impl Room {
    const WHOLE: Self = Self { start: 0, end: u32::MAX };

    fn suits(self, module: &Module, ty: Type) -> bool {
        let rows = module.size_of(ty).div_ceil(ROW);
        !module.is_aggregate(ty)
            || self.start.is_multiple_of(ROW) && rows <= self.end.saturating_sub(self.start) / ROW
    }
}

/// The type and the room of each member of a struct that itself has the room `outer`.
fn rooms(module: &Module, ty: Type, outer: Room) -> impl Iterator<Item = (Type, Room)> {
    let start = move |index| Some(outer.start.saturating_add(module.offset_of(ty, index)?));
    (0..).map_while(move |index| {
        let room = Room { start: start(index)?, end: start(index + 1).unwrap_or(outer.end) };
        Some((module.element_type(ty, index)?, room))
    })
}

/// Where a part of the old type is in the new struct.
pub enum Place {
    /// In this member, with its own type.
    Kept(u32),
    /// A struct whose members have each gone their own way.
    Spread(Vec<Place>),
    /// An array in this member, whose elements are new structs.
    Elements(u32, Box<Place>),
    /// An array of which only the bits are left.
    Words(Words),
}

/// A struct that keeps the rules and has each byte of `ty` at its old offset.
pub fn realign(module: &mut Module, is_misfit: &Table<Type, bool>, ty: Type) -> (Type, Place) {
    let mut members = Members::default();
    let (struct_name, member_name) = match module.struct_name(ty) {
        Some(name) => (format!("{name}_aligned"), ""),
        None => ("Aligned".to_owned(), "all"),
    };
    let place = place(module, is_misfit, &mut members, member_name, ty, Room::WHOLE);
    (module.add_struct(&struct_name, members.0), place)
}

fn place(
    module: &mut Module,
    is_misfit: &Table<Type, bool>,
    members: &mut Members,
    name: &str,
    ty: Type,
    room: Room,
) -> Place {
    if !is_misfit[ty] && room.suits(module, ty) {
        return Place::Kept(members.add(name.to_owned(), ty, room.start));
    }
    let TypeKind::Array { element, length, stride } = module.type_kind(ty) else {
        let parts: Vec<_> = module.members(ty).into_iter().zip(rooms(module, ty, room)).collect();
        let mut places = Vec::new();
        for (member, (ty, room)) in parts {
            let name =
                if name.is_empty() { member.name } else { format!("{name}_{}", member.name) };
            places.push(place(module, is_misfit, members, &name, ty, room));
        }
        return Place::Spread(places);
    };
    if !room.start.is_multiple_of(ROW) || !stride.is_multiple_of(ROW) {
        return Place::Words(Words::cover(module, members, name, ty, room.start));
    }
    let (element, inner) = realign(module, is_misfit, element);
    let array = module.intern_type(TypeKind::Array { element, length, stride });
    Place::Elements(members.add(name.to_owned(), array, room.start), Box::new(inner))
}

/// The members of a struct that is being made.
#[derive(Default)]
pub struct Members(Vec<Member>);

impl Members {
    /// Returns the number of the member.
    pub fn add(&mut self, name: String, ty: Type, offset: u32) -> u32 {
        let mut member = Member::new(name, ty);
        member.offset = Some(offset);
        self.0.push(member);
        self.0.len() as u32 - 1
    }
}
