//! The numbers and letters along the edges of a grid, and what they say of its way round.

use itertools::iproduct;

use super::grid::Row;
use crate::board::{Board, BoardError};

/// Whether a word may be the label of a file. A `Q` is a queen.
pub fn is_letter(word: &str) -> bool {
    word.len() == 1 && word.contains(|c: char| c.is_alphabetic() && !"Qq".contains(c))
}

/// The labels along one edge: numbers from 0 or from 1, or letters from a.
#[derive(Clone, Copy, PartialEq)]
pub struct Axis {
    first: char,
    len: usize,
    is_backward: bool,
}

impl Axis {
    /// Of only two, `0 1` might be squares.
    fn of(labels: &[&str]) -> Option<Self> {
        let len = labels.len();
        let is_label = |axis: &Self, at: usize, label: &str| match axis.first.to_digit(10) {
            Some(first) => label.parse() == Ok(at + first as usize),
            None => {
                ('a'..='z').nth(at).is_some_and(|it| label.to_ascii_lowercase().parse() == Ok(it))
            }
        };
        let all = iproduct!(['0', '1', 'a'], [false, true]).filter(|_| len >= 3);
        let mut all = all.map(|(first, is_backward)| Self { first, len, is_backward });
        all.find(|axis| (0..len).all(|at| is_label(axis, axis.position(at), labels[at])))
    }

    /// A header may have empty corners, and letters without spaces.
    pub fn of_header(cells: &[&str]) -> Option<Self> {
        let labels: Vec<&str> = match cells {
            [word] if word.chars().all(char::is_alphabetic) => {
                word.split_inclusive(char::is_alphabetic).collect()
            }
            _ => cells.iter().copied().filter(|cell| !cell.is_empty()).collect(),
        };
        Self::of(&labels)
    }

    fn position(self, at: usize) -> usize {
        if self.is_backward { self.len - 1 - at } else { at }
    }
}

pub struct Labels {
    pub rows: Option<Axis>,
    pub columns: Option<Axis>,
}

impl Labels {
    /// Opposite edges must have the same. Labels that differ stay on, and are refused as squares.
    pub fn take_off(rows: &mut Vec<Row>) -> Self {
        let mut labels = Self { rows: None, columns: None };
        for is_last in [false, true] {
            let at = if is_last { rows.len().saturating_sub(1) } else { 0 };
            let axis = rows.get(at).and_then(|(_, cells)| Axis::of_header(cells));
            if axis.is_some_and(|axis| *labels.columns.get_or_insert(axis) == axis) {
                rows.remove(at);
            }
        }
        for is_last in [false, true] {
            let at = |cells: &[&str]| if is_last { cells.len().saturating_sub(1) } else { 0 };
            let edge: Option<Vec<&str>> =
                rows.iter().map(|(_, cells)| cells.get(at(cells)).copied()).collect();
            let axis = edge.and_then(|edge| Axis::of(&edge));
            if axis.is_some_and(|axis| *labels.rows.get_or_insert(axis) == axis) {
                rows.iter_mut().for_each(|(_, cells)| _ = cells.remove(at(cells)));
            }
        }
        labels
    }

    /// The board on which the labels name the same squares. With letters, the numbers from 1 are ranks.
    pub fn turn(&self, drawn: &Board, line: usize) -> Result<Board, BoardError> {
        let n = drawn.n();
        for (axis, lines) in [(self.columns, "columns"), (self.rows, "rows")] {
            if let Some(Axis { len, .. }) = axis.filter(|axis| axis.len != n) {
                let cause = format!("{len} {lines} have labels, but the grid has {n}");
                return Err(BoardError::new(cause).at(line));
            }
        }
        let firsts = [self.rows, self.columns].map(|axis| axis.map(|axis| axis.first));
        let along = |axis: Option<Axis>, at| axis.map_or(at, |axis| axis.position(at));
        let square =
            |(row, column)| match (firsts, along(self.rows, row), along(self.columns, column)) {
                ([Some('1'), Some('a')], rank, file) | ([Some('a'), Some('1')], file, rank) => {
                    (n - 1 - rank, file)
                }
                // Without letters, numbers from 1 may count from the top, or be ranks.
                ([Some('1'), _], _, column) => (row, column),
                (_, row, column) => (row, column),
            };
        let mut queens = drawn.queens().map(square);
        let board =
            queens.try_fold(Board::new(n)?, |board, (row, column)| board.queen(row, column))?;
        drawn.blocked().map(square).try_fold(board, |board, (row, column)| board.block(row, column))
    }
}
