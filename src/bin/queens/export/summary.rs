//! The page for one benchmark.

use crate::scaling::{Machine, Mode, Ratio, Report, Row};

use super::Page;
use crate::terminal::{Table, human};

/// Scaling has fallen off when the efficiency is below this beyond doubt.
const GOOD_EFFICIENCY: f64 = 0.9;

const BAR_WIDTH: usize = 20;

impl From<&Report> for Page {
    fn from(report: &Report) -> Self {
        let machine = &report.machine;
        let runs = report.results.iter().map(|row| row.times.len());
        let facts = [
            ("label", report.label.clone()),
            ("CPU", machine.cpu.clone()),
            ("cores", Some(cores(machine))),
            ("workload", Some(workload(report))),
            (
                "runs on",
                Some(format!("{}{}", report.simd, if report.pinned { ", pinned" } else { "" })),
            ),
            (
                "runs",
                runs.min()
                    .filter(|_| report.mode != Mode::Stress)
                    .map(|runs| format!("{runs} a step")),
            ),
            ("program", Some(program(machine))),
        ];
        let sentence = match report.mode {
            Mode::Sweep => scaling(report),
            Mode::PerCore => fast_and_slow_cores(&report.results),
            Mode::Stress => throttling(&report.results),
        };
        Self {
            facts: facts
                .into_iter()
                .filter_map(|(name, value)| Some((name.into(), value?)))
                .collect(),
            table: table(report),
            sentences: sentence.into_iter().collect(),
            warnings: report.warnings.clone(),
        }
    }
}

pub fn workload(report: &Report) -> String {
    format!("n = {} by the {} method, version {}", report.n, report.method, report.workload_version)
}

