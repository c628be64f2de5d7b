//! What all units of a class share, and what is too costly to work out for each of them.

use super::bound::HalfMoments;
use super::cell::{Colour, Lines, Set};
use super::class::Class;
use super::kernel::splits::Splits;

pub struct Prepared {
    /// For each of the class's even sets.
    pub even_moments: Vec<HalfMoments>,
    /// For each of the class's odd sets.
    pub odd_moments: Vec<HalfMoments>,
    dark: Splits,
    light: Splits,
}

impl Prepared {
    pub fn new(class: &Class) -> Self {
        let moments = |sets: &[Set], parity| {
            sets.iter().map(|&set| HalfMoments::new(class.size, set, parity)).collect()
        };
        let splits = |colour| {
            let own = |&odd: &Set| Lines { even: 0, odd }.of(colour, class.size).odd;
            Splits::new(class.size.get() / 2, &class.odd_sets.iter().map(own).collect::<Vec<_>>())
        };
        Self {
            even_moments: moments(&class.even_sets, 0),
            odd_moments: moments(&class.odd_sets, 1),
            dark: splits(Colour::Dark),
            light: splits(Colour::Light),
        }
    }

    /// Both colours' tables have the same row for a cell.
    pub fn splits(&self, colour: Colour) -> &Splits {
        match colour {
            Colour::Dark => &self.dark,
            Colour::Light => &self.light,
        }
    }
}
