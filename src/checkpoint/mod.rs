//! Long counts: recorded in a folder, shared between machines, and checked. This needs the
//! `checkpoint` feature.
//!
//! A count is a numbered list of work units. [`Counter::checkpoint`](crate::Counter::checkpoint)
//! records the finished ones, in the format of the `queens` program.
//!
//! ```
//! use queens::Counter;
//! use queens::checkpoint::{self, Scope, Shard};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let counter = Counter::new(14).checkpoint(folder);
//! counter.run_shard(Shard::new(0, 2).unwrap())?;
//! assert_eq!(checkpoint::status(&[folder], |_| {})?.unfinished_shards(2), [1]);
//!
//! assert_eq!(counter.run()?.solutions, 365_596);
//! assert!(counter.verify(&Scope::All, Shard::WHOLE)?.findings.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each process writes a file of its own, so nothing depends on locks or on atomic appends, and no
//! file is ever rewritten. `docs/specification.md` defines the format.

mod activity;
mod audit;
mod digest;
mod disk;
mod dispute;
mod distinct;
mod error;
mod folder;
mod format;
mod hosts;
mod ledger;
mod lines;
mod listing;
mod merge;
mod origin;
mod print;
mod reader;
mod record_file;
mod rivals;
mod scope;
mod status;
mod sync;
#[cfg(test)]
mod tests;
pub(crate) mod timings;
mod verify;
mod warning;
mod writer;

pub use crate::run::{InvalidShards, Shard, Shards};
pub(crate) use audit::{audit, subject_in};
pub use dispute::{Claim, Dispute};
pub use error::CheckpointError;
pub(crate) use folder::Folder;
pub use hosts::Host;
pub(crate) use ledger::LEDGER_BYTES_PER_UNIT;
pub use merge::{Merged, merge};
pub use origin::Origin;
pub(crate) use print::print;
pub use scope::Scope;
pub use status::{Status, status};
pub use verify::Verification;
pub(crate) use warning::Warn;
pub use warning::Warning;
