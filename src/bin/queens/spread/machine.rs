//! One machine's way from its test to work, and back after a failure.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use queens::CancelToken;
use queens::checkpoint::{CheckpointError, Contact, Relay};

use super::link::{Link, TICK};
use super::login::Login;
use super::programs::Programs;
use crate::terminal::{Console, human, shell};

/// The rest after a failure doubles from the first of these to the second.
const SHORTEST_REST: Duration = Duration::from_secs(5);
const LONGEST_REST: Duration = Duration::from_secs(300);

/// How long a machine that is told to stop has for its last records.
const GRACE: Duration = Duration::from_millis(1500);

/// What all machines have in common.
pub struct Site {
    pub relay: Arc<Relay>,
    pub programs: Programs,
    /// The name for the records, in place of each machine's.
    pub label: Option<String>,
    /// For a machine whose line gives none.
    pub threads: Option<usize>,
    /// The options for the memory and the instruction set, as shell words.
    pub resources: String,
    /// How long a machine may be silent.
    pub patience: Duration,
    pub console: Console,
}

pub struct Machine<'a> {
    pub site: &'a Site,
    pub login: Login,
    /// That of its login, with a suffix if another line has the same.
    pub name: String,
    pub stop: CancelToken,
    pub has_passed: AtomicBool,
    pub failures: AtomicU64,
}

impl Machine<'_> {
    /// The options for its threads, its memory and its instruction set, as shell words.
    pub(super) fn resources(&self) -> String {
        let threads = self.login.threads.or(self.site.threads).map(|it| format!(" --threads {it}"));
        self.site.resources.clone() + &threads.unwrap_or_default()
    }

    /// Keeps it at work until it is stopped, and returns the cause of its last failure. This fails
    /// only if records cannot be saved.
    pub fn tend(&self) -> Result<Option<String>> {
        let (Site { relay, label, console, .. }, name) = (self.site, &self.name);
        let (mut rest, mut last_failure) = (SHORTEST_REST, None);
        loop {
            let outcome = self.test().and_then(|program| {
                self.has_passed.store(true, Ordering::Relaxed);
                let contact = Arc::new(relay.contact(label.as_ref().unwrap_or(name)));
                let outcome = self.work(&program, &contact);
                rest = if contact.records().0 > 0 { SHORTEST_REST } else { rest };
                outcome
            });
            let cause = match outcome {
                Err(error) if error.is::<CheckpointError>() => return Err(error),
                _ if self.stop.is_cancelled() => return Ok(last_failure),
                // The organiser will see that the count is complete, unless the folder has lost records.
                Ok(()) => None,
                Err(error) => Some(format!("{error:#}")),
            };
            if let Some(cause) = cause {
                // A machine that is down for weeks must not fill the log.
                let is_known = rest > SHORTEST_REST && last_failure.as_ref() == Some(&cause);
                let tell = if is_known { Console::detail } else { Console::warn };
                tell(*console, format!("{name} has failed, and will be tried again: {cause}"));
                last_failure = Some(cause);
                self.failures.fetch_add(1, Ordering::Relaxed);
            }
            let rested_at = Instant::now() + rest;
            while Instant::now() < rested_at && !self.stop.is_cancelled() {
                thread::sleep(TICK);
            }
            if self.stop.is_cancelled() {
                return Ok(last_failure);
            }
            rest = (2 * rest).min(LONGEST_REST);
        }
    }

    /// One run, until it ends, fails or is stopped.
    fn work(&self, program: &str, contact: &Arc<Contact>) -> Result<()> {
        let (site, console, resources) = (self.site, self.site.console, self.resources());
        let label = shell::quoted(site.label.as_ref().unwrap_or(&self.name));
        let script = format!(
            "{program} serve --label={label} {resources} || {{ echo queens ended with exit code $? >&2; exit 1; }}"
        );
        let (mut link, input, output) = Link::open(&self.login, &script)?;
        let [teller, receiver] = [(); 2].map(|()| Arc::clone(contact));
        thread::Builder::new().spawn(move || teller.tell(input))?;
        let receiver = thread::Builder::new()
            .spawn(move || receiver.receive(output, |it| console.warn(it)))?;

        // A few damaged records are made up for by others, or by the next run.
        let is_garbled = || matches!(contact.records(), (whole, damaged) if damaged > 3 + whole);
        let is_silent = || contact.silence() > site.patience;
        let is_over =
            || self.stop.is_cancelled() || is_garbled() || is_silent() || receiver.is_finished();
        let waited = link.wait(is_over);
        let was_silent = is_silent();
        contact.close();
        let closed_at = Instant::now();
        let status = waited.and_then(|_| link.wait(|| closed_at.elapsed() > GRACE))?;
        let words = link.close().map(|words| self.login.discreet(&words));
        receiver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;

        match (contact.records().1, status.is_some_and(|status| status.success())) {
            (0, true) => Ok(()),
            (damaged, has_ended_well) if has_ended_well || is_garbled() => {
                Err(anyhow!("{} arrived damaged", human::plural(damaged, "record")))
            }
            _ if was_silent => {
                Err(anyhow!("it has been silent for {}", human::time(site.patience.as_secs_f64())))
            }
            _ => Err(anyhow!(words.unwrap_or("its connection ended without a word".into()))),
        }
    }
}
