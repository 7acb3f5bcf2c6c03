use shaderpass::prelude::*;

use super::entry_wrapper::entry_points_have_no_io;
use super::shader_io_spirv::ShaderIoSpirv;
use super::variables::{builtin_at, builtin_pointer};

/// Adjusts builtin outputs for Vulkan, once they are variables.
#[pass(allows(any), after(ShaderIoSpirv), requires(entry_points_have_no_io), changes_behavior)]
pub fn adjust_outputs(
    module: &mut Module,
    /// Negates the y of the position, which points down in Vulkan and up in WebGPU.
    #[option(default)]
    flip_y: bool,
    /// Gives a point size of 1.0 to each vertex entry point that has none. Drawing points needs one.
    #[option(default)]
    point_size: bool,
    /// Clamps the fragment depth to 0..1.
    #[option(default)]
    clamp_frag_depth: bool,
) {
    module.rewrite(|b, Store { inst, pointer, .. }: Store| {
        match builtin_at(b, pointer)? {
            Builtin::Position if flip_y => {
                b.wrap_operand(inst, 1, |position| b.mul(position, [1, -1, 1, 1]))
            }
            Builtin::FragDepth if clamp_frag_depth => {
                b.wrap_operand(inst, 1, |depth| b.saturate(depth))
            }
            _ => {}
        }
        None
    });
    if !point_size {
        return;
    }
    for entry in module.entry_points() {
        let b = module.at_start(entry);
        if builtin_pointer(&b, entry, Builtin::Position)
            .and_then(|position| b.target(position))
            .is_some_and(|to| to.space == AddressSpace::Output)
            && builtin_pointer(&b, entry, Builtin::PointSize).is_none()
        {
            let size = b.add_global(
                &format!("{}_point_size_Output", b.function_name(entry)),
                AddressSpace::Output,
                Type::F32,
            );
            b.set_io(size, Builtin::PointSize.into());
            b.store(size, 1);
        }
    }
}
