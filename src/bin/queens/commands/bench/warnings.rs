//! What spoils a benchmark's figures.

use crate::scaling::Report;

use crate::terminal::human;

const WIDE_SPREAD: f64 = 0.05;
const MUCH_LOAD: f64 = 0.05;

/// With fewer units or fewer seconds than this, threads wait for each other for much of a count.
const UNITS_PER_THREAD: u64 = 8;
const SHORT_COUNT: f64 = 0.002;

/// `units` is the number of them in one count.
pub fn all(report: &Report, units: u64, foreign_load: Option<f64>) -> Vec<String> {
    let (machine, rows) = (&report.machine, || report.results.iter());
    let threads = rows().map(|row| row.threads).max().unwrap_or(1);
    let spread = rows().map(|row| row.spread).fold(0.0, f64::max);
    let too_small = threads > 1
        && (units < UNITS_PER_THREAD * threads as u64
            || rows().any(|row| row.median < SHORT_COUNT));
    let warnings = [
        too_small.then(|| {
            let larger = (report.n + 2).clamp(17, queens::MAX_N);
            format!("n = {} is too small to keep {threads} threads busy: try a larger N, such as {larger}", report.n)
        }),
        (threads > machine.usable_cores).then(|| {
            format!("{threads} threads are more than the {} that this process may use", human::plural(machine.usable_cores, "core"))
        }),
        foreign_load.filter(|&share| share > MUCH_LOAD).map(|share| format!("other load took {:.0}% of the CPUs' time", 100.0 * share)),
        (spread > WIDE_SPREAD).then(|| format!("the times have a wide spread, up to {:.0}%: the machine was not steady", 100.0 * spread)),
        machine.governor.as_ref().filter(|name| matches!(name.as_str(), "powersave" | "conservative")).map(|name| {
            format!("the CPU frequency governor is `{name}`, which may hold the clock down: try `performance`")
        }),
        machine.debug_build.then(|| "this is a debug build: use `cargo build --release`".into()),
    ];
    warnings.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::made_up_sweep;

    #[test]
    fn a_clean_run_has_no_warning() {
        assert_eq!(all(&made_up_sweep(&[(1, 8.0), (2, 4.0)]), 100, Some(0.01)), [""; 0]);
    }

    #[test]
    fn each_spoiler_has_its_warning() {
        let mut report = made_up_sweep(&[(1, 8.0), (512, 4.0)]);
        report.results[0].spread = 0.2;
        (report.machine.governor, report.machine.debug_build) = (Some("powersave".into()), true);
        let warnings = all(&report, 100, Some(0.5));
        let expected = [
            "such as 19",
            "more than the 256 cores",
            "other load took 50%",
            "up to 20%",
            "powersave",
            "debug build",
        ];
        assert_eq!(warnings.len(), expected.len());
        assert!(
            warnings.iter().zip(expected).all(|(warning, words)| warning.contains(words)),
            "{warnings:?}"
        );
    }
}
