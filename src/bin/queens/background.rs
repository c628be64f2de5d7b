//! Threads that wait for something beside a count.

use anyhow::{Context, Result};

/// Starts a thread, and waits for its first allocation. That takes 64 MiB of addresses, which must
/// not go after a count has looked at how many `ulimit -v` leaves it.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    let (has_allocated, allocation) = std::sync::mpsc::channel();
    let thread = std::thread::Builder::new().spawn(move || {
        let _ = has_allocated.send(Box::new(0_u8));
        work();
    });
    thread.map(|_| drop(allocation.recv())).context("cannot start a thread")
}
