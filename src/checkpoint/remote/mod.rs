//! Records for machines that cannot reach the folder. Start at `print.rs`, which runs on such a machine.
//! At the folder, `relay.rs` saves what they print, and tells them what the others have done, in the
//! lines of `messages.rs`.

mod messages;
pub mod print;
pub mod relay;
