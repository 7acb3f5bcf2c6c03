// pipeline: shader_io_spirv, adjust_outputs(flip_y=true, point_size=true, clamp_frag_depth=true)
// to: ir
@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn paint(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 { return at.z; }

// ---- expected ----
sir 1

@builtin(position) %place_position_Output: ptr<output, vec4f> = var
@builtin(position) %paint_at_Input: ptr<input, vec4f> = var
@builtin(frag_depth) %paint_frag_depth_Output: ptr<output, f32> = var
@builtin(point_size) %place_point_size_Output: ptr<output, f32> = var

fn place_inner() -> vec4f {
  return vec4f()
}

fn paint_inner(%at: vec4f) -> f32 {
  %1: f32 = access %at, 2u
  return %1
}

@vertex
fn place() {
  store %place_point_size_Output, 1.0f
  %1: vec4f = call place_inner()
  %2: vec4f = mul %1, vec4f(1.0f, -1.0f, 1.0f, 1.0f)
  store %place_position_Output, %2
  return
}

@fragment
fn paint() {
  %1: vec4f = load %paint_at_Input
  %2: f32 = call paint_inner(%1)
  %3: f32 = saturate %2
  store %paint_frag_depth_Output, %3
  return
}
