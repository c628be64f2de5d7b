//! The formats of `queens map`, and the colours that two of them share.

mod svg;
mod text;

use queens::Map;

use crate::terminal::stdout_takes_colour;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// An aligned table; on a terminal, a shaded one
    Text,
    /// One object
    Json,
    /// A header, and one line for each row
    Csv,
    /// A heat map
    Svg,
}

impl Format {
    pub fn render(self, map: &Map, to_stdout: bool) -> String {
        match self {
            Self::Text => text::table(map, to_stdout && stdout_takes_colour()),
            Self::Json => text::json(map),
            Self::Csv => text::csv(map),
            Self::Svg => svg::heat_map(map),
        }
    }
}

/// A colour scale for the counts above 0. It also reads in grey, and to the colour-blind.
#[derive(Clone, Copy)]
struct Shades {
    least: u128,
    most: u128,
}

struct Shade {
    colour: colorous::Color,
    /// Whether text on it should be white.
    is_dark: bool,
}

impl Shades {
    fn for_map(map: &Map) -> Self {
        // A given queen has all solutions, which would leave the others at one end of the scale.
        let counts = map.counts.iter().flatten().copied();
        let varying = counts.filter(|count| (1..map.solutions).contains(count));
        Self {
            least: varying.clone().min().unwrap_or(map.solutions),
            most: varying.max().unwrap_or(map.solutions),
        }
    }

    /// At a `share` of the way from the least to the most.
    fn at(share: f64) -> Shade {
        Shade { colour: colorous::VIRIDIS.eval_continuous(share), is_dark: share < 0.55 }
    }

    fn of(self, count: u128) -> Option<Shade> {
        let share = || match self.most - self.least {
            0 => 1.0,
            range => (count.min(self.most) - self.least) as f64 / range as f64,
        };
        (count > 0).then(|| Self::at(share()))
    }
}
