//! What a run takes of the machine.

pub mod limits;
pub mod threads;
