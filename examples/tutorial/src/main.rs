use tidy_shaders as _;

fn main() -> std::process::ExitCode {
    shaderpass::cli::main()
}
