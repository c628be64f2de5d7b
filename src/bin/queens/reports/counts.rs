//! Printing counts as text, JSON or CSV.

use anyhow::Result;
use queens::{Count, Error};
use serde_json::{Value, json};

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

/// A field that does not apply is left out. One that `is_recorded` may be the work of several runs.
fn fields(count: &Count, is_recorded: bool) -> Value {
    let mut fields = super::without_nulls(json!({
        "n": count.n,
        "solutions": count.solutions.to_string(),
        "method": count.method.name(),
        "simd": count.simd.name(),
        "threads": count.threads,
        "seconds": count.elapsed.as_nanos() as f64 / 1e9,
        "check": count.check.to_string(),
        "version": env!("CARGO_PKG_VERSION"),
        "unique": count.unique.map(|unique| unique.to_string()),
        "core_seconds": is_recorded.then_some(count.core_time.as_secs_f64()),
        "board": count.board.as_ref().map(|board| format!("{board:#}")),
        "half_turn": count.half_turn.map(|count| count.to_string()),
        "quarter_turn": count.quarter_turn.map(|count| count.to_string()),
    }));
    fields["commit"] = commit().into();
    fields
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
        let (number, fields) =
            (count.unique.unwrap_or(count.solutions), fields(count, self.is_recorded));
        match self.format {
            Format::Text if self.is_range => print(format!("{} {number}\n", count.n)),
            Format::Text => print(format!("{number}\n")),
            Format::Json => print_json(&fields),
            Format::Csv => print(super::csv::table([fields], std::mem::take(&mut self.is_first))?),
        }
    }
}
