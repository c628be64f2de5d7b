//! The formats side by side: each is told from the others, and random texts break none.

mod released;
mod styles;

use crate::board::Board;
use crate::method::testing::is_emulated;

/// Texts, and the grid that each stands for.
const SAMPLES: &[(&str, &str)] = &[
    ("0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 1 0", ".Q../..../..../..Q."),
    ("My puzzle,,\n_,♛\u{fe0e},_,\n,,,\n\"-\";\"-\";\"*\"\n♕\t0\t.", ".Q./..*/Q.."),
    ("N queens\n.Q\n..", ".Q/.."),
    ("10/00", "Q./.."),
    ("Q0/10", "Q./Q."),
    ("1 3 0 2", ".Q../...Q/Q.../..Q."),
    ("[2,4,1,3]", ".Q../...Q/Q.../..Q."),
    ("[\n  1,\n  0\n]", ".Q/Q."),
    ("1", "Q"),
    ("```json\n// from a web page\n[0]\n```", "Q"),
    (r#"[".Q..","...Q","Q...","..Q."]"#, ".Q../...Q/Q.../..Q."),
    ("[[\n'.Q',\n'*.'\n]]", ".Q/*."),
    ("4/1Q2/4/3q w - - 0 1", "..../.Q../..../...Q"),
    ("Q1/1Q", "Q./.Q"),
    ("letting n = 3\n$ two queens\nletting init = [[0,1],[2,0]]", ".Q./.../Q.."),
    ("n\nbe 2 blocks be[[1,2;int(1..2)]]", ".*/.."),
    ("[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]", SOLUTION),
    ("[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]", SOLUTION),
    ("{0, 1, 0, 0},\n{0, 0, 0, 1},\n{1, 0, 0, 0},\n{0, 0, 1, 0},", SOLUTION),
    ("board = [['.', 'Q'],\n['*', '.']]", ".Q/*."),
    ("| | | |\n|---|---|---|\n| |Q| |\n| | | |\n|*| | |", ".Q./.../*.."),
    (",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0", SOLUTION),
    ("Report,,,\n,,,\n,0,1,2\n0,0,1,0\n1,0,0,0\n2,*,0,0\n,,,", ".Q./.../*.."),
    ("*Q**\n    ***Q\n    Q***\n    **Q*\n    ", "*Q**/***Q/Q***/**Q*"),
    ("1 . . *\n2 . . .\n3 . Q .\n  c b a", ".Q./.../*.."),
    ("  1 2 3\na * . .\nb . . Q\nc . . .", ".Q./.../*.."),
    ("  +-------+\n3 | . Q . |\n2 | . . . |\n1 | * . . |\n  +-------+\n    abc", ".Q./.../*.."),
    ("4\n1 3 0 2\n2 solutions found", SOLUTION),
    ("N = 3\n---\n-Q-\n---\ntime = 0.01 s", ".../.Q./..."),
    ("N queens\nq = [2, 4, 1, 3];\n----------\n==========", SOLUTION),
    ("FEN: 1Q2/3Q/Q3/2Q1 w - - 0 1", SOLUTION),
    ("Input: n = 4\nOutput: [[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]]", SOLUTION),
    ("[-1,3,-1,0]", "..../...Q/..../Q..."),
    ("-1 -1 1", ".../.../.Q."),
    ("  *Q*\n  **Q\n  Q**", "*Q*/**Q/Q**"),
    ("q = [1, 2, 3, 4];\n0", "Q.../.Q../..Q./...Q"),
    ("1 3 0 2\n1", SOLUTION),
    ("1\n3\n0\n2", SOLUTION),
    ("3\n1\n4\n2", "..Q./Q.../...Q/.Q.."),
    ("1\n-1\n-1\n-1", ".Q../..../..../...."),
    (r#"["1","3","0","2"]"#, SOLUTION),
    ("array([[0, 1, 0, 0],\n [0, 0, 0, 1],\n [1, 0, 0, 0],\n [0, 0, 1, 0]], dtype=int8)", SOLUTION),
    ("0.000000000000000000e+00 1.000000000000000000e+00\n0.0e+00 0.0e+00", ".Q/.."),
    ("0E+00,1E+00\n0E+00,0E+00", ".Q/.."),
    ("0.0,1.0,0.0\n0.0,0.0,0.0\n1.0,0.0,0.0", ".Q./.../Q.."),
    ("| | | |\n|---|---|---|\n| - | Q | - |\n| - | - | - |\n| * | - | - |", ".Q./.../*.."),
    ("| - | - | - |\n|:-:|:-:|:-:|\n| - | Q | - |\n| - | - | - |", ".../.Q./..."),
    ("---\n---\n---\n----------", ".../.../..."),
    ("Blocked queens, instance 7\nletting n =\n3\nletting blocks = [[1,2]]\n0", ".*./.../..."),
    (".*../...*/*.../..*.", ".*../...*/*.../..*."),
    ("*...\n.*..\n..*.\n...*", "*.../.*../..*./...*"),
];

const SOLUTION: &str = ".Q../...Q/Q.../..Q.";

fn grid_of(text: &str) -> Result<String, String> {
    text.parse::<Board>().map(|board| format!("{board:#}")).map_err(|error| error.to_string())
}

#[test]
fn every_format_is_known_by_its_content_however_its_lines_end() {
    for (text, grid) in SAMPLES {
        for end in ["\n", "\r\n", "\r", "\u{2028}", " \n\n"] {
            let text = format!("\u{feff}{text}\n").replace('\n', end);
            assert_eq!(grid_of(&text).as_deref(), Ok(*grid), "{text:?}");
        }
    }
    let wide: Board = "10/10/10/10/10/10/10/10/10/9Q".parse().unwrap();
    assert!(wide.n() == 10 && wide.queens().eq([(9, 9)]));
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    for (text, cause) in [
        ("x.\n..", "'x' could be a queen or a blocked square"),
        ("..\n.#", "line 2: '#' could be"),
        ("Q,,\n,,\n,,", "line 1: a cell is empty"),
        (".,,Q\n.,.", "line 1: a cell is empty"),
        (".Q\n..\n\n..\nQ.", "just one board"),
        ("1 3 0 2\n2 0 3 1", "line 2: \"2 0 3 1\": this is a second board"),
        ("[1,3,0,2]\n[2,0,3,1]", "a second board"),
        ("q = [2,4,1,3];\n----------\nq = [3,1,4,2];", "a file holds just one"),
        ("4\n1\n3\n0\n2", "line 1: \"4\": this could be the size"),
        ("1\n2\n3\n4\n0", "line 5: \"0\": this could be a count"),
        ("2 4 1 3\n0", "the end of the list"),
        ("Puzzle: 6/6/6/6/6/6\nSolution: [1,3,5,0,2,4]", "a second board"),
        ("....\n....\n....\n----", "Line 4 is a rule"),
        ("....\n....\n....\n....\n1000", "not square"),
        ("8/8/8/8/8/8/8/8 w - - Qb4", "\"Qb4\" is no field"),
        ("2 4 0 0 0 0 0 0", "queens on 2,0 and 3,0"),
        ("4 1 2 4 3", "queens on 0,4 and 3,4"),
        ("1 1\n1 1", "queens on 0,0 and 0,1"),
        (
            ".*..\n...*\n*...\n..*.",
            ".Q../...Q/Q.../..Q., and for blocked squares .*../...*/*.../..*.",
        ),
        ("a . . /\nb . .\nc\n1 2 3", "have labels, but the grid has 2"),
        ("3x3\n..\n..", "this says 3"),
        ("n = 4\nnumdigs = 3", "expected n, init"),
        ("\t\t\t\n\tQ\t\t\n\t\t\t\n\t\t\t\n", "a cell is empty"),
        ("\t\t\t\n\t1\t\t\n\t\t\t\n\t\t\t\n", "a cell is empty"),
        ("    \n Q  \n    \n    \n", "a cell is empty"),
        ("Q\t\t*\t\n\t*\t\t*", "line 2: a cell is empty"),
        (",,,\n,1,,\n,,,", "a cell is empty"),
        ("\n Q\n\n", "a cell is empty"),
        (",0,1,2\n0,,Q,\n1,Q,,\n2,,,Q", "line 2: a cell is empty"),
        ("n = 4\nblocked = [[1,1]]", "numdiags, not \"blocked\""),
        (";;;\nQ;;;\n;;;", "a cell is empty"),
        ("0001", "not square"),
        ("1,,0,2", "-1 for a row without a queen"),
        ("0,2 2,3 3,1", "--queen"),
        ("0 2; 2 3", "--queen"),
        ("[0,1,0,0,0,0,0,0,1]", "--queen"),
        ("blocked = [1, 3, 0, 2]", "\"blocked\" may not be the board"),
        ("blocked =\n[[0,1],[0,0]]", "\"blocked\" may not be the board"),
        ("5\n1 3 0 2", "line 1: this says 5, but the board has 4 rows"),
        ("[-1,4,1,3]", "column 4 is off the board: in a list of 4, they are 0 to 3"),
        ("[[0,1],[1,0]", "a closing bracket is missing"),
        ("[[0,1],[1,0]]\n[[0,1],[1,0]]", "a second board"),
        ("-Q-\n---\n---\n---", "not square"),
        (r#"[[".Q",".."],["Q.",".."]]"#, "a second board"),
        (r#"[".Q","..""#, "a closing bracket is missing"),
        ("2/2\n1Q/2", "a second board"),
        ("2/2 w - - 0 1 1Q/2", "a second board"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "'r' is another piece"),
        ("1./..", "'.' is no square in a FEN"),
        ("99999999999999999999/1", "a row has over 64"),
        ("0 4 1 2", "column 4 is off the board"),
        ("[]", "the list is empty"),
        ("[(0,2),(1,0)]", "--queen"),
        ("hello", "one line of columns, a LeetCode array, a FEN"),
    ] {
        let error = grid_of(text).unwrap_err();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_margin_is_passed_over_only_if_it_cannot_describe_squares() {
    let around = |line| [format!("{line}\n..\n.."), format!("..\n..\n{line}")];
    for line in [
        "blocked: a1 b1",
        "blocked: row 0, column 1",
        "Queen in the 2nd col",
        "blocked squares:",
        "taken r0c1",
        "queens at (0, 1)",
        "also 2 3",
        "first .Q..",
        "``` Qb4",
    ] {
        for text in around(line) {
            let error = grid_of(&text).unwrap_err();
            assert!(error.contains(&format!("{line:?}: this could")), "{text}");
        }
    }
    for line in [
        "Solution 1",
        "No. 7",
        "=== Solution 1 ===",
        "8 queens",
        "time = 0.01 s",
        "Saved 2026/01/05 at 12:30",
        "-----",
        "2 solutions found",
        "Solution 1 of 2 (8x8)",
        "```text",
    ] {
        let reading = Board::read(&format!("{line}\n..\n..\n{line}"), None).unwrap();
        assert_eq!(reading.passed_over, [1, 4], "{line}");
    }
    for text in ["2x2", "2 x 2", "# n=2", "Board: 2×2"].into_iter().flat_map(around) {
        assert_eq!(grid_of(&text).as_deref(), Ok("../.."), "{text}");
    }
    assert_eq!(grid_of("..\n..\n0").as_deref(), Ok("../.."));
}

/// Changes the samples at random. What is still a board must read back from its own grid, and must
/// not depend on how its lines end.
fn fuzz(seed: u64, rounds: usize) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let sample =
        |rng: &mut fastrand::Rng| SAMPLES[rng.usize(..SAMPLES.len())].0.chars().collect::<Vec<_>>();
    for _ in 0..rounds {
        let mut text = sample(&mut rng);
        for _ in 0..rng.usize(1..5) {
            let (other, at) = (sample(&mut rng), rng.usize(..=text.len()));
            let (from, most) = (rng.usize(..other.len()), if rng.bool() { 2 } else { 12 });
            let gone = at..text.len().min(at + rng.usize(..most));
            let odd = (rng.u8(..8) == 0).then(|| rng.char('\u{e}'..='\u{200}'));
            text.splice(gone, other[from..].iter().copied().take(rng.usize(..most)).chain(odd));
        }
        let text: String = text.into_iter().collect();
        let grid = grid_of(&text);
        assert_eq!(grid_of(&text.replace('\n', "\r")), grid, "{text:?}");
        if let Some(grid) = grid.ok().filter(|grid| !grid.is_empty()) {
            assert_eq!(grid_of(&grid), Ok(grid), "{text:?}");
        }
    }
}

#[test]
fn no_random_text_breaks_a_reader() {
    fuzz(0, if is_emulated() { 1_000 } else { 50_000 });
}

#[test]
#[ignore = "takes ten minutes"]
fn exhaustive_fuzzing_breaks_no_reader() {
    let started = std::time::Instant::now();
    (1..).take_while(|_| started.elapsed().as_secs() < 600).for_each(|seed| fuzz(seed, 100_000));
}
