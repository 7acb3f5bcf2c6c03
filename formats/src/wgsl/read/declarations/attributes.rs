//! Attributes: their arguments, and where each may stand.

use shaderpass_runtime::ir::{EarlyDepthTest, Interpolation, Sampling, Scalar, Stage, Type, Value};
use smallvec::SmallVec;

use super::Extension;
use super::directives::Filters;
use super::interface::BuiltinValue;
use crate::wgsl::read::expressions::Operand;
use crate::wgsl::read::predeclared::left_out;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Kind, Span};

/// What attributes stand before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// What starts with this keyword, at module scope.
    Declaration(Kind),
    Parameter,
    Result,
    Member,
    Statement,
}

const FUNCTION: Place = Place::Declaration(Kind::Fn);
const VARIABLE: Place = Place::Declaration(Kind::Var);
const INTERFACE: &[Place] = &[Place::Parameter, Place::Result, Place::Member];

const PLACES: &[(&str, &[Place])] = &[
    ("location", INTERFACE),
    ("builtin", INTERFACE),
    ("group", &[VARIABLE]),
    ("binding", &[VARIABLE]),
    ("vertex", &[FUNCTION]),
    ("fragment", &[FUNCTION]),
    ("compute", &[FUNCTION]),
    ("workgroup_size", &[FUNCTION]),
    ("interpolate", INTERFACE),
    ("invariant", INTERFACE),
    ("align", &[Place::Member]),
    ("size", &[Place::Member]),
    ("blend_src", &[Place::Member]),
    ("id", &[Place::Declaration(Kind::Override)]),
    ("must_use", &[FUNCTION]),
    ("diagnostic", &[FUNCTION, Place::Statement]),
    ("early_depth_test", &[FUNCTION]),
    ("coherent", &[VARIABLE]),
    ("volatile", &[VARIABLE]),
];

/// Whether an attribute's arguments are words of its own, and not expressions.
pub(super) fn takes_words(attribute: &str) -> bool {
    matches!(attribute, "builtin" | "interpolate" | "diagnostic" | "early_depth_test")
}

/// What an attribute says, and where it stands.
pub type Given<T> = Option<(T, Span)>;

#[derive(Clone, Copy, Default)]
pub struct IoAttributes {
    pub builtin: Given<&'static BuiltinValue>,
    pub location: Given<u32>,
    pub blend_source: Given<u32>,
    pub interpolate: Given<(Interpolation, Option<Sampling>)>,
    pub invariant: Option<Span>,
}

#[derive(Default)]
pub struct Attributes {
    pub io: IoAttributes,
    pub group: Given<u32>,
    pub binding: Given<u32>,
    pub id: Given<u32>,
    pub align: Given<u32>,
    pub size: Given<u32>,
    pub stage: Given<Stage>,
    pub workgroup_size: Given<[Value; 3]>,
    pub early_depth_test: Given<EarlyDepthTest>,
    pub must_use: Option<Span>,
    pub coherent: Option<Span>,
    pub volatile: Option<Span>,
    pub filters: Filters,
}

