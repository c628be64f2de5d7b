//! What a count will cost, from timing a sample of it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::cancel::CancelToken;
use super::order::bundles::{LONGEST_BUNDLE, even_part};
use super::runner::Runner;
use crate::clock::ThreadClock;
use crate::method::job::Job;
use crate::method::unit::{Halt, Route, Worker, stratum_at};
use crate::{Error, Method, Simd};

/// Whole bundles of units are timed if at least this many fit in the time allowed, and else slices of them.
/// Units differ so much that a few dozen miss by more than slices do, which are off by a few percent.
const ENOUGH_UNITS: f64 = 300.0;

/// A timing that is still going on so long after the time is up, or an eighth of it, is given up.
const GRACE: Duration = Duration::from_secs(1);

/// Fewer timings than this tell nothing of their spread.
const FEWEST_SAMPLES: u64 = 3;

/// How far off, either way, the cost model or a lone timing can be.
const UNKNOWN_FACTOR: f64 = 60.0;

/// What a count is expected to cost on this CPU. Times are in seconds, since they can exceed a
/// [`Duration`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The size of the board.
    pub n: usize,
    /// The method that was timed.
    pub method: Method,
    /// The instruction set that it ran on.
    pub simd: Simd,
    /// The time on one core.
    pub core_seconds: f64,
    /// The lower end of a 95% interval for it. The interval covers the luck of the sample, and not
    /// a machine whose speed changes.
    pub core_seconds_low: f64,
    /// The upper end of that interval.
    pub core_seconds_high: f64,
    /// The most memory that each thread takes, within any [limit](crate::Counter::memory).
    pub memory_bytes_per_thread: u64,
    /// The least with which each thread runs.
    pub least_memory_bytes_per_thread: u64,
    /// The memory that all threads share beside that, with what a checkpoint keeps of each unit.
    pub shared_memory_bytes: u64,
    /// The number of work units.
    pub units: u64,
    /// The number of timings behind the estimate. With none, it is only the cost model's guess.
    pub samples: u64,
    /// Whether those were slices of units, because whole ones last too long.
    pub sliced: bool,
    /// The number of threads that were timed side by side, if it was [made so](crate::Counter::estimate_on_threads).
    pub threads_timed: Option<usize>,
    /// The share of the core time that one of the costliest units takes.
    pub(super) longest_share: f64,
    /// The wall time that those threads took for a second of CPU time.
    pub(super) stretch: f64,
}

impl Estimate {
    /// Roughly the time of the costliest units. A run with less time than that cannot finish them.
    pub fn longest_unit_seconds(&self) -> f64 {
        self.stretch * self.core_seconds * self.longest_share
    }

    /// The wall time on so many threads, each as fast as those that were timed.
    pub fn wall_seconds(&self, threads: usize) -> f64 {
        self.stretch * self.core_seconds * self.longest_share.max(1.0 / threads.max(1) as f64)
    }

    /// The most shards with which a machine of so many threads waits for under 5% of its time, as its
    /// shards end. Each then lasts twenty of the longest units.
    pub fn most_shards(&self, threads: usize) -> u64 {
        ((1.0 / (20.0 * self.longest_share * threads.max(1) as f64)) as u64).max(1)
    }
}

/// Times units on each of a runner's threads for about `time`, and pools the timings. They are chosen in proportion to their expected cost.
/// Each timing, divided by that chance, is an unbiased estimate of the whole however poor the
/// expectation is. A job that is quick enough is simply run.
pub(super) fn estimate(runner: &Runner, time: Duration, seed: u64) -> Result<Estimate, Error> {
    let (seeds, (sender, outcomes)) = (AtomicU64::new(seed), mpsc::channel());
    runner.threads.run(|| {
        let (started, clock) = (Instant::now(), ThreadClock::start());
        let found = time_a_sample(runner, time, seeds.fetch_add(1, Ordering::Relaxed));
        let _ = sender.send(found.map(|found| (found, (started.elapsed(), clock.total()))));
    })?;
    let (found, (wall, cpu)): (Vec<_>, (Vec<_>, Vec<_>)) =
        outcomes.try_iter().collect::<Result<_, _>>()?;
    let stretch = wall.iter().sum::<Duration>().div_duration_f64(cpu.iter().sum());
    let stretch = if stretch.is_finite() { stretch.max(1.0) } else { 1.0 };
    Ok(Estimate { stretch, ..conclude(runner, Sampled::pool(&found)) })
}

