//! `wgsl!`. Its errors are in `tests/ui/wgsl`.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;

fn library() -> &'static Module {
    wgsl! {
        /// Rust makes an attribute of this comment.
        const HALF = .5; // and drops this one
        fn odd_tokens(x: f32) -> f32 {
            var sums: array<vec2<f32>, 1>;
            let bits = ~(1u << 1u) >> 30u;
            for (var i = 0; i<2&&i>=0; i++) { sums[0].y += 1.f + 2e1 + 0x1p-2; }
            return sums[0].y * HALF - -x + f32(bits);
        }
    }
}

#[test]
fn tokens_that_rust_splits_are_put_together_again() {
    let outputs = Inputs::new().input(Io::location(0), [1.0]).run(library(), "odd_tokens").unwrap();
    assert_eq!(outputs.output(Io::location(0)), Some(vec![25.25]));
}

#[test]
fn the_module_is_built_once() {
    assert!(std::ptr::eq(library(), library()));
}

#[test]
fn places_are_those_of_the_rust_file() {
    let mut module = Module::new();
    let root = module.import(wgsl! { fn root(x: f32) -> f32 { return sqrt(x); } }, "root").unwrap();
    let place = module.place(module.insts(module.body(root))[0]).unwrap();
    assert_eq!(place.to_string(), format!("{}:{}:70", file!(), line!() - 2));
}

#[test]
fn another_macro_can_fill_in_parts() {
    macro_rules! constant {
        ($name:ident, $value:expr) => {
            wgsl! { fn $name() -> f32 { return $value; } }
        };
    }
    let outputs = Inputs::new().run(constant!(three, 1.0 + 2.0), "three").unwrap();
    assert_eq!(outputs.output(Io::location(0)), Some(vec![3.0]));
}
