//! Reading SPIR-V.

use naga::front::spv;
use shaderpass_runtime::ir::{Origin, Source};
use shaderpass_runtime::{Diagnostic, Module};

use super::refusals;
use crate::via_naga::{self, Dialect};

/// Reads and validates a SPIR-V binary. It may be in either byte order. Y is not flipped.
pub fn read(bytes: &[u8]) -> Result<Module, Diagnostic> {
    read_named("<spirv>", bytes)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    shaderpass_runtime::limits::check_size(name, bytes.len())?;
    let source = Source::binary(name);
    let refuse = |message: &str| Diagnostic::new(message).at(Some(&source), Origin::Unknown, "");
    let (chunks, rest) = bytes.as_chunks();
    let is_swapped = match chunks.first().map(|&first| u32::from_le_bytes(first)) {
        Some(::spv::MAGIC_NUMBER) => false,
        Some(first) if first.swap_bytes() == ::spv::MAGIC_NUMBER => true,
        _ => {
            let fault = refuse("cannot read this SPIR-V: it does not start with the magic number");
            return Err(fault.note(
                "assemble SPIR-V text with `spirv-as`, or give `--from` for another format",
            ));
        }
    };
    if !rest.is_empty() {
        return Err(refuse("cannot read this SPIR-V: it is cut short in the middle of a word"));
    }
    let words = || {
        let words = chunks.iter().copied().map(u32::from_le_bytes);
        words.map(move |word| if is_swapped { word.swap_bytes() } else { word })
    };
    let read = via_naga::read(source.clone(), bytes.len(), Dialect::Khronos, |_| {
        let options = spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: false,
            block_ctx_dump_prefix: None,
        };
        let parsed = spv::Frontend::new(words(), &options).parse();
        parsed.map_err(|error| refuse(&refusals::in_words(&error)))
    });
    read.map_err(|fault| match refusals::known_cause(&Vec::from_iter(words()), &source) {
        Some(cause) => cause.note(format_args!("the first fault was: {}", fault.message())),
        None => fault,
    })
}
