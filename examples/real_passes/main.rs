//! Six passes that engines really use, a file for each, and a command line that has them all:
//! `cargo run --example real_passes -- run examples/scene.wgsl -p peephole,alpha_test --to wgsl`.

mod alpha;
mod bindless;
mod demote_f16;
mod lint_derivatives;
mod peephole;
#[cfg(test)]
mod tests;
mod tonemap;

fn main() -> std::process::ExitCode {
    shaderpass::cli::main()
}
