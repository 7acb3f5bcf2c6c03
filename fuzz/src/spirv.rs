//! The target for the SPIR-V reader.

use shaderpass::{ReadOptions, spirv};

/// A binary is refused with a message, or is a module that everything else can take.
pub fn read(bytes: &[u8]) -> bool {
    match spirv::read_with("fuzz.spv", bytes, &ReadOptions::default()) {
        Ok((module, _)) => {
            super::use_valid(&module);
            true
        }
        Err(error) => {
            assert!(error.to_string().contains("fuzz.spv"), "it names no file: {error}");
            false
        }
    }
}
