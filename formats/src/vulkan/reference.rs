//! Reading and writing memory whose type may differ from that of its values.

use shaderpass_runtime::limits::SPLIT_PARTS;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::layout::{Form, Grid, Stored};
use super::{Built, Emitter, Layout};

/// An array up to this long is copied element by element, and a longer one in a loop.
const UNROLLED: u32 = 8;

/// A place in memory, as the author sees it.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pointer: Value,
    inside: Inside,
}

#[derive(Clone, Copy, Debug)]
enum Inside {
    /// The pointer is to the value itself.
    Plain,
    /// The pointer is to a binding array of buffers.
    Buffers(Stored),
    /// The pointer is to an array or a struct.
    Aggregate(Stored),
    /// An empty struct, which takes no memory.
    Nothing,
    /// The pointer is to the grid or, if that is spread, to the struct whose members from `first`
    /// on it is. A column of a row-major matrix has no address, so the indices wait here.
    Grid { stored: Stored, first: u32, indices: [Option<Value>; 2] },
}

/// What a function must know of a reference that it is passed, besides the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passed(Option<Stored>);

impl Passed {
    pub const PLAIN: Self = Self(None);
}

impl Reference {
    /// Memory that holds values as they are.
    pub fn plain(pointer: Value) -> Self {
        Self { pointer, inside: Inside::Plain }
    }

    /// The pointer, if the memory holds values as they are.
    #[inline]
    pub fn as_plain(self) -> Option<Value> {
        matches!(self.inside, Inside::Plain).then_some(self.pointer)
    }

    /// The pointer, where it is to just this place: not for part of a reshaped vector or matrix.
    pub fn pointer(self) -> Option<Value> {
        self.as_argument().map(|(pointer, _)| pointer)
    }

    /// The pointer to pass to a function, and what that needs to make a reference of it again.
    pub fn as_argument(self) -> Option<(Value, Passed)> {
        match self.inside {
            Inside::Plain => Some((self.pointer, Passed::PLAIN)),
            Inside::Aggregate(stored) => Some((self.pointer, Passed(Some(stored)))),
            Inside::Buffers(_) | Inside::Nothing | Inside::Grid { .. } => None,
        }
    }

    pub fn from_parameter(pointer: Value, passed: Passed) -> Self {
        Self { pointer, inside: passed.0.map_or(Inside::Plain, Inside::Aggregate) }
    }
}

impl Emitter {
    /// The whole of a buffer variable, or of a binding array of them, that holds this layout's
    /// [`memory_type`](Self::memory_type).
    pub fn buffer(&mut self, var: Value, layout: Layout) -> Built<Reference> {
        let stored = self.stored(layout, false)?;
        if let TypeKind::BindingArray { .. } = self.module.type_kind(self.pointee(var)) {
            return Ok(Reference { pointer: var, inside: Inside::Buffers(stored) });
        }
        Ok(Reference { pointer: var, inside: self.inside(stored, 0) })
    }

    /// What goes with a pointer to memory of this layout.
    pub fn passed(&mut self, layout: Layout) -> Built<Passed> {
        let stored = self.stored(layout, false)?;
        match self.inside(stored, 0) {
            Inside::Plain => Ok(Passed::PLAIN),
            Inside::Aggregate(stored) => Ok(Passed(Some(stored))),
            _ => self.refuse("a pointer to this part of a buffer cannot be an argument"),
        }
    }

    fn inside(&self, stored: Stored, first: u32) -> Inside {
        match self.layouts.form(stored) {
            Form::Direct => Inside::Plain,
            Form::Grid(_) => Inside::Grid { stored, first, indices: [None; 2] },
            Form::Array(_) | Form::Struct(_) => Inside::Aggregate(stored),
        }
    }

    /// A member, an element, a column or a lane.
    pub fn index(&mut self, whole: Reference, index: Value) -> Built<Reference> {
        self.index_all(whole, &[index])
    }

    /// [`index`](Self::index) by a whole path, in one instruction.
    pub fn index_all(&mut self, whole: Reference, indices: &[Value]) -> Built<Reference> {
        if let Some(pointer) = whole.as_plain() {
            return Ok(Reference::plain(self.access_all(pointer, indices)));
        }
        let mut path = SmallVec::<[Value; 8]>::new();
        let mut inside = whole.inside;
        for &index in indices {
            let (inner, step) = self.step(inside, index)?;
            inside = inner;
            if let Some(step) = step {
                path.push(step);
            }
        }
        Ok(Reference { pointer: self.access_all(whole.pointer, &path), inside })
    }

