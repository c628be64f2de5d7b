//! A count on machines that are reached by ssh, and share no disk.
//!
//! Start at `organiser.rs`. It gives each machine that `hosts.rs` names a thread in `machine.rs`, which has it
//! pass a `trial`, and then connects one long run there with the library's relay. A `link` is one ssh.

mod hosts;
mod link;
mod login;
mod machine;
mod organiser;
mod programs;
mod trial;

pub use hosts::HostsFile;
pub use machine::Site;
pub use organiser::organise;
pub use programs::{Platform, Programs};
