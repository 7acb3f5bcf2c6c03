//! The types of GLSL. Those of data are the IR's own.

use std::fmt;

use shaderpass_runtime::Module;
use shaderpass_runtime::ir::{ArrayLength, Dimension, Scalar, Type, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Data(Type),
    Opaque(Opaque),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum OpaqueKind {
    /// A texture with its sampler, such as `sampler2D`.
    Combined,
    Texture,
    Sampler,
    Image,
    Attachment,
    Scene,
}

/// A resource other than a buffer, or an array of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub kind: OpaqueKind,
    pub scalar: Scalar,
    pub dimension: Dimension,
    pub has_layers: bool,
    pub is_multisampled: bool,
    pub is_shadow: bool,
    pub length: Option<ArrayLength>,
}

/// Whether a value may have about 16 bits. An operation has the highest of its operands'.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// Of literals and truth values, which leave it to the other operands.
    #[default]
    Any,
    /// `lowp` and `mediump`.
    Relaxed,
    Full,
}

/// For each scalar: its name, and the prefix of its vectors and matrices. The first row wins.
const SCALARS: [(Scalar, &str, &str); 14] = [
    (Scalar::F32, "float", ""),
    (Scalar::I32, "int", "i"),
    (Scalar::U32, "uint", "u"),
    (Scalar::Bool, "bool", "b"),
    (Scalar::F64, "double", "d"),
    (Scalar::F16, "float16_t", "f16"),
    (Scalar::I16, "int16_t", "i16"),
    (Scalar::U16, "uint16_t", "u16"),
    (Scalar::I64, "int64_t", "i64"),
    (Scalar::U64, "uint64_t", "u64"),
    (Scalar::F32, "float32_t", "f32"),
    (Scalar::F64, "float64_t", "f64"),
    (Scalar::I32, "int32_t", "i32"),
    (Scalar::U32, "uint32_t", "u32"),
];

const DIMENSIONS: [(Dimension, &str); 5] = [
    (Dimension::D2, "2D"),
    (Dimension::Cube, "Cube"),
    (Dimension::D3, "3D"),
    (Dimension::D1, "1D"),
    (Dimension::Buffer, "Buffer"),
];

const STEMS: [(OpaqueKind, &str); 4] = [
    (OpaqueKind::Combined, "sampler"),
    (OpaqueKind::Texture, "texture"),
    (OpaqueKind::Image, "image"),
    (OpaqueKind::Attachment, "subpassInput"),
];

/// Names to offer for a misspelt one.
pub const COMMON_TYPES: &str = "void bool int uint float double vec2 vec3 vec4 ivec2 ivec3 ivec4 \
    uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler sampler2D sampler3D samplerCube \
    sampler2DArray sampler2DShadow texture2D image2D subpassInput";

fn scalar_of_prefix(prefix: &str) -> Option<Scalar> {
    SCALARS.iter().find(|row| row.2 == prefix).map(|row| row.0)
}

/// The scalar, vector or matrix type of this name.
pub fn numeric_type(name: &str) -> Option<Type> {
    let count = |digit: u8| u32::from(digit - b'0');
    let scalar = |suffix: usize| scalar_of_prefix(&name[..name.len() - suffix]);
    let ty = match *name.as_bytes() {
        [.., b'v', b'e', b'c', lanes @ b'2'..=b'4'] => Type::vector(scalar(4)?, count(lanes)),
        [.., b'm', b'a', b't', size @ b'2'..=b'4'] => {
            Type::matrix(scalar(4)?, count(size), count(size))
        }
        [.., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            Type::matrix(scalar(6)?, count(columns), count(rows))
        }
        _ => SCALARS.iter().find(|row| row.1 == name)?.0.into(),
    };
    (ty != Type::INVALID).then_some(ty)
}

/// The builtin type of this name.
pub fn builtin_type(name: &str, module: &mut Module) -> Option<Ty> {
    if let Some(ty) = numeric_type(name) {
        return Some(Ty::Data(ty));
    }
    let plain = Opaque::new(OpaqueKind::Sampler);
    Some(match name {
        "void" => Ty::Void,
        // Vulkan makes no difference between the two, and nor does a constructor.
        "sampler" => Ty::Opaque(plain),
        "samplerShadow" => Ty::Opaque(Opaque { is_shadow: true, ..plain }),
        "accelerationStructureEXT" => Ty::Opaque(Opaque::new(OpaqueKind::Scene)),
        "rayQueryEXT" => Ty::Data(module.intern_type(TypeKind::RayQuery { vertex_return: false })),
        _ => Ty::Opaque(Opaque::from_name(name)?),
    })
}

/// Why a type that GLSL has cannot be read.
pub fn refused_type(name: &str) -> Option<&'static str> {
    let is_8_bit = matches!(name, "int8_t" | "uint8_t")
        || name.starts_with("i8vec")
        || name.starts_with("u8vec");
    if is_8_bit {
        Some("the IR has no 8-bit integers")
    } else if name == "atomic_uint" {
        Some("atomic counters are for OpenGL; Vulkan has `atomicAdd` on a member of a buffer")
    } else if Opaque::from_name(&name.replace("2DRect", "2D")).is_some() {
        Some("rectangle textures are for OpenGL, and Vulkan has none")
    } else {
        None
    }
}

