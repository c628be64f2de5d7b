//! The CSV exports. A benchmark has one row for each result.

use crate::bench::measure::Report;
use anyhow::Result;
use serde::Serialize;

use super::comparison::Comparison;
use super::summary;
use crate::terminal::printable;

#[derive(Serialize)]
struct Record<'a> {
    label: Option<String>,
    mode: &'a str,
    n: usize,
    method: String,
    workload_version: u32,
    simd: String,
    pinned: bool,
    threads: usize,
    cpu: Option<usize>,
    elapsed: Option<f64>,
    runs: usize,
    median: f64,
    spread: f64,
    score: f64,
    speedup: Option<f64>,
    speedup_low: Option<f64>,
    speedup_high: Option<f64>,
    efficiency: Option<f64>,
    efficiency_low: Option<f64>,
    efficiency_high: Option<f64>,
    busy: Option<f64>,
    slowdown: Option<f64>,
    cpu_model: Option<String>,
    warnings: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    units: Option<usize>,
}

pub fn report(report: &Report) -> Result<String> {
    table(report.results.iter().map(|row| Record {
        label: report.label.as_deref().map(inert),
        mode: report.mode.name(),
        n: report.n,
        method: inert(&report.method),
        workload_version: report.workload_version,
        simd: inert(&report.simd),
        pinned: report.pinned,
        threads: row.threads,
        cpu: row.cpu,
        elapsed: row.elapsed,
        runs: row.times.len(),
        median: row.median,
        spread: row.spread,
        score: row.score,
        speedup: row.speedup,
        speedup_low: row.speedup_interval.map(|[low, _]| low),
        speedup_high: row.speedup_interval.map(|[_, high]| high),
        efficiency: row.efficiency,
        efficiency_low: row.efficiency_interval.map(|[low, _]| low),
        efficiency_high: row.efficiency_interval.map(|[_, high]| high),
        busy: row.busy,
        slowdown: row.slowdown,
        cpu_model: report.machine.cpu.as_deref().map(inert),
        warnings: inert(&summary::caveats(report).join("; ")),
        units: Some(report.units.len()).filter(|&units| units > 0),
    }))
}

#[derive(Serialize)]
struct Rank {
    rank: usize,
    name: String,
    cpu_model: Option<String>,
    simd: String,
    best_score: f64,
    best_threads: usize,
    one_thread_score: Option<f64>,
    efficiency: Option<f64>,
    warnings: String,
    core_efficiency: Option<f64>,
    hyperthread_gain: Option<f64>,
}

/// One row for each machine, the best first.
pub fn ranking(comparison: &Comparison) -> Result<String> {
    table((1..).zip(comparison.ranking()).map(|(rank, placing)| {
        let report = &placing.entrant.report;
        Rank {
            rank,
            name: inert(report.label.as_ref().unwrap_or(&placing.entrant.file)),
            cpu_model: report.machine.cpu.as_deref().map(inert),
            simd: inert(&report.simd),
            best_score: placing.best,
            best_threads: placing.threads,
            one_thread_score: placing.one_thread,
            efficiency: placing.efficiency(),
            core_efficiency: placing.core_efficiency(),
            hyperthread_gain: placing.hyperthread_gain(),
            warnings: inert(&summary::caveats(report).join("; ")),
        }
    }))
}

fn table(mut rows: impl Iterator<Item = impl Serialize>) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.try_for_each(|row| csv.serialize(row))?;
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// A leading apostrophe keeps a spreadsheet from reading text as a formula.
fn inert(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
