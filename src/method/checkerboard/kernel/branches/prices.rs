//! What the two kinds of tail cost, so that each fork of each head can take the cheaper. A wrong price
//! changes no count.

use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::kernel::tail::stack::max_plies;
use crate::simd::Vectors;

/// The cycles for each piece of work, on one instruction set.
#[derive(Clone, Copy, Default)]
pub struct Prices {
    /// A list with fewer placements than this never pays, and is not even priced.
    pub shortest_list: usize,
    /// Testing one placement against one square.
    sifting: f32,
    /// Stacking a pass, or starting a sweep.
    pass: f32,
    /// Transposing a ply.
    ply: f32,
    /// One step on one ply, in the tail of three rows and in that of two.
    three_rows: f32,
    two_rows: f32,
    /// Adding a step's counts to its strip.
    adding: f32,
}

impl Prices {
    /// Every fork branches.
    #[cfg(test)]
    pub fn forcing() -> Self {
        Self { three_rows: 1e9, ..Self::default() }
    }

    /// Those for 32 bytes are tuned on a Zen 3, and those for 64 on a Zen 5. The speed hardly changes with any of them. The others
    /// come from counting instructions, with half as much again for the branches, so that only clear cases branch.
    pub fn of<V: Vectors>() -> Self {
        match V::BYTES {
            32 | 64 => Self {
                shortest_list: 600,
                sifting: if V::BYTES == 64 { 0.25 } else { 0.4 },
                pass: 600.0,
                ply: 200.0,
                three_rows: 4.8,
                two_rows: 1.7,
                adding: 5.0,
            },
            _ => Self {
                shortest_list: 800,
                sifting: 2.0,
                pass: 500.0,
                ply: 700.0,
                three_rows: 5.0,
                two_rows: 3.0,
                adding: 7.0,
            },
        }
    }
}

/// The work on one head's list.
pub struct Work<'a> {
    prices: &'a Prices,
    steps: f32,
    free_columns: f32,
    placements: f32,
    /// The placements in a ply, and the plies in a pass.
    ply_len: f32,
    pass_len: f32,
}

impl<'a> Work<'a> {
    pub fn new<V: Vectors>(prices: &'a Prices, steps: usize, free: Set, placements: usize) -> Self {
        Self {
            prices,
            steps: steps as f32,
            free_columns: free.count_ones() as f32,
            placements: placements as f32,
            ply_len: (V::BYTES * V::COUNTED_BITS) as f32,
            pass_len: max_plies::<V>() as f32,
        }
    }

    /// The plies and the passes for a share of the list. Stacking leaves some places vacant.
    fn stacked(&self, share: f32) -> (f32, f32) {
        let plies = 1.1 * share * self.placements / self.ply_len + 0.8;
        (plies, (plies / self.pass_len).ceil())
    }

    pub fn transposing_the_list(&self) -> f32 {
        let (plies, passes) = self.stacked(1.0);
        self.prices.ply * plies + self.prices.pass * passes
    }

    /// One target's tail without branches. It shares the slots of its pair with about one other.
    pub fn three_rows(&self) -> f32 {
        let (plies, passes) = self.stacked(1.0);
        let slots = self.free_columns * self.free_columns / 2.0;
        self.steps * (self.prices.three_rows * plies + self.prices.adding * passes) + slots * plies
    }

    /// What all forks need once.
    pub fn sorting_steps(&self) -> f32 {
        15.0 * self.steps
    }

    /// All branches of a fork, each of which keeps this `share` of the list.
    pub fn branching(&self, share: f32, rows: usize, twigs: usize) -> f32 {
        // A step is one of three branches, unless its other two queens attack each other.
        const STEPS_PER_STEP: f32 = 2.6;
        // The mispredicted end of a twig's steps, and what comes before their start.
        const TWIG: f32 = 40.0;
        let Prices { sifting, pass, ply, two_rows, adding, .. } = *self.prices;
        let (plies, passes) = self.stacked(share);
        let slots = 1.5 * rows as f32 * self.free_columns;
        let branch = sifting * self.placements + pass * (1.0 + passes) + (ply + slots) * plies;
        let twig = STEPS_PER_STEP * self.steps * (two_rows * plies + adding * passes)
            + TWIG * self.free_columns * passes;
        self.free_columns * branch + twigs as f32 * twig
    }
}
