//! The rows for reading GLSL.

use std::fs;
use std::path::{Path, PathBuf};

use shaderpass::ir::Stage;
use shaderpass::{Format, glsl};

use crate::peer;
use crate::scaling::Work;
use crate::shaders::Shader;
use crate::stopwatch::{Table, race, time};

/// The text and the stage of each GLSL file under a folder.
fn load(folder: PathBuf) -> Vec<(String, Stage)> {
    let (mut pending, mut shaders) = (vec![folder], Vec::new());
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(&path) {
            pending.extend(entries.map(|entry| entry.unwrap().path()));
        } else if let Some(Format::Glsl(stage)) = Format::from_path(&path) {
            shaders.push((fs::read_to_string(&path).unwrap(), stage));
        }
    }
    shaders
}

/// Like ours, its reading includes validating.
fn read_by_naga(text: &str, stage: Stage) -> Option<(naga::Module, naga::valid::ModuleInfo)> {
    let stage = match stage {
        Stage::Vertex => naga::ShaderStage::Vertex,
        Stage::Fragment => naga::ShaderStage::Fragment,
        _ => naga::ShaderStage::Compute,
    };
    let module = naga::front::glsl::Frontend::default().parse(&stage.into(), text).ok()?;
    let info = peer::validate(&module)?;
    Some((module, info))
}

/// Our time and naga's, for all the files that both read.
fn against_naga(mut shaders: Vec<(String, Stage)>) -> [f64; 2] {
    shaders.retain(|(text, stage)| {
        glsl::read(text, *stage).is_ok() && read_by_naga(text, *stage).is_some()
    });
    let ours = || shaders.iter().map(|(text, stage)| time(|| glsl::read(text, *stage))).sum();
    race(ours, || shaders.iter().map(|(text, stage)| time(|| read_by_naga(text, *stage))).sum())
}

fn shader(count: usize, statement: &str) -> String {
    let head = "#version 450
        #define SCALE(x, by) ((x) * (by))
        #define STEP(x) x = SCALE(x, 0.5) + data;
        layout(binding = 0) buffer Data { float data; };";
    format!("{head}\nvoid main() {{\nfloat x = data;\n{}data = x;\n}}", statement.repeat(count))
}

const SHAPES: [(&str, &str); 2] =
    [("statements", "x = x * 0.5 + data;\n"), ("macro uses", "STEP(x)\n")];

pub fn measure(table: &Table, _shaders: &[Shader], scratch: &Path) {
    let folder =
        std::env::var_os("SHADERPASS_BEYOND").map(|it| Path::new(&it).join("khronos-glsl"));
    table.row("reading GLSL (ms)", 0.5, folder.into_iter().map(|it| against_naga(load(it))));

    for (shape, statement) in SHAPES {
        let make = |count| shader(count, statement).into_bytes();
        let work = Work { extension: "comp", make: &make, count: 100_000, steps: "" };
        work.measure(table, &format!("GLSL of 100,000 {shape}"), scratch);
    }
}
