//! `module.import`, and ids of another module.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::testing::random_module;
use shaderpass::wgsl;

use super::{read, written};
use crate::{assert_has, ir};

const LIBRARY: &str = "
struct Curve { gain: f32, bias: f32 }
const SOFT = Curve(3.0, 0.5);
@id(7) override count = 2;
override doubled = count * 2;
var<workgroup> scratch: array<f32, doubled>;
var<private> calls: u32;
@group(1) @binding(2) var<uniform> scale: f32;
@group(1) @binding(3) var<uniform> unused: f32;
fn shade(x: f32) -> f32 {
    switch calls { case 0u, 1u { calls++; } default {} }
    return bend(modf(x).whole, SOFT);
}
fn bend(x: f32, curve: Curve) -> f32 { return x * curve.gain + curve.bias; }
fn scaled(x: f32) -> f32 { return shade(x) * scale; }
fn stash(x: f32) { scratch[0] = x; }";

fn library() -> Module {
    wgsl::read_named("library.wgsl", LIBRARY).unwrap()
}

fn result(module: &Module, function: Function, x: f64) -> Vec<f64> {
    let outputs = Inputs::new().input(Io::location(0), [x]);
    outputs.run(module, module.function_name(function)).unwrap().output(Io::location(0)).unwrap()
}

#[test]
fn a_function_comes_with_all_that_it_needs_and_no_more() {
    let mut module = Module::new();
    let shade = module.import(&library(), "shade").unwrap();
    assert_eq!(result(&module, shade, 2.5), [6.5]);
    assert_has(written(&module), &["struct Curve", "const SOFT", "var<private> calls", "fn bend"]);
    assert_eq!((module.functions().len(), module.globals().len()), (2, 1));
}

#[test]
fn the_overrides_that_size_an_array_come_too() {
    let mut module = Module::new();
    module.import(&library(), "stash").unwrap();
    assert_has(written(&module), &["@id(7) override count", "array<f32, doubled>"]);
}

#[test]
fn names_that_are_taken_get_a_suffix() {
    let mut module = read(
        "struct Curve { x: i32 } const SOFT = 1i; var<private> calls: Curve;
        fn bend() {} fn shade(x: f32) -> f32 { calls.x = SOFT; return x; }",
    );
    let ours = module.find_function("shade").unwrap();
    let theirs = module.import(&library(), "shade").unwrap();
    assert_eq!([result(&module, ours, 2.5), result(&module, theirs, 2.5)], [[2.5], [6.5]]);
    let names = ["fn shade_1(", "fn bend_1(", "struct Curve_1", "SOFT_1", "calls_1: u32"];
    assert_has(written(&module), &names);
}

#[test]
fn an_earlier_import_is_used_again_even_if_the_library_was_read_again() {
    let mut module = Module::new();
    let scaled = module.import(&library(), "scaled").unwrap();
    let revision = module.revision();
    assert_eq!(module.import(&library(), "scaled").unwrap(), scaled);
    let shade = module.import(&library(), "shade").unwrap();
    assert_eq!((module.calls_to(shade).len(), module.revision()), (1, revision));
}

#[test]
fn two_libraries_do_not_share_a_variable_of_the_same_name() {
    let mut module = Module::new();
    module.import(&read("var<private> n: u32; fn up() { n++; }"), "up").unwrap();
    module.import(&read("var<private> n: u32; fn down() { n--; }"), "down").unwrap();
    assert_eq!(module.globals().len(), 2);
}

#[test]
fn an_import_that_a_pass_has_removed_is_made_again() {
    let mut module = read("@compute @workgroup_size(1) fn main() {}");
    module.import(&library(), "shade").unwrap();
    eliminate_dead_code(&mut module).unwrap();
    assert_eq!(module.functions().len(), 1);
    let shade = module.import(&library(), "shade").unwrap();
    assert_eq!(result(&module, shade, 2.5), [6.5]);
}

