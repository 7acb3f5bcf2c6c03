//! Seeded random GLSL compute shaders, heavy with control flow and with effects inside expressions.
//!
//! All arithmetic is on `uint`, every variable is set before it is read, and every loop ends. Four
//! invocations take different paths. A wrong jump or a wrong order of effects changes the words.

use std::path::PathBuf;

use super::compare;
use super::random::Random;
use crate::checkers::{glslang_text, spirv_opt_fully};
use crate::shaders::check_all;

const PRELUDE: &str = "#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Out { uvec4 results[]; };
struct Pair { uint left; uint right[2]; };
uint state = gl_GlobalInvocationID.x * 2654435761u + 1u;
uint table[4] = uint[](3u, 5u, 7u, 11u);
Pair pair = Pair(2u, uint[](1u, 4u));
uvec4 lanes = uvec4(9u, 8u, 7u, 6u);
uint mark(uint x) { state = state * 31u + x; table[state % 4u] += x; return state >> 7; }
uint bump(inout uint x) { x += 3u; return x; }
void split(uint x, out uint low, out uint high) { low = x & 15u; high = x >> 4; }
void report(uint a, uint b) {
    uvec4 rest = lanes + uvec4(table[0], table[1], table[2], table[3]) * 5u;
    uint held = pair.left + pair.right[0] * 3u + pair.right[1] * 7u;
    results[gl_GlobalInvocationID.x * 2u] = uvec4(state, a, b, held);
    results[gl_GlobalInvocationID.x * 2u + 1u] = rest;
}
";

pub struct RandomProgram {
    /// Such as `seed_7.comp`. There is no such file.
    pub path: PathBuf,
    pub text: String,
    /// glslang's SPIR-V.
    pub original: Vec<u32>,
}

