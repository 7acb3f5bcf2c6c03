//! `shaderpass check`.

use crate::assert_has;
use crate::sandbox::Sandbox;

const DIVERGENT: &str = "@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane < 4 { workgroupBarrier(); }
}";

const WARNED: &str = "diagnostic(warning, derivative_uniformity);
@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
    if x > 0 { return dpdx(x); }
    return x;
}";

#[test]
fn an_accepted_shader_passes_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.txt", "\u{feff}@fragment fn main() {}\r\n");
    let piped = sandbox.pipe(&["check", "-"], "@fragment fn main() {}");
    for outcome in [sandbox.expect(0, "check plain.txt"), piped] {
        assert_eq!((outcome.status, outcome.stdout + &outcome.stderr), (0, String::new()));
    }
    assert_has(sandbox.expect(0, "check --help").stdout, &["Examples:\n  shaderpass check"]);
}

#[test]
fn what_a_browser_refuses_fails_a_check_and_is_a_warning_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.wgsl", DIVERGENT);
    let stderr = sandbox.expect(1, "check sum.wgsl").stderr;
    assert_has(stderr, &["error: ", "sum.wgsl:3:", "workgroupBarrier"]);
    for command in ["run", "eval"] {
        let stderr = sandbox.expect(0, &format!("{command} sum.wgsl")).stderr;
        assert_has(stderr, &["warning: ", "sum.wgsl:3:", "a browser would refuse"]);
    }
    for command in ["run", "eval", "reduce -p optimize"] {
        let stderr = sandbox.expect(1, &format!("{command} sum.wgsl --deny-warnings")).stderr;
        assert_has(stderr, &["sum.wgsl has 1 warning"]);
    }
}

#[test]
fn a_warning_fails_a_check_only_if_warnings_are_denied() {
    let sandbox = Sandbox::new();
    sandbox.write("slope.wgsl", WARNED);
    assert_has(sandbox.expect(0, "check slope.wgsl").stderr, &["warning: ", "slope.wgsl:3:"]);
    assert_has(sandbox.expect(1, "check slope.wgsl --deny-warnings").stderr, &["has 1 warning"]);
}

#[test]
fn every_input_is_checked_whatever_becomes_of_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.wgsl", "fn (");
    sandbox.write("in/deep/b.wgsl", DIVERGENT);
    sandbox.write("in/fine/c.wgsl", WARNED);
    sandbox.write("in/fine/d.frag", "not even GLSL");
    let stderr = sandbox.expect(1, "check in missing.wgsl out.wgsl").stderr;
    let summary = "3 failed; 2 of 5 files accepted; 1 of other kinds skipped";
    assert_has(stderr, &["a.wgsl:1:", "b.wgsl:3:", "c.wgsl:3:", "cannot read missing", summary]);
    assert_has(sandbox.expect(0, "check in/fine").stderr, &["1 of 1 files accepted"]);
}

#[test]
fn other_languages_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (name, language) in [("a.spv", "SPIR-V"), ("a.frag", "GLSL"), ("a.glsl", "GLSL")] {
        sandbox.write(&format!("in/{name}"), "");
        let stderr = sandbox.expect(1, &format!("check in/{name}")).stderr;
        assert_has(stderr, &[&format!("{name} is {language}, and a browser takes only WGSL")]);
    }
    assert_has(sandbox.expect(1, "check in").stderr, &["no shader in in whose name ends in .wgsl"]);
}
