// pipeline: expand_hlsl_builtins
fn f(x: vec2f, i: u32) -> u32 { return pack2x16float(abs(x)) % i; }

// ---- expected ----
// unchanged
