//! Text in columns.

/// Rows of cells under a header. The first column is aligned left, and the others right.
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A table that would be wider than this has its columns closer together.
const WIDTH: usize = 80;

impl Table {
    pub fn to_text(&self) -> String {
        let lines = || [&self.header].into_iter().chain(&self.rows);
        let width =
            |column: usize| lines().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        let is_wide = widths.iter().map(|width| width + 2).sum::<usize>() > WIDTH + 2;
        let gap = if is_wide { " " } else { "  " };
        let line = |cells: &Vec<String>| {
            let padded =
                cells.iter().zip(&widths).enumerate().map(
                    |(column, (cell, &width))| match column {
                        0 => format!("{cell:<width$}"),
                        _ => format!("{gap}{cell:>width$}"),
                    },
                );
            padded.collect::<String>().trim_end().to_owned() + "\n"
        };
        lines().map(line).collect()
    }
}

/// One name and its value on each line.
pub fn facts(facts: &[(&str, String)]) -> String {
    let width = facts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    facts
        .iter()
        .map(|(name, value)| format!("{name:<width$}  {}\n", super::printable(value)))
        .collect()
}
