//! The inputs and outputs of entry points.

use rustc_hash::FxHashSet;
use shaderpass_runtime::ir::{
    Builtin, Interpolation, Io, Sampling, Scalar, Severity, Stage, Type, TypeKind,
};

use super::Extension;
use super::attributes::IoAttributes;
use crate::wgsl::read::predeclared::left_out;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Kind, Span, Token};

/// A parameter, a result or a member.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: Token,
    pub ty: Type,
    pub io: IoAttributes,
}

/// One side of a stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    In(Stage),
    Out(Stage),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    Enable(Extension),
    Wgpu,
}

/// What `@builtin` can name. The IR has a [`Builtin`] of that name, but for the linear indices.
pub struct BuiltinValue {
    pub name: &'static str,
    /// None for an array of distances.
    ty: Option<Type>,
    sides: &'static [Side],
    needs: Needs,
}

const fn row(name: &'static str, ty: Type, sides: &'static [Side], needs: Needs) -> BuiltinValue {
    BuiltinValue { name, ty: Some(ty), sides, needs }
}

const VERTEX_IN: Side = Side::In(Stage::Vertex);
const VERTEX_OUT: Side = Side::Out(Stage::Vertex);
const FRAGMENT_IN: Side = Side::In(Stage::Fragment);
const FRAGMENT_OUT: Side = Side::Out(Stage::Fragment);
const COMPUTE_IN: Side = Side::In(Stage::Compute);
const SUBGROUPS: Needs = Needs::Enable(Extension::Subgroups);

pub const GLOBAL_INDEX: &str = "global_invocation_index";
pub const WORKGROUP_INDEX: &str = "workgroup_index";

const BUILTIN_VALUES: &[BuiltinValue] = &[
    row("position", Type::VEC4F, &[VERTEX_OUT, FRAGMENT_IN], Needs::Nothing),
    row("vertex_index", Type::U32, &[VERTEX_IN], Needs::Nothing),
    row("instance_index", Type::U32, &[VERTEX_IN], Needs::Nothing),
    row("front_facing", Type::BOOL, &[FRAGMENT_IN], Needs::Nothing),
    row("frag_depth", Type::F32, &[FRAGMENT_OUT], Needs::Nothing),
    row("sample_index", Type::U32, &[FRAGMENT_IN], Needs::Nothing),
    row("sample_mask", Type::U32, &[FRAGMENT_IN, FRAGMENT_OUT], Needs::Nothing),
    row("global_invocation_id", Type::VEC3U, &[COMPUTE_IN], Needs::Nothing),
    row("local_invocation_id", Type::VEC3U, &[COMPUTE_IN], Needs::Nothing),
    row("local_invocation_index", Type::U32, &[COMPUTE_IN], Needs::Nothing),
    row("workgroup_id", Type::VEC3U, &[COMPUTE_IN], Needs::Nothing),
    row("num_workgroups", Type::VEC3U, &[COMPUTE_IN], Needs::Nothing),
    row(GLOBAL_INDEX, Type::U32, &[COMPUTE_IN], Needs::Nothing),
    row(WORKGROUP_INDEX, Type::U32, &[COMPUTE_IN], Needs::Nothing),
    row("subgroup_size", Type::U32, &[COMPUTE_IN, FRAGMENT_IN], SUBGROUPS),
    row("subgroup_invocation_id", Type::U32, &[COMPUTE_IN, FRAGMENT_IN], SUBGROUPS),
    row("subgroup_id", Type::U32, &[COMPUTE_IN], SUBGROUPS),
    row("num_subgroups", Type::U32, &[COMPUTE_IN], SUBGROUPS),
    row("primitive_index", Type::U32, &[FRAGMENT_IN], Needs::Enable(Extension::PrimitiveIndex)),
    BuiltinValue {
        name: "clip_distances",
        ty: None,
        sides: &[VERTEX_OUT],
        needs: Needs::Enable(Extension::ClipDistances),
    },
    row("view_index", Type::U32, &[VERTEX_IN, FRAGMENT_IN], Needs::Wgpu),
    row("draw_index", Type::U32, &[VERTEX_IN], Needs::Wgpu),
    row("barycentric", Type::VEC3F, &[FRAGMENT_IN], Needs::Wgpu),
    row("barycentric_no_perspective", Type::VEC3F, &[FRAGMENT_IN], Needs::Wgpu),
];

/// Where a rule is broken, and the rule.
type Fault = (Span, String);

impl IoAttributes {
    /// The place of any one of them.
    pub fn first(&self) -> Option<Span> {
        let role = self.builtin.map(|(_, span)| span).or(self.location.map(|(_, span)| span));
        let detail =
            self.interpolate.map(|(_, span)| span).or(self.blend_source.map(|(_, span)| span));
        role.or(detail).or(self.invariant)
    }

