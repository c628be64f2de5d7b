//! Drawing line charts with error bars. A plot brings its own white ground, so that it reads the
//! same on light and dark pages.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::terminal::{human, printable};

const SIZE: (u32, u32) = (880, 420);
const INK: RGBColor = RGBColor(40, 40, 40);
const GREY: RGBColor = RGBColor(130, 130, 130);
const GRID: RGBColor = RGBColor(228, 228, 228);

/// The Okabe-Ito colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

pub struct Panel {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// What a perfect machine would show.
    pub ideal: Option<fn(f64) -> f64>,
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
    Threads,
    Cpu,
    Seconds,
    Speedup,
    Efficiency,
    Score,
}

impl Axis {
    fn title(self) -> &'static str {
        match self {
            Self::Threads => "threads",
            Self::Cpu => "CPU",
            Self::Seconds => "seconds",
            Self::Speedup => "speed-up",
            Self::Efficiency => "efficiency",
            Self::Score => "solutions a second",
        }
    }

    /// Threads double from step to step, so they and the speed-up have a logarithmic scale.
    fn is_logarithmic(self) -> bool {
        matches!(self, Self::Threads | Self::Speedup)
    }

    fn position(self, value: f64) -> f64 {
        if self.is_logarithmic() { value.log2() } else { value }
    }

    fn label(self, position: f64) -> String {
        match self {
            Self::Threads | Self::Speedup => position.exp2().to_string(),
            Self::Efficiency => format!("{:.0}%", 100.0 * position),
            Self::Score if position > 0.0 => human::scaled(position),
            _ => format!("{}", position as f32),
        }
    }

    /// A scale that holds the values, with a margin.
    fn scale(self, values: impl Iterator<Item = f64>) -> Scale {
        let positions = values.map(|value| self.position(value));
        let (low, high) =
            positions.fold((0.0f64, 1.0f64), |(low, high), at| (low.min(at), high.max(at)));
        let margin = 0.05 * (high - low);
        let whole_ticks = self.is_logarithmic() || matches!(self, Self::Cpu);
        Scale {
            linear: (if whole_ticks { low - margin } else { 0.0 }..high + margin).into(),
            whole_ticks,
        }
    }
}

/// A linear scale that can keep its ticks to whole numbers.
struct Scale {
    linear: RangedCoordf64,
    whole_ticks: bool,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        self.linear.map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        if !self.whole_ticks {
            return self.linear.key_points(8);
        }
        let (first, last) = (self.range().start.ceil() as i64, self.range().end as i64);
        (first..=last).step_by((last - first) as usize / 12 + 1).map(|tick| tick as f64).collect()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.linear.range()
    }
}

/// The panels side by side, under a title and a subtitle.
pub fn draw(title: &str, subtitle: &str, panels: &[Panel]) -> Result<String> {
    let mut svg = String::new();
    {
        let sheet = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        sheet.fill(&WHITE)?;
        sheet.draw_text(&printable(title), &font(22, INK), (20, 14))?;
        sheet.draw_text(&printable(subtitle), &font(16, GREY), (20, 40))?;
        for (area, panel) in
            sheet.margin(60, 4, 4, 10).split_evenly((1, panels.len())).iter().zip(panels)
        {
            draw_panel(area, panel)?;
        }
        sheet.present()?;
    }
    Ok(svg)
}

fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    TextStyle { color: colour.to_backend_color(), ..("sans-serif", size).into_font().into() }
}

fn draw_panel(
    area: &DrawingArea<SVGBackend, Shift>,
    &Panel { x, y, ref series, ideal }: &Panel,
) -> Result<()> {
    let points = || series.iter().flat_map(|series| &series.points);
    let ideal_line: Vec<(f64, f64)> =
        points().filter_map(|point| Some((point.x, ideal?(point.x)))).collect();
    let heights = points()
        .flat_map(|point| point.bar.unwrap_or([point.y; 2]))
        .chain(ideal_line.iter().map(|point| point.1));
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .x_label_area_size(44)
        .y_label_area_size(72)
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
    let key = |style: ShapeStyle| {
        move |(left, top)| PathElement::new([(left, top), (left + 20, top)], style)
    };
    if ideal.is_some() {
        let line = ideal_line.iter().map(|&(across, up)| place(across, up));
        chart
            .draw_series(DashedLineSeries::new(line, 6, 5, GREY.into()))?
            .label("ideal")
            .legend(key(GREY.into()));
    }
    for (Series { name, points }, colour) in series.iter().zip(COLOURS.iter().cycle()) {
        let line = LineSeries::new(
            points.iter().map(|point| place(point.x, point.y)),
            colour.filled().stroke_width(2),
        );
        let drawn = chart.draw_series(line.point_size(3))?;
        if let Some(name) = name {
            drawn.label(printable(name)).legend(key(colour.stroke_width(2)));
        }
        chart.draw_series(points.iter().filter_map(|point| {
            let ([low, high], (across, up)) =
                (point.bar?.map(|end| y.position(end)), place(point.x, point.y));
            Some(ErrorBar::new_vertical(across, low, up, high, colour.filled(), 7))
        }))?;
    }
    if ideal.is_some() || series.len() > 1 {
        let corner = if matches!(y, Axis::Efficiency) {
            SeriesLabelPosition::LowerLeft
        } else {
            SeriesLabelPosition::UpperLeft
        };
        chart.configure_series_labels().position(corner).label_font(font(15, INK)).draw()?;
    }
    Ok(())
}
