//! `queens status`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use queens::internal::checkpoint::{CheckpointError, Folders, Ledger};
use queens::internal::{Job, Route, Shard, conclude, selected_cost};
use queens::{Count, Simd};
use serde::Serialize;

use super::records;
use crate::args::{ReportFormat, examples};
use crate::exit::Stop;
use crate::output::{print, print_json};
use crate::terminal::{self, Console, human};
use crate::{results, signals};

/// Show how far a checkpointed count has come, and its result once it is complete
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 18 --checkpoint q18",
    "queens status q18",
    "queens status q18 --shards 4 --format json",
))]
pub struct Args {
    /// The checkpoint folders of one count
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// List the unfinished ones of K shards, as sbatch --array takes them
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=Shard::MAX_COUNT), allow_negative_numbers = true)]
    shards: Option<u64>,

    /// How to print the status
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,
}

#[derive(Serialize)]
struct Status {
    n: usize,
    method: String,
    units: u64,
    units_done: u64,
    units_verified: u64,
    units_disputed: usize,
    share_done: f64,
    core_seconds: f64,
    core_seconds_left: Option<f64>,
    core_seconds_verifying: f64,
    damaged_lines: u64,
    solutions: Option<String>,
    unique: Option<String>,
    check: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished_shards: Option<String>,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        signals::exit_at_once()?;
        let folders = Folders::open(&self.folders)?;
        let subject = folders.subject().map_err(|error| match error {
            CheckpointError::Empty(_) => {
                Stop::Incomplete(format!("The count has not started: {error}.")).into()
            }
            error => anyhow::Error::from(error),
        })?;
        let ledger = Ledger::load(&folders, subject)?;
        records::warn_of_damage(&ledger.damage, console);

        let job = ledger.job();
        let totals = ledger.totals(&job);
        let complete = totals.as_ref().ok().copied().flatten();
        let outcome =
            complete.map(|totals| conclude(&job, totals, Simd::Scalar, 0, Duration::ZERO));
        let status =
            Status::new(&job, &ledger, outcome.as_ref().and_then(results::computed), self.shards);
        let printed = match self.format {
            ReportFormat::Text => print(status.text()),
            ReportFormat::Json => print_json(&status),
        };
        totals?;
        let missing = human::plural(status.units - status.units_done, "unit");
        outcome.ok_or_else(|| {
            Stop::Incomplete(format!("The count is incomplete: it lacks {missing}."))
        })??;
        printed
    }
}

impl Status {
    fn new(job: &Job, ledger: &Ledger, count: Option<&Count>, shards: Option<u64>) -> Self {
        let units = || 0..job.units();
        let cost_done = selected_cost(job, &|unit| ledger.has(unit).then_some(Route::Direct));
        let cost_left = selected_cost(job, &|unit| (!ledger.has(unit)).then_some(Route::Direct));
        let unfinished = |shards| {
            units()
                .filter(|&unit| !ledger.has(unit))
                .map(|unit| Shard::owner(unit, shards))
                .collect()
        };
        Self {
            n: job.size().get(),
            method: job.method().to_string(),
            units: job.units(),
            units_done: units().filter(|&unit| ledger.has(unit)).count() as u64,
            units_verified: units().filter(|&unit| ledger.is_verified(unit)).count() as u64,
            units_disputed: ledger.disputes().filter(|dispute| dispute.winner().is_none()).count(),
            share_done: if cost_left > 0.0 { cost_done / (cost_done + cost_left) } else { 1.0 },
            core_seconds: ledger.counting_seconds,
            core_seconds_left: (cost_done > 0.0)
                .then(|| ledger.counting_seconds * cost_left / cost_done),
            core_seconds_verifying: ledger.verifying_seconds,
            damaged_lines: ledger.damage.count,
            solutions: count.map(|count| count.solutions.to_string()),
            unique: count.and_then(|count| count.unique).map(|unique| unique.to_string()),
            check: count.map(|count| count.check.to_string()),
            unfinished_shards: shards.map(|shards| array_syntax(&unfinished(shards))),
        }
    }

    fn text(&self) -> String {
        let left = self.core_seconds_left.filter(|&left| left > 0.0);
        let left = left.map_or(String::new(), |left| format!(", about {} left", human::time(left)));
        let twice = human::percent_done(self.units_verified as f64 / self.units.max(1) as f64);
        let mut facts = vec![
            ("count", format!("n = {} by the {} method", self.n, self.method)),
            (
                "done",
                format!(
                    "{} ({} of {} units)",
                    human::percent_done(self.share_done),
                    self.units_done,
                    self.units
                ),
            ),
            ("core time", format!("{} spent{left}", human::time(self.core_seconds))),
            ("computed twice", format!("{twice} ({})", human::plural(self.units_verified, "unit"))),
            ("damaged", human::plural(self.damaged_lines, "line")),
        ];
        let optional = [
            (
                "disputed",
                (self.units_disputed > 0).then(|| human::plural(self.units_disputed, "unit")),
            ),
            (
                "unfinished shards",
                self.unfinished_shards
                    .clone()
                    .map(|list| if list.is_empty() { "none".into() } else { list }),
            ),
            ("published count", self.check.clone()),
            ("unique", self.unique.clone()),
            ("solutions", self.solutions.clone()),
        ];
        facts.extend(optional.into_iter().filter_map(|(name, value)| Some((name, value?))));
        terminal::facts(&facts)
    }
}

/// A list such as `0-3,7`.
fn array_syntax(numbers: &BTreeSet<u64>) -> String {
    let numbers: Vec<u64> = numbers.iter().copied().collect();
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
