//! `queens solve`.

use super::*;

/// Reads rows of `Q` and `.`, and checks them without the crate's help.
fn checked_columns(rows: &[&str]) -> Vec<usize> {
    let n = rows.len();
    assert!(rows.iter().all(|row| row.len() == n && row.replacen('Q', ".", 1) == ".".repeat(n)));
    let columns: Vec<usize> = rows.iter().map(|row| row.find('Q').unwrap()).collect();
    for (a, b) in (0..n).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(
            columns[a] != columns[b] && columns[a].abs_diff(columns[b]) != a - b,
            "{columns:?}"
        );
    }
    columns
}

#[test]
fn all_formats_and_methods_list_the_same_valid_boards_in_order() {
    let shell = Shell::new();
    for (n, unique) in (1..=10).flat_map(|n| [(n, ""), (n, "--unique")]) {
        let solve = |options: &str| shell.output(&format!("solve {n} {unique} {options}"));
        let text = solve("");
        let boards: Vec<Vec<&str>> =
            text.split_terminator("\n\n").map(|board| board.lines().collect()).collect();
        let columns: Vec<Vec<usize>> = boards.iter().map(|rows| checked_columns(rows)).collect();
        assert!(columns.is_sorted_by(|a, b| a < b));
        assert_eq!(format!("{}\n", boards.len()), shell.output(&format!("count {n} {unique}")));

        let line = |columns: &Vec<usize>| {
            columns.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n"
        };
        assert_eq!(solve("--format columns"), columns.iter().map(line).collect::<String>());
        assert_eq!(solve("--format leetcode"), serde_json::to_string(&boards).unwrap() + "\n");
        assert_eq!(solve("--method rows"), text);
        assert_eq!(solve("--format svg").matches("\"#queen\"").count(), n * boards.len());
    }
}

#[test]
fn leetcode_answers_are_exact() {
    let solve = |n| Shell::new().output(&format!("solve {n} --format leetcode"));
    assert_eq!(
        solve(4),
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n"
    );
    assert_eq!([solve(0), solve(1), solve(2)], ["[[]]\n", "[[\"Q\"]]\n", "[]\n"]);
}

#[test]
fn no_solution_is_explained_and_no_failure() {
    Shell::new().run("solve 3").success().stdout("").says(&["no solution"]);
    Shell::new().run("solve 8 --limit 0").success().stdout("").stderr("");
}

#[test]
fn a_limit_stops_after_the_first_boards() {
    assert_eq!(
        Shell::new().output("solve 12 --limit 2 --format columns"),
        "0 2 4 7 9 11 5 10 1 6 8 3\n0 2 4 9 7 10 1 11 5 8 6 3\n"
    );
}

#[test]
fn a_large_sheet_asks_for_a_limit_before_it_writes() {
    let shell = Shell::new();
    shell.run("solve 11 --format svg -o sheet.svg").code(2).says(&["--limit"]);
    assert_eq!(shell.list("."), [""; 0]);
    assert_eq!(
        shell.output("solve 11 --format svg --limit 1001").matches("\"#board\"").count(),
        1001
    );
    assert_eq!(shell.output("solve 11 --format svg --unique").matches("\"#board\"").count(), 341);
}

#[test]
fn a_file_is_written_whole_or_refused() {
    let shell = Shell::new();
    shell.write("out", "older and longer than what replaces it");
    shell.run("solve 4 --format columns -o out").success().stdout("");
    assert_eq!(
        (shell.read("out"), shell.list(".")),
        ("1 3 0 2\n2 0 3 1\n".into(), vec!["out".into()])
    );
    for path in ["missing/out", ".", "new/"] {
        shell.run(&format!("solve 32 -o {path}")).code(1).says(&["cannot write to", path]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_or_interrupted_run_leaves_an_older_file_whole() {
    let shell = Shell::new();
    shell.write("out", "older");
    shell.script("ulimit -f 1; \"$0\" solve 12 -o out").code(1).says(&["cannot write to out"]);
    signal(shell.start("solve 32 --method rows -o out"), "INT").code(130);
    assert_eq!((shell.read("out"), shell.list(".")), ("older".into(), vec!["out".into()]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_a_write_that_nobody_reads() {
    let shell = Shell::new();
    signal(shell.start("solve 16"), "TERM").code(143);
}
