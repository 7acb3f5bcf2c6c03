//! IR types that keep every byte of a Vulkan buffer where it is.
//!
//! The IR has WGSL's layout rules, with any offset and stride that respects alignment. Vulkan has
//! more, and each is spelt with what the IR has:
//!
//! | In the buffer | Is stored as |
//! |---|---|
//! | a row-major matrix | its transpose |
//! | a matrix with another stride, such as a `mat2` under std140 | an array of vectors |
//! | a vector or matrix that is not aligned, or that the next member overlaps the padding of | one member for each scalar |
//! | a `bool` | a `u32` |
//! | members that are not in the order of their offsets | the same members, sorted |
//!
//! A reader describes the buffer as a [`Shape`], and reaches into it through a
//! [`Reference`](super::Reference), which hides the difference.

use std::rc::Rc;

use shaderpass_runtime::limits::TYPE_DEPTH;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::{Built, Emitter};

/// A [`Shape`] that an emitter knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout(u32);

/// How a type lies in a buffer.
#[derive(Clone)]
pub enum Shape {
    /// A scalar or a vector.
    Lanes(Type),
    Matrix {
        ty: Type,
        stride: u32,
        is_row_major: bool,
    },
    Array {
        element: Layout,
        length: ArrayLength,
        stride: u32,
    },
    Struct {
        name: Rc<str>,
        fields: Rc<[Field]>,
        /// The struct that holds the same values outside buffers. It serves if it has this layout.
        like: Option<Type>,
        origin: Origin,
    },
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub layout: Layout,
    pub offset: u32,
}

/// A layout, as it is spelt in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stored(u32);

#[derive(Clone)]
pub(super) enum Form {
    /// The type of the value is the type of the memory.
    Direct,
    Grid(Grid),
    Array(Stored),
    /// For each field, the index of its first member and its form. An empty struct has no member.
    Struct(Vec<Option<(u32, Stored)>>),
}

/// A scalar, vector or matrix, as `vectors` runs of `lanes` scalars.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The type of the value.
    pub ty: Type,
    pub vectors: u32,
    pub lanes: u32,
    pub stride: u32,
    pub is_row_major: bool,
    /// Whether each scalar is a member of the struct around it.
    pub is_spread: bool,
}

impl Grid {
    fn of(shape: &Shape) -> Option<Self> {
        let (ty, vectors, lanes, stride, is_row_major) = match *shape {
            Shape::Lanes(ty) => (ty, 1, ty.as_lanes()?.1, 0, false),
            Shape::Matrix { ty, stride, is_row_major } => {
                let (_, columns, rows) = ty.as_matrix()?;
                let (vectors, lanes) = if is_row_major { (rows, columns) } else { (columns, rows) };
                (ty, vectors, lanes, stride, is_row_major)
            }
            Shape::Array { .. } | Shape::Struct { .. } => return None,
        };
        Some(Self { ty, vectors, lanes, stride, is_row_major, is_spread: false })
    }

    /// The type of each scalar in memory.
    pub fn scalar(self) -> Scalar {
        match self.ty.scalar() {
            Some(Scalar::Bool) | None => Scalar::U32,
            Some(scalar) => scalar,
        }
    }

    /// The member for each scalar, where the first is at `offset`.
    fn spread(self, name: &str, offset: u32, members: &mut Vec<Member>) {
        for vector in 0..self.vectors {
            for lane in 0..self.lanes {
                let letter = ["x", "y", "z", "w"][lane as usize];
                let name = match (name, self.vectors) {
                    ("", 1) => letter.to_owned(),
                    (_, 1) => format!("{name}_{letter}"),
                    _ => format!("{name}_{vector}{letter}"),
                };
                let mut member = Member::new(name, self.scalar().into());
                let within = self.stride.saturating_mul(vector);
                let within = within.saturating_add(lane * self.scalar().size());
                member.offset = Some(offset.saturating_add(within));
                members.push(member);
            }
        }
    }
}

struct Spelling {
    /// The type of the memory.
    ty: Type,
    form: Form,
    holds_values: bool,
}

pub(super) struct Layouts {
    /// Each with how deep it nests.
    shapes: Vec<(Shape, u32)>,
    stored: Vec<Spelling>,
    /// For each shape, by whether it must do with the alignment of its scalars.
    known: Vec<[Option<Stored>; 2]>,
}

impl Layouts {
    /// With room for a small shader.
    pub fn new() -> Self {
        Self {
            shapes: Vec::with_capacity(12),
            stored: Vec::with_capacity(12),
            known: Vec::with_capacity(12),
        }
    }

