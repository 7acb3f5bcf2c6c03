//! Ten passes that engines really use, a file for each, and a command line that has them all:
//! `cargo run --example real_passes -- run examples/scene.wgsl -p peephole,coverage --to wgsl`.

mod alpha;
mod bindless;
mod check_nan;
mod coverage;
mod demote_f16;
mod immediates;
mod lint_derivatives;
mod peephole;
#[cfg(test)]
mod tests;
mod tonemap;
mod unroll;

fn main() -> std::process::ExitCode {
    shaderpass::cli::main()
}