fn time_a_sample(runner: &Runner, time: Duration, seed: u64) -> Result<Sampled, Error> {
    let Runner { job, backend, threads, cancel, .. } = *runner;
    let (started, mut clock) = (Instant::now(), ThreadClock::start());
    let (worker, rng) = (&mut job.worker(backend, threads.bytes_each), Rng::with_seed(seed));
    let deadline = started.checked_add(time.saturating_add(GRACE.max(time / 8)));
    let mut sampler = Sampler { job, worker, cancel, deadline, rng };

    // A glance decides how to spend the time. It also brings the worker's memory in, so its own
    // timings are too slow to keep, unless there are no others.
    let glance = sampler.sample(true, |found| {
        let spent = started.elapsed();
        spent >= time / 20 || (found.samples >= job.units() && spent.as_secs_f64() > found.mean)
    })?;
    let allowed = time.saturating_sub(started.elapsed()).as_secs_f64();
    // On a busy machine the thread gets only a part of the time that is left.
    let allowed = allowed * (clock.lap().as_secs_f64() / started.elapsed().as_secs_f64()).min(1.0);
    let found = if 1.5 * glance.mean < allowed {
        sampler.run_all()?
    } else {
        let groups = job.strata().iter().flat_map(|stratum| job.leaders(stratum));
        let needed = glance.mean * ENOUGH_UNITS / allowed;
        let sliced = needed > job.units() as f64 || groups.count() < needed as usize;
        sampler.sample(sliced, |_| started.elapsed() >= time)?
    };
    let is_too_few =
        found.samples < FEWEST_SAMPLES.min(job.units()) && found.samples <= glance.samples;
    Ok(if is_too_few { glance } else { found })
}

fn conclude(&Runner { job, backend, threads, .. }: &Runner, found: Sampled) -> Estimate {
    let (costliest, memory) = (costliest_unit(job), job.memory(backend));
    let (mean, factor) = match found {
        Sampled { is_whole: true, mean, .. } => (mean, 1.0),
        Sampled { mean: 0.0, .. } => (job.cost(), UNKNOWN_FACTOR),
        Sampled { samples: 1, mean, .. } => (mean, UNKNOWN_FACTOR),
        // Timings are skewed upward, so the interval is symmetric in the logarithm.
        Sampled { mean, samples, .. } => (mean, (student_t(samples) * found.error() / mean).exp()),
    };
    Estimate {
        n: job.subject().n(),
        method: job.subject().method(),
        simd: backend.simd(),
        core_seconds: mean,
        core_seconds_low: mean / factor,
        core_seconds_high: mean * factor,
        memory_bytes_per_thread: threads.bytes_each,
        least_memory_bytes_per_thread: memory.least,
        shared_memory_bytes: memory.shared,
        units: job.units(),
        samples: found.samples,
        sliced: found.sliced,
        threads_timed: Some(threads.count),
        stretch: 1.0,
        longest_share: if costliest > 0.0 { costliest / job.cost() } else { 1.0 },
    }
}

/// The expected cost of a job's costliest unit.
pub(super) fn costliest_unit(job: &Job) -> f64 {
    job.strata().iter().map(|stratum| stratum.cost_each).fold(0.0, f64::max)
}

/// How many standard errors a 95% interval spans each way, by the series for Student's t.
fn student_t(samples: u64) -> f64 {
    let inverse = 1.0 / samples.saturating_sub(1).max(1) as f64;
    1.96 + inverse * (2.37 + inverse * (2.82 + inverse * 2.56))
}

/// An estimate of the core seconds: the mean of those that each timing gives.
#[derive(Clone, Copy, Default)]
struct Sampled {
    mean: f64,
    mean_square: f64,
    samples: u64,
    sliced: bool,
    /// Whether every unit was timed.
    is_whole: bool,
}

impl Sampled {
    fn join(self, other: Self) -> Self {
        let samples = self.samples + other.samples;
        let weight = other.samples as f64 / samples.max(1) as f64;
        Self {
            mean: self.mean + weight * (other.mean - self.mean),
            mean_square: self.mean_square + weight * (other.mean_square - self.mean_square),
            samples,
            sliced: self.sliced || other.sliced,
            is_whole: other.is_whole,
        }
    }

    /// If any thread has run the whole count, the samples of the others add nothing.
    fn pool(all: &[Self]) -> Self {
        let is_whole = all.iter().any(|found| found.is_whole);
        let kept = all.iter().copied().filter(|found| found.is_whole == is_whole);
        kept.fold(Self::default(), Self::join)
    }

    /// The standard error of the mean.
    fn error(&self) -> f64 {
        let variance = (self.mean_square - self.mean * self.mean).max(0.0);
        (variance / self.samples.saturating_sub(1).max(1) as f64).sqrt()
    }
}

struct Sampler<'a, W> {
    job: &'a Job,
    worker: &'a mut W,
    cancel: &'a CancelToken,
    deadline: Option<Instant>,
    rng: Rng,
}