    pub fn memory_type(&self, stored: Stored) -> Type {
        self.stored[stored.0 as usize].ty
    }

    pub fn form(&self, stored: Stored) -> &Form {
        &self.stored[stored.0 as usize].form
    }

    /// Whether a value of the memory's type means what the author's value does, part for part. A
    /// square row-major matrix has the right type, and does not.
    pub fn holds_values(&self, stored: Stored) -> bool {
        self.stored[stored.0 as usize].holds_values
    }

    fn are_plain(&self, places: &[Option<(u32, Stored)>]) -> bool {
        (0..).zip(places).all(|(index, place)| {
            place.is_some_and(|(member, stored)| member == index && self.holds_values(stored))
        })
    }

    fn shape(&self, layout: Layout) -> &Shape {
        &self.shapes[layout.0 as usize].0
    }

    fn add(&mut self, ty: Type, form: Form) -> Stored {
        let holds_values = match &form {
            Form::Direct => true,
            Form::Grid(_) => false,
            Form::Array(element) => self.holds_values(*element),
            Form::Struct(places) => self.are_plain(places),
        };
        self.stored.push(Spelling { ty, form, holds_values });
        Stored(self.stored.len() as u32 - 1)
    }

    fn is_empty(&self, layout: Layout) -> bool {
        matches!(self.shape(layout), Shape::Struct { fields, .. } if fields.is_empty())
    }
}

impl Emitter {
    /// Each call makes a layout of its own, so a reader keeps the one for a struct.
    pub fn layout(&mut self, shape: Shape) -> Built<Layout> {
        let depth_of = |layout: Layout| self.layouts.shapes[layout.0 as usize].1 + 1;
        let depth = match &shape {
            Shape::Lanes(_) | Shape::Matrix { .. } => 0,
            Shape::Array { element, .. } => depth_of(*element),
            Shape::Struct { fields, .. } => {
                fields.iter().map(|field| depth_of(field.layout)).max().unwrap_or(1)
            }
        };
        if depth > TYPE_DEPTH {
            return self.refuse(format!("types nest deeper than the limit of {TYPE_DEPTH}"));
        }
        self.layouts.shapes.push((shape, depth));
        self.layouts.known.push([None; 2]);
        Ok(Layout(self.layouts.shapes.len() as u32 - 1))
    }

    /// The type that a buffer of this layout holds.
    pub fn memory_type(&mut self, layout: Layout) -> Built<Type> {
        let stored = self.stored(layout, false)?;
        Ok(self.layouts.memory_type(stored))
    }

    /// The type that a buffer of this layout holds, if that can serve for its values too.
    pub fn value_type(&mut self, layout: Layout) -> Built<Option<Type>> {
        let stored = self.stored(layout, false)?;
        Ok(self.layouts.holds_values(stored).then(|| self.layouts.memory_type(stored)))
    }

    pub(super) fn stored(&mut self, layout: Layout, is_packed: bool) -> Built<Stored> {
        if let Some(known) = self.layouts.known[layout.0 as usize][usize::from(is_packed)] {
            return Ok(known);
        }
        let shape = self.layouts.shape(layout).clone();
        let stored = match shape {
            Shape::Array { element, length, stride } => {
                self.stored_array(element, length, stride, is_packed)?
            }
            Shape::Struct { name, fields, like, origin } => {
                let stored = self.stored_struct(&name, &fields, like, is_packed)?;
                let ty = self.layouts.memory_type(stored);
                if Some(ty) != like {
                    self.module.set_struct_origin(ty, origin);
                }
                stored
            }
            Shape::Lanes(_) | Shape::Matrix { .. } => match Grid::of(&shape) {
                Some(grid) => self.stored_grid(grid, is_packed),
                None => return self.refuse("a buffer cannot hold this type"),
            },
        };
        self.layouts.known[layout.0 as usize][usize::from(is_packed)] = Some(stored);
        Ok(stored)
    }

    /// Where it is spread, the type is unknown until it has a struct around it.
    fn stored_grid(&mut self, grid: Grid, is_packed: bool) -> Stored {
        let vector = Type::vector(grid.scalar(), grid.lanes);
        let (size, align) = (self.module.size_of(vector), self.module.align_of(vector));
        let is_aligned =
            grid.vectors == 1 || grid.stride >= size && grid.stride.is_multiple_of(align);
        if !grid.ty.is_scalar() && (is_packed || !is_aligned) {
            return self.layouts.add(Type::INVALID, Form::Grid(Grid { is_spread: true, ..grid }));
        }
        let ty = if grid.vectors == 1 {
            vector
        } else if grid.stride == align {
            Type::matrix(grid.scalar(), grid.vectors, grid.lanes)
        } else {
            let length = ArrayLength::Fixed(grid.vectors);
            self.module.intern_type(TypeKind::Array {
                element: vector,
                length,
                stride: grid.stride,
            })
        };
        let is_direct = ty == grid.ty && !grid.is_row_major;
        self.layouts.add(ty, if is_direct { Form::Direct } else { Form::Grid(grid) })
    }

