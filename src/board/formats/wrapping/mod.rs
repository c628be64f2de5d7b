//! Taking the wrapping off a text that the readers have refused, and handing the rest back to them.
//!
//! This file takes off what stands around a board: text, rules, its size and its name. `frames.rs` takes
//! off what stands between and beside the squares of a grid.

mod frames;
mod labels;

use super::{Found, Line, grid, is_title, read_bare, several_boards};
use crate::board::BoardError;

/// What a program may call a board. Any other name might be that of something else, such as blocked squares.
const NAMES: [&str; 6] = ["q", "queens", "board", "solution", "output", "FEN"];

/// A board, or why there is none. It is `None` if there was no wrapping to take off.
type Unwrapped = Option<Result<Found, BoardError>>;

pub fn read(lines: &[Line]) -> Unwrapped {
    // A spreadsheet saves an empty row as its separators.
    let has_content = |(_, text): &Line| !text.chars().all(grid::is_filler);
    let lines: &[Line] = &lines.iter().copied().filter(has_content).collect::<Vec<_>>();
    // A line with a name may be the board's, or only text beside it.
    let with_names = Wrapped { lines, takes_names: true }.read();
    if let Some(Err(_)) = with_names
        && let Some(Ok(found)) = (Wrapped { lines, takes_names: false }).read()
    {
        return Some(Ok(found));
    }
    with_names
}

struct Wrapped<'a> {
    lines: &'a [Line<'a>],
    /// Whether what follows a name is taken for the board.
    takes_names: bool,
}

impl<'a> Wrapped<'a> {
    /// Finds the board's lines between the margins, and checks the size above them.
    fn read(&self) -> Unwrapped {
        let lines = self.lines;
        let first_from = |start| (start..lines.len()).find(|&at| !self.is_margin(lines[at].1));
        let top = first_from(0);
        let size = top.and_then(|at| {
            let (line, text) = lines[at];
            // A lone 1 is a board.
            let n = size_in(text).filter(|&n| n > 1 || first_from(at + 1).is_some())?;
            Some((line, n))
        });
        let first = if size.is_some() { first_from(top? + 1) } else { top };
        let above = &lines[..first.unwrap_or(lines.len())];
        if let Some(error) = above.iter().find_map(|line| unknown_name(line, first.is_some())) {
            return Some(Err(error));
        }
        let last = lines.iter().rposition(|(_, text)| !self.is_margin(text))?;
        let found = self.read_between_rules(first?, last)?;
        let Some((line, n)) = size else { return Some(found) };
        Some(found.and_then(|found| match found.board.n() {
            rows if rows == n => Ok(Found { size_line: Some(line), ..found }),
            rows => Err(
                BoardError::new(format!("this says {n}, but the board has {rows} rows")).at(line),
            ),
        }))
    }

    /// Dashes are open squares too. So a line of them that fits the grid is a row if it is needed as one,
    /// or if the grid has other dashes.
    fn read_between_rules(&self, first: usize, last: usize) -> Unwrapped {
        let core = &self.lines[first..=last];
        if core.iter().all(|(_, text)| !text.contains('-'))
            && let Some(Ok(found)) = self.read_core(core)
        {
            return Some(Ok(found));
        }
        let squares = || core[0].1.chars().filter(|&c| !grid::is_filler(c));
        let width = if squares().all(grid::is_mark) { squares().count() } else { 0 };
        let fits = |(_, text): &&Line| text.len() == width && text.chars().all(|c| c == '-');
        let above = self.lines[..first].iter().rev().take_while(fits).count();
        let below = self.lines[last + 1..].iter().take_while(fits).count();
        self.read_core(&self.lines[first - above..=last + below])
    }

    /// Takes off a name and the end of its statement.
    fn read_core(&self, core: &[Line<'a>]) -> Unwrapped {
        if let Some(&(line, _)) = core[1..].iter().find(|(_, text)| self.named(text).is_some()) {
            return Some(Err(several_boards(line)));
        }
        let mut bare = core.to_vec();
        bare[0].1 = self.named(core[0].1).unwrap_or(core[0].1);
        let (_, end) = &mut bare[core.len() - 1];
        *end = end.strip_suffix(';').filter(|list| list.ends_with([']', '}', ')'])).unwrap_or(end);
        match read_bare(&bare) {
            Ok(found) => Some(Ok(found)),
            Err(error) => frames::read(&bare).or((bare != self.lines).then_some(Err(error))),
        }
    }

    fn named(&self, text: &'a str) -> Option<&'a str> {
        after_name(text).filter(|rest| self.takes_names && !rest.is_empty())
    }

    fn is_margin(&self, text: &'a str) -> bool {
        let is_text = is_title(text) && !frames::is_header(text) || after_name(text).is_some();
        self.named(text).is_none() && (is_text || frames::is_rule(text))
    }
}

/// The number in `4` or in `N = 4`.
fn size_in(text: &str) -> Option<usize> {
    let number =
        text.split_once(['=', ':']).filter(|(name, _)| name.trim().eq_ignore_ascii_case("n"));
    let number = number.map_or(text, |(_, number)| number).trim_matches(grid::is_filler);
    // A longer number is a row of 0 and 1.
    number.parse().ok().filter(|_| number.len() <= 2 && !number.starts_with(['0', '+']))
}

/// What follows `board =` or `Solution 2:`, unless that is only more text.
fn after_name(text: &str) -> Option<&str> {
    let (name, rest) = text.split_once(['=', ':'])?;
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || " #_".contains(c));
    let rest = rest.trim();
    let is_text = is_title(rest) || rest.parse::<usize>().is_ok();
    let is_known = NAMES.iter().any(|known| name.eq_ignore_ascii_case(known));
    is_known.then_some(if is_text { "" } else { rest })
}

/// The error for a line that gives another name to what follows it, or to the only list that there is.
fn unknown_name(&(line, text): &Line, has_more: bool) -> Option<BoardError> {
    let (name, value) = text.split_once('=').filter(|_| after_name(text).is_none())?;
    let is_open = value.trim().is_empty()
        || value.matches(['[', '{']).count() > value.matches([']', '}']).count();
    let is_list = value.trim().starts_with(['[', '{']);
    let name: String = name.trim().chars().take(30).collect();
    let cause =
        format!("{name:?} may not be the board: its name must be one of {}", NAMES.join(", "));
    (if has_more { is_open } else { is_list }).then(|| BoardError::new(cause).at(line))
}
