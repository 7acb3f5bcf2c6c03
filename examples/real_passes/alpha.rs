//! Adding an override and an output, and reading an output at each `return`.

use shaderpass::prelude::*;

/// Discards fragments whose alpha is below the override `alpha_cutoff`.
#[pass(changes_behavior)]
pub fn alpha_test(module: &mut Module, #[option(default = 0.5)] cutoff: f32) {
    let cutoff = module.add_override("alpha_cutoff", cutoff);
    for entry in module.entry_points_of(Stage::Fragment) {
        module.wrap_output(entry, Io::location(0), |b, color| {
            if b.ty(color) == Type::VEC4F {
                b.if_then(b.lt(b.swizzle(color, "a"), cutoff), || b.discard());
            }
            color
        });
    }
}

/// Adds a second blend source that holds the alpha in every lane.
#[pass(changes_behavior)]
pub fn dual_source(module: &mut Module) {
    for entry in module.entry_points_of(Stage::Fragment) {
        let mut colors = module.outputs(entry);
        colors.retain(|output| output.io.location.is_some());
        let [IoField { ty: Type::VEC4F, io, member, .. }] = colors[..] else { continue };
        if io.location == Some(0) {
            let alpha = |b: &Builder, old| b.swizzle(b.access(b.operand(old), member), "aaaa");
            module.add_output(entry, "blend", Type::VEC4F, Io::blend_source(1), alpha);
            module.set_output_io(entry, io, Io::blend_source(0));
        }
    }
}
