//! Several benchmarks of one workload, and what each machine comes to.

use std::collections::BTreeMap;

use super::{names, summary};
use crate::bench::measure::{MachineFacts, Mode, Report, median};

/// At least two benchmarks. The first is the baseline.
pub struct Comparison(pub Vec<Entrant>);

pub struct Entrant {
    /// A, B, C, ...
    pub letter: String,
    /// What a reader calls it.
    pub name: String,
    pub file: String,
    pub report: Report,
    /// The times for one count of all that ran at once, by number of threads, or by CPU.
    pub times: BTreeMap<usize, Vec<f64>>,
}

/// How good an entrant is.
pub struct Placing<'a> {
    pub entrant: &'a Entrant,
    pub best: f64,
    /// The threads behind the best score.
    pub threads: usize,
    pub one_thread: Option<f64>,
}

impl Placing<'_> {
    /// At the best score, which may be that of hyperthreads.
    pub fn efficiency(&self) -> Option<f64> {
        Some(self.best / self.one_thread? / self.threads as f64)
    }

    /// The efficiency with one thread for each physical core.
    pub fn core_efficiency(&self) -> Option<f64> {
        let (cores, score) = self.on_physical_cores()?;
        Some(score / self.one_thread? / cores as f64)
    }

    /// The share by which the best step with hyperthreads beats the physical cores alone.
    pub fn hyperthread_gain(&self) -> Option<f64> {
        let (Entrant { report, times, .. }, (cores, score)) =
            (self.entrant, self.on_physical_cores()?);
        let MachineFacts { logical_cores, usable_cores, .. } = report.machine;
        let with_hyperthreads = cores + 1..=logical_cores?.min(usable_cores);
        let steps = times.iter().filter(|(threads, _)| with_hyperthreads.contains(threads));
        steps.map(|(_, times)| self.entrant.score(times) / score - 1.0).reduce(f64::max)
    }

    /// The threads and the score of the step that has all physical cores, or as many as were used.
    fn on_physical_cores(&self) -> Option<(usize, f64)> {
        let Entrant { report, times, .. } = self.entrant;
        let MachineFacts { physical_cores, usable_cores, .. } = report.machine;
        let most_threads = *times.keys().last().filter(|_| report.mode.has_steps())?;
        let cores = physical_cores.unwrap_or(usable_cores).min(usable_cores).min(most_threads);
        Some((cores, self.entrant.score(times.get(&cores)?)))
    }
}

impl Entrant {
    fn placing(&self) -> Placing<'_> {
        let (step, times) = self.best();
        let (best, is_per_core) = (self.score(times), self.report.mode == Mode::PerCore);
        let one_thread = if is_per_core {
            Some(best)
        } else {
            self.times.get(&1).map(|times| self.score(times))
        };
        Placing { entrant: self, best, threads: if is_per_core { 1 } else { step }, one_thread }
    }

    pub fn score(&self, times: &[f64]) -> f64 {
        self.report.work / median(times)
    }

    /// The step with the best score.
    pub fn best(&self) -> (usize, &[f64]) {
        let best = self.times.iter().min_by(|a, b| median(a.1).total_cmp(&median(b.1)));
        best.map(|(&step, times)| (step, &times[..])).expect("a report that was read has results")
    }
}

impl Comparison {
    /// From each file's name and contents.
    pub fn new(files: Vec<(String, Report)>) -> Self {
        let entrant = |(at, (name, (file, report))): (usize, (String, (String, Report)))| {
            let mut times = BTreeMap::<_, Vec<f64>>::new();
            for row in &report.results {
                times
                    .entry(row.cpu.filter(|_| report.mode == Mode::PerCore).unwrap_or(row.threads))
                    .or_default()
                    .extend(row.times.iter().map(|time| time / report.mode.copies(row.threads)));
            }
            let letter = ('A'..='Z').nth(at).map_or_else(|| (at + 1).to_string(), String::from);
            Entrant { letter, name, file, report, times }
        };
        Self(names::of_machines(&files).into_iter().zip(files).enumerate().map(entrant).collect())
    }

    pub fn mode(&self) -> Mode {
        self.0[0].report.mode
    }

    pub fn workload(&self) -> String {
        summary::workload(&self.0[0].report)
    }

    /// The entrants, the best first.
    pub fn ranking(&self) -> Vec<Placing<'_>> {
        let mut ranking: Vec<Placing> = self.0.iter().map(Entrant::placing).collect();
        ranking.sort_by(|a, b| b.best.total_cmp(&a.best));
        ranking
    }

    /// What the machines do not have in common, and every one's warnings.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let differing = |what: &str, fact: fn(&Report) -> String| {
            let mut names: BTreeMap<String, Vec<&str>> = BTreeMap::new();
            self.0.iter().for_each(|it| names.entry(fact(&it.report)).or_default().push(&it.name));
            let commonest = names.iter().max_by_key(|(_, names)| names.len())?.0.clone();
            names.remove(&commonest);
            let others =
                names.iter().map(|(fact, names)| format!("{fact} on {}", names.join(", ")));
            let others = others.collect::<Vec<_>>().join("; ");
            (!names.is_empty()).then(|| format!("The {what} is {commonest}, but {others}."))
        };
        let differences = [
            differing("instruction set", |report| report.simd.clone()),
            differing("build of queens", |report| report.machine.build()),
        ];
        let mut notes: Vec<(String, Vec<&str>)> = Vec::new();
        for Entrant { name, report, .. } in &self.0 {
            for warning in summary::caveats(report) {
                match notes.iter_mut().find(|(known, _)| *known == warning) {
                    Some((_, names)) => names.push(name),
                    None => notes.push((warning, vec![name])),
                }
            }
        }
        let warnings =
            notes.into_iter().map(|(warning, names)| match names.len() == self.0.len() {
                true => format!("Note on all machines: {warning}."),
                false => format!("Note on {}: {warning}.", names.join(", ")),
            });
        differences.into_iter().flatten().chain(warnings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::sweep;

    #[test]
    fn hyperthreads_show_as_a_gain_and_not_as_a_loss_of_efficiency() {
        let figures = |logical_cores| {
            let mut report = sweep(&[(1, 96.0), (128, 1.0), (256, 0.8)]);
            report.machine.logical_cores = Some(logical_cores);
            let comparison = Comparison::new(vec![("a".into(), report)]);
            let placing = &comparison.ranking()[0];
            [placing.efficiency(), placing.core_efficiency(), placing.hyperthread_gain()]
                .map(|share| share.map_or("-".into(), summary::percent))
        };
        assert_eq!(figures(256), ["47%", "75%", "25%"]);
        assert_eq!(figures(128), ["47%", "75%", "-"]);
    }
}
