//! The rows for reading SPIR-V.

#[path = "../../tests/product/spirv_reader/assembler.rs"]
mod assembler;

use std::fs;
use std::iter::once_with;
use std::path::{Path, PathBuf};

use shaderpass::{Format, spirv};

use crate::peer;
use crate::processes::Child;
use crate::scaling::Work;
use crate::shaders::{FIVE_PASSES, Shader, beyond};
use crate::stopwatch::{Table, race, time};

pub fn measure(table: &Table, shaders: &[Shader], scratch: &Path) {
    let binaries = shaders.iter().filter(|it| it.format == Format::Spirv);
    let times = binaries.map(|shader| against_naga(vec![fs::read(&shader.path).unwrap()]));
    table.row("reading and validating SPIR-V (ms)", 0.5, times);
    let times = beyond("khronos").into_iter().map(|paths| against_naga(load(paths)));
    table.row("reading and validating SPIR-V of the Vulkan samples (ms)", 0.5, times);
    for (shape, make) in SHAPES {
        scaling(table, shape, make, scratch);
        let make = |count| spirv::to_bytes(&make(count));
        let work = Work { extension: "spv", make: &make, count: LARGE, steps: FIVE_PASSES };
        work.measure(table, &format!("SPIR-V of 50,000 {shape}, five passes"), scratch);
    }
}

fn load(mut paths: Vec<PathBuf>) -> Vec<Vec<u8>> {
    paths.retain(|path| Format::from_path(path) == Some(Format::Spirv));
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn read_by_naga(bytes: &[u8]) -> Option<(naga::Module, naga::valid::ModuleInfo)> {
    let module = peer::read(Format::Spirv, bytes)?;
    let info = peer::validate(&module)?;
    Some((module, info))
}

/// Our time and naga's, for all the files that both read.
fn against_naga(mut files: Vec<Vec<u8>>) -> [f64; 2] {
    files.retain(|bytes| spirv::read(bytes).is_ok() && read_by_naga(bytes).is_some());
    let ours = || files.iter().map(|bytes| time(|| spirv::read(bytes))).sum();
    race(ours, || files.iter().map(|bytes| time(|| read_by_naga(bytes))).sum())
}

type Make = fn(usize) -> Vec<u32>;

const LARGE: usize = 50_000;

const SHAPES: [(&str, Make); 3] = [("blocks", blocks), ("phis", phis), ("functions", functions)];

/// One `if` after another, of two blocks each.
fn blocks(count: usize) -> Vec<u32> {
    let mut body = String::from("IEqual %bool %c %x 0u\n");
    for i in 0..count / 2 {
        body += &format!(
            "SelectionMerge %m{i} 0
            BranchConditional %c %t{i} %m{i}
            Label %t{i}
            Store %first %x
            Branch %m{i}
            Label %m{i}\n"
        );
    }
    assembler::compute("", &(body + "Return"))
}

/// A loop in which each phi takes the value of the next.
fn phis(count: usize) -> Vec<u32> {
    let mut body = String::from("Branch %head\nLabel %head\n");
    for i in 0..count {
        body += &format!("Phi %u32 %p{i} %x %start %p{} %head\n", i + 1);
    }
    body += &format!(
        "IAdd %u32 %p{count} %x 1u
        IEqual %bool %again %p{count} %x
        LoopMerge %done %head 0
        BranchConditional %again %head %done
        Label %done
        Store %first %p{count}
        Return"
    );
    assembler::compute("", &body)
}

/// Each calls the next.
fn functions(count: usize) -> Vec<u32> {
    let mut text = String::new();
    for i in 0..count {
        text += &format!(
            "FunctionCall %void %call{i} %f{i}
            Return
            FunctionEnd
            Function %void %f{i} 0 %plain
            Label %l{i}\n"
        );
    }
    assembler::compute("", &(text + "Return"))
}

/// The peer is the same work on a tenth of the shader.
fn scaling(table: &Table, shape: &str, make: Make, scratch: &Path) {
    let times = once_with(|| {
        let [large, small] = [LARGE, LARGE / 10].map(|count| spirv::to_bytes(&make(count)));
        race(|| time(|| spirv::read(&large).unwrap()), || time(|| spirv::read(&small).unwrap()))
    });
    table.row(&format!("scaling: SPIR-V of 50,000 {shape}, read (ms)"), 13.0, times);
    let memory = once_with(|| {
        let [large, small, idle] = [LARGE, LARGE / 10, 0].map(|count| {
            let input = scratch.join(format!("{count}.spv"));
            fs::write(&input, spirv::to_bytes(&make(count))).unwrap();
            Child::ours(&input, "", &scratch.join("out.sir")).peak_memory()
        });
        Some([large? - idle?, small? - idle?])
    });
    table.row(&format!("scaling: SPIR-V of 50,000 {shape}, run (MiB)"), 13.0, memory.flatten());
}
