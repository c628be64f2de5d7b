//! The file that names the machines, and how each is reached.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use queens::Simd;
use queens::checkpoint::{Origin, machine_in};

use crate::process::input::text_within;
use crate::terminal::shell::quoted;

const MAX_BYTES: u64 = 1 << 20;

/// As long as a label can be.
const LONGEST_NAME: usize = 255;

/// A machine that stops answering is lost after a minute. ssh takes the first value of each option,
/// so the user's own come before these.
const TIMEOUTS: &str =
    "-o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15 -o ServerAliveCountMax=4";

/// One machine of the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Login {
    /// The machine's name alone. The records and all messages use this.
    pub name: String,
    /// The shell command that takes a command for the machine as one more word.
    prefix: String,
}

impl Login {
    /// A shell command that runs `command` on the machine.
    pub fn running(&self, command: &str) -> String {
        format!("exec {} {}", self.prefix, quoted(command))
    }

    /// `ssh` is the command for an entry that has none of its own.
    fn parse(entry: &str, ssh: &str) -> Result<Self, &'static str> {
        let name = without_prefixes(entry);
        let words = shlex::split(name).ok_or("a quotation mark is not closed")?;
        let is_ssh =
            |word: &String| word.rsplit('/').next().is_some_and(|file| file.contains("ssh"));
        let prefix = match &words[..] {
            _ if name.len() > LONGEST_NAME => return Err("it is longer than 255 bytes"),
            [only] if only == ":" => {
                return Ok(Self { name: Origin::here(Simd::Scalar).host, prefix: "sh -c".into() });
            }
            [only] => format!("{ssh} {TIMEOUTS} {}", destination(only)?),
            [command @ .., _] if command.iter().any(is_ssh) => format!("{name} {TIMEOUTS}"),
            [command, ..] if command.contains('/') => name.into(),
            _ => return Err("write one machine on each line, or an ssh command"),
        };
        Ok(Self { name: machine_in(name), prefix })
    }
}

/// GNU parallel's files may give a machine's groups and its cores, as in `@big/4/host`.
fn without_prefixes(entry: &str) -> &str {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    match entry.split_once('/') {
        Some((first, rest)) if first.starts_with('@') || is_number(first) => without_prefixes(rest),
        _ => entry.trim(),
    }
}

/// The words for ssh, from `[USER@]HOST[:PORT]`.
fn destination(text: &str) -> Result<String, &'static str> {
    let (host, port) = match text.rsplit_once(':') {
        // An IPv6 address has colons of its own, and so needs brackets before a port.
        Some((host, port)) if !host.contains(':') || host.ends_with(']') => (host, Some(port)),
        _ => (text, None),
    };
    let host = host.replace(['[', ']'], "");
    let is_plain = |c: char| c.is_alphanumeric() || "@._-:%+\\".contains(c);
    if !host.contains(char::is_alphanumeric) || host.starts_with('-') || !host.chars().all(is_plain)
    {
        return Err("this is no name of a machine");
    }
    match port.map(str::parse::<u16>) {
        None => Ok(quoted(&host)),
        Some(Ok(port @ 1..)) => Ok(format!("-p {port} {}", quoted(&host))),
        Some(_) => Err("after the colon must come a port, from 1 to 65535"),
    }
}

/// What the file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hosts {
    pub logins: Vec<Login>,
    /// Each entry that names no machine, and why.
    pub faults: Vec<String>,
}

impl Hosts {
    pub fn read(path: &Path) -> Result<Self> {
        let text = File::open(path).and_then(|file| text_within(file, MAX_BYTES));
        let text = text.with_context(|| format!("cannot read {}", path.display()))?;
        let text = text.with_context(|| format!("{} is larger than 1 MB", path.display()))?;
        let ssh = std::env::var("PARALLEL_SSH").ok().filter(|ssh| !ssh.trim().is_empty());
        Ok(Self::parse(&text, ssh.as_deref().unwrap_or("ssh")))
    }

    fn parse(text: &str, ssh: &str) -> Self {
        let mut hosts = Self::default();
        for entry in text.split(['\n', '\r']).flat_map(entries) {
            match Login::parse(entry, ssh) {
                // A machine takes one shard at a time, however often it is named.
                Ok(login) if hosts.logins.iter().any(|known| known.name == login.name) => {}
                Ok(login) => hosts.logins.push(login),
                Err(why) => hosts.faults.push(format!("{entry:?}: {why}")),
            }
        }
        hosts
    }
}

/// A line without its comment. Commas separate names, but not the parts of a command.
fn entries(line: &str) -> Vec<&str> {
    let starts_word = |&at: &usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let comment = line.match_indices('#').map(|(at, _)| at).find(starts_word);
    let line = line[..comment.unwrap_or(line.len())].trim();
    let parts: Vec<&str> = line.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
    if parts.iter().any(|part| part.contains(char::is_whitespace)) { vec![line] } else { parts }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(text: &str) -> Vec<String> {
        let hosts = Hosts::parse(text, "ssh -F conf");
        assert_eq!(hosts.faults, [""; 0]);
        let shown =
            |login: &Login| format!("{}: {}", login.name, login.prefix.replace(TIMEOUTS, "T"));
        hosts.logins.iter().map(shown).collect()
    }

    #[test]
    fn machines_read_as_people_write_them() {
        let text =
            "# mine\r\n  big   # in the cellar\r\n\r\n\t4/ann@pc\r\nbig\r\n@arm/2/pi:2222, b,\r\n";
        let expected = [
            "big: ssh -F conf T big",
            "pc: ssh -F conf T ann@pc",
            "pi: ssh -F conf T -p 2222 pi",
            "b: ssh -F conf T b",
        ];
        assert_eq!(commands(text), expected);
        assert_eq!(
            commands("[::1]:22\nfe80::1"),
            ["::1: ssh -F conf T -p 22 ::1", "fe80::1: ssh -F conf T fe80::1"]
        );
    }

    #[test]
    fn a_command_of_its_own_gets_the_timeouts_too() {
        let line = "/usr/bin/ssh -p 2222 -c a,b host";
        assert_eq!(commands(&format!(" 8/{line} # far")), [format!("host: {line} T")]);
        assert!(commands("2/:")[0].ends_with(": sh -c"));
    }

    #[test]
    fn text_that_names_no_machine_is_never_run() {
        for line in [
            "My machines",
            "-oProxyCommand=x",
            "a;b",
            "$(x)",
            "pc:ssh",
            "pc:0",
            "4/",
            "ssh 'pc",
            "---",
        ] {
            let hosts = Hosts::parse(line, "ssh");
            assert_eq!((hosts.logins.len(), hosts.faults.len()), (0, 1), "{line}");
        }
    }
}
