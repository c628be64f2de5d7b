//! Timing counts.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use queens::{CancelToken, Counter, Error, Progress, Workload};

use super::pauses::{PauseWatch, Spent};
use super::results::{Mode, Report, Row};
use super::statistics::median;
use super::streak::{Sample, Streak, Timed};
use super::topology::pin_to;
use super::warnings::Warning;

/// Without a number of runs, a sweep aims at this time, within the limits below.
const DEFAULT_TIME: Duration = Duration::from_secs(30);
const DEFAULT_RUNS: RangeInclusive<usize> = 3..=30;

/// A run is tried this often before it is kept with a pause in it.
const MOST_TRIES: usize = 5;

/// The timed rounds of a sweep whose rounds take so many seconds each.
pub(super) fn default_runs(round: f64) -> usize {
    let affordable = ((DEFAULT_TIME.as_secs_f64() / round) as usize).saturating_sub(1);
    affordable.clamp(*DEFAULT_RUNS.start(), *DEFAULT_RUNS.end())
}

/// One configuration to time, and its timings.
#[derive(Clone, Debug, Default)]
pub struct ThreadStep {
    pub threads: usize,
    /// The CPUs that the threads take in turn. If there are none, the system places them.
    pub cpus: Vec<usize>,
    /// The seconds that one run is expected to take.
    pub expected: f64,
    pub samples: Vec<Sample>,
}

impl ThreadStep {
    /// What its samples have measured. There must be one, and the row is yet to be summed up.
    pub fn row(&self, mode: Mode, one_thread: Option<&Self>) -> Row {
        let core = |step: &Self| median(&step.samples.iter().map(|it| it.core).collect_vec());
        let sharers = self.threads as f64 / mode.copies(self.threads);
        let busy = self.samples.iter().map(|sample| sample.core / (sharers * sample.wall));
        Row {
            threads: self.threads,
            cpu: self.cpus.first().copied().filter(|_| mode == Mode::PerCore),
            times: self.samples.iter().map(|sample| sample.wall).collect(),
            busy: Some(median(&busy.collect_vec())),
            slowdown: one_thread.map(|step| core(self) / core(step)).filter(|it| it.is_finite()),
            ..Row::default()
        }
    }
}

/// The rows of the steps that have been timed.
pub fn rows(steps: &[ThreadStep], mode: Mode) -> impl Iterator<Item = Row> {
    let timed = steps.iter().filter(|step| !step.samples.is_empty());
    let one_thread = timed.clone().find(|step| step.threads == 1 && mode.has_steps());
    timed.map(move |step| step.row(mode, one_thread))
}

/// Times one count.
pub struct Bench<'a> {
    counter: Counter<'a>,
    cancel: &'a CancelToken,
    mode: Mode,
    timed: Timed,
    solutions: u128,
    watch: PauseWatch,
    /// Whether a run that a pause has hit had to be kept.
    is_spoilt: bool,
}

impl<'a> Bench<'a> {
    /// The benchmark of `counter` that a `report` describes, which `cancel` stops.
    pub fn new(counter: Counter<'a>, cancel: &'a CancelToken, report: &Report) -> Result<Self> {
        let timed = Timed { units: report.units.clone(), agreed: Default::default() };
        let (mode, watch) = (report.mode, PauseWatch::start()?);
        Ok(Self { counter, cancel, mode, timed, solutions: 0, watch, is_spoilt: false })
    }

    /// Names the pauses so far, if there were any.
    pub fn warning(&self) -> Option<Warning> {
        let Spent { paused, pauses, .. } = self.watch.spent();
        let consequence = match self.mode {
            _ if self.is_spoilt => "that was too often to keep out of the times",
            Mode::Stress => "that time is not counted as load",
            _ => "any run that was hit was timed again",
        };
        (pauses > 0).then_some(Warning::Paused { time: paused, pauses, consequence })
    }

    /// The work in one count, once one has run: its solutions or its units' values, or 1 where there are none.
    pub fn work(&self) -> f64 {
        self.solutions.max(1) as f64
    }

