//! Drawing line charts with error bars.

use anyhow::Result;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::legend;
use super::sheet::{Area, COLOURS, GREY, GRID, INK, font};
use crate::terminal::human;

/// Sweeps that reach this many threads have a logarithmic axis.
const MANY_THREADS: usize = 16;

const MARGIN: i32 = 10;
const Y_LABEL_WIDTH: i32 = 72;

pub struct Panel {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// What a perfect machine would show.
    pub ideal: Option<fn(f64) -> f64>,
    /// Where to mark the end of the physical cores, if the threads go beyond.
    pub physical_cores: Option<usize>,
}

pub struct Series {
    pub name: Option<String>,
    pub points: Vec<Point>,
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub bar: Option<[f64; 2]>,
}

/// What an axis shows.
#[derive(Clone, Copy)]
pub enum Axis {
    Threads { logarithmic: bool },
    Cpu,
    Seconds,
    Speedup { logarithmic: bool },
    Efficiency,
    Score { logarithmic: bool, of: &'static str },
}

impl Axis {
    /// The axes for the threads and the speed-up of a sweep.
    pub fn of_sweep(most_threads: usize) -> [Self; 2] {
        let logarithmic = most_threads >= MANY_THREADS;
        [Self::Threads { logarithmic }, Self::Speedup { logarithmic }]
    }

    fn title(self) -> &'static str {
        match self {
            Self::Threads { .. } => "threads",
            Self::Cpu => "CPU",
            Self::Seconds => "seconds",
            Self::Speedup { .. } => "speed-up",
            Self::Efficiency => "efficiency",
            Self::Score { of, .. } => of,
        }
    }

    pub fn is_logarithmic(self) -> bool {
        matches!(
            self,
            Self::Threads { logarithmic: true }
                | Self::Speedup { logarithmic: true }
                | Self::Score { logarithmic: true, .. }
        )
    }

    fn position(self, value: f64) -> f64 {
        if self.is_logarithmic() { value.log2() } else { value }
    }

    fn label(self, position: f64) -> String {
        match self {
            Self::Score { logarithmic: true, .. } => human::scaled(position.exp2()),
            _ if self.is_logarithmic() => position.exp2().to_string(),
            Self::Efficiency => format!("{:.0}%", 100.0 * position),
            Self::Score { .. } if position > 0.0 => human::scaled(position),
            _ => format!("{}", position as f32),
        }
    }

    /// A scale that holds the values, with a margin.
    fn scale(self, values: impl Iterator<Item = f64>) -> Scale {
        let positions = values.map(|value| self.position(value));
        let always_shown = match self {
            Self::Threads { logarithmic: false } => (1.0, 2.0),
            Self::Score { logarithmic: true, .. } => (f64::MAX, f64::MIN),
            _ => (0.0, 1.0),
        };
        let (low, high) =
            positions.fold(always_shown, |(low, high), at| (low.min(at), high.max(at)));
        if let Self::Score { logarithmic: true, .. } = self {
            // Its ticks are at 1, 2 and 5 times a power of ten.
            let powers = (low.exp2().log10().floor() as i32..=high.exp2().log10() as i32 + 1)
                .map(|power| 10f64.powi(power));
            let multiples: &[f64] = if high - low > 12.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            let range = low - 0.7..high + 0.7;
            let ticks = powers
                .flat_map(|power| multiples.iter().map(move |multiple| (multiple * power).log2()));
            return Scale {
                ticks: ticks.filter(|tick| range.contains(tick)).collect(),
                linear: range.into(),
            };
        }
        let margin = 0.05 * (high - low);
        let whole_ticks = self.is_logarithmic() || matches!(self, Self::Cpu | Self::Threads { .. });
        let linear =
            RangedCoordf64::from(if whole_ticks { low - margin } else { 0.0 }..high + margin);
        let (first, last) = (linear.range().start.ceil() as i64, linear.range().end as i64);
        let ticks = match whole_ticks {
            true => (first..=last)
                .step_by((last - first) as usize / 12 + 1)
                .map(|tick| tick as f64)
                .collect(),
            false => linear.key_points(8),
        };
        Scale { linear, ticks }
    }
}

/// A linear scale with ticks of our choice.
struct Scale {
    linear: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        self.linear.map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.linear.range()
    }
}

pub fn draw(area: &Area, &Panel { x, y, ref series, ideal, physical_cores }: &Panel) -> Result<()> {
    let points = || series.iter().flat_map(|series| &series.points);
    let ideal_line: Vec<(f64, f64)> =
        points().filter_map(|point| Some((point.x, ideal?(point.x)))).collect();
    let heights = points()
        .flat_map(|point| point.bar.unwrap_or([point.y; 2]))
        .chain(ideal_line.iter().map(|point| point.1));
    let is_passed = |&cores: &usize| cores > 0 && points().any(|point| point.x > cores as f64);
    let (physical_cores, cores_style) =
        (physical_cores.filter(is_passed), COLOURS[1].stroke_width(1));
    let named = series
        .iter()
        .zip(COLOURS)
        .filter_map(|(series, colour)| Some((series.name.clone()?, colour.stroke_width(3))));
    let cores_end =
        |cores| (format!("end of the {}", human::plural(cores, "physical core")), cores_style);
    let entries: Vec<_> = named
        .chain(ideal.map(|_| ("ideal".into(), GREY.into())))
        .chain(physical_cores.map(cores_end))
        .collect();
    let area = legend::draw(area, MARGIN + Y_LABEL_WIDTH, &entries)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(MARGIN)
        .x_label_area_size(44)
        .y_label_area_size(Y_LABEL_WIDTH)
        .build_cartesian_2d(x.scale(points().map(|point| point.x)), y.scale(heights))?;
    chart
        .configure_mesh()
        .bold_line_style(GRID)
        .axis_style(GREY)
        .label_style(font(15, INK))
        .x_desc(x.title())
        .y_desc(y.title())
        .x_label_formatter(&|&at| x.label(at))
        .y_label_formatter(&|&at| y.label(at))
        .draw()?;

    let place = |across: f64, up: f64| (x.position(across), y.position(up));
    if let Some(cores) = physical_cores {
        let (across, up) = (x.position(cores as f64), chart.y_range());
        chart
            .draw_series([PathElement::new([(across, up.start), (across, up.end)], cores_style)])?;
    }
    let line = ideal_line.iter().map(|&(across, up)| place(across, up));
    chart.draw_series(DashedLineSeries::new(line, 6, 5, GREY.into()))?;
    for (Series { points, .. }, colour) in series.iter().zip(COLOURS) {
        let line = points.iter().map(|point| place(point.x, point.y));
        chart.draw_series(LineSeries::new(line, colour.filled().stroke_width(2)).point_size(3))?;
        chart.draw_series(points.iter().filter_map(|point| {
            let ([low, high], (across, up)) =
                (point.bar?.map(|end| y.position(end)), place(point.x, point.y));
            Some(ErrorBar::new_vertical(across, low, up, high, colour.filled(), 7))
        }))?;
    }
    Ok(())
}
