//! Uniformity: the verdicts of WGSL's rules, their messages, and what a pass is told.

use shaderpass::prelude::*;
use shaderpass::wgsl;

use crate::{assert_has, ir};

const DECLARATIONS: &str = "
    @group(0) @binding(0) var<storage, read_write> varied: i32;
    @group(0) @binding(1) var<uniform> same: i32;
    @group(0) @binding(2) var canvas: texture_storage_2d<r32sint, read_write>;
    @group(0) @binding(3) var photo: texture_2d<i32>;
    @group(0) @binding(4) var<storage, read_write> list: array<i32>;
    var<workgroup> tile: array<i32, 4>;
    var<workgroup> total: atomic<i32>;
    var<private> own: i32;
    fn twice(x: i32) -> i32 { return 2 * x; }
    fn first(x: i32, y: i32) -> i32 { return x; }
    fn pick(x: i32) -> i32 { if x > 0 { return 1; } return 2; }
    fn fetch() -> i32 { return varied; }
    fn put(p: ptr<function, i32>, x: i32) { *p = x; }
    fn put_if(p: ptr<function, i32>, x: i32) { if same > 0 { return; } *p = x; }
    fn wait_if(x: i32) { if x > 0 { workgroupBarrier(); } }";

/// `#` in the body is a barrier, and `?` one that `v` guards.
fn compute(body: &str) -> Module {
    let body = body.replace('?', "if v > 0 { # }").replace('#', "workgroupBarrier();");
    let entry = "@compute @workgroup_size(8) fn main(
        @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32)";
    wgsl::read(&format!("{DECLARATIONS} {entry} {{ var v = 0; {body} }}")).unwrap()
}

/// Each pair differs in one thing: the first is uniform, and the second is not.
#[track_caller]
fn assert_pairs(pairs: &[(&str, &str)]) {
    for (uniform, divergent) in pairs {
        assert_eq!(Uniformity::violations(&compute(uniform)).len(), 0, "{uniform}");
        assert_eq!(Uniformity::violations(&compute(divergent)).len(), 1, "{divergent}");
    }
}

fn severities(source: &str) -> Vec<Severity> {
    let violations = Uniformity::violations(&wgsl::read(source).unwrap());
    violations.iter().map(|violation| violation.severity()).collect()
}

#[test]
fn divergence_starts_at_inputs_and_at_writable_memory() {
    assert_pairs(&[
        ("v = i32(group.x); ?", "v = i32(lane); ?"),
        ("v = same; ?", "v = varied; ?"),
        ("v = same; ?", "own = 1; v = own; ?"),
        ("v = i32(arrayLength(&list)); ?", "v = list[0]; ?"),
        ("v = textureLoad(photo, vec2(0), 0).x; ?", "v = textureLoad(canvas, vec2(0)).x; ?"),
        ("v = workgroupUniformLoad(&tile[0]); ?", "v = atomicLoad(&total); ?"),
        ("v = workgroupUniformLoad(&tile[same]);", "v = workgroupUniformLoad(&tile[lane]);"),
    ]);
}

#[test]
fn control_comes_together_unless_some_jump_past() {
    assert_pairs(&[
        ("if varied > 0 { v = 1; } #", "if varied > 0 { return; } #"),
        ("if varied > 0 { v = 1; } #", "if varied > 0 { } else { # }"),
        (
            "switch varied { case 1 { break; } default {} } #",
            "switch varied { case 1 { return; } default {} } #",
        ),
        ("loop { if varied > 0 { break; } } #", "loop { # if varied > 0 { break; } }"),
        (
            "loop { # if varied > 0 { break; } break; }",
            "loop { # continuing { break if varied > 0; } }",
        ),
        (
            "while same > 0 { if varied > 0 { continue; } } #",
            "while same > 0 { switch varied { case 1 { continue; } default {} } # }",
        ),
        ("while varied > 0 { } #", "while varied > 0 { if same > 0 { return; } } #"),
        (
            "loop { return; continuing { break if same > 0; } } if varied > 0 { # }",
            "loop { break; } if varied > 0 { # }",
        ),
    ]);
}

