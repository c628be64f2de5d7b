//! Given queens and blocked squares, in every command that takes them.

use super::*;

#[test]
fn the_three_layouts_of_csplib_give_their_counts() {
    for (name, options, count) in [
        ("nauck-1850", "8", "2\n"),
        ("completion-30-16-5", "", "25\n"),
        ("block-10-24-1", "--method checkerboard", "64\n"),
        ("blockedqueens.28.1449787894", "", "10\n"),
        ("diag-16-4-1", "--diagonals 10", "14355\n"),
    ] {
        let file = fixture("boards").join(format!("{name}.param"));
        Shell::new()
            .command(&format!("count {options} --board"))
            .arg(file)
            .assert()
            .success()
            .stdout(count);
    }
}

#[test]
fn what_solve_prints_is_a_board_that_checks_itself() {
    let shell = Shell::new();
    let solved = shell.output("solve 8 --queen 3,1 --queen 4,3 --limit 1");
    let utf16: Vec<u8> =
        format!("\u{feff}{solved}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    shell.write("b", utf16);
    shell.run("count --board b -q").success().stdout("1\n").stderr("");
    assert_eq!(shell.output("solve --board b"), solved);
    let stdin = std::fs::File::open(shell.path("b")).unwrap();
    shell
        .command("count --board - --block 3,1")
        .stdin(stdin)
        .assert()
        .stdout("0\n")
        .says(&["3,1", "blocked"]);
    shell
        .run("count 8 -q --queen 0,0 --queen 5,5")
        .success()
        .stdout("0\n")
        .says(&["0,0 and 5,5 attack"]);
}

#[test]
fn the_content_of_a_file_decides_its_format_and_solve_reads_all_that_it_prints() {
    let shell = Shell::new();
    for format in ["board", "columns", "leetcode"] {
        shell.run(&format!("solve 12 --any --format {format} -o b.param")).success();
        assert_eq!(
            shell.output("solve --board b.param --diagonals 0"),
            shell.output("solve 12 --any")
        );
    }
    shell.write("b", "letting n = 8\r$ two queens\rletting init = [[3,1],[4,3]]\r");
    assert_eq!(shell.output("count --board b"), "2\n");
    shell.write("b", "8/8/8/8/1Q6/8/8/8 w - - 0 1");
    for line in ["--board b", "8 --queen B4"] {
        assert_eq!(shell.output(&format!("solve {line}")), shell.output("solve 8 --queen 4,1"));
    }
}

#[test]
fn it_says_what_was_read_and_refuses_a_margin_with_data() {
    let shell = Shell::new();
    shell.write("b", "My puzzle\n.Q..\n....\n....\n...*\ntime = 0.01 s\n");
    let read =
        "Read a grid from b: 4 by 4, with 1 queen and 1 blocked square. Passed over lines 1, 6.\n";
    shell.run("count --board b").success().stdout("1\n").stderr(read);
    shell.run("count --board b -v").success().says(&["\n.Q..\n....\n....\n...*\n"]);
    shell.write("b", shell.read("b") + "blocked: a1");
    shell.run("count --board b -q").code(2).stdout("").says(&["line 7: \"blocked: a1\""]);
}

#[test]
fn any_solution_is_one_or_proves_that_there_is_none() {
    let shell = Shell::new();
    shell.run("solve 58 --queen 1,19 --any -o b").success();
    assert_eq!(shell.output("count --board b --queen 1,19"), "1\n");
    shell.run("solve 3 --any --format leetcode").success().stdout("[]\n").says(&["no solution"]);
}

#[test]
fn only_a_count_of_a_board_has_the_field() {
    let shell = Shell::new();
    let count = shell.run("count 4 --queen 0,1 --block 3,3 --format json").json();
    assert_eq!(
        (&count["board"], &count["check"]),
        (&".Q../..../..../...*".into(), &"unpublished".into())
    );
    let csv = shell.output("count 2 --dark-rows 0 --format csv");
    assert!(csv.contains(",version,board,commit\n") && csv.contains(",.*/.*,"), "{csv}");
    assert!(shell.run("count 4 --format json").json().get("board").is_none());
}

#[test]
fn bad_boards_and_options_exit_2_with_the_cause() {
    let shell = Shell::new();
    shell.write("ok", "..\n..");
    shell.write("ragged", "..\n\n...");
    shell.write("big", " ".repeat(2 << 20));
    shell.write("x.PARAM", "n = 4\ninit = [[4, 0]]");
    for (line, words) in [
        ("count 8 --queen 8,0", "8,0 is off the board"),
        ("count 8 --block 3", "ROW,COLUMN"),
        ("count 8 --dark-rows 0,9", "row 9 is off"),
        ("count --board ragged", "ragged: line 3: the grid is ragged"),
        ("solve --board x.PARAM", "x.PARAM: line 2"),
        ("count --board big", "1 MB"),
        ("count 3 --board ok", "N is 3"),
        ("count --board ok --diagonals 1", ".param"),
        ("count --board ok --unique", "unique"),
        ("solve --board ok --unique", "unique"),
        ("estimate --board ok --unique", "unique"),
        ("count 4..8 --queen 0,0", "range"),
        ("count 8 --queen 0,0 --method backtrack", "backtrack"),
        ("solve 8 --queen 0,0 --method rows", "rows"),
        ("count 65 --queen 0,0", "64"),
        ("solve 33", "0 to 32"),
        ("solve 100 --any", "to 64 with --any"),
        ("count 64", "queens solve 64 --any"),
        ("solve 8 --any --limit 2", "--any"),
        ("count 8 --queen i1", "i1 is off the board"),
        ("count 8 --block a0", "a0 is off the board"),
        ("count 27 --queen a1", "n = 26"),
        ("solve --board ok -o ./ok", "is an input"),
        ("map --board ok -o ok", "is an input"),
        ("count --queen 0,0", "<N>"),
        ("solve 16 --queen 0,0 --format svg", "--limit"),
    ] {
        shell.run(line).code(2).stdout("").says(&[words]);
    }
}

#[test]
fn a_sheet_shows_the_given_queens_and_the_blocked_squares() {
    let sheet = Shell::new().output("solve 8 --queen 3,1 --queen 4,3 --block 7,7 --format svg");
    let counts =
        ["\"#board\"", "class=\"given\"", "M7.25 7.25"].map(|part| sheet.matches(part).count());
    assert_eq!(counts, [2, 2, 1]);
    let line = Shell::new().output("solve 64 --queen 0,63 --limit 1 --format columns");
    assert!(line.starts_with("63 ") && line.split(' ').count() == 64, "{line}");
}

#[test]
fn a_board_is_recorded_in_shards_audited_and_told_from_others() {
    for method in ["checkerboard", "sparse"] {
        let (shell, board) = (Shell::new(), "14 --queen 0,3");
        shell.run(&format!("count {board} --method {method} --checkpoint d --shard 0/2")).success();
        let file = shell.only_file("d");
        assert!(shell.read(&file).starts_with("queens-checkpoint 2 "));
        for other in ["14", "14 --queen 0,4", "14 --queen 0,3 --block 5,5"] {
            shell
                .run(&format!("count {other} --checkpoint d"))
                .code(2)
                .says(&["1 given, 0 blocked"]);
        }
        let (unit, _, value, census) = long::records::records_in(&shell.read(&file))[0];
        assert_eq!(
            shell.output(&format!("unit {board} {unit} --method {method} --flipped")),
            format!("{value} {census}\n")
        );

        let solutions = shell.output(&format!("count {board}"));
        assert_eq!(shell.output(&format!("count {board} --checkpoint d")), solutions);
        shell.run("verify d --fresh --all").success();
        let digest = shell.status("d")["digest"].clone();

        for name in shell.list("d").iter().map(|name| format!("d/{name}")) {
            shell.write(&name, shell.read(&name).replace("queens-", "-"));
        }
        shell.run("status d").code(1).says(&["with that board"]);
        shell.run("count 14 --checkpoint d").code(1);
        assert_eq!(
            shell.run(&format!("count {board} --checkpoint d --format json")).json()["threads"],
            0
        );
        assert!(digest.is_string() && shell.status("d")["digest"] == digest);
    }
}

#[test]
fn a_count_without_units_still_has_a_status() {
    for line in ["2", "8 --queen 0,0 --queen 0,1 --method checkerboard"] {
        let shell = Shell::new();
        shell.run(&format!("count {line} --checkpoint d")).success().stdout("0\n");
        assert_eq!(shell.run("status d --format json").success().json()["solutions"], "0");
    }
}
