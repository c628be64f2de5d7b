//! One ssh, with a script at its far end. It needs no file, and nothing of it outlives the organiser.

use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::login::Login;

/// Marks our own lines among those of a login script.
pub const MARK: &str = "queens-says:";

pub const TICK: Duration = Duration::from_millis(20);

/// The lines that are kept of a stream, and the bytes of each.
const LAST_LINES: usize = 3;
const LONGEST_LINE: u64 = 1000;

pub struct Link {
    ssh: Child,
    /// It kills its process group, which has the ssh and all that this has started, when its input ends. That
    /// happens even if the organiser is killed. And a Ctrl-C reaches only the organiser, which then stops
    /// the machines in good order.
    reaper: Child,
    messages: Receiver<Vec<String>>,
}

impl Link {
    pub fn open(login: &Login, script: &str) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let mut reaper = Command::new("sh");
        reaper.args(["-c", "read _; kill -9 0"]).stdin(Stdio::piped()).process_group(0);
        let mut reaper = reaper.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        // The marks end whatever a banner or a login script has printed.
        let mut ssh = login.running(&format!("echo; echo {MARK} >&2; {script}"));
        ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut ssh =
            ssh.process_group(reaper.id() as i32).spawn().inspect_err(|_| drop(reaper.wait()))?;
        let streams = (ssh.stdin.take(), ssh.stdout.take(), ssh.stderr.take());
        let (Some(input), Some(output), Some(errors)) = streams else {
            unreachable!("all are piped")
        };
        let (sender, messages) = mpsc::channel();
        let link = Self { ssh, reaper, messages };
        thread::Builder::new().spawn(move || sender.send(last_lines(errors)))?;
        Ok((link, input, output))
    }

    /// Waits for the end, unless it should `give_up` first.
    pub fn wait(&mut self, give_up: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
        loop {
            match self.ssh.try_wait()? {
                None if !give_up() => thread::sleep(TICK),
                status => return Ok(status),
            }
        }
    }

    /// Ends it, and returns the last few messages as one. They have the cause if it has failed.
    pub fn close(&mut self) -> Option<String> {
        // Waiting closes the reaper's input.
        let _ = (self.reaper.wait(), self.ssh.kill(), self.ssh.wait());
        let lines = self.messages.recv_timeout(Duration::from_secs(1)).ok()?;
        Some(lines.join(" / ")).filter(|words| !words.is_empty())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.close();
    }
}

/// The lines of a stream, with long ones cut up.
pub fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let (mut bytes, mut line) = (Vec::new(), (&mut stream).take(LONGEST_LINE));
        line.read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    })
}

fn last_lines(messages: impl Read) -> Vec<String> {
    lines(messages).filter(|line| !line.is_empty()).fold(Vec::new(), |mut last, line| {
        last.push(line);
        let is_start = last.last().is_some_and(|line| line.ends_with(MARK));
        last.split_off(if is_start { last.len() } else { last.len().saturating_sub(LAST_LINES) })
    })
}
