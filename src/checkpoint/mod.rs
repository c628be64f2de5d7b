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
//! Runs on one folder share the work by themselves: each skips what the others have recorded by now, and
//! keeps out of their way. Each writes a file of its own, so nothing depends on locks or on atomic appends, and no
//! file is ever rewritten. `docs/specification.md` defines the format.

// Start at `folder.rs`, which resumes a count. It reads the files with `store`, in the lines of `format`,
// into a `ledger`. `status`, `verify` and `merge` do the same for their own ends, and `remote` serves machines
// that have no folder.

mod dispute;
mod error;
mod folder;
mod format;
mod ledger;
mod merge;
mod recorder;
mod remote;
mod status;
mod store;
#[cfg(test)]
mod tests;
mod verify;
mod warning;

pub use crate::run::{InvalidShards, Shard, Shards};
pub use dispute::{Claim, Dispute};
pub use error::CheckpointError;
pub use format::{Origin, machine_in};
pub use ledger::hosts::Host;
#[doc(hidden)]
pub use ledger::looking::look_interval;
pub use merge::{Merged, merge};
pub(crate) use recorder::Recorder;
pub(crate) use remote::print::read_header;
pub use remote::relay::{Contact, Relay};
pub use status::{Status, status};
pub(crate) use store::Listing;
pub use store::content::holds_records;
pub use store::disk::sync_file;
pub use verify::scope::Scope;
pub use verify::verification::Verification;
pub use warning::Warning;
