//! Places in memory, and parts of places and of values.

use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::prelude::{
    ArrayLength, BuiltinFn, Lanes, Op, Scalar, Type, TypeKind, Value,
};

use super::values::{Typed, Values, has_precision};
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::{Precision, Ty};
use crate::glsl::read::syntax::ExprId;
use crate::vulkan::Reference;

#[derive(Clone, Copy)]
pub struct Place {
    pub reference: Reference,
    pub ty: Type,
    /// Several lanes of the vector that `reference` is, and the type of that.
    pub swizzle: Option<(Lanes, Type)>,
    pub precision: Precision,
    pub rights: Rights,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rights {
    All,
    Constant,
    Input,
    Uniform,
    Readonly,
    Writeonly,
}

impl Place {
    pub fn new(pointer: Value, ty: Type, precision: Precision, rights: Rights) -> Self {
        Self { reference: Reference::plain(pointer), ty, swizzle: None, precision, rights }
    }
}

/// The lanes that the letters of a swizzle pick.
fn picks(letters: &str) -> Option<smallvec::SmallVec<[u8; 4]>> {
    let alphabet = [b"xyzw", b"rgba", b"stpq"]
        .into_iter()
        .find(|alphabet| letters.bytes().next().is_some_and(|first| alphabet.contains(&first)))?;
    let lane = |letter| alphabet.iter().position(|&known| known == letter).map(|lane| lane as u8);
    if letters.len() > 4 { None } else { letters.bytes().map(lane).collect() }
}

impl Lowerer<'_> {
    pub(super) fn load(&mut self, place: Place) -> Result<Typed> {
        if place.rights == Rights::Writeonly {
            refuse!(self.here(), "this is `writeonly`, and cannot be read");
        }
        if place.ty.scalar().is_none() {
            self.check_copyable(place.ty)?;
        }
        let value = match place.swizzle {
            None => self.emit.read(place.reference, place.ty)?,
            Some((lanes, whole)) => {
                let whole = self.emit.read(place.reference, whole)?;
                self.emit.value(Op::Swizzle(lanes), &[whole], place.ty)
            }
        };
        Ok(self.typed(value, place.precision))
    }

    pub(super) fn check_copyable(&self, ty: Type) -> Result<()> {
        if self.aggregates.is_block(ty) {
            refuse!(self.here(), "a block cannot be used as a whole; name one of its members");
        }
        if !self.module().is_constructible(ty) {
            refuse!(self.here(), "{} cannot be used as a whole", self.a(ty));
        }
        Ok(())
    }

    /// The value must have the type of the place.
    pub(super) fn store(&mut self, place: Place, value: Value) -> Result<()> {
        let Some((lanes, _)) = place.swizzle else {
            return Ok(self.emit.write(place.reference, value)?);
        };
        for (from, &to) in (0..).zip(lanes.as_slice()) {
            let to = self.emit.u32(to.into());
            let lane = self.emit.index(place.reference, to)?;
            let part = self.emit.part(value, from);
            self.emit.write(lane, part)?;
        }
        Ok(())
    }

    /// The place that an operand is, if it can be written.
    pub(super) fn writable(&self, operand: Operand, span: Span) -> Result<Place> {
        let reason = match operand {
            Operand::Place(place) => match place.rights {
                Rights::All | Rights::Writeonly => {
                    let lanes = place.swizzle.as_ref().map_or(&[][..], |it| it.0.as_slice());
                    if (0..lanes.len()).all(|at| !lanes[..at].contains(&lanes[at])) {
                        return Ok(place);
                    }
                    "it names a lane twice"
                }
                Rights::Constant => "it is `const`",
                Rights::Input => "it is an input of the shader",
                Rights::Uniform => "it is a uniform",
                Rights::Readonly => "it is `readonly`",
            },
            Operand::Handle(_) => "it is a uniform",
            Operand::Value(_) | Operand::Void => "it is `const`, or no variable",
        };
        refuse!(span, "this cannot be assigned to: {reason}")
    }

    fn inside(&mut self, whole: Place, index: Value, ty: Type) -> Result<Place> {
        Ok(Place {
            reference: self.emit.index(whole.reference, index)?,
            ty,
            swizzle: None,
            ..whole
        })
    }

