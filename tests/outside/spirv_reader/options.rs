//! `keep_overrides` and `debug_lines`.

use std::collections::BTreeSet;
use std::path::Path;

use shaderpass::spirv;

use super::{GLSL_SHADERS, read};
use crate::checkers::{glslang, spirv_dis, spirv_val};
use crate::drop_in::{Host, compare_with};

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn kept_specialization_constants_can_be_set_by_the_host() {
    let original = glslang(&Path::new(GLSL_SHADERS).join("specialization.comp"), &[]).unwrap();
    let module = read(&original).unwrap();
    let constants = vec![(0, 5), (1, 1), (7, 4), (70000, 0.25_f32.to_bits())];
    let host = Host { constants, ..Host::default() };
    let frozen = spirv::write(&module).unwrap();
    assert!(compare_with(&original, &frozen, &host).is_err());

    let mut options = spirv::WriteOptions::default();
    options.keep_overrides = true;
    let kept = spirv::write_with(&module, &options).unwrap();
    compare_with(&original, &kept, &host).unwrap().require_same().unwrap();
}

/// The lines that are in force at the instructions with this opcode.
fn lines_of(words: &[u32], opcode: &str) -> BTreeSet<u32> {
    let (mut lines, mut current) = (BTreeSet::new(), 0);
    for text in spirv_dis(words).lines() {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["OpLine", _, line, _] => current = line.parse().unwrap(),
            [_, "=", op, ..] if op == opcode => _ = lines.insert(current),
            _ => {}
        }
    }
    lines
}

#[test]
#[ignore = "needs glslang and the SPIR-V tools"]
fn debug_lines_point_at_the_original_source() {
    let source = "#version 450
        layout(location = 0) in vec4 color;
        layout(location = 0) out vec4 result;
        vec4 square(vec4 x) {
            return x * x;
        }
        void main() {
            result = square(color);
            if (color.a > 0.5)
                result = result / color;
        }";
    let file = tempfile::NamedTempFile::with_suffix(".frag").unwrap();
    std::fs::write(file.path(), source).unwrap();
    let mut options = spirv::WriteOptions::default();
    options.debug_lines = true;
    for flag in ["-g", "-gVS"] {
        let module = read(&glslang(file.path(), &[flag]).unwrap()).unwrap();
        let ours = spirv::write_with(&module, &options).unwrap();
        assert_eq!(spirv_val(&ours), Ok(()));
        assert!(spirv_dis(&ours).contains(&format!("OpString {:?}", file.path())), "{flag}");
        assert_eq!(lines_of(&ours, "OpFMul"), [5].into(), "{flag}");
        assert_eq!(lines_of(&ours, "OpFDiv"), [10].into(), "{flag}");
    }
}
