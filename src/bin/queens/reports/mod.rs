//! The library's results, as text and as JSON. Counts are strings there, because a double loses
//! digits from n = 26.

pub mod counts;
pub mod estimate;
pub mod map;
pub mod solutions;
pub mod status;
pub mod unfinished;
pub mod verification;
