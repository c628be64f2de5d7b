//! All machines, kept in step with the file that names them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::engine::Alias;
use super::hosts::Hosts;
use super::machine::Machine;
use crate::process::exit::usage;
use crate::terminal::{Console, human};

pub struct Fleet {
    pub machines: Vec<Machine>,
    path: PathBuf,
    /// What the machines follow.
    hosts: Hosts,
    /// The latest reading of the file, or why there was none.
    reading: Result<Hosts, String>,
    console: Console,
}

impl Fleet {
    /// At the start the user is there, so any fault in the file is an error.
    pub fn read(path: &Path, console: Console) -> Result<Self> {
        // A pipe would be empty when it is read again.
        if path.exists() && !path.is_file() {
            return Err(usage(format!(
                "{} must be a file, with a machine on each line",
                path.display()
            )));
        }
        let hosts = Hosts::read(path).map_err(|error| usage(format!("{error:#}")))?;
        if let Some(fault) = hosts.faults.first() {
            return Err(usage(format!("{}: {fault}", path.display())));
        }
        if hosts.logins.is_empty() {
            return Err(usage(format!("{} names no machine", path.display())));
        }
        let machines =
            hosts.logins.iter().map(|login| Machine::new(login.clone(), console)).collect();
        Ok(Self { machines, path: path.into(), reading: Ok(hosts.clone()), hosts, console })
    }

    /// Reads the file again. An editor may empty it for a moment, so a change counts when it is seen twice.
    pub fn follow_file(&mut self) {
        let reading = Hosts::read(&self.path).map_err(|error| format!("{error:#}"));
        let is_steady = reading == self.reading;
        match &reading {
            Ok(hosts) if is_steady && *hosts != self.hosts => self.adopt(hosts.clone()),
            Err(why) if !is_steady => {
                self.console.warn(format_args!("the machines stay as they are: {why}"))
            }
            _ => {}
        }
        self.reading = reading;
    }

    fn adopt(&mut self, hosts: Hosts) {
        let (console, path) = (self.console, self.path.display());
        for fault in hosts.faults.iter().filter(|fault| !self.hosts.faults.contains(fault)) {
            console.warn(format_args!("{path}: ignored {fault}"));
        }
        for machine in &mut self.machines {
            let is_listed = hosts.logins.contains(&machine.login);
            if machine.is_listed && !is_listed {
                console.note(format_args!("{} is no longer in {path}.", machine.login.name));
                machine.withdraw(Duration::ZERO);
            }
            machine.is_listed = is_listed;
        }
        for login in &hosts.logins {
            if self.machines.iter().all(|machine| machine.login != *login) {
                self.machines.push(Machine::new(login.clone(), console));
            }
        }
        if hosts.logins.is_empty() {
            console.note(format_args!("Waiting for {path} to name a machine."));
        }
        self.hosts = hosts;
    }

    /// Those of the machines that may be given work.
    pub fn aliases(&self) -> Vec<Alias> {
        self.machines.iter().filter_map(|machine| Some(machine.fitness()?.0)).collect()
    }

    /// Whether all machines have been tested, and none has ever passed.
    pub fn is_hopeless(&self) -> bool {
        let mut listed = self.machines.iter().filter(|machine| machine.is_listed).peekable();
        let all_failed = listed.peek().is_some() && listed.all(|machine| machine.failures > 0);
        all_failed && !self.machines.iter().any(|machine| machine.has_ever_passed)
    }

    pub fn list_failures(&self) {
        for machine in &self.machines {
            if let Some(cause) = &machine.last_failure {
                let failures = human::plural(machine.failures, "failure");
                self.console
                    .warn(format_args!("{} had {failures}, the last: {cause}", machine.login.name));
            }
        }
    }
}
