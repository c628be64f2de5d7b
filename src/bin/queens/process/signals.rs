//! Stopping early, on a signal or at a time limit.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use queens::CancelToken;
use signal_hook::consts::signal::*;

use super::exit::{Signal, Stop};
use crate::background::spawn;

/// Turns the signals into a cancellation, and remembers which came first.
#[derive(Default)]
pub struct Stopper {
    pub cancel: CancelToken,
    signal: Arc<OnceLock<Signal>>,
    /// Whether it is a failure to run out of time before any unit is finished.
    pub requires_progress: bool,
    pub has_progress: Cell<bool>,
}

impl Stopper {
    pub fn install() -> Result<Self> {
        let stopper = Self::default();
        let (cancel, first) = (stopper.cancel.clone(), Arc::clone(&stopper.signal));
        watch(move |signal| {
            first.get_or_init(|| signal);
            cancel.cancel();
        })?;
        Ok(stopper)
    }

    /// This one also cancels early enough for the process to have saved and ended when `limit` is up.
    pub fn within(limit: Option<Duration>) -> Result<Self> {
        let stopper = Self::install()?;
        let Some(limit) = limit else { return Ok(stopper) };
        let (cancel, margin) = (stopper.cancel.clone(), (limit / 10).min(Duration::from_secs(2)));
        spawn(move || {
            std::thread::sleep(limit - margin);
            cancel.cancel();
        })?;
        Ok(stopper)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.cancel.is_cancelled() && self.signal.get().is_none_or(|signal| signal.is_notice())
    }

    /// If `error` is a cancellation, replaces it by its cause and the `consequence` for the user.
    pub fn explain(&self, error: impl Into<anyhow::Error>, consequence: &str) -> anyhow::Error {
        let error = error.into();
        if !matches!(error.downcast_ref(), Some(queens::Error::Cancelled)) {
            return error;
        }
        if self.requires_progress && self.is_out_of_time() && !self.has_progress.get() {
            return anyhow!("the run has gained nothing: give it more time");
        }
        let Some(&signal) = self.signal.get() else {
            return Stop::Incomplete(format!("Stopped at the time limit. {consequence}")).into();
        };
        let message = match signal_hook::low_level::signal_name(signal.number) {
            Some(name) if signal.is_notice() => format!("Stopped by {name}. {consequence}"),
            _ => format!("Interrupted. {consequence}"),
        };
        Stop::Signal { signal, message }.into()
    }
}

/// From now on the signals end the process on the spot, even in a call that blocks.
pub fn exit_at_once() -> Result<()> {
    watch(|signal| signal.end_process())
}

#[cfg(unix)]
fn watch(on_signal: impl Fn(Signal) + Send + 'static) -> Result<()> {
    use signal_hook::iterator::{SignalsInfo, exfiltrator::WithRawSiginfo};
    use std::io::IsTerminal;

    // A write past `ulimit -f` then fails like one to a full disk, and does not kill the process.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    // A handler would undo `nohup`, so there is one only where we can see that it was not used.
    let hangup = (started_ignoring(SIGHUP) == Some(false)).then_some(SIGHUP);
    // A script's background jobs inherit this, so that they outlive a Ctrl-C.
    let ignores_ctrl_c = started_ignoring(SIGINT) == Some(true);
    let numbers = hangup.iter().chain(super::exit::NOTICES).chain(&[SIGINT, SIGTERM]);
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(numbers)?;
    spawn(move || {
        for info in &mut signals {
            // Only Linux tells reliably that the kernel, and so a terminal, is the sender.
            let from_terminal = match cfg!(target_os = "linux") {
                true => info.si_code > 0,
                false => std::io::stdin().is_terminal(),
            };
            let number = info.si_signo;
            let is_typed = number == SIGINT && from_terminal;
            if !(is_typed && ignores_ctrl_c) {
                on_signal(Signal { number, is_typed });
            }
        }
    })
}

/// Whether the process inherited a signal as ignored. Only Linux tells.
#[cfg(unix)]
fn started_ignoring(number: i32) -> Option<bool> {
    // The first call comes before our handlers change the answer.
    static IGNORED: std::sync::LazyLock<Option<u64>> = std::sync::LazyLock::new(|| {
        #[cfg(target_os = "linux")]
        if let Ok(status) = procfs::process::Process::myself().and_then(|it| it.status()) {
            return Some(status.sigign);
        }
        None
    });
    IGNORED.map(|ignored| ignored >> (number - 1) & 1 == 1)
}

#[cfg(not(unix))]
fn watch(on_signal: impl Fn(Signal) + Send + 'static) -> Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    let pending = Arc::new(AtomicUsize::new(0));
    for number in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(number, Arc::clone(&pending), number as usize)?;
    }
    spawn(move || {
        loop {
            match pending.swap(0, Ordering::Relaxed) as i32 {
                0 => std::thread::sleep(Duration::from_millis(20)),
                number => on_signal(Signal { number, is_typed: false }),
            }
        }
    })
}
