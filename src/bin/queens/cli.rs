//! The commands.

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::args::options::examples;
use crate::args::values;
use crate::commands::{
    bench, compare, count, estimate, help_files, map, merge, serve, solve, status, unit, verify,
};
use crate::terminal::{Console, shell, steers};

/// Count the solutions of the N-Queens puzzle, fast and exactly.
#[derive(Parser)]
#[command(name = "queens", version = queens::VERSION, max_term_width = 100)]
#[command(help_template = examples!("queens count 12", "queens solve 6", "queens estimate 24 --time 1s"))]
#[command(after_help = "Exit codes: 0 done, 1 a wrong result or another failure, 2 bad usage, \
                        3 incomplete, 130 Ctrl-C, 143 SIGTERM.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Print only results, warnings and errors
    #[arg(short, long, global = true, overrides_with_all = ["quiet", "verbose"], display_order = 900)]
    pub quiet: bool,

    /// Also say what runs, and how long it took
    #[arg(short, long, global = true, overrides_with = "verbose", display_order = 901)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Count(count::Args),
    Solve(solve::Args),
    Map(map::Args),
    Estimate(estimate::Args),
    #[cfg(unix)]
    Spread(crate::commands::spread::Args),
    #[command(hide = true)]
    Serve(serve::Args),
    Status(status::Args),
    Verify(verify::Args),
    Unit(unit::Args),
    Merge(merge::Args),
    Bench(bench::Args),
    Compare(compare::Args),
    Completions(help_files::Completions),
    Man(help_files::Man),
}

impl Cli {
    pub fn run(&self, console: Console) -> Result<()> {
        match &self.command {
            Command::Count(args) => args.run(console),
            Command::Solve(args) => args.run(console),
            Command::Map(args) => args.run(console),
            Command::Estimate(args) => args.run(console),
            #[cfg(unix)]
            Command::Spread(args) => args.run(console),
            Command::Serve(args) => args.run(),
            Command::Status(args) => args.run(console),
            Command::Verify(args) => args.run(console),
            Command::Unit(args) => args.run(console),
            Command::Merge(args) => args.run(console),
            Command::Bench(args) => args.run(console),
            Command::Compare(args) => args.run(console),
            Command::Completions(args) => args.run(Self::command()),
            Command::Man(args) => args.run(Self::command()),
        }
    }

    pub fn parse_or_exit() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let words: Vec<_> = shell::own_words().skip(1).collect();
            let command = words.iter().find(|word| !word.starts_with('-'));
            if error.kind() == ErrorKind::InvalidSubcommand
                && command.is_some_and(|word| values::sizes(word).is_ok())
            {
                let words = words.join(" ");
                let hint = format!("a command is missing: did you mean `queens count {words}`?");
                Self::command().error(ErrorKind::InvalidSubcommand, hint).exit();
            }
            if words.iter().any(|word| word.contains(steers)) && error.use_stderr() {
                // clap would echo them as they are.
                Console::new(false, false).always(error.to_string().trim_end());
                std::process::exit(error.exit_code());
            }
            error.exit()
        })
    }
}
