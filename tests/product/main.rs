//! Tests of the library and the command line that need nothing but Rust.

mod analyses;
mod authoring;
mod builder;
mod checking;
mod command_line;
mod debugging;
mod docs;
mod editing;
mod evaluation;
mod filetests;
mod fuzzing;
mod glsl_reader;
mod hlsl_writer;
mod interpreter;
mod limits;
mod many_files;
mod minifying;
mod other_languages;
mod pipelines;
mod porting;
mod properties;
mod readers;
mod reading_flags;
mod reflecting;
mod sandbox;
mod saved_files;
mod spirv_reader;
mod spirv_writer;
mod steering;
mod text_form;
mod text_writers;
mod validator;
mod verify_commands;
mod vulkan_forms;
mod wgsl_reader;
mod wrapper;
mod wrong_passes;

/// Parses IR that lacks only its header.
#[track_caller]
fn ir(text: &str) -> shaderpass::Module {
    format!("sir 1\n{text}").parse().unwrap()
}

#[track_caller]
fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
