//! Drawing bar charts side by side, with one line for each machine.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::sheet::{Area, CHARACTER_WIDTH, GREY, INK, NAME_LENGTH, font};
use crate::terminal::shortened;

const HEADING_HEIGHT: i32 = 52;
const LINE_HEIGHT: i32 = 26;
const BAR_HEIGHT: i32 = 18;

/// The pixels beside the longest bar, beyond those of the longest figure.
const FIGURE_WIDTH: i32 = 16;

/// One figure of every machine that has it, as a value and as text.
pub struct Chart {
    pub title: &'static str,
    pub bars: Vec<Option<(f64, String)>>,
}

pub fn height(machines: usize) -> u32 {
    (HEADING_HEIGHT + LINE_HEIGHT * machines as i32 + 16) as u32
}

pub fn draw(
    area: &Area,
    machines: &[(&str, RGBColor)],
    unit: &str,
    charts: &[Chart],
) -> Result<()> {
    let names: Vec<String> =
        machines.iter().map(|(name, _)| shortened(name, NAME_LENGTH)).collect();
    let longest_name = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let names_width = (24 + CHARACTER_WIDTH * longest_name as u32) as i32;
    let chart_width = (area.dim_in_pixel().0 as i32 - names_width) / charts.len() as i32;
    let middles = || (HEADING_HEIGHT + LINE_HEIGHT / 2..).step_by(LINE_HEIGHT as usize);
    let text = |across| font(15, INK).pos(Pos::new(across, VPos::Center));
    for (middle, name) in middles().zip(&names) {
        area.draw_text(name, &text(HPos::Right), (names_width - 8, middle))?;
    }
    for (left, Chart { title, bars }) in (names_width..).step_by(chart_width as usize).zip(charts) {
        area.draw_text(title, &font(18, INK), (left, 14))?;
        area.draw_text(&format!("{unit}, higher is better"), &font(14, GREY), (left, 34))?;
        let longest = bars.iter().flatten().map(|&(value, _)| value).fold(0.0, f64::max);
        let figures = bars.iter().flatten().map(|(_, figure)| figure.chars().count() as i32);
        let room = chart_width - FIGURE_WIDTH - CHARACTER_WIDTH as i32 * figures.max().unwrap_or(0);
        for ((middle, (_, colour)), bar) in middles().zip(machines).zip(bars) {
            let Some((value, figure)) = bar else { continue };
            let right = left + ((f64::from(room) * value / longest) as i32).max(1);
            let corners = [(left, middle - BAR_HEIGHT / 2), (right, middle + BAR_HEIGHT / 2)];
            area.draw(&Rectangle::new(corners, colour.filled()))?;
            area.draw_text(figure, &text(HPos::Left), (right + 6, middle))?;
        }
    }
    Ok(())
}
