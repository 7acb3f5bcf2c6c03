//! The target for the WGSL reader.

use shaderpass::ir::Origin;
use shaderpass::{ReadOptions, wgsl};

/// Text is refused with a message that has a place in it, or is a valid module, whose WGSL reads
/// again. Asking for warnings changes neither, and `check` passes only what can be read.
pub fn read(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let with_warnings = wgsl::read_with("fuzz.wgsl", &text, &ReadOptions::default());
    let module = match wgsl::read_named("fuzz.wgsl", &text) {
        Ok(module) => module,
        Err(error) => {
            assert!(error.to_string().contains("fuzz.wgsl"), "{error}");
            if let Origin::Shader { start, end } = error.origin() {
                assert!(start <= end && end as usize <= text.len(), "{error}");
            }
            assert_eq!(with_warnings.err(), Some(error));
            return false;
        }
    };
    module.validate().unwrap();
    let (same, warnings) = with_warnings.unwrap();
    assert_eq!(same.to_string(), module.to_string());
    assert!(wgsl::check("fuzz.wgsl", &text).is_ok() || !warnings.is_empty());
    if let Ok(written) = wgsl::write(&module) {
        wgsl::read(&written).unwrap();
    }
    super::use_valid(&module);
    true
}
