//! What a relay tells a run. These lines are never stored, and both ends are of one version.
//!
//! ```text
//! queens-checkpoint 1 {...}    the count, and the task
//! open 128 f00f                some of the 64 units from 128 on, by their bits in hex, are to be computed
//! later 192 3                  these too, but last
//! start
//! done 128 8                   another run has recorded this one
//! ```

use std::io::{self, Write};

use crate::bits::ones;

pub const OPEN: &str = "open";
pub const LATER: &str = "later";
pub const START: &str = "start";
pub const DONE: &str = "done";

/// What a run prints in a second without a record.
pub const ALIVE: &str = "queens-is-alive";

/// Neighbours in `units` share a line.
pub fn write(word: &str, units: &[u32], out: &mut impl Write) -> io::Result<()> {
    units.chunk_by(|a, b| a / 64 == b / 64).try_for_each(|near| {
        let bits = near.iter().fold(0u64, |bits, unit| bits | 1 << (unit % 64));
        writeln!(out, "{word} {} {bits:x}", near[0] / 64 * 64)
    })
}

/// A line's word, and its units.
pub fn parse(line: &str) -> Option<(&str, impl Iterator<Item = u64> + use<>)> {
    let (word, units) = line.split_once(' ')?;
    let (first, bits) = units.split_once(' ')?;
    let (first, bits) = (first.parse::<u32>().ok()?, u64::from_str_radix(bits, 16).ok()?);
    Some((word, ones(bits).map(move |bit| u64::from(first) + bit as u64)))
}
