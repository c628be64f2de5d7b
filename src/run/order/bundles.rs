//! How many neighbours a thread takes at once.
//!
//! A large bundle is quicker for each unit. But a stop loses all of it, and at the end of a count the other
//! threads wait for it.

/// No bundle is expected to last more seconds than this.
pub const LONGEST_BUNDLE: f64 = 900.0;

/// What is left must last for this many bundles on each thread.
const ROUNDS_LEFT: f64 = 4.0;

/// Another run's thread counts for so many. Its work is unseen until it ends, and so may be done twice.
const RIVALRY: f64 = 4.0;

/// A bundle may take this many times as long as expected, and still end before a time limit.
const SLACK: f64 = 2.0;

/// The pace is that of about the last so many units of each thread.
const REMEMBERED_UNITS: usize = 64;

/// The length of a bundle from so many `units`, with at `most` so many. Equal parts leave none to be done alone.
pub fn even_part(units: usize, most: usize) -> usize {
    units.div_ceil(units.div_ceil(most.max(1)))
}

/// How the work has lately gone, in the cost model's seconds.
#[derive(Default)]
pub struct Pace {
    own_cost: f64,
    /// The wall time that a thread has taken for that.
    own_seconds: f64,
    own_units: usize,
    /// What other runs have recorded meanwhile.
    others_cost: f64,
}

/// What a thread can afford.
#[derive(Clone, Copy)]
pub struct Means {
    /// Those of its run.
    pub threads: usize,
    /// The time until the run will be stopped.
    pub seconds_left: f64,
}

impl Pace {
    pub fn note_own(&mut self, units: usize, cost: f64, seconds: f64, threads: usize) {
        if self.own_units > REMEMBERED_UNITS * threads {
            self.own_units /= 2;
            for sum in [&mut self.own_cost, &mut self.own_seconds, &mut self.others_cost] {
                *sum /= 2.0;
            }
        }
        self.own_units += units;
        self.own_cost += cost;
        self.own_seconds += seconds;
    }

    pub fn note_others(&mut self, cost: f64) {
        self.others_cost += cost;
    }

    /// The most cost for one bundle, when so much is open. It is 0 until there is a pace.
    pub fn largest_bundle(&self, open_cost: f64, means: Means) -> f64 {
        if self.own_cost == 0.0 {
            return 0.0;
        }
        // The other runs' threads are reckoned from their speed.
        let threads = means.threads as f64 * (1.0 + RIVALRY * self.others_cost / self.own_cost);
        let seconds = LONGEST_BUNDLE.min(means.seconds_left / SLACK);
        (open_cost / (ROUNDS_LEFT * threads)).min(seconds * self.own_cost / self.own_seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_shrinks_near_the_end_among_many_and_before_a_time_limit() {
        let (mut pace, means) = (Pace::default(), Means { threads: 2, seconds_left: f64::MAX });
        assert_eq!(pace.largest_bundle(1e9, means), 0.0);
        pace.note_own(1, 10.0, 20.0, 2);
        assert_eq!([1e9, 80.0].map(|open| pace.largest_bundle(open, means)), [450.0, 10.0]);
        assert_eq!(pace.largest_bundle(1e9, Means { seconds_left: 40.0, ..means }), 10.0);
        pace.note_others(22.5);
        assert_eq!(pace.largest_bundle(80.0, means), 1.0);
    }
}
