//! Drawing line charts with error bars.

use anyhow::Result;
use itertools::{Itertools, chain, iproduct};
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
    pub series: Vec<Vec<Point>>,
    /// Those of the series, for the legend.
    pub names: Vec<String>,
    /// What a perfect machine would show.
    pub ideal: Option<fn(f64) -> f64>,
    /// Where to mark the end of the physical cores, if the threads go beyond.
    pub physical_cores: Option<usize>,
}

impl Panel {
    pub fn new(x: Axis, y: Axis, series: Vec<Vec<Point>>) -> Self {
        Self { x, y, series, names: Vec::new(), ideal: None, physical_cores: None }
    }
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub bar: Option<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub shows: Quantity,
    pub is_logarithmic: bool,
}

/// It prints as the title of its axis.
#[derive(Clone, Copy, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Quantity {
    Threads,
    #[display("CPU")]
    Cpu,
    Seconds,
    #[display("speed-up")]
    Speedup,
    Efficiency,
    Score(&'static str),
}

impl Axis {
    pub fn linear(shows: Quantity) -> Self {
        Self { shows, is_logarithmic: false }
    }

    pub fn of_sweep(most_threads: usize) -> Self {
        Self { shows: Quantity::Threads, is_logarithmic: most_threads >= MANY_THREADS }
    }

    fn position(self, value: f64) -> f64 {
        if self.is_logarithmic { value.log2() } else { value }
    }

    fn label(self, position: f64) -> String {
        match (self.shows, self.is_logarithmic) {
            (Quantity::Score(_), true) => human::scaled(position.exp2()),
            (_, true) => position.exp2().to_string(),
            (Quantity::Efficiency, _) => format!("{:.0}%", 100.0 * position),
            (Quantity::Score(_), _) if position > 0.0 => human::scaled(position),
            _ => format!("{}", position as f32),
        }
    }

    /// A scale that holds the values, with a margin.
    fn scale(self, values: impl Iterator<Item = f64>) -> Scale {
        let positions = values.map(|value| self.position(value));
        let always_shown = match (self.shows, self.is_logarithmic) {
            (Quantity::Threads, false) => [1.0, 2.0],
            (Quantity::Score(_), true) => return Scale::of_powers(extent(positions)),
            _ => [0.0, 1.0],
        };
        let [low, high] = extent(positions.chain(always_shown));
        let margin = 0.05 * (high - low);
        if !self.is_logarithmic && !matches!(self.shows, Quantity::Cpu | Quantity::Threads) {
            let linear = RangedCoordf64::from(0.0..high + margin);
            return Scale { ticks: linear.key_points(8), linear };
        }
        let (first, last) = ((low - margin).ceil() as i64, (high + margin) as i64);
        let ticks = (first..=last).step_by((last - first) as usize / 12 + 1).map(|it| it as f64);
        Scale { linear: (low - margin..high + margin).into(), ticks: ticks.collect() }
    }
}

/// The least and the greatest of some values.
pub fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// A linear scale with ticks of our choice.
struct Scale {
    linear: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Scale {
    /// For binary logarithms, with ticks at 1, 2 and 5 times a power of ten.
    fn of_powers([low, high]: [f64; 2]) -> Self {
        let powers = low.exp2().log10().floor() as i32..=high.exp2().log10() as i32 + 1;
        let multiples: &[f64] = if high - low > 12.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let ticks = iproduct!(powers, multiples).map(|(power, it)| (it * 10f64.powi(power)).log2());
        let range = low - 0.7..high + 0.7;
        Self { ticks: ticks.filter(|tick| range.contains(tick)).collect(), linear: range.into() }
    }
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

pub fn draw(area: &Area, panel: &Panel) -> Result<()> {
    let &Panel { x, y, ref series, ref names, ideal, physical_cores } = panel;
    let points = || series.iter().flatten();
    let ideal_line = points().filter_map(|point| Some((point.x, ideal?(point.x)))).collect_vec();
    let heights = points().flat_map(|point| point.bar.unwrap_or([point.y; 2]));
    let heights = heights.chain(ideal_line.iter().map(|point| point.1));
    let is_passed = |&cores: &usize| cores > 0 && points().any(|point| point.x > cores as f64);
    let (physical_cores, cores_style) =
        (physical_cores.filter(is_passed), COLOURS[1].stroke_width(1));
    let named = names.iter().cloned().zip(COLOURS.map(|colour| colour.stroke_width(3)));
    let cores_end =
        |cores| (format!("end of the {}", human::plural(cores, "physical core")), cores_style);
    let ideal = ideal.map(|_| ("ideal".into(), GREY.into()));
    let entries = chain!(named, ideal, physical_cores.map(cores_end));
    let area = legend::draw(area, MARGIN + Y_LABEL_WIDTH, &entries.collect_vec())?;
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
        .x_desc(x.shows.to_string())
        .y_desc(y.shows.to_string())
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
    for (points, colour) in series.iter().zip(COLOURS) {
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
