//! The results of a benchmark, as they are stored in JSON.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::machine::MachineFacts;
use super::statistics::{Ratio, median, spread};
use super::topology::PinOrder;
use crate::process::input::file_within;

/// The most bytes that a report can have.
const MAX_BYTES: u64 = 16 << 20;

/// What kind of benchmark ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "kebab-case")]
pub enum Mode {
    /// One row for each number of threads.
    #[default]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// Works out what follows from its times, for a count of `work`. A speed-up needs the times of `one_thread`.
    pub fn summed_up(self, mode: Mode, work: f64, one_thread: Option<&[f64]>) -> Self {
        let (threads, copies) = (self.threads as f64, mode.copies(self.threads));
        let per_count: Vec<f64> = self.times.iter().map(|time| time / copies).collect();
        let speedup = one_thread.map(|baseline| match self.threads {
            // The baseline is compared with itself, which leaves no doubt.
            1 => Ratio { value: 1.0, interval: None },
            _ => Ratio::of(baseline, &per_count),
        });
        let interval = speedup.and_then(|speedup| speedup.interval);
        Self {
            median: median(&self.times),
            spread: spread(&self.times),
            score: copies * work / median(&self.times),
            speedup: speedup.map(|speedup| speedup.value),
            speedup_interval: interval,
            efficiency: speedup.map(|speedup| speedup.value / threads),
            efficiency_interval: interval.map(|ends| ends.map(|end| end / threads)),
            ..self
        }
    }
}

impl Report {
    /// The version of the format that this release writes.
    pub const FORMAT_VERSION: u64 = 1;

    /// Reads a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Self> {
        const MALFORMED: &str = "it is damaged, or not from `queens bench --export-json`";
        let text = file_within(path, MAX_BYTES)?;
        let text = text.context("it is larger than 16 MB, which no benchmark's file is")?;

        // A later format may have other fields, so the version comes first.
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let Versioned { format_version } = serde_json::from_str(&text).context(MALFORMED)?;
        ensure!(
            format_version == Self::FORMAT_VERSION,
            "it has format version {format_version}, which this version of queens does not know: use a newer one"
        );
        let report: Self = serde_json::from_str(&text).context(MALFORMED)?;
        report.check().context("it is damaged")?;
        // Only the times are checked, so all that follows from them is worked out anew.
        Ok(report.summed_up())
    }

    /// See [`Row::summed_up`].
    pub fn summed_up(self) -> Self {
        let one_thread = self.results.iter().find(|row| self.mode.has_steps() && row.threads == 1);
        let baseline = one_thread.map(|row| row.times.clone());
        let sum_up = |row: Row| row.summed_up(self.mode, self.work, baseline.as_deref());
        Self { results: self.results.into_iter().map(sum_up).collect(), ..self }
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.results.is_empty(), "it has no results");
        ensure!((1.0..1e30).contains(&self.work), "its work is out of range");
        for Row { threads, cpu, elapsed, times, busy, slowdown, .. } in &self.results {
            let has_times = !times.is_empty() && times.iter().all(|it| (1e-12..1e15).contains(it));
            ensure!(has_times, "a result has no times, or one that is out of range");
            let has_threads = (1..=queens::MAX_THREADS).contains(threads);
            ensure!(has_threads, "a result's number of threads is out of range");
            ensure!(
                [elapsed, busy, slowdown].into_iter().flatten().all(|it| (0.0..1e15).contains(it)),
                "a result's elapsed time, busy share or slowdown is out of range"
            );
            let has_cpu = self.mode != Mode::PerCore || cpu.is_some_and(|cpu| cpu < 1 << 20);
            ensure!(has_cpu, "a result's CPU is missing or out of range");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_four_threads(mode: Mode, times: &[f64], one_thread: Option<&[f64]>) -> Row {
        Row { threads: 4, times: times.into(), ..Row::default() }.summed_up(mode, 100.0, one_thread)
    }

    #[test]
    fn a_row_has_the_score_the_speed_up_and_the_efficiency() {
        let row = on_four_threads(Mode::Sweep, &[2.0, 2.5, 4.0], Some(&[8.0, 8.0, 8.0]));
        assert_eq!((row.median, row.spread, row.score), (2.5, 0.2, 40.0));
        assert_eq!((row.speedup, row.speedup_interval), (Some(3.2), Some([2.0, 4.0])));
        assert_eq!((row.efficiency, row.efficiency_interval), (Some(0.8), Some([0.5, 1.0])));
    }

    #[test]
    fn a_rate_counts_the_work_of_every_thread() {
        let row = on_four_threads(Mode::Rate, &[10.0], Some(&[8.0]));
        assert_eq!((row.median, row.score), (10.0, 40.0));
        assert_eq!((row.speedup, row.efficiency), (Some(3.2), Some(0.8)));
    }

    #[test]
    fn without_one_thread_there_are_only_times_and_scores() {
        let row = on_four_threads(Mode::Sweep, &[2.0], None);
        assert_eq!((row.score, row.speedup, row.efficiency), (50.0, None, None));
    }
}