pub fn cores(machine: &Machine) -> String {
    let affinity = machine
        .affinity_cores
        .filter(|&allowed| machine.logical_cores.is_some_and(|all| allowed < all));
    let quota = Some(machine.usable_cores)
        .filter(|&usable| machine.affinity_cores.is_none_or(|allowed| usable < allowed));
    let parts = [
        machine.physical_cores.map(|count| format!("{count} physical")),
        machine.logical_cores.map(|count| format!("{count} logical")),
        affinity.map(|count| format!("affinity limited to {count}")),
        quota.map(|count| format!("{count} usable")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn program(Machine { version, compiler, os, arch, .. }: &Machine) -> String {
    let compiler = compiler.as_ref().map_or(String::new(), |compiler| format!(", {compiler}"));
    format!("queens {version} on {os} {arch}{compiler}")
}

pub fn score(score: f64) -> String {
    human::scaled(score) + "/s"
}

fn table(report: &Report) -> Table {
    let has_speedup = report.results.iter().any(|row| row.speedup.is_some());
    let best_score = report.results.iter().map(|row| row.score).fold(0.0, f64::max);
    let first = match report.mode {
        Mode::Sweep => "threads",
        Mode::PerCore => "CPU",
        Mode::Stress => "after",
    };
    let scaling_columns =
        if has_speedup { &["speed-up", "interval", "efficiency", "interval"][..] } else { &[] };
    let header = [first, "median", "spread", "score"]
        .into_iter()
        .chain(scaling_columns.iter().copied())
        .chain([""]);
    let cells = |row: &Row| {
        let first =
            row.elapsed.map_or_else(|| row.cpu.unwrap_or(row.threads).to_string(), human::time);
        let mut cells = vec![
            first,
            human::time(row.median),
            format!("±{:.1}%", 100.0 * row.spread),
            score(row.score),
        ];
        if let Some((speedup, efficiency)) = row.speedup.zip(row.efficiency) {
            cells.extend([
                format!("{speedup:.2}"),
                row.speedup_interval
                    .map_or(String::new(), |[low, high]| format!("{low:.2}-{high:.2}")),
                format!("{:.0}%", 100.0 * efficiency),
                row.efficiency_interval.map_or(String::new(), |[low, high]| {
                    format!("{:.0}-{:.0}%", 100.0 * low, 100.0 * high)
                }),
            ]);
        }
        cells.push(bar(row.efficiency.unwrap_or(row.score / best_score)));
        cells
    };
    Table {
        header: header.map(String::from).collect(),
        rows: report.results.iter().map(cells).collect(),
    }
}

fn bar(share: f64) -> String {
    let filled = ((share * BAR_WIDTH as f64).round() as usize).min(BAR_WIDTH);
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}

fn scaling(report: &Report) -> Option<String> {
    let last = report.results.last().filter(|row| row.threads > 1)?;
    let at_best = |row: &Row| row.efficiency_interval.map(|[_, high]| high).or(row.efficiency);
    let Some(poor) =
        report.results.iter().find(|row| at_best(row).is_some_and(|best| best < GOOD_EFFICIENCY))
    else {
        let (threads, efficiency) = (last.threads, last.efficiency?);
        let verdict =
            if efficiency < GOOD_EFFICIENCY { "is unclear within the noise" } else { "holds" };
        return Some(format!(
            "Scaling {verdict} up to {threads} threads, with an efficiency of {:.0}%.",
            100.0 * efficiency
        ));
    };
    let Machine { usable_cores, physical_cores, .. } = report.machine;
    let why = match physical_cores {
        _ if poor.threads > usable_cores => {
            format!(", beyond the {}", human::plural(usable_cores, "usable core"))
        }
        Some(cores) if poor.threads > cores => {
            format!(", beyond the {}", human::plural(cores, "physical core"))
        }
        _ => String::new(),
    };
    Some(format!(
        "Scaling falls off at {} threads{why}: the efficiency there is {:.0}%.",
        poor.threads,
        100.0 * poor.efficiency?
    ))
}

fn fast_and_slow_cores(rows: &[Row]) -> Option<String> {
    let by_score = |a: &&Row, b: &&Row| a.score.total_cmp(&b.score);
    let (fastest, slowest) =
        (rows.iter().max_by(by_score)?, rows.iter().min_by(by_score).filter(|_| rows.len() > 1)?);
    let ratio = Ratio::of(&slowest.times, &fastest.times);
    Some(format!(
        "CPU {} is {:.2} times as fast as CPU {}, {}.",
        fastest.cpu?,
        ratio.value,
        slowest.cpu?,
        noise_verdict(ratio)
    ))
}

pub fn noise_verdict(ratio: Ratio) -> &'static str {
    match ratio.exceeds_noise() {
        Some(true) => "which exceeds the noise",
        Some(false) => "which is within the noise",
        None => "from too few runs to judge the noise",
    }
}

fn throttling(rows: &[Row]) -> Option<String> {
    let quarter = rows.len().div_ceil(4);
    let times = |rows: &[Row]| rows.iter().flat_map(|row| row.times.clone()).collect::<Vec<_>>();
    let ratio = (rows.len() > 1)
        .then(|| Ratio::of(&times(&rows[..quarter]), &times(&rows[rows.len() - quarter..])))?;
    Some(format!(
        "The last quarter ran at {:.0}% of the first one's throughput, {}.",
        100.0 * ratio.value,
        noise_verdict(ratio)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::made_up_sweep;

    #[test]
    fn the_sentence_names_the_first_step_that_falls_off() {
        let sentence = |steps| scaling(&made_up_sweep(steps));
        assert_eq!(
            sentence(&[(1, 128.0), (128, 1.05), (256, 0.8)]).unwrap(),
            "Scaling falls off at 256 threads, beyond the 128 physical cores: the efficiency there is 62%."
        );
        assert_eq!(
            sentence(&[(1, 8.0), (2, 4.0), (4, 4.0), (8, 4.0)]).unwrap(),
            "Scaling falls off at 4 threads: the efficiency there is 50%."
        );
        assert_eq!(
            sentence(&[(1, 8.0), (2, 4.0)]).unwrap(),
            "Scaling holds up to 2 threads, with an efficiency of 100%."
        );
        assert_eq!(sentence(&[(2, 8.0), (4, 8.0)]), None);
    }
}
