//! Changing inputs, outputs, variables and arguments in one call.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;

use super::{read, written};
use crate::assert_has;

const FIRST: Io = Io::location(0);

fn output(module: &Module, name: &str, x: f64, which: impl Into<Io>) -> Vec<f64> {
    Inputs::new().input(FIRST, [x]).run(module, name).unwrap().output(which).unwrap()
}

const STAGES: &str = "
    struct Varyings { @builtin(position) at: vec4f, @location(0) uv: vec2f }
    struct Targets { @location(1) glow: f32, @location(0) color: vec4f }
    @compute @workgroup_size(1) fn count() {}
    @vertex fn place(@location(0) x: f32) -> Varyings { return Varyings(vec4f(x), vec2f(x)); }
    @fragment fn bare(in: Varyings) -> @location(0) vec4f { return in.uv.xxxx; }
    @fragment fn both(@location(0) x: f32) -> Targets {
        if x < 0.0 { return Targets(x, vec4f(x)); }
        var out: Targets;
        out.glow = x;
        out.color = vec4f(x + 1.0);
        return out;
    }";

#[test]
fn wrap_output_changes_one_output_at_every_return() {
    let mut module = read(STAGES);
    for entry in module.entry_points_of(Stage::Fragment) {
        module.wrap_output(entry, FIRST, |b, color| b.mul(color, 10));
    }
    assert_eq!(output(&module, "bare", 2.0, FIRST), [20.0; 4]);
    assert_eq!(output(&module, "both", -2.0, FIRST), [-20.0; 4]);
    assert_eq!(output(&module, "both", 2.0, FIRST), [30.0; 4]);
    assert_eq!(output(&module, "both", 2.0, Io::location(1)), [2.0]);
    assert_has(written(&module), &["return Targets(x, vec4f(x) * 10.0);"]);
}

#[test]
fn wrap_output_takes_the_first_blend_source_and_splits_a_constant() {
    let mut module = read(
        "enable dual_source_blending;
        struct Both { @location(0) @blend_src(1) mask: f32, @location(0) @blend_src(0) color: f32 }
        @fragment fn paint() -> Both { return Both(1, 2); }",
    );
    module.wrap_output(module.entry_points()[0], FIRST, |b, color| b.sin(color));
    assert_has(written(&module), &["return Both(1.0, sin("]);
}

#[test]
fn wrap_output_does_nothing_where_the_output_is_lacking() {
    let mut module = read(STAGES);
    let revision = module.revision();
    for entry in module.entry_points() {
        module.wrap_output(entry, Builtin::FragDepth, |_, _| unreachable!());
    }
    assert_eq!(module.revision(), revision);
}

#[test]
fn wrap_output_passes_over_an_output_that_the_helper_does_not_take() {
    let mut module = read(STAGES);
    let dim = module.import(&read("fn dim(c: vec4f) -> vec4f { return c / 2.0; }"), "dim").unwrap();
    for entry in module.entry_points() {
        module.wrap_output(entry, FIRST, |b, color| b.operand(b.call(dim, [color])));
    }
    assert_eq!(output(&module, "place", 2.0, FIRST), [2.0; 2]);
    assert_eq!(output(&module, "bare", 2.0, FIRST), [1.0; 4]);
    let remarks = module.take_remarks();
    let texts: Vec<_> = remarks.iter().map(|remark| remark.text()).collect();
    assert_eq!(texts, ["@location(0) is a `vec2f`, which `dim` does not take"]);
}

#[test]
fn an_input_and_an_output_are_added_in_a_call_each() {
    let mut module = read(STAGES);
    let place = module.find_function("place").unwrap();
    let index = module.add_input(place, "index", Type::U32, Builtin::InstanceIndex);
    module.add_output(place, "uv", Type::U32, Io::location(1), |b, _| b.add(index, 5));
    assert_eq!(output(&module, "place", 2.0, Io::location(1)), [5.0]);
    assert_eq!(output(&module, "place", 2.0, Builtin::Position), [2.0; 4]);
    assert_has(written(&module), &["@interpolate(flat) uv_: u32", "fn bare(in: Varyings)"]);
}

#[test]
fn a_builtin_input_is_not_added_twice() {
    let mut module = read(STAGES);
    let bare = module.find_function("bare").unwrap();
    let at = module.add_input(bare, "at", Type::VEC4F, Builtin::Position);
    module.wrap_output(bare, FIRST, |_, _| at);
    assert_has(written(&module), &["fn bare(in: Varyings)", "in.at"]);
}

#[test]
fn changing_an_outputs_attributes_spares_those_who_share_its_struct() {
    let mut module = read(STAGES);
    let [place, bare] = ["place", "bare"].map(|name| module.find_function(name).unwrap());
    module.set_output_io(place, FIRST, Io::location(4));
    assert_eq!(output(&module, "place", 2.0, Io::location(4)), [2.0; 2]);
    assert!(module.find_input(bare, FIRST).is_some());
}

#[test]
fn an_added_override_has_a_fresh_name_and_its_default() {
    let mut module = read("override gain = 1;");
    module.add_override("gain", 0.5_f32);
    assert_has(written(&module), &["override gain_1", "= 0.5"]);
}

#[test]
fn a_retyped_variable_is_converted_on_its_way_in_and_out() {
    let mut module = read(
        "var<private> table = array(0.1, 0.2);
        fn f(x: f32) -> f32 { let old = table; table[1] = x; return old[0] + table[1]; }",
    );
    let halves = module.array_type(Type::F16, 2);
    module.set_variable_type(module.globals()[0], halves);
    assert_eq!(output(&module, "f", 2049.0, FIRST), [f64::from(0.099975586_f32 + 2048.0)]);
    assert_has(written(&module), &["0.099975586h"]);
}

#[test]
fn the_validator_reports_what_a_new_shape_leaves_to_mend() {
    let mut module = read("fn f(x: vec3f) -> vec3f { var v: vec3f; return v + x; }");
    module.set_variable_type(module.find_all::<Var>()[0].result, Type::VEC4F);
    assert_has(module.validate().unwrap_err(), &["no `add` of a `vec4f` and a `vec3f`"]);
}

#[test]
fn an_argument_is_set_or_inserted_by_its_name() {
    let mut module = read(
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        fn f(uv: vec2f) -> vec4f { return textureSampleLevel(t, s, uv, 1.0); }",
    );
    let call = module.find_all::<BuiltinCall>()[0].inst;
    let layered = Texture::new(Dimension::D2, TextureClass::Sampled(Scalar::F32)).with_layers();
    let b = module.before(call);
    assert!(!b.set_argument(call, "layer", b.operand(7)));
    assert!(b.set_argument(call, "level", b.operand(2.0)));
    assert!(b.set_argument(call, "offset", b.operand([3, 4])));
    b.set_variable_type(b.globals()[0], b.texture_type(layered));
    assert!(b.set_argument(call, "layer", b.operand(7)));
    assert!(b.set_argument(call, "layer", b.operand(8)));
    assert_has(written(&module), &["textureSampleLevel(t, s, uv, 8, 2.0, vec2i(3, 4))"]);
}

#[test]
fn a_block_can_be_copied_into_itself() {
    let mut module = read(
        "fn f(x: f32) -> f32 {
            var sum = x;
            if x > 0.0 { switch i32(sum) { case 1 { sum = 5.0; } default { sum *= 2.0; } } }
            return sum;
        }",
    );
    let then = module.find_all::<If>()[0].then;
    module.copy_block(then, Position::Start(then));
    assert_eq!([1.0, 3.0].map(|x| output(&module, "f", x, FIRST)), [[10.0], [12.0]]);
}
