//! The names that mean something unless the author declares them.

use shaderpass_runtime::internals::Dialect;
use shaderpass_runtime::ir::{
    BuiltinFn, Dimension, Predeclared, Scalar, Texture, TextureClass, Type, TypeKind,
};

use super::declarations::Extension;
use super::reader::{Read, Reader};
use super::scope::Meaning;
use super::text::{Span, Token};

/// A name that becomes a type with a template list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    Vector { lanes: u8 },
    Matrix { columns: u8, rows: u8 },
    Array,
    Atomic,
    Pointer,
    SampledTexture(Shape),
    StorageTexture(Shape),
    BindingArray,
    AccelerationStructure,
    RayQuery,
}

impl Generator {
    /// A template list that it could have.
    pub fn example(self) -> &'static str {
        match self {
            Self::Vector { .. } | Self::Matrix { .. } | Self::SampledTexture(_) => "f32",
            Self::Array => "f32, 4",
            Self::Atomic => "u32",
            Self::Pointer => "function, f32",
            Self::StorageTexture(_) => "rgba8unorm, write",
            Self::BindingArray => "texture_2d<f32>, 4",
            Self::AccelerationStructure | Self::RayQuery => "vertex_return",
        }
    }
}

/// All of a texture type but what it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    dimension: Dimension,
    arrayed: bool,
    multisampled: bool,
}

impl Shape {
    const fn new(dimension: Dimension, arrayed: bool, multisampled: bool) -> Self {
        Self { dimension, arrayed, multisampled }
    }

    pub fn holding(self, class: TextureClass) -> TypeKind {
        let mut texture = Texture::new(self.dimension, class);
        texture.arrayed = self.arrayed;
        texture.multisampled = self.multisampled;
        TypeKind::Texture(texture)
    }
}

const D1: Shape = Shape::new(Dimension::D1, false, false);
const D2: Shape = Shape::new(Dimension::D2, false, false);
const D2_ARRAY: Shape = Shape::new(Dimension::D2, true, false);
const D3: Shape = Shape::new(Dimension::D3, false, false);
const CUBE: Shape = Shape::new(Dimension::Cube, false, false);
const CUBE_ARRAY: Shape = Shape::new(Dimension::Cube, true, false);
const MULTISAMPLED: Shape = Shape::new(Dimension::D2, false, true);

const MULTISAMPLED_LAYERS: &str = "texture_multisampled_2d_array";

const GENERATORS: &[(&str, Generator)] = &[
    ("array", Generator::Array),
    ("atomic", Generator::Atomic),
    ("ptr", Generator::Pointer),
    ("texture_1d", Generator::SampledTexture(D1)),
    ("texture_2d", Generator::SampledTexture(D2)),
    ("texture_2d_array", Generator::SampledTexture(D2_ARRAY)),
    ("texture_3d", Generator::SampledTexture(D3)),
    ("texture_cube", Generator::SampledTexture(CUBE)),
    ("texture_cube_array", Generator::SampledTexture(CUBE_ARRAY)),
    ("texture_multisampled_2d", Generator::SampledTexture(MULTISAMPLED)),
    (MULTISAMPLED_LAYERS, Generator::SampledTexture(Shape::new(Dimension::D2, true, true))),
    ("texture_storage_1d", Generator::StorageTexture(D1)),
    ("texture_storage_2d", Generator::StorageTexture(D2)),
    ("texture_storage_2d_array", Generator::StorageTexture(D2_ARRAY)),
    ("texture_storage_3d", Generator::StorageTexture(D3)),
    ("binding_array", Generator::BindingArray),
    ("acceleration_structure", Generator::AccelerationStructure),
    ("ray_query", Generator::RayQuery),
];

const TEXTURES: &[(&str, (Shape, TextureClass))] = &[
    ("texture_depth_2d", (D2, TextureClass::Depth)),
    ("texture_depth_2d_array", (D2_ARRAY, TextureClass::Depth)),
    ("texture_depth_cube", (CUBE, TextureClass::Depth)),
    ("texture_depth_cube_array", (CUBE_ARRAY, TextureClass::Depth)),
    ("texture_depth_multisampled_2d", (MULTISAMPLED, TextureClass::Depth)),
    ("texture_external", (D2, TextureClass::External)),
];

const SAMPLERS: &[(&str, TypeKind)] =
    &[("sampler", TypeKind::Sampler), ("sampler_comparison", TypeKind::ComparisonSampler)];

const RAY_STRUCTS: &[(&str, Predeclared)] =
    &[("RayDesc", Predeclared::RayDesc), ("RayIntersection", Predeclared::RayIntersection)];

const RAY_CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NO_OPAQUE", 0x2),
    ("RAY_FLAG_TERMINATE_ON_FIRST_HIT", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NO_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_AABBS", 0x200),
    ("RAY_QUERY_INTERSECTION_NONE", 0),
    ("RAY_QUERY_INTERSECTION_TRIANGLE", 1),
    ("RAY_QUERY_INTERSECTION_GENERATED", 2),
    ("RAY_QUERY_INTERSECTION_AABB", 3),
];

pub const MESH_SHADERS: &str = "mesh shaders";
pub const RAY_TRACING: &str = "ray-tracing pipelines";

