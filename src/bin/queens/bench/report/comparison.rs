//! Several benchmarks of one workload, and what each machine comes to.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::{Itertools, chain};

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

impl Entrant {
    pub fn score(&self, times: &[f64]) -> f64 {
        self.report.work / median(times)
    }

    /// The step with the best score.
    pub fn best(&self) -> (usize, &[f64]) {
        let best = self.times.iter().min_by(|a, b| median(a.1).total_cmp(&median(b.1)));
        best.map(|(&step, times)| (step, &times[..])).expect("a report that was read has results")
    }

    pub fn best_score(&self) -> f64 {
        self.score(self.best().1)
    }

    /// The threads behind the best score.
    pub fn best_threads(&self) -> usize {
        if self.report.mode == Mode::PerCore { 1 } else { self.best().0 }
    }

    /// The best score of a single thread.
    pub fn one_thread(&self) -> Option<f64> {
        let step = if self.report.mode == Mode::PerCore { self.best().0 } else { 1 };
        Some(self.score(self.times.get(&step)?))
    }

    pub fn efficiency(&self, score: f64, threads: usize) -> Option<f64> {
        Some(score / self.one_thread()? / threads as f64)
    }

    /// The efficiency with one thread for each physical core.
    pub fn core_efficiency(&self) -> Option<f64> {
        self.on_physical_cores().and_then(|(cores, score)| self.efficiency(score, cores))
    }

    /// The share by which the best step with hyperthreads beats the physical cores alone.
    pub fn hyperthread_gain(&self) -> Option<f64> {
        let (cores, score) = self.on_physical_cores()?;
        let MachineFacts { logical_cores, usable_cores, .. } = self.report.machine;
        let with_hyperthreads = cores + 1..=logical_cores?.min(usable_cores);
        let steps = self.times.iter().filter(|(threads, _)| with_hyperthreads.contains(threads));
        steps.map(|(_, times)| self.score(times) / score - 1.0).reduce(f64::max)
    }

    /// The threads and the score of the step that has all physical cores, or as many as were used.
    fn on_physical_cores(&self) -> Option<(usize, f64)> {
        let MachineFacts { physical_cores, usable_cores, .. } = self.report.machine;
        let most_threads = *self.times.keys().last().filter(|_| self.report.mode.has_steps())?;
        let cores = physical_cores.unwrap_or(usable_cores).min(usable_cores).min(most_threads);
        Some((cores, self.score(self.times.get(&cores)?)))
    }
}

impl Comparison {
    /// From each file's name and contents.
    pub fn new(files: Vec<(String, Report)>) -> Self {
        let entrant = |(at, (name, (file, report))): (usize, (String, (String, Report)))| {
            let mut times = BTreeMap::<_, Vec<f64>>::new();
            for row in &report.results {
                let step = row.cpu.filter(|_| report.mode == Mode::PerCore).unwrap_or(row.threads);
                let copies = report.mode.copies(row.threads);
                times.entry(step).or_default().extend(row.times.iter().map(|time| time / copies));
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
    pub fn ranking(&self) -> Vec<&Entrant> {
        self.0.iter().sorted_by(|a, b| b.best_score().total_cmp(&a.best_score())).collect()
    }

    /// The entrants that have each of some facts, in the order in which those are met.
    fn by_fact(&self, facts: impl Fn(&Report) -> Vec<String>) -> IndexMap<String, Vec<&str>> {
        let mut names: IndexMap<_, Vec<&str>> = IndexMap::new();
        for Entrant { name, report, .. } in &self.0 {
            facts(report).into_iter().for_each(|fact| names.entry(fact).or_default().push(name));
        }
        names
    }

    /// What the machines do not have in common, and every one's warnings.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let differing = |what: &str, fact: fn(&Report) -> String| {
            let mut facts =
                self.by_fact(|report| vec![fact(report)]).into_iter().sorted().collect_vec();
            let (commonest, _) = facts.remove(facts.iter().position_max_by_key(|it| it.1.len())?);
            let others =
                facts.iter().map(|(fact, on)| format!("{fact} on {}", on.join(", "))).join("; ");
            (!facts.is_empty()).then(|| format!("The {what} is {commonest}, but {others}."))
        };
        let note = |(warning, names): (String, Vec<&str>)| match names.len() == self.0.len() {
            true => format!("Note on all machines: {warning}."),
            false => format!("Note on {}: {warning}.", names.join(", ")),
        };
        let sets = differing("instruction set", |report| report.simd.clone());
        let builds = differing("build of queens", |report| report.machine.build());
        chain!(sets, builds, self.by_fact(summary::caveats).into_iter().map(note))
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
            let it = Comparison::new(vec![("a".into(), report)]).0.remove(0);
            [it.efficiency(it.best_score(), 256), it.core_efficiency(), it.hyperthread_gain()]
                .map(|share| share.map_or("-".into(), summary::percent))
        };
        assert_eq!(figures(256), ["47%", "75%", "25%"]);
        assert_eq!(figures(128), ["47%", "75%", "-"]);
    }
}