    pub fn builtin_name(&self) -> Option<&'static str> {
        self.builtin.map(|(value, _)| value.name)
    }

    /// What the IR keeps of them. It leaves out what is the default.
    pub fn for_ir(&self) -> Io {
        let mut io = Io::NONE;
        io.builtin = self.builtin_name().and_then(Builtin::from_name);
        io.location = self.location.map(|(location, _)| location);
        io.blend_source = self.blend_source.map(|(source, _)| source);
        io.invariant = self.invariant.is_some();
        if let Some(((kind, sampling), _)) = self.interpolate {
            io.sampling = sampling.filter(|&at| at != Sampling::Center);
            if kind != Interpolation::Perspective || io.sampling.is_some() {
                io.interpolation = Some(kind);
            }
        }
        io
    }
}

impl Reader<'_> {
    /// The arguments of `@builtin`.
    pub(super) fn builtin_value(&mut self) -> Read<&'static BuiltinValue> {
        self.expect(Kind::OpenParen)?;
        let name = self.word("the name of a builtin value")?;
        let (word, span) = (self.spelling(name), name.span());
        let Some(value) = BUILTIN_VALUES.iter().find(|value| value.name == word) else {
            return Err(match left_out(word) {
                Some(extension) => {
                    self.unsupported(span, format_args!("`{word}`, a builtin of {extension}"))
                }
                None => self.unknown_word(
                    name,
                    "builtin value",
                    BUILTIN_VALUES.iter().map(|it| it.name),
                ),
            });
        };
        match value.needs {
            Needs::Nothing => {}
            SUBGROUPS => self.browser_requires(Extension::Subgroups, span, &format!("`{word}`")),
            Needs::Enable(extension) => self.require(extension, span, &format!("`{word}`"))?,
            Needs::Wgpu => self.needs_wgpu(span, format_args!("`{word}`")),
        }
        if word != "frag_depth" {
            self.end_list(Kind::CloseParen)?;
        } else if self.list_continues(Kind::CloseParen)? {
            // A promise about the depth. It can make a draw faster, and changes no result.
            self.choice("depth mode", &["less", "greater"], |mode| mode)?;
            self.end_list(Kind::CloseParen)?;
        }
        Ok(value)
    }

    /// A browser checks a struct's attributes even if no entry point has it.
    pub(super) fn check_struct_io(&mut self, fields: &[Field]) {
        if !self.findings.wants(Severity::Error) {
            return;
        }
        let checked = fields.iter().try_for_each(|field| self.check_field(field));
        let checked =
            checked.and_then(|()| check_distinct(fields)).and_then(|()| check_blending(fields));
        if let Err((span, rule)) = checked {
            self.browser_refuses(span, rule);
        }
    }

    pub(super) fn check_interface(
        &mut self,
        stage: Stage,
        entry: Token,
        inputs: &[Field],
        output: Option<&Field>,
    ) -> Read<()> {
        let inputs = self.flatten(inputs)?;
        let outputs = self.flatten(output.copied().as_slice())?;
        for (side, fields) in [(Side::In(stage), &inputs), (Side::Out(stage), &outputs)] {
            let checked = fields.iter().try_for_each(|field| {
                self.check_field(field)?;
                check_side(field, side)
            });
            checked
                .and_then(|()| check_distinct(fields))
                .or_else(|(span, rule)| self.fail(span, rule))?;
        }
        for Field { ty, io, .. } in inputs.iter().chain(&outputs) {
            if let Some(((kind, _), span)) = io.interpolate
                && !matches!(kind, Interpolation::Flat | Interpolation::PerVertex)
                && ty.scalar().is_some_and(Scalar::is_integer)
            {
                self.browser_refuses(span, "an integer can only be `@interpolate(flat)`");
            }
        }
        if stage == Stage::Vertex
            && !outputs.iter().any(|it| it.io.builtin_name() == Some("position"))
        {
            let rule = "a vertex shader must return a `@builtin(position)`";
            if output.is_some() {
                return self.fail(entry.span(), rule);
            }
            self.browser_refuses(entry.span(), rule);
        }
        Ok(())
    }

    /// Parameters or a result, with the members of each struct in its place.
    pub(super) fn flatten(&self, wholes: &[Field]) -> Read<Vec<Field>> {
        let mut fields = Vec::new();
        for whole in wholes {
            if self.module.type_kind(whole.ty) != TypeKind::Struct {
                fields.push(*whole);
            } else if let Some(span) = whole.io.first() {
                return self.fail(span, "a struct takes these attributes on its members");
            } else if let Some(members) = self.types.fields.get(&whole.ty) {
                fields.extend(members);
            } else {
                let name = self.type_name(whole.ty);
                let rule =
                    format_args!("each member of `{name}` needs a `@builtin` or a `@location`");
                return self.fail(whole.name.span(), rule);
            }
        }
        Ok(fields)
    }

    /// The rules that hold in every stage.
    fn check_field(&self, &Field { ty, ref io, .. }: &Field) -> Result<(), Fault> {
        let broken = |span, rule: &str| Err((span, rule.to_owned()));
        if let Some(span) = io.invariant
            && io.builtin_name() != Some("position")
        {
            return broken(span, "only `@builtin(position)` can be `@invariant`");
        }
        if let Some(((kind, sampling), span)) = io.interpolate {
            let is_for_flat = sampling.map(|at| matches!(at, Sampling::First | Sampling::Either));
            if io.location.is_none() {
                return broken(span, "`@interpolate` needs a `@location`");
            } else if is_for_flat == Some(kind != Interpolation::Flat) {
                return broken(span, "`first` and `either`, and only those, go with `flat`");
            }
        }
        if let Some((source, span)) = io.blend_source
            && (source > 1 || !matches!(io.location, Some((0, _))))
        {
            return broken(span, "`@blend_src` is 0 or 1, and needs `@location(0)`");
        }
        let found = || self.type_name(ty);
        match (io.builtin, io.location) {
            (Some((_, span)), Some(_)) => {
                broken(span, "this has both a `@builtin` and a `@location`")
            }
            (Some((&BuiltinValue { name, ty: Some(wanted), .. }, span)), _) if ty != wanted => {
                Err((
                    span,
                    format!(
                        "`{name}` has the type `{}`, but this has `{}`",
                        self.type_name(wanted),
                        found()
                    ),
                ))
            }
            (Some((&BuiltinValue { name, ty: None, .. }, span)), _)
                if !matches!(self.fixed_array(ty), Some((Type::F32, ..=8))) =>
            {
                Err((
                    span,
                    format!("`{name}` is an array of up to 8 `f32`, but found `{}`", found()),
                ))
            }
            (None, Some((_, span))) if !self.suits_location(ty, io) => Err((
                span,
                format!(
                    "a `@location` holds a number or a vector of them, but found `{}`",
                    found()
                ),
            )),
            _ => Ok(()),
        }
    }

    fn fixed_array(&self, ty: Type) -> Option<(Type, u32)> {
        let TypeKind::Array { element, .. } = self.module.type_kind(ty) else { return None };
        Some((element, self.module.element_count(ty)?))
    }

    fn suits_location(&self, ty: Type, io: &IoAttributes) -> bool {
        let is_numeric = |ty: Type| ty.as_lanes().is_some_and(|(scalar, _)| scalar != Scalar::Bool);
        match io.interpolate {
            Some(((Interpolation::PerVertex, _), _)) => {
                matches!(self.fixed_array(ty), Some((element, 3)) if is_numeric(element))
            }
            _ => is_numeric(ty),
        }
    }
}

