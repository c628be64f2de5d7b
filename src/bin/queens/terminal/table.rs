//! Text in columns.

use itertools::{Itertools, chain};

/// Rows of cells under a header. The first column is aligned left, and the others right.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// The columns of a narrow terminal. A wider table is set closer.
pub const WIDTH: usize = 80;

const SHORTEST_CUT: usize = 16;

/// A column's name, and its cell for an item if that has the figure.
pub type Column<'a, T> = (&'a str, &'a dyn Fn(&T) -> Option<String>);

impl Table {
    /// A row for each item, and the columns in which any has a cell. The others are `missing`.
    pub fn of<T>(items: &[T], columns: &[Column<T>], missing: &str) -> Self {
        let columns =
            || columns.iter().filter(|(_, cell)| items.iter().any(|item| cell(item).is_some()));
        let row = |item| columns().map(|(_, cell)| cell(item).unwrap_or(missing.into())).collect();
        Self {
            header: columns().map(|(name, _)| name.to_string()).collect(),
            rows: items.iter().map(row).collect(),
        }
    }

    /// All cells whole, for names that a user may have to copy.
    pub fn to_text(&self) -> String {
        self.to_text_within(usize::MAX)
    }

    /// The first column is cut if a line would have more than `room` characters.
    pub fn to_text_within(&self, room: usize) -> String {
        let lines = || [&self.header].into_iter().chain(&self.rows);
        let width =
            |column: usize| lines().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        let is_wide = widths.iter().map(|width| width + 2).sum::<usize>() > WIDTH + 2;
        let gap = if is_wide { " " } else { "  " };
        let others: usize = widths[1..].iter().map(|width| gap.len() + width).sum();
        widths[0] = widths[0].min(room.saturating_sub(others).max(SHORTEST_CUT));
        let line = |cells: &Vec<String>| {
            let first = format!("{:<1$}", shortened(&cells[0], widths[0]), widths[0]);
            let others =
                cells.iter().zip(&widths).skip(1).map(|(it, width)| format!("{it:>width$}"));
            chain!([first], others).join(gap).trim_end().to_owned() + "\n"
        };
        lines().map(line).collect()
    }
}

/// Text that is cut in its middle if need be, since names mostly differ at their ends.
pub fn shortened(text: &str, width: usize) -> String {
    let all: Vec<char> = text.chars().collect();
    if all.len() <= width {
        return text.into();
    }
    let (start, end) = (&all[..(width - 1) / 2], &all[all.len() - width / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Text, broken into lines between its words.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    text.split(' ').fold(Vec::new(), |mut lines: Vec<String>, word| {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
        lines
    })
}

/// One name and its value on each line.
pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let facts = Vec::from_iter(facts);
    let width = facts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line =
        |(name, value): &(&str, String)| format!("{name:<width$}  {}\n", super::printable(value));
    facts.iter().map(line).collect()
}
