//! Reading SPIR-V.

use naga::front::spv;
use shaderpass_runtime::ir::{Origin, Source};
use shaderpass_runtime::{Diagnostic, Module};

use crate::bridge::{self, Dialect};

/// Reads and validates a SPIR-V binary. Y is not flipped.
pub fn read(bytes: &[u8]) -> Result<Module, Diagnostic> {
    read_named("<spirv>", bytes)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    bridge::read(Source::binary(name), bytes.len(), Dialect::Khronos, |source| {
        let options = spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: false,
            block_ctx_dump_prefix: None,
        };
        spv::parse_u8_slice(bytes, &options).map_err(|error| {
            Diagnostic::new(format!("cannot read this SPIR-V: {error}")).at(
                Some(source),
                Origin::Unknown,
                "",
            )
        })
    })
}
