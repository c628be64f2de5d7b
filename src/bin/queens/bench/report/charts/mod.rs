//! The SVG export: what to plot for each kind of benchmark. `plot.rs` and `bars.rs` draw it on a `sheet.rs`.

mod bars;
mod legend;
mod plot;
mod sheet;

use crate::bench::measure::{Mode, Report, Row};
use anyhow::Result;

use super::comparison::{Comparison, Entrant, Standing};
use super::{names, summary};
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
    let scores = |x, place: &dyn Fn(&Row) -> Option<f64>| {
        let series = series(&|row| {
            Some(score_point(
                place(row)?,
                report.mode.copies(row.threads) * report.work,
                &row.times,
                row.score,
            ))
        });
        vec![Panel { x, y: Axis::Score, series, ideal: None, physical_cores }]
    };
    let panels = match report.mode {
        Mode::PerCore => scores(Axis::Cpu, &|row| Some(row.cpu? as f64)),
        Mode::Stress => scores(Axis::Seconds, &|row| row.elapsed),
        Mode::Sweep | Mode::Rate if rows().all(|row| row.speedup.is_none()) => {
            scores(threads, &|row| Some(row.threads as f64))
        }
        Mode::Sweep | Mode::Rate => {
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
    let chart = |title, score: fn(&Standing) -> Option<f64>| {
        let bar = |standing| score(standing).map(|score| (score, summary::score(score)));
        Chart { title, bars: ranking.iter().map(bar).collect() }
    };
    let mut charts =
        vec![chart("All threads", |it| Some(it.best)), chart("One thread", |it| it.one_thread)];
    if ranking.iter().all(|standing| standing.threads == 1) {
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
    sheet.draw(bars_height + PANEL_HEIGHT, |area| {
        let (above, below) = area.split_vertically(bars_height);
        bars::draw(&above, &machines, &charts)?;
        plot::draw(&below, &steps(best, comparison.mode()))
    })
}

fn steps(standings: &[Standing], mode: Mode) -> Panel {
    let entrants = || standings.iter().map(|standing| standing.entrant);
    let series = |entrant: &Entrant| {
        let point = |(&step, times): (&usize, &Vec<f64>)| {
            score_point(step as f64, entrant.report.work, times, entrant.score(times))
        };
        Series {
            name: Some(entrant.name.clone()),
            points: entrant.times.iter().map(point).collect(),
        }
    };
    let most = entrants().flat_map(|entrant| entrant.times.keys().copied()).max().unwrap_or(1);
    let x = if mode == Mode::PerCore { Axis::Cpu } else { Axis::of_sweep(most)[0] };
    Panel {
        x,
        y: Axis::Score,
        series: entrants().map(series).collect(),
        ideal: None,
        physical_cores: None,
    }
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
}
