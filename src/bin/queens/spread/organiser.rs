//! The loop that keeps all machines at work until the folder has the shards.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use queens::checkpoint::Inventory;
use queens::{CancelToken, Counter};

use super::attempt::Attempt;
use super::engine::{Engine, Offer};
use super::fleet::Fleet;
use super::machine::Machine;
use super::order::Order;
use super::programs::Programs;
use super::trial::Trial;
use crate::process::exit::Stop;
use crate::terminal::{Console, ProgressDisplay, human};

const TICK: Duration = Duration::from_millis(20);
const CHORES_EVERY: Duration = Duration::from_millis(500);
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

/// Parallel can wait for ever with a shard that has failed. If fit machines idle so long, it starts anew.
const LONGEST_IDLE: Duration = Duration::from_secs(30);

/// What a count over ssh is made of.
pub struct Organiser {
    /// Its checkpoint takes the records.
    pub counter: Counter<'static>,
    pub inventory: Inventory,
    pub order: Order,
    pub fleet: Fleet,
    /// How long a machine may be silent.
    pub patience: Duration,
    pub console: Console,
}

/// What changes as the loop turns.
struct Shift {
    engine: Option<Engine>,
    /// Those that wait for their machine or their shard to be free.
    offers: Vec<Offer>,
    last_busy: Instant,
    /// Whether the last reading of the folder has failed.
    is_blind: bool,
}

impl Organiser {
    /// Ends when the shards are finished. However it ends, all machines are stopped, and their units kept.
    pub fn run(mut self, programs: Programs, cancel: &CancelToken) -> Result<()> {
        Engine::expect_installed()?;
        let trials = cancel.child();
        let trial = Trial::new(programs, &self.order.resources, self.patience, trials.clone())?;
        let mut shift =
            Shift { engine: None, offers: Vec::new(), last_busy: Instant::now(), is_blind: false };
        let outcome = self.work(&mut shift, &Arc::new(trial), cancel);
        trials.cancel();
        let stopped = self.stop_machines();
        self.fleet.list_failures();
        stopped.and(outcome)
    }

    fn work(&mut self, shift: &mut Shift, trial: &Arc<Trial>, cancel: &CancelToken) -> Result<()> {
        let done_before = self.inventory.share_done();
        let label = format!("n = {}", self.inventory.subject().n());
        let display = ProgressDisplay::new(self.console, label).resuming_at(done_before);
        let mut chores = Every::new(CHORES_EVERY);
        let mut progress = Every::new(PROGRESS_EVERY);
        while !cancel.is_cancelled() {
            for machine in &mut self.fleet.machines {
                machine.tend(trial, self.patience)?;
            }
            if self.fleet.is_hopeless() {
                return Err(Stop::Incomplete("No machine has passed its test.".into()).into());
            }
            if let Some(engine) = &mut shift.engine
                && !engine.collect_offers(&mut shift.offers)?
            {
                shift.dismiss_engine();
            }

            let shows_progress = progress.is_due();
            if shows_progress || self.has_business(shift) {
                self.do_business(shift)?;
                if self.attempts().next().is_none() && self.inventory.is_finished() {
                    return Ok(());
                }
            }
            if shows_progress {
                display.update(
                    ((self.inventory.share_done() - done_before) / (1.0 - done_before)).max(0.0),
                );
            }
            if chores.is_due() {
                self.fleet.follow_file();
                self.mind_engine(shift);
            }
            std::thread::sleep(if shift.is_blind { CHORES_EVERY } else { TICK });
        }
        Err(queens::Error::Cancelled.into())
    }

    fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.fleet.machines.iter().filter_map(|machine| machine.attempt.as_ref())
    }

    fn has_business(&self, shift: &Shift) -> bool {
        let is_idle = self.attempts().next().is_none() && !self.fleet.aliases().is_empty();
        let may_start = shift.engine.is_none() && is_idle;
        may_start
            || self.attempts().any(Attempt::is_over)
            || shift.offers.iter().any(|offer| !self.must_wait(offer))
    }

    /// Does all that depends on what the folder has.
    fn do_business(&mut self, shift: &mut Shift) -> Result<()> {
        // An attempt that ends after this moment may save records that the reading misses.
        let is_over = |machine: &Machine| machine.attempt.as_ref().is_some_and(Attempt::is_over);
        let were_over: Vec<bool> = self.fleet.machines.iter().map(is_over).collect();
        if !self.refresh(shift) {
            return Ok(());
        }
        for (machine, was_over) in self.fleet.machines.iter_mut().zip(were_over) {
            if let Some(attempt) = machine.attempt.take_if(|_| was_over) {
                machine.conclude(attempt, &self.inventory)?;
            }
        }
        self.answer_offers(shift)?;
        self.start_engine(shift)
    }

    /// Reads what is new in the folder. If that fails, the machines go on with the shards that they have.
    fn refresh(&mut self, shift: &mut Shift) -> bool {
        let outcome = self.inventory.refresh().context("no shard is handed out until this passes");
        if let Some(error) = outcome.as_ref().err().filter(|_| !shift.is_blind) {
            self.console.warn(format_args!("{error:#}"));
        }
        shift.is_blind = outcome.is_err();
        outcome.is_ok()
    }

    /// Parallel sees an ssh end before its last records are saved.
    fn must_wait(&self, offer: &Offer) -> bool {
        self.fleet.machines.iter().any(|machine| {
            let is_its = machine.fitness().is_some_and(|(alias, _)| alias == offer.alias);
            machine.attempt.as_ref().is_some_and(|attempt| is_its || attempt.shard() == offer.shard)
        })
    }

    fn answer_offers(&mut self, shift: &mut Shift) -> Result<()> {
        while let Some(at) = shift.offers.iter().position(|offer| !self.must_wait(offer)) {
            let offer = shift.offers.remove(at);
            let (shard, is_done) = (offer.shard, self.inventory.has(offer.shard));
            let taker = self.fleet.machines.iter_mut().find_map(|machine| {
                let (_, program) =
                    machine.fitness().filter(|&(alias, _)| alias == offer.alias && !is_done)?;
                let script =
                    self.order.script(program, &machine.login.name, shard, &self.inventory);
                Some((machine, script))
            });
            let Some((machine, script)) = taker else {
                offer.decline(is_done)?;
                continue;
            };
            self.console.note(format_args!("{} takes shard {shard}.", machine.login.name));
            let login = machine.login.running("sh");
            machine.attempt = Some(Attempt::start(offer, login, script, self.counter.clone())?);
        }
        Ok(())
    }

    fn start_engine(&mut self, shift: &mut Shift) -> Result<()> {
        let aliases = self.fleet.aliases();
        if shift.engine.is_some() || aliases.is_empty() {
            return Ok(());
        }
        let mut shards = self.inventory.unfinished();
        shards.retain(|&shard| self.attempts().all(|attempt| attempt.shard() != shard));
        if !shards.is_empty() {
            self.console
                .note(format_args!("Handing out {}.", human::plural(shards.len(), "shard")));
            shift.engine =
                Some(Engine::start(shards, &aliases).context("cannot start GNU parallel")?);
            shift.last_busy = Instant::now();
        }
        Ok(())
    }

    /// Tells the engine which machines are fit, or ends one that is of no use.
    fn mind_engine(&self, shift: &mut Shift) {
        let aliases = self.fleet.aliases();
        let busy = self.attempts().count();
        if busy > 0 {
            shift.last_busy = Instant::now();
        } else if aliases.is_empty() || shift.last_busy.elapsed() > LONGEST_IDLE {
            shift.dismiss_engine();
        }
        if let Some(engine) = shift.engine.as_mut().filter(|_| !aliases.is_empty()) {
            engine.use_machines(&aliases, busy < aliases.len());
        }
    }

    fn stop_machines(&mut self) -> Result<()> {
        for machine in &mut self.fleet.machines {
            machine.withdraw(Duration::ZERO);
        }
        while !self.attempts().all(Attempt::is_over) {
            std::thread::sleep(TICK);
        }
        let attempts = self.fleet.machines.iter_mut().filter_map(|machine| machine.attempt.take());
        let endings: Vec<_> = attempts.map(Attempt::end).collect();
        Ok(endings.into_iter().try_for_each(|ending| ending.map(drop))?)
    }
}

impl Shift {
    fn dismiss_engine(&mut self) {
        self.offers.drain(..).for_each(|offer| offer.kill());
        self.engine = None;
    }
}

/// Something that is to be done at intervals.
struct Every {
    interval: Duration,
    last: Instant,
}

impl Every {
    fn new(interval: Duration) -> Self {
        Self { interval, last: Instant::now() }
    }

    fn is_due(&mut self) -> bool {
        let is_due = self.last.elapsed() >= self.interval;
        if is_due {
            self.last = Instant::now();
        }
        is_due
    }
}
