//! Keeping the work of a long count for which the user has named no checkpoint. Start at [`Keeper::run`].
//! `folders.rs` knows where such work lies.

mod folders;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use queens::checkpoint::CheckpointError;
use queens::{CancelToken, Counter, Error, Start};

use crate::terminal::Console;
use folders::OwnFolder;
pub use folders::{name_of, parts, unfinished};

/// A count that is expected to take longer than this gets a folder.
const LONG: Duration = Duration::from_secs(5 * 60);

/// A folder with more core time than this is never deleted.
const PRECIOUS_SECONDS: f64 = 86_400.0;

/// Where one try at a count records its work.
#[derive(Clone, Copy)]
pub enum Keeping<'a> {
    /// In the folder that the user has named, or nowhere.
    AsAsked,
    /// In this folder of ours.
    In(&'a Path),
    /// Nowhere. The try must show its start to this, which cancels it if it will be long.
    UnlessLong(&'a (dyn Fn(&Start) -> bool + Sync)),
}

impl Keeping<'_> {
    /// Whether the try goes on, and so is worth announcing.
    pub fn goes_on(self, start: &Start) -> bool {
        !matches!(self, Self::UnlessLong(is_long) if is_long(start))
    }
}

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
        work: impl Fn(Counter, Keeping) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(name) = &self.name else { return work(counter.clone(), Keeping::AsAsked) };
        let own = match OwnFolder::of_earlier_run(name) {
            Some(own) => {
                self.console.note(format_args!("Resuming from {}.", own.folder.display()));
                Ok(own)
            }
            None => {
                let if_long = cancel.child();
                let is_long =
                    |start: &Start| start.forecast(LONG).map(|_| if_long.cancel()).is_some();
                match work(
                    counter.clone().cancel_token(if_long.clone()),
                    Keeping::UnlessLong(&is_long),
                ) {
                    Err(Error::Cancelled) if !cancel.is_cancelled() => {}
                    outcome => return outcome,
                }
                OwnFolder::new(name).inspect(|OwnFolder { folder, .. }| {
                    self.console.note(format_args!("The work is kept in {}.", folder.display()));
                })
            }
        };
        match own {
            Ok(own) => {
                let on_unsaved = |error: &CheckpointError| self.warn_once(with_cause(error));
                let recorded = counter.clone().checkpoint(&own.folder).on_unsaved(on_unsaved);
                match work(recorded, Keeping::In(&own.folder)) {
                    Err(error) if may_be_due_to_the_folder(&error) => {
                        self.warn_once(with_cause(&error))
                    }
                    outcome => {
                        self.own = Some(own);
                        return outcome;
                    }
                }
            }
            Err(error) => self.warn_once(format_args!("{error:#}")),
        }
        work(counter.clone(), Keeping::AsAsked)
    }

    fn warn_once(&self, cause: impl Display) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            self.console.warn(format_args!("going on without a checkpoint: {cause}"));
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
        let cleared = match matches && core_seconds(&own.folder) <= PRECIOUS_SECONDS {
            true => own.delete(),
            false => own.move_aside().map(|place: PathBuf| {
                self.console.always(format_args!("The records are kept in {}.", place.display()));
            }),
        };
        cleared.unwrap_or_else(|error| self.console.warn(format_args!("{error:#}")));
    }
}

/// A checkpoint also takes a thread, and some memory.
fn may_be_due_to_the_folder(error: &Error) -> bool {
    matches!(
        error,
        Error::Checkpoint(_) | Error::NotEnoughMemory { .. } | Error::ThreadStart { .. }
    )
}

fn with_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}

fn core_seconds(folder: &Path) -> f64 {
    parts(folder).iter().map(|status| status.core_seconds_total).sum()
}
