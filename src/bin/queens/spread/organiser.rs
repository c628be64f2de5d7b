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

/// Every machine that has been named, with its thread. One that is taken out of the file is stopped.
type Fleet<'scope> = Vec<(Arc<Machine>, ScopedJoinHandle<'scope, Result<Option<String>>>)>;

/// However it ends, all machines are stopped, and their units kept.
pub fn organise(
    site: &Site,
    mut hosts: HostsFile,
    display: &ProgressDisplay,
    cancel: &CancelToken,
) -> Result<()> {
    thread::scope(|scope| {
        let mut fleet = Fleet::new();
        let mut outcome = work(site, &mut hosts, &mut fleet, scope, display, cancel);
        fleet.iter().for_each(|(machine, _)| machine.stop.cancel());
        for (machine, thread) in fleet {
            match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(None) => {}
                Ok(Some(cause)) => {
                    let failures =
                        human::plural(machine.failures.load(Ordering::Relaxed), "failure");
                    site.console
                        .warn(format_args!("{} had {failures}, the last: {cause}", machine.name));
                }
                Err(unsaved) => outcome = Err(unsaved),
            }
        }
        outcome
    })
}

fn work<'scope>(
    site: &'scope Site,
    hosts: &mut HostsFile,
    fleet: &mut Fleet<'scope>,
    scope: &'scope Scope<'scope, '_>,
    display: &ProgressDisplay,
    cancel: &CancelToken,
) -> Result<()> {
    let (done_before, mut last_chores) = (site.relay.share_done(), Instant::now());
    follow(site, hosts, fleet, scope)?;
    while !site.relay.look()? {
        let listed = || fleet.iter().filter(|(machine, _)| !machine.stop.is_cancelled());
        // A thread ends by itself only with an error, which joining it brings.
        if cancel.is_cancelled() || listed().any(|(_, thread)| thread.is_finished()) {
            return Err(queens::Error::Cancelled.into());
        }
        let all_have_failed =
            listed().map(|(it, _)| it.failures.load(Ordering::Relaxed)).min() > Some(0);
        if all_have_failed && !fleet.iter().any(|(it, _)| it.has_passed.load(Ordering::Relaxed)) {
            return Err(Stop::Incomplete("No machine has passed its test.".into()).into());
        }
        if last_chores.elapsed() >= CHORES_EVERY {
            last_chores = Instant::now();
            display
                .update(((site.relay.share_done() - done_before) / (1.0 - done_before)).max(0.0));
            if hosts.has_changed(site.console) {
                follow(site, hosts, fleet, scope)?;
            }
        }
        thread::sleep(TICK);
    }
    Ok(())
}

/// Stops the machines that the file no longer names, and starts the new ones.
fn follow<'scope>(
    site: &'scope Site,
    hosts: &HostsFile,
    fleet: &mut Fleet<'scope>,
    scope: &'scope Scope<'scope, '_>,
) -> Result<()> {
    let (console, path) = (site.console, hosts.path.display());
    for (machine, _) in
        fleet.iter().filter(|(it, _)| !it.stop.is_cancelled() && !hosts.logins.contains(&it.login))
    {
        console.note(format_args!("{} is no longer in {path}.", machine.name));
        machine.stop.cancel();
    }
    for login in &hosts.logins {
        let known = || fleet.iter().map(|(machine, _)| machine);
        if known().any(|it| it.login == *login && !it.stop.is_cancelled()) {
            continue;
        }
        let mut names =
            [login.name.clone()].into_iter().chain((2..).map(|it| format!("{}#{it}", login.name)));
        let is_free = |name: &String| {
            known().all(|it| it.login.is_like(login) || !it.name.eq_ignore_ascii_case(name))
        };
        let machine = Arc::new(Machine {
            login: login.clone(),
            name: names.find(is_free).expect("the suffixes never end"),
            stop: CancelToken::new(),
            has_passed: false.into(),
            failures: 0.into(),
        });
        let own = Arc::clone(&machine);
        fleet.push((machine, thread::Builder::new().spawn_scoped(scope, move || own.tend(site))?));
    }
    if hosts.logins.is_empty() {
        console.note(format_args!("Waiting for {path} to name a machine."));
    }
    Ok(())
}
