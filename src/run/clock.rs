//! Timing work by the CPU time of its thread, so that a suspended process or a crowded core does
//! not inflate it.

use std::time::{Duration, Instant};

/// A stopwatch for the thread that made it. It takes the wall time where the system has no other.
pub struct ThreadClock {
    cpu: Option<Duration>,
    wall: Instant,
}

impl ThreadClock {
    pub fn start() -> Self {
        Self { cpu: cpu_time(), wall: Instant::now() }
    }

    /// The time since the start or the last lap.
    pub fn lap(&mut self) -> Duration {
        let before = std::mem::replace(self, Self::start());
        match before.cpu.zip(self.cpu) {
            Some((before, now)) => now.saturating_sub(before),
            None => self.wall - before.wall,
        }
    }
}

#[cfg(any(unix, windows))]
fn cpu_time() -> Option<Duration> {
    cpu_time::ThreadTime::try_now().ok().map(|time| time.as_duration())
}

#[cfg(not(any(unix, windows)))]
fn cpu_time() -> Option<Duration> {
    None
}
