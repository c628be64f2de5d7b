//! What spoils a benchmark's figures.

use itertools::chain;
use queens::{Method, Subject};

use super::machine::MachineFacts;
use super::results::{Mode, Row};
use crate::terminal::human::{self, hedged, plural};

const WIDE_SPREAD: f64 = 0.05;
const MUCH_LOAD: f64 = 0.05;

/// With fewer units or fewer seconds than this, threads wait for each other for much of a count.
const UNITS_PER_THREAD: u64 = 8;
const SHORT_COUNT: f64 = 0.05;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Warning {
    #[error("this will take {}: for a quicker one, use {advice}", hedged("about", *seconds))]
    TooLong { seconds: f64, advice: String },
    #[error("memory is short: the sweep ends at {}, and not at {cores}", plural(*fitting, "thread"))]
    MemoryIsShort { fitting: usize, cores: usize },
    #[error("n = {n} is too small to keep {threads} threads busy: use {advice}")]
    TooSmall { n: usize, threads: usize, advice: &'static str },
    #[error("{threads} threads are more than the {} that this process may use", plural(*cores, "core"))]
    TooManyThreads { threads: usize, cores: usize },
    #[error("the CPU {what} is `{name}`, which may hold the clock down: try `performance`")]
    PowerSaving { what: &'static str, name: String },
    #[error("this is a debug build: use `cargo build --release`")]
    DebugBuild,
    #[error("other load took {:.0}% of the CPUs' time", 100.0 * .0)]
    OtherLoad(f64),
    #[error("the times have a wide spread, up to {:.0}%: the machine was not steady", 100.0 * .0)]
    WideSpread(f64),
    #[error(
        "the process stood still for {} in {}, as by sleep or SIGSTOP: {consequence}",
        human::time(time.as_secs_f64()),
        plural(*pauses, "pause")
    )]
    Paused { time: std::time::Duration, pauses: usize, consequence: &'static str },
}

/// The benchmark that keeps any number of threads busy. It is the same for all machines, since scores
/// for different N do not compare.
pub fn for_any_machine(method: &str) -> &'static str {
    match method == Method::Checkerboard.name() {
        true => "`queens bench 26 --units 1`",
        false => "`queens bench --rate`",
    }
}

impl Warning {
    /// For a benchmark that is expected to take so many `seconds`, if that is over an hour.
    pub fn of_length(mode: Mode, subject: &Subject, seconds: f64) -> Option<Self> {
        let advice = match (mode, subject.method()) {
            (Mode::Units, _) => "fewer units or steps, or a smaller N".into(),
            (Mode::Sweep | Mode::Rate, Method::Checkerboard) => {
                format!("`queens bench {} --units 1`", subject.n())
            }
            _ => "a smaller N, such as 17, or fewer --runs".into(),
        };
        (seconds > 3600.0).then_some(Self::TooLong { seconds, advice })
    }

    /// For a count whose `size` is so many units and core seconds, if the `threads` have too little to share.
    pub fn of_size(
        mode: Mode,
        subject: &Subject,
        threads: usize,
        size: (u64, f64),
    ) -> Option<Self> {
        let (units, seconds) = size;
        let is_enough =
            units >= UNITS_PER_THREAD * threads as u64 && seconds >= SHORT_COUNT * threads as f64;
        let advice = match mode {
            _ if is_enough || threads == 1 || mode.is_on_each_thread() => return None,
            Mode::Stress => "a larger N",
            _ => for_any_machine(subject.method().name()),
        };
        Some(Self::TooSmall { n: subject.n(), threads, advice })
    }

