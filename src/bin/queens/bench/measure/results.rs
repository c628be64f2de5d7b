//! The results of a benchmark, as they are stored in JSON.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::machine::MachineFacts;
use super::statistics::{Ratio, median, spread};
use super::topology::PinOrder;
use crate::process::input::text_within;

/// The most bytes that a report can have.
const MAX_BYTES: u64 = 16 << 20;

/// What kind of benchmark ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// One row for each number of threads.
    Sweep,
    /// The same, where every thread runs a whole count of its own.
    Rate,
    /// The same, where every thread computes the same few units.
    Units,
    /// One row for each logical CPU.
    PerCore,
    /// One row for each stretch of time.
    Stress,
}

impl Mode {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sweep => "sweep",
            Self::Rate => "rate",
            Self::Units => "units",
            Self::PerCore => "per-core",
            Self::Stress => "stress",
        }
    }

    /// How many counts so many threads run at once.
    pub fn copies(self, threads: usize) -> f64 {
        if self.is_on_each_thread() { threads as f64 } else { 1.0 }
    }

    /// Whether every thread does all of the work by itself.
    pub fn is_on_each_thread(self) -> bool {
        matches!(self, Self::Rate | Self::Units)
    }

    /// Whether the rows are numbers of threads.
    pub fn has_steps(self) -> bool {
        matches!(self, Self::Sweep | Self::Rate | Self::Units)
    }
}

/// One benchmark. `docs/fields.md` describes the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format_version: u64,
    pub mode: Mode,
    pub label: Option<String>,
    pub date: Option<String>,
    #[serde(serialize_with = "MachineFacts::serialize_known")]
    pub machine: MachineFacts,
    pub n: usize,
    pub method: String,
    pub workload_version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<u64>,
    pub work: f64,
    pub simd: String,
    pub pinned: bool,
    pub pin_order: Option<PinOrder>,
    pub complete: bool,
    pub warnings: Vec<String>,
    pub results: Vec<Row>,
}

/// One step of a sweep, one CPU, or one stretch of a stress test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub threads: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elapsed: Option<f64>,
    pub times: Vec<f64>,
    pub median: f64,
    pub spread: f64,
    pub score: f64,
    pub speedup: Option<f64>,
    pub speedup_interval: Option<[f64; 2]>,
    pub efficiency: Option<f64>,
    pub efficiency_interval: Option<[f64; 2]>,
    pub busy: Option<f64>,
    pub slowdown: Option<f64>,
}

impl Row {
    /// Sums up at least one timing of a count of `work`. A speed-up needs the times of `one_thread`.
    pub fn new(
        mode: Mode,
        threads: usize,
        times: Vec<f64>,
        work: f64,
        one_thread: Option<&[f64]>,
    ) -> Self {
        let copies = mode.copies(threads);
        let speedup = one_thread.map(|baseline| match threads {
            // The baseline is compared with itself, which leaves no doubt.
            1 => Ratio { value: 1.0, interval: None },
            _ => Ratio::of(baseline, &times.iter().map(|time| time / copies).collect::<Vec<_>>()),
        });
        let interval = speedup.and_then(|speedup| speedup.interval);
        Self {
            threads,
            cpu: None,
            elapsed: None,
            median: median(&times),
            spread: spread(&times),
            score: copies * work / median(&times),
            speedup: speedup.map(|speedup| speedup.value),
            speedup_interval: interval,
            efficiency: speedup.map(|speedup| speedup.value / threads as f64),
            efficiency_interval: interval.map(|ends| ends.map(|end| end / threads as f64)),
            busy: None,
            slowdown: None,
            times,
        }
    }
}

/// Why a file is no usable report.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is over the limit.
    #[error("it is larger than 16 MB, which no benchmark's file is")]
    TooLarge,
    /// It is no JSON, or lacks a field.
    #[error("it is damaged, or not from `queens bench --export-json`: {0}")]
    Malformed(serde_json::Error),
    /// A later release wrote it.
    #[error(
        "it has format version {0}, which this version of queens does not know: use a newer one"
    )]
    UnknownVersion(u64),
    /// Its figures make no sense.
    #[error("it is damaged: {0}")]
    Implausible(&'static str),
}

