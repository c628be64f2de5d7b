//! The SVG export: what to plot for each kind of benchmark. `plot.rs` and `bars.rs` draw it on a `sheet.rs`.

mod bars;
mod legend;
mod plot;
mod sheet;

use crate::bench::measure::{Mode, Report, Row};
use anyhow::Result;

use super::comparison::{Comparison, Entrant, Placing};
use super::{names, summary};
use crate::terminal::human;
use bars::Chart;
use plot::{Axis, Panel, Point, Series};
use sheet::{COLOURS, PALE, Sheet};

const PANEL_HEIGHT: u32 = 376;

pub fn report(report: &Report, title: Option<&str>) -> Result<String> {
    let rows = || report.results.iter();
    let [threads, speedups] = Axis::of_sweep(rows().map(|row| row.threads).max().unwrap_or(1));
    let physical_cores = report.machine.physical_cores.filter(|_| report.mode.has_steps());
    let series = |point: &dyn Fn(&Row) -> Option<Point>| {
        vec![Series { name: None, points: rows().filter_map(point).collect() }]
    };
    let scores = |x: Axis, place: &dyn Fn(&Row) -> Option<f64>| {
        let series = series(&|row| {
            Some(score_point(
                place(row)?,
                report.mode.copies(row.threads) * report.work,
                &row.times,
                row.score,
            ))
        });
        vec![Panel { x, y: score_axis(x, report.mode), series, ideal: None, physical_cores }]
    };
    let panels = match report.mode {
        Mode::PerCore => scores(Axis::Cpu, &|row| Some(row.cpu? as f64)),
        Mode::Stress => scores(Axis::Seconds, &|row| row.elapsed),
        _ if rows().all(|row| row.speedup.is_none()) => {
            scores(threads, &|row| Some(row.threads as f64))
        }
        _ => {
            let speedup = series(&|row| {
                Some(Point { x: row.threads as f64, y: row.speedup?, bar: row.speedup_interval })
            });
            let efficiency = series(&|row| {
                Some(Point {
                    x: row.threads as f64,
                    y: row.efficiency?,
                    bar: row.efficiency_interval,
                })
            });
            vec![
                Panel {
                    x: threads,
                    y: speedups,
                    series: speedup,
                    ideal: Some(|threads| threads),
                    physical_cores,
                },
                Panel {
                    x: threads,
                    y: Axis::Efficiency,
                    series: efficiency,
                    ideal: Some(|_| 1.0),
                    physical_cores,
                },
            ]
        }
    };
    let names = [report.label.clone(), report.machine.cpu.as_deref().map(names::model)];
    let names: Vec<String> = names.into_iter().flatten().collect();
    let own_title = if names.is_empty() { "queens bench".into() } else { names.join(": ") };
    let sheet = Sheet {
        title: title.map_or(own_title, Into::into),
        subtitle: format!("{}, {}", summary::workload(report), summary::runs_on(report)),
        notes: summary::caveats(report)
            .iter()
            .map(|warning| format!("Warning: {warning}."))
            .collect(),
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
    let machines: Vec<_> = ranking.iter().map(|it| it.entrant.name.as_str()).zip(colours).collect();
    let top = ranking.first().map_or(1.0, |placing| placing.best);
    let best_step = |it: &Placing| {
        Some((
            it.best,
            format!("{} on {}", in_unit_of(top, it.best), human::plural(it.threads, "thread")),
        ))
    };
    let one_thread = |it: &Placing| it.one_thread.map(|score| (score, in_unit_of(top, score)));
    let mut charts = vec![
        Chart { title: "Best step", bars: ranking.iter().map(best_step).collect() },
        Chart { title: "One thread", bars: ranking.iter().map(one_thread).collect() },
    ];
    if ranking.iter().all(|placing| placing.threads == 1) {
        charts.remove(0);
    }
    charts.retain(|chart| chart.bars.iter().any(Option::is_some));

    let best = &ranking[..ranking.len().min(COLOURS.len())];
    let dropped = (best.len() < ranking.len()).then(|| {
        format!(
            "The curves are those of the best {} of the {} machines.",
            best.len(),
            ranking.len()
        )
    });
    let sheet = Sheet {
        title: title.unwrap_or("N-Queens benchmark").into(),
        subtitle: comparison.workload(),
        notes: dropped.into_iter().chain(comparison.caveats()).collect(),
    };
    let bars_height = bars::height(ranking.len());
    let panels = steps(best, comparison.mode());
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
    Axis::Score { logarithmic: x.is_logarithmic(), of: score_name(mode) }
}

/// A machine's point for one step, from its threads or its CPU, and its times.
type PointOfStep<'a> = &'a dyn Fn(&Placing, usize, &[f64]) -> Option<Point>;

/// The scores of all steps, and their efficiency where that is known.
fn steps(placings: &[Placing], mode: Mode) -> Vec<Panel> {
    let series = |point: PointOfStep| -> Vec<Series> {
        let of = |placing: &Placing| {
            let Entrant { name, times, .. } = placing.entrant;
            let points = times.iter().filter_map(|(&step, times)| point(placing, step, times));
            Series { name: Some(name.clone()), points: points.collect() }
        };
        placings.iter().map(of).collect()
    };
    let scores = series(&|Placing { entrant, .. }, step, times| {
        Some(score_point(step as f64, entrant.report.work, times, entrant.score(times)))
    });
    let efficiencies = series(&|placing, threads, times| {
        let x = threads as f64;
        Some(Point { x, y: placing.entrant.score(times) / placing.one_thread? / x, bar: None })
    });
    let steps = placings.iter().flat_map(|placing| placing.entrant.times.keys().copied());
    let x =
        if mode == Mode::PerCore { Axis::Cpu } else { Axis::of_sweep(steps.max().unwrap_or(1))[0] };
    let mut panels = vec![Panel {
        x,
        y: score_axis(x, mode),
        series: scores,
        ideal: None,
        physical_cores: None,
    }];
    if mode.has_steps() && efficiencies.iter().any(|series| series.points.len() > 1) {
        // The legend above the scores serves both.
        let series =
            efficiencies.into_iter().map(|series| Series { name: None, ..series }).collect();
        panels.push(Panel { x, y: Axis::Efficiency, series, ideal: None, physical_cores: None });
    }
    panels
}

/// A score, with a bar from the slowest run to the fastest.
fn score_point(x: f64, work: f64, times: &[f64], score: f64) -> Point {
    let bar = times
        .iter()
        .map(|time| work / time)
        .fold([score, score], |[low, high], run| [low.min(run), high.max(run)]);
    Point { x, y: score, bar: Some(bar) }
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
        for part in [
            "\n64\n",
            "end of the 128 physical cores",
            "rack 7: Big &lt;chip&gt;",
            "Warning: other load.",
        ] {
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
        for part in [
            "Best step",
            "2.50 G/s on 128 threads",
            "0.250 G/s on 8 threads",
            "0.0500 G/s",
            "efficiency",
            "\n50.0 M\n",
            "\n2.00 G\n",
        ] {
            assert!(svg.contains(part), "{part}");
        }
        assert_eq!(svg.matches("it was warm").count(), 1);
    }
}
