//! The program, end to end.

mod bench;
mod boards;
mod count;
mod help;
mod keeping;
mod long;
mod manual;
mod map;
mod memory;
mod outputs;
#[cfg(target_os = "linux")]
mod shells;
mod solve;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder to run the program in, and one for its state.
struct Shell(TempDir, TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The names in one of its folders, sorted.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, with arguments that are separated by spaces.
    fn command(&self, line: &str) -> Command {
        self.prepared(Command::new(env!("CARGO_BIN_EXE_queens")), line.split_whitespace())
    }

    /// A shell script, in which `$0` is the program.
    #[cfg(unix)]
    fn script(&self, script: &str) -> Assert {
        self.prepared(Command::new("sh"), ["-c", script, env!("CARGO_BIN_EXE_queens")]).assert()
    }

    fn prepared<'a>(
        &self,
        mut command: Command,
        words: impl IntoIterator<Item = &'a str>,
    ) -> Command {
        command.args(words).current_dir(&self.0).env("XDG_STATE_HOME", self.1.path());
        command.env("LOCALAPPDATA", self.1.path());
        #[cfg(target_os = "macos")]
        command.env("HOME", self.1.path());
        let launchers =
            ["SLURM_STEP_ID", "SLURM_ARRAY_TASK_ID", "PMI_RANK", "OMPI_COMM_WORLD_RANK"];
        for name in launchers.into_iter().chain(["RAYON_NUM_THREADS"]) {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, line: &str) -> Assert {
        self.command(line).assert()
    }

    fn start(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The stdout of a run that must succeed.
    fn output(&self, line: &str) -> String {
        self.run(line).success().out()
    }
}

/// Reading a finished run.
trait Finished: Sized {
    fn out(&self) -> String;

    fn err(&self) -> String;

    /// Asserts that stderr has all these words.
    fn says(self, words: &[&str]) -> Self;

    fn json(&self) -> Value {
        serde_json::from_str(&self.out()).unwrap()
    }
}

impl Finished for Assert {
    fn out(&self) -> String {
        String::from_utf8(self.get_output().stdout.clone()).unwrap()
    }

    fn err(&self) -> String {
        String::from_utf8_lossy(&self.get_output().stderr).into()
    }

    #[track_caller]
    fn says(self, words: &[&str]) -> Self {
        let stderr = self.err();
        assert!(
            words.iter().all(|word| stderr.contains(word)),
            "{words:?} are not all in:\n{stderr}"
        );
        self
    }
}

/// Waits for something that a running program will do.
fn wait_until(mut done: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// Sends a signal, and waits for the end.
#[cfg(target_os = "linux")]
fn signal(child: Child, name: &str) -> Assert {
    send(&child, name);
    child.wait_with_output().unwrap().assert()
}

/// Sends a signal once the program has set up its handlers.
#[cfg(target_os = "linux")]
fn send(child: &Child, name: &str) {
    const SIGTERM_BIT: u64 = 1 << 14;
    wait_until(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & SIGTERM_BIT != 0
    });
    Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).assert().success();
}

/// A file or folder in `tests/data`.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}
