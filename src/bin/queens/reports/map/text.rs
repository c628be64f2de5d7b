//! A map as a table, as JSON and as CSV.

use itertools::Itertools;
use serde_json::json;

use super::{Map, Shade, Shades};

pub fn table(map: &Map, is_shaded: bool) -> String {
    let cells = figures(map);
    let width = |column: usize| cells.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..map.board.n()).map(width).collect();
    let (widest, shades) = (widths.iter().copied().max().unwrap_or(0), Shades::for_map(map));
    let line = |counts: &Vec<u128>| {
        let cell = |(&count, &width): (&u128, &usize)| match shades.of(count) {
            _ if !is_shaded => format!("{count:>width$}"),
            Some(shade) => format!("{} {count:>widest$} \x1b[0m", escape(&shade)),
            None => format!(" {count:>widest$} "),
        };
        counts.iter().zip(&widths).map(cell).join(if is_shaded { "" } else { " " }) + "\n"
    };
    map.counts.iter().map(line).collect()
}

/// A shade in the colour cube of the 256-colour palette, which every terminal has.
fn escape(Shade { colour, is_dark }: &Shade) -> String {
    // The cube's levels are 0, 95, 135, 175, 215 and 255.
    let level = |channel: u8| if channel < 48 { 0 } else { ((channel - 35) / 40).max(1) };
    let ground = 16 + 36 * level(colour.r) + 6 * level(colour.g) + level(colour.b);
    format!("\x1b[38;5;{};48;5;{ground}m", if *is_dark { 231 } else { 16 })
}

/// The counts are strings, because a double loses digits.
pub fn json(map: &Map) -> String {
    let mut fields = json!({
        "n": map.board.n(),
        "solutions": map.solutions.to_string(),
        "rows": map.rows.clone().collect::<Vec<_>>(),
        "counts": figures(map),
    });
    if map.board.queens().chain(map.board.blocked()).next().is_some() {
        fields["board"] = format!("{:#}", map.board).into();
    }
    format!("{fields}\n")
}

/// It holds only numbers, so nothing needs quoting.
pub fn csv(map: &Map) -> String {
    let columns: String = (0..map.board.n()).map(|column| format!(",{column}")).collect();
    let line = |(row, cells): (usize, Vec<String>)| format!("{row},{}\n", cells.join(","));
    format!("row{columns}\n{}", map.rows.clone().zip(figures(map)).map(line).collect::<String>())
}

fn figures(map: &Map) -> Vec<Vec<String>> {
    map.counts.iter().map(|row| row.iter().map(u128::to_string).collect()).collect()
}
