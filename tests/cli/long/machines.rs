//! One count on machines that share no disk.

use super::records::{record_lines, records_in};
use super::*;

/// A count that lasts some seconds, in units of a few hundredths.
const SLOW: &str = "count 17 --method backtrack --simd scalar -t 1";

impl Shell {
    /// Saves the printed records of some shards of n = 12.
    fn print_records(&self, file: &str, options: &str) {
        let line = format!("count 12 --method backtrack --print-records {options}");
        self.write(file, self.output(&line));
    }

    /// Waits until the only file in a folder has a record, and returns its path.
    fn wait_for_a_record(&self, folder: &str) -> String {
        wait_until(|| !self.list(folder).is_empty());
        let file = self.only_file(folder);
        wait_until(|| record_lines(&self.read(&file)).count() > 0);
        file
    }
}

#[test]
fn printed_records_make_the_same_count_as_a_folder() {
    let shell = Shell::new();
    shell.print_records("a.out", "--shard 0-2,5/7");
    assert_eq!(shell.status("a.out --shards 7")["unfinished_shards"], "3-4,6");
    shell.print_records("b", "--shard 3-4,6/7");
    shell.write("joined", shell.read("a.out") + &shell.read("b"));
    shell.run("count 12 --method backtrack --checkpoint d").success();
    assert_eq!(shell.list("."), ["a.out", "b", "d", "joined"]);
    for sources in ["a.out b", "joined"] {
        assert_eq!(shell.status(sources)["digest"], shell.status("d")["digest"]);
        assert!(shell.output(&format!("verify --fresh {sources}")).contains("14200"));
    }
    shell.run("verify joined").code(1).says(&["joined", "this is a file"]);
    shell.run("verify a.out b").code(2).says(&["merge these first"]);
}

#[test]
fn status_prints_a_long_host_name_whole() {
    let (shell, host) = (Shell::new(), "node-0417.rack-12.a-very-long-name-of-a-cluster.example");
    shell.print_records("a", &format!("--label {host}"));
    let status = shell.output("status a");
    assert!(status.split_whitespace().any(|word| word == host), "{status}");
}

