//! Ticking after so much work, since the kernel's loops differ a millionfold in length.

use crate::method::unit::{Halt, Tick};

/// About a millisecond. Work is counted in placements that are grown, at about a nanosecond each.
const WORK_PER_TICK: usize = 1_000_000;

pub struct Pulse<'a> {
    tick: Tick<'a>,
    /// The share of the call that is done, from 0 to 1.
    pub done: f64,
    /// Since the last tick.
    work: usize,
}

impl<'a> Pulse<'a> {
    pub fn new(tick: Tick<'a>) -> Self {
        Self { tick, done: 0.0, work: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, work: usize) -> Result<(), Halt> {
        self.work += work;
        if self.work < WORK_PER_TICK {
            return Ok(());
        }
        self.work = 0;
        (self.tick)(self.done.min(1.0))
    }
}
