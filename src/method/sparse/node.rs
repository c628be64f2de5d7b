//! One step of the search: place the forced queens, and find the line to branch on.
//!
//! Plainly, that counts the open squares of every row and column after each queen. Here a vector of rows
//! is cleared and counted at once, only as far as three, and all queens that one count shows to be forced
//! are placed before the next.

use fearless_simd::prelude::*;

use crate::bits::ones;
use crate::board::MAX_BOARD_N;
use crate::simd::{Vectors, load, store};

/// A board part-way through the search.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Node {
    /// Each row's squares that are neither blocked nor attacked. A filled row has none.
    open: [u64; MAX_BOARD_N],
    /// The rows and the columns that have no queen yet.
    rows: u64,
    columns: u64,
}

/// The open squares of one line, of which one must get a queen.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    line: u8,
    is_row: bool,
    /// One bit for each square that is left to try.
    squares: u64,
}

impl Iterator for Branch {
    /// A row and a column.
    type Item = (usize, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let across = ones(self.squares).next()?;
        self.squares &= self.squares - 1;
        Some(self.square(across))
    }
}

impl Branch {
    /// Like [`next`](Self::next), but takes any of the squares that are left.
    #[inline(always)]
    pub fn next_at_random(&mut self, rng: &mut fastrand::Rng) -> Option<(usize, usize)> {
        let across = ones(self.squares).nth(rng.u32(..self.squares.count_ones().max(1)) as usize)?;
        self.squares ^= 1 << across;
        Some(self.square(across))
    }

    #[inline(always)]
    fn square(self, across: usize) -> (usize, usize) {
        if self.is_row { (self.line.into(), across) } else { (across, self.line.into()) }
    }

    #[inline(always)]
    pub fn left(self) -> usize {
        self.squares.count_ones() as usize
    }
}

/// What is left once no queen is forced.
#[derive(Clone, Copy)]
pub enum Outcome {
    /// A line has no open square.
    Dead,
    Solved,
    /// The line with the fewest: a row before a column, and then the lowest.
    Branch(Branch),
}

/// For 0, 1 and 2: the lines that have more open squares than that.
struct Counts {
    rows: [u64; 3],
    columns: [u64; 3],
}

/// What a queen attacks, on a board of one size.
#[derive(Clone, Debug)]
pub struct Rules {
    n: usize,
    /// For each column of a queen, the squares that she spares in the rows from n - 1 above her on.
    spared: Vec<u64>,
}

impl Rules {
    pub fn new(n: usize) -> Self {
        let spared = |column: usize, at: usize| {
            let (queen, gap) = (1u64 << column, (at + 1).abs_diff(n) as u32);
            let attacked = queen | queen.unbounded_shl(gap) | queen.unbounded_shr(gap);
            if gap == 0 { 0 } else { !attacked }
        };
        let strips =
            (0..n).flat_map(|column| (0..Self::strip(n)).map(move |at| spared(column, at)));
        Self { n, spared: strips.collect() }
    }

    /// With room for the widest vector beyond the last row.
    const fn strip(n: usize) -> usize {
        2 * n + 8
    }

    pub fn n(&self) -> usize {
        self.n
    }

    /// The rows that the vectors cover.
    #[inline(always)]
    fn covered<V: Vectors>(&self) -> usize {
        self.n.next_multiple_of(V::u64s::LEN).min(MAX_BOARD_N)
    }

    #[inline(always)]
    fn spared<V: Vectors>(&self, row: usize, column: usize) -> &[u64] {
        &self.spared[column * Self::strip(self.n) + self.n - 1 - row..][..self.covered::<V>()]
    }

    /// Makes `child` the board `parent` with one more queen.
    #[inline(always)]
    pub fn place<V: Vectors>(
        &self,
        vectors: V,
        parent: &Node,
        (row, column): (usize, usize),
        child: &mut Node,
    ) {
        let spared = self.spared::<V>(row, column).chunks_exact(V::u64s::LEN);
        let rows =
            parent.open.chunks_exact(V::u64s::LEN).zip(child.open.chunks_exact_mut(V::u64s::LEN));
        for (spared, (from, to)) in spared.zip(rows) {
            (V::u64s::from_slice(vectors, from) & V::u64s::from_slice(vectors, spared))
                .store_slice(to);
        }
        (child.rows, child.columns) = (parent.rows ^ 1 << row, parent.columns ^ 1 << column);
    }

    #[inline(always)]
    fn force<V: Vectors>(&self, vectors: V, node: &mut Node, row: usize, column: usize) {
        let spared = self.spared::<V>(row, column).chunks_exact(V::u64s::LEN);
        for (spared, rows) in spared.zip(node.open.chunks_exact_mut(V::u64s::LEN)) {
            (V::u64s::from_slice(vectors, rows) & V::u64s::from_slice(vectors, spared))
                .store_slice(rows);
        }
        (node.rows, node.columns) = (node.rows ^ 1 << row, node.columns ^ 1 << column);
    }

