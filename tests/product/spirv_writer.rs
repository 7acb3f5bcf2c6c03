//! The SPIR-V writer, as far as no outside checker is needed. `tests/outside` validates and runs it.

use shaderpass::prelude::*;
use shaderpass::spirv::{self, WriteOptions};
use shaderpass::wgsl;
use shaderpass_formats::naga31;

use crate::assert_has;

#[test]
fn what_it_cannot_write_is_refused_by_name() {
    let external = "@group(0) @binding(0) var video: texture_external;\n@fragment fn main() { _ = textureDimensions(video); }";
    for (source, parts) in [
        (external, ["does not support external textures", "<wgsl>:1:"]),
        ("fn f() {}", ["needs an entry point", "<wgsl>"]),
    ] {
        assert_has(spirv::write(&wgsl::read(source).unwrap()).unwrap_err(), &parts);
    }
}

#[test]
fn each_safety_switch_leaves_out_its_own_pass() {
    let lowering = |change: fn(&mut WriteOptions)| {
        let mut options = WriteOptions::default();
        change(&mut options);
        let text = spirv::lowering(&options).build().unwrap().to_string();
        ["clamp_indices", "zero_workgroup_memory", "bound_loops"].map(|name| text.contains(name))
    };
    assert_eq!(lowering(|_| {}), [true; 3]);
    assert_eq!(lowering(|options| options.clamp_indices = false), [false, true, true]);
    assert_eq!(lowering(|options| options.zero_workgroup_memory = false), [true, false, true]);
    assert_eq!(lowering(|options| options.bound_loops = false), [true, true, false]);
}

#[test]
fn the_same_ir_gives_the_same_words_however_it_came_about() {
    let mut module = wgsl::read(include_str!("../../examples/scene.wgsl")).unwrap();
    pass_matrix_by_pointer(&mut module).unwrap();
    let (revision, words) = (module.revision(), spirv::write(&module).unwrap());
    assert_eq!(module.revision(), revision);
    assert_eq!(spirv::write(&module.to_string().parse().unwrap()).unwrap(), words);
}

#[test]
fn a_pointer_into_a_buffer_can_be_a_parameter() {
    let source = "@group(0) @binding(0) var<storage, read_write> words: array<u32>;
        fn clear(p: ptr<storage, u32, read_write>) { *p = 0u; }
        @compute @workgroup_size(1) fn main() { clear(&words[1]); }";
    let module = wgsl::read(source).unwrap();
    assert_has(wgsl::write(&module).unwrap(), &["fn clear(p: ptr<storage, u32, read_write>)"]);
    assert!(
        naga31::export(&module)
            .unwrap()
            .functions
            .iter()
            .all(|(_, function)| function.arguments.is_empty())
    );
    assert_has(
        wgsl::read(&source.replace("*p = 0u;", "if *p {}")).unwrap_err(),
        &["must be a `bool`"],
    );
}

#[test]
fn what_it_writes_is_read_back_in_either_byte_order() {
    let source = "@fragment fn paint() -> @location(0) vec4f { return vec4f(0.25); }";
    let words = spirv::write(&wgsl::read(source).unwrap()).unwrap();
    let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
    let [little, big] =
        [words, swapped].map(|it| spirv::read(&spirv::to_bytes(&it)).unwrap().to_string());
    assert_has(&little, &["fn paint(", "0.25f"]);
    assert_eq!(little, big);
}
