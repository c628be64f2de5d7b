//! Keeping the work of a long count for which the user has named no checkpoint. Start at [`Keeper::run`].
//! `folders.rs` knows where such work lies.

mod folders;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use queens::checkpoint::CheckpointError;
use queens::{CancelToken, Counter, Error, Start};

use crate::terminal::Console;
use folders::OwnFolder;
pub use folders::{name_of, parts, unfinished};

/// A count that is expected to take longer than this gets a folder.
const LONG: Duration = Duration::from_secs(5 * 60);

/// A folder with more core time than this is never deleted.
const PRECIOUS_SECONDS: f64 = 86_400.0;

/// A try that has one of these records nothing. It must show its start to it, and is cancelled if it will be long.
pub type IsLong<'a> = Option<&'a (dyn Fn(&Start) -> bool + Sync)>;

/// Looks after one count's folder.
pub struct Keeper {
    /// What the count's folder is called, if it may have one.
    name: Option<String>,
    own: Option<OwnFolder>,
    has_warned: AtomicBool,
    console: Console,
}

impl Keeper {
    pub fn new(name: Option<String>, console: Console) -> Self {
        Self { name, own: None, has_warned: AtomicBool::new(false), console }
    }

    /// Has `work` run the `counter`: with the folder that it has from an earlier run, or with a new one
    /// if it will be long. Trouble with a folder is never the count's error.
    pub fn run<T>(
        &mut self,
        counter: &Counter,
        cancel: &CancelToken,
        work: impl Fn(Counter, IsLong) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(name) = &self.name else { return work(counter.clone(), None) };
        let (own, news) = match OwnFolder::of_earlier_run(name) {
            Some(own) => (Ok(own), "Resuming from"),
            None => {
                let if_long = cancel.child();
                let is_long =
                    |start: &Start| start.forecast(LONG).map(|_| if_long.cancel()).is_some();
                match work(counter.clone().cancel_token(if_long.clone()), Some(&is_long)) {
                    Err(Error::Cancelled) if !cancel.is_cancelled() => {}
                    outcome => return outcome,
                }
                (OwnFolder::new(name), "The work is kept in")
            }
        };
        match own {
            Ok(own) => {
                self.console.note(format_args!("{news} {}.", own.folder.display()));
                let on_unsaved = |error: &CheckpointError| self.warn_once(error);
                match work(counter.clone().checkpoint(&own.folder).on_unsaved(on_unsaved), None) {
                    Err(error) if may_be_due_to_the_folder(&error) => self.warn_once(&error),
                    outcome => {
                        self.own = Some(own);
                        return outcome;
                    }
                }
            }
            Err(error) => self.warn_once(&*error),
        }
        work(counter.clone(), None)
    }

    /// The folder of its own that the count has had.
    pub fn folder(&self) -> Option<&Path> {
        self.own.as_ref().map(|own| &*own.folder)
    }

    fn warn_once(&self, error: &(dyn std::error::Error + 'static)) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            let causes = anyhow::Chain::new(error).join(": ");
            self.console.warn(format_args!("going on without a checkpoint: {causes}"));
        }
    }

    /// Whether the same command would go on from where this one has stopped.
    pub fn has_saved(&self) -> bool {
        self.own.is_some() && !self.has_warned.load(Ordering::Relaxed)
    }

    /// Clears the way for a real recount, once the result is printed or has failed a check. `outcome`
    /// says whether it matches a published count.
    pub fn conclude(&mut self, outcome: Result<bool, &anyhow::Error>) {
        let matches = match outcome.map_err(|error| error.downcast_ref()) {
            Ok(matches) => matches,
            Err(Some(Error::Mismatch { .. } | Error::SelfCheck { .. })) => false,
            Err(_) => return,
        };
        let Some(own) = self.own.take() else { return };
        let core_seconds =
            || parts(&own.folder).iter().map(|it| it.core_seconds_total).sum::<f64>();
        let cleared = match matches && core_seconds() <= PRECIOUS_SECONDS {
            true => own.delete(),
            false => own.move_aside().map(|place| {
                self.console.always(format_args!("The records are kept in {}.", place.display()));
            }),
        };
        cleared.unwrap_or_else(|error| self.console.warn(format_args!("{error:#}")));
    }
}

/// A checkpoint also takes a thread, and some memory.
fn may_be_due_to_the_folder(error: &Error) -> bool {
    use Error::{Checkpoint, NotEnoughMemory, ThreadStart};
    matches!(error, Checkpoint(_) | NotEnoughMemory { .. } | ThreadStart { .. })
}
