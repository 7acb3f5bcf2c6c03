//! Running HLSL on lavapipe, by way of Slang.

use std::cell::RefCell;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use ash::vk::DescriptorType;
use shaderpass::hlsl::Output;

use crate::checkers::{spirv_val, to_words, tool};
use crate::lavapipe::{Resource, dispatch};

thread_local! {
    /// It ends with its input, when the thread does.
    static COMPILER: RefCell<Child> = {
        let mut python = Command::new("python3");
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/slang/compile.py"));
        python.arg(tool("python/slangpy/compiler.so")).stdin(Stdio::piped()).stdout(Stdio::piped());
        RefCell::new(python.spawn().unwrap())
    };
}

fn compile(hlsl: &str, entry: &str) -> Result<Vec<u32>, String> {
    let (folder, mut status) = (tempfile::tempdir().unwrap(), String::new());
    let file = |name: &str| folder.path().join(name);
    fs::write(file("in.hlsl"), hlsl).unwrap();
    COMPILER.with_borrow_mut(|child| {
        writeln!(child.stdin.as_mut().unwrap(), "{entry} {}", file("in.hlsl").display()).unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut status).unwrap();
    });
    assert!(!status.is_empty(), "Slang did not start");
    let code = fs::read(file("in.hlsl.spv")).map_err(|_| {
        let log = fs::read_to_string(file("in.hlsl.log")).unwrap_or_default();
        format!("Slang ended with {status}{log}")
    })?;
    Ok(to_words(&code))
}

/// Dispatches an entry point, and plays the host's part in supplying the workgroup count.
pub fn run(
    output: &Output,
    entry: &str,
    workgroups: u32,
    resources: &mut Vec<Resource>,
) -> Result<(), String> {
    let entry = output.entry_points.iter().find(|each| each.name == entry).unwrap();
    let (code, own) = (compile(&output.text, &entry.hlsl_name)?, resources.len());
    resources.extend(output.buffers.workgroup_count.map(|at| Resource {
        group: at.group,
        ..Resource::new(at.binding, DescriptorType::UNIFORM_BUFFER, [workgroups, 1, 1, 0])
    }));
    spirv_val(&code)?;
    // Slang calls every entry point `main`.
    dispatch(&code, "main", workgroups, resources);
    resources.truncate(own);
    Ok(())
}
