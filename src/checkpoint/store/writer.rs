//! Writing units down as they finish.

use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::Error;
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::format::{HEADER_EVERY, Header, RecordFormat};
use crate::run::{Backlog, CancelOnDrop, Finished, Runner};
use crate::sync::{join, lock};

/// How long a finished unit may wait before it is written. With company it waits only for the next round,
/// since the others should know of it soon.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const ROUND: Duration = Duration::from_millis(50);

/// Where a run's lines go. It has been given the run's first header.
pub trait Outlet: Send {
    /// Takes some whole lines, or none. `in_depth` asks for a check of all earlier lines too.
    fn save(&mut self, lines: &str, in_depth: bool) -> Result<(), CheckpointError>;

    /// The file that it writes to now.
    fn path(&self) -> Option<&Path> {
        None
    }
}

/// Hears why a run can no longer save.
pub type OnUnsaved<'a> = &'a (dyn Fn(&CheckpointError) + Sync + 'a);

/// Is shown the outlet's file, and the units that have finished since the last round.
pub type EachRound<'a> = &'a mut (dyn FnMut(Option<&Path>, &[Finished]) + Send);

/// Turns one run's units into lines.
pub struct Writer<'a, O> {
    /// There is none once it has failed.
    pub outlet: Option<O>,
    /// With this, a run that cannot save goes on.
    pub on_unsaved: Option<OnUnsaved<'a>>,
    pub header: Header,
    pub header_every: Duration,
}

impl<O: Outlet> Writer<'_, O> {
    pub fn new(outlet: Option<O>, header: Header) -> Self {
        Self { outlet, on_unsaved: None, header, header_every: HEADER_EVERY }
    }

    /// Works off a backlog. However the run ends, the outlet has all that has finished, unless saving is
    /// what failed.
    pub fn record(
        &mut self,
        runner: &Runner,
        backlog: &Mutex<Backlog>,
        each_round: EachRound,
    ) -> Result<(), Error> {
        let cancel = &runner.cancel.child();
        // A thread of its own does the saving, so that a slow disk never holds up the counting.
        let waiting = &Mutex::new(Vec::new());
        let (still_running, ended) = mpsc::channel::<()>();
        let save_until_ended = move || {
            // Whatever ends the saving, a panic of the callback too, must end the counting.
            let _guard = CancelOnDrop(cancel);
            let (mut last_save, mut last_header) = (Instant::now(), Instant::now());
            loop {
                let is_last = ended.recv_timeout(ROUND) != Err(RecvTimeoutError::Timeout);
                let with_header = is_last || last_header.elapsed() >= self.header_every;
                let is_awaited = !lock(waiting).is_empty() && lock(backlog).has_company();
                let (mut finished, mut saved) = (Vec::new(), Ok(()));
                if with_header || is_awaited || last_save.elapsed() >= SAVE_EVERY {
                    finished = std::mem::take(&mut *lock(waiting));
                    last_save = Instant::now();
                    last_header = if with_header { last_save } else { last_header };
                    saved = self.save(&finished, with_header.then_some(is_last));
                }
                each_round(self.outlet.as_ref().and_then(O::path), &finished);
                if is_last || saved.is_err() {
                    return saved;
                }
            }
        };
        std::thread::scope(|scope| {
            let saver = std::thread::Builder::new().spawn_scoped(scope, save_until_ended);
            let threads = runner.threads.count + 1;
            let saver = saver.map_err(|source| Error::ThreadStart { threads, source })?;
            let counted =
                Runner { cancel, ..*runner }.run(backlog, &mut |done| lock(waiting).push(done));
            drop(still_running);
            join(saver)?;
            counted
        })
    }

    /// `header` asks for one after the records, and says whether it is the last.
    fn save(&mut self, finished: &[Finished], header: Option<bool>) -> Result<(), CheckpointError> {
        let (format, mut lines) = (RecordFormat::new(&self.header.subject), String::new());
        finished.iter().for_each(|&record| format.write(record, &mut lines));
        lines.extend(header.map(|is_last| self.header.repeated(is_last).to_line()));
        let saved = self.outlet.as_mut().map_or(Ok(()), |it| it.save(&lines, header.is_some()));
        saved.or_else(|error| self.go_on_unsaved(error))
    }

    /// Fails with the `error`, unless the run is to go on.
    pub fn go_on_unsaved(&mut self, error: CheckpointError) -> Result<(), CheckpointError> {
        let Some(on_unsaved) = self.on_unsaved else { return Err(error) };
        on_unsaved(&error);
        self.outlet = None;
        Ok(())
    }
}