impl Report {
    /// The version of the format that this release writes.
    pub const FORMAT_VERSION: u64 = 1;

    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Self, ReportError> {
        let text =
            text_within(std::fs::File::open(path)?, MAX_BYTES)?.ok_or(ReportError::TooLarge)?;

        // A later format may have other fields, so the version comes first.
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let Versioned { format_version } =
            serde_json::from_str(&text).map_err(ReportError::Malformed)?;
        if format_version != Self::FORMAT_VERSION {
            return Err(ReportError::UnknownVersion(format_version));
        }
        let report: Self = serde_json::from_str(&text).map_err(ReportError::Malformed)?;
        report.check().map_err(ReportError::Implausible).map(|()| report.summed_up_again())
    }

    /// Only the times are checked, so all that follows from them is worked out anew.
    fn summed_up_again(mut self) -> Self {
        let (mode, work) = (self.mode, self.work);
        let one_thread =
            self.results.iter().find(|row| mode.has_steps() && row.threads == 1).cloned();
        let one_thread = one_thread.as_ref().map(|row| &row.times[..]);
        for row in &mut self.results {
            let Row { threads, cpu, elapsed, busy, slowdown, .. } = *row;
            let times = std::mem::take(&mut row.times);
            *row = Row {
                cpu,
                elapsed,
                busy,
                slowdown,
                ..Row::new(mode, threads, times, work, one_thread)
            };
        }
        self
    }

    fn check(&self) -> Result<(), &'static str> {
        let is_time = |time: &f64| (1e-12..1e15).contains(time);
        let rows = || self.results.iter();
        if self.results.is_empty() {
            Err("it has no results")
        } else if !(1.0..1e30).contains(&self.work) {
            Err("its work is out of range")
        } else if rows().any(|row| row.times.is_empty() || !row.times.iter().all(is_time)) {
            Err("a result has no times, or one that is out of range")
        } else if rows().any(|row| !(1..=queens::MAX_THREADS).contains(&row.threads)) {
            Err("a result's number of threads is out of range")
        } else if rows()
            .flat_map(|row| [row.elapsed, row.busy, row.slowdown])
            .flatten()
            .any(|it| !(0.0..1e15).contains(&it))
        {
            Err("a result's elapsed time, busy share or slowdown is out of range")
        } else if self.mode == Mode::PerCore
            && rows().any(|row| row.cpu.is_none_or(|cpu| cpu >= 1 << 20))
        {
            Err("a result's CPU is missing or out of range")
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_the_score_the_speed_up_and_the_efficiency() {
        let row = Row::new(Mode::Sweep, 4, vec![2.0, 2.5, 4.0], 100.0, Some(&[8.0, 8.0, 8.0]));
        assert_eq!((row.median, row.spread, row.score), (2.5, 0.2, 40.0));
        assert_eq!((row.speedup, row.speedup_interval), (Some(3.2), Some([2.0, 4.0])));
        assert_eq!((row.efficiency, row.efficiency_interval), (Some(0.8), Some([0.5, 1.0])));
    }

    #[test]
    fn a_rate_counts_the_work_of_every_thread() {
        let row = Row::new(Mode::Rate, 4, vec![10.0], 100.0, Some(&[8.0]));
        assert_eq!(
            (row.median, row.score, row.speedup, row.efficiency),
            (10.0, 40.0, Some(3.2), Some(0.8))
        );
    }

    #[test]
    fn without_one_thread_there_are_only_times_and_scores() {
        let row = Row::new(Mode::Sweep, 4, vec![2.0], 100.0, None);
        assert_eq!((row.score, row.speedup, row.efficiency), (50.0, None, None));
    }
}
