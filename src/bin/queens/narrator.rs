//! Telling the user about a run: what it is, a warning if it will be long, and its progress.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use queens::{Counter, Progress, Start};

use crate::bench::measure::MachineFacts;
use crate::keeping::IsLong;
use crate::process::signals::Stopper;
use crate::terminal::{Console, ProgressDisplay, human};

/// A run that takes about an hour or more says so. The forecast is rough, and a needless warning
/// does less harm than a missing one.
const LONG: Duration = Duration::from_secs(42 * 60);

/// Follows one run. The progress bar goes when this is dropped.
pub struct Narrator<'a> {
    console: Console,
    /// The folder that a count resumes from.
    folder: Option<&'a Path>,
    is_long: IsLong<'a>,
    run: Mutex<Option<Run>>,
}

/// What is known of a run once it has started.
struct Run {
    display: ProgressDisplay,
    /// The time of one of its longest units, as a share of its whole wall time.
    longest_unit_share: f64,
    forecast: Option<f64>,
    progress: Option<Progress>,
}

impl<'a> Narrator<'a> {
    pub fn new(console: Console, folder: Option<&'a Path>, is_long: IsLong<'a>) -> Self {
        Self { console, folder, is_long, run: Mutex::new(None) }
    }

    /// Has `counter` report here.
    pub fn follow<'c>(&'c self, counter: Counter<'c>) -> Counter<'c> {
        let on_progress = |now: Progress| {
            if let Some(run) = &mut *self.run() {
                run.display.update(now.fraction);
                run.progress = Some(now);
            }
        };
        let counter = counter.on_start(|start| self.announce(start)).on_progress(on_progress);
        counter.on_warning(|warning| self.console.warn(warning))
    }

    /// Follows `work` to its end, and warns if it ran out of time with nothing to show.
    pub fn tell<T>(
        self,
        counter: Counter,
        stopper: &Stopper,
        work: impl FnOnce(&Counter) -> Result<T, queens::Error>,
    ) -> Result<T, queens::Error> {
        let outcome = work(&self.follow(counter));
        if let Some(run) = &*self.run() {
            let has_progress = run.progress.is_some_and(|progress| progress.units_finished > 0);
            stopper.has_progress.set(has_progress);
            if outcome.is_err() && stopper.is_out_of_time() && !has_progress {
                self.warn_that_nothing_finished(run);
            }
        }
        outcome
    }

    fn warn_that_nothing_finished(&self, run: &Run) {
        let by_pace = run.progress.map(|now| now.elapsed.as_secs_f64() / now.fraction);
        let longest = run.forecast.or(by_pace).map(|whole| whole * run.longest_unit_share);
        let longest = longest.filter(|it| it.is_finite()).map(|it| human::hedged("roughly", it));
        let estimate = longest.map_or(String::new(), |time| format!(": the longest take {time}"));
        self.console.warn(format_args!("no unit was finished in the time allowed{estimate}"));
    }

    fn run(&self) -> MutexGuard<'_, Option<Run>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self, start: &Start) {
        if self.is_long.is_some_and(|is_long| is_long(start)) {
            return;
        }
        let (console, threads) = (self.console, human::plural(start.threads, "thread"));
        if let Some(folder) = self.folder.filter(|_| start.done_before > 0.0) {
            let done = human::percent_done(start.done_before);
            console.note(format_args!("Resuming from {} at {done}.", folder.display()));
        }
        warn_if_memory_is_short(start, console);
        if console.is_verbose() {
            self.describe(start, &threads);
        }
        let is_short = self.is_long.is_some();
        let forecast = if console.is_quiet() || is_short { None } else { start.forecast(LONG) };
        if let Some(time) = forecast.map(|seconds| human::hedged("roughly", seconds)) {
            console.note(format_args!("This will take {time} on {threads}."));
        }
        let label = format!("n = {}", start.subject.n());
        *self.run() = Some(Run {
            display: ProgressDisplay::new(console, label, start.done_before, forecast),
            longest_unit_share: (start.longest_unit_share() * start.threads as f64).min(1.0),
            forecast,
            progress: None,
        });
    }

    fn describe(&self, Start { subject, simd, units, .. }: &Start, threads: &str) {
        let (n, method, units) = (subject.n(), subject.method(), human::plural(*units, "unit"));
        self.console.detail(format_args!("n = {n}: {method} on {simd}, {units}, {threads}"));
        let MachineFacts { usable_cores, logical_cores, .. } = MachineFacts::read();
        if let Some(all) = logical_cores.filter(|&all| usable_cores < all) {
            let note =
                format!("This process is bound to {usable_cores} of the machine's {all} CPUs.");
            self.console.detail(note);
        }
    }
}

pub fn warn_if_memory_is_short(start: &Start, console: Console) {
    let (threads, wanted) = (human::plural(start.threads, "thread"), start.threads_wanted);
    if start.threads < wanted {
        let each = human::bytes(start.memory_bytes_per_thread);
        console
            .warn(format!("memory is short: using {threads} instead of {wanted}, at {each} each"));
    }
}
