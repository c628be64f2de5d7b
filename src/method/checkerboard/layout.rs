//! The numbering of the work units. Stored checkpoints depend on it.
//!
//! A unit is the kept cells of one class whose `re`, `ro` and `ce` each lie in one run of
//! consecutive positions. Units are numbered by class, then by the runs of `re`, `ro` and `ce`.

use std::ops::Range;

use super::class::{Class, Index};
use crate::board::Size;

/// The length of a run of `re` or of `ro`. Longer runs share more lists, but need memory by the
/// square: 64 gains 3%, and 16 loses 10%.
pub const ROW_RUN: usize = 32;

/// The length of a run of `ce`: one vector of the widest kind, or two where that keeps the units
/// under ten million.
fn column_run(size: Size) -> usize {
    if size.get() <= 31 { 64 } else { 128 }
}

/// The kept cells in a box of positions.
#[derive(Clone, Debug)]
pub struct Block {
    pub re: Range<usize>,
    pub ro: Range<usize>,
    pub ce: Range<usize>,
}

impl Block {
    /// The kept choices of `re` and `ro`.
    pub fn row_pairs(&self, class: &Class) -> impl Iterator<Item = (usize, usize)> {
        let kept_ro = move |re| self.ro.start..self.ro.end.min(class.odd_limit(re));
        self.re.clone().flat_map(move |re| kept_ro(re).map(move |ro| (re, ro)))
    }

    /// The kept choices of `ce` for one `re`.
    pub fn kept_ce(&self, class: &Class, re: usize) -> Range<usize> {
        self.ce.start..self.ce.end.min(class.even_limit(re))
    }

    /// The sum of the weights of its cells, the empty ones included.
    pub fn census(&self, class: &Class) -> u64 {
        let mut census = 0;
        for (re, ro) in self.row_pairs(class) {
            for run in class.co_runs(re) {
                let weights = self
                    .kept_ce(class, re)
                    .map(|ce| class.weight(Index { re, ro, ce, co: run.start }));
                census += run.len() as u64 * weights.sum::<u64>();
            }
        }
        census
    }

    /// The block, cut into pieces of at most `lanes` choices of `ce`.
    pub fn tiles(&self, lanes: usize) -> impl ExactSizeIterator<Item = Self> {
        let ce = self.ce.clone();
        ce.clone()
            .step_by(lanes)
            .map(move |start| Self { ce: start..ce.end.min(start + lanes), ..self.clone() })
    }
}

/// The units of one class that share their run of `re`.
pub struct Band {
    re: Range<usize>,
    column_run: usize,
    ro_limit: usize,
    ce_limit: usize,
}

impl Band {
    pub fn all(class: &Class) -> impl Iterator<Item = Self> {
        let column_run = column_run(class.size);
        (0..class.keys()).step_by(ROW_RUN).map(move |start| {
            let re = run(start / ROW_RUN, ROW_RUN, class.keys());
            let last = re.end - 1;
            Self {
                re,
                column_run,
                ro_limit: class.odd_limit(last),
                ce_limit: class.even_limit(last),
            }
        })
    }

    fn ce_runs(&self) -> usize {
        self.ce_limit.div_ceil(self.column_run)
    }

    pub fn units(&self) -> usize {
        self.ro_limit.div_ceil(ROW_RUN) * self.ce_runs()
    }

    /// The cells of one of its units.
    pub fn block(&self, unit: usize) -> Block {
        Block {
            re: self.re.clone(),
            ro: run(unit / self.ce_runs(), ROW_RUN, self.ro_limit),
            ce: run(unit % self.ce_runs(), self.column_run, self.ce_limit),
        }
    }

    /// The middle of its run of `re`, from 0 to 1.
    pub fn position(&self, class: &Class) -> f64 {
        (self.re.start + self.re.end) as f64 / (2 * class.keys()) as f64
    }

    /// The number of kept cells in all its units.
    pub fn cells(&self, class: &Class) -> f64 {
        self.re.clone().map(|re| (class.even_limit(re) * class.odd_limit(re).pow(2)) as f64).sum()
    }
}

/// The `number`-th run of `len` positions below `limit`.
fn run(number: usize, len: usize, limit: usize) -> Range<usize> {
    number * len..limit.min((number + 1) * len)
}
