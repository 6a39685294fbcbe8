//! The `sampler` command.

fn main() -> std::process::ExitCode {
    sampler_cli::main()
}
