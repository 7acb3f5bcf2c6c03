//! Tests against outside checkers and the corpus. All are ignored unless asked for: see `.ci/setup`.

mod against_naga;
mod cases;
mod checkers;
mod corpus;
mod drawing;
mod example_passes;
mod lavapipe;
mod layouts;
mod random_programs;
mod safety;
mod shaders;
