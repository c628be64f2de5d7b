//! The numbering of the work units. Stored checkpoints depend on it.
//!
//! A unit is the kept cells of one class whose `re`, `ro` and `ce` each lie in one run. Units are
//! numbered by class, then by the runs of `re`, `ro` and `ce`.

use std::ops::Range;

use super::class::Class;

/// The lengths of the runs of `re` and `ro`: a short one, and a long one for even and for odd n.
const SHORT_RUN: usize = 16;
const LONG_RUNS: [usize; 2] = [48, 64];

/// The lengths of the runs.
#[derive(Clone, Copy)]
pub struct Runs {
    pub re: usize,
    pub ro: usize,
    ce: usize,
}

impl Runs {
    /// Dark shares its lists along a run of `ro`, and light along one of `re`. The product of the
    /// two sets the memory, so only the colour with more queens gets a long run. A run of `ce` is
    /// one vector of the widest kind, or two where that keeps the units under ten million.
    pub fn of(class: &Class) -> Self {
        let n = class.size.get();
        let (short, long) = (SHORT_RUN, LONG_RUNS[n % 2]);
        let (re, ro) = if 2 * class.dark_queens() >= n { (short, long) } else { (long, short) };
        Self { re, ro, ce: if n <= 31 { 64 } else { 128 } }
    }

    pub fn is_ro_longer(self) -> bool {
        self.re < self.ro
    }
}

/// The kept cells in a box of positions.
#[derive(Clone, Debug)]
pub struct Block {
    pub re: Range<usize>,
    pub ro: Vec<usize>,
    pub ce: Range<usize>,
}

impl Block {
    /// The kept choices of `re` and `ro`.
    pub fn row_pairs(&self, class: &Class) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.re.clone().flat_map(|re| self.ro.iter().map(move |&ro| (re, ro)));
        pairs.filter(|&(re, ro)| ro < class.ro_limit(re))
    }

    /// The kept choices of `ce` for one `re`.
    pub fn kept_ce(&self, class: &Class, re: usize) -> Range<usize> {
        self.ce.start..self.ce.end.min(class.ce_limit(re))
    }

    /// The block, in the terms of the specification.
    pub fn describe(&self, class: &Class) -> String {
        let span = |run: &Range<usize>| format!("{} to {}", run.start, run.end - 1);
        let cells = |(re, _)| self.kept_ce(class, re).len() * class.co_limit(re);
        format!(
            "class a = {}; re {}; ro {:?}; ce {}; every co; {} kept cells",
            class.a,
            span(&self.re),
            self.ro,
            span(&self.ce),
            self.row_pairs(class).map(cells).sum::<usize>()
        )
    }
}

/// The units of one class that share their run of `re`.
pub struct Band {
    re: Range<usize>,
    runs: Runs,
    ro_limit: usize,
    ce_limit: usize,
}

impl Band {
    pub fn all(class: &Class) -> impl Iterator<Item = Self> {
        let runs = Runs::of(class);
        (0..class.keys().div_ceil(runs.re)).map(move |number| {
            let re = run(number, runs.re, class.keys());
            let last = re.end - 1;
            Self { re, runs, ro_limit: class.ro_limit(last), ce_limit: class.ce_limit(last) }
        })
    }

    pub fn ce_runs(&self) -> usize {
        self.ce_limit.div_ceil(self.runs.ce)
    }

    pub fn ro_runs(&self) -> usize {
        self.ro_limit.div_ceil(self.runs.ro)
    }

    pub fn units(&self) -> usize {
        self.ro_runs() * self.ce_runs()
    }

    /// The cells of one of its units, given [`Class::row_order`].
    pub fn block(&self, unit: usize, row_order: &[usize]) -> Block {
        let kept_ro = row_order.iter().copied().filter(|&ro| ro < self.ro_limit);
        Block {
            re: self.re.clone(),
            ro: kept_ro.skip(unit / self.ce_runs() * self.runs.ro).take(self.runs.ro).collect(),
            ce: run(unit % self.ce_runs(), self.runs.ce, self.ce_limit),
        }
    }

    /// The middle of its run of `re`, from 0 to 1.
    pub fn position(&self, class: &Class) -> f64 {
        (self.re.start + self.re.end) as f64 / (2 * class.keys()) as f64
    }

    /// The number of kept cells in all its units.
    pub fn cells(&self, class: &Class) -> u64 {
        self.re
            .clone()
            .map(|re| (class.ce_limit(re) * class.ro_limit(re) * class.co_limit(re)) as u64)
            .sum()
    }
}

/// The `number`-th run of `len` positions below `limit`.
fn run(number: usize, len: usize, limit: usize) -> Range<usize> {
    number * len..limit.min((number + 1) * len)
}