    /// Warms up, and then times every step in each of several rounds, so that a drift of the machine
    /// hits all steps alike. `show` hears the share that is done.
    /// After an error the steps keep the runs that have finished.
    pub fn sweep(
        &mut self,
        steps: &mut [ThreadStep],
        runs: Option<usize>,
        show: &(dyn Fn(f64) + Sync),
    ) -> Result<()> {
        let round: f64 = steps.iter().map(|step| step.expected).sum();
        // Where the current run starts and ends, as shares of all.
        let span = Mutex::new([0.0; 2]);
        let span = || span.lock().unwrap_or_else(PoisonError::into_inner);
        let report = |fraction: f64| {
            let [start, end] = *span();
            show(start + fraction * (end - start));
        };
        let counter = self.counter.clone().on_progress(|progress| report(progress.fraction));
        let workload = counter.clone().cancel_token(self.cancel.clone()).workload()?;

        let mut done = 0.0;
        let (mut number, mut rounds) = (0, 1 + runs.unwrap_or_else(|| default_runs(round)));
        while number < rounds {
            for at in 0..steps.len() {
                // Every other round goes backward, so that no step always follows the hottest one.
                let at = if number == 0 || number % 2 == 1 { at } else { steps.len() - 1 - at };
                let step = &mut steps[at];
                *span() = [done, done + step.expected].map(|done| done / (round * rounds as f64));
                report(0.0);
                let pool = start_threads(step)?;
                let sample = self.without_a_pause(|bench| match bench.mode {
                    Mode::Rate | Mode::Units => bench.rate(&pool, &counter),
                    _ => bench.together(&pool, &workload),
                })?;
                step.samples.extend((number > 0).then_some(sample));
                done += step.expected;
            }
            if number == 0 && runs.is_none() {
                rounds = 1 + default_runs(self.watch.spent().running.as_secs_f64());
            }
            number += 1;
        }
        Ok(())
    }

    /// Repeats a run that a pause has hit.
    fn without_a_pause(&mut self, run: impl Fn(&mut Self) -> Result<Sample>) -> Result<Sample> {
        let mut tries = 0;
        loop {
            let (pauses_before, sample) = (self.watch.spent().pauses, run(self)?);
            let was_hit = self.watch.spent().pauses > pauses_before;
            tries += 1;
            if !was_hit || tries == MOST_TRIES {
                self.is_spoilt |= was_hit;
                return Ok(sample);
            }
        }
    }

    /// One checked count on all threads of `pool`.
    fn together(&mut self, pool: &rayon::ThreadPool, workload: &Workload) -> Result<Sample> {
        let mut streak = Streak::default();
        let threads = pool.current_num_threads();
        pool.install(|| streak.extend(&self.timed, workload, threads, || false))?;
        self.solutions = streak.solutions;
        Ok(streak.sample())
    }

    /// What is timed, on each thread of `pool`. A thread that has finished keeps its core loaded until
    /// all have, so the slowest gains nothing at the end.
    fn rate(&mut self, pool: &rayon::ThreadPool, counter: &Counter) -> Result<Sample> {
        let (all_done, threads) = (self.cancel.child(), pool.current_num_threads());
        let running = AtomicUsize::new(threads);
        let workload =
            counter.clone().threads(threads).cancel_token(all_done.clone()).workload()?;
        let mut streaks = pool.broadcast(|_| {
            let mut streak = Streak::default();
            let mut outcome = streak.extend(&self.timed, &workload, 1, || false);
            if running.fetch_sub(1, Ordering::Relaxed) == 1 {
                all_done.cancel();
            }
            while outcome.is_ok() && !all_done.is_cancelled() {
                outcome = self.timed.run(&workload, 1).map(drop).or_else(unless_cancelled);
            }
            outcome.map(|()| streak).inspect_err(|_| all_done.cancel())
        });
        // A wrong count cancels the other threads, and must not hide behind them.
        streaks.sort_by_key(|streak| streak.as_ref().is_err_and(is_cancellation));
        let streaks = streaks.into_iter().collect::<Result<Vec<Streak>>>()?;
        self.solutions = streaks[0].solutions;
        let sum = |figure: fn(&Streak) -> f64| streaks.iter().map(figure).sum::<f64>();
        let throughput = sum(|streak| streak.counts / streak.wall);
        let busy_cores = sum(|streak| streak.core / streak.wall);
        Ok(Sample { wall: threads as f64 / throughput, core: busy_cores / throughput })
    }