impl Opaque {
    pub const fn new(kind: OpaqueKind) -> Self {
        Self {
            kind,
            scalar: Scalar::F32,
            dimension: Dimension::D2,
            has_layers: false,
            is_multisampled: false,
            is_shadow: false,
            length: None,
        }
    }

    fn from_name(name: &str) -> Option<Self> {
        let (kind, (prefix, mut rest)) =
            STEMS.iter().find_map(|&(kind, stem)| Some((kind, name.split_once(stem)?)))?;
        let mut take = |part: &str| rest.strip_prefix(part).inspect(|after| rest = after).is_some();
        let scalar = match (scalar_of_prefix(prefix)?, prefix) {
            (scalar, "" | "i" | "u") => scalar,
            (scalar, "i64" | "u64") if kind == OpaqueKind::Image => scalar,
            _ => return None,
        };
        let dimension = if kind == OpaqueKind::Attachment {
            Dimension::Attachment
        } else {
            DIMENSIONS.iter().find(|(_, text)| take(text))?.0
        };
        let is_flat = matches!(dimension, Dimension::D2 | Dimension::Attachment);
        let is_multisampled = is_flat && take("MS");
        let can_layer = matches!(dimension, Dimension::D1 | Dimension::D2 | Dimension::Cube);
        let has_layers = can_layer && take("Array");
        let can_compare = kind == OpaqueKind::Combined && can_layer && prefix.is_empty();
        let is_shadow = can_compare && !is_multisampled && take("Shadow");
        let ty =
            Self { kind, scalar, dimension, has_layers, is_multisampled, is_shadow, length: None };
        rest.is_empty().then_some(ty)
    }

    pub fn has_texture(self) -> bool {
        self.kind != OpaqueKind::Sampler
    }

    pub fn has_sampler(self) -> bool {
        match self.kind {
            OpaqueKind::Sampler => true,
            OpaqueKind::Combined => self.has_levels(),
            _ => false,
        }
    }

    pub fn has_levels(self) -> bool {
        matches!(self.kind, OpaqueKind::Combined | OpaqueKind::Texture)
            && !self.is_multisampled
            && self.dimension != Dimension::Buffer
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match STEMS.iter().find(|row| row.0 == self.kind) {
            Some((_, stem)) => write!(f, "{}{stem}", spelling(self.scalar).1)?,
            None if self.kind == OpaqueKind::Scene => f.write_str("accelerationStructureEXT")?,
            None => f.write_str("sampler")?,
        }
        if !matches!(self.kind, OpaqueKind::Sampler | OpaqueKind::Scene)
            && let Some((_, dimension)) = DIMENSIONS.iter().find(|row| row.0 == self.dimension)
        {
            f.write_str(dimension)?;
        }
        f.write_str(if self.is_multisampled { "MS" } else { "" })?;
        f.write_str(if self.has_layers { "Array" } else { "" })?;
        f.write_str(if self.is_shadow { "Shadow" } else { "" })
    }
}

fn spelling(scalar: Scalar) -> (&'static str, &'static str) {
    SCALARS.iter().find(|row| row.0 == scalar).map_or(("", ""), |row| (row.1, row.2))
}

fn brackets(module: &Module, length: ArrayLength) -> String {
    match length {
        ArrayLength::Fixed(count) => format!("[{count}]"),
        ArrayLength::Override(value) => format!("[{}]", module.name(value).unwrap_or("...")),
        _ => "[]".into(),
    }
}

impl Ty {
    /// As GLSL spells it.
    pub fn name(self, module: &Module) -> String {
        let mut ty = match self {
            Self::Void => return "void".into(),
            Self::Opaque(opaque) => {
                let length = opaque.length.map(|length| brackets(module, length));
                return format!("{opaque}{}", length.unwrap_or_default());
            }
            Self::Data(ty) => ty,
        };
        let mut lengths = String::new();
        while let TypeKind::Array { element, length, .. }
        | TypeKind::BindingArray { element, length } = module.type_kind(ty)
        {
            lengths += &brackets(module, length);
            ty = element;
        }
        let element = match module.type_kind(ty) {
            TypeKind::Scalar(scalar) => spelling(scalar).0.into(),
            TypeKind::Vector(scalar, lanes) => format!("{}vec{lanes}", spelling(scalar).1),
            TypeKind::Matrix(scalar, columns, rows) if columns == rows => {
                format!("{}mat{columns}", spelling(scalar).1)
            }
            TypeKind::Matrix(scalar, columns, rows) => {
                format!("{}mat{columns}x{rows}", spelling(scalar).1)
            }
            TypeKind::RayQuery { .. } => "rayQueryEXT".into(),
            _ => module.type_name(ty).to_string(),
        };
        element + &lengths
    }
}
