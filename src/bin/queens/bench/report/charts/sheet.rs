//! What every plot has: a title, notes, and a white ground of its own, so that it reads the same on
//! light and dark pages.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::terminal::{printable, wrapped};

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 880;
const HEADING_HEIGHT: u32 = 60;
const NOTE_HEIGHT: u32 = 20;

/// The characters of a note that fit on one line.
const NOTE_WIDTH: usize = 115;

/// The most characters of a machine's name.
pub const NAME_LENGTH: usize = 44;

/// The pixels that a character of the usual text takes, on the safe side.
pub const CHARACTER_WIDTH: u32 = 7;

pub const INK: RGBColor = RGBColor(40, 40, 40);
pub const GREY: RGBColor = RGBColor(130, 130, 130);
pub const PALE: RGBColor = RGBColor(185, 185, 185);
pub const GRID: RGBColor = RGBColor(228, 228, 228);

/// The Okabe-Ito colours, which colour-blind readers can tell apart.
pub const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

pub struct Sheet {
    pub title: String,
    pub subtitle: String,
    /// The lines below the plots.
    pub notes: Vec<String>,
}

impl Sheet {
    /// The SVG, in which `plots` gets an area of this height.
    pub fn draw(&self, height: u32, plots: impl FnOnce(&Area) -> Result<()>) -> Result<String> {
        let notes: Vec<String> =
            self.notes.iter().flat_map(|note| wrapped(&printable(note), NOTE_WIDTH)).collect();
        let (mut svg, notes_height) = (String::new(), NOTE_HEIGHT * notes.len() as u32 + 4);
        {
            let size = (WIDTH, HEADING_HEIGHT + height + notes_height);
            let sheet = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            sheet.fill(&WHITE)?;
            sheet.draw_text(&printable(&self.title), &font(22, INK), (20, 14))?;
            sheet.draw_text(&printable(&self.subtitle), &font(16, GREY), (20, 40))?;
            plots(&sheet.margin(HEADING_HEIGHT, notes_height, 4, 10))?;
            for (line, note) in (0..).zip(&notes) {
                let top = HEADING_HEIGHT + height + NOTE_HEIGHT * line;
                sheet.draw_text(note, &font(15, INK), (20, top as i32))?;
            }
            sheet.present()?;
        }
        Ok(svg)
    }
}

pub fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    TextStyle { color: colour.to_backend_color(), ..("sans-serif", size).into_font().into() }
}