    /// Counts again and again for `duration` without pauses, and at least once. `on_window` gets the result of each
    /// twentieth of it, or of each minute if that is shorter. `show` hears the share that is done.
    pub fn stress(
        &mut self,
        step: &ThreadStep,
        duration: Duration,
        show: &(dyn Fn(f64) + Sync),
        on_window: &mut dyn FnMut(Row),
    ) -> Result<()> {
        let window = (duration / 20).min(Duration::from_secs(60));
        let (pool, time_is_up, has_counted) =
            (start_threads(step)?, self.cancel.child(), AtomicBool::new(false));
        let loaded = || self.watch.spent().running;
        let is_over = || loaded() >= duration;
        let on_progress = |Progress { fraction, .. }| {
            let (share, has_counted) =
                (loaded().div_duration_f64(duration), has_counted.load(Ordering::Relaxed));
            show(if has_counted { share.min(1.0) } else { share.min(fraction) });
            if has_counted && share >= 1.0 {
                time_is_up.cancel();
            }
        };
        let counter = self.counter.clone().cancel_token(time_is_up.clone());
        let workload = counter.on_progress(on_progress).workload()?;
        let (mut timed, mut window_end) = (step.clone(), window);
        loop {
            let (mut streak, pauses_before) = (Streak::default(), self.watch.spent().pauses);
            let outcome =
                pool.install(|| streak.extend(&self.timed, &workload, step.threads, is_over));
            let pauses = self.watch.spent().pauses;
            let is_last_try = !has_counted.load(Ordering::Relaxed) && pauses >= MOST_TRIES;
            if streak.counts > 0.0 && (pauses == pauses_before || is_last_try) {
                timed.samples.push(streak.sample());
                (self.solutions, self.is_spoilt) =
                    (streak.solutions, self.is_spoilt || pauses > pauses_before);
                has_counted.store(true, Ordering::Relaxed);
            }
            let is_last = outcome.is_err() || is_over() && has_counted.load(Ordering::Relaxed);
            if (is_last || loaded() >= window_end) && !timed.samples.is_empty() {
                let elapsed = Some(loaded().as_secs_f64());
                let row = Row { elapsed, ..timed.row(Mode::Stress, None) };
                on_window(row.summed_up(Mode::Stress, self.work(), None));
                timed.samples.clear();
                window_end = loaded() + window;
            }
            match outcome {
                _ if !is_last => {}
                Err(error) if !self.cancel.is_cancelled() => return unless_cancelled(error),
                outcome => return outcome,
            }
        }
    }
}

fn is_cancellation(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Cancelled))
}

fn unless_cancelled(error: anyhow::Error) -> Result<()> {
    if is_cancellation(&error) { Ok(()) } else { Err(error) }
}

/// A pool whose threads are all running, and pinned if the step says so.
fn start_threads(step: &ThreadStep) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(step.threads).build();
    // Rayon's error is also its own source, so as a context it would be said twice.
    let pool = pool.map_err(|error| anyhow!("cannot start {} threads: {error}", step.threads))?;
    let refused = AtomicBool::new(false);
    pool.broadcast(|thread| {
        let cpu = step.cpus.iter().cycle().nth(thread.index());
        refused.fetch_or(cpu.is_some_and(|&cpu| !pin_to(cpu)), Ordering::Relaxed);
    });
    ensure!(!refused.into_inner(), "cannot pin threads to the CPUs {:?}", step.cpus);
    Ok(pool)
}
