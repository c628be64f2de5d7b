//! Writing units down as they finish.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Error;
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::format::{Header, RecordFormat};
use crate::run::{Finished, Runner, Selection, Shards};

/// How long a finished unit may wait before it is written.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// How often a run repeats its header, to show that it is alive.
pub const HEADER_EVERY: Duration = Duration::from_secs(180);

/// Where a run's lines go. It has been given the run's first header.
pub trait Outlet: Send {
    /// Takes some whole lines, or none. `in_depth` asks for a check of all earlier lines too.
    fn save(&mut self, lines: &str, in_depth: bool) -> Result<(), CheckpointError>;
}

/// Hears why a run can no longer save.
pub type OnUnsaved<'a> = &'a (dyn Fn(&CheckpointError) + Sync + 'a);

/// Turns one run's units into lines.
pub struct Writer<'a, O> {
    pub outlet: O,
    /// With this, a run that cannot save goes on.
    pub on_unsaved: Option<OnUnsaved<'a>>,
    pub header: Header,
    pub header_every: Duration,
}

impl<O: Outlet> Writer<'_, O> {
    pub fn new(outlet: O, header: Header) -> Self {
        Self { outlet, on_unsaved: None, header, header_every: HEADER_EVERY }
    }

    /// Computes the selected units, which are all in `shards`, and shows each to `watch`. However
    /// the run ends, the outlet has all that has finished, unless saving is what failed.
    pub fn record(
        &mut self,
        runner: &Runner,
        shards: &Shards,
        select: Selection,
        watch: &mut (dyn FnMut(Finished) + Send),
    ) -> Result<(), Error> {
        let cancel = &runner.cancel.child();
        // A thread of its own does the saving, so that a slow disk never holds up the counting.
        let waiting = Mutex::new(Vec::new());
        let lock = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let (still_running, ended) = mpsc::channel::<()>();
        let save_until_ended = move || {
            // Whatever ends the saving, a panic of the callback too, must end the counting.
            let _guard = cancel.cancel_on_drop();
            let (mut last_header, mut saves) = (Instant::now(), true);
            loop {
                let is_last = ended.recv_timeout(SAVE_EVERY) != Err(RecvTimeoutError::Timeout);
                let finished = std::mem::take(&mut *lock());
                finished.iter().copied().for_each(&mut *watch);
                let with_header = is_last || last_header.elapsed() >= self.header_every;
                if with_header {
                    last_header = Instant::now();
                }
                if saves && let Err(error) = self.save(&finished, with_header.then_some(is_last)) {
                    let Some(on_unsaved) = self.on_unsaved else { return Err(error) };
                    on_unsaved(&error);
                    saves = false;
                }
                if is_last {
                    return Ok::<(), CheckpointError>(());
                }
            }
        };
        std::thread::scope(|scope| {
            let saver = std::thread::Builder::new().spawn_scoped(scope, save_until_ended);
            let saver = saver.map_err(|source| Error::ThreadStart {
                threads: runner.threads.count + 1,
                source,
            })?;
            let (runner, queue) = (Runner { cancel, ..*runner }, shards.queue(runner.job.strata()));
            let counted = runner.run_queue(queue, select, &mut |done| lock().push(done));
            drop(still_running);
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            counted
        })
    }

    /// `header` asks for one after the records, and says whether it is the last.
    fn save(&mut self, finished: &[Finished], header: Option<bool>) -> Result<(), CheckpointError> {
        let (format, mut lines) = (RecordFormat::new(&self.header.subject), String::new());
        finished.iter().for_each(|&record| format.write(record, &mut lines));
        if let Some(is_last) = header {
            lines += &Header { is_last, ..self.header.stamped(None) }.to_line();
        }
        self.outlet.save(&lines, header.is_some())
    }
}
