//! The sparse method's units: the first level of the search that is wide enough.

use std::task::Poll;

use fastrand::Rng;

use super::node::{Node, Outcome, Rules};
use super::walk::Walk;
use crate::board::MAX_BOARD_N;
use crate::clock::ThreadClock;
use crate::method::unit::{Halt, Plan, Route, Stratum, Tally, Tick, Worker, sole};
use crate::simd::{Backend, vectorized, with_vectors};

/// The search is split once it has this many branches. Stored checkpoints depend on it.
const LEAST_UNITS: usize = 1024;

/// The random paths behind the expected cost.
const PROBES: usize = 400;

/// The nodes between two ticks, and the most that a timed slice has.
const NODES_PER_TICK: u32 = 50_000;
const NODES_PER_SLICE: u32 = 2_000;

/// The queens that were chosen on the way to a node, without those that were forced.
type Path = Vec<(u8, u8)>;

pub struct Sparse {
    tree: Tree,
    paths: Vec<Path>,
    stratum: Stratum,
}

struct Tree {
    rules: Rules,
    root: Node,
    /// All instruction sets find the same tree, so planning takes the fastest.
    backend: Backend,
}

impl Tree {
    fn new(open: &[u64]) -> Self {
        Self { rules: Rules::new(open.len()), root: Node::new(open), backend: Backend::best() }
    }

    fn settle(&self, node: &mut Node) -> Outcome {
        let (rules, queens) = (&self.rules, &mut [0; MAX_BOARD_N]);
        with_vectors!(self.backend, vectors => vectorized!(vectors, rules.settle(vectors, node, queens)))
    }

    fn child(&self, parent: &Node, square: (usize, usize)) -> Node {
        let mut child = *parent;
        let (rules, to) = (&self.rules, &mut child);
        with_vectors!(self.backend, vectors => vectorized!(vectors, rules.place(vectors, parent, square, to)));
        child
    }

    fn node(&self, path: &Path) -> Node {
        path.iter().fold(self.root, |mut node, &(row, column)| {
            self.settle(&mut node);
            self.child(&node, (row.into(), column.into()))
        })
    }

    /// Moves to a random child, and returns how many there were to choose from.
    fn descend(&self, node: &mut Node, rng: &mut Rng) -> Option<f64> {
        let Outcome::Branch(mut branch) = self.settle(node) else { return None };
        let children = branch.left();
        *node = self.child(node, branch.nth(rng.u32(..children as u32) as usize)?);
        Some(children as f64)
    }

    /// Knuth's estimate of the seconds on a fast core: follow random paths, and multiply by their
    /// branching. It is seeded, and so the same on every machine.
    fn cost(&self) -> f64 {
        let mut rng = Rng::with_seed(0);
        let mut probe = || {
            let (mut node, mut width, mut nodes) = (self.root, 1.0, 1.0);
            while let Some(children) = self.descend(&mut node, &mut rng) {
                width *= children;
                nodes += width;
            }
            nodes
        };
        let nodes = (0..PROBES).map(|_| probe()).sum::<f64>() / PROBES as f64;
        nodes * SECONDS_PER_ROW * self.rules.n() as f64
    }

    /// The first level with enough nodes, or else the last that has any.
    fn split(&self) -> Vec<Path> {
        let mut level = vec![(Path::new(), self.root)];
        while level.len() < LEAST_UNITS {
            let (mut next, mut has_branched) = (Vec::new(), false);
            for (path, mut node) in level.iter().cloned() {
                match self.settle(&mut node) {
                    Outcome::Dead => {}
                    Outcome::Solved => next.push((path, node)),
                    Outcome::Branch(branch) => {
                        has_branched = true;
                        let longer =
                            |(row, column)| [&path[..], &[(row as u8, column as u8)]].concat();
                        next.extend(branch.map(|it| (longer(it), self.child(&node, it))));
                    }
                }
            }
            if !has_branched {
                break;
            }
            level = next;
        }
        level.into_iter().map(|(path, _)| path).collect()
    }
}

/// What a node takes, for each row of the board, on the scale of the checkerboard method's costs.
const SECONDS_PER_ROW: f64 = 1.2e-9;

impl Sparse {
    /// For a board with these `open` squares in each row.
    pub fn new(open: &[u64]) -> Self {
        let tree = Tree::new(open);
        let paths = tree.split();
        let stratum =
            Stratum { units: 0..paths.len() as u64, cost_each: tree.cost() / paths.len() as f64 };
        Self { tree, paths, stratum }
    }

    /// The cost of all units, without making them.
    pub fn cost(open: &[u64]) -> f64 {
        Tree::new(open).cost()
    }
}

impl Plan for Sparse {
    fn strata(&self) -> &[Stratum] {
        std::slice::from_ref(&self.stratum)
    }

    fn worker(&self, backend: Backend, _: u64) -> Box<dyn Worker + '_> {
        let walk = Walk::new(self.tree.rules.n(), &self.tree.root, backend);
        Box::new(Searcher { plan: self, walk })
    }

    fn total(&self, sum: Tally) -> Result<u128, String> {
        sum.expect_census(self.paths.len() as u64).map(|()| sum.value)
    }

    fn describe(&self, unit: u64) -> String {
        format!("choices {:?}", self.paths[unit as usize])
    }

    #[cfg(test)]
    fn fingerprint(&self, write: &mut dyn FnMut(u64)) {
        for path in &self.paths {
            write(path.len() as u64);
            path.iter().for_each(|&(row, column)| write(u64::from(row) << 8 | u64::from(column)));
        }
    }
}

struct Searcher<'a> {
    plan: &'a Sparse,
    walk: Walk,
}

impl Searcher<'_> {
    /// Adds the solutions among the next `nodes`, and tells whether the walk has ended.
    fn count(&mut self, mut nodes: u32, solutions: &mut u128) -> bool {
        loop {
            match self.walk.step(&mut nodes, Iterator::next) {
                Poll::Ready(true) => *solutions += 1,
                ended => return ended.is_ready(),
            }
        }
    }
}

impl Worker for Searcher<'_> {
    fn run(&mut self, units: &[u64], route: Route, tick: Tick) -> Result<Vec<Tally>, Halt> {
        let tree = &self.plan.tree;
        let node = tree.node(&self.plan.paths[sole(units)]);
        let node = if route == Route::Flipped { node.mirrored(tree.rules.n()) } else { node };
        self.walk.restart(&node);
        let mut value = 0;
        while !self.count(NODES_PER_TICK, &mut value) {
            tick(self.walk.share_done())?;
        }
        Ok(vec![Tally { value, census: 1 }])
    }

    /// Follows a random path down to a node whose whole search is short.
    fn sample(&mut self, units: &[u64], rng: &mut Rng, tick: Tick) -> Result<f64, Halt> {
        let tree = &self.plan.tree;
        let (mut node, mut width) = (tree.node(&self.plan.paths[sole(units)]), 1.0);
        loop {
            tick(0.0)?;
            let mut clock = ThreadClock::start();
            self.walk.restart(&node);
            if self.count(NODES_PER_SLICE, &mut 0) {
                return Ok(clock.lap().as_secs_f64() * width);
            }
            width *= tree.descend(&mut node, rng).unwrap_or(0.0);
        }
    }
}
