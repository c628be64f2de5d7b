//! Several shards as one run.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;

use super::schedule::{Order, costliest_first};
use super::shard::Shard;
use crate::method::job::Job;

/// Some of the K shards of a count. It reads and prints as in `0-5,9/16`.
///
/// ```
/// use queens::checkpoint::Shards;
///
/// assert_eq!("9,0-2/16".parse().ok(), Shards::new([0, 1, 2, 9], 16));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shards {
    /// Ascending, with a gap between any two.
    indices: Vec<Range<u64>>,
    count: u64,
}

/// A text that names no [`Shards`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a shard is I/K with I from 0 to K - 1 and K up to {}, or a list such as 0-5,9/16",
    Shard::MAX_COUNT
)]
#[non_exhaustive]
pub struct InvalidShards;

impl Shards {
    /// These of `count` shards, in any order, if there is at least one and all exist.
    pub fn new(indices: impl IntoIterator<Item = u64>, count: u64) -> Option<Self> {
        Self::from_spans(indices.into_iter().map(|index| (index, index)).collect(), count)
    }

    /// Each span has a first and a last index.
    fn from_spans(mut spans: Vec<(u64, u64)>, count: u64) -> Option<Self> {
        spans.sort_unstable();
        let mut indices: Vec<Range<u64>> = Vec::new();
        for (first, last) in spans {
            Shard::new(last, count).filter(|_| first <= last)?;
            match indices.last_mut() {
                Some(before) if first <= before.end => before.end = before.end.max(last + 1),
                _ => indices.push(first..last + 1),
            }
        }
        (!indices.is_empty()).then_some(Self { indices, count })
    }

    /// The shards, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Shard> {
        self.indices.iter().cloned().flatten().map(|index| Shard { index, count: self.count })
    }

    /// Whether one of them holds a unit.
    pub(crate) fn holds(&self, unit: u64) -> bool {
        let owner = if self.count == 1 { 0 } else { Shard::owner(unit, self.count) };
        let at = self.indices.partition_point(|span| span.end <= owner);
        self.indices.get(at).is_some_and(|span| span.contains(&owner))
    }

    /// Several shards go one after the other, so that a run which is lost halfway leaves whole shards.
    pub(crate) fn order(&self, job: &Job) -> Order {
        if self.iter().nth(1).is_none() {
            return Order::usual(job);
        }
        let by_cost = costliest_first(job.strata()).flat_map(|stratum| stratum.units.clone());
        let held = by_cost.filter(|&unit| self.holds(unit));
        Order::listed(held.sorted_by_key(|&unit| Shard::owner(unit, self.count)))
    }
}

impl From<Shard> for Shards {
    fn from(Shard { index, count }: Shard) -> Self {
        Self { indices: std::iter::once(index..index + 1).collect(), count }
    }
}

impl FromStr for Shards {
    type Err = InvalidShards;

    fn from_str(text: &str) -> Result<Self, InvalidShards> {
        let number = |text: &str| text.trim().parse().ok();
        let span = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            number(first).zip(number(last))
        };
        let shards = text.split_once('/').and_then(|(list, count)| {
            Self::from_spans(list.split(',').map(span).collect::<Option<_>>()?, number(count)?)
        });
        shards.ok_or(InvalidShards)
    }
}

impl fmt::Display for Shards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spans = self.indices.iter().map(|span| match span.end - span.start {
            1 => span.start.to_string(),
            _ => format!("{}-{}", span.start, span.end - 1),
        });
        write!(f, "{}/{}", spans.format(","), self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_in_any_order_and_prints_in_one() {
        let tidied = |text: &str| text.parse::<Shards>().map(|shards| shards.to_string());
        assert_eq!(tidied("9, 4-5,0-3,2/16").unwrap(), "0-5,9/16");
        assert_eq!(tidied("3/4").unwrap(), "3/4");
        for text in ["", "3", "/4", "4/4", "2-1/4", "0-4/4", "1,,2/4", "-1/4", "0/0", "0/10000001"]
        {
            assert_eq!(tidied(text), Err(InvalidShards), "{text}");
        }
    }

    #[test]
    fn the_queue_has_shard_after_shard_each_with_its_costliest_units_first() {
        let job = Job::new(&crate::method::testing::plain(20, crate::Method::Checkerboard), false);
        let shards: Shards = "1,4-5/7".parse().unwrap();
        let mut expected: Vec<u64> = (0..job.units()).filter(|&unit| shards.holds(unit)).collect();
        expected.sort_by_key(|&unit| (Shard::owner(unit, 7), !job.cost_of_unit(unit).to_bits()));
        assert!(expected.len() >= 42);
        let order = shards.order(&job);
        assert!((0..order.len()).flat_map(|at| order.get(&job, at)).eq(expected));
    }
}
