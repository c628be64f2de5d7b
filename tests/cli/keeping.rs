//! A long count keeps its work, although nobody has asked it to.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};

use super::long::records::{forged, records_in};
use super::*;

/// It would take days, in units of a second or so.
const LONG: &str = "count 24 -t 1 --simd scalar";

impl Shell {
    /// Starts a command, and returns the folder that its first line names.
    fn start_keeping(&self, line: &str, verb: &str) -> (Child, PathBuf) {
        let (mut child, mut first) = (self.start(line), String::new());
        BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).read_line(&mut first).unwrap();
        let folder = first.strip_prefix(verb).expect(&first).trim().trim_end_matches('.');
        assert!(Path::new(folder).starts_with(self.1.path()), "{first}");
        wait_until(|| Path::new(folder).exists());
        (child, folder.into())
    }

    /// Where the count of this name has its folder.
    fn kept(&self, name: &str) -> String {
        let (child, folder) = self.start_keeping(LONG, "The work is kept in");
        signal(child, "TERM").code(143);
        fs::remove_dir_all(&folder).unwrap();
        folder.with_file_name(name).display().to_string()
    }

    fn moved_aside(&self) -> Vec<String> {
        self.list(self.1.path().join("queens/finished").to_str().unwrap())
    }
}

#[test]
#[ignore = "slow"]
fn a_long_count_or_map_is_kept_listed_and_resumed() {
    for (line, listed) in [(LONG, "n = 24 by the checkerboard"), ("map 24 -t 1", "a map of n = 24")]
    {
        let shell = Shell::new();
        let (first, folder) = shell.start_keeping(line, "The work is kept in");
        let (second, own) = shell.start_keeping(line, "The work is kept in");
        assert_ne!(folder, own);
        wait_until(|| shell.output("status").matches(listed).count() == 2);
        for child in [first, second] {
            signal(child, "INT").code(130).says(&["The finished units are saved", line]);
        }
        let text = shell.output("status");
        assert!(text.contains(&format!("stopped\n  {}\n", folder.display())), "{text}");
        let (resumed, same) = shell.start_keeping(line, "Resuming from");
        signal(resumed, "TERM").code(143);
        assert_eq!(same, folder);
    }
}

#[test]
fn a_short_count_writes_nothing_and_a_long_one_can_be_told_so() {
    let shell = Shell::new();
    shell.run("count 17").success().stderr("");
    shell.run("map 9").success().stderr("");
    let mut child = shell.start(&format!("{LONG} --no-checkpoint"));
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    signal(child, "TERM").code(143).says(&["There is no result"]);
    shell.run("status").success().stdout("");
    assert_eq!(fs::read_dir(shell.1.path()).unwrap().count(), 0);
}

#[test]
#[ignore = "slow"]
fn a_folder_is_deleted_only_if_its_result_is_printed_published_and_cheap() {
    let shell = Shell::new();
    let folder = shell.kept("count-8-backtrack");
    shell.run(&format!("count 8 --checkpoint {folder}")).success();
    let records = records_in(&shell.read(&shell.only_file(&folder)));
    shell.script("\"$0\" count 8 > /dev/full").code(1);
    shell.run("count 8").success().stdout("92\n").says(&["Resuming from", &folder]);
    assert!(!Path::new(&folder).exists() && shell.moved_aside().is_empty());
    shell.run("count 8").success().stderr("");

    let wrong = forged("8 backtrack 1", 21, "a", &[(records[0].0, 'd', 800, records[0].3)]);
    let slow = format!("0 d {} {} 90000", records[0].2, records[0].3);
    let slow = long::records::with_checksum("8 backtrack 1 ", &slow);
    for (before, (text, code)) in [(wrong, 1), (slow, 0)].into_iter().enumerate() {
        fs::create_dir(&folder).unwrap();
        shell.write(&format!("{folder}/a.queens"), text);
        let run = shell.run("count 8 -q").code(code).says(&["The records are kept in"]);
        assert!(shell.moved_aside().iter().any(|name| run.err().contains(name)));
        assert_eq!(shell.moved_aside().len(), before + 1);
        shell.run("count 8").success().stderr("");
    }
}

#[test]
#[ignore = "slow"]
fn a_result_that_nobody_has_published_keeps_its_records() {
    let shell = Shell::new();
    let digits: String = <sha2::Sha256 as sha2::Digest>::digest("Q")[..6]
        .iter()
        .map(|it| format!("{it:02x}"))
        .collect();
    fs::create_dir(shell.kept(&format!("map-1-board-{digits}"))).unwrap();
    shell.run("map 1 --queen 0,0").success().stdout("1\n").says(&["The records are kept in"]);
    assert_eq!(shell.moved_aside().len(), 1);
}

#[test]
#[ignore = "slow"]
fn a_folder_that_cannot_be_used_costs_one_warning_and_no_result() {
    let shell = Shell::new();
    let warnings = |run: Assert| run.err().matches("warning: going on without").count();
    let folder = shell.kept("count-14-backtrack");
    fs::create_dir(&folder).unwrap();
    let fills_up = shell.script("ulimit -f 2; \"$0\" count 14 --method backtrack");
    assert_eq!(warnings(fills_up.success().stdout("365596\n")), 1);
    shell.run(&format!("count 9 --checkpoint {folder}")).success();
    assert_eq!(warnings(shell.run("count 14 --method backtrack").success().stdout("365596\n")), 1);

    shell.write("file", "");
    let mut command = shell.command(LONG);
    let mut child =
        command.env("XDG_STATE_HOME", shell.path("file")).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with("warning: going on without"));
    signal(child, "TERM").code(143).says(&["There is no result"]);
}

#[test]
fn the_command_that_resumes_has_the_board_that_came_by_a_pipe() {
    let shell = Shell::new();
    let count = "\"$0\" count --board=- --diagonals 1 --checkpoint d --time-limit 200ms";
    let stopped = shell.script(&format!("echo 'n = 24 diags = [[0,1],[5,1]]' | {count}")).code(3);
    let again = shell.script(stopped.err().lines().last().unwrap());
    again.code(3).says(&["24 by 24, with 0 queens and 1 blocked square", "time limit"]);
    assert_eq!(shell.list("d").len(), 2);
}