    /// `whole[index]`.
    pub(super) fn index(&mut self, base: ExprId, inside: ExprId, span: Span) -> Result<Operand> {
        let whole = self.operand(base)?;
        let index = self.value(inside)?;
        let index_span = self.syntax[inside].span;
        if !matches!(index.ty.as_lanes(), Some((scalar, 1)) if scalar.is_integer()) {
            refuse!(index_span, "an index must be an integer, but this is {}", self.a(index.ty));
        }
        let (element, count) = match whole.ty() {
            Ty::Opaque(ty) if ty.length.is_some() => match ty.length {
                Some(ArrayLength::Fixed(count)) => (Type::INVALID, Some(count)),
                _ => (Type::INVALID, None),
            },
            Ty::Data(ty)
                if self.module().type_kind(ty) != TypeKind::Struct
                    && let Some(element) = self.module().element_type(ty, 0) =>
            {
                (element, self.module().element_count(ty))
            }
            ty => refuse!(self.syntax[base].span, "{} cannot be indexed", self.a(ty)),
        };
        let known = self.module().as_literal(index.value).and_then(|literal| literal.as_int());
        let grows = count == Some(1) && self.note_index(base, known)?;
        let limit = if grows { None } else { count }.unwrap_or(i32::MAX as u32);
        if let Some(known) = known
            && !(0..limit.into()).contains(&known)
        {
            refuse!(index_span, "the index {known} is out of range for {}", self.a(whole.ty()));
        }
        self.at(span);
        Ok(match whole {
            Operand::Handle(array) => Operand::Handle(self.handle_in(array, index.value)),
            Operand::Place(place) => {
                let index = match place.swizzle {
                    Some((lanes, _)) => self.picked_lane(lanes, index.value),
                    None => index.value,
                };
                Operand::Place(self.inside(place, index, element)?)
            }
            Operand::Value(whole) => Operand::Value(match known {
                Some(known) if !grows => self.part(whole, known as u32),
                _ => {
                    let index = index.with_precision(Precision::Any);
                    self.exactly(&[whole, index], |this, both| this.emit.access(both[0], both[1]))
                }
            }),
            Operand::Void => whole,
        })
    }

    /// The lane of the whole vector that an index into a swizzle means.
    fn picked_lane(&mut self, lanes: Lanes, index: Value) -> Value {
        let lanes: Values =
            lanes.as_slice().iter().map(|&lane| self.emit.u32(lane.into())).collect();
        let table = self.emit.construct(Type::vector(Scalar::U32, lanes.len() as u32), &lanes);
        self.op(Op::Access, &[table, index], Type::U32)
    }

    /// `whole.name`, at the current place.
    pub(super) fn field(&mut self, whole: Operand, name: Name) -> Result<Operand> {
        let text = self.text(name);
        let Ty::Data(ty) = whole.ty() else {
            refuse!(self.here(), "{} has no member `{text}`", self.a(whole.ty()));
        };
        if let Some((_, count)) = ty.as_lanes() {
            let Some(picks) = picks(text) else {
                let rule = "one to four letters, all of `xyzw`, of `rgba` or of `stpq`";
                refuse!(self.here(), "`{text}` is no swizzle, which is {rule}");
            };
            if let Some(beyond) = picks.iter().position(|&lane| u32::from(lane) >= count) {
                refuse!(self.here(), "{} has no lane `{}`", self.a(ty), &text[beyond..=beyond]);
            }
            return self.swizzle(whole, &picks);
        }
        let Some(index) = self.aggregates.position(ty, name) else {
            let members = self.aggregates.members(ty).iter().map(|member| self.text(member.name));
            let hint = did_you_mean(text, members.take(1000));
            refuse!(self.here(), "{} has no member `{text}`{hint}", self.a(ty));
        };
        self.member(whole, ty, index)
    }