    /// Where an index leads, and the index that takes the pointer there, if it moves.
    fn step(&mut self, from: Inside, index: Value) -> Built<(Inside, Option<Value>)> {
        let stored = match from {
            Inside::Plain => return Ok((Inside::Plain, Some(index))),
            Inside::Buffers(stored) => return Ok((self.inside(stored, 0), Some(index))),
            Inside::Grid { stored, first, indices } => {
                let grid = self.grid(stored);
                let indices = match indices {
                    [None, _] if grid.lanes > 1 => [Some(index), None],
                    [column, None] if grid.vectors > 1 => [column, Some(index)],
                    _ => return self.refuse("a scalar cannot be indexed"),
                };
                return Ok((Inside::Grid { stored, first, indices }, None));
            }
            Inside::Nothing => return self.refuse("an empty struct cannot be indexed"),
            Inside::Aggregate(stored) => stored,
        };
        let place = match self.layouts.form(stored) {
            &Form::Array(element) => return Ok((self.inside(element, 0), Some(index))),
            Form::Struct(places) => {
                self.module.as_index(index).and_then(|index| places.get(index as usize))
            }
            Form::Direct | Form::Grid(_) => None,
        };
        match place.copied() {
            None => self.refuse("the struct has no such member"),
            Some(None) => Ok((Inside::Nothing, None)),
            Some(Some((member, stored))) if self.spread_grid(stored).is_some() => {
                Ok((self.inside(stored, member), None))
            }
            Some(Some((member, stored))) => Ok((self.inside(stored, 0), Some(self.u32(member)))),
        }
    }

    /// The variable or the parameter that a reference is part of.
    pub fn root_of(&self, reference: Reference) -> Value {
        self.module.access_path(reference.pointer).0
    }

    /// The value, as the type that the author gave it.
    pub fn read(&mut self, from: Reference, ty: Type) -> Built<Value> {
        self.read_parts(from, ty, &mut 0)
    }

    /// Writes a value of the type that the author gave it.
    pub fn write(&mut self, to: Reference, value: Value) -> Built<()> {
        self.write_parts(to, value, &mut 0)
    }

    /// A pointer to a scalar, for an atomic operation.
    pub fn scalar_pointer(&mut self, reference: Reference) -> Built<Value> {
        match reference.inside {
            Inside::Plain => Ok(reference.pointer),
            Inside::Grid { stored, first, indices: [Some(lane), None] }
                if self.grid(stored).is_spread && self.module.is_constant(lane) =>
            {
                let lane = self.known_index(lane, self.grid(stored).lanes).unwrap_or(0);
                Ok(self.part(reference.pointer, first + lane))
            }
            _ => self.refuse("an atomic operation needs a scalar at a fixed place in its vector"),
        }
    }

    fn is_copied_whole(&self, reference: Reference, ty: Type) -> bool {
        match reference.inside {
            Inside::Plain => true,
            Inside::Aggregate(stored) => {
                self.layouts.holds_values(stored) && self.layouts.memory_type(stored) == ty
            }
            Inside::Buffers(_) | Inside::Nothing | Inside::Grid { .. } => false,
        }
    }

    /// The number of parts of a value that is copied part by part.
    fn count_parts(&self, ty: Type, so_far: &mut u32) -> Built<u32> {
        let Some(count) = self.module.element_count(ty) else {
            return self.refuse("an array whose length is not fixed cannot be copied as a whole");
        };
        let is_struct = self.module.type_kind(ty) == TypeKind::Struct;
        *so_far += if is_struct { count } else { count.min(UNROLLED) };
        if *so_far > SPLIT_PARTS {
            return self.refuse(format!("a copy has more parts than the limit of {SPLIT_PARTS}"));
        }
        Ok(count)
    }

    fn is_long_array(&self, ty: Type, count: u32) -> bool {
        count > UNROLLED && self.module.type_kind(ty) != TypeKind::Struct
    }

    fn has_no_fields(&self, reference: Reference) -> bool {
        match reference.inside {
            Inside::Aggregate(stored) => {
                matches!(self.layouts.form(stored), Form::Struct(places) if places.is_empty())
            }
            inside => matches!(inside, Inside::Nothing),
        }
    }

