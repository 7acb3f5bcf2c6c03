//! Tests against outside checkers and the corpus. All are ignored unless asked for: see `.ci/setup`.

mod cases;
mod checkers;
mod corpus;
mod drawing;
mod dxc;
mod example_passes;
mod hlsl_buffers;
mod lavapipe;
mod layouts;
mod random_programs;
mod refusals;
mod safety;
mod same_buffers;
mod shaders;
mod slang;
mod verifying;
