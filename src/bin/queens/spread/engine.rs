//! GNU parallel, which pairs shards with machines, starts the ssh for each pair, and gives a shard that
//! fails to another machine.
//!
//! It knows a machine only by an alias, and its ssh is a script of ours. That script offers the pair to
//! the organiser, and runs the answer with its input and output on two named pipes. So parallel never
//! holds a record, and one machine's ssh can be ended alone.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
use queens::checkpoint::Shard;
use rustix::process::{Pid, Signal, kill_process};

use super::trial::last_words;
use crate::process::exit::usage;

/// What parallel calls a machine. Each test that it passes gives it a new one: parallel would never give
/// it a shard again that failed under the old.
pub type Alias = u64;

const SSH: &str = r#"[ -n "$PARALLEL_SEQ" ] || exit 0
mkfifo $$.in $$.out || exit
echo "$1 $PARALLEL_SEQ $$"
exec 2> $$.err < $$.in > $$.out
cd "$QUEENS_HOME" && read -r answer && eval "$answer"
"#;

/// The engine ends with its input, and so with the organiser, even if that is killed.
const ENGINE: &str = r#"parallel --plain --will-cite --jobs 1 --retries 1000000000 --ungroup \
    --ssh 'sh ./ssh' --sshloginfile ./logins shard :::: ./shards < /dev/null &
exec > /dev/null
read -r _
kill $!
wait
rm -rf "$0"
"#;

/// A running GNU parallel.
pub struct Engine {
    folder: PathBuf,
    _lifeline: ChildStdin,
    messages: File,
    offers: Receiver<Offer>,
    has_offered: bool,
    /// What the login file says, and its date.
    aliases: Vec<Alias>,
    modified: SystemTime,
}

impl Engine {
    pub fn expect_installed() -> Result<()> {
        let version =
            Command::new("parallel").args(["--plain", "--version"]).stdin(Stdio::null()).output();
        match version {
            Ok(version) if version.stdout.starts_with(b"GNU parallel") => Ok(()),
            _ => Err(usage(
                "spread needs GNU parallel on this machine: install the package `parallel`",
            )),
        }
    }

    /// There must be an alias: without one, parallel would run the jobs here.
    pub fn start(shards: Vec<Shard>, aliases: &[Alias]) -> io::Result<Self> {
        let folder = std::path::absolute(
            tempfile::Builder::new().prefix("queens-spread-").tempdir()?.keep(),
        )?;
        let modified = SystemTime::now();
        fs::write(folder.join("ssh"), SSH)?;
        fs::write(
            folder.join("shards"),
            shards.iter().map(|shard| format!("{shard}\n")).collect::<String>(),
        )?;
        write_logins(&folder, aliases, modified)?;
        let messages = tempfile::tempfile()?;
        let mut child = Command::new("sh")
            .args(["-c", ENGINE])
            .arg(&folder)
            .current_dir(&folder)
            .env("QUEENS_HOME", std::env::current_dir()?)
            .env("PARALLEL_SHELL", "/bin/sh")
            .env_remove("PARALLEL_SEQ")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(messages.try_clone()?)
            // Ctrl-C is for the organiser, which then stops the machines in good order.
            .process_group(0)
            .spawn()?;
        let (lifeline, lines) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, offers) = mpsc::channel();
        let pipes = folder.clone();
        std::thread::Builder::new().spawn(move || {
            let lines = BufReader::new(lines).lines().map_while(Result::ok);
            for offer in lines.filter_map(|line| Offer::parse(&line, &shards, &pipes)) {
                let _ = sender.send(offer);
            }
            drop(sender);
            child.wait()
        })?;
        Ok(Self {
            folder,
            _lifeline: lifeline,
            messages,
            offers,
            has_offered: false,
            aliases: aliases.to_vec(),
            modified,
        })
    }

    /// Replaces the machines, of which there must be one. Parallel can miss a change just after its start,
    /// so it is told again while any machine is idle.
    pub fn use_machines(&mut self, aliases: &[Alias], is_any_idle: bool) {
        if aliases != self.aliases || is_any_idle {
            self.aliases = aliases.to_vec();
            // Parallel reads the file again when it has become more than a second younger.
            self.modified += Duration::from_secs(2);
            // A full or cleaned temporary folder must not end the shards that are running.
            let _ = write_logins(&self.folder, aliases, self.modified);
        }
    }

    /// Adds the new offers to a list, and tells whether more may come.
    pub fn collect_offers(&mut self, offers: &mut Vec<Offer>) -> Result<bool> {
        loop {
            match self.offers.try_recv() {
                Ok(offer) => offers.push(offer),
                Err(TryRecvError::Empty) => return Ok(true),
                Err(TryRecvError::Disconnected) if self.has_offered => return Ok(false),
                Err(TryRecvError::Disconnected) => {
                    bail!(
                        "GNU parallel has failed: {}",
                        last_words(&self.messages).unwrap_or_default()
                    )
                }
            }
            self.has_offered = true;
        }
    }
}

fn write_logins(folder: &Path, aliases: &[Alias], modified: SystemTime) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    aliases.iter().try_for_each(|alias| writeln!(draft, "1/machine{alias}"))?;
    draft.as_file().set_modified(modified)?;
    Ok(draft.persist(folder.join("logins")).map(drop)?)
}

/// A shard for a machine. The script that has made the offer waits for one answer.
#[derive(Clone)]
pub struct Offer {
    pub alias: Alias,
    pub shard: Shard,
    script: Pid,
    /// The script's pipes and its messages have this path, with different endings.
    files: PathBuf,
}

/// The three streams of the command with which an offer was answered.
pub struct Connection {
    pub input: File,
    pub output: File,
    pub messages: File,
}

impl Offer {
    fn parse(line: &str, shards: &[Shard], folder: &Path) -> Option<Self> {
        let [alias, number, script] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some(Self {
            alias: alias.strip_prefix("machine")?.parse().ok()?,
            shard: *shards.get(number.parse::<usize>().ok()?.checked_sub(1)?)?,
            script: Pid::from_raw(script.parse().ok()?)?,
            files: folder.join(script),
        })
    }

    /// Has the script run one line of shell commands. Parallel learns from its exit code whether the shard
    /// is done. This blocks for ever if the script has been killed.
    pub fn answer(&self, command: &str) -> io::Result<Connection> {
        let paths = ["in", "out", "err"].map(|ending| self.files.with_extension(ending));
        let mut input = File::options().write(true).open(&paths[0])?;
        let output = File::open(&paths[1])?;
        let messages = File::open(&paths[2])?;
        paths.iter().try_for_each(fs::remove_file)?;
        writeln!(input, "{command}")?;
        Ok(Connection { input, output, messages })
    }

    /// Tells parallel that the shard needs no work, or else that another machine must take it.
    pub fn decline(self, is_done: bool) -> io::Result<()> {
        // Parallel is slow to notice that a machine is gone, and would offer it shard after shard.
        let command = if is_done { "exit 0" } else { "sleep 1; exit 1" };
        std::thread::Builder::new().spawn(move || self.answer(command)).map(drop)
    }

    /// Ends the script, or the ssh that it has become.
    pub fn kill(&self) {
        let _ = kill_process(self.script, Signal::KILL);
    }
}
