//! A crate whose shader is transformed at build time. It does not link shaderpass itself.

/// The shader, as `build.rs` left it.
pub const SHADE: &str = include_str!(concat!(env!("OUT_DIR"), "/shade.wgsl"));

#[test]
fn the_shader_was_transformed() {
    assert_eq!(SHADE, "fn shade(light: f32) -> f32 {\n    return light * light;\n}\n");
}
