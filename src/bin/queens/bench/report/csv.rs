//! The CSV exports.

use anyhow::Result;
use serde_json::json;

use super::comparison::{Comparison, Entrant};
use super::summary::caveats;
use crate::bench::measure::{Report, Row};
use crate::reports::csv::table;

/// One row for each result.
pub fn report(report: &Report) -> Result<String> {
    let fields = |row: &Row| {
        let mut fields = json!({
            "label": report.label,
            "mode": report.mode,
            "n": report.n,
            "method": report.method,
            "workload_version": report.workload_version,
            "simd": report.simd,
            "pinned": report.pinned,
            "threads": row.threads,
            "cpu": row.cpu,
            "elapsed": row.elapsed,
            "runs": row.times.len(),
            "median": row.median,
            "spread": row.spread,
            "score": row.score,
            "speedup": row.speedup,
            "speedup_low": row.speedup_interval.map(|[low, _]| low),
            "speedup_high": row.speedup_interval.map(|[_, high]| high),
            "efficiency": row.efficiency,
            "efficiency_low": row.efficiency_interval.map(|[low, _]| low),
            "efficiency_high": row.efficiency_interval.map(|[_, high]| high),
            "busy": row.busy,
            "slowdown": row.slowdown,
            "cpu_model": report.machine.cpu,
            "warnings": caveats(report).join("; "),
        });
        if !report.units.is_empty() {
            fields["units"] = report.units.len().into();
        }
        fields
    };
    table(report.results.iter().map(fields), true)
}

/// One row for each machine, the best first.
pub fn ranking(comparison: &Comparison) -> Result<String> {
    let fields = |(rank, entrant @ Entrant { report, .. }): (usize, &Entrant)| {
        json!({
            "rank": rank,
            "name": report.label.as_ref().unwrap_or(&entrant.file),
            "cpu_model": report.machine.cpu,
            "simd": report.simd,
            "best_score": entrant.best_score(),
            "best_threads": entrant.best_threads(),
            "one_thread_score": entrant.one_thread(),
            "efficiency": entrant.efficiency(entrant.best_score(), entrant.best_threads()),
            "warnings": caveats(report).join("; "),
            "core_efficiency": entrant.core_efficiency(),
            "hyperthread_gain": entrant.hyperthread_gain(),
        })
    };
    table((1..).zip(comparison.ranking()).map(fields), true)
}
