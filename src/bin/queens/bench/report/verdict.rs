//! What a benchmark's figures come to, in words.

use queens::Method;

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
        Mode::Sweep | Mode::Rate => scaling(report).into_iter().chain(cause(report)).collect(),
        Mode::Units => {
            scaling(report).into_iter().chain(cause(report)).chain(fastest(report)).collect()
        }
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
    let idle = format!("the threads were only {:.0}% busy", 100.0 * busy);
    let slow = format!("the same work took {slowdown:.2} times the CPU time");
    let (figure, cause, advice) = match (1.0 / busy > slowdown, physical_cores) {
        (true, _) if threads > usable_cores => (
            idle,
            "more threads than cores",
            format!("at most {}", human::plural(usable_cores, "thread")),
        ),
        (true, _) if report.mode.is_on_each_thread() => {
            (idle, "waiting for a core", "an idle machine".into())
        }
        (true, _) => {
            (idle, "waiting for work or for a core", for_any_machine(&report.method).into())
        }
        (false, Some(cores)) if threads > cores => (
            slow,
            "hyperthreads that share a core",
            format!("--pin with {}", human::plural(cores, "thread")),
        ),
        (false, _) if report.method == Method::Checkerboard.name() => (
            slow,
            "the clock, the caches or memory",
            format!("{spread}--method backtrack to see the clock alone"),
        ),
        (false, _) => {
            (slow, "a lower clock or shared cores", format!("{spread}turbo switched off"))
        }
    };
    Some(format!("At {threads} threads the larger cause is {cause}: {figure}. Try {advice}."))
}

fn scaling(report: &Report) -> Option<String> {
    let last = report.results.last().filter(|row| row.threads > 1)?;
    let Some(poor) = report.results.iter().find(|row| is_poor(row)) else {
        let (threads, efficiency) = (last.threads, last.efficiency?);
        let verdict =
            if efficiency < GOOD_EFFICIENCY { "is unclear within the noise" } else { "holds" };
        return Some(format!(
            "Scaling {verdict} up to {threads} threads, with an efficiency of {:.0}%.",
            100.0 * efficiency
        ));
    };
    let MachineFacts { usable_cores, physical_cores, .. } = report.machine;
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

fn fastest(report: &Report) -> Option<String> {
    let best = report.results.iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
    let threads = human::plural(best.threads, "thread");
    (report.results.len() > 1).then(|| {
        format!("It counts fastest on {threads}: give `queens count` -t {}.", best.threads)
    })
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
        for (last, words) in [
            (
                (128, 2.0, 140.0),
                "waiting for work or for a core: the threads were only 55% busy. Try `queens bench --rate`",
            ),
            ((128, 1.5, 180.0), "a lower clock"),
            ((512, 0.8, 200.0), "more threads than cores"),
        ] {
            assert!(cause(last).unwrap().contains(words), "{words}");
        }
    }
}
