//! What the user asks of a benchmark, beside the count.

use std::time::Duration;

use anyhow::Result;

use super::results::Mode;
use super::timing::ThreadStep;
use super::topology::{PinOrder, Topology, can_pin};
use crate::args::values::{self, ThreadSteps};
use crate::process::exit::usage;

#[derive(Clone, clap::Args)]
pub struct BenchOptions {
    /// The numbers of threads, as in 1,2,6 or 1..8 [default: 1, 2, 4, ... up to all CPUs]
    #[arg(short, long, value_name = "STEPS", value_parser = values::thread_steps, allow_hyphen_values = true)]
    pub threads: Option<ThreadSteps>,

    /// The timed runs of each step [default: as many as fit in half a minute, from 3 to 30]
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=1000), allow_negative_numbers = true)]
    pub runs: Option<u16>,

    /// Give every thread the same K units of the count, which shows how a large N scales
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=10_000), allow_negative_numbers = true, conflicts_with_all = ["rate", "per_core", "stress"])]
    pub units: Option<u64>,

    /// Let every thread run a whole count of its own, which shows the hardware alone
    #[arg(long, conflicts_with_all = ["per_core", "stress"])]
    rate: bool,

    /// Bind the threads to CPUs: fast physical cores first, then slow ones, then hyperthreads
    #[arg(long, value_name = "ORDER", num_args = 0..=1, require_equals = true, default_missing_value = "compact", ignore_case = true)]
    pub pin: Option<PinOrder>,

    /// Time one thread on each logical CPU in turn
    #[arg(long, conflicts_with_all = ["threads", "stress"])]
    per_core: bool,

    /// Keep all CPUs busy for this long, as in 10m, and check every result
    #[arg(long, value_name = "TIME", value_parser = values::duration, conflicts_with = "runs", allow_hyphen_values = true)]
    pub stress: Option<Duration>,
}

impl BenchOptions {
    pub fn mode(&self) -> Mode {
        match self.stress {
            Some(_) => Mode::Stress,
            None if self.per_core => Mode::PerCore,
            None if self.units.is_some() => Mode::Units,
            None if self.rate => Mode::Rate,
            None => Mode::Sweep,
        }
    }

    pub fn is_pinned(&self) -> bool {
        self.pin.is_some() || self.per_core
    }

    /// A default sweep ends at the `most` threads.
    pub fn steps(&self, most: usize, topology: &Topology) -> Result<Vec<ThreadStep>> {
        if self.is_pinned() && !can_pin(topology) {
            let why = "this system does not let programs bind threads to CPUs";
            return Err(usage(format!("{why}, which --pin and --per-core need")));
        }
        let step = |threads, cpus| ThreadStep { threads, cpus, ..ThreadStep::default() };
        let threads = match (self.mode(), &self.threads) {
            (Mode::PerCore, _) => {
                return Ok(topology.ids().into_iter().map(|cpu| step(1, vec![cpu])).collect());
            }
            (Mode::Stress, Some(ThreadSteps(asked))) if asked.len() > 1 => {
                return Err(usage("--stress takes one number of threads, not several"));
            }
            (_, Some(ThreadSteps(asked))) => asked.clone(),
            (Mode::Stress, None) => vec![most],
            (_, None) => Topology::steps(most, topology.count(|cpu| cpu.core)),
        };
        let order = self.pin.map(|order| topology.pinning_order(order)).unwrap_or_default();
        Ok(threads.iter().map(|&it| step(it, order[..it.min(order.len())].into())).collect())
    }
}
