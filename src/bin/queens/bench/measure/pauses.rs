//! Noticing that the process has stood still, as when the machine sleeps or on SIGSTOP.
//!
//! A thread looks at the clocks many times a second. A long gap between two looks is a pause, unless
//! the process has kept the CPUs so busy that the thread could not run.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use cpu_time::ProcessTime;

use crate::background;

const LOOK_EVERY: Duration = Duration::from_millis(100);
const SHORTEST_PAUSE: Duration = Duration::from_millis(400);

/// What has happened since a watch began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spent {
    pub running: Duration,
    pub paused: Duration,
    pub pauses: usize,
}

pub struct PauseWatch(Arc<Mutex<Watched>>);

struct Watched {
    cpus: u32,
    last: Clocks,
    spent: Spent,
}

struct Clocks {
    /// On most systems this one stands still while the machine sleeps.
    steady: Instant,
    calendar: SystemTime,
    cpu: Duration,
}

impl Clocks {
    fn now() -> Self {
        let cpu = ProcessTime::try_now().map_or(Duration::ZERO, |time| time.as_duration());
        Self { steady: Instant::now(), calendar: SystemTime::now(), cpu }
    }
}

impl PauseWatch {
    pub fn start() -> Result<Self> {
        let cpus = queens::usable_cpus() as u32;
        let watched =
            Arc::new(Watched { cpus, last: Clocks::now(), spent: Spent::default() }.into());
        let while_wanted = Arc::downgrade(&watched);
        let look = move || {
            while while_wanted.upgrade().map(|watched| Self(watched).spent()).is_some() {
                std::thread::sleep(LOOK_EVERY);
            }
        };
        background::spawn(look)?;
        Ok(Self(watched))
    }

    /// This looks at the clocks itself, so it knows of a pause that has only just ended.
    pub fn spent(&self) -> Spent {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        watched.look(Clocks::now());
        watched.spent
    }
}

impl Watched {
    fn look(&mut self, now: Clocks) {
        let steady = now.steady - self.last.steady;
        let gap = steady.max(now.calendar.duration_since(self.last.calendar).unwrap_or_default());
        let was_crowded = 2 * now.cpu.saturating_sub(self.last.cpu) > gap * self.cpus;
        if gap >= SHORTEST_PAUSE && !was_crowded {
            self.spent.paused += gap;
            self.spent.pauses += 1;
        } else {
            self.spent.running += steady;
        }
        self.last = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_and_a_sleep_are_pauses_but_a_crowded_machine_is_none() {
        let ms = Duration::from_millis;
        let mut watched = Watched { cpus: 4, last: Clocks::now(), spent: Spent::default() };
        let mut after = |steady, calendar, cpu| {
            let last = &watched.last;
            watched.look(Clocks {
                steady: last.steady + ms(steady),
                calendar: last.calendar + ms(calendar),
                cpu: last.cpu + ms(cpu),
            });
            watched.spent
        };
        assert_eq!(after(100, 100, 0).pauses, 0);
        assert_eq!(after(900, 900, 3500).pauses, 0);
        assert_eq!(after(2000, 2000, 400).pauses, 1);
        assert_eq!(after(100, 5000, 400), Spent { running: ms(1000), paused: ms(7000), pauses: 2 });
    }
}
