//! The SVG export: what to plot for each kind of benchmark. `plot.rs` and `bars.rs` draw it on a `sheet.rs`.

mod bars;
mod legend;
mod plot;
mod sheet;

use anyhow::Result;
use itertools::{Itertools, chain};

use super::comparison::{Comparison, Entrant};
use super::{names, summary};
use crate::bench::measure::{Mode, Report, Row};
use crate::terminal::human;
use bars::Chart;
use plot::{Axis, Panel, Point, Quantity, extent};
use sheet::{COLOURS, PALE, Sheet};

const PANEL_HEIGHT: u32 = 376;

pub fn report(report: &Report, title: Option<&str>) -> Result<String> {
    let rows = || report.results.iter();
    let physical_cores = report.machine.physical_cores.filter(|_| report.mode.has_steps());
    let panel = |x, y, ideal, point: &dyn Fn(&Row) -> Option<Point>| {
        let series = vec![rows().filter_map(point).collect()];
        Panel { ideal, physical_cores, ..Panel::new(x, y, series) }
    };
    let scores = |x: Axis, place: fn(&Row) -> Option<f64>| {
        vec![panel(x, score_axis(x, report.mode), None, &|row| {
            let work = report.mode.copies(row.threads) * report.work;
            Some(score_point(place(row)?, work, &row.times, row.score))
        })]
    };
    let x = Axis::of_sweep(rows().map(|row| row.threads).max().unwrap_or(1));
    let panels = match report.mode {
        Mode::PerCore => scores(Axis::linear(Quantity::Cpu), |row| Some(row.cpu? as f64)),
        Mode::Stress => scores(Axis::linear(Quantity::Seconds), |row| row.elapsed),
        _ if rows().all(|row| row.speedup.is_none()) => scores(x, |row| Some(row.threads as f64)),
        _ => vec![
            panel(x, Axis { shows: Quantity::Speedup, ..x }, Some(|threads| threads), &|row| {
                Some(Point { x: row.threads as f64, y: row.speedup?, bar: row.speedup_interval })
            }),
            panel(x, Axis::linear(Quantity::Efficiency), Some(|_| 1.0), &|it| {
                Some(Point { x: it.threads as f64, y: it.efficiency?, bar: it.efficiency_interval })
            }),
        ],
    };
    let names = chain!(report.label.clone(), report.machine.cpu.as_deref().map(names::model));
    let own_title = names.reduce(|label, cpu| format!("{label}: {cpu}"));
    let sheet = Sheet {
        title: title.or(own_title.as_deref()).unwrap_or("queens bench").into(),
        subtitle: format!("{}, {}", summary::workload(report), summary::runs_on(report)),
        notes: summary::caveats(report).iter().map(|it| format!("Warning: {it}.")).collect(),
    };
    sheet.draw(PANEL_HEIGHT, |area| {
        let areas = area.split_evenly((1, panels.len()));
        areas.iter().zip(&panels).try_for_each(|(area, panel)| plot::draw(area, panel))
    })
}

/// The ranking as bars, and below it the steps of as many of the best as there are colours.
pub fn comparison(comparison: &Comparison, title: Option<&str>) -> Result<String> {
    let ranking = comparison.ranking();
    let colours = COLOURS.into_iter().chain(std::iter::repeat(PALE));
    let machines = ranking.iter().map(|it| it.name.as_str()).zip(colours).collect_vec();
    let top = ranking[0].best_score();
    let best_step = |it: &&Entrant| {
        let (score, threads) = (it.best_score(), human::plural(it.best_threads(), "thread"));
        Some((score, format!("{} on {threads}", in_unit_of(top, score))))
    };
    let one_thread = |it: &&Entrant| it.one_thread().map(|score| (score, in_unit_of(top, score)));
    let mut charts = vec![
        Chart { title: "Best step", bars: ranking.iter().map(best_step).collect() },
        Chart { title: "One thread", bars: ranking.iter().map(one_thread).collect() },
    ];
    if ranking.iter().all(|entrant| entrant.best_threads() == 1) {
        charts.remove(0);
    }
    charts.retain(|chart| chart.bars.iter().any(Option::is_some));

    let (shown, all) = (ranking.len().min(COLOURS.len()), ranking.len());
    let dropped = format!("The curves are those of the best {shown} of the {all} machines.");
    let sheet = Sheet {
        title: title.unwrap_or("N-Queens benchmark").into(),
        subtitle: comparison.workload(),
        notes: chain!((shown < all).then_some(dropped), comparison.caveats()).collect(),
    };
    let (bars_height, panels) = (bars::height(all), steps(&ranking[..shown], comparison.mode()));
    sheet.draw(bars_height + PANEL_HEIGHT * panels.len() as u32, |area| {
        let (above, below) = area.split_vertically(bars_height);
        bars::draw(&above, &machines, score_name(comparison.mode()), &charts)?;
        let areas = below.split_evenly((panels.len(), 1));
        areas.iter().zip(&panels).try_for_each(|(area, panel)| plot::draw(area, panel))
    })
}

