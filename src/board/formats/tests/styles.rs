//! Random boards, printed in every style and with random decorations.

use fastrand::Rng;
use itertools::Itertools;

use crate::board::Board;

/// A board's rows, with these marks for open squares, queens and blocked squares.
fn marked(board: &Board, marks: [&str; 3]) -> Vec<Vec<String>> {
    let mark = |square| marks[".Q*".find(square).unwrap()].to_owned();
    board.to_string().lines().map(|row| row.chars().map(mark).collect()).collect()
}

fn framed(rows: &[Vec<String>], [before, between, after]: [&str; 3]) -> Vec<String> {
    rows.iter().map(|cells| format!("{before}{}{after}", cells.join(between))).collect()
}

fn labelled(rows: Vec<Vec<String>>, label: impl Fn(usize) -> usize) -> Vec<Vec<String>> {
    (0..).zip(rows).map(|(at, cells)| [vec![label(at).to_string()], cells].concat()).collect()
}

const GRID_STYLES: usize = 13;

/// One of the styles in which every square has a cell.
fn as_grid(board: &Board, style: usize, rng: &mut Rng) -> String {
    let n = board.n();
    let dots = marked(board, [".", "Q", "*"]);
    let bits = marked(board, ["0", "1", "*"]);
    let floats = marked(board, ["0.", "1.", "*"]);
    let table = framed(&marked(board, [" ", "♛", "*"]), ["| ", " | ", " |"]);
    let name = *rng.choice(&["", "board = ", "Solution 2: ", "q="]).unwrap();
    let end = if rng.bool() { ",\n " } else { "," };
    let files = || ('a'..='z').take(n).map(String::from).collect::<Vec<_>>();
    let lines = match style {
        0 => {
            let all = [[".", "Q", "*"], ["_", "q", "*"], ["-", "♕", "*"], ["0", "1", "*"]];
            let marks = *rng.choice(&all).unwrap();
            framed(&marked(board, marks), ["", rng.choice(["", " ", "\t", ",", ";"]).unwrap(), ""])
        }
        1 => vec![framed(&dots, ["", "", ""]).join("/")],
        2 => vec![format!("{name}[{}]", framed(&dots, ["\"", "", "\""]).join(end))],
        3 => vec![format!("{name}[{}]", framed(&bits, ["[", ", ", "]"]).join(end))],
        4 => vec![format!("[{}]", framed(&floats, ["[", " ", "]"]).join("\n "))],
        5 => framed(&bits, ["{", ", ", "},"]),
        6 => vec![format!("{name}[{}];", framed(&dots, ["['", "', '", "']"]).join(end))],
        7 => [vec!["|   ".repeat(n) + "|", "|---".repeat(n) + "|"], table].concat(),
        8 => std::iter::repeat_n("+---".repeat(n) + "+", n + 1).interleave(table).collect(),
        9 => framed(&dots, ["| ", " | ", " |"]),
        10 => {
            let header = (0..n).map(|column| format!(",{column}")).collect();
            [vec![header], framed(&labelled(bits, |row| row), ["", ",", ""])].concat()
        }
        11 => [framed(&labelled(dots, |row| n - row), ["", " ", ""]), vec![files().join(" ")]]
            .concat(),
        _ => {
            // From Black's side.
            let turned =
                dots.into_iter().rev().map(|row| row.into_iter().rev().collect()).collect();
            let files = vec![files().into_iter().rev().collect::<Vec<_>>().join(" ")];
            [files.clone(), framed(&labelled(turned, |row| row + 1), ["", " ", ""]), files].concat()
        }
    };
    lines.join("\n")
}

