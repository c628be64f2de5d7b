//! The numbers and letters along the edges of a grid, and what they say of its way round.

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
        let is_it = |axis: &Self| {
            labels.iter().enumerate().all(|(at, label)| {
                let at = axis.position(at);
                match axis.first.to_digit(10) {
                    Some(first) => label.parse() == Ok(at + first as usize),
                    None => ('a'..='z')
                        .nth(at)
                        .is_some_and(|letter| label.eq_ignore_ascii_case(&letter.to_string())),
                }
            })
        };
        let all = ['0', '1', 'a']
            .into_iter()
            .flat_map(|first| [false, true].map(|is_backward| Self { first, len, is_backward }));
        all.filter(|_| len >= 3).find(is_it)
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
            if edge
                .and_then(|edge| Axis::of(&edge))
                .is_some_and(|axis| *labels.rows.get_or_insert(axis) == axis)
            {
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
                return Err(BoardError::new(format!(
                    "{len} {lines} have labels, but the grid has {n}"
                ))
                .at(line));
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
        let board = drawn
            .queens()
            .map(square)
            .try_fold(Board::new(n)?, |board, (row, column)| board.queen(row, column))?;
        drawn.blocked().map(square).try_fold(board, |board, (row, column)| board.block(row, column))
    }
}
