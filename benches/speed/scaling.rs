//! What ten times the module costs, from `.sir` to SPIR-V.

use std::fs;
use std::iter::once_with;
use std::path::Path;
use std::time::Duration;

use crate::processes::Child;
use crate::shaders::FIVE_PASSES;
use crate::stopwatch::{Table, race};

/// A module whose entry point runs `body`, after which the value `%v{last}` is stored.
fn module(functions: String, body: String, last: usize) -> String {
    format!(
        "sir 1
        @group(0) @binding(0) %data: ptr<storage, f32, read_write> = var
        @group(0) @binding(1) %turn: ptr<storage, mat2x2f> = var
        {functions}
        @compute @workgroup_size(1u, 1u, 1u)
        fn main() {{
          %m: mat2x2f = load %turn
          %v0: f32 = load %data
          {body}
          store %data, %v{last}
          return
        }}"
    )
}

/// A function that passes its result through `next`, if there is one.
fn link(index: usize, next: Option<usize>) -> String {
    let rest = next.map_or("let %b".into(), |next| format!("call f{next}(%m, %b)"));
    format!(
        "fn f{index}(%m: mat2x2f, %x: f32) -> f32 {{\n%a: f32 = access %m, 0u, 1u\n%b: f32 = mul %a, %x\n%c: f32 = {rest}\nreturn %c\n}}\n"
    )
}

fn chained(count: usize, step: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| format!("%v{}: f32 = {}\n", index + 1, step(index))).collect()
}

type Shape = (&'static str, usize, fn(usize) -> String);

/// A `for` loop on the counter `%i`, which it starts again.
fn counting_loop(n: usize) -> String {
    format!(
        "store %i, 0u
        loop {{
          %a{n}: u32 = load %i
          %b{n}: bool = lt %a{n}, 4u
          if %b{n} {{ exit }} else {{ break }}
          store %data, %v0
          exit
        }} continuing {{
          %c{n}: u32 = load %i
          %d{n}: u32 = add %c{n}, 1u
          store %i, %d{n}
          exit
        }}\n"
    )
}

/// An entry point with a private variable of its own.
fn entry_with_private(n: usize) -> String {
    format!(
        "%p{n}: ptr<private, f32> = var
        @compute @workgroup_size(1u, 1u, 1u) fn e{n}() {{
          %a: f32 = load %p{n}
          store %data, %a
          return
        }}\n"
    )
}

const SHAPES: [Shape; 6] = [
    ("10,000 functions", 10_000, |n| {
        module(
            (0..n).map(|i| link(i, None)).collect(),
            chained(n, |i| format!("call f{i}(%m, %v{i})")),
            n,
        )
    }),
    ("40,000 calls", 40_000, |n| {
        module(link(0, None), chained(n, |i| format!("call f0(%m, %v{i})")), n)
    }),
    ("a chain 10,000 deep", 10_000, |n| {
        let links = (0..n).map(|i| link(i, Some(i + 1).filter(|&next| next < n)));
        module(links.collect(), chained(1, |_| "call f0(%m, %v0)".into()), 1)
    }),
    ("100,000 uses", 100_000, |n| {
        module(String::new(), chained(n, |i| format!("add %v{i}, %v0")), n)
    }),
    ("10,000 loops on one counter", 10_000, |n| {
        let loops: String = (0..n).map(counting_loop).collect();
        module(String::new(), format!("%i: ptr<function, u32> = var\n{loops}"), 0)
    }),
    ("10,000 entry points", 10_000, |n| {
        module((0..n).map(entry_with_private).collect(), String::new(), 0)
    }),
];

/// A whole process, from a file that can be made in any size to SPIR-V.
pub struct Work<'a> {
    pub extension: &'a str,
    pub make: &'a dyn Fn(usize) -> Vec<u8>,
    pub count: usize,
    pub steps: &'a str,
}

impl Work<'_> {
    /// The peer is the same process on a tenth of the file. Each figure is what a process takes beyond
    /// one on the smallest file of its shape, so that starting up hides nothing.
    pub fn measure(&self, table: &Table, label: &str, scratch: &Path) {
        let output = scratch.join("out.spv");
        let children = || {
            [self.count, self.count / 10, 1].map(|count| {
                let input = scratch.join(format!("{count}.{}", self.extension));
                fs::write(&input, (self.make)(count)).unwrap();
                Child::ours(&input, self.steps, &output)
            })
        };
        let times = once_with(|| {
            let [mut large, mut small, mut idle] = children();
            let idle = race(|| idle.time(&output), || Duration::ZERO)[0];
            race(|| large.time(&output), || small.time(&output)).map(|it| it - idle)
        });
        table.row(&format!("scaling: {label} (ms)"), 13.0, times);
        let memory = once_with(|| {
            let [large, small, idle] = children().map(|mut child| child.peak_memory());
            Some([large? - idle?, small? - idle?])
        });
        table.row(&format!("scaling: {label} (MiB)"), 13.0, memory.flatten());
    }
}

pub fn measure(table: &Table, scratch: &Path) {
    for (label, steps) in [("five passes", FIVE_PASSES), ("optimize", "optimize")] {
        for (shape, count, make) in SHAPES {
            let make = |count| make(count).into_bytes();
            let work = Work { extension: "sir", make: &make, count, steps };
            work.measure(table, &format!("{shape}, {label}"), scratch);
        }
    }
}
