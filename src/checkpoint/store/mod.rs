//! Checkpoint files on the disk. To read, start at `listing.rs`, which finds them, and go on to
//! `subject.rs` and `reader.rs`. To write, start at `writer.rs`, which saves each second to a `record_file.rs`.

pub mod content;
pub mod disk;
mod lines;
mod listing;
mod reader;
mod record_file;
mod subject;
mod writer;

pub use lines::LineReader;
pub use listing::Listing;
pub use reader::{Bookmark, Entry, Reader, check_header};
pub use record_file::RecordFile;
pub use writer::{EachRound, OnUnsaved, Outlet, Writer};