    fn read_parts(&mut self, from: Reference, ty: Type, so_far: &mut u32) -> Built<Value> {
        if self.is_copied_whole(from, ty) {
            return Ok(self.load(from.pointer));
        }
        if self.has_no_fields(from) {
            return Ok(self.module.zero(ty));
        }
        if let Inside::Grid { stored, first, indices } = from.inside {
            return Ok(self.read_grid(from.pointer, self.grid(stored), first, indices));
        }
        let count = self.count_parts(ty, so_far)?;
        if self.is_long_array(ty, count) {
            let (copy, count) = (self.var("", ty, None), self.u32(count));
            self.repeat(count, |emit, index| {
                let element = emit.index(from, index)?;
                let value = emit.read_parts(element, emit.part_type(ty, 0), so_far)?;
                let pointer = emit.access(copy, index);
                emit.store(pointer, value);
                Ok(())
            })?;
            return Ok(self.load(copy));
        }
        let mut parts = SmallVec::<[Value; 8]>::new();
        for index in 0..count {
            let number = self.u32(index);
            let part = self.index(from, number)?;
            parts.push(self.read_parts(part, self.part_type(ty, index), so_far)?);
        }
        Ok(self.construct(ty, &parts))
    }

    fn write_parts(&mut self, to: Reference, value: Value, so_far: &mut u32) -> Built<()> {
        let ty = self.ty(value);
        if self.is_copied_whole(to, ty) {
            self.store(to.pointer, value);
            return Ok(());
        }
        if self.has_no_fields(to) {
            return Ok(());
        }
        if let Inside::Grid { stored, first, indices } = to.inside {
            self.write_grid(to.pointer, self.grid(stored), first, indices, value);
            return Ok(());
        }
        let count = self.count_parts(ty, so_far)?;
        if self.is_long_array(ty, count) {
            let (copy, count) = (self.var("", ty, Some(value)), self.u32(count));
            return self.repeat(count, |emit, index| {
                let (element, source) = (emit.index(to, index)?, emit.access(copy, index));
                let value = emit.load(source);
                emit.write_parts(element, value, so_far)
            });
        }
        for index in 0..count {
            let number = self.u32(index);
            let (place, part) = (self.index(to, number)?, self.part(value, index));
            self.write_parts(place, part, so_far)?;
        }
        Ok(())
    }

    /// The same value as a type that differs only in its layout. `so_far` counts the parts.
    pub fn copy_as(&mut self, value: Value, ty: Type, so_far: &mut u32) -> Built<Value> {
        let (module, own) = (&self.module, self.ty(value));
        if own == ty {
            return Ok(value);
        }
        let are_aggregates = module.is_aggregate(own) && module.is_aggregate(ty);
        if !are_aggregates || module.element_count(own) != module.element_count(ty) {
            let (from, to) = (module.type_name(own), module.type_name(ty));
            return self.refuse(format!("a `{from}` cannot be copied as a `{to}`"));
        }
        let count = self.count_parts(ty, so_far)?;
        if self.is_long_array(ty, count) {
            let (from, to, count) =
                (self.var("", own, Some(value)), self.var("", ty, None), self.u32(count));
            self.repeat(count, |emit, index| {
                let (source, place) = (emit.access(from, index), emit.access(to, index));
                let element = emit.load(source);
                let element = emit.copy_as(element, emit.part_type(ty, 0), so_far)?;
                emit.store(place, element);
                Ok(())
            })?;
            return Ok(self.load(to));
        }
        let mut parts = SmallVec::<[Value; 8]>::new();
        for index in 0..count {
            let part = self.part(value, index);
            parts.push(self.copy_as(part, self.part_type(ty, index), so_far)?);
        }
        Ok(self.construct(ty, &parts))
    }

    fn part_type(&self, ty: Type, index: u32) -> Type {
        self.module.element_type(ty, index).unwrap_or(Type::INVALID)
    }

    fn grid(&self, stored: Stored) -> Grid {
        match self.layouts.form(stored) {
            Form::Grid(grid) => *grid,
            _ => unreachable!("`inside` says `Grid` only of a grid"),
        }
    }

    fn known_index(&self, index: Value, count: u32) -> Option<u32> {
        let number = self.module.as_literal(index)?.as_int()?;
        Some(number.clamp(0, i128::from(count) - 1) as u32)
    }

    /// The vector and the lane in memory that a column and a row, or a vector's lane, stand for.
    fn in_memory_order(&mut self, grid: Grid, indices: [Option<Value>; 2]) -> [Option<Value>; 2] {
        match indices {
            [lane, _] if grid.vectors == 1 => [Some(self.u32(0)), lane],
            [column, row] if grid.is_row_major => [row, column],
            _ => indices,
        }
    }

    /// A pointer to a vector of a grid that is not spread.
    fn vector_pointer(&mut self, pointer: Value, grid: Grid, vector: Value) -> Value {
        if grid.vectors == 1 { pointer } else { self.access(pointer, vector) }
    }

