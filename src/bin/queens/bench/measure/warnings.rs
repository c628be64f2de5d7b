//! What spoils a benchmark's figures.

use queens::{Method, Subject};

use super::machine::Machine;
use super::results::{Mode, Report};
use crate::terminal::human;

const WIDE_SPREAD: f64 = 0.05;
const MUCH_LOAD: f64 = 0.05;

/// With fewer units or fewer seconds than this, threads wait for each other for much of a count.
const UNITS_PER_THREAD: u64 = 8;
const SHORT_COUNT: f64 = 0.05;

/// The number of units and the core seconds of a count of some size, if those can be found.
pub type SizeUp<'a> = &'a dyn Fn(usize) -> Option<(u64, f64)>;

fn would_do(threads: usize, units: u64, seconds: f64) -> bool {
    units >= UNITS_PER_THREAD * threads as u64 && seconds >= SHORT_COUNT
}

/// The one warning that needs no timing, and so can come before the start.
pub fn too_few_units(
    mode: Mode,
    subject: &Subject,
    threads: usize,
    units: u64,
    size_up: SizeUp,
) -> Option<String> {
    let has_too_few =
        threads > 1 && !mode.is_on_each_thread() && !would_do(threads, units, SHORT_COUNT);
    has_too_few.then(|| too_small(mode, subject.n(), subject.method().name(), threads, size_up))
}

fn too_small(mode: Mode, n: usize, method: &str, threads: usize, size_up: SizeUp) -> String {
    // Twice the time allows for the error of an estimate.
    let suits = |&n: &usize| {
        size_up(n)
            .is_some_and(|(units, core)| would_do(threads, units, core / (2 * threads) as f64))
    };
    let larger = (n + 1..=queens::MAX_N).find(suits);
    let advice = match (mode, larger) {
        // With enough units for a server, a whole count on one thread takes hours.
        (Mode::Sweep, Some(23..)) if method == Method::Checkerboard.name() => {
            "`queens bench 26 --units 1`".into()
        }
        (Mode::Sweep, Some(n)) => format!("N = {n}, or --rate"),
        (Mode::Sweep, None) => "--rate".into(),
        (_, Some(n)) => format!("N = {n}"),
        (_, None) => "fewer threads".into(),
    };
    format!("n = {n} is too small to keep {threads} threads busy: use {advice}")
}

/// The warning for a benchmark that is expected to take so many `seconds`, if that is over an hour.
pub fn too_long(mode: Mode, subject: &Subject, seconds: f64) -> Option<String> {
    let advice = match (mode, subject.method()) {
        (Mode::Units, _) => "fewer units or steps, or a smaller N".into(),
        (Mode::Sweep | Mode::Rate, Method::Checkerboard) => {
            format!("`queens bench {} --units 1`", subject.n())
        }
        _ => "a smaller N, such as 17, or fewer --runs".into(),
    };
    (seconds > 3600.0).then(|| {
        format!(
            "this will take {}: for a quicker one, use {advice}",
            human::hedged("about", seconds)
        )
    })
}

/// `units` is the number of them in one count.
pub fn all(report: &Report, units: u64, size_up: SizeUp, foreign_load: Option<f64>) -> Vec<String> {
    let (machine, rows) = (&report.machine, || report.results.iter());
    let threads = rows().map(|row| row.threads).max().unwrap_or(1);
    let spread = rows().map(|row| row.spread).fold(0.0, f64::max);
    let shortest = rows().map(|row| row.median).fold(f64::INFINITY, f64::min);
    let is_too_small =
        threads > 1 && !report.mode.is_on_each_thread() && !would_do(threads, units, shortest);
    let warnings = [
        is_too_small.then(|| too_small(report.mode, report.n, &report.method, threads, size_up)),
        (threads > machine.usable_cores).then(|| {
            format!(
                "{threads} threads are more than the {} that this process may use",
                human::plural(machine.usable_cores, "core")
            )
        }),
        foreign_load
            .filter(|&share| share > MUCH_LOAD)
            .map(|share| format!("other load took {:.0}% of the CPUs' time", 100.0 * share)),
        (spread > WIDE_SPREAD).then(|| {
            format!(
                "the times have a wide spread, up to {:.0}%: the machine was not steady",
                100.0 * spread
            )
        }),
        power_saving(machine),
        machine.debug_build.then(|| "this is a debug build: use `cargo build --release`".into()),
    ];
    warnings.into_iter().flatten().collect()
}

