// pipeline: adjust_inputs_hlsl
@fragment fn paint(@builtin(position) at: vec4f) {}

// ---- expected ----
// unchanged
