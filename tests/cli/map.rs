//! `queens map`.

use super::*;

#[test]
fn a_row_of_the_map_is_that_of_the_oeis() {
    let shell = Shell::new();
    assert_eq!(shell.output("map 8 --row 0"), "4 8 16 18 18 16 8 4\n");
    assert_eq!(shell.output("map 4 --row 3 --format csv"), "row,0,1,2,3\n3,0,1,1,0\n");
    assert_eq!((shell.output("map 0"), shell.output("map 1")), ("".into(), "1\n".into()));
    shell.run("map 8 --row 8").code(2).says(&["row 8 is off the board"]);
    shell.run("map 40").code(2).says(&["0 to 32"]);
}

#[test]
fn every_square_has_the_solutions_that_solve_lists() {
    for board in [
        "7",
        "8 --queen 0,0",
        "8 --queen b4",
        "9 --block 0,1 --block 8,7",
        "8 --dark-rows 0,3,4,7",
        "3",
    ] {
        let shell = Shell::new();
        let map = shell.run(&format!("map {board} --format json")).success().json();
        let (n, solved) = (
            map["n"].as_u64().unwrap() as usize,
            shell.output(&format!("solve {board} --format columns")),
        );
        let count = |row, column: usize| {
            solved
                .lines()
                .filter(|line| line.split(' ').nth(row) == Some(&column.to_string()))
                .count()
                .to_string()
        };
        let expected: Vec<Vec<_>> =
            (0..n).map(|row| (0..n).map(|column| count(row, column)).collect()).collect();
        assert_eq!(map["counts"], serde_json::json!(expected), "{board}");
        assert_eq!(map["solutions"], solved.lines().count().to_string());
    }
}

#[test]
fn each_distinct_square_has_a_checkpoint_that_later_maps_share() {
    let shell = Shell::new();
    let row = shell.output("map 9 --row 8 --checkpoint d");
    assert_eq!(shell.list("d"), ["0-0", "0-1", "0-2", "0-3", "0-4", "board"]);
    assert_eq!(shell.status("d/0-0")["solutions"], row.split(' ').next().unwrap());
    assert_eq!(shell.output("map 9 --checkpoint d"), shell.output("map 9"));
    assert_eq!((shell.list("d").len(), shell.list("d/0-0").len()), (16, 1));
    shell.run("map 8 --checkpoint d").code(2).says(&["n = 9"]);
}

#[test]
fn the_heat_map_has_every_square_and_a_legend() {
    let svg = Shell::new().output("map 8 --queen b4 --block 0,0 --format svg");
    assert_eq!(svg.matches("</title></rect>").count(), 64);
    for words in ["<title>4,1: 7<", " solutions</text>", "no solution", "given queen", "blocked"] {
        assert!(svg.contains(words), "{words}");
    }
}
