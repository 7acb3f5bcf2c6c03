//! Wraps the result of a builtin: `cargo run --example safe_normalize`.

use shaderpass::prelude::*;
use shaderpass::{Diagnostic, wgsl};

/// Makes `normalize` give zero for a zero vector, where it would give NaN.
#[pass(changes_behavior)]
pub fn safe_normalize(module: &mut Module) {
    module.rewrite(|b, call: BuiltinCall| {
        (call.function == BuiltinFn::Normalize).then(|| {
            let is_zero = b.all(b.eq(call.args[0], 0));
            b.select(call.result, 0, is_zero)
        })
    });
}

const SHADER: &str = "
    enable f16;
    fn halfway(a: vec3h, b: vec3h) -> vec3h { return normalize(normalize(a) + b); }";

fn guarded() -> Result<String, Diagnostic> {
    let mut module = wgsl::read(SHADER)?;
    safe_normalize(&mut module)?;
    wgsl::write(&module)
}

fn main() -> Result<(), Diagnostic> {
    print!("{}", guarded()?);
    Ok(())
}

#[test]
fn guards_nested_calls_in_f16() {
    let result = guarded().unwrap();
    let body = "
    let v = select(normalize(a), vec3h(), all(a == vec3h())) + b;
    return select(normalize(v), vec3h(), all(v == vec3h()));";
    assert!(result.contains(body), "{result}");
}
