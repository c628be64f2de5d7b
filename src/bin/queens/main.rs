//! The `queens` command line.

mod args;
mod boards;
mod commands;
mod exit;
mod export;
mod launcher;
mod output;
mod results;
mod signals;
mod terminal;
mod values;

use std::process::ExitCode;

use args::{Cli, Command};
use terminal::Console;

fn main() -> ExitCode {
    let cli = Cli::parse_or_exit();
    let console = Console::new(cli.quiet, cli.verbose);
    let outcome = match cli.command {
        Command::Count(args) => args.run(console),
        Command::Solve(args) => args.run(console),
        Command::Estimate(args) => args.run(console),
        Command::Status(args) => args.run(console),
        Command::Verify(args) => args.run(console),
        Command::Merge(args) => args.run(console),
        Command::Bench(args) => args.run(console),
        Command::Compare(args) => args.run(console),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    };
    exit::code(outcome, console)
}