fn check_side(&Field { name, ty, ref io }: &Field, side: Side) -> Result<(), Fault> {
    let (stage, noun) = match side {
        Side::In(stage) => (stage, "input"),
        Side::Out(stage) => (stage, "output"),
    };
    let is_flat = matches!(io.interpolate, Some(((Interpolation::Flat, _), _)));
    let needs_flat =
        matches!(side, VERTEX_OUT | FRAGMENT_IN) && ty.scalar().is_some_and(Scalar::is_integer);
    Err(match (io.builtin, io.location, io.blend_source) {
        (None, None, _) => (
            name.span(),
            format!("each {noun} of an entry point needs a `@builtin` or a `@location`"),
        ),
        (Some((value, span)), ..) if !value.sides.contains(&side) => {
            (span, format!("`{}` is no {noun} of a {stage} shader", value.name))
        }
        (_, Some((_, span)), _) if stage == Stage::Compute => {
            (span, "a compute shader has no locations".into())
        }
        (_, Some((_, span)), _) if needs_flat && !is_flat => {
            (span, "an integer that is passed between stages needs `@interpolate(flat)`".into())
        }
        (.., Some((_, span))) if side != FRAGMENT_OUT => {
            (span, "only an output of a fragment shader has a `@blend_src`".into())
        }
        _ => return Ok(()),
    })
}

fn check_distinct(fields: &[Field]) -> Result<(), Fault> {
    let mut seen = FxHashSet::default();
    for Field { io, .. } in fields {
        let number = |given: Option<(u32, Span)>| given.map(|(number, _)| number);
        let is_new = seen.insert((io.builtin_name(), number(io.location), number(io.blend_source)));
        match (is_new, io.builtin, io.location) {
            (false, Some((value, span)), _) => {
                return Err((span, format!("`{}` is given twice", value.name)));
            }
            (false, _, Some((at, span))) => {
                return Err((span, format!("`@location({at})` is given twice")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_blending(fields: &[Field]) -> Result<(), Fault> {
    let Some((_, span)) = fields.iter().find_map(|field| field.io.blend_source) else {
        return Ok(());
    };
    match Vec::from_iter(fields.iter().filter(|field| field.io.location.is_some()))[..] {
        [a, b] if a.ty == b.ty && a.io.blend_source.is_some() && b.io.blend_source.is_some() => {
            Ok(())
        }
        _ => Err((
            span,
            "with `@blend_src`, a struct has just the two sources as locations, of one type".into(),
        )),
    }
}
