//! Timing a thin slice of a call, for an estimate.
//!
//! A call is nested loops: over shares of the seeds, their batches, the groups of targets and the heads.
//! This runs a random part of each loop, and multiplies its time by the number of such parts.

use super::*;
use crate::clock::ThreadClock;

/// Heads are picked in runs of this length, since neighbours share what is in the cache.
const RUN: usize = 32;

/// One run in so many is timed, if each of those parts has two runs or more.
const PARTS: usize = 6;

impl<V: Vectors> Kernel<V> {
    /// Estimates the seconds of [`Self::tabulate`], without bias. It leaves the tables incomplete.
    pub fn sample(
        &mut self,
        call: &Call,
        tables: &mut Tables<V>,
        rng: &mut fastrand::Rng,
        tick: Tick,
    ) -> Result<f64, Halt> {
        let pulse = &mut Pulse::new(tick);
        let (share, seeding) = first_that_fits(Share::ALL, rng, |share| {
            let mut clock = ThreadClock::start();
            self.seed(call, share, pulse).map(|()| clock.lap())
        })?;
        let mut clock = ThreadClock::start();
        let of = self.batches(call, pulse)?;
        let once = (seeding + clock.lap()).as_secs_f64();

        // A group is as likely as it is large. It would find some levels grown by the group before it.
        let (picked, mut first) = (rng.usize(..call.targets.len()), 0);
        let has_picked = |sharers: &&[Target]| {
            first += sharers.len();
            picked < first
        };
        let sharers = call.layout.sharers(&call.targets).find(has_picked).expect("all are in one");
        let (rows, levels) = (&sharers[0].rows, call.layout.stored_levels());
        let before = call.targets[..first - sharers.len()].last();
        let shared = before.map_or(0, |before| common_start(rows, &before.rows)).min(levels);
        let groups = call.targets.len() as f64 / sharers.len() as f64;

        let batch = Share { number: rng.usize(..of), of };
        let (batch, growing) = first_that_fits(batch, rng, |batch| {
            let mut clock = ThreadClock::start();
            self.load_batch(batch)?;
            let loading = clock.lap();
            self.grow(call, &call.targets, rows, 0..shared, pulse)?;
            clock.lap();
            self.grow(call, &call.targets, rows, shared..levels, pulse)?;
            Ok(loading.as_secs_f64() + groups * clock.lap().as_secs_f64())
        })?;

        let heads = call.layout.splits.levels[call.layout.splits.head_len()].len();
        let parts = if heads >= 2 * RUN * PARTS { PARTS } else { 1 };
        let part = rng.usize(..parts);
        clock.lap();
        self.count_heads(call.layout, sharers, |at| at / RUN % parts == part, 0.0, tables, pulse)?;
        let counting = groups * parts as f64 * clock.lap().as_secs_f64();
        Ok(share.of as f64 * (once + batch.of as f64 * (growing + counting)))
    }
}

/// Runs `phase` on a share, or on a random half of it for as long as it has no room.
fn first_that_fits<T>(
    mut share: Share,
    rng: &mut fastrand::Rng,
    mut phase: impl FnMut(Share) -> Result<T, Stop>,
) -> Result<(Share, T), Halt> {
    loop {
        match phase(share) {
            Ok(found) => return Ok((share, found)),
            Err(Stop::Halt(halt)) => return Err(halt),
            Err(Stop::Full) => share = share.halves()[rng.usize(..2)],
        }
    }
}