#[test]
fn a_binding_or_an_id_that_is_taken_is_refused_and_nothing_is_copied() {
    let mut module = read("@group(1) @binding(2) var lut: sampler; @id(7) override mode = 1;");
    let revision = module.revision();
    let binding = "cannot import `scaled`: `scale` needs `@group(1) @binding(2)`, which `lut` has";
    assert_has(module.import(&library(), "scaled").unwrap_err(), &[binding, "library.wgsl:8:"]);
    assert_has(module.import(&library(), "stash").unwrap_err(), &["`@id(7)`, which `mode` has"]);
    assert_eq!(module.revision(), revision);
}

#[test]
fn a_second_immediate_variable_is_refused() {
    let library = read("var<immediate> gain: f32; fn gained() -> f32 { return gain; }");
    let error = read("var<immediate> tint: f32;").import(&library, "gained").unwrap_err();
    assert_has(error, &["`gain` needs the immediate data, which `tint` has taken"]);
}

#[test]
fn an_unknown_name_gets_the_near_one() {
    let error = Module::new().import(&library(), "shaed").unwrap_err();
    assert_eq!(error.message(), "the library has no function `shaed`; did you mean `shade`?");
}

#[test]
fn copies_keep_their_places_beside_the_shaders_own() {
    let mut module = wgsl::read_named("own.wgsl", "\nfn f(x: f32) -> f32 { return -x; }").unwrap();
    let bend = module.import(&library(), "bend").unwrap();
    let places = [module.functions()[0], bend].map(|function| {
        let place = module.place(module.insts(module.body(function))[0]).unwrap();
        (place.file, place.line)
    });
    assert_eq!(places, [("own.wgsl".into(), 2), ("library.wgsl".into(), 14)]);
}

#[test]
fn a_librarys_diagnostic_filter_holds_in_its_functions_alone() {
    let library = read("diagnostic(off, derivative_uniformity); fn f() {}");
    let mut module = Module::new();
    let f = module.import(&library, "f").unwrap();
    assert_eq!(module.diagnostic_filters(Some(f)), library.diagnostic_filters(None));
    assert!(module.diagnostic_filters(None).is_empty());
}

#[test]
fn imported_entry_points_compute_what_they_did() {
    for seed in 0..8 {
        let (library, mut module) = (random_module(seed), read("fn other(x: f32) {}"));
        for entry in library.entry_points() {
            module.import(&library, library.function_name(entry)).unwrap();
        }
        module.validate().unwrap();
        for name in library.entry_points().into_iter().map(|it| library.function_name(it)) {
            let run = |module| Inputs::new().seed(1).run(module, name).unwrap().to_string();
            assert_eq!(run(&module), run(&library), "seed {seed}");
        }
    }
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let mut text = String::from("fn f0() {\nreturn\n}\n");
    for level in 1..20_000 {
        text += &format!("fn f{level}() {{\ncall f{}()\nreturn\n}}\n", level - 1);
    }
    let mut module = Module::new();
    module.import(&ir(&text), "f19999").unwrap();
    assert_eq!(module.functions().len(), 20_000);
}

#[pass(changes_behavior)]
fn call_across_modules(module: &mut Module) {
    // Only one module in 255 has the same mark, so one of two that are made in a row has another.
    for library in [library(), library()] {
        let caller = module.find_function("caller").unwrap();
        module.at_start(caller).call(library.find_function("shade").unwrap(), [1.0]);
    }
}

#[test]
#[should_panic = "this function belongs to another module"]
fn copying_the_body_of_a_function_of_another_module_is_caught() {
    let mut module = read("fn a() {} fn b() {}");
    for library in [read("fn theirs() {}"), read("fn theirs() {}")] {
        module.copy_body(library.functions()[0], module.functions()[1], &[]);
    }
}

#[test]
fn a_call_to_a_function_of_another_module_is_caught() {
    let mut module = read("fn a(x: f32) {} fn b(x: f32) {} fn caller() {}");
    let error = call_across_modules(&mut module).unwrap_err();
    assert_has(error, &["this function belongs to another module; `import` copies it"]);
}
