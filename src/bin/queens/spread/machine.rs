//! One machine's way from its test to work, and back after a failure.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use queens::checkpoint::Inventory;

use super::attempt::Attempt;
use super::engine::Alias;
use super::hosts::Login;
use super::trial::{Passed, Trial};
use crate::terminal::{Console, human};

/// The rest after a failure doubles from the first of these to the second.
const SHORTEST_REST: Duration = Duration::from_secs(5);
const LONGEST_REST: Duration = Duration::from_secs(300);

static NEXT_ALIAS: AtomicU64 = AtomicU64::new(1);

pub struct Machine {
    pub login: Login,
    /// Whether the file of machines still names it.
    pub is_listed: bool,
    state: State,
    /// The last try at a shard, until it is concluded.
    pub attempt: Option<Attempt>,
    /// How long it would rest if it failed now.
    rest: Duration,
    pub failures: u64,
    pub last_failure: Option<String>,
    pub has_ever_passed: bool,
    console: Console,
}

enum State {
    Resting { until: Instant },
    OnTrial(JoinHandle<Result<Passed>>),
    Fit { alias: Alias, program: String },
}

impl Machine {
    pub fn new(login: Login, console: Console) -> Self {
        Self {
            login,
            is_listed: true,
            state: State::Resting { until: Instant::now() },
            attempt: None,
            rest: SHORTEST_REST,
            failures: 0,
            last_failure: None,
            has_ever_passed: false,
            console,
        }
    }

    /// Its alias and its program, while it may be given work.
    pub fn fitness(&self) -> Option<(Alias, &str)> {
        match &self.state {
            State::Fit { alias, program } => Some((*alias, program)),
            _ => None,
        }
    }

    /// Starts its test when that is due, takes the result, and notices if it has gone silent.
    pub fn tend(&mut self, trial: &Arc<Trial>, patience: Duration) -> Result<()> {
        if self.attempt.as_ref().is_some_and(|it| !it.is_stopping() && it.silence() > patience) {
            self.fail(format!("it has been silent for {}", human::time(patience.as_secs_f64())));
        }
        let is_free = self.is_listed && self.attempt.is_none();
        match std::mem::replace(&mut self.state, State::Resting { until: Instant::now() }) {
            State::Resting { until } if is_free && until <= Instant::now() => {
                let (trial, login) = (Arc::clone(trial), self.login.clone());
                self.state =
                    State::OnTrial(thread::Builder::new().spawn(move || trial.run(&login))?);
            }
            State::OnTrial(test) if test.is_finished() => {
                match test.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                    Ok(passed) => self.pass(passed),
                    Err(cause) => self.fail(format!("{cause:#}")),
                }
            }
            unchanged => self.state = unchanged,
        }
        Ok(())
    }

    fn pass(&mut self, Passed { platform, program }: Passed) {
        self.console.note(format_args!("{} ({platform}) has passed its test.", self.login.name));
        self.has_ever_passed = true;
        self.state = State::Fit { alias: NEXT_ALIAS.fetch_add(1, Ordering::Relaxed), program };
    }

    fn fail(&mut self, cause: String) {
        let message = format!("{} has failed, and will be tried again: {cause}", self.login.name);
        // A machine that is down for weeks must not fill the log.
        if self.rest > SHORTEST_REST && self.last_failure.as_ref() == Some(&cause) {
            self.console.detail(message);
        } else {
            self.console.warn(message);
        }
        self.withdraw(self.rest);
        self.rest = (2 * self.rest).min(LONGEST_REST);
        self.failures += 1;
        self.last_failure = Some(cause);
    }

    /// Stops any work. It gets none again before a rest and a new test.
    pub fn withdraw(&mut self, rest: Duration) {
        if let Some(attempt) = &mut self.attempt {
            attempt.stop();
        }
        self.state = State::Resting { until: Instant::now() + rest };
    }

    /// Concludes an attempt that is over, by what the folder has now. No exit code can finish a shard.
    pub fn conclude(&mut self, attempt: Attempt, inventory: &Inventory) -> Result<()> {
        let (shard, was_stopped) = (attempt.shard(), attempt.is_stopping());
        let last_words = attempt.end()?;
        if inventory.has(shard) {
            self.console.note(format_args!("{} has finished shard {shard}.", self.login.name));
            self.rest = SHORTEST_REST;
        } else if !was_stopped {
            self.fail(last_words.unwrap_or("its connection ended before its shard did".into()));
        }
        Ok(())
    }
}
