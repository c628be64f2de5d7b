//! Stopping a count from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops a count from another thread, or from its progress callback. Clones share one state.
///
/// A cancelled count returns [`Error::Cancelled`](crate::Error::Cancelled) within a second.
///
/// ```
/// let token = queens::CancelToken::new();
/// let counter = queens::Counter::new(22).cancel_token(token.clone());
/// let outcome = counter.on_progress(|_| token.cancel()).run();
/// assert!(matches!(outcome, Err(queens::Error::Cancelled)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Self>>,
}

impl CancelToken {
    /// A token that is not cancelled yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels every count that holds this token, now or later.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parent.as_deref().is_some_and(Self::is_cancelled)
    }

    /// A token that this one cancels too, but that can be cancelled without it.
    #[must_use]
    pub fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }
}

/// Cancels when it is dropped, which a panic does too.
pub struct CancelOnDrop<'a>(pub &'a CancelToken);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// A token that is cancelled once the flag is set, as a signal handler can do.
impl From<Arc<AtomicBool>> for CancelToken {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, parent: None }
    }
}
