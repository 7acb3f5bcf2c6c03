// pipeline: port_to_webgpu
#version 450
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Push { float gains[2]; } push;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(image, uv) * push.gains[1]; }

// ---- expected ----
// remark: at 0:999, bind a uniform buffer with the push constants: `push`
// remark: at 0:32, bind a sampler: `image_sampler`, which was at 0:0
sir 1

struct Push {
  gains: array<f32, 2>
}

struct FragmentOutput {
  @location(0) color: vec4f
}

struct Push_aligned {
  @offset(0) gains_at_0: u32
  @offset(4) gains_at_4: u32
}

@group(0) @binding(0) %image: texture_2d<f32> = var
@group(0) @binding(32) %image_sampler: sampler = var
@group(0) @binding(999) %push: ptr<uniform, Push_aligned> = var

@fragment
fn main(@location(0) %uv: vec2f) -> FragmentOutput {
  %color: ptr<function, vec4f> = var
  %1: vec4f = textureSample %image, %image_sampler, %uv
  %2: ptr<uniform, u32> = access %push, 1u
  %3: u32 = load %2
  %4: f32 = bitcast %3
  %5: vec4f = mul %1, %4
  store %color, %5
  %6: vec4f = load %color
  %7: FragmentOutput = construct %6
  return %7
}
