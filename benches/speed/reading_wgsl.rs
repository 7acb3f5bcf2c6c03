//! The rows for reading WGSL.

use std::fs;
use std::iter::once_with;
use std::path::Path;

use shaderpass::{Format, wgsl};

use crate::peer;
use crate::processes::Child;
use crate::scaling::Work;
use crate::shaders::{FIVE_PASSES, Shader};
use crate::stopwatch::{Table, race, time};

pub fn measure(table: &Table, shaders: &[Shader], scratch: &Path) {
    let all = shaders.iter().filter(|it| it.format == Format::Wgsl);
    table.row("reading and validating WGSL (ms)", 0.12, all.clone().map(against_naga));
    let small = all.filter(|it| it.is_small());
    table.row("reading and validating WGSL under 16 KiB (ms)", 0.4, small.map(against_naga));
    for (shape, make) in SHAPES {
        scaling(table, shape, make, scratch);
        let make = |count| make(count).into_bytes();
        let work = Work { extension: "wgsl", make: &make, count: LARGE, steps: FIVE_PASSES };
        work.measure(table, &format!("WGSL of 50,000 {shape}, five passes"), scratch);
    }
}

fn against_naga(shader: &Shader) -> [f64; 2] {
    let text = fs::read_to_string(&shader.path).unwrap();
    let by_naga = || {
        let module = peer::read(Format::Wgsl, text.as_bytes()).unwrap();
        let info = peer::validate(&module).unwrap();
        (module, info)
    };
    race(|| time(|| wgsl::read(&text).unwrap()), || time(by_naga))
}

/// A shader whose barrier and pointer give the analyses of `check` something to do.
fn shader(declarations: String, body: String) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> data: f32;
        fn double(p: ptr<function, f32>) {{ *p *= 2.0; }}
        {declarations}
        @compute @workgroup_size(1) fn main() {{
            var x = data;
            {body}
            double(&x);
            workgroupBarrier();
            data = x;
        }}"
    )
}

type Make = fn(usize) -> String;

const LARGE: usize = 50_000;

const SHAPES: [(&str, Make); 3] = [
    ("statements", |count| {
        let statement = |i| match i % 2 {
            0 => format!("let a{i} = x * 1.5 + {i};\n"),
            _ => format!("if a{} > 2.0 {{ x -= 1.0; }}\n", i - 1),
        };
        shader(String::new(), (0..count).map(statement).collect())
    }),
    ("chained constants", |count| {
        // Each comes before the one that it needs.
        let links: String =
            (0..count).map(|i| format!("const c{i} = c{} + 1.0f;\n", i + 1)).collect();
        shader(format!("{links}const c{count} = 0.0f;"), "x += c0;".into())
    }),
    ("functions", |count| {
        let link = |i| format!("fn link{i}(x: f32) -> f32 {{ return link{}(x + 1.0); }}\n", i + 1);
        let links: String = (0..count).map(link).collect();
        shader(
            format!("{links}fn link{count}(x: f32) -> f32 {{ return x; }}"),
            "x = link0(x);".into(),
        )
    }),
];

/// The peer is the same work on a tenth of the shader.
fn scaling(table: &Table, shape: &str, make: Make, scratch: &Path) {
    type Work = fn(&str);
    let works: [(&str, Work); 2] = [
        ("read", |text| drop(wgsl::read(text).unwrap())),
        ("check", |text| drop(wgsl::check("bench", text).unwrap())),
    ];
    for (label, work) in works {
        let times = once_with(|| {
            let [large, small] = [LARGE, LARGE / 10].map(make);
            race(|| time(|| work(&large)), || time(|| work(&small)))
        });
        table.row(&format!("scaling: WGSL of 50,000 {shape}, {label} (ms)"), 13.0, times);
    }
    // For its warnings, `run` does all that `check` does.
    let memory = once_with(|| {
        let [large, small, idle] = [LARGE, LARGE / 10, 0].map(|count| {
            let input = scratch.join(format!("{count}.wgsl"));
            fs::write(&input, make(count)).unwrap();
            Child::ours(&input, "", &scratch.join("out.sir")).peak_memory()
        });
        Some([large? - idle?, small? - idle?])
    });
    table.row(&format!("scaling: WGSL of 50,000 {shape}, run (MiB)"), 13.0, memory.flatten());
}
