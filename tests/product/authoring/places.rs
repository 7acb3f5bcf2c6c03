//! New instructions know both their place in the shader and the line of Rust that built them.

use shaderpass::prelude::*;
use shaderpass::wgsl;

use crate::assert_has;

fn shader() -> Module {
    wgsl::read_named("shade.wgsl", "fn f(x: f32) -> f32 {\n  return pow(x, 2.0);\n}").unwrap()
}

fn place_of_product(module: &Module) -> String {
    module.place(module.find_all::<Binary>()[0].inst).unwrap().to_string()
}

#[test]
fn what_a_rewrite_builds_has_the_place_of_what_it_replaces() {
    let mut module = shader();
    module.rewrite(|b, call: BuiltinCall| Some(b.abs(b.mul(call.args[0], call.args[0]))));
    assert_eq!(place_of_product(&module), "shade.wgsl:2:10");
}

#[test]
fn a_later_remark_on_what_a_rule_built_points_at_the_shader() {
    let mut module = shader();
    module.apply(&rules! { pow(x, 2.0) => x * x; });
    assert_eq!(place_of_product(&module), "shade.wgsl:2:10");
    module.remark(module.find_all::<Binary>()[0].inst, "a product");
    assert_has(&module.take_remarks()[0], &["shade.wgsl:2:10", "return pow(x, 2.0);"]);
}

#[test]
fn the_validator_still_blames_the_line_of_rust() {
    let mut module = shader();
    module.rewrite(|b, call: BuiltinCall| Some(b.mul(call.args[0], true)));
    let built = format!("built at {}:{}:", file!(), line!() - 1);
    assert_has(module.validate().unwrap_err(), &[&built, "shade.wgsl:2:10"]);
}

#[test]
fn what_is_built_beside_nothing_has_no_place() {
    let mut module = shader();
    let flag = module.add_global("flag", AddressSpace::Private, Type::BOOL);
    let inst = module.def(flag).unwrap();
    assert!(module.place(inst).is_none() && matches!(module.origin(inst), Origin::Rust(_)));
}
