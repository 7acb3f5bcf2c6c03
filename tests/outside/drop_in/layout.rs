//! Where things lie: resources at bindings, scalars at byte offsets, and stage IO at locations.

use spv::{Decoration, StorageClass};

use super::declarations::{Declarations, Id, Marks, Number, Type, Variable};

/// The scalars of a longer array are left out.
const MOST_ELEMENTS: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    PushConstants,
    Bound { set: u32, binding: u32 },
}

pub struct Resource {
    pub place: Place,
    /// `StorageBuffer` also where the module says `BufferBlock`.
    pub class: StorageClass,
    /// Of one element, in an array of descriptors.
    pub ty: Id,
    /// `None` for a runtime array of descriptors.
    pub count: Option<u32>,
}

/// One scalar of a stage's input or output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub location: u32,
    pub component: u32,
    /// 1 for the second source of blending.
    pub index: u32,
    pub number: Number,
    pub interpolation: Vec<Decoration>,
}

impl Declarations {
    pub fn resource(&self, variable: &Variable) -> Option<Resource> {
        let marks = self.marks(variable.id);
        let place = match variable.class {
            StorageClass::PushConstant => Place::PushConstants,
            _ => Place::Bound {
                set: *marks.get(&Decoration::DescriptorSet)?,
                binding: *marks.get(&Decoration::Binding)?,
            },
        };
        let (ty, count) = match *self.ty(variable.pointee) {
            Type::Array(element, count) => (element, count),
            _ => (variable.pointee, Some(1)),
        };
        let is_old_form = self.marks(ty).contains_key(&Decoration::BufferBlock);
        let class = if is_old_form { StorageClass::StorageBuffer } else { variable.class };
        Some(Resource { place, class, ty, count })
    }

    /// The byte offset of each scalar of a block, whose runtime array has `length` elements.
    pub fn scalars(&self, block: Id, length: u32) -> Vec<(u32, Number)> {
        let mut found = Vec::new();
        self.add_scalars(block, 0, &Marks::new(), length, &mut found);
        found
    }

    fn add_scalars(
        &self,
        ty: Id,
        at: u32,
        member: &Marks,
        length: u32,
        to: &mut Vec<(u32, Number)>,
    ) {
        match *self.ty(ty) {
            Type::Number(number) => to.push((at, number)),
            Type::Vector(number, lanes) => {
                to.extend((0..lanes).map(|lane| (at + lane * number.bytes, number)));
            }
            Type::Matrix(column, columns) => {
                let Type::Vector(number, rows) = *self.ty(column) else { return };
                let mut steps = [member[&Decoration::MatrixStride], number.bytes];
                if member.contains_key(&Decoration::RowMajor) {
                    steps.reverse();
                }
                for column in 0..columns {
                    to.extend(
                        (0..rows).map(|row| (at + column * steps[0] + row * steps[1], number)),
                    );
                }
            }
            Type::Array(element, count) => {
                let stride = self.marks(ty)[&Decoration::ArrayStride];
                for index in 0..count.unwrap_or(length).min(MOST_ELEMENTS) {
                    self.add_scalars(element, at + index * stride, member, length, to);
                }
            }
            Type::Struct(ref members) => {
                for (index, &member) in (0..).zip(members) {
                    let marks = self.member_marks(ty, index);
                    self.add_scalars(member, at + marks[&Decoration::Offset], marks, length, to);
                }
            }
            _ => {}
        }
    }

    /// The scalars of an input or output that is not built in.
    pub fn slots(&self, variable: &Variable) -> Vec<Slot> {
        let marks = self.marks(variable.id);
        let mut location = marks.get(&Decoration::Location).copied().unwrap_or(0);
        let mut ty = variable.pointee;
        // Such an input is an array over the triangle's vertices, which takes no more locations.
        if let Type::Array(element, _) = *self.ty(ty)
            && marks.contains_key(&Decoration::PerVertexKHR)
        {
            ty = element;
        }
        let mut found = Vec::new();
        self.add_slots(ty, marks, &mut location, &mut found);
        found
    }

    fn add_slots(&self, ty: Id, marks: &Marks, location: &mut u32, to: &mut Vec<Slot>) {
        if marks.contains_key(&Decoration::BuiltIn) {
            return;
        }
        match *self.ty(ty) {
            Type::Number(number) => add_lanes(number, 1, marks, location, to),
            Type::Vector(number, lanes) => add_lanes(number, lanes, marks, location, to),
            Type::Matrix(part, count) | Type::Array(part, Some(count)) => {
                for _ in 0..count {
                    self.add_slots(part, marks, location, to);
                }
            }
            Type::Struct(ref members) => {
                for (index, &member) in (0..).zip(members) {
                    let own = self.member_marks(ty, index);
                    *location = own.get(&Decoration::Location).copied().unwrap_or(*location);
                    let mut inherited = marks.clone();
                    inherited.extend(own);
                    self.add_slots(member, &inherited, location, to);
                }
            }
            _ => {}
        }
    }

    /// The decorations of each builtin in a variable, with its member if the variable is a block.
    pub fn builtins(&self, variable: &Variable) -> Vec<(Option<u32>, &Marks)> {
        let mut found = vec![(None, self.marks(variable.id))];
        if let Type::Struct(members) = self.ty(variable.pointee) {
            for index in 0..members.len() as u32 {
                found.push((Some(index), self.member_marks(variable.pointee, index)));
            }
        }
        found.retain(|(_, marks)| marks.contains_key(&Decoration::BuiltIn));
        found
    }
}

fn add_lanes(number: Number, lanes: u32, marks: &Marks, location: &mut u32, to: &mut Vec<Slot>) {
    use Decoration::{Centroid, Flat, NoPerspective, PerVertexKHR, Sample};
    let mut interpolation = vec![Flat, NoPerspective, Centroid, Sample, PerVertexKHR];
    interpolation.retain(|decoration| marks.contains_key(decoration));
    let first = marks.get(&Decoration::Component).copied().unwrap_or(0);
    let width = number.bytes.div_ceil(4);
    for component in (0..lanes).map(|lane| first + lane * width) {
        to.push(Slot {
            location: *location + component / 4,
            component: component % 4,
            index: marks.get(&Decoration::Index).copied().unwrap_or(0),
            number,
            interpolation: interpolation.clone(),
        });
    }
    *location += (first + lanes * width).div_ceil(4);
}
