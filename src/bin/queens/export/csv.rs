//! The CSV export: one row for each result, with the same columns in every mode.

use crate::scaling::Report;
use anyhow::Result;
use serde::Serialize;

#[derive(Serialize)]
struct Record<'a> {
    label: Option<String>,
    mode: &'a str,
    n: usize,
    method: &'a str,
    workload_version: u32,
    simd: &'a str,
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
}

pub fn report(report: &Report) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for row in &report.results {
        csv.serialize(Record {
            label: report.label.as_deref().map(inert),
            mode: report.mode.name(),
            n: report.n,
            method: &report.method,
            workload_version: report.workload_version,
            simd: &report.simd,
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
        })?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// A leading apostrophe keeps a spreadsheet from reading text as a formula.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
