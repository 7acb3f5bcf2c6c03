//! Which loops count, and how far.

use shaderpass::analysis::CountedLoop;
use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::wgsl;

fn read(body: &str) -> Module {
    let source = format!(
        "fn touch(p: ptr<function, i32>) {{}} fn f(n: i32) -> i32 {{ var trips = 0; {body} return trips; }}"
    );
    wgsl::read(&source).unwrap()
}

fn counted(module: &Module) -> Vec<CountedLoop> {
    module.analysis::<CountedLoops>().all().to_vec()
}

#[test]
fn a_loop_that_may_not_end_is_not_counted() {
    for body in [
        "for (var i = 0; i < n; i += 2) {}",
        "for (var i = 0; i <= n; i++) {}",
        "for (var i = 0; i <= 2147483647; i++) {}",
        "for (var i = 0; i < 4; i--) {}",
        "for (var i = 0; i < 4; i += n) {}",
        "for (var i = 0; i != 4; i++) {}",
        "for (var i = 0; i < 4; i++) { if n > 0 { i = 0; } }",
        "for (var i = 0; i < 4; i++) { touch(&i); }",
        "for (var i = 0; i < 4; i++) { loop { i = 1; i = 0; break; } }",
    ] {
        assert!(counted(&read(body)).is_empty(), "{body}");
    }
}

#[test]
fn the_trip_count_is_how_often_the_body_runs() {
    for start in [-3, 0, 1, 7, 9] {
        for (operator, change) in [("<", "+"), ("<=", "+"), (">", "-"), (">=", "-")] {
            for step in 1..4 {
                let head = format!("var i = {start}; i {operator} 7; i {change}= {step}");
                let module = read(&format!("for ({head}) {{ trips++; }}"));
                let trips = Inputs::new().run(&module, "f").unwrap().output(Io::location(0));
                assert_eq!(
                    counted(&module)[0].trip_count(),
                    Some(trips.unwrap()[0] as u64),
                    "{head}"
                );
            }
        }
    }
}

#[test]
fn a_trip_count_needs_a_known_start_and_bound() {
    for body in [
        "for (var i = 0; i < n; i++) {}",
        "for (var i = n; i < 4; i++) {}",
        "var i = 0; if n > 0 { i = 2; } for (; i < 4; i++) {}",
        "var i = 0; while trips < n { for (; i < 4; i++) {} trips++; }",
    ] {
        assert_eq!(counted(&read(body))[0].trip_count(), None, "{body}");
    }
}

#[test]
fn loops_that_share_a_counter_each_have_their_own_start() {
    let loops: String =
        (0..2000).map(|start| format!("for (i = {start}; i < 2000; i++) {{}}\n")).collect();
    let counts: Vec<_> = counted(&read(&format!("var i: i32; {loops}")))
        .iter()
        .map(CountedLoop::trip_count)
        .collect();
    assert_eq!(counts, Vec::from_iter((1..=2000).rev().map(Some)));
}

#[test]
fn only_a_loop_without_other_jumps_has_an_iteration_to_copy() {
    for (inside, can_be_copied) in [
        ("trips += i;", true),
        ("if n > i { return 1; }", true),
        ("loop { if n > i { break; } }", true),
        ("switch n { default { break; } }", true),
        ("if n > i { break; }", false),
        ("switch n { default { continue; } }", false),
        ("return 1;", false),
    ] {
        let module = read(&format!("for (var i = 0; i < 4; i++) {{ {inside} }}"));
        let iteration = counted(&module)[0].iteration(&module);
        assert_eq!(iteration.is_some(), can_be_copied, "{inside}");
        assert!(iteration.into_iter().flatten().all(|inst| !module.op(inst).is_terminator()));
    }
}