    pub fn of_machine(
        machine: &MachineFacts,
        threads: usize,
    ) -> impl Iterator<Item = Self> + use<> {
        // In active mode these drivers call their ordinary policy `powersave`, and the preference decides.
        let (what, setting, savers) = match machine.frequency_driver.as_deref() {
            Some("intel_pstate" | "amd-pstate-epp" | "amd_pstate_epp") => {
                ("energy preference", &machine.energy_preference, ["power", "balance_power"])
            }
            _ => ("frequency governor", &machine.governor, ["powersave", "conservative"]),
        };
        let (saver, cores) =
            (setting.clone().filter(|name| savers.contains(&&**name)), machine.usable_cores);
        chain!(
            (threads > cores).then_some(Self::TooManyThreads { threads, cores }),
            saver.map(|name| Self::PowerSaving { what, name }),
            machine.debug_build.then_some(Self::DebugBuild),
        )
    }

    pub fn of_timings(rows: &[Row], other_load: Option<f64>) -> impl Iterator<Item = Self> + use<> {
        let spread = rows.iter().map(|row| row.spread).fold(0.0, f64::max);
        let load = other_load.filter(|&share| share > MUCH_LOAD).map(Self::OtherLoad);
        chain!(load, (spread > WIDE_SPREAD).then_some(Self::WideSpread(spread)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::{Place, sweep, sys_tree};
    use crate::bench::measure::sysfs::Sysfs;

    fn subject(n: usize, method: Method) -> Subject {
        queens::Counter::new(n).method(method).subject().unwrap()
    }

    #[test]
    fn too_small_a_count_gets_the_same_advice_on_any_machine() {
        let warning = |mode, method, threads, units| {
            let warning = Warning::of_size(mode, &subject(17, method), threads, (units, 3.0));
            warning.map_or(String::new(), |it| it.to_string())
        };
        assert_eq!(warning(Mode::Sweep, Method::Backtrack, 2, 100), "");
        for threads in [128, 1024] {
            let expected = format!(
                "n = 17 is too small to keep {threads} threads busy: use `queens bench --rate`"
            );
            assert_eq!(warning(Mode::Sweep, Method::Backtrack, threads, 20_000), expected);
        }
        assert!(warning(Mode::Sweep, Method::Checkerboard, 32, 161).contains("26 --units 1"));
        for mode in [Mode::Rate, Mode::Units] {
            assert_eq!(warning(mode, Method::Backtrack, 999, 9), "");
        }
    }

    #[test]
    fn a_count_of_hours_is_told_to_time_units() {
        let of =
            |seconds| Warning::of_length(Mode::Sweep, &subject(20, Method::Checkerboard), seconds);
        assert!(of(4000.0).unwrap().to_string().contains("`queens bench 20 --units 1`"));
        assert_eq!(of(3000.0), None);
    }

    #[test]
    fn each_spoiler_has_its_warning_and_a_clean_run_has_none() {
        let mut report = sweep(&[(1, 8.0), (2, 4.0)]);
        let all = |report: &crate::bench::measure::Report, threads, load| {
            let warnings = Warning::of_machine(&report.machine, threads);
            let warnings = warnings.chain(Warning::of_timings(&report.results, Some(load)));
            warnings.map(|it| it.to_string()).collect::<Vec<_>>()
        };
        assert_eq!(all(&report, 2, 0.01), [""; 0]);
        report.results[0].spread = 0.2;
        (report.machine.governor, report.machine.debug_build) = (Some("powersave".into()), true);
        let warnings = all(&report, 512, 0.5);
        let expected = ["the 256 cores", "powersave", "debug build", "load took 50%", "up to 20%"];
        for (warning, words) in itertools::zip_eq(warnings, expected) {
            assert!(warning.contains(words), "{warning}");
        }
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
            let machine = MachineFacts::from_sysfs(&Sysfs(tree.path().into()), &[0]);
            match Warning::of_machine(&machine, 1).next() {
                Some(Warning::PowerSaving { name, .. }) => name,
                _ => String::new(),
            }
        };
        assert_eq!(blamed("intel_pstate", "balance_performance"), "");
        assert_eq!(blamed("amd-pstate-epp", "performance"), "");
        assert_eq!(blamed("amd-pstate-epp", "power"), "power");
        assert_eq!(blamed("amd-pstate", ""), "powersave");
    }
}