/// A score with the prefix that `top` has, so that all bars compare at a glance.
fn in_unit_of(top: f64, score: f64) -> String {
    let (size, prefix) = human::prefix(top);
    let value = score / size;
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$} {prefix}/s")
}

fn score_name(mode: Mode) -> &'static str {
    if mode == Mode::Units { "units' value a second" } else { "solutions a second" }
}

/// With both axes logarithmic, linear scaling is a straight line.
fn score_axis(x: Axis, mode: Mode) -> Axis {
    Axis { shows: Quantity::Score(score_name(mode)), ..x }
}

/// The scores of all steps, and their efficiency where that is known.
fn steps(entrants: &[&Entrant], mode: Mode) -> Vec<Panel> {
    let series = |point: fn(&Entrant, usize, &[f64]) -> Option<Point>| {
        let of = |it: &&Entrant| {
            it.times.iter().filter_map(|(&step, times)| point(it, step, times)).collect_vec()
        };
        entrants.iter().map(of).collect_vec()
    };
    let scores = series(|it, step, times| {
        Some(score_point(step as f64, it.report.work, times, it.score(times)))
    });
    let efficiencies = series(|it, threads, times| {
        Some(Point { x: threads as f64, y: it.efficiency(it.score(times), threads)?, bar: None })
    });
    let last = entrants.iter().flat_map(|it| it.times.keys()).max().map_or(1, |&step| step);
    let x = if mode == Mode::PerCore { Axis::linear(Quantity::Cpu) } else { Axis::of_sweep(last) };
    // The legend above the scores serves both.
    let names = entrants.iter().map(|entrant| entrant.name.clone()).collect();
    let mut panels = vec![Panel { names, ..Panel::new(x, score_axis(x, mode), scores) }];
    if mode.has_steps() && efficiencies.iter().any(|series| series.len() > 1) {
        panels.push(Panel::new(x, Axis::linear(Quantity::Efficiency), efficiencies));
    }
    panels
}

/// A score, with a bar from the slowest run to the fastest.
fn score_point(x: f64, work: f64, times: &[f64], score: f64) -> Point {
    Point { x, y: score, bar: Some(extent(times.iter().map(|time| work / time).chain([score]))) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::sweep;

    #[test]
    fn a_large_sweep_has_a_logarithmic_axis_the_cores_the_cpu_and_the_warnings() {
        let mut large = sweep(&[(1, 128.0), (128, 1.05), (256, 0.8)]);
        (large.label, large.machine.cpu) = (Some("rack 7".into()), Some("Big <chip>".into()));
        large.warnings.push("other load".into());
        let svg = report(&large, None).unwrap();
        let (cores, title) = ("end of the 128 physical cores", "rack 7: Big &lt;chip&gt;");
        for part in ["\n64\n", cores, title, "Warning: other load."] {
            assert!(svg.contains(part), "{part}");
        }
        let small = report(&sweep(&[(1, 8.0), (8, 1.0)]), None).unwrap();
        assert!(small.contains("\n7\n") && !small.contains("physical"));
    }

    #[test]
    fn a_desktop_and_a_server_share_one_unit_and_one_note() {
        let machine = |name: &str, steps: &[(usize, f64)]| {
            let warnings = vec!["it was warm".into()];
            (name.to_owned(), Report { label: Some(name.into()), warnings, ..sweep(steps) })
        };
        let machines = vec![
            machine("desktop", &[(1, 2.0), (8, 0.4)]),
            machine("server", &[(1, 4.0), (128, 0.04), (256, 0.05)]),
        ];
        let svg = comparison(&Comparison::new(machines), None).unwrap();
        let bars = ["Best step", "2.50 G/s on 128 threads", "0.250 G/s on 8 threads", "0.0500 G/s"];
        for part in chain!(bars, ["efficiency", "\n50.0 M\n", "\n2.00 G\n"]) {
            assert!(svg.contains(part), "{part}");
        }
        assert_eq!(svg.matches("it was warm").count(), 1);
    }
}
