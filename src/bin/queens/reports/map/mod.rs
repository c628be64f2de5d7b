//! A map: how many solutions have a queen on each square.

mod squares;
mod svg;
mod text;

use std::ops::Range;

use anyhow::{Result, ensure};
use queens::Board;

use crate::terminal::stdout_takes_colour;
pub use squares::Squares;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// An aligned table; on a terminal, a shaded one
    Text,
    /// One object
    Json,
    /// A header, and one line for each row
    Csv,
    /// A heat map
    Svg,
}

impl Format {
    pub fn render(self, map: &Map, to_stdout: bool) -> String {
        match self {
            Self::Text => text::table(map, to_stdout && stdout_takes_colour()),
            Self::Json => text::json(map),
            Self::Csv => text::csv(map),
            Self::Svg => svg::heat_map(map),
        }
    }
}

/// Some rows of a map, which have been found to add up.
pub struct Map {
    board: Board,
    /// All solutions of the board.
    solutions: u128,
    rows: Range<usize>,
    /// For each of those rows, and each column.
    counts: Vec<Vec<u128>>,
}

impl Map {
    /// From the counts of the `distinct` squares. A solution has one queen in each row and in each
    /// column, so each of those must add up to the board's own count.
    pub fn checked(
        board: Board,
        squares: &Squares,
        distinct: &[u128],
        solutions: u128,
    ) -> Result<Self> {
        let (rows, counts) = (squares.rows.clone(), squares.spread(distinct));
        let across =
            rows.clone().zip(&counts).map(|(row, counts)| ("row", row, counts.iter().sum()));
        let full_columns = if rows.len() == board.n() { board.n() } else { 0 };
        let down = (0..full_columns)
            .map(|column| ("column", column, counts.iter().map(|row| row[column]).sum::<u128>()));
        for (line, number, sum) in across.chain(down) {
            ensure!(
                sum == solutions,
                "a self-check failed: {line} {number} adds up to {sum}, but the board has {solutions} \
                 solutions. Either the hardware, a checkpoint or this program is at fault"
            );
        }
        Ok(Self { board, solutions, rows, counts })
    }

    fn shades(&self) -> Shades {
        // A given queen has all solutions, which would leave the others at one end of the scale.
        let varying = || {
            self.counts
                .iter()
                .flatten()
                .copied()
                .filter(|count| (1..self.solutions).contains(count))
        };
        Shades {
            least: varying().min().unwrap_or(self.solutions),
            most: varying().max().unwrap_or(self.solutions),
        }
    }
}

/// A colour scale for the counts above 0. It also reads in grey, and to the colour-blind.
#[derive(Clone, Copy)]
struct Shades {
    least: u128,
    most: u128,
}

struct Shade {
    colour: colorous::Color,
    /// Whether text on it should be white.
    is_dark: bool,
}

impl Shades {
    /// At a `share` of the way from the least to the most.
    fn at(share: f64) -> Shade {
        Shade { colour: colorous::VIRIDIS.eval_continuous(share), is_dark: share < 0.55 }
    }

    fn of(self, count: u128) -> Option<Shade> {
        let share = || match self.most - self.least {
            0 => 1.0,
            range => (count.min(self.most) - self.least) as f64 / range as f64,
        };
        (count > 0).then(|| Self::at(share()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_or_a_column_that_does_not_add_up_is_an_error() {
        let check = |grid: &str, rows, counts: &[u128], solutions| {
            let board: Board = grid.parse().unwrap();
            let map = Map::checked(board.clone(), &Squares::new(&board, rows), counts, solutions);
            map.map(|map| map.counts).map_err(|error| error.to_string())
        };
        let empty = "..../..../..../....";
        assert_eq!(check(empty, 3..4, &[0, 1], 2), Ok(vec![vec![0, 1, 1, 0]]));
        assert!(check(empty, 0..4, &[0, 1, 1], 2).unwrap_err().contains("row 1 adds up to 4"));
        let error = check("..*/..*/..*", 0..3, &[1, 0, 1, 0], 1).unwrap_err();
        assert!(error.contains("column 0 adds up to 3"), "{error}");
    }
}
