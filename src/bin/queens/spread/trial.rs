//! Making a machine ready, and testing it before it gets work.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use queens::{CancelToken, Method};

use super::hosts::Login;
use super::programs::{Platform, Program, Programs};
use crate::terminal::{human, shell};

/// The first runs the vector kernel. The second has over a thousand units, so that all threads get some.
const COUNTS: [(usize, Method); 2] = [(18, Method::Checkerboard), (13, Method::Sparse)];

/// Marks our own lines among those of a login script.
const MARK: &str = "queens-says:";

/// What the tests of all machines have in common.
pub struct Trial {
    programs: Programs,
    /// See [`Order::resources`](super::Order::resources).
    resources: String,
    /// The results of [`COUNTS`] on this machine, where they were compared with the published ones.
    expected: Vec<String>,
    /// How long one step may take.
    patience: Duration,
    cancel: CancelToken,
}

/// What is known of a machine that has passed.
pub struct Passed {
    pub platform: Platform,
    /// See [`Program::path`].
    pub program: String,
}

impl Trial {
    pub fn new(
        programs: Programs,
        resources: &str,
        patience: Duration,
        cancel: CancelToken,
    ) -> Result<Self> {
        let count = |(n, _): (usize, Method)| Ok(queens::count(n)?.to_string());
        let expected = COUNTS.into_iter().map(count).collect::<Result<_>>()?;
        Ok(Self { programs, resources: resources.into(), expected, patience, cancel })
    }

    pub fn run(&self, login: &Login) -> Result<Passed> {
        let uname = self.ask(login, &format!("echo {MARK} $(uname -sm)"), b"")?.concat();
        let platform = Platform::parse(&uname).context("it does not say what system it has")?;
        let program = self.programs.get(&platform).with_context(|| {
            format!("there is no program for it: give one with --program {platform}=FILE")
        })?;
        self.install(login, program).context("cannot copy the program")?;

        let Program { path, .. } = program;
        let count = |(n, method)| {
            let command = format!("{path} count {n} --method {method} --quiet {}", self.resources);
            format!("found=$({command}) || exit; echo {MARK} $found; ")
        };
        let found =
            self.ask(login, &COUNTS.map(count).concat(), b"").context("its test count failed")?;
        ensure!(
            found == self.expected,
            "its test counts gave {found:?}, and not {:?}",
            self.expected
        );
        Ok(Passed { platform, program: path.clone() })
    }

    fn install(&self, login: &Login, Program { bytes, path }: &Program) -> Result<()> {
        let has_size = |file: &str| format!("[ $(wc -c < {file}) -eq {} ]", bytes.len());
        let look = format!("if [ -x {path} ] && {}; then echo {MARK} there; fi", has_size(path));
        if self.ask(login, &look, b"")?.is_empty() {
            // Machines may share a home, so each writes a draft of its own.
            let copy = format!(
                r#"mkdir -p "$(dirname {path})" && draft=$(mktemp {path}.XXXXXX) || exit; cat > "$draft" && {} && chmod 755 "$draft" && mv -f "$draft" {path} && exit; rm -f "$draft"; exit 1"#,
                has_size(r#""$draft""#)
            );
            self.ask(login, &copy, bytes)?;
        }
        Ok(())
    }

    /// Runs a script on the machine, and returns what that has printed after each [`MARK`].
    fn ask(&self, login: &Login, script: &str, input: &[u8]) -> Result<Vec<String>> {
        // With files in place of pipes, nothing can block but the wait, which has a limit.
        let [mut stdin, stdout, stderr] =
            [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut child = Command::new("sh")
            .args(["-c", &login.running(&format!("sh -c {}", shell::quoted(script)))])
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .process_group(0)
            .spawn()?;
        let started = Instant::now();
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if started.elapsed() > self.patience || self.cancel.is_cancelled() => {
                    child.kill().and_then(|()| child.wait())?;
                    bail!("it did not answer within {}", human::time(self.patience.as_secs_f64()));
                }
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        };
        if !status.success() {
            bail!(
                last_words(&stderr).or_else(|| last_words(&stdout)).unwrap_or(status.to_string())
            );
        }
        let answer = |line: &str| Some(line.split_once(MARK)?.1.trim().to_owned());
        Ok(end_of(&stdout).lines().filter_map(answer).collect())
    }
}

/// The last few lines of a program's messages, as one. They have the cause if it has failed.
pub fn last_words(messages: &File) -> Option<String> {
    let text = end_of(messages);
    let is_message = |line: &&str| !line.is_empty() && !line.contains(MARK);
    let lines: Vec<&str> = text.lines().map(str::trim).filter(is_message).collect();
    Some(lines[lines.len().saturating_sub(3)..].join(" / ")).filter(|words| !words.is_empty())
}

fn end_of(mut file: &File) -> String {
    const LENGTH: i64 = 2048;
    let mut bytes = Vec::new();
    // Messages that cannot be read are just missing from the report.
    let _ = file.seek(SeekFrom::End(-LENGTH)).or_else(|_| file.seek(SeekFrom::Start(0)));
    let _ = file.read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
