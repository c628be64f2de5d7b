//! The `queens` command line.

mod args;
mod background;
mod bench;
mod cli;
mod commands;
mod keeping;
mod narrator;
mod process;
mod reports;
#[cfg(unix)]
mod spread;
mod terminal;

use std::process::ExitCode;

use cli::Cli;
use terminal::Console;

fn main() -> ExitCode {
    let cli = Cli::parse_or_exit();
    let console = Console::new(cli.quiet, cli.verbose);
    let outcome = cli.run(console);
    process::exit::code(outcome, console)
}
