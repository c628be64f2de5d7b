//! The `queens` command line.

mod background;
mod board_options;
mod boards;
mod cli;
mod commands;
mod exit;
mod export;
mod input;
mod launcher;
mod map;
mod narrator;
mod options;
mod output;
mod reports;
mod scaling;
mod signals;
#[path = "../../checkpoint/sync.rs"]
mod sync;
mod terminal;
mod values;

use std::process::ExitCode;

use cli::Cli;
use terminal::Console;

fn main() -> ExitCode {
    let cli = Cli::parse_or_exit();
    let console = Console::new(cli.quiet, cli.verbose);
    let outcome = cli.run(console);
    exit::code(outcome, console)
}
