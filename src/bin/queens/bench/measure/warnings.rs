//! What spoils a benchmark's figures.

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

/// `units` is the number of them in one count.
pub fn all(report: &Report, units: u64, size_up: SizeUp, foreign_load: Option<f64>) -> Vec<String> {
    let (machine, rows) = (&report.machine, || report.results.iter());
    let threads = rows().map(|row| row.threads).max().unwrap_or(1);
    let spread = rows().map(|row| row.spread).fold(0.0, f64::max);
    let shortest = rows().map(|row| row.median).fold(f64::INFINITY, f64::min);
    let would_do =
        |units, seconds| units >= UNITS_PER_THREAD * threads as u64 && seconds >= SHORT_COUNT;
    let too_small = threads > 1 && report.mode != Mode::Rate && !would_do(units, shortest);
    let warnings = [
        too_small.then(|| {
            // Twice the time allows for the error of an estimate.
            let suits = |&n: &usize| {
                size_up(n).is_some_and(|(units, core)| would_do(units, core / (2 * threads) as f64))
            };
            let larger = (report.n + 1..=queens::MAX_N).find(suits).map(|n| format!("N = {n}"));
            let rate = (report.mode == Mode::Sweep).then(|| "--rate".to_owned());
            let advice: Vec<String> = larger.into_iter().chain(rate).collect();
            let advice =
                if advice.is_empty() { "fewer threads".into() } else { advice.join(", or ") };
            format!("n = {} is too small to keep {threads} threads busy: use {advice}", report.n)
        }),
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