#[test]
fn a_variable_holds_what_the_paths_to_it_stored() {
    assert_pairs(&[
        ("v = varied; v = 1; ?", "v = 1; v = varied; ?"),
        ("if same > 0 { v = 1; } ?", "if varied > 0 { v = 1; } ?"),
        (
            "v = varied; if same > 0 { v = 1; } else { v = 2; } ?",
            "v = varied; if same > 0 { } else { v = 2; } ?",
        ),
        ("if same > 0 { v = varied; return; } ?", "if same > 0 { v = varied; } else { v = 2; } ?"),
        ("if same > 0 { v = varied; } else { ? }", "if same > 0 { v = varied; ? }"),
        ("loop { ? v = varied; break; }", "while same > 0 { ? v = varied; }"),
        (
            "loop { ? if same > 0 { v = varied; break; } }",
            "while same > 0 { ? if same > 1 { v = varied; continue; } v = 1; }",
        ),
        (
            "v = varied; loop { v = 1; if same > 0 { break; } } ?",
            "v = varied; loop { if same > 0 { v = 1; break; } if same > 1 { break; } } ?",
        ),
        (
            "var a = vec2(varied); a = vec2(1); v = a.x; ?",
            "var a = vec2(varied); a.x = 1; a.y = 1; v = a.x; ?",
        ),
        (
            "var a = array(1, 2); a[same] = 1; v = a[0]; ?",
            "var a = array(1, 2); let p = &a[lane]; *p = 1; v = a[0]; ?",
        ),
        ("if same > 0 && same < 9 { # }", "if same > 0 && varied < 9 { # }"),
    ]);
}

#[test]
fn each_call_is_judged_by_its_own_arguments() {
    assert_pairs(&[
        ("own = twice(varied); v = twice(same); ?", "v = twice(varied); ?"),
        ("v = first(same, varied); ?", "v = first(varied, same); ?"),
        ("v = pick(same); ?", "v = pick(varied); ?"),
        ("own = fetch(); #", "v = fetch(); ?"),
        ("wait_if(same);", "wait_if(same); wait_if(varied);"),
        ("if same > 0 { wait_if(1); }", "if varied > 0 { wait_if(1); }"),
        ("v = varied; put(&v, 1); ?", "put(&v, varied); ?"),
        ("put_if(&v, 1); ?", "v = varied; put_if(&v, 1); ?"),
    ]);
}

#[test]
fn a_subgroup_operation_needs_only_its_subgroup_to_agree() {
    assert_pairs(&[
        ("if subgroupAdd(same) > 0 { v = subgroupMax(1); }", "if subgroupAdd(same) > 0 { # }"),
        (
            "if subgroupAdd(same) > 0 { v = subgroupMax(1); }",
            "if subgroupExclusiveAdd(1) > 0 { v = subgroupMax(1); }",
        ),
        ("v = subgroupShuffle(1, lane);", "v = subgroupShuffleUp(1, lane);"),
    ]);
}

#[test]
fn the_nearest_filter_gives_the_severity_and_none_reaches_a_barrier() {
    let shade = "fn shade(x: f32) { if x > 0 { let slope = dpdx(x); } }
        @fragment fn paint(@location(0) x: f32) { shade(x); }";
    let off = "diagnostic(off, derivative_uniformity);";
    let warn = "@diagnostic(warning, derivative_uniformity)";
    assert_eq!(severities(shade), [Severity::Error]);
    assert_eq!(severities(&format!("{off} {shade}")), []);
    assert_eq!(severities(&format!("{off} {warn} {shade}")), [Severity::Warning]);

    let filtered = |module| Uniformity::violations_with(&module, |_, _| Some(Severity::Off)).len();
    assert_eq!(filtered(wgsl::read(shade).unwrap()), 0);
    assert_eq!(filtered(compute("if varied > 0 { # }")), 1);
}

#[test]
fn one_divergent_branch_gives_one_violation() {
    assert_eq!(Uniformity::violations(&compute("if varied > 0 { return; } # # #")).len(), 1);
    assert_eq!(Uniformity::violations(&compute("if varied > 0 { # } if lane > 0 { # }")).len(), 2);
}

