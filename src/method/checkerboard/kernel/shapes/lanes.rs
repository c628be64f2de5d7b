//! What the phases agree on about lanes.

/// The bytes in the widest vector.
pub const MAX_LANES: usize = 64;

/// An empty place in a lane. It takes every diagonal, so it has no safe square.
pub const VACANT: u64 = u64::MAX;
