//! What the safety passes change, shown by running a shader with and without them.

use ash::vk::DescriptorType as Kind;
use shaderpass::spirv::{self, WriteOptions};
use shaderpass::wgsl;

use crate::checkers::spirv_val;
use crate::lavapipe::{Resource, dispatch};

/// The words of the first buffer after one workgroup of `main`.
fn run(source: &str, options: &WriteOptions, buffers: &[(Kind, &[u32])]) -> Vec<u32> {
    let code = spirv::write_with(&wgsl::read(source).unwrap(), options).unwrap();
    spirv_val(&code).unwrap();
    let mut resources: Vec<_> = (0..)
        .zip(buffers)
        .map(|(binding, &(kind, words))| Resource::new(binding, kind, words.to_vec()))
        .collect();
    dispatch(&code, "main", 1, &mut resources);
    resources[0].words()
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn an_index_out_of_range_stays_inside_its_array_and_its_buffer() {
    let source = "
        struct Data { index: i32, fixed: array<u32, 2>, neighbour: u32, rest: array<u32> }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        @compute @workgroup_size(1) fn main() {
            data.fixed[data.index] = 7u;
            data.rest[data.index * 500] = 8u;
        }";
    let mut options = WriteOptions::default();
    let after = |options: &_, index: i32| {
        run(source, options, &[(Kind::STORAGE_BUFFER, &[index as u32, 0, 0, 0, 0, 0])])[1..]
            .to_vec()
    };
    assert_eq!([after(&options, 2), after(&options, -1)], [[0, 7, 0, 0, 8]; 2]);
    options.clamp_indices = false;
    let unchecked = source.replace("data.index * 500", "0");
    assert_eq!(run(&unchecked, &options, &[(Kind::STORAGE_BUFFER, &[2, 0, 0, 0, 0, 0])])[3], 7);
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn a_store_leaves_padding_untouched() {
    let source = "
        struct Item { a: u32, v: vec3u }
        struct Data { m: mat2x3f, items: array<Item, 5> }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        @compute @workgroup_size(1) fn main() { data = Data(); }";
    let words = run(source, &WriteOptions::default(), &[(Kind::STORAGE_BUFFER, &[9; 48])]);
    assert_eq!(words, [vec![0, 0, 0, 9, 0, 0, 0, 9], [0, 9, 9, 9, 0, 0, 0, 9].repeat(5)].concat());
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn tight_uniform_matrices_are_read_where_wgsl_puts_them() {
    let source = "
        struct Inner { first: f32, m: mat3x2f }
        struct Data { list: array<mat2x2f, 2>, inner: Inner }
        @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @group(0) @binding(1) var<uniform> data: Data;
        fn lane(m: ptr<uniform, mat3x2f>, column: u32) -> f32 { return (*m)[column].y; }
        @compute @workgroup_size(1) fn main() {
            let one = out[0];
            let copy = data;
            out[0] = u32(data.list[one][one].x);
            out[1] = u32(lane(&data.inner.m, one + 1u));
            out[2] = u32(copy.inner.m[0].x + copy.list[0][one].y);
        }";
    let uniform: Vec<_> = (0..16_u8).map(|index| f32::from(index).to_bits()).collect();
    assert_eq!(
        run(
            source,
            &WriteOptions::default(),
            &[(Kind::STORAGE_BUFFER, &[1, 0, 0]), (Kind::UNIFORM_BUFFER, &uniform)]
        ),
        [6, 15, 13]
    );
}
