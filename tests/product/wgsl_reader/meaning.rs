//! What valid WGSL becomes.

use shaderpass::prelude::*;
use shaderpass::wgsl;

use super::{TOUR, rewritten};
use crate::assert_has;

#[test]
fn the_tour_passes_the_check_and_is_written_the_same_twice() {
    assert_eq!(wgsl::check("tour.wgsl", TOUR), Ok(Vec::new()));
    let once = rewritten(TOUR);
    assert_eq!(wgsl::check("tour.wgsl", &once), Ok(Vec::new()));
    assert_eq!(rewritten(&once), once);
}

#[test]
fn constants_have_the_types_and_values_of_the_specification() {
    for (expression, expected) in [
        ("(1 << 40) >> 38", "4i"),
        ("7 / 2 + 0.5", "3.5f"),
        ("-7 % 3", "-1i"),
        ("2147483647i + 1", "-2147483648i"),
        ("5--3", "8i"),
        ("0x1.8p-1", "0.75f"),
        ("1e-50f", "0.0f"),
        ("u32(4294967295)", "4294967295u"),
        ("i32(-1e30)", "-2147483648i"),
        ("bitcast<u32>(1.0)", "1065353216u"),
        ("bitcast<u32>(4294967295)", "4294967295u"),
        ("mix(vec2(0, 10), vec2(4, 20), 0.25f)", "vec2f(1.0f, 12.5f)"),
        ("max(1, 2u)", "2u"),
        ("countOneBits(-1)", "32i"),
        ("frexp(8.0).exp + 1u", "5u"),
        ("(mat2x2(1, 2, 3, 4) * vec2(1, 1)).yx", "vec2f(6.0f, 4.0f)"),
        ("array(array(1, 2), array(3, 4.5))[1][0]", "3.0f"),
        ("vec3<u32>(vec2(), 7)", "vec3u(0u, 0u, 7u)"),
        ("false && 1 / 0 == 0", "false"),
    ] {
        let module = wgsl::read(&format!("var<private> x = {expression};")).unwrap();
        assert_has(module, &[&format!("= var {expected}\n")]);
    }
}

#[test]
fn angle_brackets_are_told_from_comparisons() {
    let source = "fn f(a: i32, b: i32) -> bool {
        var v: array<vec2<i32>,(4>>1)>= array(vec2(a), vec2(b));
        return a<b || (v[0].x)>(b);
    }";
    assert_has(rewritten(source), &["array<vec2i, 2>", "return a < b || v[0].x > b;"]);
}

#[test]
fn a_declaration_hides_a_predeclared_name_only_in_its_scope() {
    let source = "fn f() -> f32 { { let min = 2.0; let f32 = min; } return min(f32(1), max()); }
        fn max() -> f32 { return 3; }";
    let module = wgsl::read(source).unwrap();
    assert_eq!(module.find_all::<BuiltinCall>()[0].function, BuiltinFn::Min);
    assert_eq!(module.find_all::<Call>().len(), 1);
}

#[test]
fn every_let_keeps_its_name_and_its_place() {
    let text = "fn f(x: f32) -> f32 {\n    let a = x;\n    let b = 2.0;\n    let c = b;\n    return a * c;\n}\n";
    assert_eq!(rewritten(text), text);
}

#[test]
fn each_instruction_has_the_bytes_of_its_expression() {
    let source = "fn f(v: vec2f) -> f32 { return abs(v.x) * (v.y + 1); }";
    let module = wgsl::read(source).unwrap();
    let text = |inst| match module.origin(inst) {
        Origin::Shader { start, end } => &source[start as usize..end as usize],
        _ => "",
    };
    let texts: Vec<_> = module.find_all::<Inst>().into_iter().map(text).collect();
    let product = "abs(v.x) * (v.y + 1)";
    assert_eq!(texts, ["v.x", "abs(v.x)", "v.y", "v.y + 1", product, &format!("return {product}")]);
}

/// Both compute shaders must do the same, given a buffer `data` of eight words.
#[track_caller]
fn check_same(inputs: [&str; 2], bodies: [&str; 2]) {
    let [first, second] = [0, 1].map(|side| {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> data: array<u32, 8>;
            struct Ids {{ @builtin(workgroup_index) group: u32, @builtin(workgroup_id) at: vec3u }}
            @compute @workgroup_size(2, 3) fn main({}) {{ {} }}",
            inputs[side], bodies[side]
        );
        wgsl::read(&source).unwrap()
    });
    assert_eq!(Verifier::new().compare(&first, &second).unwrap(), Verdict::Verified);
}

#[test]
fn an_assignment_to_a_swizzle_sets_just_those_lanes() {
    let start = "var v = vec3(data[0], data[1], data[2]); let w = vec3(data[3], data[4], data[5]);";
    for pair in [
        ["v.zx = w.xy;", "v = vec3(w.y, v.y, w.x);"],
        ["v.yzx = w;", "v = w.zxy;"],
        ["v.zyx.xy += vec2(1, 2);", "v += vec3(0, 2, 1);"],
        ["v.zx[w.x % 2] = 9;", "v[2 - w.x % 2 * 2] = 9;"],
    ] {
        let bodies =
            pair.map(|it| format!("{start} {it} data[0] = v.x; data[1] = v.y; data[2] = v.z;"));
        check_same(["", ""], [&bodies[0], &bodies[1]]);
    }
}

#[test]
fn linear_indices_count_along_x_first() {
    check_same(
        [
            "@builtin(global_invocation_index) i: u32, ids: Ids",
            "@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) at: vec3u,
            @builtin(num_workgroups) n: vec3u",
        ],
        [
            "data[ids.at.x % 8] += i + 1000 * ids.group;",
            "let i = id.x + id.y * n.x * 2 + id.z * n.x * 2 * n.y * 3;
            data[at.x % 8] += i + 1000 * (at.x + at.y * n.x + at.z * n.x * n.y);",
        ],
    );
}

#[test]
fn continuing_sees_what_a_continue_skipped_as_it_last_was() {
    let skipping = "var i = 0u;
        loop {
            if i == 1 { continue; }
            var a = i + 5; let b = data[i]; let p = &data[i + 4];
            continuing { data[3] += a + b; *p += 1; i++; break if i == 3; }
        }";
    check_same(
        ["", ""],
        [skipping, "data[3] += 17 + 2 * data[0] + data[2]; data[4] += 2; data[6] += 1;"],
    );
}

#[test]
fn statements_that_never_run_are_checked_and_left_out() {
    let text = rewritten(
        "fn f() { loop { break; let dead = 1; continuing { _ = dead; } } return; var gone = 2; }",
    );
    assert!(!text.contains("dead") && !text.contains("gone"), "{text}");
    assert_has(
        wgsl::read("fn f() { return; let a: u32 = 1.5; }").unwrap_err(),
        &["expected `u32`"],
    );
}

#[test]
fn an_abstract_selector_takes_the_type_of_any_case() {
    assert_has(
        wgsl::read("fn f() { switch 1 { case 1 {} case 2u {} default {} } }").unwrap(),
        &["switch 1u"],
    );
}

#[test]
fn layout_attributes_may_be_expressions() {
    let source =
        "const A = 8; struct I { @align(A * 2,) @size(A) x: u32 } struct O { a: u32, i: I }";
    let module = wgsl::read(source).unwrap();
    assert_eq!(module.offset_of(module.structs()[1], 1), Some(16));
}
