//! Finding the lines of a board among its margins. Every other line is an error.

use super::text::roles::{Role, refusal};
use super::text::tokens::{BARS, Line};
use super::{Format, KNOWN_FORMATS, SECOND_BOARD, columns, grid};
use crate::board::{BoardError, MAX_BOARD_N};

/// Where everything stands in a text.
pub struct Layout<'t, 'a> {
    pub format: Format,
    pub board: Vec<&'t Line<'a>>,
    /// The numbers of the margins that are not blank, but for the rules within the board.
    pub passed_over: Vec<usize>,
    pub lines: &'t [(Role, Line<'a>)],
    /// What the lines that give a size say.
    sizes: Vec<(usize, &'t Line<'a>)>,
}

impl<'t, 'a> Layout<'t, 'a> {
    pub fn of(lines: &'t [(Role, Line<'a>)]) -> Result<Self, BoardError> {
        let having = |is_it: fn(Role) -> bool| -> Vec<&Line> {
            lines.iter().filter(|(role, _)| is_it(*role)).map(|(_, line)| line).collect()
        };
        if let Some(line) = having(|role| role == Role::Data).first() {
            return Err(refusal(line));
        }
        let squares = having(|role| matches!(role, Role::Squares { .. }));
        let numbers = having(|role| matches!(role, Role::Number(_)));
        let dashes = dash_rows(&squares, &having(|role| role == Role::Rule));
        // Without other squares, the numbers are a list with one on each line, or else rows of 0 and 1.
        let is_upright =
            dashes.is_empty() && squares.iter().all(|line| line.words().eq([columns::NO_QUEEN]));
        let first_without_bars = squares.first().filter(|line| !line.starts_with(BARS));
        let (format, width) = match numbers.iter().map(|line| width(line)).max() {
            Some(longest @ 3..) if is_upright => (Format::Grid, Some(longest)),
            _ if is_upright => (Format::Columns, None),
            _ => (Format::of(&squares), first_without_bars.map(|line| width(line))),
        };
        let is_row = |(role, line): &(Role, Line)| match role {
            Role::Squares { .. } => true,
            Role::Number(_) if format == Format::Grid => line
                .words()
                .all(|word| Some(word.len()) == width && word.chars().all(grid::is_mark)),
            Role::Number(_) => format == Format::Columns && is_upright,
            _ => format == Format::Grid && dashes.binary_search(&line.number).is_ok(),
        };
        let ends = lines.iter().position(is_row).zip(lines.iter().rposition(is_row));
        let no_row = || BoardError::new(format!("there is no row of squares. {KNOWN_FORMATS}"));
        let (first, last) = ends.ok_or_else(no_row)?;

        let mut layout =
            Self { format, board: Vec::new(), passed_over: Vec::new(), lines, sizes: Vec::new() };
        for (at, both @ (role, line)) in lines.iter().enumerate() {
            let is_within = (first..=last).contains(&at);
            match *role {
                Role::Blank => {}
                Role::Squares { starts: true } if at > first => {
                    return Err(line.error(SECOND_BOARD));
                }
                _ if is_row(both) => layout.board.push(line),
                Role::Number(n @ 1..=MAX_BOARD_N) if at < first => layout.sizes.push((n, line)),
                Role::Number(_) if at < last => layout.board.push(line),
                Role::Size(n) if !is_within => layout.sizes.push((n, line)),
                // Short dashes are a rule only under the header of Markdown.
                Role::Rule
                    if is_within
                        && format == Format::Grid
                        && (layout.board.len() == 1 || line.words().all(|it| it.len() >= 3)) => {}
                _ if is_within && !(*role == Role::Caption && line.text.starts_with("```")) => {
                    let why = "this stands between the rows, and a file holds just one board";
                    return Err(line.error(why));
                }
                _ => layout.passed_over.push(line.number),
            }
        }
        Ok(layout)
    }

    pub fn expect_size(&self, rows: usize) -> Result<(), BoardError> {
        let Some((n, line)) = self.sizes.iter().find(|(n, _)| *n != rows) else { return Ok(()) };
        Err(BoardError::new(format!("this says {n}, but the board has {rows} rows"))
            .at(line.number))
    }

    /// The lines after the board's first, with their roles.
    pub fn after_first(&self) -> impl Iterator<Item = &'t (Role, Line<'a>)> {
        self.lines[self.board[0].number..].iter().filter(|(role, _)| *role != Role::Blank)
    }
}

fn width(line: &Line) -> usize {
    line.words().map(|word| word.chars().count()).sum()
}

/// The numbers of the rules that are rows of open squares. They are if they are as wide as another row with
/// dashes or, where no other line has a square, if there are as many of them as they are wide.
fn dash_rows(squares: &[&Line], rules: &[&Line]) -> Vec<usize> {
    let is_plain = |line: &&&Line| !line.text.contains(['=', ':', '+', '─']);
    let rules: Vec<_> =
        rules.iter().filter(is_plain).map(|line| (line.number, width(line))).collect();
    let has = |line: &Line, is_it: fn(char) -> bool| line.words().any(|word| word.contains(is_it));
    let own = match squares.iter().find(|line| has(line, |c| c == '-')) {
        Some(row) => Some(width(row)),
        None if squares.iter().any(|line| has(line, grid::is_mark)) => None,
        None => (1..=MAX_BOARD_N).rfind(|&n| rules.iter().filter(|rule| rule.1 == n).count() >= n),
    };
    rules.iter().filter(|rule| Some(rule.1) == own).map(|rule| rule.0).collect()
}
