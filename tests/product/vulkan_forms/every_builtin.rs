//! A module for each builtin function and each kind of type that it takes, made from the table.

use shaderpass::prelude::*;
use shaderpass_runtime::internals::{Bound, Family, Pattern};

/// One call, in an entry point `main`. Its operands come from a buffer, so nothing folds it.
pub struct Example {
    pub function: BuiltinFn,
    /// Such as `abs of f32`.
    pub name: String,
    pub module: Module,
}

/// What `T` is tried as. A builtin takes those that its class admits.
const TYPES: &[&str] = &[
    "bool",
    "vec2<bool>",
    "i32",
    "u32",
    "vec4u",
    "f32",
    "vec3f",
    "mat3x3f",
    "array<u32>",
    "ray_query<vertex_return>",
    "texture_1d<f32>",
    "texture_2d<f32>",
    "texture_2d_array<i32>",
    "texture_3d<f32>",
    "texture_cube_array<f32>",
    "texture_multisampled_2d<u32>",
    "texture_depth_2d",
    "texture_depth_2d_array",
    "texture_depth_cube",
    "texture_buffer<f32>",
    "texture_attachment<f32>",
    "texture_multisampled_attachment<i32>",
    "texture_storage_2d<r32uint, atomic>",
    "texture_storage_2d<unknown_float, read_write>",
    "texture_storage_1d_array<r32sint, read_write>",
    "texture_storage_3d<r64sint, read_write>",
    "texture_storage_cube_array<r32uint, read_write>",
    "texture_storage_multisampled_2d_array<r32sint, read_write>",
    "texture_storage_buffer<r32float, read_write>",
];

pub fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for &function in BuiltinFn::ALL {
        let is_generic = function.signature().params.iter().any(|(_, it)| it.binds_t());
        let types = if is_generic { TYPES } else { &TYPES[..1] };
        let before = examples.len();
        for ty in types {
            let Some(module) = module_for(function, ty) else { continue };
            let name =
                if is_generic { format!("{function} of {ty}") } else { function.to_string() };
            module.validate().unwrap_or_else(|error| panic!("{name}: {error}"));
            examples.push(Example { function, name, module });
        }
        assert!(examples.len() > before, "no type of the list suits `{function}`");
    }
    examples
}

/// An empty module that knows a type, and that type.
fn module_with_type(ty: &str) -> (Module, Type) {
    let declaration = match ty {
        "array<u32>" => format!("ptr<storage, {ty}>"),
        "ray_query<vertex_return>" => format!("ptr<function, {ty}>"),
        _ => ty.to_owned(),
    };
    let mut module: Module =
        format!("sir 1\nfn f(%t: {declaration}) {{ return }}").parse().unwrap();
    let holder = module.functions()[0];
    let param = module.params(holder)[0];
    module.remove_function(holder);
    let ty = module.target(param).map_or(module.ty(param), |to| to.pointee);
    (module, ty)
}

fn module_for(function: BuiltinFn, ty: &str) -> Option<Module> {
    let ((mut module, t), signature) = (module_with_type(ty), function.signature());
    let t = Bound::new(&module, t);
    let is_atom = matches!(t.ty, Type::I32 | Type::U32 | Type::F32);
    if !signature.class.admits(&module, t.ty) || function.family() == Family::Atomic && !is_atom {
        return None;
    }
    let is_attachment = t.texture.is_some_and(|it| it.dimension == Dimension::Attachment);
    let is_cube = t.texture.is_some_and(|it| it.dimension == Dimension::Cube);
    if function == BuiltinFn::TextureLoad && is_cube && t.texture?.is_mipmapped() {
        return None;
    }
    let main = module.add_function("main", None);
    if is_attachment || signature.stage == Some(Stage::Fragment) {
        module.set_stage(main, Some(Stage::Fragment));
    } else {
        let size = [4_u32, 1, 1].map(|extent| module.constant(extent));
        module.set_stage(main, Some(Stage::Compute));
        module.set_workgroup_size(main, Some(size));
    }
    let ray = module.predeclared_type(Predeclared::RayDesc);
    let b = module.at_start(main);
    let mut args = Vec::new();
    for (_, pattern) in signature.present(t) {
        args.push(match pattern {
            Pattern::Offset | Pattern::AnyOffset if is_cube => continue,
            Pattern::RayDesc => b.zero(ray),
            Pattern::TexelCoords if is_attachment => b.zero(Type::VEC2I),
            Pattern::T if function.family() == Family::Interpolation => {
                let input = b.add_param(main, "input", t.ty);
                b.set_io(input, Io::location(0));
                input
            }
            _ => argument(&b, pattern, t),
        });
    }
    if let Some(result) = b.builtin(function, args.clone()) {
        keep(&b, result);
    }
    b.return_void();
    if is_attachment {
        module.edit_attributes(args[0], |attributes| attributes.input_attachment = Some(0));
    }
    Some(module)
}

fn argument(b: &Builder<'_>, pattern: Pattern, t: Bound) -> Value {
    let resource = |kind| b.add_resource("resource", 0, b.intern_type(kind));
    match pattern {
        Pattern::T if t.texture.is_some() => b.add_resource("image", 0, t.ty),
        Pattern::PointerToT if b.element_type(t.ty, 0).is_some() => b.add_resource("list", 0, t.ty),
        Pattern::PointerToT => b.zeroed_var("query", t.ty),
        Pattern::AtomicT => resource(TypeKind::Atomic(t.ty.scalar().unwrap())),
        Pattern::SharedT => b.add_global("common", AddressSpace::Workgroup, t.ty),
        Pattern::Sampler | Pattern::AnySampler => resource(TypeKind::Sampler),
        Pattern::ComparisonSampler => resource(TypeKind::ComparisonSampler),
        Pattern::Scene => resource(TypeKind::AccelerationStructure { vertex_return: true }),
        Pattern::Offset | Pattern::Component => b.literal(pattern.types(t).unwrap()[0], 1),
        Pattern::ClusterSize => b.operand(2_u32),
        _ => unknown(b, pattern.types(t).unwrap()[0]),
    }
}

/// A value that only a run can know.
fn unknown(b: &Builder<'_>, ty: Type) -> Value {
    if ty.scalar() == Some(Scalar::Bool) {
        return b.ne(unknown(b, ty.with_scalar(Scalar::U32)), 0);
    }
    b.load(b.add_resource("operand", 0, ty))
}

/// Stores a result where no pass may drop it.
fn keep(b: &Builder<'_>, value: Value) {
    let ty = b.ty(value);
    if b.is_aggregate(ty) {
        for part in 0..b.element_count(ty).unwrap() {
            keep(b, b.access(value, [part]));
        }
    } else if ty.scalar() == Some(Scalar::Bool) {
        keep(b, b.convert(value, Scalar::U32));
    } else {
        b.store(b.add_resource("result", 0, ty), value);
    }
}