impl<W: Worker> Sampler<'_, W> {
    /// The bundles that a long run would make of a unit's group.
    fn bundles(&self, unit: u64) -> Vec<Vec<u64>> {
        let units = self.job.group_of(unit);
        let in_time = (LONGEST_BUNDLE / self.job.cost_of_unit(units[0])) as usize;
        let len = even_part(units.len(), self.worker.largest_bundle(units[0]).min(in_time));
        units.chunks(len).map(Vec::from).collect()
    }

    /// The seconds of one bundle, unless the deadline comes first.
    fn time(&mut self, units: &[u64], sliced: bool) -> Result<Option<f64>, Error> {
        let is_late = || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let tick = &mut |_| {
            if self.cancel.is_cancelled() || is_late() { Err(Halt::Cancelled) } else { Ok(()) }
        };
        let mut clock = ThreadClock::start();
        let time = tick(0.0).and_then(|()| match sliced {
            true => self.worker.sample(units, &mut self.rng, tick),
            false => self.worker.run(units, Route::Direct, tick).map(|_| clock.lap().as_secs_f64()),
        });
        match time {
            Err(Halt::Cancelled) if !self.cancel.is_cancelled() => Ok(None),
            time => time.map(Some).map_err(|halt| halt.into_error(units[0])),
        }
    }

    /// Finds nothing if the deadline comes first.
    fn run_all(&mut self) -> Result<Sampled, Error> {
        let mut found = Sampled { samples: self.job.units(), is_whole: true, ..Sampled::default() };
        for leader in self.job.strata().iter().flat_map(|stratum| self.job.leaders(stratum)) {
            for units in self.bundles(leader) {
                let Some(seconds) = self.time(&units, false)? else {
                    return Ok(Sampled::default());
                };
                found.mean += seconds;
            }
        }
        Ok(found)
    }

    /// Steps through the job's cost by the golden ratio, which spreads any number of samples
    /// evenly over the strata.
    fn sample(
        &mut self,
        sliced: bool,
        is_enough: impl Fn(&Sampled) -> bool,
    ) -> Result<Sampled, Error> {
        let cost = self.job.cost();
        let mut found = Sampled { sliced, ..Sampled::default() };
        let mut position = self.rng.f64();
        // Most slices of a large search are dead ends, so a few timings may all be zero.
        let fewest = |found: &Sampled| if found.mean > 0.0 { FEWEST_SAMPLES } else { 1000 };
        while found.samples < fewest(&found) || !is_enough(&found) {
            position = (position + 0.618_033_988_749_895) % 1.0;
            let Some(stratum) = stratum_at(self.job.strata().iter(), position * cost) else {
                break;
            };
            let unit = self.rng.u64(stratum.units.clone());
            let units = self.bundles(unit).into_iter().find(|it| it.contains(&unit));
            let units = units.expect("a unit is in its group");
            let Some(seconds) = self.time(&units, sliced)? else { break };
            let whole = seconds * cost / self.job.cost_of(&units);
            let timing = Sampled { mean: whole, mean_square: whole * whole, samples: 1, ..found };
            found = found.join(timing);
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::testing::plain;
    use crate::method::unit::{Tally, Tick};

    /// Claims that each slice shows its unit to take as many microseconds as its number.
    struct MadeUp;

    impl Worker for MadeUp {
        fn run(&mut self, _: &[u64], _: Route, _: Tick) -> Result<Vec<Tally>, Halt> {
            Err(Halt::Fault("only slices were to be timed".into()))
        }

        fn sample(&mut self, units: &[u64], _: &mut Rng, _: Tick) -> Result<f64, Halt> {
            Ok(units[0] as f64 / 1e6)
        }
    }

    /// Ticks until it is told to stop.
    struct Endless;

    impl Worker for Endless {
        fn run(&mut self, _: &[u64], _: Route, tick: Tick) -> Result<Vec<Tally>, Halt> {
            loop {
                tick(0.0)?;
            }
        }

        fn sample(&mut self, units: &[u64], _: &mut Rng, tick: Tick) -> Result<f64, Halt> {
            self.run(units, Route::Direct, tick).map(|_| 0.0)
        }
    }

    #[test]
    fn a_timing_that_outlasts_the_deadline_is_given_up_and_not_counted() {
        let job = Job::new(&plain(24, Method::Checkerboard), false);
        let (cancel, rng) = (&CancelToken::new(), Rng::with_seed(1));
        let deadline = Some(Instant::now() + Duration::from_millis(5));
        let mut sampler = Sampler { job: &job, worker: &mut Endless, cancel, deadline, rng };
        assert_eq!(sampler.sample(true, |_| false).unwrap().samples, 0);
        assert!(!sampler.run_all().unwrap().is_whole);
    }

    #[test]
    fn the_mean_is_right_although_the_expected_costs_are_not() {
        let job = Job::new(&plain(24, Method::Checkerboard), false);
        let truth = (0..job.units()).sum::<u64>() as f64 / 1e6;
        let (cancel, rng) = (&CancelToken::new(), Rng::with_seed(1));
        let mut sampler = Sampler { job: &job, worker: &mut MadeUp, cancel, deadline: None, rng };
        let found = sampler.sample(true, |found| found.samples == 20_000).unwrap();
        assert!((found.mean / truth - 1.0).abs() < 0.02, "{} is not {truth}", found.mean);
        assert!((0.002..0.02).contains(&(found.error() / truth)), "{}", found.error());
    }
}
