//! Several benchmarks of one workload, side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::scaling::{Mode, Ratio, Report, median};

use super::page::Page;
use super::{summary, verdict};
use crate::terminal::{Table, human, printable};

/// At least two benchmarks. The first is the baseline.
pub struct Comparison(pub Vec<Entrant>);

pub struct Entrant {
    /// A, B, C, ...
    pub letter: String,
    /// Its label, or else its file.
    pub name: String,
    pub report: Report,
    /// The times for one count of all that ran at once, by number of threads, or by CPU.
    pub times: BTreeMap<usize, Vec<f64>>,
}

/// How good an entrant is.
pub struct Standing<'a> {
    pub entrant: &'a Entrant,
    pub best: f64,
    /// The threads behind the best score.
    pub threads: usize,
    pub one_thread: Option<f64>,
}

impl Standing<'_> {
    /// At the best score.
    pub fn efficiency(&self) -> Option<f64> {
        Some(self.best / self.one_thread? / self.threads as f64)
    }
}

/// The characters of a name that the ranking has room for.
const NAME_WIDTH: usize = 28;

impl Entrant {
    /// Its letter, and as much of its name as a table or a plot has room for.
    pub fn short_name(&self) -> String {
        let name = format!("{}: {}", self.letter, printable(&self.name));
        match name.char_indices().nth(NAME_WIDTH) {
            Some(_) => name.chars().take(NAME_WIDTH - 1).chain(['…']).collect(),
            None => name,
        }
    }

    fn standing(&self) -> Standing<'_> {
        let (step, times) = self.best();
        let (best, is_per_core) = (self.score(times), self.report.mode == Mode::PerCore);
        let one_thread = if is_per_core {
            Some(best)
        } else {
            self.times.get(&1).map(|times| self.score(times))
        };
        Standing { entrant: self, best, threads: if is_per_core { 1 } else { step }, one_thread }
    }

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
                    .extend(row.times.iter().map(|time| time / report.mode.copies(row.threads)));
            }
            let letter = ('A'..='Z').nth(at).map_or_else(|| (at + 1).to_string(), String::from);
            let name = report
                .label
                .clone()
                .unwrap_or_else(|| crate::terminal::printable(&path.to_string_lossy()));
            Entrant { letter, name, report, times }
        };
        Self(files.enumerate().map(entrant).collect())
    }

    /// What the steps are numbers of.
    fn step_name(&self) -> &'static str {
        if self.0[0].report.mode == Mode::PerCore { "CPU" } else { "threads" }
    }

    /// The entrants, the best first.
    pub fn ranking(&self) -> Vec<Standing<'_>> {
        let mut ranking: Vec<Standing> = self.0.iter().map(Entrant::standing).collect();
        ranking.sort_by(|a, b| b.best.total_cmp(&a.best));
        ranking
    }

    fn ranking_table(&self) -> Table {
        let row = |standing: &Standing| {
            vec![
                standing.entrant.short_name(),
                summary::score(standing.best),
                standing.threads.to_string(),
                standing.one_thread.map_or("-".into(), summary::score),
                standing.efficiency().map_or("-".into(), summary::percent),
            ]
        };
        let header = ["machine", "best score", "threads", "one thread", "efficiency"];
        Table {
            header: header.map(String::from).into(),
            rows: self.ranking().iter().map(row).collect(),
        }
    }

    /// One entrant beside the baseline, step by step.
    fn step_table(&self, other: &Entrant) -> Table {
        let pair @ [baseline, _] = [&self.0[0], other];
        let ratio = format!("{}/{}", other.letter, baseline.letter);
        let header =
            [self.step_name(), &baseline.letter, &other.letter, &ratio, "interval", "verdict"];
        let row = |step: &usize| {
            let score = |entrant: &Entrant| {
                entrant
                    .times
                    .get(step)
                    .map_or("-".into(), |times| summary::score(entrant.score(times)))
            };
            let both = baseline.times.get(step).zip(other.times.get(step));
            let ratio =
                both.map(|(base, own)| ratio_cells(Ratio::of(base, own))).unwrap_or_default();
            [step.to_string()].into_iter().chain(pair.map(score)).chain(ratio).collect()
        };
        let steps: BTreeSet<usize> =
            pair.iter().flat_map(|entrant| entrant.times.keys().copied()).collect();
        Table { header: header.map(String::from).into(), rows: steps.iter().map(row).collect() }
    }

    /// Every entrant's warnings.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|Entrant { letter, report, .. }| {
            summary::caveats(report)
                .into_iter()
                .map(move |warning| format!("Note on {letter}: {warning}."))
        })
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
                Some(summary::runs_on(report)),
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
                verdict::noise_verdict(ratio)
            )
        };
        let workload = ("workload".into(), summary::workload(&baseline.report));
        Self {
            facts: [workload].into_iter().chain(entrants.clone().map(describe)).collect(),
            tables: entrants
                .clone()
                .skip(1)
                .map(|other| comparison.step_table(other))
                .chain([comparison.ranking_table()])
                .collect(),
            sentences: entrants.clone().skip(1).map(conclude).chain(comparison.caveats()).collect(),
            warnings: Vec::new(),
        }
    }
}