    pub(super) fn spread_grid(&self, stored: Stored) -> Option<Grid> {
        match self.layouts.form(stored) {
            Form::Grid(grid) if grid.is_spread => Some(*grid),
            _ => None,
        }
    }

    fn stored_array(
        &mut self,
        element: Layout,
        length: ArrayLength,
        stride: u32,
        is_packed: bool,
    ) -> Built<Stored> {
        let mut stored = self.stored(element, is_packed)?;
        if !self.fits(stored, stride, stride) {
            stored = self.stored(element, true)?;
        }
        if let Some(grid) = self.spread_grid(stored) {
            let mut members = Vec::new();
            grid.spread("", 0, &mut members);
            let name = format!("packed_{}", self.module.type_name(grid.ty).replace(['<', '>'], ""));
            let wrapper = self.add_laid_out_struct(&name, members, None);
            stored = self.layouts.add(wrapper, Form::Grid(grid));
        }
        if !self.fits(stored, stride, stride) {
            return self
                .refuse(format!("the elements of an array overlap at a stride of {stride}"));
        }
        let element = self.layouts.memory_type(stored);
        let ty = self.module.intern_type(TypeKind::Array { element, length, stride });
        Ok(self.layouts.add(ty, Form::Array(stored)))
    }

    fn fits(&self, stored: Stored, offset: u32, room: u32) -> bool {
        let ty = self.layouts.memory_type(stored);
        offset.is_multiple_of(self.module.align_of(ty)) && self.module.size_of(ty) <= room
    }

    fn stored_struct(
        &mut self,
        name: &str,
        fields: &[Field],
        like: Option<Type>,
        is_packed: bool,
    ) -> Built<Stored> {
        let mut order: SmallVec<[usize; 16]> = (0..fields.len()).collect();
        order.retain(|&mut index| !self.layouts.is_empty(fields[index].layout));
        order.sort_by_key(|&index| fields[index].offset);
        let mut members = Vec::with_capacity(fields.len());
        let mut places = vec![None; fields.len()];
        for (position, &index) in order.iter().enumerate() {
            let Field { name, layout, offset } = &fields[index];
            let room =
                order.get(position + 1).map_or(u32::MAX, |&next| fields[next].offset - offset);
            let mut stored = self.stored(*layout, is_packed)?;
            if !self.fits(stored, *offset, room) {
                stored = self.stored(*layout, true)?;
            }
            if !self.fits(stored, *offset, room) {
                return self.refuse(format!(
                    "the member `{name}`, at offset {offset}, is not aligned or overlaps the next"
                ));
            }
            places[index] = Some((members.len() as u32, stored));
            if let Some(grid) = self.spread_grid(stored) {
                grid.spread(name, *offset, &mut members);
            } else {
                let mut member = Member::new(name, self.layouts.memory_type(stored));
                member.offset = Some(*offset);
                members.push(member);
            }
        }
        if members.is_empty() {
            members.push(Member::new("unused", Type::U32));
        }
        let like = if self.layouts.are_plain(&places) { like } else { None };
        let ty = self.add_laid_out_struct(name, members, like);
        Ok(self.layouts.add(ty, Form::Struct(places)))
    }

    /// Leaves out each offset that the member would have anyway.
    fn add_laid_out_struct(
        &mut self,
        name: &str,
        mut members: Vec<Member>,
        like: Option<Type>,
    ) -> Type {
        let mut end = Some(0_u32);
        for member in &mut members {
            let offset = member.offset.unwrap_or(0);
            let align = self.module.align_of(member.ty);
            if end.and_then(|end| end.checked_next_multiple_of(align)) == Some(offset) {
                member.offset = None;
            }
            // The size of an array may follow an override, and then what is after it must stay.
            end = None;
            if self.module.is_constructible(member.ty) {
                end = offset.checked_add(self.module.size_of(member.ty));
            }
        }
        match like {
            Some(like) if self.module.members(like) == members => like,
            _ => self.module.add_struct(name, members),
        }
    }
}
