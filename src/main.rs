//! The `shaderpass` command, with the built-in passes.

fn main() -> std::process::ExitCode {
    shaderpass::cli::main()
}
