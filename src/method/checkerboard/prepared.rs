//! What all units of a class share, and what is too costly to work out for each of them.

use std::collections::HashMap;

use super::bound::{HalfMoments, Slack};
use super::cell::{Colour, Set, reversed};
use super::class::Class;
use super::frame::Frame;
use super::kernel::splits::Splits;

pub struct Prepared {
    /// See [`Class::row_order`].
    pub row_order: Vec<usize>,
    pub dark: TableShape,
    pub light: TableShape,
    /// For each of the class's even sets: as it is, and read backward.
    even_moments: Vec<[HalfMoments; 2]>,
    /// For each of the class's odd choices, with whether it is mirrored.
    odd_moments: Vec<(HalfMoments, bool)>,
}

impl Prepared {
    pub fn new(class: &Class) -> Self {
        let (size, width) = (class.size, class.size.get().div_ceil(2));
        let even_moments =
            |&set: &Set| [set, reversed(set, width)].map(|set| HalfMoments::new(size, set, 0));
        let odd_moments = class.odd_choices.iter();
        Self {
            row_order: class.row_order(),
            dark: TableShape::new(class, Colour::Dark),
            light: TableShape::new(class, Colour::Light),
            even_moments: class.even_sets.iter().map(even_moments).collect(),
            odd_moments: odd_moments
                .map(|choice| (HalfMoments::new(size, choice.set, 1), choice.mirrored))
                .collect(),
        }
    }

    pub fn shape(&self, colour: Colour) -> &TableShape {
        match colour {
            Colour::Dark => &self.dark,
            Colour::Light => &self.light,
        }
    }

    /// The slack of the lines that one of the even sets and one of the odd choices make.
    pub fn slack(&self, even: usize, odd: usize) -> Slack {
        let (odd, mirrored) = self.odd_moments[odd];
        Slack::new(self.even_moments[even][usize::from(mirrored)], odd)
    }
}

/// The rows of one colour's tables: one for each set of odd columns that it takes in the frame.
pub struct TableShape {
    pub splits: Splits,
    /// For each value of `co`, its row. Rows are numbered as they first occur.
    pub row_of: Vec<u16>,
    /// For each value of `re`, the rows that its kept cells need.
    pub lens: Vec<usize>,
}

impl TableShape {
    fn new(class: &Class, colour: Colour) -> Self {
        let frame = Frame::new(class.size);
        let (mut rows, mut column_sets) = (HashMap::new(), Vec::new());
        let (mut row_of, mut lens) = (Vec::new(), Vec::new());
        for re in 0..class.keys() {
            for choice in &class.odd_choices[row_of.len()..class.odd_limit(re)] {
                let columns = frame.place(choice.of(colour, class.size));
                row_of.push(*rows.entry(columns).or_insert_with(|| {
                    column_sets.push(columns);
                    column_sets.len() as u16 - 1
                }));
            }
            lens.push(column_sets.len());
        }
        Self { splits: Splits::new(frame.odd_lines(), &column_sets), row_of, lens }
    }

    /// The most rows that a table has, without building its shape.
    pub fn longest(class: &Class, colour: Colour) -> usize {
        // A mirrored choice has a row of its own only if it takes the last line.
        let takes_last_line = |set: Set| reversed(set, class.size.get() / 2) & 1 == 1;
        let own = class.odd_choices.iter().map(|choice| choice.of(colour, class.size));
        own.filter(|choice| !choice.mirrored || takes_last_line(choice.set)).count()
    }
}