    /// Places queens while a line has just one open square, and notes each row's column in `queens`.
    #[inline(always)]
    pub fn settle<V: Vectors>(
        &self,
        vectors: V,
        node: &mut Node,
        queens: &mut [u8; MAX_BOARD_N],
    ) -> Outcome {
        while node.rows != 0 {
            let Counts { rows, columns } = self.count(vectors, node);
            if node.rows & !rows[0] | node.columns & !columns[0] != 0 {
                return Outcome::Dead;
            }
            let (forced_rows, forced_columns) = (node.rows & !rows[1], node.columns & !columns[1]);
            if forced_rows | forced_columns == 0 {
                let (rows, columns) = (node.rows & !rows[2], node.columns & !columns[2]);
                return Outcome::Branch(self.fewest(vectors, node, rows, columns));
            }
            // An earlier one of these queens may have taken a line's last square.
            for row in ones(forced_rows) {
                let Some(column) = ones(node.open[row]).next() else { return Outcome::Dead };
                self.force(vectors, node, row, column);
                queens[row] = column as u8;
            }
            for column in ones(forced_columns & node.columns) {
                let Some(row) = ones(self.open_in(vectors, node, column)).next() else {
                    return Outcome::Dead;
                };
                self.force(vectors, node, row, column);
                queens[row] = column as u8;
            }
        }
        Outcome::Solved
    }

    #[inline(always)]
    fn count<V: Vectors>(&self, vectors: V, node: &Node) -> Counts {
        let (mut at_most, mut columns) = ([0; 3], [V::u64s::splat(vectors, 0); 3]);
        for at in (0..self.covered::<V>()).step_by(V::u64s::LEN) {
            let open: V::u64s = load(vectors, &node.open, at);
            columns =
                [columns[0] | open, columns[1] | columns[0] & open, columns[2] | columns[1] & open];
            let mut rest = open;
            for rows in &mut at_most {
                *rows |= rest.simd_eq(0).to_bitmask() << at;
                rest &= rest - 1;
            }
        }
        let mut lanes = [[0; 8]; 3];
        for (lanes, &columns) in lanes.iter_mut().zip(&columns) {
            store(columns, lanes, 0);
        }
        let mut sum = [0u64; 3];
        for ((one, two), three) in lanes[0].iter().zip(&lanes[1]).zip(&lanes[2]).take(V::u64s::LEN)
        {
            sum = [
                sum[0] | one,
                sum[1] | two | sum[0] & one,
                sum[2] | three | sum[1] & one | sum[0] & two,
            ];
        }
        Counts { rows: at_most.map(|rows| !rows), columns: sum }
    }

    /// The rows in which a column is open.
    #[inline(always)]
    fn open_in<V: Vectors>(&self, vectors: V, node: &Node, column: usize) -> u64 {
        let (bit, mut rows) = (V::u64s::splat(vectors, 1 << column), 0);
        for at in (0..self.covered::<V>()).step_by(V::u64s::LEN) {
            rows |=
                (load::<V, V::u64s>(vectors, &node.open, at) & bit).simd_eq(bit).to_bitmask() << at;
        }
        rows
    }

    /// The line to branch on, given those that have just two squares.
    #[inline(always)]
    fn fewest<V: Vectors>(&self, vectors: V, node: &Node, rows: u64, columns: u64) -> Branch {
        let row = |row: usize| Branch { line: row as u8, is_row: true, squares: node.open[row] };
        let (best_row, columns) = match (ones(rows).next(), columns) {
            (Some(first), _) => return row(first),
            (None, 0) => node.fewest_beyond_two(),
            (None, columns) => (0, columns),
        };
        let Some(column) = ones(columns).next() else { return row(best_row) };
        Branch { line: column as u8, is_row: false, squares: self.open_in(vectors, node, column) }
    }
}

impl Node {
    /// The board with these open squares in each row.
    pub fn new(squares: &[u64]) -> Self {
        let (mut open, all) =
            ([0; MAX_BOARD_N], u64::MAX.unbounded_shr(u64::BITS - squares.len() as u32));
        open[..squares.len()].copy_from_slice(squares);
        Self { open, rows: all, columns: all }
    }

    /// Its left-right mirror image.
    pub fn mirrored(&self, n: usize) -> Self {
        let mirror = |columns: u64| columns.reverse_bits().unbounded_shr(u64::BITS - n as u32);
        Self { open: self.open.map(mirror), rows: self.rows, columns: mirror(self.columns) }
    }

    /// The first row with the fewest open squares, and the columns with the fewest if that is less.
    #[inline(always)]
    fn fewest_beyond_two(&self) -> (usize, u64) {
        // Each column's count, with one word for each binary digit.
        let (mut digits, mut best) = ([0u64; 7], (u32::MAX, 0));
        for row in ones(self.rows) {
            let mut carry = self.open[row];
            best = best.min((carry.count_ones(), row));
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        let (mut columns, mut fewest) = (self.columns, 0);
        for &digit in digits.iter().rev() {
            let all_have_it = columns & !digit == 0;
            columns = if all_have_it { columns } else { columns & !digit };
            fewest = 2 * fewest + u32::from(all_have_it);
        }
        (best.1, if fewest < best.0 { columns } else { 0 })
    }
}