impl Reader<'_> {
    pub fn attributes(&mut self, place: Place) -> Read<Attributes> {
        let (mut all, mut seen) = (Attributes::default(), [false; PLACES.len()]);
        while self.peek() == Kind::At {
            let at = self.advance().span();
            let name = self.word("the name of an attribute")?;
            let (word, span) = (self.spelling(name), self.since(at));
            let Some(row) = PLACES.iter().position(|&(known, _)| known == word) else {
                return Err(match left_out(word) {
                    Some(extension) => self.unsupported(span, extension),
                    None => self.unknown_word(name, "attribute", PLACES.iter().map(|row| row.0)),
                });
            };
            if std::mem::replace(&mut seen[row], true) && word != "diagnostic" {
                return self.fail(span, format_args!("`@{word}` is given twice"));
            }
            if PLACES[row].1.contains(&place) {
                self.attribute(word, span, &mut all)?;
            } else {
                self.misplaced_attribute(word, span, place)?;
            }
        }
        Ok(all)
    }

    /// wgpu passes over the attributes of one declaration where they stand before another.
    #[cold]
    fn misplaced_attribute(&mut self, word: &str, span: Span, place: Place) -> Read<()> {
        let before = match place {
            Place::Declaration(keyword) => format!("`{}`", keyword.spelling()),
            Place::Parameter => "a parameter".into(),
            Place::Result => "a return type".into(),
            Place::Member => "a member of a struct".into(),
            Place::Statement => "a statement".into(),
        };
        let message = format_args!("`@{word}` cannot stand before {before}");
        let is_declaration = |place: &Place| matches!(place, Place::Declaration(_));
        let suits_another =
            PLACES.iter().any(|row| row.0 == word && row.1.iter().all(is_declaration));
        if !(is_declaration(&place) && suits_another) {
            return self.fail(span, message);
        }
        self.browser_refuses(span, message);
        self.attribute(word, span, &mut Attributes::default())
    }

    fn attribute(&mut self, word: &str, name: Span, all: &mut Attributes) -> Read<()> {
        match word {
            "location" => all.io.location = self.number_argument(word, name)?,
            "group" => all.group = self.number_argument(word, name)?,
            "binding" => all.binding = self.number_argument(word, name)?,
            "id" => all.id = self.number_argument(word, name)?,
            "align" => all.align = self.number_argument(word, name)?,
            "size" => all.size = self.number_argument(word, name)?,
            "blend_src" => {
                self.require(Extension::DualSourceBlending, name, "`@blend_src`")?;
                all.io.blend_source = self.number_argument(word, name)?;
            }
            "builtin" => all.io.builtin = Some((self.builtin_value()?, self.since(name))),
            "interpolate" => all.io.interpolate = Some((self.interpolation()?, self.since(name))),
            "workgroup_size" => {
                all.workgroup_size = Some((self.workgroup_size(name)?, self.since(name)))
            }
            "invariant" => all.io.invariant = Some(name),
            "must_use" => all.must_use = Some(name),
            "diagnostic" => {
                if self.diagnostic_filter(&mut all.filters)? {
                    self.browser_refuses(self.since(name), "this `@diagnostic` is given twice");
                }
            }
            "coherent" | "volatile" => {
                self.needs_wgpu(name, format_args!("`@{word}`"));
                *(if word == "coherent" { &mut all.coherent } else { &mut all.volatile }) =
                    Some(name);
            }
            "early_depth_test" => {
                self.needs_wgpu(name, "`@early_depth_test`");
                self.expect(Kind::OpenParen)?;
                let test = self.choice("depth test", EarlyDepthTest::ALL, EarlyDepthTest::name)?;
                self.end_list(Kind::CloseParen)?;
                all.early_depth_test = Some((test, self.since(name)));
            }
            _ if all.stage.is_some() => {
                return self.fail(name, "a function can have only one stage");
            }
            _ => all.stage = Stage::from_name(word).map(|stage| (stage, name)),
        }
        Ok(())
    }

    /// One of some words.
    pub(super) fn choice<T: Copy>(
        &mut self,
        what: &str,
        all: &[T],
        name_of: fn(T) -> &'static str,
    ) -> Read<T> {
        let name = self.word(&format!("the name of a {what}"))?;
        match all.iter().find(|&&choice| name_of(choice) == self.spelling(name)) {
            Some(&choice) => Ok(choice),
            None => Err(self.unknown_word(name, what, all.iter().map(|&choice| name_of(choice)))),
        }
    }

    fn number_argument(&mut self, word: &str, name: Span) -> Read<Given<u32>> {
        self.expect(Kind::OpenParen)?;
        let operand = self.early_expression()?;
        self.end_list(Kind::CloseParen)?;
        let operand = self.concretize(operand)?;
        let rule = match self.integer_of(operand).map(u32::try_from) {
            _ if !matches!(operand.ty, Type::I32 | Type::U32) => "an `i32` or a `u32`",
            Some(Ok(number)) => return Ok(Some((number, self.since(name)))),
            Some(Err(_)) => "zero or more",
            None => "a constant expression",
        };
        self.fail(operand.span, format_args!("the argument of `@{word}` must be {rule}"))
    }

    fn interpolation(&mut self) -> Read<(Interpolation, Option<Sampling>)> {
        self.expect(Kind::OpenParen)?;
        let first = self.token().span();
        let kind = self.choice("kind of interpolation", Interpolation::ALL, Interpolation::name)?;
        if kind == Interpolation::PerVertex {
            self.needs_wgpu(first, "`per_vertex`");
        }
        if !self.list_continues(Kind::CloseParen)? {
            return Ok((kind, None));
        }
        let sampling = self.choice("kind of sampling", Sampling::ALL, Sampling::name)?;
        self.end_list(Kind::CloseParen)?;
        Ok((kind, Some(sampling)))
    }

    fn workgroup_size(&mut self, name: Span) -> Read<[Value; 3]> {
        self.expect(Kind::OpenParen)?;
        let mut extents = SmallVec::<[Operand; 3]>::new();
        loop {
            extents.push(self.early_expression()?);
            if !self.list_continues(Kind::CloseParen)? {
                break;
            }
        }
        let span = self.since(name);
        if extents.len() > 3 {
            return self.fail(span, "`@workgroup_size` takes at most three arguments");
        }
        let common = self.common_leaf(extents.iter().copied());
        let (mut size, mut total) = ([self.index_constant(1); 3], 1_i128);
        for (value, &extent) in size.iter_mut().zip(&extents) {
            let extent = match common {
                Some(leaf) if leaf.scalar == Scalar::U32 && extent.ty.is_scalar() => {
                    Operand::new(self.value_as(extent, Type::U32)?, Type::U32, extent.span)
                }
                _ => self.concretize(extent)?,
            };
            *value = match self.integer_of(extent) {
                _ if !matches!(extent.ty, Type::I32 | Type::U32) => {
                    return self.fail(extent.span, "a workgroup's size is made of `i32` or `u32`");
                }
                Some(..=0) => {
                    return self.fail(extent.span, "a workgroup's size must be at least 1");
                }
                Some(count) => {
                    total *= count;
                    self.index_constant(count as u32)
                }
                None => extent.value,
            };
        }
        if common.is_none() {
            self.browser_refuses(span, "the arguments of `@workgroup_size` must have one type");
        }
        if total > u32::MAX.into() {
            self.browser_refuses(
                span,
                "a workgroup cannot have more invocations than a `u32` counts",
            );
        }
        Ok(size)
    }
}
