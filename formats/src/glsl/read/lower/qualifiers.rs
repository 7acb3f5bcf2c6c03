//! Qualifiers: what they say, and where each may stand. One that has no meaning in its place is
//! refused, so that none is dropped.

use rustc_hash::FxHashMap;
use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::prelude::{
    Dimension, EarlyDepthTest, Interpolation, Sampling, Scalar, Stage, TexelFormat,
};

use super::Lowerer;
use super::places::Rights;
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::preprocess::Settings;
use crate::glsl::read::resolve::types::{Opaque, OpaqueKind, Precision, Ty};
use crate::glsl::read::syntax::{ExprId, List, Qualifier, QualifierKind};
use crate::glsl::read::token::Keyword;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    In,
    Out,
    Inout,
    Uniform,
    Buffer,
    Shared,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
}

/// A layout qualifier that takes a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    ConstantId,
    InputAttachment,
    LocalSize(usize),
    LocalSizeId(usize),
}

const KEYS: [(&str, Key, Groups); 15] = [
    ("location", Key::Location, LOCATION),
    ("binding", Key::Binding, BINDING),
    ("set", Key::Set, BINDING),
    ("component", Key::Component, LOCATION),
    ("index", Key::Index, LOCATION),
    ("offset", Key::Offset, OFFSET),
    ("align", Key::Align, LAYOUT),
    ("constant_id", Key::ConstantId, CONSTANT_ID),
    ("input_attachment_index", Key::InputAttachment, TEXELS),
    ("local_size_x", Key::LocalSize(0), EXECUTION),
    ("local_size_y", Key::LocalSize(1), EXECUTION),
    ("local_size_z", Key::LocalSize(2), EXECUTION),
    ("local_size_x_id", Key::LocalSizeId(0), EXECUTION),
    ("local_size_y_id", Key::LocalSizeId(1), EXECUTION),
    ("local_size_z_id", Key::LocalSizeId(2), EXECUTION),
];

const FLAGS: &str = "std140 std430 scalar row_major column_major push_constant early_fragment_tests \
    depth_any depth_greater depth_less depth_unchanged origin_upper_left rgba8 rgba16f rgba32f r32f";

/// A set of the groups of qualifiers below.
type Groups = u16;

const STORAGE: Groups = 1;
const CONST: Groups = 1 << 1;
/// Precision, `precise` and `nonuniformEXT`.
const ARITHMETIC: Groups = 1 << 2;
/// Interpolation, sampling and `invariant`.
const VARYING: Groups = 1 << 3;
const MEMORY: Groups = 1 << 4;
const LOCATION: Groups = 1 << 5;
const BINDING: Groups = 1 << 6;
const LAYOUT: Groups = 1 << 7;
const OFFSET: Groups = 1 << 8;
const PUSH_CONSTANT: Groups = 1 << 9;
const CONSTANT_ID: Groups = 1 << 10;
/// A format, or the index of an attachment.
const TEXELS: Groups = 1 << 11;
const EXECUTION: Groups = 1 << 12;
/// What only the redeclaration of a builtin variable takes.
const BUILTIN: Groups = 1 << 13;

