//! A map as a heat map with a legend. All lengths are in pixels.

use itertools::Itertools;

use super::{Map, Shade, Shades};

const LEFT: usize = 36;
const TOP: usize = 76;
const LEGEND_WIDTH: usize = 360;

/// The side of a square that has room for a figure, and of one on a board too large for that.
const LABELLED: usize = 44;
const PLAIN: usize = 16;
const MOST_LABELLED_ROWS: usize = 24;

/// The largest count that fits a square. Beyond it, all squares show shares.
const MOST_IN_FULL: u128 = 99_999;

const UNUSED: &str = "#eee";

/// Draws on the square with this left, top and side.
type Mark = fn(usize, usize, usize) -> String;

pub fn heat_map(map: &Map) -> String {
    let (n, shades) = (map.board.n(), Shades::for_map(map));
    let side = if n <= MOST_LABELLED_ROWS { LABELLED } else { PLAIN };
    let bottom = TOP + side * map.rows.len();
    let (width, height) = (LEFT + (side * n).max(LEGEND_WIDTH + 40) + 20, bottom + 84);
    let title = format!("{n} queens: the solutions through each square");
    let mut subtitle = format!("{} in all", map.solutions);
    if side == LABELLED && shows_shares(map) {
        subtitle += "; each square shows its share";
    }
    let columns: String =
        (0..n).map(|column| number(LEFT + side * column + side / 2, TOP - 6, column)).collect();
    let rows: String = map.rows.clone().map(|row| row_of(map, row, side, shades)).collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#282828">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{LEFT}" y="26" font-size="16">{title}</text>
<text x="{LEFT}" y="46" fill="#666">{subtitle}</text>
<g text-anchor="middle">
{columns}
{rows}</g>
{}</svg>
"##,
        legend(map, shades, bottom + 16)
    )
}

fn shows_shares(map: &Map) -> bool {
    map.counts.iter().flatten().any(|&count| count > MOST_IN_FULL)
}

/// That of a row or a column.
fn number(x: usize, y: usize, line: usize) -> String {
    format!(r##"<text x="{x}" y="{y}" font-size="10" fill="#666">{line}</text>"##)
}

fn row_of(map: &Map, row: usize, side: usize, shades: Shades) -> String {
    let y = TOP + side * (row - map.rows.start);
    let square = |(column, &count): (usize, &u128)| {
        let (x, shade) = (LEFT + side * column, shades.of(count));
        let fill = shade.as_ref().map_or(UNUSED.into(), hex);
        let mut svg = format!(
            r##"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{fill}" stroke="#fff"><title>{row},{column}: {count}</title></rect>"##
        );
        if map.board.queens().contains(&(row, column)) {
            svg += &ring(x, y, side);
        }
        if map.board.blocked().contains(&(row, column)) {
            svg += &cross(x, y, side);
        }
        if let Some(Shade { is_dark, .. }) = shade.filter(|_| side == LABELLED) {
            let figure = match shows_shares(map) {
                false => count.to_string(),
                true => format!("{:.1}%", 100.0 * count as f64 / map.solutions as f64),
            };
            let (x, y, ink) =
                (x + side / 2, y + side / 2 + 4, if is_dark { "#fff" } else { "#000" });
            svg += &format!(r#"<text x="{x}" y="{y}" fill="{ink}">{figure}</text>"#);
        }
        svg
    };
    let squares: String = map.counts[row - map.rows.start].iter().enumerate().map(square).collect();
    format!("{}{squares}\n", number(LEFT - 12, y + side / 2 + 4, row))
}

fn hex(shade: &Shade) -> String {
    format!("#{:x}", shade.colour)
}

/// Marks a given queen.
fn ring(x: usize, y: usize, side: usize) -> String {
    let (x, y, radius) = (x + side / 2, y + side / 2, side / 2 - 2);
    format!(
        r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="#d33" stroke-width="2"/>"##
    )
}

/// Marks a blocked square.
fn cross(x: usize, y: usize, side: usize) -> String {
    let (x, y, arm) = (x + side / 4, y + side / 4, side / 2);
    format!(
        r##"<path d="M{x} {y}l{arm} {arm}m0 -{arm}l-{arm} {arm}" stroke="#777" stroke-width="2"/>"##
    )
}

/// The colour scale, and below it a key to the marks that the map has.
fn legend(map: &Map, Shades { least, most }: Shades, top: usize) -> String {
    const STEPS: usize = 60;
    const STEP_WIDTH: usize = LEGEND_WIDTH / STEPS;
    let step = |step: usize| {
        let share = if least == most { 1.0 } else { step as f64 / (STEPS - 1) as f64 };
        let (x, fill) = (LEFT + step * STEP_WIDTH, hex(&Shades::at(share)));
        format!(r#"<rect x="{x}" y="{top}" width="{STEP_WIDTH}" height="12" fill="{fill}"/>"#)
    };
    let (steps, below, right) =
        ((0..STEPS).map(step).collect::<String>(), top + 27, LEFT + LEGEND_WIDTH);
    let unit = if most == 1 { "solution" } else { "solutions" };
    let scale = format!(
        r#"<g shape-rendering="crispEdges">{steps}</g><text x="{LEFT}" y="{below}">{least}</text><text x="{right}" y="{below}" text-anchor="end">{most} {unit}</text>"#
    );
    let unused = |x, y, side| {
        format!(r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{UNUSED}"/>"#)
    };
    let keys = [
        (map.counts.iter().flatten().any(|&count| count == 0), unused as Mark, "no solution"),
        (map.board.queens().next().is_some(), ring, "given queen"),
        (map.board.blocked().next().is_some(), cross, "blocked"),
    ];
    let key = |(x, (_, mark, name)): (usize, (bool, Mark, &str))| {
        let (mark, x, y) = (mark(x, top + 38, PLAIN), x + PLAIN + 6, top + 50);
        format!(r#"{mark}<text x="{x}" y="{y}">{name}</text>"#)
    };
    let keys: String =
        (LEFT..).step_by(120).zip(keys.into_iter().filter(|key| key.0)).map(key).collect();
    format!("{}{keys}\n", if most > 0 { &scale } else { "" })
}
