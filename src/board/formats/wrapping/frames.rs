//! Taking the brackets and the bars off a grid. `labels.rs` takes its labels off.

use super::labels::{Axis, Labels, Row};
use crate::board::formats::{Found, KNOWN_FORMATS, Line, grid};
use crate::board::{Board, BoardError};

const BARS: [char; 2] = ['|', '│'];
const DASHES: [char; 3] = ['-', '=', '─'];
const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// The grid in some lines, or why there is none. It is `None` if they have no such frame.
pub fn read(lines: &[Line]) -> Option<Result<Found, BoardError>> {
    let found = |format| {
        move |board| Found {
            board,
            format,
            lines: lines[0].0..=lines[lines.len() - 1].0,
            size_line: None,
        }
    };
    let openings: usize = lines.iter().map(|(_, text)| text.matches(OPENING).count()).sum();
    if lines[0].1.starts_with(OPENING) {
        // Several marks in one string are a LeetCode array, and other numbers are columns.
        let is_matrix = openings > 1
            && lines.iter().all(|(_, text)| cells(text).all(|cell| is_one_mark(plain(cell))));
        return is_matrix
            .then(|| matrix(lines).and_then(|rows| as_grid(&rows)).map(found("a matrix")));
    }
    let has_bars = lines.iter().any(|(_, text)| text.contains(BARS));
    let mut rows = if has_bars {
        table(lines)
    } else {
        lines.iter().map(|&(line, text)| (line, cells(text).collect())).collect()
    };
    let labels = Labels::take_off(&mut rows);
    let format = if labels.rows.is_some() || labels.columns.is_some() {
        "a grid with labels"
    } else {
        has_bars.then_some("a table")?
    };
    let squares: Vec<Line> = lines.iter().copied().filter(|(_, text)| !is_header(text)).collect();
    Some(
        grid::expect_no_empty_cell(&squares)
            .and_then(|()| as_grid(&rows))
            .and_then(|board| labels.turn(&board, lines[0].0))
            .map(found(format)),
    )
}

/// Whether a line only draws a border, with three dashes or more to a cell.
pub fn is_rule(text: &str) -> bool {
    let is_joint = |c: char| BARS.contains(&c) || c.is_whitespace() || "+:┌┬┐├┼┤└┴┘".contains(c);
    let mut runs = text.split(is_joint).filter(|run| !run.is_empty()).peekable();
    runs.peek().is_some()
        && runs.all(|run| run.chars().count() >= 3 && run.chars().all(|c| DASHES.contains(&c)))
}

/// Whether a line is the labels of some columns.
pub fn is_header(text: &str) -> bool {
    Axis::of_header(&cells(text).collect::<Vec<_>>()).is_some()
}

fn cells(text: &str) -> impl Iterator<Item = &str> {
    let separates =
        |c: char| grid::is_filler(c) || c == '\'' || OPENING.contains(&c) || CLOSING.contains(&c);
    text.split(separates).filter(|cell| !cell.is_empty())
}

/// A cell as a grid has it.
fn plain(cell: &str) -> &str {
    match cell {
        "" | "0." | "0.0" => ".",
        "1." | "1.0" => "Q",
        cell => cell,
    }
}

fn is_one_mark(cell: &str) -> bool {
    cell.chars().count() == 1
        && (cell.chars().all(grid::is_mark) || !cell.contains(char::is_numeric))
}

fn as_grid(rows: &[Row]) -> Result<Board, BoardError> {
    let texts: Vec<String> =
        rows.iter().map(|(_, cells)| cells.iter().map(|cell| plain(cell)).collect()).collect();
    grid::read_rows(rows.iter().zip(&texts).map(|((line, _), text)| (*line, text.as_str())))
}

/// Rows in brackets, with or without brackets around them all.
fn matrix<'a>(lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, BoardError> {
    let malformed = |line| {
        BoardError::new(format_args!("the brackets make no matrix. {KNOWN_FORMATS}")).at(line)
    };
    let (mut rows, mut open) = (Vec::<Row>::new(), Vec::new());
    // How deep the rows lie, and whether one is being read.
    let (mut depth, mut is_in_row) = (None, false);
    for &(line, text) in lines {
        for piece in text.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
            for cell in cells(piece) {
                if *depth.get_or_insert(open.len()) != open.len() || open.len() > 2 {
                    return Err(malformed(line));
                }
                if !std::mem::replace(&mut is_in_row, true) {
                    rows.push((line, Vec::new()));
                }
                rows.last_mut().expect("it was just started").1.push(cell);
            }
            let kind =
                |brackets: [char; 3]| brackets.iter().position(|&bracket| piece.ends_with(bracket));
            let is_sound = match (kind(OPENING), kind(CLOSING)) {
                (Some(kind), _) => {
                    let is_second_matrix = open.is_empty() && depth == Some(2);
                    open.push(kind);
                    !is_in_row && !is_second_matrix
                }
                (_, Some(kind)) => {
                    let is_empty_row = !std::mem::take(&mut is_in_row)
                        && depth.is_none_or(|depth| depth <= open.len());
                    open.pop() == Some(kind) && !is_empty_row
                }
                _ => true,
            };
            if !is_sound {
                return Err(malformed(line));
            }
        }
    }
    if open.is_empty() { Ok(rows) } else { Err(malformed(lines[lines.len() - 1].0)) }
}

/// Rows with bars, between which an empty cell is open.
fn table<'a>(lines: &[Line<'a>]) -> Vec<Row<'a>> {
    let row = |&(line, text): &Line<'a>| {
        let parts: Vec<&str> = text.split(BARS).collect();
        let cells_of = |(at, &part): (usize, &&'a str)| {
            let is_empty_cell = at > 0 && at + 1 < parts.len() && cells(part).next().is_none();
            cells(part).chain(is_empty_cell.then_some(""))
        };
        (line, parts.iter().enumerate().flat_map(cells_of).collect::<Vec<_>>())
    };
    let mut rows: Vec<Row> = lines.iter().filter(|(_, text)| !is_rule(text)).map(row).collect();
    // Markdown has just one rule, under a header that it cannot do without.
    let is_markdown =
        rows.len() + 1 == lines.len() && lines.get(1).is_some_and(|(_, text)| is_rule(text));
    if is_markdown && rows[0].1.iter().all(|cell| cell.is_empty()) {
        rows.remove(0);
    }
    rows
}