    fn read_grid(
        &mut self,
        pointer: Value,
        grid: Grid,
        first: u32,
        indices: [Option<Value>; 2],
    ) -> Value {
        let value = match self.in_memory_order(grid, indices) {
            [Some(vector), lane] => self.read_run(pointer, grid, first, vector, lane),
            [None, None] if self.pointee(pointer).is_matrix() => {
                let stored = self.load(pointer);
                self.builtin(BuiltinFn::Transpose, &[stored])
            }
            [None, lane] => {
                let mut parts = SmallVec::<[Value; 4]>::new();
                for vector in 0..grid.vectors {
                    let vector = self.u32(vector);
                    parts.push(self.read_run(pointer, grid, first, vector, lane));
                }
                if lane.is_some() {
                    return self.construct(Type::vector(grid.scalar(), grid.vectors), &parts);
                }
                let stored =
                    self.construct(Type::matrix(grid.scalar(), grid.vectors, grid.lanes), &parts);
                if grid.is_row_major {
                    self.builtin(BuiltinFn::Transpose, &[stored])
                } else {
                    stored
                }
            }
        };
        if grid.ty.scalar() == Some(Scalar::Bool) {
            self.convert(value, Scalar::Bool)
        } else {
            value
        }
    }

    /// One vector in memory, or one lane of it.
    fn read_run(
        &mut self,
        pointer: Value,
        grid: Grid,
        first: u32,
        vector: Value,
        lane: Option<Value>,
    ) -> Value {
        if !grid.is_spread {
            let mut pointer = self.vector_pointer(pointer, grid, vector);
            if let Some(lane) = lane {
                pointer = self.access(pointer, lane);
            }
            return self.load(pointer);
        }
        let mut parts = SmallVec::<[Value; 4]>::new();
        let Some(known) = self.known_index(vector, grid.vectors) else {
            for each in 0..grid.vectors {
                let each = self.u32(each);
                parts.push(self.read_run(pointer, grid, first, each, None));
            }
            let all = self.construct(Type::matrix(grid.scalar(), grid.vectors, grid.lanes), &parts);
            let run = self.access(all, vector);
            return lane.map_or(run, |lane| self.access(run, lane));
        };
        let first = first + known * grid.lanes;
        if let Some(lane) = lane.and_then(|lane| self.known_index(lane, grid.lanes)) {
            let scalar = self.part(pointer, first + lane);
            return self.load(scalar);
        }
        for each in 0..grid.lanes {
            let scalar = self.part(pointer, first + each);
            parts.push(self.load(scalar));
        }
        let run = self.construct(Type::vector(grid.scalar(), grid.lanes), &parts);
        lane.map_or(run, |lane| self.access(run, lane))
    }

    fn write_grid(
        &mut self,
        pointer: Value,
        grid: Grid,
        first: u32,
        indices: [Option<Value>; 2],
        value: Value,
    ) {
        let mut value = self.convert(value, grid.scalar());
        let [vector, lane] = self.in_memory_order(grid, indices);
        if let Some(vector) = vector {
            return self.write_run(pointer, grid, first, vector, lane, value);
        }
        if grid.is_row_major && lane.is_none() {
            value = self.builtin(BuiltinFn::Transpose, &[value]);
        }
        for each in 0..grid.vectors {
            let (vector, part) = (self.u32(each), self.part(value, each));
            self.write_run(pointer, grid, first, vector, lane, part);
        }
    }

    /// Writes those bytes alone, since another invocation may be writing their neighbours.
    fn write_run(
        &mut self,
        pointer: Value,
        grid: Grid,
        first: u32,
        vector: Value,
        lane: Option<Value>,
        value: Value,
    ) {
        if !grid.is_spread {
            let mut pointer = self.vector_pointer(pointer, grid, vector);
            if let Some(lane) = lane {
                pointer = self.access(pointer, lane);
            }
            return self.store(pointer, value);
        }
        self.for_the_index(vector, grid.vectors, &mut |emit, vector| {
            let first = first + vector * grid.lanes;
            if let Some(lane) = lane {
                return emit.for_the_index(lane, grid.lanes, &mut |emit, lane| {
                    let scalar = emit.part(pointer, first + lane);
                    emit.store(scalar, value);
                });
            }
            for each in 0..grid.lanes {
                let (scalar, part) = (emit.part(pointer, first + each), emit.part(value, each));
                emit.store(scalar, part);
            }
        });
    }

    /// Builds what to do for the number that an index is, or for each that it may be.
    fn for_the_index(&mut self, index: Value, count: u32, build: &mut dyn FnMut(&mut Self, u32)) {
        if let Some(known) = self.known_index(index, count) {
            return build(self, known);
        }
        for each in 0..count {
            let number = self.number(self.ty(index), each.into());
            let is_it = self.binary(BinaryOp::Eq, index, number);
            self.if_then(is_it, |emit| build(emit, each));
        }
    }
}
