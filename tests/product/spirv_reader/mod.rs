//! The SPIR-V reader. `tests/outside/spirv_reader` compares it with the originals on a driver.

mod assembler;
mod damage;
mod meaning;

use shaderpass::{Diagnostic, Module, spirv};

fn read(words: &[u32]) -> Result<Module, Diagnostic> {
    spirv::read_named("in.spv", &spirv::to_bytes(words))
}
