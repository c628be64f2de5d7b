//! Several benchmarks of one workload, side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::scaling::{Mode, Ratio, Report, median};

use super::{Page, summary};
use crate::terminal::{Table, human};

/// At least two benchmarks. The first is the baseline.
pub struct Comparison(pub Vec<Entrant>);

pub struct Entrant {
    /// A, B, C, ...
    pub letter: String,
    /// Its label, or else its file.
    pub name: String,
    pub report: Report,
    /// The times by number of threads, or by CPU.
    pub times: BTreeMap<usize, Vec<f64>>,
}

impl Entrant {
    pub fn score(&self, times: &[f64]) -> f64 {
        self.report.work / median(times)
    }

    fn at_its_best(&self) -> String {
        match (self.report.mode, self.best().0) {
            (Mode::PerCore, cpu) => format!("{} on CPU {cpu}", self.letter),
            (_, threads) => format!("{} on {}", self.letter, human::plural(threads, "thread")),
        }
    }

    /// The step with the best score.
    fn best(&self) -> (usize, &[f64]) {
        let best = self.times.iter().min_by(|a, b| median(a.1).total_cmp(&median(b.1)));
        best.map(|(&step, times)| (step, &times[..])).expect("a report that was read has results")
    }
}

impl Comparison {
    pub fn new<'a>(files: impl Iterator<Item = (&'a Path, Report)>) -> Self {
        let entrant = |(at, (path, report)): (usize, (&Path, Report))| {
            let mut times = BTreeMap::<_, Vec<f64>>::new();
            for row in &report.results {
                times
                    .entry(row.cpu.filter(|_| report.mode == Mode::PerCore).unwrap_or(row.threads))
                    .or_default()
                    .extend(&row.times);
            }
            let letter = ('A'..='Z').nth(at).map_or_else(|| (at + 1).to_string(), String::from);
            let name = report.label.clone().unwrap_or_else(|| path.display().to_string());
            Entrant { letter, name, report, times }
        };
        Self(files.enumerate().map(entrant).collect())
    }

    /// What the steps are numbers of.
    pub fn step_name(&self) -> &'static str {
        if self.0[0].report.mode == Mode::PerCore { "CPU" } else { "threads" }
    }

    fn table(&self) -> Table {
        let (baseline, others) = (&self.0[0], &self.0[1..]);
        let mut header = vec![self.step_name().into(), baseline.letter.clone()];
        for Entrant { letter, .. } in others {
            header.extend([
                letter.clone(),
                format!("{letter}/{}", baseline.letter),
                "interval".into(),
                "verdict".into(),
            ]);
        }
        let row = |step: &usize| {
            let score = |entrant: &Entrant| {
                entrant
                    .times
                    .get(step)
                    .map_or("-".into(), |times| summary::score(entrant.score(times)))
            };
            let mut cells = vec![step.to_string(), score(baseline)];
            for other in others {
                let ratio = baseline
                    .times
                    .get(step)
                    .zip(other.times.get(step))
                    .map(|(base, own)| Ratio::of(base, own));
                cells.push(score(other));
                cells.extend(ratio.map(ratio_cells).unwrap_or_default());
            }
            cells
        };
        let steps: BTreeSet<usize> =
            self.0.iter().flat_map(|entrant| entrant.times.keys().copied()).collect();
        Table { header, rows: steps.iter().map(row).collect() }
    }
}

fn ratio_cells(ratio: Ratio) -> [String; 3] {
    let verdict = match ratio.exceeds_noise() {
        Some(true) if ratio.value > 1.0 => "faster",
        Some(true) => "slower",
        Some(false) => "within noise",
        None => "too few runs",
    };
    let interval =
        ratio.interval.map_or(String::new(), |[low, high]| format!("{low:.2}-{high:.2}"));
    [format!("{:.2}", ratio.value), interval, verdict.into()]
}

impl From<&Comparison> for Page {
    fn from(comparison: &Comparison) -> Self {
        let (baseline, entrants) = (&comparison.0[0], comparison.0.iter());
        let describe = |Entrant { letter, name, report, .. }: &Entrant| {
            let machine = &report.machine;
            let parts = [
                machine.cpu.clone(),
                Some(summary::cores(machine)),
                Some(report.simd.clone()),
                report.pinned.then(|| "pinned".into()),
                Some(summary::program(machine)),
            ];
            (
                letter.clone(),
                format!("{name}: {}", parts.into_iter().flatten().collect::<Vec<_>>().join("; ")),
            )
        };
        let conclude = |other: &Entrant| {
            let ratio = Ratio::of(baseline.best().1, other.best().1);
            let [own, base] = [other, baseline].map(Entrant::at_its_best);
            format!(
                "At their best, {own} is {:.2} times as fast as {base}, {}.",
                ratio.value,
                summary::noise_verdict(ratio)
            )
        };
        let caveats = |Entrant { letter, report, .. }: &Entrant| {
            let cut_short = (!report.complete).then(|| "the benchmark was cut short".to_owned());
            report
                .warnings
                .iter()
                .cloned()
                .chain(cut_short)
                .map(|warning| format!("Note on {letter}: {warning}."))
                .collect::<Vec<_>>()
        };
        let workload = ("workload".into(), summary::workload(&baseline.report));
        Self {
            facts: [workload].into_iter().chain(entrants.clone().map(describe)).collect(),
            table: comparison.table(),
            sentences: entrants
                .clone()
                .skip(1)
                .map(conclude)
                .chain(entrants.flat_map(caveats))
                .collect(),
            warnings: Vec::new(),
        }
    }
}
