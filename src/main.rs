//! The `holmberg` program.

fn main() -> std::process::ExitCode {
    holmberg::cli::main()
}
