//! How one machine is reached. Its line may hold a password, so nothing but its name leaves this file.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use queens::checkpoint::{Origin, machine_in};
use queens::{MAX_THREADS, Simd};

use crate::terminal::shell::quoted;

/// A machine that stops answering is lost after a minute. The rest is what scp overrides too. ssh takes
/// the first value of each option, so those of the user's line win, and those of the user's files do not.
const OPTIONS: &str = "-T -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15 \
                       -o ServerAliveCountMax=4 -o RemoteCommand=none -o ClearAllForwardings=yes \
                       -o ControlMaster=no";

const NO_PROGRAM: &str =
    "it has several words, and the first is no program: write one machine on each line";

#[derive(Clone, Debug, PartialEq)]
pub struct Login {
    /// The machine's name alone.
    pub name: String,
    pub threads: Option<usize>,
    /// The shell command that takes a command for the machine as one more word, but for [`OPTIONS`].
    prefix: String,
    is_ssh: bool,
}

impl Login {
    /// `ssh` is the command for an entry that has none of its own.
    pub fn parse(entry: &str, ssh: &str) -> Result<Self, &'static str> {
        let (entry, threads) = without_threads(entry)?;
        let words = shlex::split(entry).ok_or("a quotation mark is not closed")?;
        let is_ssh =
            |word: &String| word.rsplit('/').next().is_some_and(|file| file.contains("ssh"));
        let (prefix, is_ssh) = match &words[..] {
            [only] if only == ":" => ("sh -c".into(), false),
            [only] => (format!("{ssh} {}", destination(only)?), true),
            [first, ..] if !is_program(first) => return Err(NO_PROGRAM),
            [command @ .., _] if command.iter().any(is_ssh) => (entry.into(), true),
            [first, ..] if first.contains('/') => (entry.into(), false),
            _ => return Err("write one machine on each line, or an ssh command"),
        };
        let name = if entry == ":" { Origin::here(Simd::Scalar).host } else { machine_in(entry) };
        Ok(Self { name, threads, prefix, is_ssh })
    }

    /// Whether both lines reach one machine in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        self.prefix == other.prefix
    }

    /// A command that runs a shell `script` on the machine.
    pub fn running(&self, script: &str) -> Command {
        let (options, script) =
            (if self.is_ssh { OPTIONS } else { "" }, format!("sh -c {}", quoted(script)));
        let mut command = Command::new("sh");
        command.args(["-c", &format!("exec {} {options} {}", self.prefix, quoted(&script))]);
        // No option reaches the ssh to a gateway, but these do, and make a question fail at once.
        // sshpass answers questions itself.
        if !self.prefix.contains("sshpass") && std::env::var_os("SSH_ASKPASS_REQUIRE").is_none() {
            command.env("SSH_ASKPASS_REQUIRE", "force").env("SSH_ASKPASS", "false");
        }
        command
    }

    /// What ssh has said, without the users, gateways and other values that it repeats from the line.
    pub fn discreet(&self, message: &str) -> String {
        let words = shlex::split(&self.prefix).unwrap_or_default();
        let values = words.iter().skip(1).map(|word| match word.strip_prefix('-') {
            Some(option) => option.get(1..).unwrap_or(""),
            None => word,
        });
        let private = values.flat_map(|word| word.split(['@', ':', ',', '=', ' '])).collect_vec();
        let word = |word: &str| {
            let word = word.rsplit('@').next().unwrap_or(word);
            let bare = word.trim_matches(|c: char| ":,'\"()[]".contains(c)).trim_end_matches('.');
            let is_private =
                !["", "ssh", "no", &self.name].contains(&bare) && private.contains(&bare);
            if is_private { word.replace(bare, "…") } else { word.into() }
        };
        message.split(' ').map(word).join(" ")
    }
}

/// GNU parallel's files may give a machine's groups and its threads as in `@big/4/host`, and MPI's as
/// in `host slots=4`.
fn without_threads(entry: &str) -> Result<(&str, Option<usize>), &'static str> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let setting = entry
        .rsplit_once(char::is_whitespace)
        .and_then(|(rest, last)| Some((rest, last.split_once('=')?)));
    let (rest, number) = match (entry.split_once('/'), setting) {
        (Some((group, rest)), _) if group.starts_with('@') => (rest, None),
        (Some((number, rest)), _) if is_number(number) => (rest, Some(number)),
        (_, Some((rest, (name, number)))) if name.eq_ignore_ascii_case("slots") => {
            (rest, Some(number))
        }
        (_, Some((rest, ("max_slots" | "max-slots", _)))) => (rest, None),
        _ => return Ok((entry, None)),
    };
    let threads =
        number.map(|number| number.parse().ok().filter(|it| (1..=MAX_THREADS).contains(it)));
    let threads = threads.map(|it| it.ok_or("its threads must be from 1 to 4096")).transpose()?;
    without_threads(rest.trim()).map(|(entry, inner)| (entry, threads.or(inner)))
}

fn is_program(word: &str) -> bool {
    let in_home = ["~/", "$HOME/"].iter().find_map(|home| word.strip_prefix(home));
    match (in_home, std::env::var_os("PATH")) {
        (Some(rest), _) => std::env::home_dir().is_some_and(|home| home.join(rest).is_file()),
        _ if word.contains('/') => Path::new(word).is_file(),
        (_, path) => path.iter().flat_map(std::env::split_paths).any(|it| it.join(word).is_file()),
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
    if machine_in(&host).bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("a name that is only digits is no machine: for four threads, write 4/NAME");
    }
    match port.map(str::parse::<u16>) {
        None => Ok(quoted(&host)),
        Some(Ok(port @ 1..)) => Ok(format!("-p {port} {}", quoted(&host))),
        Some(_) => Err("after the colon must come a port, from 1 to 65535"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_gives_a_name_its_threads_and_a_command() {
        for (entry, name, threads, prefix) in [
            ("4/ann@pc", "pc", Some(4), "ssh -F conf ann@pc"),
            ("@arm/2/pi:2222", "pi", Some(2), "ssh -F conf -p 2222 pi"),
            ("lab1 slots=4 max_slots=8", "lab1", Some(4), "ssh -F conf lab1"),
            ("[::1]:22", "::1", None, "ssh -F conf -p 22 ::1"),
            ("8/env ssh -p 2222 -c a,b far", "far", Some(8), "env ssh -p 2222 -c a,b far"),
        ] {
            let login = Login::parse(entry, "ssh -F conf").unwrap();
            assert_eq!((&*login.name, login.threads, &*login.prefix), (name, threads, prefix));
        }
        assert_eq!(Login::parse("2/:", "ssh").unwrap().prefix, "sh -c");
    }

    #[test]
    fn text_that_names_no_machine_is_never_run() {
        let ansible = "web1 ansible_ssh_host=10.0.0.1 ansible_user=ann";
        let prose = ["Machines with ssh access", "test machines", ansible, "---", "07"];
        let for_the_shell = ["-oProxyCommand=x", "a;b", "$(x)", "ssh 'pc"];
        for entry in itertools::chain!(prose, for_the_shell, ["pc:ssh", "pc:0", "4/", "0/pc"]) {
            assert!(Login::parse(entry, "ssh").is_err(), "{entry}");
        }
    }

    #[test]
    fn a_message_keeps_nothing_of_the_line_but_the_name() {
        let login = Login::parse("env P=made-up ssh -Jbob@gate -i lab-key ann@lab", "ssh").unwrap();
        assert_eq!(
            login.discreet("bob@gate: denied. / ann@lab: no lab-key, nor made-up."),
            "…: denied. / lab: no …, nor …."
        );
    }
}
