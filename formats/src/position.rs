//! Changing the position that a vertex stage gives.

use shaderpass_runtime::prelude::*;

pub fn flip_y(module: &mut Module) {
    for entry in module.entry_points_of(Stage::Vertex) {
        module.wrap_output(entry, Builtin::Position, |b, position| b.mul(position, [1, -1, 1, 1]));
    }
}

/// From the depths 0 to 1 of Vulkan and WebGPU, to OpenGL's -1 to 1.
#[cfg(feature = "glsl-out")]
pub fn widen_depth(module: &mut Module) {
    for entry in module.entry_points_of(Stage::Vertex) {
        module.wrap_output(entry, Builtin::Position, |b, position| {
            b.update(position, [2], |z| b.sub(b.mul(z, 2), b.access(position, [3])))
        });
    }
}
