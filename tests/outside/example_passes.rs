//! What the example passes make a shader compute. `examples/wgpu` runs `count_calls`.

use shaderpass::wgsl;
use shaderpass_formats::naga31;

use crate::lavapipe::compute;

#[path = "../../examples/safe_normalize.rs"]
#[allow(dead_code, reason = "only its pass is used here")]
mod example;

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn safe_normalize_gives_zero_for_zero_and_changes_nothing_else() {
    let source = "
        enable f16;
        @group(0) @binding(0) var<storage, read_write> out: array<u32>;
        @compute @workgroup_size(1)
        fn main(@builtin(local_invocation_id) zero: vec3u) {
            out[0] = bitcast<u32>(normalize(normalize(vec3f(zero))).x);
            out[1] = bitcast<u32>(f32(normalize(vec3h(zero)).y));
            out[2] = u32(round(10.0 * normalize(vec3f(zero) + vec3f(3.0, 0.0, 4.0)).z));
        }";
    let mut module = wgsl::read(source).unwrap();
    let run = |module: &_| compute(&naga31::export(module).unwrap()).unwrap();
    assert!(run(&module)[..2].iter().all(|&bits| f32::from_bits(bits).is_nan()));
    example::safe_normalize(&mut module).unwrap();
    assert_eq!(run(&module)[..3], [0, 0, 8]);
}
