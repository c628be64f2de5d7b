//! One sample: the same work again and again, until it has lasted long enough to time.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use queens::{Tally, Workload};

/// The work is repeated until a sample lasts this long.
pub const SHORTEST_SAMPLE: Duration = Duration::from_millis(500);

/// What is timed: some units, on whose values all threads must agree, or else the whole count, which checks itself.
pub struct Timed {
    pub units: Vec<u64>,
    pub agreed: OnceLock<Vec<Tally>>,
}

impl Timed {
    /// Does it once, and returns its solutions or its units' values, and its CPU time. Units take one thread.
    pub fn run(&self, workload: &Workload, threads: usize) -> Result<(u128, Duration)> {
        let Self { units, agreed } = self;
        if units.is_empty() {
            return Ok(workload.run(threads).map(|count| (count.solutions, count.core_time))?);
        }
        let (tallies, times): (Vec<Tally>, Vec<Duration>) =
            workload.run_units(units)?.into_iter().unzip();
        let agreed = agreed.get_or_init(|| tallies.clone());
        for ((unit, own), other) in units.iter().zip(&tallies).zip(agreed) {
            let ([first, second], fault) =
                ([other.value, own.value], "this machine or this program is faulty");
            ensure!(own == other, "unit {unit} gave {first} and {second}: {fault}");
        }
        Ok((tallies.iter().map(|tally| tally.value).sum(), times.iter().sum()))
    }
}

/// The seconds for doing it once, in one run.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub wall: f64,
    /// The CPU time of its units.
    pub core: f64,
}

/// What is timed, done some times in a row.
#[derive(Default)]
pub struct Streak {
    pub counts: f64,
    pub wall: f64,
    pub core: f64,
    /// What it has found each time.
    pub solutions: u128,
}

impl Streak {
    /// Goes on until the sample is long enough, or until it `is_over`.
    pub fn extend(
        &mut self,
        timed: &Timed,
        workload: &Workload,
        threads: usize,
        is_over: impl Fn() -> bool,
    ) -> Result<()> {
        let started = Instant::now();
        loop {
            let (solutions, core) = timed.run(workload, threads)?;
            self.solutions = solutions;
            self.wall = started.elapsed().as_secs_f64();
            self.counts += 1.0;
            self.core += core.as_secs_f64();
            if is_over() || self.wall >= SHORTEST_SAMPLE.as_secs_f64() {
                return Ok(());
            }
        }
    }

    pub fn sample(&self) -> Sample {
        Sample { wall: self.wall / self.counts, core: self.core / self.counts }
    }
}

#[cfg(test)]
mod tests {
    use queens::{Counter, Route};

    use super::*;

    #[test]
    fn a_sample_of_units_lasts_as_long_as_any_other() {
        let (workload, mut streak) = (Counter::new(8).workload().unwrap(), Streak::default());
        let timed = Timed { units: vec![5], agreed: OnceLock::new() };
        streak.extend(&timed, &workload, 1, || false).unwrap();
        assert!(streak.wall >= SHORTEST_SAMPLE.as_secs_f64() && streak.counts > 1.0);
    }

    #[test]
    fn a_thread_that_disagrees_ends_the_benchmark() {
        let workload = Counter::new(8).workload().unwrap();
        let right = workload.unit(5, Route::Direct).unwrap();
        let agreeing_on =
            |tally| Timed { units: vec![5], agreed: vec![tally].into() }.run(&workload, 1);
        assert_eq!(agreeing_on(right).unwrap().0, right.value);
        let mut wrong = right;
        wrong.value += 1;
        assert!(agreeing_on(wrong).unwrap_err().to_string().contains("unit 5 gave"));
    }
}
