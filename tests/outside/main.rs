//! Tests against outside checkers and the corpus. All are ignored unless asked for: see `.ci/setup`.

mod analyses;
mod authoring;
mod cases;
mod checkers;
mod corpus;
mod drawing;
mod drop_in;
mod dxc;
mod example_passes;
mod glsl_reader;
mod hlsl_buffers;
mod lavapipe;
mod layouts;
mod random_programs;
mod safety;
mod same_buffers;
mod shaders;
mod slang;
mod spirv_reader;
mod text_writers;
mod verifying;
mod vulkan_forms;
mod wgsl_reader;