/// The qualifiers that a kind of declaration takes, and what a message calls it.
#[derive(Clone, Copy)]
pub struct Allowed(Groups, &'static str);

impl Allowed {
    pub const LOCAL: Self = Self(CONST | ARITHMETIC, "a local variable");
    pub const PARAMETER: Self = Self(STORAGE | CONST | ARITHMETIC | MEMORY | TEXELS, "a parameter");
    pub const RESULT: Self = Self(CONST | ARITHMETIC, "the result of a function");
    pub const STRUCT_MEMBER: Self = Self(ARITHMETIC, "a member of a struct");
    pub const GLOBAL: Self = Self(CONST | ARITHMETIC | CONSTANT_ID, "a global variable");
    pub const SHARED: Self = Self(STORAGE | ARITHMETIC | MEMORY, "a shared variable");
    pub const VARYING: Self = Self(STORAGE | ARITHMETIC | VARYING | LOCATION, "an input or output");
    pub const BUILTIN: Self = Self(STORAGE | ARITHMETIC | VARYING | BUILTIN, "a builtin variable");
    pub const RESOURCE: Self =
        Self(STORAGE | ARITHMETIC | MEMORY | BINDING | TEXELS | LOCATION, "a texture or a sampler");
    pub const BUFFER: Self =
        Self(STORAGE | ARITHMETIC | MEMORY | BINDING | LAYOUT | PUSH_CONSTANT, "a buffer");
    pub const BUFFER_MEMBER: Self =
        Self(STORAGE | ARITHMETIC | MEMORY | LAYOUT | OFFSET, "a member of a buffer");
    pub const BUFFER_DEFAULTS: Self = Self(STORAGE | LAYOUT, "all buffers");
    pub const EXECUTION: Self = Self(STORAGE | EXECUTION, "a whole shader");
    pub const AFTERWARDS: Self = Self(ARITHMETIC | VARYING, "a variable that is already declared");
}

#[derive(Clone, Default)]
pub struct Qualifiers {
    /// Each that was written, with its group.
    written: smallvec::SmallVec<[(Groups, Qualifier); 2]>,
    numbers: smallvec::SmallVec<[(Key, u32); 2]>,
    pub storage: Option<Storage>,
    pub is_const: bool,
    pub precision: Option<Precision>,
    pub is_precise: bool,
    pub is_invariant: bool,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub is_coherent: bool,
    pub is_volatile: bool,
    pub is_readonly: bool,
    pub is_writeonly: bool,
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
    pub is_push_constant: bool,
    pub format: Option<TexelFormat>,
    pub depth_test: Option<EarlyDepthTest>,
}

impl Qualifiers {
    pub fn number(&self, key: Key) -> Option<u32> {
        self.numbers.iter().find(|(own, _)| *own == key).map(|&(_, number)| number)
    }

    pub fn rights(&self) -> Rights {
        match (self.is_readonly, self.is_writeonly) {
            (true, _) => Rights::Readonly,
            (_, true) => Rights::Writeonly,
            _ => Rights::All,
        }
    }

    /// Of each group only the first is kept, which is the one that a message would name.
    fn note(&mut self, group: Groups, qualifier: Qualifier) {
        if self.written.iter().all(|&(seen, _)| seen != group) {
            self.written.push((group, qualifier));
        }
    }

    fn store_in(&mut self, storage: Storage, span: Span) -> Result<Groups> {
        self.storage = Some(match (self.storage, storage) {
            (None, _) => storage,
            (Some(Storage::In), Storage::Out) | (Some(Storage::Out), Storage::In) => Storage::Inout,
            _ => refuse!(span, "the declaration already has a storage qualifier"),
        });
        Ok(STORAGE)
    }

    fn add_word(&mut self, word: Keyword, span: Span) -> Result<Groups> {
        fn set<T>(field: &mut T, value: T, group: Groups) -> Result<Groups> {
            *field = value;
            Ok(group)
        }
        let interpolation = &mut self.interpolation;
        match word {
            Keyword::In => self.store_in(Storage::In, span),
            Keyword::Out => self.store_in(Storage::Out, span),
            Keyword::Inout => self.store_in(Storage::Inout, span),
            Keyword::Uniform => self.store_in(Storage::Uniform, span),
            Keyword::Buffer => self.store_in(Storage::Buffer, span),
            Keyword::Shared => self.store_in(Storage::Shared, span),
            Keyword::Const => set(&mut self.is_const, true, CONST),
            Keyword::Lowp | Keyword::Mediump | Keyword::Highp => {
                set(&mut self.precision, Some(precision_of(word)), ARITHMETIC)
            }
            Keyword::Precise => set(&mut self.is_precise, true, ARITHMETIC),
            // The writers take every index that is not a constant to be non-uniform.
            Keyword::Nonuniform => Ok(ARITHMETIC),
            Keyword::Invariant => set(&mut self.is_invariant, true, VARYING),
            Keyword::Smooth => set(interpolation, None, VARYING),
            Keyword::Flat => set(interpolation, Some(Interpolation::Flat), VARYING),
            Keyword::Noperspective => set(interpolation, Some(Interpolation::Linear), VARYING),
            Keyword::PerVertex => set(interpolation, Some(Interpolation::PerVertex), VARYING),
            Keyword::Centroid => set(&mut self.sampling, Some(Sampling::Centroid), VARYING),
            Keyword::Sample => set(&mut self.sampling, Some(Sampling::Sample), VARYING),
            Keyword::Coherent => set(&mut self.is_coherent, true, MEMORY),
            Keyword::Volatile => set(&mut self.is_volatile, true, MEMORY),
            Keyword::Readonly => set(&mut self.is_readonly, true, MEMORY),
            Keyword::Writeonly => set(&mut self.is_writeonly, true, MEMORY),
            // A promise by the author, of which nothing need be made.
            Keyword::Restrict => Ok(MEMORY),
            Keyword::Subroutine => Err(Fault::new(span, "GLSL for Vulkan has no `subroutine`")
                .of_opengl("choose the function by a specialization constant")),
            _ => refuse!(span, "the stages that have `{}` are not supported", word.text()),
        }
    }

    /// Takes a layout qualifier that has no number, if it is one.
    fn add_flag(&mut self, flag: &str) -> Option<Groups> {
        match flag {
            "std140" => self.packing = Some(Packing::Std140),
            "std430" => self.packing = Some(Packing::Std430),
            "scalar" => self.packing = Some(Packing::Scalar),
            "row_major" | "column_major" => self.is_row_major = Some(flag == "row_major"),
            "push_constant" => self.is_push_constant = true,
            "early_fragment_tests" => self.depth_test = Some(EarlyDepthTest::Force),
            "depth_greater" => self.depth_test = Some(EarlyDepthTest::GreaterEqual),
            "depth_less" => self.depth_test = Some(EarlyDepthTest::LessEqual),
            "depth_unchanged" => self.depth_test = Some(EarlyDepthTest::Unchanged),
            // Vulkan has these anyway.
            "depth_any" | "origin_upper_left" => {}
            _ => self.format = Some(texel_format(flag)?),
        }
        Some(match flag {
            "std140" | "std430" | "scalar" | "row_major" | "column_major" => LAYOUT,
            "push_constant" => PUSH_CONSTANT,
            "early_fragment_tests" => EXECUTION,
            _ if flag.starts_with('r') => TEXELS,
            _ => BUILTIN,
        })
    }
}

fn precision_of(word: Keyword) -> Precision {
    if word == Keyword::Highp { Precision::Full } else { Precision::Relaxed }
}

fn texel_format(name: &str) -> Option<TexelFormat> {
    const ENDINGS: [(&str, &str); 5] =
        [("_snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
    if name == "r11f_g11f_b10f" {
        return Some(TexelFormat::Rg11b10Ufloat);
    }
    let (channels, kind) = ENDINGS.iter().find_map(|it| Some((name.strip_suffix(it.0)?, it.1)))?;
    let own = format!("{}{kind}", channels.replace("_a2", "a2"));
    let mut formats = TexelFormat::ALL.iter().copied();
    formats.find(|format| format.name() == own && own.starts_with('r'))
}

/// The default precisions.
pub struct Precisions {
    /// Of floats and of integers. A block puts them back at its end.
    pub of_numbers: [Precision; 2],
    of_resources: FxHashMap<Opaque, Precision>,
}

impl Precisions {
    pub fn new(settings: Settings, stage: Stage) -> Self {
        let mut precisions =
            Self { of_numbers: [Precision::Full; 2], of_resources: FxHashMap::default() };
        if settings.is_es {
            for dimension in [Dimension::D2, Dimension::Cube] {
                let ty = Opaque { dimension, ..Opaque::new(OpaqueKind::Combined) };
                precisions.of_resources.insert(ty, Precision::Relaxed);
            }
            if stage == Stage::Fragment {
                precisions.of_numbers[1] = Precision::Relaxed;
            }
        }
        precisions
    }

    #[inline]
    pub fn of(&self, scalar: Scalar) -> Precision {
        self.of_numbers[usize::from(scalar.is_integer())]
    }

    pub fn of_resource(&self, ty: Opaque) -> Precision {
        let default = self.of_resources.get(&Opaque { length: None, ..ty });
        default.copied().unwrap_or(Precision::Full)
    }
}

impl Lowerer<'_> {
    pub(super) fn qualifiers(&mut self, list: List<Qualifier>) -> Result<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        for &qualifier in &self.syntax[list] {
            let span = qualifier.span;
            let group = match qualifier.kind {
                QualifierKind::Word(word @ (Keyword::Attribute | Keyword::Varying)) => {
                    let is_output = word == Keyword::Varying && self.stage == Stage::Vertex;
                    qualifiers.store_in(if is_output { Storage::Out } else { Storage::In }, span)?
                }
                QualifierKind::Word(word) => qualifiers.add_word(word, span)?,
                QualifierKind::Layout(name, value) => {
                    self.layout(&mut qualifiers, name, value, span)?
                }
            };
            qualifiers.note(group, qualifier);
        }
        Ok(qualifiers)
    }

    fn layout(
        &mut self,
        qualifiers: &mut Qualifiers,
        name: Name,
        value: Option<ExprId>,
        span: Span,
    ) -> Result<Groups> {
        let text = self.text(name);
        if let Some(&(_, key, group)) = KEYS.iter().find(|row| row.0.eq_ignore_ascii_case(text)) {
            let Some(value) = value else { refuse!(span, "`{text}` needs a number: `{text} = 0`") };
            let number = self.natural(value, "a layout qualifier")?;
            qualifiers.numbers.retain(|(old, _)| *old != key);
            qualifiers.numbers.push((key, number));
            return Ok(group);
        }
        match qualifiers.add_flag(&text.to_ascii_lowercase()) {
            Some(_) if value.is_some() => refuse!(span, "`{text}` takes no number"),
            Some(group) => Ok(group),
            None if matches!(text, "shared" | "packed") => {
                let message = format!("GLSL for Vulkan has no layout `{text}`");
                Err(Fault::new(span, message).of_opengl("use `std140` or `std430`"))
            }
            None => {
                let hint = did_you_mean(text, KEYS.iter().map(|row| row.0).chain(FLAGS.split(' ')));
                refuse!(span, "the layout qualifier `{text}` is not supported{hint}")
            }
        }
    }

    #[inline]
    pub(super) fn check_qualifiers(&self, qualifiers: &Qualifiers, allowed: Allowed) -> Result<()> {
        let Allowed(groups, what) = allowed;
        let Some((_, misplaced)) = qualifiers.written.iter().find(|it| it.0 & groups == 0) else {
            return Ok(());
        };
        let text = match misplaced.kind {
            QualifierKind::Word(word) => word.text(),
            QualifierKind::Layout(name, _) => self.text(name),
        };
        refuse!(misplaced.span, "`{text}` does not apply to {what}")
    }

    /// `precision mediump float;`.
    pub(super) fn set_default_precision(&mut self, word: Keyword, specifier: ExprId) -> Result<()> {
        let precision = precision_of(word);
        match self.specified_type(specifier)? {
            Ty::Data(ty) if let Some((scalar @ (Scalar::F32 | Scalar::I32), 1)) = ty.as_lanes() => {
                self.precisions.of_numbers[usize::from(scalar.is_integer())] = precision;
            }
            // No resource can be declared in a function.
            Ty::Opaque(_) if !self.is_global() => {}
            Ty::Opaque(ty) => _ = self.precisions.of_resources.insert(ty, precision),
            _ => {
                let span = self.syntax[specifier].span;
                refuse!(span, "only `float`, `int` and resources have a default precision")
            }
        }
        Ok(())
    }
}
