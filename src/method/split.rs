//! Work units for any backtracking search: one for each way to place the first few queens.

use fastrand::Rng;

use super::unit::{Halt, Plan, Route, Stratum, Tally, Tick, Worker, sole};
use crate::bits::ones;
use crate::board::Size;
use crate::clock::ThreadClock;
use crate::simd::Backend;

/// A search that chooses one column at each step, and that the left-right mirror maps onto itself.
pub trait Search: Send + Sync {
    /// A board part-way through the search.
    type Node: Copy;

    /// The board before the first choice.
    fn root(&self) -> Self::Node;

    /// The columns that the next step may choose, one bit each.
    fn open(&self, node: &Self::Node) -> u64;

    /// The board after that choice.
    fn place(&self, node: &Self::Node, column: usize) -> Self::Node;

    /// Whether the kernel finishes this board within milliseconds. It must hold for a full board.
    fn is_quick(&self, node: &Self::Node, backend: Backend) -> bool;

    /// Counts the ways to complete a board. Only quick boards reach it, so it needs no way to
    /// cancel, and its count fits 64 bits.
    fn kernel(&self, backend: Backend) -> Kernel<'_, Self::Node>;
}

/// See [`Search::kernel`].
pub type Kernel<'a, Node> = Box<dyn FnMut(&Node) -> u64 + 'a>;

/// The most choices that a unit fixes. Four give 9,000 units at n = 16 and 300,000 at n = 32.
pub const MAX_DEPTH: usize = 4;

/// The first choices of a search.
#[derive(Clone, Copy, Default)]
struct Prefix {
    columns: [u8; MAX_DEPTH],
    /// 2 if it also stands for its mirror image, 1 if it is its own.
    weight: u8,
}

/// A search, split at a fixed depth and halved by the mirror.
///
/// The units are the prefixes in lexicographic order, without those that exceed their mirror
/// image. So the first queen is in the left half, or in the middle with the second in the left.
pub struct Split<S> {
    search: S,
    size: Size,
    depth: usize,
    prefixes: Vec<Prefix>,
    /// The number of prefixes before halving.
    census: u64,
    stratum: Stratum,
}

impl<S: Search> Split<S> {
    /// Splits after `depth` choices, of which a solution must take at least as many. `cost` is
    /// that of the whole search.
    pub fn new(search: S, size: Size, depth: usize, cost: f64) -> Self {
        let stratum = Stratum { units: 0..0, cost_each: 0.0 };
        let mut split = Self { search, size, depth, prefixes: Vec::new(), census: 0, stratum };
        split.list_prefixes(&split.search.root(), [0; MAX_DEPTH], 0);
        let units = split.prefixes.len() as u64;
        split.stratum = Stratum { units: 0..units, cost_each: cost / units.max(1) as f64 };
        split
    }

    fn list_prefixes(&mut self, node: &S::Node, mut columns: [u8; MAX_DEPTH], placed: usize) {
        if placed < self.depth {
            for column in ones(self.search.open(node)) {
                columns[placed] = column as u8;
                self.list_prefixes(&self.search.place(node, column), columns, placed + 1);
            }
            return;
        }
        self.census += 1;
        let chosen = columns[..placed].iter().map(|&column| usize::from(column));
        let weight = match chosen.clone().cmp(chosen.map(|column| self.mirror(column))) {
            std::cmp::Ordering::Less => 2,
            std::cmp::Ordering::Equal => 1,
            std::cmp::Ordering::Greater => return,
        };
        self.prefixes.push(Prefix { columns, weight });
    }

    fn mirror(&self, column: usize) -> usize {
        self.size.get() - 1 - column
    }

    fn start(&self, unit: usize, route: Route) -> S::Node {
        let columns = &self.prefixes[unit].columns[..self.depth];
        columns.iter().fold(self.search.root(), |node, &column| match route {
            Route::Direct => self.search.place(&node, column.into()),
            Route::Flipped => self.search.place(&node, self.mirror(column.into())),
        })
    }
}

impl<S: Search> Plan for Split<S> {
    fn strata(&self) -> &[Stratum] {
        std::slice::from_ref(&self.stratum)
    }

    fn worker(&self, backend: Backend, _: u64) -> Box<dyn Worker + '_> {
        Box::new(Searcher { split: self, backend, kernel: self.search.kernel(backend) })
    }

    fn total(&self, sum: Tally) -> Result<u128, String> {
        sum.expect_census(self.census).map(|()| sum.value)
    }

    fn describe(&self, unit: u64) -> String {
        let Prefix { columns, weight } = self.prefixes[unit as usize];
        format!("prefix {:?}, weight {weight}", &columns[..self.depth])
    }

    #[cfg(test)]
    fn fingerprint(&self, write: &mut dyn FnMut(u64)) {
        for Prefix { columns, weight } in &self.prefixes {
            columns[..self.depth].iter().chain([weight]).for_each(|&byte| write(byte.into()));
        }
    }
}

struct Searcher<'a, S: Search> {
    split: &'a Split<S>,
    backend: Backend,
    kernel: Kernel<'a, S::Node>,
}

impl<S: Search> Searcher<'_, S> {
    /// Walks down to the boards that are quick. `node` spans `share` of the unit, after `done`.
    fn count(&mut self, node: &S::Node, done: f64, share: f64, tick: Tick) -> Result<u128, Halt> {
        let search = &self.split.search;
        if search.is_quick(node, self.backend) {
            tick(done)?;
            return Ok((self.kernel)(node).into());
        }
        let open = search.open(node);
        let share = share / f64::from(open.count_ones());
        let mut total = 0;
        for (index, column) in ones(open).enumerate() {
            let done = done + index as f64 * share;
            total += self.count(&search.place(node, column), done, share, tick)?;
        }
        Ok(total)
    }
}

impl<S: Search> Worker for Searcher<'_, S> {
    fn run(&mut self, units: &[u64], route: Route, tick: Tick) -> Result<Vec<Tally>, Halt> {
        let weight = self.split.prefixes[sole(units)].weight;
        let solutions = self.count(&self.split.start(sole(units), route), 0.0, 1.0, tick)?;
        Ok(vec![Tally { value: solutions * u128::from(weight), census: weight.into() }])
    }

    /// Knuth's estimate of a tree: follow one random path, and multiply by its branching.
    fn sample(&mut self, units: &[u64], rng: &mut Rng, tick: Tick) -> Result<f64, Halt> {
        let search = &self.split.search;
        let mut node = self.split.start(sole(units), Route::Direct);
        let mut branches = 1.0;
        while !search.is_quick(&node, self.backend) {
            let open: Vec<usize> = ones(search.open(&node)).collect();
            let Some(&column) = rng.choice(&open) else { return Ok(0.0) };
            branches *= open.len() as f64;
            node = search.place(&node, column);
        }
        tick(0.0)?;
        let mut clock = ThreadClock::start();
        std::hint::black_box((self.kernel)(&node));
        Ok(clock.lap().as_secs_f64() * branches)
    }
}
