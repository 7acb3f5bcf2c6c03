//! Seeded random WGSL, full of calls that write what their neighbours read. Any change in the order
//! of effects, or in where a variable is declared, changes the words that it computes.

use std::path::PathBuf;

use shaderpass::{Module, Pipeline, hlsl, spirv, wgsl};
use shaderpass_formats::naga31;

use crate::checkers::{naga_spirv, spirv_opt, tint};
use crate::lavapipe::{compute, compute_words, zeroed_buffer};
use crate::layouts::read_again;
use crate::shaders::{check_all, four_passes, is_full};
use crate::slang;

const PRELUDE: &str = "
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
struct Pair { left: u32, right: array<u32, 4> }
var<private> state = 1u;
var<private> table = array(3u, 5u, 7u, 11u);
var<private> pair = Pair(2u, array(1u, 2u, 3u, 4u));
fn mark(x: u32) -> u32 {
    state = state * 31u + x;
    table[state % 4u] += x;
    pair.right[x % 4u] ^= state;
    return state >> 7u;
}
fn bump(p: ptr<function, u32>) -> u32 { *p += 3u; return *p; }
fn weigh(p: Pair, m: mat2x2f) -> u32 { return p.left + p.right[1] + u32(m[1].x); }
";

struct Generator {
    seed: u64,
    names: usize,
    vars: Vec<String>,
    lets: Vec<String>,
}

/// What a statement may leave.
#[derive(Clone, Copy)]
struct Exits {
    may_break: bool,
    may_continue: bool,
    may_return: bool,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % bound
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn var(&mut self) -> String {
        let index = self.below(self.vars.len());
        self.vars[index].clone()
    }

