//! `queens count` and `queens estimate`.

use super::*;

#[test]
fn a_count_is_the_bare_number() {
    Shell::new().run("count 12").success().stdout("14200\n").stderr("");
    Shell::new().run("count 8 --unique -v").success().stdout("12\n").says(&[
        "backtrack",
        "matches",
        "a half turn leaves 4 unchanged",
    ]);
}

#[test]
fn a_range_has_one_row_for_each_size_however_it_is_written() {
    for range in ["4..6", "4..=6", "4-6"] {
        assert_eq!(Shell::new().output(&format!("count {range}")), "4 2\n5 10\n6 4\n");
    }
}

#[test]
fn json_names_what_really_ran_and_values_ignore_case() {
    let shell = Shell::new();
    let mut count =
        shell.run("count 14 --format JSON --method BackTrack --simd SCALAR -t 3").success().json();
    assert!(count.as_object_mut().unwrap().remove("seconds").unwrap().as_f64().unwrap() > 0.0);
    let expected = serde_json::json!({
        "n": 14, "solutions": "365596", "method": "backtrack", "simd": "scalar", "threads": 3,
        "check": "matches", "version": env!("CARGO_PKG_VERSION"),
        "commit": queens::VERSION.split('+').nth(1),
    });
    assert_eq!(count, expected);
    assert_eq!(shell.run("count 8 --format json --method rows").json()["simd"], "scalar");
    assert_eq!(shell.run("count 17 --format json").json()["method"], "checkerboard");
}

#[test]
fn csv_has_one_header_and_gains_unique() {
    let csv = Shell::new().output("count 7..8 --format csv --unique");
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(
        (lines.len(), lines[0]),
        (
            3,
            "n,solutions,method,simd,threads,seconds,check,version,unique,half_turn,quarter_turn,commit"
        )
    );
    assert!(lines[2].starts_with("8,92,backtrack,") && lines[2].contains(",12,4,0,"), "{csv}");
}

#[test]
fn the_default_threads_come_from_the_environment() {
    let run = |value, line| Shell::new().command(line).env("RAYON_NUM_THREADS", value).assert();
    assert_eq!(run("5", "count 15 --format json").json()["threads"], 5);
    assert_eq!(run("5", "count 15 --format json -t 2").json()["threads"], 2);
    assert_eq!(run("many", "count 15 --format json").json()["threads"], queens::usable_cpus());
    run("5000", "count 15").code(2).says(&["RAYON_NUM_THREADS", "5000", "4096"]);
}

#[test]
fn bad_input_names_the_value_and_what_is_allowed() {
    let shell = Shell::new();
    for n in ["-1", "33", "8.5", "eight", "99999999999999999999", "4..33"] {
        shell.run(&format!("count {n}")).code(2).stdout("").says(&[n, "0 to 32"]);
    }
    shell.run("count 9..4").code(2).says(&["9..4", "4..9"]);
    for threads in ["0", "5000", "-2"] {
        shell.run(&format!("count 8 -t {threads}")).code(2).says(&[threads, "1 to 4096"]);
    }
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    shell.run(&format!("count 8 --simd {lacking}")).code(2).says(&[lacking, "scalar"]);
    shell.run("count 8 --method guess").code(2).says(&["guess", "checkerboard"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for line in ["count 0..32", "solve 20"] {
        let shell = Shell::new();
        let mut child = shell.start(line);
        drop(child.stdout.take());
        child.wait_with_output().unwrap().assert().success().stderr("");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for line in ["count 8", "solve 8", "estimate 8", "man", "solve 8 -o /dev/full"] {
        Shell::new().script(&format!("\"$0\" {line} > /dev/full")).code(1).says(&["No space left"]);
    }
    Shell::new().script("\"$0\" count 8 -v 2> /dev/full").success().stdout("92\n");
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_are_an_error() {
    let script = "RUST_MIN_STACK=900000000000000 \"$0\" count 15 -t 2";
    Shell::new().script(script).code(1).stdout("").says(&["cannot start a thread"]);
    // Under this limit one such stack fits, and that is the signal watcher's.
    let script = "ulimit -v 3000000; RUST_MIN_STACK=2000000000 \"$0\" count 15 -t 2";
    Shell::new().script(script).code(1).stdout("").says(&["cannot start 2 threads"]);
}

#[cfg(target_os = "linux")]
#[test]
fn signals_end_a_count_without_a_number() {
    for (line, name, code) in [
        ("count 24", "INT", 130),
        ("count 32 --method backtrack", "TERM", 143),
        ("estimate 28", "INT", 130),
    ] {
        let shell = Shell::new();
        signal(shell.start(line), name).code(code).stdout("").says(&["Interrupted"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn under_nohup_a_count_outlives_the_logout() {
    let shell = Shell::new();
    let program = env!("CARGO_BIN_EXE_queens");
    let mut command =
        shell.prepared(Command::new("nohup"), [program, "count", "28", "--no-checkpoint"]);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The count lasts for days, and the first signal that it heeds sets its exit code.
    send(&child, "HUP");
    signal(child, "TERM").code(143);
}

#[test]
fn a_long_count_says_so_and_shows_progress() {
    use std::io::BufRead;
    let shell = Shell::new();
    let mut child = shell.start("count 28 -t 1 --no-checkpoint");
    let lines: Vec<String> =
        std::io::BufReader::new(child.stderr.take().unwrap()).lines().take(2).flatten().collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(
        lines[0].contains("This will take roughly") && lines[1].starts_with("n = 28: 0.0%"),
        "{lines:?}"
    );
}

#[test]
fn an_estimate_has_its_fields_for_more_threads_than_there_are() {
    let estimate = Shell::new().run("estimate 23 --time 0.2 -t 100 --format json").success().json();
    let number = |name: &str| estimate[name].as_f64().unwrap();
    assert_eq!((number("n"), &estimate["method"]), (23.0, &"checkerboard".into()));
    assert!(
        [0.0, number("core_seconds_low"), number("core_seconds"), number("core_seconds_high")]
            .is_sorted()
    );
    assert!((number("core_seconds") / number("wall_seconds") - 100.0).abs() < 1e-6);
    assert!(
        number("memory_bytes") == 100.0 * number("memory_bytes_per_thread")
            && number("units") > 1000.0
    );
    let text = Shell::new().output("estimate 32 --method backtrack --time 0.1s");
    assert!(text.contains("years") && text.contains("slices"), "{text}");
}

#[test]
#[ignore = "slow"]
fn an_estimate_says_whether_its_threads_really_ran() {
    let shell = Shell::new();
    let line = "estimate 26 -t 3 --time 300ms";
    assert!(shell.output(line).contains("on 3 threads, assuming a whole core for each"));
    let found = shell.run(&format!("{line} --all-cores --format json")).success().json();
    let figure = |name: &str| found[name].as_f64().unwrap();
    assert_eq!((&found["all_cores"], &found["threads"]), (&true.into(), &3.into()));
    assert_eq!(figure("wall_seconds_verified"), 2.0 * figure("wall_seconds"));
    let by_the_rule = figure("wall_seconds") / (20.0 * figure("longest_unit_seconds"));
    assert_eq!(figure("most_shards"), by_the_rule.floor());
    shell.run(&format!("{line} --all-cores --memory 200MB")).code(1).says(&["3 thread"]);
}
