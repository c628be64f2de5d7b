//! One sheet of chessboards. The queen is a drawing, so the sheet needs no font.

use queens::{Board, Solution};

use super::BoardWriter;

/// The most boards that a sheet takes unless the user sets a limit.
pub const MAX_BOARDS: u64 = 1000;

/// The pixels across one square. All other lengths are in squares.
const SQUARE_PIXELS: usize = 24;

const DEFINITIONS: &str = r##"<defs>
<g id="queen" fill="#1b1b1b"><path d="M.26 .72L.14 .3L.36 .52L.5 .2L.64 .52L.86 .3L.74 .72Z M.25 .76H.75V.86H.25Z"/><circle cx=".14" cy=".27" r=".06"/><circle cx=".5" cy=".17" r=".06"/><circle cx=".86" cy=".27" r=".06"/></g>
"##;

/// The sheet's size comes first in the file, and depends on the number of boards. So the sheet is
/// told that number beforehand, and can then stream like any other format.
pub struct Sheet {
    board: Board,
    across: usize,
    down: usize,
}

impl Sheet {
    pub fn new(board: Board, boards: u64) -> Self {
        let across = ((boards as f64).sqrt().ceil() as usize).max(1);
        Self { board, across, down: (boards as usize).div_ceil(across) }
    }

    /// A cross on each blocked square, and a disc under each given queen.
    fn marks(&self) -> String {
        let cross = |(row, column)| format!("M{column}.25 {row}.25l.5 .5m0 -.5l-.5 .5");
        let crosses: String = self.board.blocked().map(cross).collect();
        let pen = r##"stroke="#4a3b2e" stroke-width=".09""##;
        let path = (!crosses.is_empty())
            .then(|| format!(r#"<path class="blocked" d="{crosses}" {pen}/>"#));
        let disc = |(y, x)| {
            format!(r##"<circle class="given" cx="{x}.5" cy="{y}.5" r=".48" fill="#e8604c"/>"##)
        };
        path.into_iter().chain(self.board.queens().map(disc)).collect()
    }

    fn opening(&self) -> String {
        let n = self.board.n();
        let [width, height] = [self.across, self.down].map(|boards| boards * (n + 1) + 1);
        let squares =
            (0..n).flat_map(|row| (1 - row % 2..n).step_by(2).map(move |column| (row, column)));
        let shaded: String =
            squares.map(|(row, column)| format!("M{column} {row}h1v1h-1z")).collect();
        let marks = self.marks();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\">\n\
             <title>Solutions for {n} queens</title>\n{DEFINITIONS}\
             <g id=\"board\"><rect width=\"{n}\" height=\"{n}\" fill=\"#f0d9b5\" stroke=\"#7a5a3c\" \
             stroke-width=\".12\"/><path d=\"{shaded}\" fill=\"#b58863\"/>{marks}</g>\n</defs>\n",
            width * SQUARE_PIXELS,
            height * SQUARE_PIXELS,
        )
    }
}

impl BoardWriter for Sheet {
    fn board(&mut self, solution: &Solution, index: u64, out: &mut Vec<u8>) {
        if index == 0 {
            out.extend(self.opening().bytes());
        }
        let [x, y] = [index as usize % self.across, index as usize / self.across]
            .map(|at| at * (self.board.n() + 1) + 1);
        let start = format!("<g transform=\"translate({x} {y})\"><use xlink:href=\"#board\"/>");
        out.extend(start.bytes());
        for (row, column) in solution.columns().enumerate() {
            out.extend(format!("<use xlink:href=\"#queen\" x=\"{column}\" y=\"{row}\"/>").bytes());
        }
        out.extend(b"</g>\n");
    }

    fn end(&mut self, count: u64, out: &mut Vec<u8>) {
        if count == 0 {
            out.extend(self.opening().bytes());
        }
        out.extend(b"</svg>\n");
    }
}
