//! What a benchmark's figures come to, in words.

use itertools::{Itertools, chain};
use queens::Method;

use super::summary::percent;
use crate::bench::measure::{MachineFacts, Mode, PinOrder, Ratio, Report, Row, for_any_machine};
use crate::terminal::human;

/// Scaling has fallen off when the efficiency is below this beyond doubt.
const GOOD_EFFICIENCY: f64 = 0.9;

pub fn sentences(report: &Report) -> Vec<String> {
    let has_too_few_runs = report.results.iter().any(|row| row.times.len() < Ratio::FEWEST_RUNS);
    match report.mode {
        mode if mode.has_steps() && has_too_few_runs => {
            let why =
                format!("There is no verdict from fewer than {} runs a step.", Ratio::FEWEST_RUNS);
            Vec::from_iter((report.results.len() > 1).then_some(why))
        }
        Mode::Sweep | Mode::Rate => chain!(scaling(report), cause(report)).collect(),
        Mode::Units => chain!(scaling(report), cause(report), fastest(report)).collect(),
        Mode::PerCore => fast_and_slow_cores(&report.results).into_iter().collect(),
        Mode::Stress => throttling(&report.results).into_iter().collect(),
    }
}

fn is_poor(row: &Row) -> bool {
    row.efficiency_interval.is_some_and(|[_, high]| high < GOOD_EFFICIENCY)
}

/// The larger of the two losses at the last step that falls off, and what to try.
fn cause(report: &Report) -> Option<String> {
    let row = report.results.iter().rfind(|row| is_poor(row))?;
    let (threads, busy, slowdown) = (row.threads, row.busy?, row.slowdown?);
    let MachineFacts { usable_cores, physical_cores, .. } = report.machine;
    let spread = if report.pin_order == Some(PinOrder::Spread) { "" } else { "--pin=spread, or " };
    let threads_of = |cores| human::plural(cores, "thread");
    let is_idle = 1.0 / busy > slowdown;
    let (cause, advice) = match (is_idle, physical_cores) {
        (true, _) if threads > usable_cores => {
            ("more threads than cores", format!("at most {}", threads_of(usable_cores)))
        }
        (true, _) if report.mode.is_on_each_thread() => {
            ("waiting for a core", "an idle machine".into())
        }
        (true, _) => ("waiting for work or for a core", for_any_machine(&report.method).into()),
        (false, Some(cores)) if threads > cores => {
            ("hyperthreads that share a core", format!("--pin with {}", threads_of(cores)))
        }
        (false, _) if report.method == Method::Checkerboard.name() => {
            let advice = format!("{spread}--method backtrack to see the clock alone");
            ("the clock, the caches or memory", advice)
        }
        (false, _) => ("a lower clock or shared cores", format!("{spread}turbo switched off")),
    };
    let figure = match is_idle {
        true => format!("the threads were only {} busy", percent(busy)),
        false => format!("the same work took {slowdown:.2} times the CPU time"),
    };
    Some(format!("At {threads} threads the larger cause is {cause}: {figure}. Try {advice}."))
}

fn scaling(report: &Report) -> Option<String> {
    let last = report.results.last().filter(|row| row.threads > 1)?;
    let Some(poor) = report.results.iter().find(|row| is_poor(row)) else {
        let (threads, efficiency) = (last.threads, last.efficiency?);
        let verdict =
            if efficiency < GOOD_EFFICIENCY { "is unclear within the noise" } else { "holds" };
        let share = percent(efficiency);
        return Some(format!(
            "Scaling {verdict} up to {threads} threads, with an efficiency of {share}."
        ));
    };
    let (threads, share) = (poor.threads, percent(poor.efficiency?));
    let beyond = |cores, noun| (threads > cores).then(|| human::plural(cores, noun));
    let physical = report.machine.physical_cores.and_then(|cores| beyond(cores, "physical core"));
    let passed = beyond(report.machine.usable_cores, "usable core").or(physical);
    let why = passed.map_or(String::new(), |cores| format!(", beyond the {cores}"));
    Some(format!("Scaling falls off at {threads} threads{why}: the efficiency there is {share}."))
}

fn fastest(report: &Report) -> Option<String> {
    let (_, &Row { threads, .. }) = slowest_and_fastest(&report.results)?;
    let on = human::plural(threads, "thread");
    Some(format!("It counts fastest on {on}: give `queens count` -t {threads}."))
}

fn slowest_and_fastest(rows: &[Row]) -> Option<(&Row, &Row)> {
    let extremes = rows.iter().minmax_by(|a, b| a.score.total_cmp(&b.score));
    extremes.into_option().filter(|_| rows.len() > 1)
}

fn fast_and_slow_cores(rows: &[Row]) -> Option<String> {
    let (slowest, fastest) = slowest_and_fastest(rows)?;
    let ratio = Ratio::of(&slowest.times, &fastest.times);
    let (fast, slow, noise) = (fastest.cpu?, slowest.cpu?, noise_verdict(ratio));
    Some(format!("CPU {fast} is {:.2} times as fast as CPU {slow}, {noise}.", ratio.value))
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
    let (share, noise) = (percent(ratio.value), noise_verdict(ratio));
    Some(format!("The last quarter ran at {share} of the first one's throughput, {noise}."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::{sweep, sweep_with_core_times};

    #[test]
    fn the_sentence_names_the_first_step_that_falls_off() {
        let sentence = |steps| scaling(&sweep(steps));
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

    #[test]
    fn the_last_sentence_names_the_larger_cause() {
        let cause = |last| cause(&sweep_with_core_times(&[(1, 128.0, 128.0), last]));
        assert_eq!(cause((128, 1.0, 128.0)), None);
        assert_eq!(
            cause((256, 0.8, 200.0)).unwrap(),
            "At 256 threads the larger cause is hyperthreads that share a core: the same work took 1.56 times \
             the CPU time. Try --pin with 128 threads."
        );
        let waiting = "waiting for work or for a core: the threads were only 55% busy. Try `queens bench --rate`";
        for (last, words) in [
            ((128, 2.0, 140.0), waiting),
            ((128, 1.5, 180.0), "a lower clock"),
            ((512, 0.8, 200.0), "more threads than cores"),
        ] {
            assert!(cause(last).unwrap().contains(words), "{words}");
        }
    }
}
