//! Stopping early: Ctrl-C, SIGTERM and time limits.
//!
//! SIGHUP is left alone, so that `nohup` works.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use queens::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::exit::Stop;

/// Turns the signals into a cancellation, and remembers which came.
pub struct Stopper {
    pub cancel: CancelToken,
    signal: Arc<AtomicUsize>,
}

impl Stopper {
    pub fn install() -> Result<Self> {
        let (cancelled, signal) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
        for number in [SIGINT, SIGTERM] {
            flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            flag::register(number, Arc::clone(&cancelled))?;
        }
        // A write past `ulimit -f` then fails like one to a full disk, and does not kill the process.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(Self { cancel: cancelled.into(), signal })
    }

    /// Cancels early enough for the process to have saved and ended when `limit` is up.
    pub fn stop_within(&self, limit: Option<Duration>) -> Result<()> {
        let Some(limit) = limit else { return Ok(()) };
        let (cancel, margin) = (self.cancel.clone(), (limit / 10).min(Duration::from_secs(2)));
        let wait_and_cancel = move || {
            std::thread::sleep(limit - margin);
            cancel.cancel();
        };
        std::thread::Builder::new()
            .spawn(wait_and_cancel)
            .context("cannot start a thread for the time limit")?;
        Ok(())
    }

    /// If `error` is a cancellation, replaces it by its cause and the `consequence` for the user.
    pub fn explain(&self, error: impl Into<anyhow::Error>, consequence: &str) -> anyhow::Error {
        let error = error.into();
        if !matches!(error.downcast_ref(), Some(queens::Error::Cancelled)) {
            return error;
        }
        match self.signal.load(Ordering::Relaxed) as u8 {
            0 => Stop::Incomplete(format!("Stopped at the time limit. {consequence}")).into(),
            number => {
                Stop::Signal { number, message: format!("Interrupted. {consequence}") }.into()
            }
        }
    }
}

/// Makes the signals end the process on the spot, even in a write that blocks.
pub fn exit_at_once() -> Result<()> {
    for number in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(number, 128 + number, Arc::new(AtomicBool::new(true)))?;
    }
    Ok(())
}
