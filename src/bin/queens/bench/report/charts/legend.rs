//! A legend above a plot, where it can cover no data.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::sheet::{Area, CHARACTER_WIDTH, INK, NAME_LENGTH, font};
use crate::terminal::{printable, shortened};

const LINE_HEIGHT: i32 = 20;
const KEY_WIDTH: i32 = 20;

/// Draws the entries in lines from `left` on, and returns the area below them.
pub fn draw<'a>(area: &Area<'a>, left: i32, entries: &[(String, ShapeStyle)]) -> Result<Area<'a>> {
    let (mut x, mut y) = (left, LINE_HEIGHT / 2);
    for (name, style) in entries {
        let name = shortened(&printable(name), NAME_LENGTH);
        let width = KEY_WIDTH + 6 + (CHARACTER_WIDTH * name.chars().count() as u32) as i32;
        if x > left && x + width > area.dim_in_pixel().0 as i32 {
            (x, y) = (left, y + LINE_HEIGHT);
        }
        area.draw(&PathElement::new([(x, y), (x + KEY_WIDTH, y)], *style))?;
        let text = font(15, INK).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(&name, &text, (x + KEY_WIDTH + 6, y))?;
        x += width + 20;
    }
    Ok(area.margin(y + LINE_HEIGHT / 2, 0, 0, 0))
}
