//! `queens unit`.

use anyhow::Result;
use queens::Route;
use serde_json::json;

use crate::args::board_options::BoardOptions;
use crate::args::options::{MemoryOption, MethodOptions, ReportFormat, examples};
use crate::args::values;
use crate::narrator::Narrator;
use crate::process::signals::Stopper;
use crate::terminal::Console;

/// Compute one unit of work, and print its value and census as a checkpoint has them
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens unit 18 12",
    "queens unit 18 12 --flipped --verbose",
    "queens unit 8 5 --method backtrack --format json",
))]
#[command(mut_arg("method", |arg| arg.help("Whose unit it is; auto takes that of a new checkpoint")))]
pub struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::board_size, allow_negative_numbers = true)]
    n: usize,

    /// The number of the unit, from 0
    #[arg(value_name = "U", allow_negative_numbers = true)]
    unit: u64,

    #[command(flatten)]
    how: MethodOptions,

    #[command(flatten)]
    memory: MemoryOption,

    /// Compute it on its mirror image, as verify does
    #[arg(long)]
    flipped: bool,

    /// Allow the further units of count --unique
    #[arg(long)]
    unique: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,

    #[command(flatten)]
    board: BoardOptions,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let puzzle = self.board.puzzle(Some(self.n), console)?;
        let (stopper, unit) = (Stopper::install()?, self.unit);
        let counter = self.how.apply(puzzle.counter());
        let counter =
            self.memory.apply(counter).unique(self.unique).cancel_token(stopper.cancel.clone());
        let route = if self.flipped { Route::Flipped } else { Route::Direct };
        let (subject, tally) = {
            let narrator = Narrator::new(console, None, None);
            let workload = narrator.follow(counter).workload()?;
            let (subject, description) = (workload.subject(), workload.describe(unit)?);
            let plan = subject.plan_version();
            console.detail(format_args!("Unit {unit} of {subject}, plan {plan}: {description}"));
            (subject.clone(), workload.unit(unit, route))
        };
        let tally = tally.map_err(|error| stopper.explain(error, "There is no result."))?;
        let json = json!({
                "n": subject.n(),
                "method": subject.method().name(),
                "plan": subject.plan_version(),
                "unit": unit,
                "flipped": self.flipped,
                "value": tally.value.to_string(),
                "census": tally.census.to_string(),
        });
        self.format.print(format!("{} {}\n", tally.value, tally.census), &json)
    }
}
