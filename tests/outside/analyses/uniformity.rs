//! The uniformity analysis against Tint: on Tint's own tests, and on random programs.

use std::fmt::Write;

use shaderpass::prelude::*;
use shaderpass::wgsl;

use crate::checkers::tint;
use crate::shaders::{beyond_path, is_full};

fn is_uniform(module: &Module) -> bool {
    Uniformity::violations(module).iter().all(|it| it.severity() != Severity::Error)
}

/// These turn on a filter on a statement or on a constant `&&`, which `wgsl::check` sees and the IR
/// does not keep.
const NOT_IN_THE_IR: [&str; 2] =
    ["BuiltinReturnValueNotAffected", "IfElse_ShortCircuitingCondition_NonUniformRHS"];

#[test]
#[ignore = "needs the shaders beyond the corpus"]
fn beyond_uniformity_gives_the_verdicts_of_tints_tests() {
    let lines = std::fs::read_to_string(beyond_path("wgsl-verdicts.jsonl")).unwrap();
    let (mut count, mut wrong) = (0, Vec::new());
    for line in lines.lines().filter(|line| line.contains("resolver/uniformity:")) {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let code = case["code"].as_str().unwrap();
        if case["error"].as_str().is_some_and(|error| !error.contains("uniform")) {
            continue;
        }
        if NOT_IN_THE_IR.iter().any(|name| line.contains(name)) {
            continue;
        }
        count += 1;
        if is_uniform(&wgsl::read(code).unwrap()) != case["valid"] {
            wrong.push(format!("{}, valid: {}\n{code}", case["test"], case["valid"]));
        }
    }
    println!("{} of {count} verdicts are Tint's", count - wrong.len());
    assert!(count > 900 && wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Writes functions that are valid but for uniformity, with one call that needs it.
struct Generator {
    state: u64,
    text: String,
    /// How many functions there are to call.
    functions: u64,
    statements_before_demand: u64,
}

/// The jumps that a statement may make.
#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    can_break: bool,
    can_continue: bool,
    can_return: bool,
}

impl Generator {
    fn below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) % bound
    }

    fn place(&mut self) -> &'static str {
        ["a", "a", "b", "b", "c.x", "c[b]", "*p", "*q"][self.below(8) as usize]
    }

    fn value(&mut self) -> String {
        match self.below(16) {
            0 => "varied".into(),
            1 => "x".into(),
            2 => "y".into(),
            3..=6 => "same".into(),
            7 => format!("({} + {})", self.value(), self.value()),
            8 | 9 if self.functions > 0 => {
                let pointers = ["&a, &b", "p, &a", "&b, q", "q, p"][self.below(4) as usize];
                format!(
                    "f{}({}, {}, {pointers})",
                    self.below(self.functions),
                    self.value(),
                    self.value()
                )
            }
            _ => self.place().into(),
        }
    }

    fn condition(&mut self) -> String {
        match self.below(6) {
            0 => format!("({} > 0 && {} > 0)", self.value(), self.value()),
            1 => format!("({} > 0 || {} > 0)", self.value(), self.value()),
            _ => format!("({} > 0)", self.value()),
        }
    }

    fn statements(&mut self, context: Context) -> String {
        let inner = Context { depth: context.depth + 1, ..context };
        (0..=self.below(3)).map(|_| self.statement(inner)).collect()
    }

    fn block(&mut self, context: Context) -> String {
        let statements = self.statements(context);
        let jump = match self.below(8) {
            0 | 1 if context.can_break => "break;".into(),
            2 if context.can_continue => "continue;".into(),
            3 if context.can_return => format!("return {};", self.value()),
            _ => String::new(),
        };
        format!("{{ {statements}{jump} }}\n")
    }

    fn statement(&mut self, context: Context) -> String {
        self.statements_before_demand = self.statements_before_demand.wrapping_sub(1);
        if self.statements_before_demand == 0 {
            return format!("if {} > 0 {{ workgroupBarrier(); }}\n", self.place());
        }
        let in_loop = Context { can_break: true, can_continue: true, ..context };
        match self.below(if context.depth < 3 { 14 } else { 7 }) {
            0 => format!("c = vec2({});\n", self.value()),
            1 => format!("{} += {};\n", self.place(), self.value()),
            2..=6 => format!("{} = {};\n", self.place(), self.value()),
            7 | 8 => format!("if {} {}", self.condition(), self.block(context)),
            9 => format!(
                "if {} {} else {}",
                self.condition(),
                self.block(context),
                self.block(context)
            ),
            10 => {
                let case = Context { can_break: true, ..context };
                format!(
                    "switch {} {{ case 1 {} default {} }}\n",
                    self.value(),
                    self.block(case),
                    self.block(case)
                )
            }
            // Not `while`, which Tint takes to repeat even if it cannot, against the specification.
            11 => format!("for (; {};) {}", self.condition(), self.block(in_loop)),
            12 => {
                format!("for (; {}; {}++) {}", self.condition(), self.place(), self.block(in_loop))
            }
            _ => {
                let continuing =
                    Context { can_break: false, can_continue: false, can_return: false, ..context };
                let (body, step) = (self.block(in_loop), self.statements(continuing));
                format!(
                    "loop {{ {body} continuing {{ {step} break if {}; }} }}\n",
                    self.condition()
                )
            }
        }
    }

    fn program(seed: u64) -> String {
        let text = "@group(0) @binding(0) var<storage, read_write> varied: i32;
            @group(0) @binding(1) var<uniform> same: i32;\n";
        let mut it =
            Self { state: seed, text: text.into(), functions: 0, statements_before_demand: 0 };
        let last = it.below(3);
        for function in 0..=last {
            // Tint 0.6.2 crashes while it explains some demands that come from a callee's pointer.
            if function == last {
                it.statements_before_demand = 1 + it.below(16);
            }
            let context =
                Context { depth: 0, can_break: false, can_continue: false, can_return: true };
            let (body, result) = (it.statements(context) + &it.statements(context), it.value());
            let head = "(x: i32, y: i32, p: ptr<function, i32>, q: ptr<function, i32>) -> i32";
            let locals = "var a = 0; var b = 0; var c = vec2(0);";
            writeln!(it.text, "fn f{function}{head} {{ {locals}\n{body} return {result}; }}")
                .unwrap();
            it.functions += 1;
        }
        it.text
    }
}

#[test]
#[ignore = "needs Tint"]
fn uniformity_gives_tints_verdict_on_random_programs() {
    let programs: Vec<_> =
        (0..if is_full() { 10_000 } else { 600 }).map(Generator::program).collect();
    let errors = tint(&Vec::from_iter(programs.iter().map(String::as_str)));
    let refused = errors.iter().flatten().count();
    println!("Tint refuses {refused} of {}", programs.len());
    assert!((programs.len() / 10..programs.len() * 9 / 10).contains(&refused));
    let mut wrong = Vec::new();
    for (program, error) in programs.iter().zip(&errors) {
        assert!(error.as_ref().is_none_or(|it| it.contains("uniform")), "{error:?}\n{program}");
        if is_uniform(&wgsl::read(program).unwrap()) != error.is_none() {
            wrong.push(format!("Tint says {error:?} of:\n{program}"));
        }
    }
    let shortest = wrong.iter().min_by_key(|it| it.len());
    // Tint refuses a few more, such as a `for` that would diverge only in a round that it never has.
    println!("{} verdicts differ", wrong.len());
    assert!(wrong.len() <= programs.len() / 3000, "{}", shortest.unwrap());
}
