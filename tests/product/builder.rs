//! Building instructions.

use shaderpass::prelude::*;
use shaderpass::wgsl;

use crate::{assert_has, ir};

/// A module whose one function has these parameters, and the body that `build` makes.
fn built(params: &str, build: impl FnOnce(&Builder<'_>, &[Value])) -> Module {
    let mut module = ir(&format!(
        "struct S {{ a: u32, v: vec3f, list: array<u32, 3> }}\nfn f({params}) {{ return }}"
    ));
    let function = module.functions()[0];
    let params = module.params(function);
    build(&module.at_start(function), &params);
    module
}

fn as_wgsl(params: &str, build: impl FnOnce(&Builder<'_>, &[Value])) -> String {
    wgsl::write(&built(params, build)).unwrap()
}

#[test]
fn a_literal_takes_the_type_of_the_other_operand() {
    let module = built("%h: f16, %v: vec2u, %m: mat2x2f", |b, p| {
        b.mul(p[0], 2);
        b.sub(1, p[1]);
        b.mul(p[2], 0.5);
        b.shl(p[1], 3);
        b.mul(p[1], [2, 3]);
        b.add(1, 2);
    });
    assert_has(
        &module,
        &[
            "mul %h, 2.0h",
            "sub vec2u(1u), %v",
            "mul %m, 0.5f",
            "shl %v, vec2u(3u)",
            "mul %v, vec2u(2u, 3u)",
            "add 1i, 2i",
        ],
    );
    assert_eq!(module.validate(), Ok(()));
}

#[test]
fn a_literal_takes_the_type_that_a_builtin_wants() {
    let module = built("%v: vec3h, %t: texture_2d_array<f32>, %s: sampler, %c: bool", |b, p| {
        b.clamp(p[0], 0, 1);
        b.mix(0, p[0], 0.25);
        b.select(0.0, 1, p[3]);
        b.texture_sample_level([
            p[1].into(),
            p[2].into(),
            Operand::from([0.5, 1.0]),
            2.into(),
            0.into(),
        ]);
    });
    let expected = [
        "clamp %v, vec3h(), vec3h(1.0h)",
        "mix vec3h(), %v, 0.25h",
        "select 0.0f, 1.0f, %c",
        "vec2f(0.5f, 1.0f), 2u, 0.0f",
    ];
    assert_has(&module, &expected);
    assert_eq!(module.validate(), Ok(()));
}

#[test]
fn a_literal_that_does_not_fit_is_reported() {
    for (literal, found) in [(Operand::from(-1), "`i32`"), (Operand::from(0.5), "`f32`")] {
        let module = built("%x: u32", |b, p| _ = b.add(p[0], literal));
        assert_has(
            module.validate().unwrap_err(),
            &[&format!("there is no `add` of a `u32` and a {found}")],
        );
    }
}

#[test]
fn a_scalar_value_applies_to_each_lane() {
    assert_has(
        as_wgsl("%v: vec3f", |b, p| _ = b.div(p[0], b.length(p[0]))),
        &["_ = v / length(v);"],
    );
}

#[test]
fn an_ill_typed_request_is_reported_with_its_line_and_its_operands() {
    let line = line!() + 2;
    let module = built("%x: f32", |b, p| {
        let count = b.convert(p[0], Scalar::U32);
        b.neg(b.add(p[0], count));
    });
    let (operand, culprit) =
        (format!("{}:{line}:", file!()), format!("built at {}:{}:", file!(), line + 1));
    assert_has(
        module.validate().unwrap_err(),
        &[
            "invalid `add`",
            "fn f(",
            ">   %2: <invalid> = add %x, %1",
            &culprit,
            &operand,
            "the operand %1",
        ],
    );
}

#[test]
fn insert_rebuilds_structs_and_vectors_and_copies_arrays() {
    let text = as_wgsl("%s: S", |b, p| {
        b.let_("lane", b.insert(p[0], [1, 2], 9));
        b.let_("element", b.update(b.access(p[0], [2]), [1], |old| b.add(old, 1)));
    });
    assert_has(
        text,
        &[
            "let lane = S(s.a, vec3f(v.x, v.y, 9.0), s.list);",
            "var v_2 = v_1;\n    v_2[1] = v_1[1] + 1u;\n    let element = v_2;",
        ],
    );
}

#[test]
fn control_flow_takes_closures() {
    let text = as_wgsl("%n: u32", |b, p| {
        let i = b.var("i", 0_u32);
        let body = || {
            b.if_else(b.lt(b.load(i), p[0]), || {}, || b.break_());
            b.case(b.switch(b.load(i), || {}), [1, 2], || b.continue_());
        };
        b.loop_(body, || b.store(i, b.add(b.load(i), 1)));
    });
    assert_has(
        text,
        &[
            "for (var i = 0u; i < n; i++) {\n        switch i {",
            "case 1u, 2u: {\n                continue;",
        ],
    );
}

#[test]
fn swizzles_take_one_to_four_letters() {
    let text = as_wgsl("%v: vec4f", |b, p| _ = b.mul(b.swizzle(p[0], "bgr"), b.swizzle(p[0], "w")));
    assert_has(text, &["_ = v.zyx * v.w;"]);
}

#[test]
fn a_resource_gets_the_lowest_free_binding() {
    let mut module =
        ir("@group(1) @binding(0) %a: sampler = var\n@group(1) @binding(2) %b: sampler = var");
    let bindings = [1, 1, 0].map(|group| {
        let resource = module.add_resource("a", group, Type::U32);
        module.attributes(resource).binding.map(|at| (at.group, at.binding))
    });
    assert_eq!(bindings, [Some((1, 1)), Some((1, 3)), Some((0, 0))]);
    assert_has(module, &["%a_3: ptr<storage, u32, read_write> = var"]);
}