/// The words of extensions that the IR cannot hold, wherever they may stand.
#[rustfmt::skip]
const LEFT_OUT: &[(&str, &[&str])] = &[
    (MESH_SHADERS, &[
        "task_payload", "per_primitive", "payload", "cull_primitive", "point_index", "line_indices",
        "triangle_indices", "mesh_task_size", "vertex_count", "vertices", "primitive_count",
        "primitives",
    ]),
    (RAY_TRACING, &[
        "ray_payload", "incoming_ray_payload", "incoming_payload", "traceRay", "hit_object",
        "reorderThread", "ray_invocation_id", "num_ray_invocations", "instance_custom_data",
        "geometry_index", "world_ray_origin", "world_ray_direction", "object_ray_origin",
        "object_ray_direction", "ray_t_min", "ray_t_current_max", "object_to_world",
        "world_to_object", "hit_kind", "hit_barycentrics",
    ]),
    ("cooperative matrices", &[
        "coop_mat8x8", "coop_mat16x16", "coopLoad", "coopLoadT", "coopStore", "coopStoreT",
        "coopMultiplyAdd",
    ]),
    ("buffer views", &["buffer", "bufferView", "bufferArrayView", "bufferLength"]),
    ("texel buffers in WGSL", &["texel_buffer"]),
    ("atomics of vectors", &["atomicStoreMin", "atomicStoreMax"]),
    ("a fixed subgroup size", &["subgroup_size"]),
];

/// The extension that a word belongs to, if that is left out.
pub fn left_out(word: &str) -> Option<&'static str> {
    LEFT_OUT.iter().find(|(_, words)| words.contains(&word)).map(|&(extension, _)| extension)
}

fn find<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|&&(name, _)| name == word).map(|&(_, meaning)| meaning)
}

fn is_in_wgsl(function: &BuiltinFn) -> bool {
    function.dialect() != Dialect::Vulkan
}

/// The names to offer in place of a misspelt one.
pub fn names() -> Vec<String> {
    let mut words = vec!["bool", "i32", "u32", "f32", "f16", "bitcast"];
    words.extend(GENERATORS.iter().map(|&(name, _)| name));
    words.extend(TEXTURES.iter().map(|&(name, _)| name));
    words.extend(SAMPLERS.iter().map(|&(name, _)| name));
    words.extend(BuiltinFn::ALL.iter().copied().filter(is_in_wgsl).map(BuiltinFn::name));
    let mut names: Vec<String> = words.into_iter().map(String::from).collect();
    for size in 2..=4 {
        names.extend(["", "i", "u", "f", "h"].map(|suffix| format!("vec{size}{suffix}")));
        for rows in 2..=4 {
            names.extend(["", "f", "h"].map(|suffix| format!("mat{size}x{rows}{suffix}")));
        }
    }
    names
}

/// A scalar, or a name such as `vec3`, `vec3f` or `mat2x4h`.
fn numeric(word: &str) -> Option<Meaning> {
    let scalar = |suffix: u8| match suffix {
        b'i' => Some(Scalar::I32),
        b'u' => Some(Scalar::U32),
        b'f' => Some(Scalar::F32),
        b'h' => Some(Scalar::F16),
        _ => None,
    };
    Some(match *word.as_bytes() {
        [b'v', b'e', b'c', lanes @ b'2'..=b'4'] => {
            Meaning::Generator(Generator::Vector { lanes: lanes - b'0' })
        }
        [b'v', b'e', b'c', lanes @ b'2'..=b'4', suffix] => {
            Meaning::Type(Type::vector(scalar(suffix)?, (lanes - b'0').into()))
        }
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', ref rest @ ..] => {
            let (columns, rows) = (columns - b'0', rows - b'0');
            match *rest {
                [] => Meaning::Generator(Generator::Matrix { columns, rows }),
                [suffix @ (b'f' | b'h')] => {
                    Meaning::Type(Type::matrix(scalar(suffix)?, columns.into(), rows.into()))
                }
                _ => return None,
            }
        }
        _ => Meaning::Type(Scalar::from_name(word)?.into()),
    })
}

impl Reader<'_> {
    /// Looks a name up, and checks that its extension is enabled.
    pub fn predeclared(&mut self, name: Token) -> Read<Option<Meaning>> {
        let (word, span) = (self.spelling(name), name.span());
        if let Some(meaning) = numeric(word) {
            if let Meaning::Type(ty) = meaning
                && let Some(scalar) = ty.scalar()
            {
                self.check_scalar(scalar, span)?;
            }
            return Ok(Some(meaning));
        }
        Ok(Some(if let Some(function) = BuiltinFn::from_name(word).filter(is_in_wgsl) {
            Meaning::Builtin(function)
        } else if word == "bitcast" {
            Meaning::Bitcast
        } else if let Some(generator) = find(GENERATORS, word) {
            if word == MULTISAMPLED_LAYERS {
                self.needs_wgpu(span, format_args!("`{word}`"));
            }
            Meaning::Generator(generator)
        } else if let Some(kind) = find(SAMPLERS, word) {
            Meaning::Type(self.module.intern_type(kind))
        } else if let Some((shape, class)) = find(TEXTURES, word) {
            Meaning::Type(self.module.intern_type(shape.holding(class)))
        } else if let Some(which) = find(RAY_STRUCTS, word) {
            self.needs_wgpu(span, format_args!("`{word}`"));
            Meaning::Type(self.module.predeclared_type(which))
        } else if let Some(number) = find(RAY_CONSTANTS, word) {
            self.needs_wgpu(span, format_args!("`{word}`"));
            Meaning::Literal { value: self.module.constant(number), is_abstract: false }
        } else {
            return Ok(None);
        }))
    }

    /// Checks that a shader may use a scalar type.
    pub fn check_scalar(&mut self, scalar: Scalar, span: Span) -> Read<()> {
        match scalar {
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
            Scalar::F16 => self.require(Extension::F16, span, "`f16`")?,
            _ => self.needs_wgpu(span, format_args!("`{scalar}`")),
        }
        Ok(())
    }
}
