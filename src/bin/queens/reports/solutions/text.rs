//! Boards as plain text. There can be billions, so these write bytes and skip `fmt`.

use queens::Solution;

use super::BoardWriter;

fn push_row(n: usize, queen: usize, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + n, b'.');
    out[start + queen] = b'Q';
}

/// Rows of `Q` and `.`, with an empty line between boards.
pub struct Dots;

impl BoardWriter for Dots {
    fn board(&mut self, solution: &Solution, index: u64, out: &mut Vec<u8>) {
        if index > 0 {
            out.push(b'\n');
        }
        for queen in solution.columns() {
            push_row(solution.n(), queen, out);
            out.push(b'\n');
        }
    }
}

/// One JSON array of boards, each an array of rows.
pub struct Leetcode;

impl BoardWriter for Leetcode {
    fn board(&mut self, solution: &Solution, index: u64, out: &mut Vec<u8>) {
        out.extend(if index == 0 { b"[[" } else { b",[" });
        for (row, queen) in solution.columns().enumerate() {
            out.extend(if row == 0 { &b"\""[..] } else { b",\"" });
            push_row(solution.n(), queen, out);
            out.push(b'"');
        }
        out.push(b']');
    }

    fn end(&mut self, count: u64, out: &mut Vec<u8>) {
        out.extend(if count == 0 { &b"[]\n"[..] } else { b"]\n" });
    }
}

/// The columns of one solution on each line.
pub struct Columns;

impl BoardWriter for Columns {
    fn board(&mut self, solution: &Solution, _: u64, out: &mut Vec<u8>) {
        // The tens digit is always written, and then kept or not: a branch would be mispredicted.
        let (mut line, mut len) = ([b' '; 3 * queens::MAX_BOARD_N], 0);
        for column in solution.columns() {
            line[len] = b'0' + column as u8 / 10;
            len += usize::from(column >= 10);
            line[len] = b'0' + column as u8 % 10;
            len += 2;
        }
        out.extend(&line[..len.saturating_sub(1)]);
        out.push(b'\n');
    }
}
