//! Sets of small numbers, held as bit masks.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn ones(mask: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut left = mask.into();
    std::iter::from_fn(move || {
        let lowest = (left != 0).then(|| left.trailing_zeros() as usize)?;
        left &= left - 1;
        Some(lowest)
    })
}

/// The mask of the lowest `count` bits, for `count` below 64.
#[inline(always)]
pub const fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}
