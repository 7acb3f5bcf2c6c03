//! SPIR-V, for Vulkan 1.1 and later.
//!
//! ```
//! # use shaderpass_formats::{spirv, wgsl};
//! let module = wgsl::read("override width: u32; @compute @workgroup_size(width) fn main() {}")?;
//! let mut options = spirv::WriteOptions::default();
//! options.overrides.insert("width".into(), 64.0);
//! let words = spirv::write_with(&module, &options)?;
//! assert_eq!(spirv::read(&spirv::to_bytes(&words))?.entry_points().len(), 1);
//! # Ok::<(), shaderpass_runtime::Diagnostic>(())
//! ```

mod lowering;
mod read;
mod write;

pub use lowering::{WriteOptions, lowering};
pub use read::{read, read_named, read_with};
pub use write::{write, write_owned, write_with};

/// The words of a module as the bytes of a `.spv` file.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The only instruction of the set `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;
