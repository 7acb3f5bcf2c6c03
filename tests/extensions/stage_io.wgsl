enable clip_distances;
enable draw_index;
enable dual_source_blending;
enable primitive_index;
enable wgpu_per_vertex;

struct Placed {
    @builtin(position) @invariant position: vec4f,
    @builtin(clip_distances) clip: array<f32, 2>,
    @location(0) @interpolate(linear, centroid) shade: f32,
}

struct Blended { @location(0) @blend_src(0) color: vec4f, @location(0) @blend_src(1) mask: vec4f }

@vertex
fn place(@builtin(view_index) view: u32, @builtin(draw_index) draw: u32) -> Placed {
    return Placed(vec4f(f32(view + draw)), array(1.0, -1.0), 0.5);
}

@fragment @early_depth_test(force)
fn paint(
    @builtin(primitive_index) primitive: u32,
    @builtin(barycentric) weights: vec3f,
    @location(0) @interpolate(per_vertex) shades: array<f32, 3>,
) -> Blended {
    return Blended(vec4f(weights, shades[1]), vec4f(f32(primitive)));
}
