//! Threads that wait for something beside a count.

use std::io;
use std::sync::mpsc;

/// Starts a thread, and waits for its first allocation. That takes 64 MiB of addresses, which must
/// not go after a count has looked at how many `ulimit -v` leaves it.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let (has_allocated, allocation) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let _ = has_allocated.send(Box::new(0_u8));
        work();
    })?;
    allocation.recv().map(drop).map_err(io::Error::other)
}
