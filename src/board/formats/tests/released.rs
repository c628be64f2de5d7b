//! What version 0.1.1 read without a warning is still read as the same board.
//!
//! `tests/data/boards/released.txt` has that version's answer for each seed: a hash of the grid, or `-` for a
//! warning or a refusal. To write it anew, run this test with that version's program in `QUEENS_RELEASED`.

use std::process::Command;

use super::grid_of;
use super::styles::random_text;

const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/boards/released.txt");
const SEEDS: u64 = 6000;

fn text(seed: u64) -> String {
    random_text(seed, seed % 2 == 1).1
}

fn hash(grid: &str) -> String {
    let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:x}", grid.bytes().fold(0x811c_9dc5, fnv) >> 8)
}

fn ask(program: &str, seed: u64) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text(seed)).unwrap();
    let words = ["solve", "-v", "--limit", "0", "--board"];
    let output = Command::new(program).args(words).arg(file.path()).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    let rows: Vec<&str> = said.lines().filter(|line| !line.contains(' ')).collect();
    let has_warned =
        said.lines().any(|it| it.starts_with("warning") && !it.contains("no solution"));
    if output.status.success() && !has_warned { hash(&rows.join("/")) } else { "-".into() }
}

#[test]
fn what_the_release_read_is_read_the_same() {
    if let Ok(program) = std::env::var("QUEENS_RELEASED") {
        let answers: Vec<String> = (0..SEEDS).map(|seed| ask(&program, seed)).collect();
        let lines: String = answers.chunks(20).map(|it| it.join(" ") + "\n").collect();
        std::fs::write(ANSWERS, lines).unwrap();
    }
    let (answers, mut same) = (std::fs::read_to_string(ANSWERS).unwrap(), 0);
    for (seed, answer) in (0..SEEDS).zip(answers.split_whitespace()).filter(|it| it.1 != "-") {
        match grid_of(&text(seed)) {
            Ok(grid) if hash(&grid) == answer => same += 1,
            // Doubling a 0 in a list can put two queens in one column.
            Err(cause) if cause.contains("these numbers put queens on") => {}
            other => panic!("{other:?} for:\n{}", text(seed)),
        }
    }
    assert!(same > SEEDS / 2);
}