/// A style that only names the queens, of which no row has two.
fn as_list(board: &Board, rng: &mut Rng) -> String {
    let n = board.n();
    let column = |row| board.queens().find(|queen| queen.0 == row).map(|queen| queen.1);
    let columns = (0..n).map(|row| column(row).map_or("-1".into(), |column| column.to_string()));
    let list = columns.collect::<Vec<_>>().join(rng.choice([" ", ",", ", "]).unwrap());
    let run = |len: usize| if len == 0 { String::new() } else { len.to_string() };
    let rank = |row| {
        column(row).map_or(run(n), |column| format!("{}Q{}", run(column), run(n - 1 - column)))
    };
    let fen = (0..n).map(rank).collect::<Vec<_>>().join("/");
    let (named, game) = (format!("queens = [{list}];"), format!("FEN: {fen} w - - 0 1"));
    let styles = [format!("[{list}]"), named, list, game, fen];
    rng.choice(styles).unwrap()
}

fn decorated(text: &str, n: usize, rng: &mut Rng) -> String {
    let title =
        rng.choice(["", "Solution 1\n", "My N queens\n\n", "```text\n", "==========\n"]).unwrap();
    let size = rng.choice([String::new(), format!("{n}\n"), format!("N = {n}\n")]).unwrap();
    let below =
        rng.choice(["", "\n----------", "\n2 solutions found", "\n```\ntime = 0.01 s\n"]).unwrap();
    format!("{title}{size}{text}{below}")
}

/// No two queens share a row or a column. Ten is left out, since a rule of ten dashes may then be a row.
fn random_board(with_blocks: bool, rng: &mut Rng) -> Board {
    let n = rng.choice([3, 4, 5, 8, 9, 11, 12]).unwrap();
    (0..n).fold(Board::new(n).unwrap(), |board, row| {
        let (queen, block) = (rng.usize(..n + 2), rng.usize(..2 * n));
        let is_free = queen < n && board.queens().all(|(_, column)| column != queen);
        let board = if is_free { board.queen(row, queen).unwrap() } else { board };
        let is_blocked = with_blocks && block < n && block != queen;
        if is_blocked { board.block(row, block).unwrap() } else { board }
    })
}

/// Doubles or drops one line, one square or one bracket.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut parts: Vec<&str> = match rng.u8(..3) {
        0 if text.lines().count() > 1 => text.split_inclusive('\n').collect(),
        _ => text.split_inclusive(|_| true).collect(),
    };
    // Between bars, a cell that loses its mark is still a cell.
    let signs = if text.contains('|') { "|" } else { ".Q*0_[]{}" };
    let may_change = |&at: &usize| parts[at].len() > 3 || parts[at].contains(|c| signs.contains(c));
    let places: Vec<usize> = (0..parts.len()).filter(may_change).collect();
    match rng.choice(places) {
        Some(at) if rng.bool() => parts.insert(at, parts[at]),
        Some(at) => _ = parts.remove(at),
        None => {}
    }
    parts.concat()
}

const ROUNDS: u64 = if cfg!(emulated) { 200 } else { 20_000 };

/// A board in any style, and the text for it. With `damage`, that has one fault.
pub fn random_text(seed: u64, damage: bool) -> (Board, String) {
    let rng = &mut Rng::with_seed(seed);
    let style = rng.usize(..GRID_STYLES + 3);
    let board = random_board(style < GRID_STYLES, rng);
    let text = if style < GRID_STYLES { as_grid(&board, style, rng) } else { as_list(&board, rng) };
    let text = if damage { damaged(&(text + "\n"), rng) } else { text };
    let text = decorated(&text, board.n(), rng);
    (board, text.replace('\n', rng.choice(["\n", "\r\n", " \n"]).unwrap()))
}

#[test]
fn every_style_gives_the_same_board() {
    for seed in 0..ROUNDS {
        let (board, text) = random_text(seed, false);
        assert_eq!(text.parse(), Ok(board), "\n{text}");
    }
}

#[test]
fn a_damaged_grid_gives_the_same_board_or_an_error() {
    let mut refused = 0;
    for seed in 0..ROUNDS {
        let rng = &mut Rng::with_seed(seed);
        let board = random_board(true, rng);
        let text = as_grid(&board, rng.usize(..GRID_STYLES), rng) + "\n";
        let text = decorated(&damaged(&text, rng), board.n(), rng);
        match text.parse::<Board>() {
            Ok(read) => assert_eq!(read, board, "\n{text}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > ROUNDS / 2);
}
