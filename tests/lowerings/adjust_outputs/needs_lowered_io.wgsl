// pipeline: adjust_outputs(flip_y=true)
@vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn paint(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 { return at.z; }

// ---- expected ----
// error: pass `adjust_outputs` failed its precondition `entry_points_have_no_io`: `place` has a parameter or a result
