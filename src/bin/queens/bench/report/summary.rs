//! The page for one benchmark.

use crate::bench::measure::{MachineFacts, Mode, PinOrder, Report, Row};

use super::page::{Block, Page};
use super::verdict;
use crate::terminal::{Column, Table, human};

const BAR_WIDTH: usize = 20;

impl From<&Report> for Page {
    fn from(report: &Report) -> Self {
        let machine = &report.machine;
        let runs = report.results.iter().map(|row| row.times.len()).min();
        let facts = [
            ("label", report.label.clone()),
            ("CPU", machine.cpu.clone()),
            ("cores", Some(cores(machine))),
            ("layout", layout(machine)),
            ("workload", Some(workload(report))),
            ("runs on", Some(runs_on(report))),
            ("runs", runs.filter(|_| report.mode != Mode::Stress).map(|it| format!("{it} a step"))),
            ("program", Some(program(machine))),
            ("kernel", machine.kernel.clone()),
            ("date", report.date.clone()),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        Self(vec![
            Block::Facts(facts.collect()),
            Block::Table(table(report)),
            Block::Sentences(verdict::sentences(report)),
            Block::Warnings(caveats(report)),
        ])
    }
}

pub fn workload(report: &Report) -> String {
    let each = match report.mode {
        Mode::Rate => ", on each thread".into(),
        Mode::Units => format!(", {} on each thread", human::plural(report.units.len(), "unit")),
        _ => String::new(),
    };
    let Report { n, method, workload_version, .. } = report;
    format!("n = {n} by the {method} method, version {workload_version}{each}")
}

pub fn runs_on(report: &Report) -> String {
    let pinned = match (report.pinned, report.pin_order) {
        (true, Some(PinOrder::Spread)) => ", pinned and spread",
        (true, _) => ", pinned",
        (false, _) => "",
    };
    format!("{}{pinned}", report.simd)
}

/// The warnings, with one for a benchmark that did not finish.
pub fn caveats(report: &Report) -> Vec<String> {
    let cut_short = (!report.complete).then(|| "the benchmark was cut short".to_owned());
    report.warnings.iter().cloned().chain(cut_short).collect()
}

fn layout(machine: &MachineFacts) -> Option<String> {
    let parts = [
        (machine.sockets, "socket"),
        (machine.numa_nodes, "NUMA node"),
        (machine.last_level_caches, "last-level cache"),
    ];
    let known = parts.iter().filter_map(|&(count, noun)| Some(human::plural(count?, noun)));
    known.reduce(|all, next| format!("{all}, {next}"))
}

pub fn cores(machine: &MachineFacts) -> String {
    let &MachineFacts { physical_cores, logical_cores, affinity_cores, usable_cores, .. } = machine;
    let affinity = affinity_cores.filter(|&it| logical_cores.is_some_and(|all| it < all));
    let quota = Some(usable_cores).filter(|&it| affinity_cores.is_none_or(|allowed| it < allowed));
    let parts = [
        physical_cores.map(|count| format!("{count} physical")),
        logical_cores.map(|count| format!("{count} logical")),
        affinity.map(|count| format!("affinity limited to {count}")),
        quota.map(|count| format!("{count} usable")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn program(machine: &MachineFacts) -> String {
    let MachineFacts { compiler, os, arch, .. } = machine;
    let compiler = compiler.as_ref().map_or(String::new(), |compiler| format!(", {compiler}"));
    format!("queens {} on {os} {arch}{compiler}", machine.build())
}

pub fn score(score: f64) -> String {
    human::scaled(score) + "/s"
}

fn table(report: &Report) -> Table {
    let rows = || report.results.iter();
    let has_speedup = rows().any(|row| row.speedup.is_some());
    let best_score = rows().map(|row| row.score).fold(0.0, f64::max);
    let first = match report.mode {
        Mode::Sweep | Mode::Rate | Mode::Units => "threads",
        Mode::PerCore => "CPU",
        Mode::Stress => "after",
    };
    let step = |row: &Row| row.cpu.unwrap_or(row.threads);
    let interval = |[low, high]: [f64; 2]| format!("{:.0}-{}", 100.0 * low, percent(high));
    let columns: [Column<Row>; _] = [
        (first, &|row| Some(row.elapsed.map_or(step(row).to_string(), human::time))),
        ("median", &|row| Some(human::time(row.median))),
        ("spread", &|row| (row.times.len() > 1).then(|| format!("±{:.1}%", 100.0 * row.spread))),
        ("score", &|row| Some(score(row.score))),
        ("speed-up", &|row| Some(format!("{:.2}", row.speedup?))),
        ("efficiency", &|row| row.efficiency.map(percent)),
        ("interval", &|row| row.efficiency_interval.map(interval)),
        ("busy", &|row| row.busy.map(percent)),
        ("slowdown", &|row| Some(format!("{:.2}", row.slowdown?))),
        ("", &|row| (!has_speedup).then(|| bar(row.score / best_score))),
    ];
    Table::of(&report.results, &columns, "")
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn bar(share: f64) -> String {
    let filled = ((share * BAR_WIDTH as f64).round() as usize).min(BAR_WIDTH);
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::sweep;

    #[test]
    fn the_table_fits_eighty_columns_for_long_counts_on_many_threads() {
        let text = table(&sweep(&[(1, 6000.0), (256, 23.0), (4096, 20.0)])).to_text();
        assert!(text.contains("slowdown"), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
}
