//! Edits what entry points return: `cargo run --example flip_y`.

use shaderpass::prelude::*;
use shaderpass::{Diagnostic, wgsl};

/// Negates the y of the position, at every return of every vertex entry point.
#[pass(changes_behavior)]
fn flip_y(module: &mut Module) {
    for entry in module.entry_points() {
        module.wrap_output(entry, Builtin::Position, |b, at| b.update(at, [1], |y| b.neg(y)));
    }
}

fn flipped(source: &str) -> Result<String, Diagnostic> {
    let mut module = wgsl::read(source)?;
    flip_y(&mut module)?;
    wgsl::write(&module)
}

fn main() -> Result<(), Diagnostic> {
    print!("{}", flipped(include_str!("scene.wgsl"))?);
    Ok(())
}

#[test]
fn flips_every_return_of_a_bare_position_and_no_other_function() {
    let result = flipped(
        "fn helper(p: vec4f) -> vec4f { return p; }
        @vertex fn main(@location(0) a: vec4f, @location(1) b: vec4f) -> @builtin(position) vec4f {
            if a.w > 0.0 { return a; }
            return b;
        }",
    );
    let result = result.unwrap();
    for line in
        ["return p;", "return vec4f(a.x, -a.y, a.z, a.w);", "return vec4f(b.x, -b.y, b.z, b.w);"]
    {
        assert!(result.contains(line), "{result}");
    }
}

#[test]
fn flips_the_position_in_a_struct() {
    let result = flipped(
        "struct Out { @location(0) color: vec4f, @builtin(position) at: vec4f }
        @vertex fn main() -> Out { var out: Out; let all = out; return all; }",
    );
    let result = result.unwrap();
    assert!(
        result.contains("let v = all.at;\n    return Out(all.color, vec4f(v.x, -v.y, v.z, v.w));"),
        "{result}"
    );
}
