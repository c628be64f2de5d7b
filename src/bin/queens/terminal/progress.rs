//! Showing progress: a bar on a terminal, and a plain line now and then anywhere else.

use std::io::IsTerminal;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{Console, human};

const BAR_AFTER: Duration = Duration::from_secs(1);
const LINE_EVERY: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 1000;

/// Shows the progress of one piece of work, and clears up when it is dropped.
pub struct ProgressDisplay {
    console: Console,
    label: String,
    started: Instant,
    /// The share that earlier runs have done.
    done_before: f64,
    /// The seconds that this run is expected to take.
    forecast: Option<f64>,
    /// The bar, once it shows. There is none if stderr is no terminal.
    bar: Option<OnceLock<ProgressBar>>,
    next_line: Mutex<Duration>,
}

impl ProgressDisplay {
    pub fn new(console: Console, label: String) -> Self {
        let can_draw = std::io::stderr().is_terminal() && !ProgressDrawTarget::stderr().is_hidden();
        let (bar, next_line) = (can_draw.then(OnceLock::new), Mutex::new(LINE_EVERY));
        Self {
            console,
            label,
            started: Instant::now(),
            done_before: 0.0,
            forecast: None,
            bar,
            next_line,
        }
    }

    /// For a run that takes over when `share` of the work is done.
    pub fn resuming_at(mut self, share: f64) -> Self {
        self.done_before = share;
        self
    }

    /// For a long run, which shows progress from the start. Until it has a pace of its own, its time
    /// left comes from the forecast.
    pub fn expecting(mut self, seconds: Option<f64>) -> Self {
        self.forecast = seconds;
        if seconds.is_some() {
            self.next_line = Mutex::new(Duration::ZERO);
        }
        self
    }

    /// Reports that `fraction` of this run is done.
    pub fn update(&self, fraction: f64) {
        let elapsed = self.started.elapsed();
        if self.console.is_quiet() || (elapsed < BAR_AFTER && self.forecast.is_none()) {
            return;
        }
        let done = self.done_before + (1.0 - self.done_before) * fraction;
        let left = seconds_left(elapsed.as_secs_f64(), fraction, self.forecast);
        let left = left
            .map_or(String::new(), |left| format!(", about {} left", human::time(left.max(1.0))));
        let message = format!("{}{left}", human::percent_done(done));
        if let Some(bar) = &self.bar {
            let bar = bar.get_or_init(|| self.new_bar());
            bar.set_message(message);
            bar.set_position((done * BAR_STEPS as f64) as u64);
        } else if let Some(mut due) = self.next_line.lock().ok().filter(|due| elapsed >= **due) {
            *due = elapsed + LINE_EVERY;
            self.console.note(format_args!("{}: {message}", self.label));
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg:36}")
            .expect("the template is valid");
        ProgressBar::new(BAR_STEPS).with_style(style).with_prefix(self.label.clone())
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.as_ref().and_then(OnceLock::get) {
            bar.finish_and_clear();
        }
    }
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
    fn the_time_left_moves_from_the_forecast_to_the_real_pace() {
        assert_eq!(seconds_left(5.0, 0.0, None), None);
        assert_eq!(seconds_left(10.0, 0.25, None), Some(30.0));
        assert_eq!(seconds_left(0.0, 0.0, Some(7680.0)), Some(7680.0));
        assert!(
            (seconds_left(50_000.0, 0.5, Some(50_000.0)).unwrap() / 50_000.0 - 1.0).abs() < 0.01
        );
    }
}
