//! HLSL reads and writes buffers where WGSL's layout says, shown by copying every scalar across.

use ash::vk::DescriptorType as Kind;
use half::f16;
use shaderpass::{hlsl, wgsl};

use crate::lavapipe::Resource;
use crate::slang;

/// The first words of `out` after the body has run, with `data` in each space in turn. `one` is 1,
/// and unknown to compilers.
#[track_caller]
fn check(declarations: &str, body: &str, data: Vec<u32>, expected: &[f32]) {
    for (space, kind) in [("uniform", Kind::UNIFORM_BUFFER), ("storage", Kind::STORAGE_BUFFER)] {
        let source = format!(
            "{declarations}
            @group(0) @binding(0) var<storage, read_write> out: array<f32, 16>;
            @group(0) @binding(1) var<{space}> data: Data;
            @compute @workgroup_size(1) fn main() {{ let one = u32(out[0]); {body} }}"
        );
        let output =
            hlsl::write_with(&wgsl::read(&source).unwrap(), &hlsl::WriteOptions::default())
                .unwrap();
        let out = Resource::new(0, Kind::STORAGE_BUFFER, [1_f32.to_bits(); 16]);
        let mut resources = vec![out, Resource::new(1, kind, data.clone())];
        slang::run(&output, "main", 1, &mut resources).unwrap();
        let computed: Vec<_> = resources[0].words().into_iter().map(f32::from_bits).collect();
        assert_eq!(&computed[..expected.len()], expected, "{space}\n{}", output.text);
    }
}

/// Each `f32` is its own position.
fn floats() -> Vec<u32> {
    (0..64_u8).map(|index| f32::from(index).to_bits()).collect()
}

#[test]
#[ignore = "needs Slang and lavapipe"]
fn matrices_keep_their_columns_and_multiply_the_right_way_round() {
    check(
        "struct Data { tight: mat3x2f, padded: mat4x3f, list: array<mat2x2f, 2> }",
        "out[0] = data.tight[one + 1u].y;
        out[1] = data.padded[one][one + 1u];
        out[2] = data.list[one][one].x;
        out[3] = (data.tight * vec3f(1.0, 10.0, 100.0)).y;
        out[4] = (vec2f(1.0, 10.0) * data.tight).z;
        out[5] = (data.tight * data.padded)[3].x;
        out[6] = transpose(data.padded)[2].w;",
        floats(),
        &[5.0, 14.0, 30.0, 531.0, 54.0, 130.0, 22.0],
    );
}

#[test]
#[ignore = "needs Slang and lavapipe"]
fn nested_structs_are_read_in_part_and_whole() {
    check(
        "struct Leaf { at: vec3f, weight: f32, @size(16) gain: f32 }
        struct Branch { first: f32, leaves: array<Leaf, 5> }
        struct Data { @size(16) head: vec2f, branch: Branch, tail: f32 }",
        "let copy = data;
        out[0] = data.branch.leaves[one].at[one];
        out[1] = copy.branch.leaves[one + 3u].gain;
        out[2] = copy.branch.leaves[2].at.z;
        out[3] = copy.branch.first + copy.head.y;
        out[4] = data.branch.leaves[one].weight;
        out[5] = copy.tail;",
        floats(),
        &[17.0, 44.0, 26.0, 5.0, 19.0, 48.0],
    );
}

#[test]
#[ignore = "needs Slang and lavapipe"]
fn halves_are_read_from_either_end_of_a_word() {
    let half = |index: u8| u32::from(f16::from(index).to_bits());
    check(
        "enable f16; struct Data { a: f16, b: f16, pair: vec2h, three: vec3h, c: f16, m: mat3x2h, n: mat2x3h }",
        "out[0] = f32(data.b);
        out[1] = f32(data.pair[one]);
        out[2] = f32(data.three[one + 1u]);
        out[3] = f32(data.c);
        out[4] = f32(data.m[one + 1u].y);
        let copy = data;
        out[5] = f32(copy.n[one].z + copy.three.y + copy.pair.x);",
        (0..16).map(|word| half(2 * word) | half(2 * word + 1) << 16).collect(),
        &[1.0, 3.0, 6.0, 7.0, 13.0, 29.0],
    );
}

#[test]
#[ignore = "needs Slang and lavapipe"]
fn a_store_leaves_padding_untouched() {
    let source = "enable f16;
        struct Item { half: f16, v: vec3u }
        struct Data { m: mat4x3f, items: array<Item, 5> }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        @compute @workgroup_size(1) fn main() { data = Data(); }";
    let output =
        hlsl::write_with(&wgsl::read(source).unwrap(), &hlsl::WriteOptions::default()).unwrap();
    let mut resources = vec![Resource::new(0, Kind::STORAGE_BUFFER, [u32::MAX; 56])];
    slang::run(&output, "main", 1, &mut resources).unwrap();
    let (kept, half) = (u32::MAX, 0xffff_0000);
    let item = [half, kept, kept, kept, 0, 0, 0, kept];
    assert_eq!(resources[0].words(), [[0, 0, 0, kept].repeat(4), item.repeat(5)].concat());
}
