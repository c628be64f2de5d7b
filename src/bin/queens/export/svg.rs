//! The SVG export: what to plot for each kind of benchmark.

use crate::scaling::{Mode, Report, Row};
use anyhow::Result;

use super::bars::{self, BAR_HEIGHT, Bar};
use super::comparison::{Comparison, Entrant, Standing};
use super::plot::{self, Axis, Panel, Point, Series};
use super::sheet::{COLOURS, Sheet};
use super::summary;
use crate::terminal::human;

const PANEL_HEIGHT: u32 = 356;

pub fn report(report: &Report) -> Result<String> {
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
    let names: Vec<&str> =
        [&report.label, &report.machine.cpu].into_iter().flatten().map(String::as_str).collect();
    let sheet = Sheet {
        title: if names.is_empty() { "queens bench".into() } else { names.join(": ") },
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

/// The ranking as bars, and below it each entrant's steps, as long as the colours tell them apart.
pub fn comparison(comparison: &Comparison) -> Result<String> {
    let bar = |Standing { entrant, best, threads, .. }: Standing| {
        let cpu =
            entrant.report.machine.cpu.as_ref().map_or(String::new(), |cpu| format!("{cpu}, "));
        Bar {
            name: format!("{}: {} ({cpu}{})", entrant.letter, entrant.name, entrant.report.simd),
            value: best,
            figure: format!("{} on {}", summary::score(best), human::plural(threads, "thread")),
        }
    };
    let bars: Vec<Bar> = comparison.ranking().into_iter().map(bar).collect();
    let panel = (bars.len() <= COLOURS.len()).then(|| steps(comparison));
    let bars_height = BAR_HEIGHT * bars.len() as u32 + 10;
    let sheet = Sheet {
        title: "queens compare".into(),
        subtitle: summary::workload(&comparison.0[0].report),
        notes: comparison.caveats().collect(),
    };
    sheet.draw(bars_height + if panel.is_some() { PANEL_HEIGHT } else { 0 }, |area| {
        let (above, below) = area.split_vertically(bars_height);
        bars::draw(&above, &bars)?;
        panel.iter().try_for_each(|panel| plot::draw(&below, panel))
    })
}

fn steps(Comparison(entrants): &Comparison) -> Panel {
    let series = |entrant: &Entrant| {
        let point = |(&step, times): (&usize, &Vec<f64>)| {
            score_point(step as f64, entrant.report.work, times, entrant.score(times))
        };
        Series {
            name: Some(entrant.short_name()),
            points: entrant.times.iter().map(point).collect(),
        }
    };
    let most = entrants.iter().flat_map(|entrant| entrant.times.keys().copied()).max().unwrap_or(1);
    let x =
        if entrants[0].report.mode == Mode::PerCore { Axis::Cpu } else { Axis::of_sweep(most)[0] };
    Panel {
        x,
        y: Axis::Score,
        series: entrants.iter().map(series).collect(),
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
    use crate::scaling::made_up::sweep;

    #[test]
    fn a_large_sweep_has_a_logarithmic_axis_the_cores_the_cpu_and_the_warnings() {
        let mut large = sweep(&[(1, 128.0), (128, 1.05), (256, 0.8)]);
        (large.label, large.machine.cpu) = (Some("rack 7".into()), Some("Big <CPU>".into()));
        large.warnings.push("other load".into());
        let svg = report(&large).unwrap();
        for part in [
            "\n64\n",
            "end of the 128 physical cores",
            "rack 7: Big &lt;CPU&gt;",
            "Warning: other load.",
        ] {
            assert!(svg.contains(part), "{part}");
        }
        let small = report(&sweep(&[(1, 8.0), (8, 1.0)])).unwrap();
        assert!(small.contains("\n7\n") && !small.contains("physical"));
    }
}