    fn place(&mut self, depth: u32) -> String {
        match self.below(6) {
            0 => "state".into(),
            1 => format!("table[{} % 4u]", self.number(depth)),
            2 => format!("pair.right[{} % 4u]", self.number(depth)),
            _ => self.var(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let index = self.below(self.lets.len() + 2);
            return self.lets.get(index).cloned().unwrap_or_else(|| self.var());
        };
        let (a, b) = (self.number(depth), self.number(depth / 2));
        match self.below(13) {
            0 | 1 => format!("mark({a})"),
            2 => format!("bump(&{})", self.var()),
            3 | 4 => self.place(depth),
            5 => format!("select({a}, {b}, {})", self.condition(depth)),
            6 => format!("array({a}, {b})[{} % 2u]", self.number(depth)),
            7 => format!("weigh(Pair({a}, table), mat2x2f(0.0, 0.0, f32({b} % 9u), 0.0))"),
            8 => format!("({a} >> ({b} % 4u))"),
            9 => format!("(vec2u({a}, {}u) + {b}).yx.y", self.below(9)),
            _ => format!("({a} {} {b})", ["+", "-", "*", "^", "|", "&"][self.below(6)]),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match (depth.checked_sub(1), self.below(5)) {
            (Some(depth), 0) => format!("({} && {})", self.condition(depth), self.condition(depth)),
            (Some(depth), 1) => format!("({} || {})", self.condition(depth), self.condition(depth)),
            (Some(depth), 2) => format!("!{}", self.condition(depth)),
            _ => format!(
                "({} % 8u {} {} % 8u)",
                self.number(depth),
                ["<", ">", "!="][self.below(3)],
                self.number(0)
            ),
        }
    }

    fn block(&mut self, depth: u32, exits: Exits) -> String {
        let (vars, lets) = (self.vars.len(), self.lets.len());
        let text: Vec<_> = (0..=self.below(4)).map(|_| self.statement(depth, exits)).collect();
        self.vars.truncate(vars);
        self.lets.truncate(lets);
        text.join("\n")
    }

    fn statement(&mut self, depth: u32, exits: Exits) -> String {
        let (name, value) = (self.fresh(), self.number(2));
        let inner = depth.saturating_sub(1);
        let in_loop = Exits { may_break: true, may_continue: true, ..exits };
        match self.below(if depth == 0 { 9 } else { 14 }) {
            kind @ 0..=2 => {
                self.vars.push(name.clone());
                [
                    format!("var {name} = {value};"),
                    format!("var {name}: u32;"),
                    format!("var {name} = 5u;"),
                ][kind]
                    .clone()
            }
            3 => {
                self.lets.push(name.clone());
                format!("let {name} = {value};")
            }
            4 | 5 => format!("{} {}= {value};", self.place(1), ["", "+", "^"][self.below(3)]),
            6 => format!("mark({value});"),
            7 => format!(
                "let {name} = &table[{value} % 4u]; mark(1u); *{name} += {};",
                self.number(1)
            ),
            8 => {
                let allowed = [
                    (exits.may_break, "break;"),
                    (exits.may_continue, "continue;"),
                    (exits.may_return, "return state;"),
                ];
                let (is_allowed, exit) = allowed[self.below(3)];
                format!(
                    "if {} {{ {} }}",
                    self.condition(1),
                    if is_allowed { exit } else { "state++;" }
                )
            }
            9 => format!(
                "if {} {{ {} }} else if {} {{ {} }}",
                self.condition(2),
                self.block(inner, exits),
                self.condition(1),
                self.block(inner, exits)
            ),
            10 => format!(
                "for (var {name} = 0u; {name} < 3u && ({name} == 0u || {}); {name}++) {{ {} }}",
                self.condition(1),
                self.block(inner, in_loop)
            ),
            11 => {
                let body = self.block(inner, in_loop);
                let rest = self
                    .block(0, Exits { may_break: false, may_continue: false, may_return: false });
                format!(
                    "var {name} = 0u; loop {{ let early = {value}; {body} continuing {{ let done = {name} > 1u; {name}++; mark(early); {rest} break if done; }} }}"
                )
            }
            12 => {
                let in_case = Exits { may_break: true, ..exits };
                format!(
                    "switch {value} % 4u {{ case 0u, 2u {{ {} }} default {{ {} }} }}",
                    self.block(inner, in_case),
                    self.block(inner, in_case)
                )
            }
            _ => format!("{{ {} }}", self.block(inner, exits)),
        }
    }
}

fn program(seed: u64) -> String {
    let mut generator =
        Generator { seed, names: 0, vars: vec!["a".into(), "b".into()], lets: Vec::new() };
    let exits = Exits { may_break: false, may_continue: false, may_return: true };
    let body: Vec<_> = (0..3).map(|_| generator.block(3, exits)).collect();
    format!(
        "{PRELUDE}fn work() -> u32 {{ var a = state; var b = 9u;\n{}\nreturn a + 7u * b; }}
        @compute @workgroup_size(1) fn main() {{
            out[0] = work(); out[1] = state;
            for (var i = 0u; i < 4u; i++) {{ out[2u + i] = table[i]; out[6u + i] = pair.right[i]; }}
        }}",
        body.join("\n")
    )
}

#[test]
#[ignore = "needs lavapipe, spirv-tools, Slang and Tint"]
fn random_programs_compute_what_naga_alone_makes_of_them() {
    let count = match std::env::var("SHADERPASS_SEEDS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) if is_full() => 40,
        Err(_) => 6,
    };
    let programs: Vec<_> =
        (0..count).map(|seed| (PathBuf::from(format!("seed-{seed}")), program(seed))).collect();
    let passes: Pipeline = four_passes("[]").parse().unwrap();
    let outputs = check_all(
        &programs,
        |(name, _)| name,
        |(_, source)| {
            let theirs = read_again(source)?;
            let expected = compute(&theirs)?;
            let check = |route: &str, module: &Module| {
                let text = wgsl::write(module).map_err(|error| error.to_string())?;
                let exported = naga31::export(module).map_err(|error| error.to_string())?;
                let ours =
                    compute_words(&spirv::write(module).map_err(|error| error.to_string())?)?;
                for (way_out, words) in [
                    ("export", compute(&exported)?),
                    ("WGSL", compute(&read_again(&text)?)?),
                    ("SPIR-V", ours),
                ] {
                    if words != expected {
                        return Err(format!(
                            "{route}, then {way_out}, computes other words\n{source}\n{text}"
                        ));
                    }
                }
                Ok(text)
            };
            let mut module = wgsl::read(source).map_err(|error| error.to_string())?;
            let (in_hlsl, mut buffer) =
                (hlsl::write_with(&module, &hlsl::WriteOptions::default()), vec![zeroed_buffer()]);
            slang::run(&in_hlsl.map_err(|error| error.to_string())?, "main", 2, &mut buffer)?;
            if buffer[0].words() != expected {
                return Err(format!("HLSL computes other words\n{source}"));
            }
            let plain = check("WGSL", &module)?;
            passes.run(&mut module).map_err(|error| error.to_string())?;
            let from_spirv = spirv::read(&spirv_opt(&naga_spirv(&theirs)?))
                .map_err(|error| error.to_string())?;
            Ok([plain, check("the passes", &module)?, check("SPIR-V", &from_spirv)?])
        },
    );
    let texts: Vec<_> = outputs.iter().flatten().map(String::as_str).collect();
    let refused: Vec<_> = texts
        .iter()
        .zip(tint(&texts))
        .filter_map(|(text, error)| Some(format!("{}\n{text}", error?)))
        .collect();
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
