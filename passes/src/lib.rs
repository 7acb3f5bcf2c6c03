//! The passes that come with shaderpass. They use the same `#[pass]` and the same API as any other.
//!
//! Depend on the `shaderpass` crate, which re-exports them as `shaderpass::passes`.

mod hlsl;
mod io;
mod wgsl;
mod workarounds;

pub use hlsl::promote_initializers::{PromoteInitializers, promote_initializers};
pub use io::shader_io_spirv::{IoLayout, ShaderIoSpirv, shader_io_spirv};
pub use io::truncate_interstage_variables::{TruncateInterstageVariables, fragment_locations};
pub use wgsl::expand_glsl_builtins::{ExpandGlslBuiltins, expand_glsl_builtins};
pub use workarounds::pass_matrix_by_pointer::{PassMatrixByPointer, pass_matrix_by_pointer};
pub use workarounds::pass_workgroup_id_as_argument::{
    PassWorkgroupIdAsArgument, pass_workgroup_id_as_argument,
};
