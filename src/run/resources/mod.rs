//! What a run takes of the machine. `limits.rs` reads what the system allows, `memory.rs` is the one
//! place where that is shared out, and `threads.rs` starts the threads. Start at `memory.rs`.

pub mod limits;
pub mod memory;
pub mod threads;
