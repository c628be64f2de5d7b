//! The SVG export: what to plot for each kind of benchmark.

use crate::scaling::{Mode, Report, Row};
use anyhow::Result;

use super::plot::{Axis, Panel, Point, Series, draw};
use super::{Comparison, summary};

pub fn report(report: &Report) -> Result<String> {
    let rows = || report.results.iter();
    let series = |point: &dyn Fn(&Row) -> Option<Point>| {
        vec![Series { name: None, points: rows().filter_map(point).collect() }]
    };
    let scores = |x, place: &dyn Fn(&Row) -> Option<f64>| {
        let series =
            series(&|row| Some(score_point(place(row)?, report.work, &row.times, row.score)));
        vec![Panel { x, y: Axis::Score, series, ideal: None }]
    };
    let panels = match report.mode {
        Mode::PerCore => scores(Axis::Cpu, &|row| Some(row.cpu? as f64)),
        Mode::Stress => scores(Axis::Seconds, &|row| row.elapsed),
        Mode::Sweep if rows().all(|row| row.speedup.is_none()) => {
            scores(Axis::Threads, &|row| Some(row.threads as f64))
        }
        Mode::Sweep => {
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
                    x: Axis::Threads,
                    y: Axis::Speedup,
                    series: speedup,
                    ideal: Some(|threads| threads),
                },
                Panel {
                    x: Axis::Threads,
                    y: Axis::Efficiency,
                    series: efficiency,
                    ideal: Some(|_| 1.0),
                },
            ]
        }
    };
    let name = report
        .label
        .as_ref()
        .or(report.machine.cpu.as_ref())
        .map_or("queens bench", String::as_str);
    draw(name, &format!("{}, {}", summary::workload(report), report.simd), &panels)
}

pub fn comparison(comparison: &Comparison) -> Result<String> {
    let series = comparison.0.iter().map(|entrant| {
        let point = |(&step, times): (&usize, &Vec<f64>)| {
            score_point(step as f64, entrant.report.work, times, entrant.score(times))
        };
        Series {
            name: Some(format!("{}: {}", entrant.letter, entrant.name)),
            points: entrant.times.iter().map(point).collect(),
        }
    });
    let first = &comparison.0[0].report;
    let x = if first.mode == Mode::PerCore { Axis::Cpu } else { Axis::Threads };
    draw(
        "queens compare",
        &summary::workload(first),
        &[Panel { x, y: Axis::Score, series: series.collect(), ideal: None }],
    )
}

/// A score, with a bar from the slowest run to the fastest.
fn score_point(x: f64, work: f64, times: &[f64], score: f64) -> Point {
    let bar = times
        .iter()
        .map(|time| work / time)
        .fold([score, score], |[low, high], run| [low.min(run), high.max(run)]);
    Point { x, y: score, bar: Some(bar) }
}
