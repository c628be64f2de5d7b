//! Making a machine ready, and testing it before it gets work.

use std::io::Write;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use queens::{CancelToken, Method};
use serde_json::Value;

use super::link::{self, Link, MARK};
use super::login::Login;
use super::programs::{Platform, Program, Programs};
use crate::terminal::human;

/// The first runs the vector kernel. The second has over a thousand units, so that all threads get some.
const COUNTS: [(usize, Method); 2] = [(18, Method::Checkerboard), (13, Method::Sparse)];

/// The test of one machine.
pub struct Trial<'a> {
    pub login: &'a Login,
    pub programs: &'a Programs,
    /// The options for its threads, its memory and its instruction set, as shell words.
    pub resources: &'a str,
    /// How long one step may take.
    pub patience: Duration,
    pub cancel: &'a CancelToken,
}

/// What is known of a machine that has passed.
pub struct Passed {
    pub platform: Platform,
    pub threads: u64,
    /// The shell words that start the program there.
    pub program: String,
}

impl Trial<'_> {
    pub fn run(&self) -> Result<Passed> {
        let uname = self.ask(&format!("echo {MARK} $(uname -sm)"), Arc::default())?.concat();
        let platform = Platform::parse(&uname).context("it does not say what system it has")?;
        let program = self.programs.get(&platform).with_context(|| {
            format!("there is no program for it: give one with --program {platform}=FILE")
        })?;
        self.install(program).context("cannot copy the program")?;

        // With the lowest priority, a desktop stays usable.
        let program = format!("nice -n 19 {}", program.path);
        let count = |(n, method)| {
            let command = format!(
                "{program} count {n} --method {method} --format json --quiet {}",
                self.resources
            );
            format!("found=$({command}) || exit; echo {MARK} \"$found\"; ")
        };
        let found = self.ask(&COUNTS.map(count).concat(), Arc::default()).map_err(|error| {
            let lacks_library = ["GLIBC", "shared librar"].iter().any(|it| error.to_string().contains(it));
            let advice = format!(". Build one that needs no library with scripts/build-static.sh, and give it with --program {platform}=FILE");
            anyhow!("its test count failed: {error}{}", if lacks_library { &advice } else { "" })
        })?;
        // A count fails by itself unless it matches the published one.
        let found: Vec<Value> =
            found.iter().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let matching = found.iter().filter(|count| count["check"] == "matches").count();
        ensure!(matching == COUNTS.len(), "its test counts gave no sound result");
        Ok(Passed { platform, threads: found[0]["threads"].as_u64().unwrap_or(1), program })
    }

    fn install(&self, Program { bytes, path, cksum }: &Program) -> Result<()> {
        let is_sound = |file: &str| format!("[ \"$(echo $(cksum < {file}))\" = '{cksum}' ]");
        let look = format!("if [ -x {path} ] && {}; then echo {MARK} there; fi", is_sound(path));
        if self.ask(&look, Arc::default())?.is_empty() {
            // Machines may share a home, so each writes a draft of its own.
            let copy = format!(
                r#"mkdir -p "$(dirname {path})" && draft=$(mktemp {path}.XXXXXX) || exit; trap 'rm -f "$draft"' EXIT; cat > "$draft" || exit; {} || {{ echo it arrived damaged >&2; exit 1; }}; chmod 755 "$draft" && mv -f "$draft" {path}"#,
                is_sound(r#""$draft""#)
            );
            self.ask(&copy, Arc::clone(bytes))?;
        }
        Ok(())
    }

    /// Runs a script on the machine, and returns what that has printed after each [`MARK`].
    fn ask(&self, script: &str, input: Arc<[u8]>) -> Result<Vec<String>> {
        let (mut link, mut to_machine, from_machine) = Link::open(self.login, script)?;
        let (sender, answers) = mpsc::channel();
        let answer = |line: String| Some(line.split_once(MARK)?.1.trim().to_owned());
        thread::Builder::new().spawn(move || to_machine.write_all(&input))?;
        thread::Builder::new()
            .spawn(move || sender.send(link::lines(from_machine).filter_map(answer).collect()))?;
        let started = Instant::now();
        let status =
            link.wait(|| started.elapsed() > self.patience || self.cancel.is_cancelled())?;
        match (status, link.close()) {
            (Some(status), _) if status.success() => Ok(answers.recv_timeout(self.patience)?),
            (Some(status), words) => {
                bail!(words.map_or(status.to_string(), |it| self.login.discreet(&it)))
            }
            (None, _) => {
                bail!("it did not answer within {}", human::time(self.patience.as_secs_f64()))
            }
        }
    }
}
