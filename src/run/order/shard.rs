//! Sharing a job between processes that never talk to each other.

/// One of K shares of a count's work units, which cost about the same. It prints as `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    /// The one share of a count that is not shared.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The most shares.
    pub const MAX_COUNT: u64 = 10_000_000;

    /// The share numbered `index` of `count`, from 0, if there is one.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        (index < count && count <= Self::MAX_COUNT).then_some(Self { index, count })
    }

    /// Which of `count` shares holds a unit. Scripts rely on this: it must never change.
    ///
    /// Each `count` consecutive units, which cost about the same, go one to each share. The deal
    /// starts at a share that a hash picks, so one share's units spread evenly under another count.
    #[doc(hidden)]
    pub fn owner(unit: u64, count: u64) -> u64 {
        (unit + split_mix((unit / count) << 32 | count) % count) % count
    }
}

/// The output function of `SplitMix64`, spelled out because no crate promises its values for good.
pub fn split_mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_split_mix() {
        assert_eq!(split_mix(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn each_run_of_units_goes_one_to_each_share() {
        for count in 1..20 {
            let owners = (5 * count..6 * count).map(|unit| Shard::owner(unit, count));
            assert!(itertools::sorted(owners).eq(0..count));
        }
    }

    #[test]
    fn what_one_share_left_spreads_evenly_under_another_count() {
        for (before, after) in [(8, 4), (4, 8), (8, 16), (6, 9), (16, 2)] {
            let mut sizes = vec![0.0; after as usize];
            for unit in (0..200_000).filter(|&unit| Shard::owner(unit, before) == 1) {
                sizes[Shard::owner(unit, after) as usize] += 1.0;
            }
            let mean = 200_000.0 / (before * after) as f64;
            assert!(sizes.iter().all(|size| (size / mean - 1.0).abs() < 0.1), "{sizes:?}");
        }
    }
}