pub fn random_programs(seeds: impl IntoIterator<Item = u64>) -> Vec<RandomProgram> {
    let sources: Vec<_> = seeds
        .into_iter()
        .map(|seed| (PathBuf::from(format!("seed_{seed}.comp")), Generator::program(seed)))
        .collect();
    check_all(
        &sources,
        |(path, _)| path,
        |(path, text)| {
            let original =
                glslang_text("comp", text).map_err(|error| format!("{error}\n{text}"))?;
            Ok(RandomProgram { path: path.clone(), text: text.clone(), original })
        },
    )
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Nesting {
    /// How many more constructs may open inside.
    depth: u32,
    may_break: bool,
    may_continue: bool,
}

struct Generator {
    random: Random,
    names: usize,
    /// In scope. Nothing but its own loop writes a counter.
    variables: Vec<String>,
    counters: Vec<String>,
    /// How many helpers are complete. The next is `main` if there are [`HELPERS`].
    helpers: usize,
    /// What the current function may still hold. Drivers inline each call.
    calls_left: u32,
    constructs_left: u32,
}

const HELPERS: usize = 2;

impl Generator {
    fn program(seed: u64) -> String {
        let mut generator = Self {
            random: Random::new(seed),
            names: 0,
            variables: Vec::new(),
            counters: Vec::new(),
            helpers: 0,
            calls_left: 0,
            constructs_left: 0,
        };
        let mut text = PRELUDE.to_owned();
        for index in 0..HELPERS {
            let body = generator.body(&["a", "b", "c"], 1, 3);
            text += &format!(
                "uint helper{index}(uint a, inout uint b, out uint c) {{\nc = a ^ b;\n{body}return a + c;\n}}\n"
            );
            generator.helpers += 1;
        }
        let body = generator.body(&["a", "b"], 2, 7);
        text + &format!(
            "void main() {{\nuint a = mark(1u), b = mark(2u);\n{body}report(a, b);\n}}\n"
        )
    }

    fn body(&mut self, variables: &[&str], calls: u32, constructs: u32) -> String {
        self.variables = variables.iter().map(|&name| name.to_owned()).collect();
        self.calls_left = calls;
        self.constructs_left = constructs;
        let nesting = Nesting { depth: 4, may_break: false, may_continue: false };
        let mut text = String::new();
        while self.constructs_left > 0 {
            text += &self.statement(nesting);
        }
        text
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn variable(&mut self) -> String {
        self.random.pick(&self.variables).clone()
    }

    fn place(&mut self, depth: u32) -> String {
        match self.random.below(8) {
            0 => "state".into(),
            1 => format!("table[{} % 4u]", self.number(depth)),
            2 => format!("pair.right[{} % 2u]", self.number(depth)),
            3 => (*self.random.pick(&["lanes.y", "lanes.wzy.x", "pair.left"])).into(),
            _ => self.variable(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.below(5) {
                0 => format!("{}u", self.random.below(20)),
                1 if !self.counters.is_empty() => self.random.pick(&self.counters).clone(),
                2 => "state".into(),
                _ => self.variable(),
            };
        };
        match self.random.below(13) {
            0..=2 => {
                let operator = self.random.pick(&["+", "-", "*", "^", "|"]);
                format!("({} {operator} {})", self.number(depth), self.number(depth))
            }
            3 | 4 => format!("mark({})", self.number(depth)),
            5 => format!("bump({})", self.place(depth)),
            6 => {
                let condition = self.condition(depth);
                format!("({condition} ? {} : {})", self.number(depth), self.number(depth))
            }
            7 => format!("({}{})", self.place(depth), self.random.pick(&["++", "--"])),
            8 => format!("({})", self.assignment(depth)),
            9 => format!("(++{}, {})", self.place(depth), self.number(depth)),
            10 | 11 if self.helpers > 0 && self.calls_left > 0 => self.call(depth),
            _ => self.place(depth),
        }
    }

    fn call(&mut self, depth: u32) -> String {
        self.calls_left -= 1;
        let callee = self.random.below(self.helpers);
        let (value, both_ways) = (self.number(depth), self.place(depth));
        // The language does not say in which order two results are copied to one place.
        let result = if both_ways == "b" { "a" } else { "b" };
        format!("helper{callee}({value}, {both_ways}, {result})")
    }

    fn assignment(&mut self, depth: u32) -> String {
        let operator = self.random.pick(&["=", "+=", "^=", "-="]);
        format!("{} {operator} {}", self.place(depth), self.number(depth))
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.random.below(if depth == 0 { 2 } else { 6 }) {
            0 => format!("({} % 3u == 1u)", self.number(depth)),
            1 => format!("(({} & 4u) != 0u)", self.number(depth)),
            2 => format!("(mark({}) % 2u == 0u)", self.number(depth - 1)),
            _ => {
                let operator = self.random.pick(&["&&", "||", "&& !", "||", "^^"]);
                format!("({} {operator} {})", self.condition(depth - 1), self.condition(depth - 1))
            }
        }
    }

    fn jump(&mut self, nesting: Nesting) -> String {
        match self.random.below(5) {
            0 | 1 if nesting.may_continue => "continue;\n".into(),
            0..=3 if nesting.may_break => "break;\n".into(),
            _ if self.helpers == HELPERS => "report(a, b);\nreturn;\n".into(),
            _ => format!("return {};\n", self.number(1)),
        }
    }

    /// Statements in braces, the last of which may be a jump.
    fn block(&mut self, nesting: Nesting) -> String {
        let in_scope = self.variables.len();
        let mut text = "{\n".to_owned();
        for _ in 0..=self.random.below(2) {
            text += &self.statement(nesting);
        }
        if nesting.may_break && self.random.below(6) == 0 {
            text += &self.jump(nesting);
        }
        self.variables.truncate(in_scope);
        text + "}\n"
    }

    fn statement(&mut self, nesting: Nesting) -> String {
        if nesting.depth > 0 && self.constructs_left > 0 && self.random.below(5) < 3 {
            self.constructs_left -= 1;
            let inside = Nesting { depth: nesting.depth - 1, ..nesting };
            return match self.random.below(7) {
                0 => format!("if ({}) {}", self.condition(2), self.block(inside)),
                1 => {
                    let condition = self.condition(1);
                    format!("if ({condition}) {}else {}", self.block(inside), self.block(inside))
                }
                2 | 3 => self.switch(inside),
                _ => self.repetition(inside),
            };
        }
        match self.random.below(9) {
            0..=2 if nesting.depth < 4 => {
                format!("if ({}) {{\n{}}}\n", self.condition(1), self.jump(nesting))
            }
            3 => {
                let (name, value) = (self.fresh(), self.number(2));
                self.variables.push(name.clone());
                format!("uint {name} = {value};\n")
            }
            4 => format!("split({}, {}, lanes.z);\n", self.number(1), self.variable()),
            5 if self.helpers > 0 && self.calls_left > 0 => format!("mark({});\n", self.call(1)),
            6 => format!("mark({});\n", self.number(1)),
            _ => format!("{};\n", self.assignment(1)),
        }
    }

    /// The default may stand anywhere or be missing. Cases share bodies and fall through.
    fn switch(&mut self, nesting: Nesting) -> String {
        let nesting = Nesting { may_break: true, ..nesting };
        let mut labels = vec!["case 0u:", "case 1u:", "case 2u:", "case 3u:", "default:"];
        let mut text = format!("switch ({} % 5u) {{\n", self.number(1));
        for left in (0..2 + self.random.below(3)).rev() {
            text += labels.swap_remove(self.random.below(labels.len()));
            if left > 0 && self.random.below(5) == 0 {
                continue;
            }
            text += &self.block(nesting);
            if self.random.below(2) == 0 {
                text += "break;\n";
            }
        }
        text + "}\n"
    }

    fn repetition(&mut self, nesting: Nesting) -> String {
        let (counter, bound) = (self.fresh(), 2 + self.random.below(2));
        let also = match self.random.below(3) {
            0 => format!(" && ({} || {})", self.condition(1), self.condition(0)),
            _ => String::new(),
        };
        let step = self.assignment(0);
        self.counters.push(counter.clone());
        let body = self.block(Nesting { may_break: true, may_continue: true, ..nesting });
        self.counters.pop();
        let start = format!("uint {counter} = 0u;");
        match self.random.below(5) {
            0 => format!("for ({start} {counter} < {bound}u{also}; {counter}++) {body}"),
            1 => format!("for ({start} {counter} < {bound}u{also}; {counter}++, {step}) {body}"),
            2 => format!("{start}\nwhile ({counter}++ < {bound}u{also}) {body}"),
            3 => format!("{start}\ndo {body}while (++{counter} < {bound}u{also});\n"),
            _ => format!("{start}\nfor (;;) {{\nif (++{counter} > {bound}u) break;\n{body}}}\n"),
        }
    }
}

#[test]
fn a_few_programs_hold_every_construct() {
    let text: String = (0..10).map(Generator::program).collect();
    let constructs = [
        "for (uint",
        "for (;;)",
        "while (n",
        "do {",
        "default:",
        "continue;",
        "return;",
        "&&",
        "?",
    ];
    for construct in constructs {
        assert!(text.contains(construct), "{construct}");
    }
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn each_program_is_defined_and_computes_its_own_words() {
    let programs = random_programs(0..if crate::shaders::is_full() { 200 } else { 3 });
    check_all(
        &programs,
        |program| &program.path,
        |it| compare(&it.original, &spirv_opt_fully(&it.original)?)?.require_same(),
    );
    let error = compare(&programs[0].original, &programs[1].original).unwrap_err();
    assert!(error.contains("set 0, binding 0 holds"), "{error}");
}
