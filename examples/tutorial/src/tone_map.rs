use shaderpass::prelude::*;

/// Tone-maps the first colour of every fragment entry point.
#[pass(changes_behavior)]
pub fn tone_map(module: &mut Module) -> PassResult {
    let library = wgsl! {
        fn reinhard(color: vec4f) -> vec4f { return vec4f(color.rgb / (color.rgb + 1.0), color.a); }
    };
    let reinhard = module.import(library, "reinhard")?;
    for entry in module.entry_points_of(Stage::Fragment) {
        module.wrap_output(entry, Io::location(0), |b, color| b.operand(b.call(reinhard, [color])));
    }
    Ok(())
}

#[test]
fn bright_colours_come_into_range() -> PassResult {
    let source = "@fragment fn paint() -> @location(0) vec4f { return vec4f(0, 1, 3, 1); }";
    let mut module = shaderpass::wgsl::read(source)?;
    tone_map(&mut module)?;
    let outputs = shaderpass::eval::Inputs::new().run(&module, "paint")?;
    assert_eq!(outputs.output(Io::location(0)), Some(vec![0.0, 0.5, 0.75, 1.0]));
    Ok(())
}
