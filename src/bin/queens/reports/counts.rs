//! Printing counts as text, JSON or CSV.

use anyhow::Result;
use queens::{Count, Error};
use serde::Serialize;

use crate::bench::measure::commit;
use crate::process::output::{print, print_json};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// The bare number; for a range, n and the number on each line
    Text,
    /// One object a line
    Json,
    /// A header, and one row for each n
    Csv,
}

#[derive(Serialize)]
struct Fields {
    n: usize,
    solutions: String,
    method: String,
    simd: String,
    threads: usize,
    seconds: f64,
    check: String,
    version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    core_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quarter_turn: Option<String>,
    commit: Option<&'static str>,
}

impl Fields {
    fn new(count: &Count, is_recorded: bool) -> Self {
        Self {
            n: count.n,
            solutions: count.solutions.to_string(),
            method: count.method.to_string(),
            simd: count.simd.to_string(),
            threads: count.threads,
            seconds: count.elapsed.as_nanos() as f64 / 1e9,
            check: count.check.to_string(),
            version: env!("CARGO_PKG_VERSION"),
            unique: count.unique.map(|unique| unique.to_string()),
            core_seconds: is_recorded.then_some(count.core_time.as_secs_f64()),
            board: count.board.as_ref().map(|board| format!("{board:#}")),
            half_turn: count.half_turn.map(|count| count.to_string()),
            quarter_turn: count.quarter_turn.map(|count| count.to_string()),
            commit: commit(),
        }
    }
}

/// The count to show: a wrong one is shown too, before its error.
pub fn computed(outcome: &Result<Count, Error>) -> Option<&Count> {
    match outcome {
        Ok(count) => Some(count),
        Err(Error::Mismatch { count, .. }) => Some(count),
        Err(_) => None,
    }
}

/// Prints counts as they come.
pub struct Printer {
    format: Format,
    is_range: bool,
    /// Whether the count has a checkpoint, and so may be the work of several runs.
    is_recorded: bool,
    is_first: bool,
}

impl Printer {
    pub fn new(format: Format, is_range: bool, is_recorded: bool) -> Self {
        Self { format, is_range, is_recorded, is_first: true }
    }

    /// Prints what was computed, and passes on the error of a wrong or missing count.
    pub fn print(&mut self, outcome: Result<Count, Error>) -> Result<Count> {
        let printed = computed(&outcome).map(|count| self.print_count(count)).transpose();
        // A wrong count matters more than a closed pipe.
        let count = outcome?;
        printed.map(|_| count)
    }

    fn print_count(&mut self, count: &Count) -> Result<()> {
        let number = count.unique.unwrap_or(count.solutions);
        match self.format {
            Format::Text if self.is_range => print(format!("{} {number}\n", count.n)),
            Format::Text => print(format!("{number}\n")),
            Format::Json => print_json(&Fields::new(count, self.is_recorded)),
            Format::Csv => {
                let with_header = std::mem::take(&mut self.is_first);
                let mut csv =
                    csv::WriterBuilder::new().has_headers(with_header).from_writer(Vec::new());
                csv.serialize(Fields::new(count, self.is_recorded))?;
                print(csv.into_inner()?)
            }
        }
    }
}
