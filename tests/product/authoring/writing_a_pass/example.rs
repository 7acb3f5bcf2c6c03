use shaderpass::prelude::*;

/// Uses cheaper forms of common arithmetic.
#[pass]
fn peephole(module: &mut Module) {
    module.apply(&rules! {
        pow(x, 2.0) => x * x;
        once(a * b) + c => fma(a, b, c);
        x - x => 0 where x: int;
        x / c => x * (1.0 / c) where c: const + float;
    });
}

/// Tone-maps the first colour of every fragment entry point.
#[pass(changes_behavior)]
fn tone_map(module: &mut Module) -> PassResult {
    let library = wgsl! {
        fn reinhard(color: vec4f) -> vec4f { return vec4f(color.rgb / (color.rgb + 1.0), color.a); }
    };
    let reinhard = module.import(library, "reinhard")?;
    for entry in module.entry_points() {
        module.wrap_output(entry, Io::location(0), |b, color| b.operand(b.call(reinhard, [color])));
    }
    Ok(())
}

/// Warns of derivatives that a neighbour may not reach.
#[pass]
fn lint_derivatives(module: &mut Module, uniformity: &Uniformity) {
    for call in module.find_all::<BuiltinCall>() {
        if call.function == BuiltinFn::Dpdx && !uniformity.is_reached_uniformly(call.inst) {
            module.warn(call.inst, "a derivative in divergent code");
        }
    }
}

#[test]
fn a_wrong_rule_is_caught() {
    assert!(rules! { x / 2 => x >> 1 where x: int; }.check().is_err()); // x = -1
}
