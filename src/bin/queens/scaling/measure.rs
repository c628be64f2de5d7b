//! Timing counts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use queens::Workload;

use super::report::Row;
use super::topology::pin_to;

/// A count is repeated until a sample lasts this long.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(500);

/// Without a number of runs, a sweep aims at this time, within the limits below.
const DEFAULT_TIME: Duration = Duration::from_secs(30);
const DEFAULT_RUNS: std::ops::RangeInclusive<usize> = 3..=30;

/// One configuration to time, and its timings.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The number of threads.
    pub threads: usize,
    /// The CPUs that the threads take in turn. If there are none, the system places them.
    pub cpus: Vec<usize>,
    /// The seconds for one count, in each run.
    pub times: Vec<f64>,
}

/// Times one count.
pub struct Bench<'a> {
    workload: &'a Workload<'a>,
    solutions: u128,
}

impl<'a> Bench<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        Self { workload, solutions: 0 }
    }

    /// The work in one count, once one has run: its solutions, or 1 where there are none.
    pub fn work(&self) -> f64 {
        self.solutions.max(1) as f64
    }

    /// Warms up, and then times every step in each of several rounds, so that a drift of the machine
    /// hits all steps alike. `on_run` hears the share that is done. After an error the steps keep the
    /// runs that have finished.
    pub fn sweep(
        &mut self,
        steps: &mut [Step],
        runs: Option<usize>,
        on_run: &dyn Fn(f64),
    ) -> Result<()> {
        let started = Instant::now();
        for step in steps.iter() {
            self.sample(&start_threads(step)?)?;
        }
        let affordable =
            (DEFAULT_TIME.div_duration_f64(started.elapsed()) as usize).saturating_sub(1);
        let runs = runs.unwrap_or(affordable.clamp(*DEFAULT_RUNS.start(), *DEFAULT_RUNS.end()));
        let count = steps.len();
        for run in 0..runs * count {
            on_run((count + run) as f64 / (count + runs * count) as f64);
            // Every other round goes backward, so that no step always follows the hottest one.
            let step = &mut steps[if (run / count).is_multiple_of(2) {
                run % count
            } else {
                count - 1 - run % count
            }];
            let time = self.sample(&start_threads(step)?)?;
            step.times.push(time);
        }
        Ok(())
    }

    /// Counts again and again for `duration`. `on_window` gets the result of each
    /// twentieth of it, or of each minute if that is shorter.
    pub fn stress(
        &mut self,
        step: &Step,
        duration: Duration,
        on_window: &mut dyn FnMut(Row),
    ) -> Result<()> {
        let window = (duration / 20).min(Duration::from_secs(60));
        let (pool, started) = (start_threads(step)?, Instant::now());
        while started.elapsed() < duration {
            let (end, mut times) = (duration.min(started.elapsed() + window), Vec::new());
            let outcome = loop {
                match self.sample(&pool) {
                    Ok(time) => times.push(time),
                    Err(error) => break Err(error),
                }
                if started.elapsed() >= end {
                    break Ok(());
                }
            };
            if !times.is_empty() {
                let elapsed = Some(started.elapsed().as_secs_f64());
                on_window(Row { elapsed, ..Row::new(step.threads, times, self.work(), None) });
            }
            outcome?;
        }
        Ok(())
    }

    /// The seconds for one checked count on all threads of `pool`.
    fn sample(&mut self, pool: &rayon::ThreadPool) -> Result<f64> {
        pool.install(|| {
            let (started, mut counts) = (Instant::now(), 0.0);
            while started.elapsed() < SHORTEST_SAMPLE {
                self.solutions = self.workload.run(pool.current_num_threads())?.solutions;
                counts += 1.0;
            }
            Ok(started.elapsed().as_secs_f64() / counts)
        })
    }
}

/// A pool whose threads are all running, and pinned if the step says so.
fn start_threads(step: &Step) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(step.threads).build();
    let pool = pool.with_context(|| format!("cannot start {} threads", step.threads))?;
    let refused = AtomicBool::new(false);
    pool.broadcast(|thread| {
        let cpu = step.cpus.iter().cycle().nth(thread.index());
        refused.fetch_or(cpu.is_some_and(|&cpu| !pin_to(cpu)), Ordering::Relaxed);
    });
    ensure!(!refused.into_inner(), "cannot pin threads to the CPUs {:?}", step.cpus);
    Ok(pool)
}
