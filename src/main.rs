//! The `twindeck` command.

fn main() -> std::process::ExitCode {
    twindeck::cli::main()
}
