//! The page for a comparison: the ranking, and each machine beside the first.

use itertools::{Itertools, chain};

use super::comparison::{Comparison, Entrant};
use super::page::{Block, Page};
use super::{summary, verdict};
use crate::bench::measure::{Mode, Ratio};
use crate::terminal::{Column, Table, human};

/// With more machines, the pairs would bury the ranking.
const MOST_PAIRED: usize = 3;

impl Comparison {
    /// It has the pairs if there are few, or if it is to be `complete`.
    pub fn page(&self, complete: bool) -> Page {
        let has_pairs = complete || self.0.len() <= MOST_PAIRED;
        let mut facts = vec![("workload".into(), self.workload())];
        facts.extend(self.0.iter().filter(|_| has_pairs).map(description));
        let (baseline, others) = (&self.0[0], self.0[1..].iter().filter(|_| has_pairs));
        let mut blocks = vec![Block::Table(ranking(self, has_pairs)), Block::Facts(facts)];
        blocks.extend(others.clone().map(|other| Block::Table(steps(baseline, other))));
        let conclusions = others.map(|other| conclusion(baseline, other));
        blocks.push(Block::Sentences(conclusions.chain(self.caveats()).collect()));
        Page(blocks)
    }
}

fn ranking(comparison: &Comparison, with_letters: bool) -> Table {
    let name = |Entrant { letter, name, .. }: &Entrant| match with_letters {
        true => format!("{letter}: {name}"),
        false => name.clone(),
    };
    let columns: [Column<&Entrant>; _] = [
        ("machine", &|it| Some(name(it))),
        ("score", &|it| Some(summary::score(it.best_score()))),
        ("threads", &|it| Some(it.best_threads().to_string())),
        ("1 thread", &|it| it.one_thread().map(summary::score)),
        ("efficiency", &|it| it.core_efficiency().map(summary::percent)),
        ("SMT", &|it| it.hyperthread_gain().map(|gain| format!("{:+.0}%", 100.0 * gain))),
    ];
    Table::of(&comparison.ranking(), &columns, "-")
}

fn description(Entrant { letter, name, report, .. }: &Entrant) -> (String, String) {
    let machine = &report.machine;
    let cpu = machine.cpu.clone().filter(|_| report.label.is_some());
    let others = [summary::cores(machine), summary::runs_on(report), summary::program(machine)];
    (letter.clone(), chain!([name.clone()], cpu, others).join("; "))
}

/// One entrant beside the baseline, step by step.
fn steps(baseline: &Entrant, other: &Entrant) -> Table {
    let pair = [baseline, other];
    let step = if baseline.report.mode == Mode::PerCore { "CPU" } else { "threads" };
    let ratio = format!("{}/{}", other.letter, baseline.letter);
    let header = [step, &baseline.letter, &other.letter, &ratio, "interval", "verdict"];
    let row = |step: &usize| {
        let score = |entrant: &Entrant| {
            entrant.times.get(step).map_or("-".into(), |times| summary::score(entrant.score(times)))
        };
        let both = baseline.times.get(step).zip(other.times.get(step));
        let ratio = both.map(|(base, own)| ratio_cells(Ratio::of(base, own))).unwrap_or_default();
        chain!([step.to_string()], pair.map(score), ratio).collect()
    };
    let steps = baseline.times.keys().merge(other.times.keys()).dedup();
    Table { header: header.map(String::from).into(), rows: steps.map(row).collect() }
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

fn conclusion(baseline: &Entrant, other: &Entrant) -> String {
    let at_its_best = |entrant: &Entrant| match (entrant.report.mode, entrant.best().0) {
        (Mode::PerCore, cpu) => format!("{} on CPU {cpu}", entrant.letter),
        (_, threads) => format!("{} on {}", entrant.letter, human::plural(threads, "thread")),
    };
    let ratio = Ratio::of(baseline.best().1, other.best().1);
    let ([own, base], noise) = ([other, baseline].map(at_its_best), verdict::noise_verdict(ratio));
    format!("At their best, {own} is {:.2} times as fast as {base}, {noise}.", ratio.value)
}
