//! Showing progress: a bar on a terminal, and a plain line now and then anywhere else.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use console::Term;

use super::{Console, human};

const BAR_AFTER: Duration = Duration::from_secs(1);
const LINE_EVERY: Duration = Duration::from_secs(60);
const MESSAGE_WIDTH: usize = 36;

/// Columns that the bar leaves free, so that an echoed `^C` stays on its line.
const MARGIN: usize = 6;

static BAR_SHOWS: AtomicBool = AtomicBool::new(false);

/// Shows the progress of one piece of work, and clears up when it is dropped.
pub struct ProgressDisplay {
    console: Console,
    label: String,
    started: Instant,
    done_before: f64,
    forecast: Option<f64>,
    next_line: Mutex<Duration>,
}

impl ProgressDisplay {
    /// For a run that takes over when the share `done_before` of the work is done. A long one has a `forecast`
    /// of its seconds, and shows progress from the start. Until it has a pace of its own, its time left comes from that.
    pub fn new(console: Console, label: String, done_before: f64, forecast: Option<f64>) -> Self {
        let next_line = Mutex::new(if forecast.is_some() { Duration::ZERO } else { LINE_EVERY });
        Self { console, label, started: Instant::now(), done_before, forecast, next_line }
    }

    /// Reports that `fraction` of this run is done.
    pub fn update(&self, fraction: f64) {
        let elapsed = self.started.elapsed();
        if self.console.is_quiet() || (elapsed < BAR_AFTER && self.forecast.is_none()) {
            return;
        }
        let done = self.done_before + (1.0 - self.done_before) * fraction;
        let left = seconds_left(elapsed.as_secs_f64(), fraction, self.forecast);
        let left = left.map(|left| format!(", {} left", human::hedged("about", left.max(1.0))));
        let message = human::percent_done(done) + &left.unwrap_or_default();
        if let Some(terminal) = terminal() {
            let line = bar(&self.label, done, &message, terminal.size().1.into());
            let _ = terminal.write_str(&format!("\r{line}"));
            BAR_SHOWS.store(true, Ordering::Relaxed);
        } else if let Some(mut due) = self.next_line.lock().ok().filter(|due| elapsed >= **due) {
            *due = elapsed + LINE_EVERY;
            self.console.note(format_args!("{}: {message}", self.label));
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        make_room();
    }
}

/// Stderr, if a line on it can be drawn again.
fn terminal() -> Option<Term> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    Some(Term::stderr()).filter(|terminal| terminal.is_term() && !is_dumb)
}

/// Wipes the cursor's line on a terminal.
pub fn clear_line() {
    let _ = terminal().map(|terminal| terminal.clear_line());
}

/// Takes the bar away until its next update.
pub(super) fn make_room() {
    if BAR_SHOWS.swap(false, Ordering::Relaxed) {
        clear_line();
    }
}

fn bar(label: &str, done: f64, message: &str, columns: usize) -> String {
    let room = columns.saturating_sub(MARGIN);
    let width = room.saturating_sub(label.len() + MESSAGE_WIDTH + 2);
    let filled = "█".repeat((done.min(1.0) * width as f64) as usize);
    format!("{label} {filled:░<width$} {message:MESSAGE_WIDTH$}").chars().take(room).collect()
}

/// A forecast weighs as much as this many seconds of the run itself.
const FORECAST_WEIGHT: f64 = 120.0;

fn seconds_left(elapsed: f64, fraction: f64, forecast: Option<f64>) -> Option<f64> {
    let (time, done) =
        forecast.map_or((0.0, 0.0), |whole| (FORECAST_WEIGHT, FORECAST_WEIGHT / whole));
    Some((1.0 - fraction) * (elapsed + time) / (fraction + done)).filter(|left| left.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_leaves_room_on_any_terminal() {
        assert_eq!(bar("n = 9", 0.5, "50%", 53).trim_end(), "n = 9 ██░░ 50%");
        for columns in 0..100usize {
            let width = bar("n = 20", 1.5, "x", columns).chars().count();
            assert_eq!(width, columns.saturating_sub(MARGIN));
        }
    }

    #[test]
    fn the_time_left_moves_from_the_forecast_to_the_real_pace() {
        assert_eq!(seconds_left(5.0, 0.0, None), None);
        assert_eq!(seconds_left(10.0, 0.25, None), Some(30.0));
        assert_eq!(seconds_left(0.0, 0.0, Some(7680.0)), Some(7680.0));
        let halfway = seconds_left(50_000.0, 0.5, Some(50_000.0)).unwrap();
        assert!((halfway / 50_000.0 - 1.0).abs() < 0.01);
    }
}
