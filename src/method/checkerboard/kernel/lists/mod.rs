//! The phases that list placements. Start at `seed.rs`, and go on to `grow.rs`. That deals them into
//! lanes, prunes them and stores them, all within the sizes of `room.rs`.

pub mod deal;
pub mod grow;
pub mod prune;
pub mod room;
pub mod seed;
pub mod stored;
