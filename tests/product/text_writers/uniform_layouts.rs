//! Uniform buffers that break the layout rules. `tests/outside` has others judge the rules.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv, wgsl};
use shaderpass_formats::naga31;

use super::FIRST;
use super::shaders::{Misfit, misfits};
use crate::assert_has;

#[test]
fn every_byte_stays_in_place_in_each_writer() {
    for Misfit { module, bytes, expected } in misfits() {
        let after = |steps: PipelineBuilder| steps.build().unwrap().transform(module.clone());
        for lowered in [
            wgsl::read(&wgsl::write(&module).unwrap()).unwrap(),
            naga31::import(&naga31::export(&module).unwrap()).unwrap(),
            after(spirv::lowering(&<_>::default())).unwrap().0,
            after(hlsl::lowering(&<_>::default())).unwrap().0,
        ] {
            let outputs = Inputs::new()
                .bytes(FIRST, vec![0; 4 * expected.len()])
                .bytes(Binding { group: 0, binding: 1 }, bytes.clone())
                .run(&lowered, "main")
                .unwrap();
            let words = Vec::from_iter(expected.iter().map(|&word| f64::from(word)));
            assert_eq!(outputs.buffer(FIRST).unwrap(), words, "{module}");
        }
    }
}

#[test]
fn one_run_mends_a_buffer_and_a_second_finds_nothing() {
    for Misfit { mut module, .. } in misfits() {
        let pipeline = Pipeline::builder().pass(AlignUniformBuffers::new()).build().unwrap();
        assert!(pipeline.run(&mut module).unwrap().changed(), "{module}");
        assert!(!pipeline.run(&mut module).unwrap().changed(), "{module}");
    }
}

#[test]
fn immediates_that_a_pass_makes_uniform_keep_their_offsets() {
    let mut module =
        wgsl::read(include_str!("faults/immediates_that_a_uniform_cannot_hold.wgsl")).unwrap();
    let immediates = module.globals()[0];
    module.replace_address_space(AddressSpace::Immediate, AddressSpace::Uniform);
    module.edit_attributes(immediates, |it| it.binding = Some(Binding { group: 1, binding: 0 }));
    assert_has(
        wgsl::write(&module).unwrap(),
        &[
            "struct P_aligned {\n    @size(4) x: f32,\n    @size(4) inner_a: f32,\n    y: f32,\n}",
            "var<uniform> p: P_aligned;",
            "out = p.inner_a + p.y;",
        ],
    );
}

#[test]
fn a_buffer_that_is_passed_or_only_mentioned_is_mended_too() {
    let mended = |functions: &str| {
        let module = crate::ir(&format!(
            "@group(0) @binding(0) %u: ptr<uniform, array<f32, 8>> = var\n{functions}"
        ));
        wgsl::write(&module).unwrap()
    };
    assert_has(
        mended("@fragment fn main() {\n%1: ptr<uniform, array<f32, 8>> = let %u\nreturn\n}"),
        &["var<uniform> u: Aligned;", "_ = &u;"],
    );
    let passed = mended(
        "fn last(%all: ptr<uniform, array<f32, 8>>) -> f32 {
            %1: ptr<uniform, f32> = access %all, 7u
            %2: f32 = load %1
            return %2
        }
        @fragment fn main() -> @location(0) f32 {
            %3: f32 = call last(%u)
            return %3
        }",
    );
    assert_has(&passed, &["return bitcast<f32>(u.all[1].w);"]);
    assert!(!passed.contains("array<f32"), "{passed}");
}