#[test]
fn an_output_that_was_cut_off_does_not_spoil_the_one_joined_to_it() {
    let shell = Shell::new();
    shell.print_records("a", "--shard 0/2 --label a");
    shell.print_records("b", "--shard 1/2 --label b");
    let (a, b) = (shell.read("a"), shell.read("b"));
    for (cut, damaged) in [(1, 0), (9, 1)] {
        shell.write("joined", a[..a.len() - cut].to_owned() + &b);
        let status = shell.status("joined");
        assert_eq!(status["damaged_lines"], damaged);
        assert_eq!(status["hosts"][1]["units"], records_in(&b).len());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn records_that_cannot_be_printed_are_a_failure() {
    let shell = Shell::new();
    for redirection in ["> /dev/full", "1< /dev/null"] {
        let script = format!("\"$0\" count 12 --print-records {redirection}");
        shell.script(&script).code(1).says(&["cannot write the records"]);
    }
    let mut child = shell.start(&format!("{SLOW} --print-records"));
    drop(child.stdout.take());
    child.wait_with_output().unwrap().assert().code(1).says(&["Broken pipe"]);
}

#[test]
fn options_that_do_not_go_with_printed_records_are_refused() {
    let shell = Shell::new();
    for line in [
        "8 --print-records --checkpoint d",
        "8 --print-records --format json",
        "4..8 --print-records",
        "8 --flipped",
        "8 --flipped --checkpoint d",
        "8 --label x",
        "8 --print-records --label=",
    ] {
        shell.run(&format!("count {line}")).code(2).stdout("");
    }
    assert_eq!(shell.list("."), [""; 0]);
}

#[test]
fn a_list_of_shards_that_is_stopped_leaves_the_first_ones_finished() {
    let shell = Shell::new();
    let mut child = shell.start(&format!("{SLOW} --checkpoint d --shard 0-299/300"));
    shell.wait_for_a_record("d");
    child.kill().and(child.wait()).unwrap();
    let status = shell.status("d --shards 300");
    let (first, last) = status["unfinished_shards"].as_str().unwrap().split_once('-').unwrap();
    assert!(first.parse::<u32>().unwrap() > 0 && last == "299", "{status}");
}

#[test]
fn a_list_of_shards_is_verified() {
    let shell = Shell::new();
    shell.run("count 12 --method backtrack --checkpoint d --shard 0-3/4").says(&["0-3/4 are"]);
    shell.run("verify d --all --shard 0,2/4").success();
    assert_eq!(shell.status("d --shards 4")["unverified_shards"], "1,3");
}

#[test]
fn a_merge_keeps_one_of_identical_records_and_all_others() {
    let shell = Shell::new();
    shell.print_records("a", "--label a");
    shell.print_records("b", "--label b --shard 0/2");
    let records = record_lines(&(shell.read("a") + &shell.read("b"))).count();
    shell.run("merge a b -o m").success();
    shell.run("merge a b m -o m2").success().says(&[&format!("Packed {records} records")]);
    assert_eq!(shell.read(&shell.only_file("m2")), shell.read(&shell.only_file("m")));
    assert_eq!(shell.status("m2"), shell.status("a b m"));
    assert!(shell.status("m2")["hosts"][1]["last_heard"].is_string());
}

#[test]
fn status_tells_whether_another_host_has_verified() {
    let shell = Shell::new();
    shell.print_records("direct", "--label one");
    shell.print_records("same", "--flipped --label ONE --shard 0/2");
    shell.print_records("other", "--flipped --label two --shard 1/2");
    assert_eq!(shell.status("direct same --shards 2")["unflipped_shards"], "1");
    let status = shell.status("direct same other");
    assert_eq!(status["units_verified"], status["units"]);
    let alone = records_in(&shell.read("same")).len();
    assert_eq!(status["units_verified_on_one_host"], alone);
    assert!(
        shell
            .output("status direct same other")
            .contains(&format!("vouching alone   one ({alone} units)\n"))
    );
}

#[test]
fn a_sample_is_drawn_from_one_host() {
    let shell = Shell::new();
    shell.print_records("a", "--label a --shard 0/2");
    shell.print_records("b", "--label b --shard 1/2");
    shell.run("merge a b -o d").success();
    let found = shell.run("verify d --host b --sample 5 --label c --format json").success().json();
    let of_b: Vec<Value> = records_in(&shell.read("b")).iter().map(|it| it.0.into()).collect();
    let chosen = found["units"].as_array().unwrap();
    assert!(chosen.len() == 5 && chosen.iter().all(|unit| of_b.contains(unit)), "{found}");
    assert_eq!(shell.status("d")["hosts"][2]["host"], "c");
    assert!(shell.output("verify d --fresh --host b --sample 5").contains("units from host b"));
}

#[test]
fn processes_that_would_all_do_the_same_are_warned() {
    let shell = Shell::new();
    let run = |line: &str, variables: &[(&str, &str)]| {
        shell.command(line).envs(variables.iter().copied()).assert().success()
    };
    let step = [("SLURM_STEP_ID", "0"), ("SLURM_PROCID", "0"), ("SLURM_NTASKS", "1")];
    let array = [("SLURM_ARRAY_JOB_ID", "77"), ("SLURM_ARRAY_TASK_ID", "3")];
    let (in_array, ranks) = ([&step[..], &array].concat(), [("PMI_RANK", "0"), ("PMI_SIZE", "4")]);
    let auto = "count 8 -q --print-records --shard auto";
    run(auto, &step).stderr("");
    run(auto, &in_array).says(&["job array", "$SLURM_ARRAY_TASK_ID/K"]);
    run("count 8 --print-records", &ranks).says(&["each of the 4 ranks", "--shard auto"]);
    run("count 8 -q --checkpoint d --shard auto", &in_array).stderr("");
    run("count 8 -q --checkpoint d", &ranks).stderr("");
}

#[test]
#[ignore = "slow"]
fn runs_on_one_folder_share_a_count_and_its_verification() {
    let shell = Shell::new();
    for (line, total) in
        [("count 20 --checkpoint d", "39029188884\n"), ("verify d --all", "39029188884,")]
    {
        for child in ["a", "b"].map(|host| shell.start(&format!("{line} -q -t 1 --label {host}"))) {
            assert!(
                child
                    .wait_with_output()
                    .unwrap()
                    .assert()
                    .success()
                    .stderr("")
                    .out()
                    .contains(total)
            );
        }
    }
    let records: usize =
        shell.list("d").iter().map(|it| records_in(&shell.read(&format!("d/{it}"))).len()).sum();
    let status = shell.status("d");
    assert!(status["units_verified"] == 161 && records < 3 * 161, "{records} records");
    assert!(status["units_verified_on_one_host"].as_u64() < Some(161), "{status}");
}

#[test]
#[ignore = "slow"]
fn a_file_that_is_overwritten_during_a_shard_is_saved_again() {
    let longer = |_: String| "1\n".repeat(500_000);
    let as_long = |text: String| text.replace(" d ", " x ");
    for overwrite in [longer, as_long] {
        let shell = Shell::new();
        let child = shell.start(&format!("{SLOW} --checkpoint d --shard 0/5"));
        let file = shell.wait_for_a_record("d");
        shell.write(&file, overwrite(shell.read(&file)));
        child.wait_with_output().unwrap().assert().success().says(&["replaced", "is finished"]);
        assert_eq!(shell.status("d --shards 5")["unfinished_shards"], "1-4");
    }
}

#[test]
fn the_advice_after_a_shard_without_units_works() {
    let shell = Shell::new();
    shell.run("count 17 --checkpoint=-new --shard 1500/2000").says(&["queens status ."]);
    shell.run("status ./-new").code(3).says(&["it lacks"]);
}

#[test]
fn printed_records_skip_the_units_that_a_file_or_folder_has() {
    let shell = Shell::new();
    let units = |line: &str| -> Vec<u64> {
        let printed = shell.output(&format!("count 12 --print-records {line}"));
        records_in(&printed).iter().map(|record| record.0).collect()
    };
    shell.run("count 12 --method rows --checkpoint d --shard 0/3").success();
    let rest = units("--method rows --shard 1-2/3");
    // The records also tell the method.
    assert_eq!(units("--skip d"), rest);
    assert_eq!(units(&format!("--skip {}", shell.only_file("d"))), rest);
    assert_eq!(units("--skip d --flipped"), units("--method rows"));
    shell.run("verify d --all").success();
    assert_eq!(units("--skip d --flipped"), rest);

    shell.run("count 11 --print-records --skip d").code(2).stdout("").says(&["n = 12"]);
    shell.run("count 12 --print-records --skip missing").code(1).stdout("").says(&["missing"]);
    shell.run("count 12 --skip d").code(2);
}

#[test]
fn a_label_cannot_turn_the_line_of_status() {
    let shell = Shell::new();
    shell.print_records("a", "--label a\u{202e}b");
    for line in
        ["status a", "status a --format json", "verify a --fresh --host a\u{202e}b --sample 1"]
    {
        assert!(!shell.output(line).contains('\u{202e}'), "{line}");
    }
    assert_eq!(shell.status("a")["hosts"][0]["host"], "a\u{202e}b");
    let refusal = shell.run("count 8\u{202e}").code(2);
    assert!(!String::from_utf8_lossy(&refusal.get_output().stderr).contains('\u{202e}'));
}

#[test]
fn records_name_the_version_and_a_finished_count_has_its_dates() {
    let shell = Shell::new();
    shell.print_records("a", "--shard 0/2");
    assert_eq!(shell.output("--version"), format!("queens {}\n", queens::VERSION));
    assert_eq!(shell.status("a")["hosts"][0]["program"], queens::VERSION);
    assert!(!shell.run("status a").out().contains("\ndates "));
    shell.print_records("b", "--shard 1/2");
    assert!(shell.output("status a b").contains("\ndates "));
    let [a, b, both] = ["a", "b", "a b"].map(|sources| shell.status(sources));
    assert!(a["first_date"].is_string());
    assert_eq!((&both["first_date"], &both["last_date"]), (&a["first_date"], &b["last_date"]));
}

#[test]
fn a_run_that_must_gain_something_fails_if_it_does_not() {
    let shell = Shell::new();
    let options = "--require-progress -v -q --checkpoint";
    shell
        .run(&format!("count 28 --method rows --time-limit 100ms {options} a"))
        .code(1)
        .says(&["gained nothing"]);
    shell.run("count 28 --method rows --time-limit 100ms --checkpoint a").code(3);
    #[cfg(target_os = "linux")]
    {
        let child = shell.start(&format!("{SLOW} {options} b"));
        shell.wait_for_a_record("b");
        signal(child, "USR1").code(3);
    }
}

/// `scripts/dev/test/spread.sh` has the runs that need ssh.
#[cfg(unix)]
#[test]
fn spread_refuses_bad_input_before_it_asks_any_machine() {
    let shell = Shell::new();
    shell.write("hosts", "nowhere.invalid\n");
    shell.write("none", "# all gone\r\n");
    shell.write("title", "My machines\na\n");
    shell.run("count 8 --checkpoint d").success();
    for (line, cause) in [
        ("8 4 d missing", "cannot read missing"),
        ("8 4 d none", "names no machine"),
        ("8 4 d title", "title: line 1: it has several words"),
        ("8 d", "the file of machines"),
        ("8 0 d hosts", "K must be"),
        ("8 4/4 d hosts", "K must be"),
        ("9 4 d hosts", "n = 8"),
        ("8 4 d hosts --method rows", "backtrack"),
        ("verify 4 d hosts --queen 0,0", "n = 8"),
        ("8 4 d hosts --program arm", "linux-aarch64"),
        ("8 4 d hosts --label=", "label"),
    ] {
        shell.run(&format!("spread {line}")).code(2).stdout("").says(&[cause]);
    }
    assert!(shell.output("spread 8 4 d hosts").ends_with(" 92\n"));
}

/// A machine that is reached through a script of ours, which has the remote command in `$command`. The first
/// failure ends the count, as a time limit would.
#[cfg(unix)]
fn spread_through(shell: &Shell, script: &str, count: &str) -> Assert {
    shell.write("ssh", format!("#!/bin/sh\nfor command; do :; done\n{script}\n"));
    shell.write("hosts", "1/./ssh -i lab-key ann:made-up@lab\n");
    // With the lowest priority, it would wait for all other tests.
    shell.write("nice", "#!/bin/sh\ntest \"$1 $2\" = '-n 19' && shift 2 && exec \"$@\"\n");
    shell.script(&format!(
        "chmod +x ssh nice; : > said; HOME=$PWD PATH=$PWD:$PATH \"$0\" spread {count} d hosts 2> said & count=$!
         (until grep -q 'has failed' said; do sleep 0.05; done; kill -USR1 $count) > /dev/null 2>&1 &
         wait $count; code=$?; kill $! 2> /dev/null; cat said >&2; exit $code"
    ))
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn spread_names_a_machine_alone_and_gives_the_true_cause_of_its_failure() {
    let when_serving = |fault| {
        let passed = r#"echo 'queens-says: {"check":"matches"}'"#;
        format!(
            "echo Banner >&2; case $command in *' serve '*) {fault};; *' count '*) {passed}; {passed}; exit;; esac
             eval \"$command\""
        )
    };
    for (script, count, cause) in [
        (
            "echo 'ann@lab: Permission denied for lab-key' >&2; false".into(),
            "8",
            "lab: Permission denied",
        ),
        (when_serving("echo queens-says: >&2; exit 255"), "8", "without a word"),
        (when_serving("eval \"$command\" | tr d x; exit"), "8", "arrived damaged"),
        (when_serving("while echo busy; do sleep 0.2; done"), "8 --silence 3s", "silent"),
        (
            "case $command in *count*) echo no GLIBC_9 >&2; exit 1;; esac; eval \"$command\""
                .into(),
            "8",
            "build-static",
        ),
    ] {
        let said = spread_through(&Shell::new(), &script, count)
            .code(3)
            .says(&["lab has failed", cause])
            .err();
        assert!(
            ["ann", "made-up", "lab-key", "Banner"].iter().all(|it| !said.contains(it)),
            "{said}"
        );
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn spread_copies_a_damaged_program_again_and_waits_for_no_machine_at_the_end() {
    let shell = Shell::new();
    let chatty = "eval \"$command\"; code=$?; seq 2000; case $command in *serve*) sleep 600;; esac; exit $code";
    for _ in 0..2 {
        let run = spread_through(&shell, chatty, "14").success().says(&["lab (", "on 1 thread."]);
        assert!(run.out().ends_with(" 365596\n") && shell.status("d")["hosts"][0]["host"] == "lab");
        let program = shell.only_file(".cache/queens/spread");
        shell.script(&format!("rm -r d; printf junk | dd of={program} conv=notrunc")).success();
    }
}
