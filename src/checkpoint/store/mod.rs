//! Checkpoint files on the disk. To read, start at `listing.rs`, which finds them, and go on to
//! `subject.rs` and `reader.rs`. To write, start at `writer.rs`, which saves each second to a `record_file.rs`.

pub mod content;
pub mod disk;
pub mod lines;
pub mod listing;
pub mod reader;
pub mod record_file;
mod subject;
pub mod writer;
