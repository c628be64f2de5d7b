//! The loop that keeps a thread for each machine of the file, until the folder has all units.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use queens::CancelToken;

use super::hosts::HostsFile;
use super::link::TICK;
use super::machine::{Machine, Site};
use crate::process::exit::Stop;
use crate::terminal::{ProgressDisplay, human};

const CHORES_EVERY: Duration = Duration::from_millis(500);

type Tending<'scope> = ScopedJoinHandle<'scope, Result<Option<String>>>;

/// Every machine that has been named, with its thread. One that is taken out of the file is stopped.
struct Fleet<'scope, 'env> {
    site: &'env Site,
    scope: &'scope Scope<'scope, 'env>,
    hosts: HostsFile,
    machines: Vec<(Arc<Machine<'env>>, Tending<'scope>)>,
}

/// However it ends, all machines are stopped, and their units kept.
pub fn organise(
    site: &Site,
    hosts: HostsFile,
    display: &ProgressDisplay,
    cancel: &CancelToken,
) -> Result<()> {
    thread::scope(|scope| {
        let mut fleet = Fleet { site, scope, hosts, machines: Vec::new() };
        let mut outcome = fleet.work(display, cancel);
        fleet.machines.iter().for_each(|(machine, _)| machine.stop.cancel());
        for (machine, thread) in fleet.machines {
            let ending = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let (name, failures) = (&machine.name, machine.failures.load(Ordering::Relaxed));
            let failures = human::plural(failures, "failure");
            match ending {
                Ok(None) => {}
                Ok(Some(last)) => {
                    site.console.warn(format!("{name} had {failures}, the last: {last}"))
                }
                Err(unsaved) => outcome = Err(unsaved),
            }
        }
        outcome
    })
}

impl Fleet<'_, '_> {
    fn work(&mut self, display: &ProgressDisplay, cancel: &CancelToken) -> Result<()> {
        let Site { relay, console, .. } = self.site;
        let (done_before, mut last_chores) = (relay.share_done(), Instant::now());
        self.follow()?;
        while !relay.look()? {
            let listed = || self.machines.iter().filter(|(it, _)| !it.stop.is_cancelled());
            // A thread ends by itself only with an error, which joining it brings.
            if cancel.is_cancelled() || listed().any(|(_, thread)| thread.is_finished()) {
                return Err(queens::Error::Cancelled.into());
            }
            let fewest_failures = listed().map(|(it, _)| it.failures.load(Ordering::Relaxed)).min();
            let any_has_passed =
                self.machines.iter().any(|it| it.0.has_passed.load(Ordering::Relaxed));
            if fewest_failures > Some(0) && !any_has_passed {
                return Err(Stop::Incomplete("No machine has passed its test.".into()).into());
            }
            if last_chores.elapsed() >= CHORES_EVERY {
                last_chores = Instant::now();
                display.update(((relay.share_done() - done_before) / (1.0 - done_before)).max(0.0));
                if self.hosts.has_changed(*console) {
                    self.follow()?;
                }
            }
            thread::sleep(TICK);
        }
        Ok(())
    }

    /// Stops the machines that the file no longer names, and starts the new ones.
    fn follow(&mut self) -> Result<()> {
        let (site, logins, path) = (self.site, &self.hosts.logins, self.hosts.path.display());
        for (machine, _) in &self.machines {
            if !machine.stop.is_cancelled() && !logins.contains(&machine.login) {
                site.console.note(format_args!("{} is no longer in {path}.", machine.name));
                machine.stop.cancel();
            }
        }
        for login in logins.iter().cloned() {
            let known = || self.machines.iter().map(|(machine, _)| machine);
            if known().any(|it| it.login == login && !it.stop.is_cancelled()) {
                continue;
            }
            let numbered = (2..).map(|number| format!("{}#{number}", login.name));
            let is_free = |name: &String| {
                known().all(|it| it.login.is_like(&login) || !it.name.eq_ignore_ascii_case(name))
            };
            let name = [login.name.clone()].into_iter().chain(numbered).find(is_free);
            let (name, (stop, has_passed, failures)) =
                (name.expect("the numbers never end"), Default::default());
            let machine = Arc::new(Machine { site, login, name, stop, has_passed, failures });
            let own = Arc::clone(&machine);
            let thread = thread::Builder::new().spawn_scoped(self.scope, move || own.tend())?;
            self.machines.push((machine, thread));
        }
        if logins.is_empty() {
            site.console.note(format_args!("Waiting for {path} to name a machine."));
        }
        Ok(())
    }
}
