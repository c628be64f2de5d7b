//! The part of the builder that maps a board.

use std::ops::{Bound, Range, RangeBounds};
use std::sync::Once;
use std::time::Instant;

use super::Counter;
use crate::map::{Map, Squares};
use crate::{Board, Error, Progress};

impl Counter<'_> {
    /// Counts the solutions that have a queen on each square of some `rows`, or with `..` of all.
    ///
    /// It counts each square once under the symmetries that the board has, and then the board itself.
    /// The callbacks hear of all that as one run. A checkpoint gets a folder for each of those counts,
    /// named as in `0-3` and `board`.
    ///
    /// ```
    /// let map = queens::Counter::new(8).map(..1)?;
    /// assert_eq!(map.counts, [[4, 8, 16, 18, 18, 16, 8, 4]]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a row is off the board, if a row or a column does not add up to the board's own count, or as
    /// for [`run`](Self::run).
    pub fn map(&self, rows: impl RangeBounds<usize>) -> Result<Map, Error> {
        let board = match &self.board {
            Some(board) => board.clone(),
            None => Board::new(crate::board::Size::new(self.n)?.get())?,
        };
        let squares = Squares::new(&board, on_board(&rows, board.n())?);
        let mut counters = Vec::new();
        for &(row, column) in &squares.distinct {
            let with_queen = board.clone().queen(row, column)?;
            counters.push(self.part(&format!("{row}-{column}"), Some(with_queen)));
        }
        counters.push(self.part("board", self.board.clone()));

        let mut counts = self.run_in_turn(counters)?;
        let solutions = counts.pop().expect("the board's own count comes last");
        Map::checked(board, &squares, &counts, solutions).map_err(|detail| {
            #[cfg(feature = "checkpoint")]
            let detail = detail
                + self.recording.folder.as_ref().map_or("", |_| ", if the checkpoints are right");
            Error::of_total(detail)
        })
    }

    /// One of a map's counts, with the `name` of its checkpoint.
    #[cfg_attr(not(feature = "checkpoint"), expect(unused_variables))]
    fn part(&self, name: &str, board: Option<Board>) -> Self {
        let part = Self { board, ..self.clone() };
        #[cfg(feature = "checkpoint")]
        if let Some(folder) = &self.recording.folder {
            return part.checkpoint(folder.join(name));
        }
        part
    }

    /// The solutions of each. Those that are only read from a checkpoint do not set the pace.
    fn run_in_turn(&self, counters: Vec<Self>) -> Result<Vec<u128>, Error> {
        let all = counters.len();
        let started = Instant::now();
        let announced = Once::new();
        let mut counts = Vec::new();
        let mut read = 0;
        let mut units_before = 0;
        for counter in counters {
            let computed = counts.len() - read;
            let report = |part: f64, units: u64| {
                if let Some(on_progress) = &self.options.on_progress {
                    on_progress(Progress {
                        fraction: (computed as f64 + part) / (all - read) as f64,
                        elapsed: started.elapsed(),
                        units_finished: units_before + units,
                    });
                }
            };
            let units = std::sync::OnceLock::new();
            let counter: Counter = counter;
            let count = counter
                .on_start(|start| {
                    units.get_or_init(|| start.units);
                    if let Some(on_start) = &self.options.on_start {
                        announced.call_once(|| on_start(&start.as_one_of(all, read)));
                    }
                })
                .on_progress(|now| report(now.fraction, now.units_finished))
                .run()?;
            counts.push(count.solutions);
            match units.get() {
                Some(&units) => {
                    report(1.0, units);
                    units_before += units;
                }
                None => read += 1,
            }
        }
        Ok(counts)
    }
}

/// Some rows of a board that has `n`.
fn on_board(rows: &impl RangeBounds<usize>, n: usize) -> Result<Range<usize>, Error> {
    let last = match rows.end_bound() {
        Bound::Included(&last) => Some(last),
        Bound::Excluded(end) => end.checked_sub(1),
        Bound::Unbounded => n.checked_sub(1),
    };
    match last {
        Some(row) if row >= n => {
            Err(Error::Unsupported(format!("row {row} is off the board: it has {n} rows, from 0")))
        }
        Some(last) => Ok((0..=last).find(|row| rows.contains(row)).map_or(0..0, |it| it..last + 1)),
        None => Ok(0..0),
    }
}