    /// A member of a struct or a block of this type.
    pub(super) fn member(&mut self, whole: Operand, ty: Type, index: u32) -> Result<Operand> {
        let member = self.aggregates.members(ty)[index as usize];
        Ok(match whole {
            Operand::Place(mut place) => {
                place.precision = member.precision;
                if place.rights == Rights::All {
                    place.rights = member.rights;
                }
                let index = self.emit.u32(index);
                Operand::Place(self.inside(place, index, member.ty)?)
            }
            Operand::Value(whole) => {
                let whole = whole.with_precision(Precision::Any);
                Operand::Value(self.part(whole, index).with_precision(member.precision))
            }
            Operand::Void | Operand::Handle(_) => whole,
        })
    }

    fn swizzle(&mut self, whole: Operand, picks: &[u8]) -> Result<Operand> {
        let mut place = match whole {
            Operand::Place(place) if place.ty.is_vector() => place,
            Operand::Place(_) if picks.len() == 1 => return Ok(whole),
            _ => {
                let whole = self.read(whole)?;
                return Ok(Operand::Value(self.pick(whole, picks)));
            }
        };
        let mut picks = smallvec::SmallVec::<[u8; 4]>::from_slice(picks);
        if let Some((earlier, whole)) = place.swizzle.take() {
            for pick in &mut picks {
                *pick = earlier.as_slice()[usize::from(*pick)];
            }
            place.ty = whole;
        }
        let (scalar, count) = place.ty.as_lanes().unwrap_or((Scalar::Bool, 0));
        let Some(lanes) = Lanes::new(&picks) else {
            let lane = self.emit.u32(picks[0].into());
            return Ok(Operand::Place(self.inside(place, lane, scalar.into())?));
        };
        if !picks.iter().copied().eq(0..count as u8) {
            place.swizzle = Some((lanes, place.ty));
            place.ty = Type::vector(scalar, picks.len() as u32);
        }
        Ok(Operand::Place(place))
    }

    /// Some lanes of a vector, or of a scalar.
    pub(super) fn pick(&mut self, whole: Typed, picks: &[u8]) -> Typed {
        match Lanes::new(picks) {
            _ if whole.ty.is_scalar() => self.fill(whole, picks.len() as u32),
            _ if picks.iter().copied().eq(0..whole.lanes() as u8) => whole,
            Some(lanes) => self.rearrange(&[whole], |this, x| this.inferred(Op::Swizzle(lanes), x)),
            None => self.part(whole, picks[0].into()),
        }
    }

    pub(super) fn first_lanes(&mut self, whole: Typed, count: u32) -> Typed {
        self.pick(whole, &[0, 1, 2, 3][..count as usize])
    }

    /// `whole.length()`, at the current place.
    pub(super) fn length(&mut self, whole: Operand) -> Result<Typed> {
        let length = match whole.ty() {
            Ty::Opaque(ty) => ty.length,
            Ty::Data(ty) => match self.module().type_kind(ty) {
                TypeKind::Array { length, .. } | TypeKind::BindingArray { length, .. } => {
                    Some(length)
                }
                TypeKind::Vector(_, count) | TypeKind::Matrix(_, count, _) => Some(count.into()),
                _ => None,
            },
            Ty::Void => None,
        };
        let count = match (length, whole) {
            (Some(ArrayLength::Fixed(count)), _) => self.literal(count),
            (Some(ArrayLength::Override(count)), _) => {
                Typed { is_specialized: true, ..self.typed(count, Precision::Full) }
            }
            (Some(_), Operand::Place(place))
                if let Some(array) = place.reference.pointer()
                    && self.module().is_aggregate(place.ty) =>
            {
                let count =
                    self.emit.value(Op::Builtin(BuiltinFn::ArrayLength), &[array], Type::U32);
                self.typed(count, Precision::Full)
            }
            _ => refuse!(self.here(), "{} has no known length", self.a(whole.ty())),
        };
        Ok(self.convert(count, Scalar::I32))
    }

    /// The precision that a variable of this type has, if it is declared with this one.
    pub(super) fn precision_of(&self, ty: Type, declared: Option<Precision>) -> Precision {
        let mut element = ty;
        while let TypeKind::Array { element: inner, .. } = self.module().type_kind(element) {
            element = inner;
        }
        match element.scalar() {
            Some(scalar) if has_precision(element) => {
                declared.unwrap_or(self.precisions.of(scalar))
            }
            _ => Precision::Any,
        }
    }
}
