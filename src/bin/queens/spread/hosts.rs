//! The file that names the machines.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::login::Login;
use crate::process::exit::usage;
use crate::process::input::file_within;
use crate::terminal::Console;

const MAX_BYTES: u64 = 1 << 20;
const MOST_MACHINES: usize = 10_000;

/// The file, which the user may edit during the run.
pub struct HostsFile {
    pub path: PathBuf,
    pub logins: Vec<Login>,
    /// The text that those are from.
    text: String,
    /// The latest reading, or why there was none.
    reading: Result<String, String>,
}

impl HostsFile {
    /// At the start the user is there, so any fault in the file is an error.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        // A pipe would be empty when it is read again.
        if path.exists() && !path.is_file() {
            return Err(usage(format!("{name} must be a file, with a machine on each line")));
        }
        let text = read(path).map_err(|error| usage(format!("{error:#}")))?;
        let (logins, faults) = parse(&text);
        match (faults.first(), logins.is_empty()) {
            (Some(fault), _) => Err(usage(format!("{name}: {fault}"))),
            (_, true) => Err(usage(format!("{name} names no machine"))),
            _ => Ok(Self { path: path.into(), logins, reading: Ok(text.clone()), text }),
        }
    }

    /// Reads the file again. An editor may empty it for a moment, so a change counts when it is seen twice.
    pub fn has_changed(&mut self, console: Console) -> bool {
        let reading = read(&self.path).map_err(|error| format!("{error:#}"));
        let is_steady = std::mem::replace(&mut self.reading, reading.clone()) == reading;
        match reading {
            Ok(text) if is_steady && text != self.text => {
                let faults;
                (self.logins, faults) = parse(&text);
                self.text = text;
                let path = self.path.display();
                faults.iter().for_each(|fault| console.warn(format!("{path}: ignored {fault}")));
                return true;
            }
            Err(why) if !is_steady => console.warn(format!("the machines stay as they are: {why}")),
            _ => {}
        }
        false
    }
}

fn read(path: &Path) -> Result<String> {
    let text =
        file_within(path, MAX_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
    text.with_context(|| format!("{} is larger than 1 MB", path.display()))
}

/// The machines, and each line that names none, by its number: its text may hold a password.
fn parse(text: &str) -> (Vec<Login>, Vec<String>) {
    let ssh = std::env::var("PARALLEL_SSH").ok().filter(|ssh| !ssh.trim().is_empty());
    let (mut logins, mut faults) = (Vec::<Login>::new(), Vec::new());
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let parse = |entry: &String| Login::parse(entry, ssh.as_deref().unwrap_or("ssh"));
        let room = MOST_MACHINES - logins.len();
        match entries(line, room).and_then(|it| it.iter().map(parse).collect()) {
            // A machine has one run, however often it is named.
            Ok::<Vec<_>, _>(own) => own.into_iter().for_each(|login| {
                logins.extend(logins.iter().all(|known| !known.is_like(&login)).then_some(login));
            }),
            Err(why) => faults.push(format!("line {number}: {why}")),
        }
    }
    (logins, faults)
}

/// A line without its comment, as one entry for each machine. Commas separate names, but not the parts of
/// a command.
fn entries(line: &str, room: usize) -> Result<Vec<String>, &'static str> {
    let starts_word = |&at: &usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let comment = line.match_indices('#').map(|(at, _)| at).find(starts_word);
    let line = line[..comment.unwrap_or(line.len())].trim();
    // An IPv6 address stands in brackets too, but has two colons or more.
    let heading = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    if heading.is_some_and(|it| !it.contains('[') && it.matches(':').count() < 2) {
        return Ok(Vec::new());
    }
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    };
    let parts: Vec<&str> =
        line.split(separates).map(str::trim).filter(|it| !it.is_empty()).collect();
    let is_command = |part: &&str| part.split_whitespace().skip(1).any(|it| !it.contains("slots="));
    let mut entries = Vec::new();
    for part in if parts.iter().any(is_command) { vec![line] } else { parts } {
        expand(part.into(), &mut entries, room)?;
    }
    Ok(entries)
}

/// Spells out Slurm's ranges, as in `node[01-03,07]`.
fn expand(entry: String, entries: &mut Vec<String>, room: usize) -> Result<(), &'static str> {
    let is_ranges = |(_, inside, _): &(_, &str, _)| {
        inside.chars().all(|c| c.is_ascii_digit() || ",- ".contains(c))
    };
    let parts = entry
        .split_once('[')
        .and_then(|(start, rest)| rest.split_once(']').map(|it| (start, it.0, it.1)));
    let Some((start, ranges, end)) = parts.filter(is_ranges).filter(|_| entry.len() < 1000) else {
        let is_ansible = parts.is_some_and(|(_, inside, _)| inside.matches(':').count() == 1);
        return match (is_ansible, entries.len() < room) {
            (true, _) => Err("write a range with a dash, as in node[01-03]"),
            (_, false) => Err("there are more than 10,000 machines"),
            _ => {
                entries.push(entry);
                Ok(())
            }
        };
    };
    for range in ranges.split(',').map(str::trim) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let ends = first.parse::<u64>().ok().zip(last.parse().ok()).filter(|(from, to)| from <= to);
        let ((from, to), width) =
            (ends.ok_or("a range must run upward, as in node[01-03,07]")?, first.len());
        (from..=to)
            .try_for_each(|it| expand(format!("{start}{it:0width$}{end}"), entries, room))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machines_read_as_people_and_clusters_write_them() {
        let text = "# mine\r\n[servers]\r\n  big   # in the cellar\r\n\r\n\t4/ann@pc\r\nbig\r\n\
                    node[09-11,7], b,\rr[1-2]n[5] slots=2\n[fe80::1]\nenv ssh -c a,b far";
        let (logins, faults) = parse(text);
        let names: Vec<&str> = logins.iter().map(|login| &*login.name).collect();
        assert_eq!(names.join(" "), "big pc node09 node10 node11 node7 b r1n5 r2n5 fe80::1 far");
        assert_eq!((logins[8].threads, faults.len()), (Some(2), 0));
    }

    #[test]
    fn a_refused_line_is_named_by_its_number_alone() {
        for (line, cause) in [
            ("my secret words", "no program"),
            ("node[3-1]", "upward"),
            ("node[01:03]", "with a dash"),
            ("node[1-99999999999]", "10,000"),
            ("a,07", "only digits"),
        ] {
            let (logins, faults) = parse(&format!("first\r\n{line}"));
            assert!(logins.len() == 1 && faults[0].starts_with("line 2: "), "{line}");
            assert!(faults[0].contains(cause) && !faults[0].contains("secret"), "{faults:?}");
        }
    }
}
