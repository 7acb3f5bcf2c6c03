// pipeline: port_to_webgpu
#version 450
layout(binding = 0) uniform sampler2D images[2];
layout(binding = 1, input_attachment_index = 0) uniform subpassInput below;
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
void main() { color = texture(images[which], vec2(0.5)) + subpassLoad(below); }

// ---- expected ----
// remark: at 0:1, bind the attachment as a texture: `below`
// remark: at 0:0, bind one resource: `images_0`, which was element 0 at 0:0
// remark: at 0:64, bind one resource: `images_1`, which was element 1 at 0:0
// remark: at 0:32, bind a sampler: `images_sampler_0`, which was element 0 at 0:0
// remark: at 0:96, bind a sampler: `images_sampler_1`, which was element 1 at 0:0
// remark: `derivative_uniformity` is turned off for this
sir 1
diagnostic(off, derivative_uniformity)

struct FragmentOutput {
  @location(0) color: vec4f
}

@group(0) @binding(0) %images_0: texture_2d<f32> = var
@group(0) @binding(64) %images_1: texture_2d<f32> = var
@group(0) @binding(32) %images_sampler_0: sampler = var
@group(0) @binding(96) %images_sampler_1: sampler = var
@group(0) @binding(1) %below: texture_2d<f32> = var
%pixel: ptr<private, vec2i> = var

@fragment
fn main(@location(0) @interpolate(flat) %which: i32, @builtin(position) %position: vec4f) -> FragmentOutput {
  %1: vec2f = swizzle %position, xy
  %2: vec2i = convert %1
  store %pixel, %2
  %color: ptr<function, vec4f> = var
  %chosen: ptr<function, vec4f> = var
  %3: u32 = convert %which
  switch %3 {
    case 0u {
      %4: vec4f = textureSample %images_0, %images_sampler_0, vec2f(0.5f)
      store %chosen, %4
      exit
    }
    default {
      %5: vec4f = textureSample %images_1, %images_sampler_1, vec2f(0.5f)
      store %chosen, %5
      exit
    }
  }
  %6: vec4f = load %chosen
  %7: vec2i = load %pixel
  %8: vec4f = textureLoad %below, %7, 0i
  %9: vec4f = add %6, %8
  store %color, %9
  %10: vec4f = load %color
  %11: FragmentOutput = construct %10
  return %11
}
