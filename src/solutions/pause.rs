//! How the searches pause.

use std::task::Poll;

use crate::board::Solution;

/// The next solution, the end of the search, or a pause.
pub type Advance = Poll<Option<Solution>>;

/// How many squares a search tries between two pauses: under a millisecond's worth.
pub const PATIENCE: u32 = 50_000;
