//! What shells, terminals and schedulers expect of a program.

use super::*;

/// Runs a script on a terminal of its own, and types Ctrl-C once that shows `cue`.
fn type_ctrl_c(shell: &Shell, script: &str, cue: &str) -> String {
    use std::io::Write;
    shell.write("loop.sh", script);
    // Tests that run in the background have SIGINT ignored, which a shell would inherit.
    let start = "stty cols 80; exec env --default-signal=INT bash loop.sh";
    let words = ["--quiet", "--flush", "--command", start, "screen"];
    let mut command = shell.prepared(Command::new("script"), words);
    command.env("QUEENS", env!("CARGO_BIN_EXE_queens")).env("TERM", "xterm");
    let mut terminal = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| std::fs::read_to_string(shell.path("screen")).is_ok_and(|it| it.contains(cue)));
    let mut keys = terminal.stdin.take().unwrap();
    keys.write_all(b"\x03").unwrap();
    terminal.wait().unwrap();
    shell.read("screen")
}

#[test]
fn ctrl_c_leaves_a_clean_line_and_ends_the_loop_of_a_script() {
    let shell = Shell::new();
    let screen = type_ctrl_c(&shell, "$QUEENS count 24 -t 1 --checkpoint d; touch went-on", "░");
    assert!(screen.contains("\r\x1b[2KInterrupted. The finished units are saved."), "{screen:?}");
    type_ctrl_c(&shell, "$QUEENS solve 20 --format columns; touch went-on", "0 2 4");
    assert!(!shell.path("went-on").exists());
}

#[test]
#[ignore = "slow"]
fn ctrl_c_spares_the_background_job_of_a_script_but_kill_does_not() {
    let shell = Shell::new();
    let script = "$QUEENS count 24 -v -t 1 & job=$!; trap 'echo typed' INT; wait
        sleep 1; kill -0 $job && echo lives; kill -INT $job; wait $job; echo ended $?";
    let screen = type_ctrl_c(&shell, script, "n = 24");
    assert!(screen.contains("lives") && screen.contains("ended 130"), "{screen:?}");
}

#[test]
fn a_schedulers_notice_is_like_a_time_limit() {
    for name in ["USR1", "USR2", "XCPU"] {
        let shell = Shell::new();
        let stopped = signal(shell.start("count 24 --checkpoint d"), name);
        stopped.code(3).stdout("").says(&[&format!("Stopped by SIG{name}"), "To resume"]);
    }
}

#[test]
fn a_hangup_leaves_no_draft() {
    let shell = Shell::new();
    let mut command = shell.prepared(Command::new("env"), ["--default-signal=HUP"]);
    command.arg(env!("CARGO_BIN_EXE_queens")).args(["solve", "20", "-o", "out"]);
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| !shell.list(".").is_empty());
    signal(child, "HUP").code(129).says(&["No file was written"]);
    assert_eq!(shell.list("."), [""; 0]);
}

#[test]
fn a_log_that_the_shell_has_opened_is_appended_to() {
    let shell = Shell::new();
    for path in ["/dev/stderr", "/proc/self/fd/2", "log"] {
        shell.write("log", "old\n");
        shell.script(&format!("\"$0\" solve 1 -o {path} 2>> log")).success();
        assert_eq!(shell.read("log"), "old\nQ\n", "{path}");
    }
}

#[test]
fn sigterm_ends_the_wait_for_a_reader() {
    let shell = Shell::new();
    let script = "mkfifo pipe; timeout -k 20 0.5 \"$0\" bench 8 --export-csv a --export-json pipe";
    shell.script(script).code(124);
    assert_eq!(shell.list("."), ["pipe"]);
}

#[test]
fn a_writable_file_in_a_read_only_folder_is_written() {
    let shell = Shell::new();
    // Root may write anywhere, unless it gives that right up.
    let script = "mkdir d; echo some older text > d/f; chmod 555 d
        [ $(id -u) = 0 ] && set -- setpriv --bounding-set -dac_override --inh-caps -dac_override
        \"$@\" \"$0\" solve 1 -o d/f; \"$@\" \"$0\" solve 1 -o d/new; status=$?; chmod 755 d; exit $status";
    shell.script(script).code(1).says(&["cannot write to d/new"]);
    assert_eq!((shell.read("d/f"), shell.list("d")), ("Q\n".into(), vec!["f".into()]));
}

#[test]
fn escape_codes_stay_text() {
    let shell = Shell::new();
    let report = std::fs::read_to_string(fixture("bench-v1.json")).unwrap();
    shell.write("mode.json", report.replace("\"sweep\"", "\"\\u001b[31m\""));
    shell.write("\x1b[31m.json", &report);
    for line in ["compare mode.json", "compare \x1b[31m.json \x1b[31m.json", "status \x1b[31m"] {
        let output = shell.command(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains('\x1b') && !text.is_empty(), "{text:?}");
    }
}

#[test]
fn extreme_times_are_no_trouble() {
    let shell = Shell::new();
    let line = "count 8 --checkpoint d --time-limit 18446744073709551615s";
    shell.run(line).success().stdout("92\n");
    shell.run(&format!("{line}1000ms")).code(2).says(&["too many digits"]);
    assert!(!shell.output("estimate 0..3").contains("-0"));
    assert!(!shell.output("estimate 0..3 --format json").contains(":-0"));
}

#[test]
#[ignore = "slow"]
fn a_time_limit_that_no_unit_fits_in_gets_a_warning() {
    let line = "count 23 --method backtrack --simd scalar -t 1 --checkpoint d --time-limit 3s";
    Shell::new().run(line).code(3).says(&["no unit was finished", "the longest take roughly"]);
    let line = "count 19 --method backtrack -t 1 --checkpoint d --time-limit 2s";
    let stopped = Shell::new().run(line).code(3);
    assert!(!String::from_utf8_lossy(&stopped.get_output().stderr).contains("no unit"));
}

#[test]
fn a_step_is_as_large_as_slurm_says_and_not_as_its_job() {
    let shell = Shell::new();
    let slurm = [("STEP_ID", "0"), ("PROCID", "1"), ("NTASKS", "8"), ("STEP_NUM_TASKS", "2")];
    let mut command = shell.command("count 8 --checkpoint d --shard auto");
    command.envs(slurm.map(|(name, value)| (format!("SLURM_{name}"), value)));
    command.assert().success().says(&["Shard 1/2"]);
}
