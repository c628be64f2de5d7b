//! Spot checks: each unit has two of its cells counted again by plain backtracking.

use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Colour;
use crate::method::checkerboard::cells::class::{Class, Index};
use crate::method::checkerboard::cells::reference;
use crate::method::checkerboard::kernel::tables::SATURATED;
use crate::method::unit::{Halt, Tick};

/// A cell, with the kernel's dark and light entries for it.
type Spot = (Index, [u16; 2]);

/// The cells of one unit that will be checked.
pub struct SpotCheck {
    rng: fastrand::Rng,
    /// The cell with the largest entry, where a width that is too narrow would show first.
    largest: Option<Spot>,
    random: Option<Spot>,
    row_pairs_seen: usize,
}

impl SpotCheck {
    pub fn new(unit: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(unit), largest: None, random: None, row_pairs_seen: 0 }
    }

    /// The largest entry so far. `None` is less than any.
    pub fn largest_entry(&self) -> Option<u16> {
        self.largest.map(|(_, [dark, light])| dark.max(light))
    }

    pub fn note_if_largest(&mut self, index: Index, entries: [u16; 2]) {
        if Some(entries[0].max(entries[1])) > self.largest_entry() {
            self.largest = Some((index, entries));
        }
    }

    /// Offers the cells of one row pair, by lane and choice of odd columns. Every pair is as likely to supply
    /// the random cell.
    pub fn note_at_random(
        &mut self,
        lanes: u64,
        choices: usize,
        spot: impl Fn(usize, usize) -> Spot,
    ) {
        self.row_pairs_seen += 1;
        if self.rng.usize(..self.row_pairs_seen) == 0 {
            let lane = ones(lanes).nth(self.rng.usize(..lanes.count_ones() as usize));
            self.random = lane.map(|lane| spot(lane, self.rng.usize(..choices)));
        }
    }

    /// Counts the chosen cells again.
    pub fn check(self, class: &Class, tick: Tick) -> Result<(), Halt> {
        for (index, entries) in self.largest.into_iter().chain(self.random) {
            let cell = class.cell(index);
            for (colour, entry) in [Colour::Dark, Colour::Light].into_iter().zip(entries) {
                tick(1.0)?;
                let exact = reference::placements(class.squares, cell, colour);
                if exact.min(SATURATED.into()) != u64::from(entry) {
                    return Err(Halt::Fault(format!(
                        "the kernel counts {entry} {colour:?} placements in {cell:x?}, \
                         but backtracking counts {exact}"
                    )));
                }
            }
        }
        Ok(())
    }
}
