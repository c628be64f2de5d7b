//! What a panic does to locks and to threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic, as of a callback, goes on to the caller by itself, and must not cause others on the way.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a thread, and passes its panic on.
pub fn join<T>(thread: std::thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