#[test]
fn a_message_leads_from_the_call_back_to_the_divergent_value() {
    let module = wgsl::read(
        "@group(0) @binding(0) var<storage, read_write> count: i32;
        fn wait() { workgroupBarrier(); }
        fn fetch() -> i32 { return count; }
        @compute @workgroup_size(8) fn main() {
            var left = 0;
            left = fetch();
            if left > 0 {
                wait();
            }
        }",
    )
    .unwrap();
    let violation = &Uniformity::violations(&module)[0];
    assert_eq!(violation.rule(), UniformityRule::Barrier);
    let message = violation.diagnostic(&module).to_string();
    let mut rest = message.as_str();
    for part in [
        "`workgroupBarrier` must be called in uniform control flow",
        "2 │",
        "8 │",
        "this call of `wait`",
        "7 │",
        "different paths",
        "6 │",
        "`left` may differ",
        "`fetch` gives back",
        "3 │",
        "`count` can be written",
    ] {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in order in:\n{message}"))
            .1;
    }
}

#[test]
fn a_struct_of_inputs_is_judged_as_a_whole_also_after_lowering() {
    let mut module = wgsl::read(
        "struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32 }
         @compute @workgroup_size(8) fn main(ids: Ids) { if ids.group.x > 0 { workgroupBarrier(); } }",
    )
    .unwrap();
    assert_has(Uniformity::violations(&module)[0].diagnostic(&module), &["`ids`", "as a whole"]);
    ShaderIoSpirv::new().run(&mut module).unwrap();
    assert_eq!(Uniformity::violations(&module).len(), 1);

    let mut module = compute("if group.x > 0 { # }");
    ShaderIoSpirv::new().run(&mut module).unwrap();
    assert_eq!(Uniformity::violations(&module).len(), 0);
}

#[test]
fn a_pass_is_told_of_every_instruction_and_value_across_calls() {
    let module = compute(
        "if lane > 0 { own = twice(same); } own = first(same, varied);
         let across = subgroupAdd(same); if across > 0 { own = fetch(); }",
    );
    let uniformity = module.analysis::<Uniformity>();
    let function = |name| module.find_function(name).unwrap();
    let end = |name| module.returns(function(name))[0];
    assert!(!uniformity.is_reached_uniformly(end("twice")));
    assert!(uniformity.is_reached_uniformly(end("first")));
    assert!(!uniformity.is_reached_uniformly(end("fetch")));
    assert!(uniformity.is_reached_uniformly_in_subgroup(end("fetch")));

    let params = module.params(function("first"));
    assert!(uniformity.is_uniform(params[0]) && !uniformity.is_uniform(params[1]));
    let across = module.find_all::<BuiltinCall>().last().unwrap().result.unwrap();
    assert!(uniformity.is_uniform_in_subgroup(across) && !uniformity.is_uniform(across));
}

#[test]
fn deep_blocks_and_long_chains_of_calls_need_no_deep_stack() {
    let mut text = String::from("fn f0() {\n workgroupBarrier\n return\n}\n");
    for depth in 1..20_000 {
        text += &format!("fn f{depth}() {{\n call f{}()\n return\n}}\n", depth - 1);
    }
    text += "@compute @workgroup_size(8u, 1u, 1u)\nfn main(@builtin(local_invocation_index) %lane: u32) {
        %low: bool = lt %lane, 4u\n";
    text += &format!(
        "{}call f19999()\n{}return }}",
        "if %low {\n".repeat(4000),
        "exit }\n".repeat(4000)
    );
    let module = ir(&text);
    let small_stack = std::thread::Builder::new().stack_size(128 << 10);
    let message = small_stack
        .spawn(move || Uniformity::violations(&module)[0].diagnostic(&module).to_string());
    let message = message.unwrap().join().unwrap();
    assert_has(&message, &["different paths", "`lane` differs"]);
    assert!(message.lines().count() < 50, "{message}");
}
