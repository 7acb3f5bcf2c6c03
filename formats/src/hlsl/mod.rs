//! HLSL 2021, for shader model 6.
//!
//! ```
//! # use shaderpass_formats::{hlsl, wgsl};
//! let module = wgsl::read(
//!     "@group(1) @binding(2) var<storage, read_write> sizes: array<u32, 3>;
//!      @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
//!          sizes[2] = count.z;
//!      }",
//! )?;
//! let mut options = hlsl::WriteOptions::default();
//! options.workgroup_count = Some("0:7".parse()?);
//! let output = hlsl::write_with(&module, &options)?;
//! assert!(output.text.contains("RWByteAddressBuffer sizes : register(u2, space1);"));
//! assert_eq!(output.buffers.workgroup_count, options.workgroup_count);
//! # Ok::<(), shaderpass_runtime::Diagnostic>(())
//! ```

mod lowering;
mod write;

pub use lowering::{WriteOptions, lowering};
pub use write::{EntryPoint, Output, write, write_owned, write_with};
