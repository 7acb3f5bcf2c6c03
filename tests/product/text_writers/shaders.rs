//! Small modules for the writers, which `tests/outside` also gives to real compilers.

use shaderpass::prelude::*;

/// A section of `forms.txt`. Its comments say what each writer must make of it.
pub struct Form {
    pub name: &'static str,
    pub text: &'static str,
}

impl Form {
    pub fn module(&self) -> Module {
        Module::parse_named(self.name, &format!("sir 1\n{}", self.text)).unwrap()
    }
}

pub fn forms() -> Vec<Form> {
    let sections = include_str!("forms.txt").split("==== ").skip(1);
    sections
        .map(|it| it.split_once('\n').unwrap())
        .map(|(name, text)| Form { name, text })
        .collect()
}

/// Each declares a `U` that breaks a rule of uniform buffers.
const MISFITS: &[&str] = &[
    "struct I { a: f32 } struct U { x: f32, inner: I, y: f32 }",
    "struct I { a: f32 } struct U { inner: I, y: i32 }",
    "struct U { list: array<f32, 3> }",
    "struct U { x: f32, list: array<i32, 13>, y: f32 }",
    "struct U { x: vec2f, list: array<vec2f, 5>, after: mat2x2f }",
    "struct U { x: f32, list: array<f32, 3, stride(16)>, y: u32 }",
    "struct V { x: f32, y: f32, z: f32 } struct U { a: f32, v: V, list: array<V, 3> }",
    "struct I { a: f32 } struct E { x: vec3f, inner: I, few: array<u32, 2> } struct U { all: array<E, 2> }",
    "struct U { x: f32, list: array<mat3x2f, 2>, grid: array<array<u32, 3>, 2> }",
    "struct U { x: f16, list: array<f16, 18>, y: f16, pairs: array<vec2h, 2> }",
];

/// A module whose `main` copies each number of a uniform buffer at 0:1 to the words at 0:0: by
/// constant indices, by computed ones, and from a copy of the whole.
pub struct Misfit {
    pub module: Module,
    /// The contents of the uniform buffer. Its numbers count up from 1.
    pub bytes: Vec<u8>,
    pub expected: Vec<u32>,
}

pub fn misfits() -> Vec<Misfit> {
    MISFITS.iter().map(|declarations| misfit(declarations)).collect()
}

/// A scalar inside a type. Each step of its path says whether it may be computed.
struct Leaf {
    path: Vec<(u32, bool)>,
    offset: u32,
    ty: Type,
}

fn leaves(module: &Module, ty: Type) -> Vec<Leaf> {
    let Some(count) = module.element_count(ty) else {
        return vec![Leaf { path: Vec::new(), offset: 0, ty }];
    };
    let mut all = Vec::new();
    for index in 0..count {
        for mut leaf in leaves(module, module.element_type(ty, index).unwrap()) {
            leaf.path.insert(0, (index, module.type_kind(ty) != TypeKind::Struct));
            leaf.offset += module.element_offset(ty, index).unwrap();
            all.push(leaf);
        }
    }
    all
}

fn misfit(declarations: &str) -> Misfit {
    let mut module: Module = format!(
        "sir 1
        {}
        @group(0) @binding(0) %out: ptr<storage, array<u32>, read_write> = var
        @group(0) @binding(1) %u: ptr<uniform, U> = var
        @compute @workgroup_size(1u, 1u, 1u)
        fn main(@builtin(local_invocation_index) %zero: u32) {{ return }}",
        declarations.replace("} ", "}\n")
    )
    .parse()
    .unwrap();
    let (&[out, buffer], main) = (&module.globals()[..], module.functions()[0]) else { panic!() };
    let ty = module.target(buffer).unwrap().pointee;
    let leaves = leaves(&module, ty);

    let mut bytes = vec![0xee; module.size_of(ty).next_multiple_of(16) as usize];
    let mut expected = Vec::new();
    let b = module.at_start(main);
    let (zero, whole) = (b.params(main)[0], b.load(buffer));
    for (number, Leaf { path, offset, ty }) in (1..).zip(leaves) {
        let bits = Literal::from_number(ty.scalar().unwrap(), number.into()).unwrap().to_bits();
        let size = b.size_of(ty) as usize;
        bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);

        let constants = || path.iter().map(|&(index, _)| index);
        let computed =
            path.iter().map(
                |&(index, may_be_computed)| {
                    if may_be_computed { b.add(zero, index) } else { b.operand(index) }
                },
            );
        for value in [
            b.load(b.access(buffer, constants())),
            b.load(b.access(buffer, computed)),
            b.access(whole, constants()),
        ] {
            b.store(b.access(out, [expected.len() as u32]), b.convert(value, Scalar::U32));
            expected.push(number);
        }
    }
    Misfit { module, bytes, expected }
}

/// WGSL in which inlining `fetch` makes an index known and out of range, where it never runs.
pub fn guarded_indices() -> Vec<String> {
    let mut shaders = vec![include_str!("faults/inlining_makes_an_index_constant.wgsl").to_owned()];
    for (parameter, index, argument) in [
        ("vec2i", "v.x", "vec2i(-1, 0)"),
        ("vec3i", "v.zy.x", "vec3i(0, 0, 9)"),
        ("array<i32, 2>", "v[1]", "FAR"),
        ("Pair", "v.b", "Pair(0, 9)"),
        ("i32", "vec2i(v, 0).x", "9"),
        ("i32", "v", "-9"),
        ("i32", "v + 1", "SET"),
    ] {
        for element in ["out[I]", "rest[I]", "lanes[I]", "u32(grid[I][I])"] {
            let element = element.replace('I', index);
            shaders.push(format!(
                "@group(0) @binding(0) var<storage, read_write> out: array<u32, 4>;
                @group(0) @binding(1) var<storage> rest: array<u32>;
                var<private> lanes: vec3u;
                var<private> grid: mat2x2f;
                struct Pair {{ a: i32, b: i32 }}
                const FAR = array(0, 9);
                override SET = 9;
                fn fetch(v: {parameter}) -> u32 {{
                    if u32({index}) < 2u {{ return {element}; }}
                    return 7u;
                }}
                @compute @workgroup_size(1) fn main() {{ out[0] = fetch({argument}); }}"
            ));
        }
    }
    shaders
}
