//! Seed: list every peaceful placement on the seed rows and one lane's even columns.
//!
//! This is plain backtracking, but for its last three rows, which take no branch. Where the seeds are too
//! many to hold, they are listed in shares of their *prefixes*: the queens on all rows but the last six.

use super::room::{MOST_PER_PREFIX, Share, Stop};
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::kernel::pulse::Pulse;
use crate::method::checkerboard::kernel::shapes::geometry::RowSquares;

/// The rows after a prefix.
const SUFFIX: usize = 6;
const _: () = assert!(SUFFIX == 6, "MOST_PER_PREFIX is for six rows");

/// The work of completing one prefix, roughly. See [`Pulse`].
const PREFIX_WORK: usize = 2_000;

/// Lists one share of one lane's seeds.
pub struct Seeder<'a, 'b> {
    pub share: Share,
    /// The prefixes to pass over before the next of the share.
    pub skip: usize,
    pub out: &'a mut Vec<u64>,
    /// The most seeds that `out` may get.
    pub room: usize,
    pub pulse: &'a mut Pulse<'b>,
}

impl Seeder<'_, '_> {
    /// Appends the share's ways to add queens on `rows` and `columns` to the placement `taken`.
    pub fn seed(&mut self, rows: &[&RowSquares], columns: Set, taken: u64) -> Result<(), Stop> {
        if rows.len() > SUFFIX {
            return additions(rows[0], columns, taken)
                .try_for_each(|(columns, taken)| self.seed(&rows[1..], columns, taken));
        }
        if self.skip > 0 {
            self.skip -= 1;
            return Ok(self.pulse.add(PREFIX_WORK / 100)?);
        }
        if self.out.len() + MOST_PER_PREFIX > self.room {
            return Err(Stop::Full);
        }
        self.skip = self.share.of - 1;
        complete(rows, columns, taken, self.out);
        Ok(self.pulse.add(PREFIX_WORK)?)
    }
}

/// For each safe square of a row: the columns that it leaves, and the placement with it.
#[inline(always)]
fn additions(row: &RowSquares, columns: Set, taken: u64) -> impl Iterator<Item = (Set, u64)> {
    let safe = ones(columns & row.open).filter(move |&column| row.diagonals[column] & taken == 0);
    safe.map(move |column| (columns ^ 1 << column, taken | row.diagonals[column]))
}

/// Appends to `out` each way to add queens on `rows` and `columns` to the placement `taken`.
fn complete(rows: &[&RowSquares], columns: Set, taken: u64, out: &mut Vec<u64>) {
    match rows {
        [] => out.push(taken),
        &[a, b, c] => complete_last_three([a, b, c], columns, taken, out),
        [row, below @ ..] => {
            for (columns, taken) in additions(row, columns, taken) {
                complete(below, columns, taken, out);
            }
        }
    }
}

/// Tries all six orders without a branch, since a branch on each would often be mispredicted.
#[inline(always)]
fn complete_last_three(rows: [&RowSquares; 3], columns: Set, taken: u64, out: &mut Vec<u64>) {
    let mut columns = ones(columns);
    let [i, j, k] = [(); 3].map(|()| columns.next().unwrap_or(0));
    let (start, mut end) = (out.len(), 0);
    out.extend([0; 6]);
    let found = &mut out[start..];
    for [i, j, k] in [[i, j, k], [i, k, j], [j, i, k], [j, k, i], [k, i, j], [k, j, i]] {
        let (a, b, c) = (rows[0].diagonals[i], rows[1].diagonals[j], rows[2].diagonals[k]);
        let open = rows[0].open >> i & rows[1].open >> j & rows[2].open >> k;
        found[end] = taken | a | b | c;
        end += usize::from(taken & a | (taken | a) & b | (taken | a | b) & c == 0) & open as usize;
    }
    out.truncate(start + end);
}