/// Whether two warnings name the same fault. Their advice rests on timings, and may differ.
pub fn are_alike(a: &str, b: &str) -> bool {
    a.split(':').next() == b.split(':').next()
}

fn power_saving(machine: &Machine) -> Option<String> {
    // In active mode these drivers call their ordinary policy `powersave`, and the preference decides.
    let (what, setting, savers) = match machine.frequency_driver.as_deref() {
        Some("intel_pstate" | "amd-pstate-epp" | "amd_pstate_epp") => {
            ("energy preference", &machine.energy_preference, ["power", "balance_power"])
        }
        _ => ("frequency governor", &machine.governor, ["powersave", "conservative"]),
    };
    let name = setting.as_deref().filter(|name| savers.contains(name))?;
    Some(format!("the CPU {what} is `{name}`, which may hold the clock down: try `performance`"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::{Place, sweep, sys_tree};
    use crate::bench::measure::sysfs::Sysfs;

    /// Q(17) takes 3 s, and each size seven times as long as the one before.
    const SIZE_UP: SizeUp = &|n| Some((20_000, 3.0 * 7f64.powi(n as i32 - 17)));

    #[test]
    fn a_clean_run_has_no_warning() {
        assert_eq!(all(&sweep(&[(1, 8.0), (2, 4.0)]), 100, SIZE_UP, Some(0.01)), [""; 0]);
    }

    #[test]
    fn too_small_a_count_names_a_size_that_would_do() {
        let mut report = sweep(&[(1, 3.0), (192, 0.016)]);
        let expected = "n = 17 is too small to keep 192 threads busy: use N = 18, or --rate";
        assert_eq!(all(&report, 20_000, SIZE_UP, None), [expected]);
        let few_units: SizeUp = &|n| Some((if n < 23 { 900 } else { 2400 }, 1e3));
        assert!(all(&sweep(&[(256, 1.0)]), 161, few_units, None)[0].contains("N = 23"));
        report.mode = Mode::Rate;
        assert_eq!(all(&report, 20_000, SIZE_UP, None), [""; 0]);
    }

    #[test]
    fn a_server_is_told_before_the_start_to_time_units() {
        let subject = queens::Counter::new(20).method(Method::Checkerboard).subject().unwrap();
        let few_units: SizeUp = &|n| Some((if n < 24 { 900 } else { 4665 }, 1e3));
        assert!(
            too_few_units(Mode::Sweep, &subject, 128, 161, few_units)
                .unwrap()
                .contains("--units 1")
        );
        assert_eq!(too_few_units(Mode::Units, &subject, 128, 161, few_units), None);
        assert!(
            too_long(Mode::Sweep, &subject, 4000.0)
                .unwrap()
                .contains("`queens bench 20 --units 1`")
        );
        assert_eq!(too_long(Mode::Sweep, &subject, 3000.0), None);
    }

    #[test]
    fn each_spoiler_has_its_warning() {
        let mut report = sweep(&[(1, 8.0), (512, 4.0)]);
        report.results[0].spread = 0.2;
        (report.machine.governor, report.machine.debug_build) = (Some("powersave".into()), true);
        let warnings = all(&report, 100, SIZE_UP, Some(0.5));
        let expected = [
            "N = 19",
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

    #[test]
    fn in_active_mode_the_energy_preference_decides() {
        let blamed = |driver, preference| {
            let files = [
                ("system/cpu/cpu0/cpufreq/scaling_governor", "powersave"),
                ("system/cpu/cpu0/cpufreq/scaling_driver", driver),
                ("system/cpu/cpu0/cpufreq/energy_performance_preference", preference),
            ];
            let tree = sys_tree(1, |_| Place::default(), &files);
            let warning = power_saving(&Machine::from_sysfs(&Sysfs::at(tree.path()), &[0]));
            warning.map_or(String::new(), |warning| warning.split('`').nth(1).unwrap().to_owned())
        };
        assert_eq!(blamed("intel_pstate", "balance_performance"), "");
        assert_eq!(blamed("amd-pstate-epp", "performance"), "");
        assert_eq!(blamed("amd-pstate-epp", "power"), "power");
        assert_eq!(blamed("amd-pstate", ""), "powersave");
    }
}
