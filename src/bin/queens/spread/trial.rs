//! Making a machine ready, and testing it before it gets work.

use std::io::Write;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use queens::Method;
use serde_json::Value;

use super::link::{self, Link, MARK};
use super::machine::Machine;
use super::programs::{Platform, Program};
use crate::terminal::human;

/// The first runs the vector kernel. The second has over a thousand units, so that all threads get some.
const COUNTS: [(usize, Method); 2] = [(18, Method::Checkerboard), (13, Method::Sparse)];

impl Machine<'_> {
    /// Returns the shell words that start the program there, if it passes.
    pub(super) fn test(&self) -> Result<String> {
        let uname = self.ask(&format!("echo {MARK} $(uname -sm)"), Arc::default())?.concat();
        let platform = Platform::parse(&uname).context("it does not say what system it has")?;
        let program = self.site.programs.get(&platform).with_context(|| {
            format!("there is no program for it: give one with --program {platform}=FILE")
        })?;
        self.install(program).context("cannot copy the program")?;

        // With the lowest priority, a desktop stays usable.
        let program = format!("nice -n 19 {}", program.path);
        let options = format!("--format json --quiet {}", self.resources());
        let count = |(n, method)| {
            let command = format!("{program} count {n} --method {method} {options}");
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
        let (name, threads) = (&self.name, found[0]["threads"].as_u64().unwrap_or(1));
        let threads = human::plural(threads, "thread");
        let news = format!("{name} ({platform}) has passed its test, and counts on {threads}.");
        self.site.console.note(news);
        Ok(program)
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
        let (mut link, mut to_machine, from_machine) = Link::open(&self.login, script)?;
        let (sender, answers) = mpsc::channel();
        let answer = |line: String| Some(line.split_once(MARK)?.1.trim().to_owned());
        thread::Builder::new().spawn(move || to_machine.write_all(&input))?;
        thread::Builder::new()
            .spawn(move || sender.send(link::lines(from_machine).filter_map(answer).collect()))?;
        let (started, patience) = (Instant::now(), self.site.patience);
        let status = link.wait(|| started.elapsed() > patience || self.stop.is_cancelled())?;
        match (status, link.close().map(|words| self.login.discreet(&words))) {
            (Some(status), _) if status.success() => Ok(answers.recv_timeout(patience)?),
            (Some(status), words) => bail!(words.unwrap_or(status.to_string())),
            (None, _) => bail!("it did not answer within {}", human::time(patience.as_secs_f64())),
        }
    }
}
