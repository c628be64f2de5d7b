//! The ways to split each set of odd columns into a *head*, whose queens are grown in lists, and a
//! *tail*, whose queens are only counted.

use super::step::{MAX_TAIL, Step};
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::{Set, choose, subsets};

/// A set of odd columns that has a list of placements.
pub struct Head {
    /// For each of its columns: that column, and the position of the head without it.
    pub parents: Vec<(u8, u16)>,
    /// The first strip that this head contributes to.
    pub first_strip: usize,
    /// For a complete head: its [`Step`]s by ascending strip, padded to whole vectors.
    pub steps: Vec<u32>,
    /// The columns that the queens after it can take.
    pub free: Set,
}

pub struct Splits {
    /// The heads of 0, 1, 2, ... columns. Those of the last level are complete.
    pub levels: Vec<Vec<Head>>,
    /// Every set of columns that can be a tail.
    pub tails: Vec<Set>,
    /// The number of queens in a tail.
    pub tail_len: usize,
}

impl Splits {
    /// For a table with one strip for each of `column_sets`: equally large sets of `width` columns.
    pub fn new(width: usize, column_sets: &[Set]) -> Self {
        let queens = column_sets[0].count_ones() as usize;
        let tail_len = queens.min(MAX_TAIL);
        let tails: Vec<Set> = subsets(width, tail_len).collect();

        let mut position = vec![0u16; 1 << width];
        let mut levels: Vec<Vec<Head>> = Vec::new();
        for size in 0..=queens - tail_len {
            let heads = subsets(width, size).enumerate().map(|(at, columns)| {
                position[columns as usize] = at as u16;
                let parent =
                    |column: usize| (column as u8, position[(columns ^ 1 << column) as usize]);
                let parents = ones(columns).map(parent).collect();
                Head { parents, first_strip: usize::MAX, steps: Vec::new(), free: 0 }
            });
            levels.push(heads.collect());
        }

        let complete = levels.last_mut().expect("the empty head is a level");
        for (strip, &set) in column_sets.iter().enumerate() {
            for (tail, columns) in tails.iter().enumerate().filter(|&(_, tail)| tail & !set == 0) {
                let head = &mut complete[usize::from(position[(set ^ columns) as usize])];
                head.first_strip = head.first_strip.min(strip);
                head.free |= columns;
                head.steps.push(Step::new(tail, *columns, strip).0);
            }
        }
        for Head { steps, .. } in complete {
            steps.resize(steps.len().next_multiple_of(Step::PER_VECTOR), Step::PADDING);
            steps.shrink_to_fit();
        }
        for size in (1..levels.len()).rev() {
            let [parents, heads, ..] = &mut levels[size - 1..] else { unreachable!() };
            for head in heads {
                for &(column, parent) in &head.parents {
                    let parent = &mut parents[usize::from(parent)];
                    parent.first_strip = head.first_strip.min(parent.first_strip);
                    parent.free |= head.free | 1 << column;
                }
            }
        }
        Self { levels, tails, tail_len }
    }

    /// An estimate, on the high side, of the memory for `strips` sets of `queens` in `width` columns.
    pub fn bytes(width: usize, queens: usize, strips: usize) -> usize {
        // A head has two buffers, each with the allocator's overhead, and padding after its steps.
        const HEAD_BYTES: usize = size_of::<Head>() + 160;
        let heads: usize =
            (0..=queens.saturating_sub(MAX_TAIL)).map(|len| choose(width, len)).sum();
        heads * HEAD_BYTES + 2 * strips * choose(queens, MAX_TAIL) * size_of::<Step>()
    }

    /// The number of queens in a complete head.
    pub fn head_len(&self) -> usize {
        self.levels.len() - 1
    }
}
