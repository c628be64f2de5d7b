//! Timing work by the CPU time of its thread, so that a suspended process or a crowded core does
//! not inflate it.

use std::time::{Duration, Instant};

/// The steps in which the system's clock for a thread advances, where they matter.
const TICK: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });

/// A stopwatch for the thread that made it. It takes the wall time where the system has no other.
pub struct ThreadClock {
    first: Reading,
    last: Reading,
}

#[derive(Clone, Copy)]
struct Reading {
    cpu: Option<Duration>,
    wall: Instant,
}

impl Reading {
    fn now() -> Self {
        Self { cpu: cpu_time(), wall: Instant::now() }
    }

    /// The CPU time and the wall time.
    fn since(self, before: Self) -> (Duration, Duration) {
        let wall = self.wall - before.wall;
        (before.cpu.zip(self.cpu).map_or(wall, |(before, now)| now.saturating_sub(before)), wall)
    }
}

impl ThreadClock {
    pub fn start() -> Self {
        let now = Reading::now();
        Self { first: now, last: now }
    }

    /// The time since the start or the last lap.
    pub fn lap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.last, Reading::now());
        let (cpu, wall) = self.last.since(before);
        refined(cpu, wall, TICK)
    }

    /// The time since the start, in whole ticks. Their errors cancel out in a sum of such times.
    pub fn total(&self) -> Duration {
        Reading::now().since(self.first).0
    }
}

/// A CPU time that is read in coarse ticks can be off by one of them. Within that, the wall time is
/// the better figure: it is exact for a thread that was never kept waiting.
fn refined(cpu: Duration, wall: Duration, tick: Duration) -> Duration {
    wall.clamp(cpu.saturating_sub(tick), cpu + tick)
}

#[cfg(any(unix, windows))]
fn cpu_time() -> Option<Duration> {
    cpu_time::ThreadTime::try_now().ok().map(|time| time.as_duration())
}

#[cfg(not(any(unix, windows)))]
fn cpu_time() -> Option<Duration> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_clock_times_short_work_by_the_wall_but_leaves_out_a_pause() {
        let ms = Duration::from_millis;
        let read = |cpu, wall, tick| refined(ms(cpu), ms(wall), ms(tick)).as_millis();
        assert_eq!([read(0, 2, 16), read(16, 2, 16), read(32, 900, 16)], [2, 2, 48]);
        assert_eq!(read(5, 900, 0), 5);
    }
}
