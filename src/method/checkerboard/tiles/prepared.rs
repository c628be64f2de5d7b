//! What all units of a class share, and what is too costly to work out for each of them.

use std::collections::HashMap;

use crate::board::Size;
use crate::method::checkerboard::cells::bound::{HalfMoments, Slack};
use crate::method::checkerboard::cells::cell::{Colour, Set, reversed};
use crate::method::checkerboard::cells::class::{Choices, Class};
use crate::method::checkerboard::cells::frame::{Frame, OddChoice};
use crate::method::checkerboard::kernel::shapes::splits::Splits;

pub struct Prepared {
    /// See [`Class::row_order`].
    pub row_order: Vec<usize>,
    pub dark: TableShape,
    pub light: TableShape,
    pub rows: LineMoments,
    pub columns: LineMoments,
}

/// What the spread bound needs of a class's rows, or of its columns.
pub struct LineMoments {
    /// For each even set: as it is, and read backward.
    even: Vec<[HalfMoments; 2]>,
    /// For each odd choice, with whether it is mirrored.
    odd: Vec<(HalfMoments, bool)>,
}

impl LineMoments {
    fn new(size: Size, choices: &Choices) -> Self {
        let width = size.get().div_ceil(2);
        let even =
            |&set: &Set| [set, reversed(set, width)].map(|set| HalfMoments::new(size, set, 0));
        let odd = |choice: &OddChoice| (HalfMoments::new(size, choice.set, 1), choice.mirrored);
        Self {
            even: choices.even.iter().map(even).collect(),
            odd: choices.odd.iter().map(odd).collect(),
        }
    }

    /// The slack of the lines that one of the even sets and one of the odd choices make.
    pub fn slack(&self, even: usize, odd: usize) -> Slack {
        let (odd, mirrored) = self.odd[odd];
        Slack::new(self.even[even][usize::from(mirrored)], odd)
    }
}

impl Prepared {
    pub fn new(class: &Class) -> Self {
        Self {
            row_order: class.row_order(),
            dark: TableShape::new(class, Colour::Dark),
            light: TableShape::new(class, Colour::Light),
            rows: LineMoments::new(class.size, &class.rows),
            columns: LineMoments::new(class.size, &class.columns),
        }
    }

    pub fn shape(&self, colour: Colour) -> &TableShape {
        match colour {
            Colour::Dark => &self.dark,
            Colour::Light => &self.light,
        }
    }
}

/// The strips of one colour's tables: one for each set of odd columns that it takes in the frame.
pub struct TableShape {
    pub splits: Splits,
    /// For each value of `co`, its strip. Strips are numbered as they first occur.
    pub strip_of: Vec<u16>,
    /// For each value of `re`, the strips that its kept cells need.
    pub lens: Vec<usize>,
}

impl TableShape {
    fn new(class: &Class, colour: Colour) -> Self {
        let frame = Frame::new(class.size);
        let (mut strips, mut column_sets) = (HashMap::new(), Vec::new());
        let (mut strip_of, mut lens) = (Vec::new(), Vec::new());
        for re in 0..class.keys() {
            for choice in &class.columns.odd[strip_of.len()..class.co_limit(re)] {
                let columns = frame.place(choice.of(colour, class.size));
                strip_of.push(*strips.entry(columns).or_insert_with(|| {
                    column_sets.push(columns);
                    column_sets.len() as u16 - 1
                }));
            }
            lens.push(column_sets.len());
        }
        Self { splits: Splits::new(frame.odd_lines(), &column_sets), strip_of, lens }
    }

    /// The most strips that a table has, without building its shape.
    pub fn longest(class: &Class, colour: Colour) -> usize {
        // A mirrored choice has a strip of its own only if it takes the last line.
        let takes_last_line = |set: Set| reversed(set, class.size.get() / 2) & 1 == 1;
        let own = class.columns.odd.iter().map(|choice| choice.of(colour, class.size));
        own.filter(|choice| !choice.mirrored || takes_last_line(choice.set)).count()
    }
}
