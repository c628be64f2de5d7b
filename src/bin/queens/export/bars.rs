//! Drawing a bar chart.

use anyhow::Result;
use plotters::prelude::*;

use super::sheet::{Area, COLOURS, GREY, INK, font};
use crate::terminal::printable;

/// The pixels that each bar takes, with its name above it.
pub const BAR_HEIGHT: u32 = 46;

/// The pixels beside the longest bar, for its figure.
const FIGURE_WIDTH: u32 = 230;

pub struct Bar {
    pub name: String,
    pub value: f64,
    pub figure: String,
}

pub fn draw(area: &Area, bars: &[Bar]) -> Result<()> {
    let (left, room) = (16, f64::from(area.dim_in_pixel().0 - FIGURE_WIDTH));
    let longest = bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
    for (top, bar) in (8..).step_by(BAR_HEIGHT as usize).zip(bars) {
        let right = left + ((room * bar.value / longest) as i32).max(1);
        area.draw_text(&printable(&bar.name), &font(15, INK), (left, top))?;
        area.draw(&Rectangle::new([(left, top + 17), (right, top + 35)], COLOURS[0].filled()))?;
        area.draw_text(&bar.figure, &font(15, GREY), (right + 8, top + 20))?;
    }
    Ok(())
}
