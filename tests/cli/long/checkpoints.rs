//! Checkpoints, shards, `status`, `verify` and `merge`.

use std::time::Duration;

use super::records::records_in;
use super::records::{forged, with_checksum};
use super::*;

#[test]
fn a_finished_folder_gives_the_result_without_a_new_file() {
    let shell = Shell::new();
    shell.run("count 15 --checkpoint a/b").success().stdout("2279184\n");
    shell
        .run("count 15 --checkpoint a/b --simd scalar -t 3")
        .success()
        .stdout("2279184\n")
        .says(&["read from a/b"]);
    assert_eq!(shell.list("a/b").len(), 1);
    shell
        .run("count 15 --checkpoint a/b --unique")
        .success()
        .stdout("285053\n")
        .says(&["Resuming"]);
    assert_eq!(shell.status("a/b")["unique"], "285053");
}

#[test]
#[ignore = "slow"]
fn kills_at_random_moments_end_in_the_right_count() {
    let (shell, mut rng) = (Shell::new(), fastrand::Rng::with_seed(6));
    let line = "count 16 --method backtrack --simd scalar -t 1 --checkpoint d";
    for kills in 0.. {
        let mut child = shell.start(line);
        std::thread::sleep(Duration::from_millis(rng.u64(0..50 + 600 * kills)));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        if output.status.success() {
            assert!(kills > 0 && output.stdout == b"14772512\n", "{output:?}");
            break;
        }
        assert!(cfg!(windows) || output.status.code().is_none(), "{output:?}");
    }
    assert_eq!(shell.status("d")["solutions"], "14772512");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_saves_and_says_how_to_resume() {
    let shell = Shell::new();
    let child = shell.start("count 20 --method backtrack --checkpoint d -q");
    wait_until(|| shell.run("status d").out().contains("spent, about"));
    signal(child, "TERM")
        .code(143)
        .stdout("")
        .says(&["To resume", "count 20 --method backtrack --checkpoint d"]);
    let status = shell.run("status d --format json").code(3).json();
    assert!(
        status["solutions"].is_null()
            && status["units_done"].as_u64() > Some(0)
            && status["damaged_lines"] == 0
    );
}

#[test]
fn a_time_limit_exits_3() {
    Shell::new()
        .run("count 24 --checkpoint d --time-limit 0.3s -q")
        .code(3)
        .stdout("")
        .says(&["time limit", "To resume"]);
}

#[test]
fn bad_usage_is_refused_before_anything_is_written() {
    let shell = Shell::new();
    for (options, word) in [
        ("8 --time-limit 1h", "--checkpoint"),
        ("8 --shard 0/2", "--checkpoint"),
        ("8 --checkpoint d --time-limit 11:30", "ambiguous"),
        ("8 --checkpoint d --shard 2/2", "from 0 to K - 1"),
        ("8 --checkpoint d --shard 0/0", "from 0 to K - 1"),
        ("8 --checkpoint d --shard auto", "SLURM_ARRAY_TASK_ID"),
        ("4..8 --checkpoint d", "range"),
    ] {
        shell.run(&format!("count {options}")).code(2).says(&[word]);
    }
    assert_eq!(shell.list("."), [""; 0]);
    shell.run("status d").code(1).says(&["cannot read d"]);
    shell.run("status .").code(3).says(&["has not started"]);
}

#[test]
fn another_count_or_a_newer_format_is_refused_and_left_untouched() {
    let shell = Shell::new();
    shell.run("count 9 --method rows --checkpoint d").success();
    shell.run("count 10 --checkpoint d").code(2).says(&["n = 9", "n = 10"]);
    shell.run("count 9 --method backtrack --checkpoint d").code(2).says(&["rows", "backtrack"]);
    assert_eq!(shell.run("count 9 --checkpoint d --format json").json()["method"], "rows");
    let file = shell.only_file("d");
    shell.write(&file, with_checksum("", "queens-checkpoint 7 {}"));
    for line in ["count 9 --checkpoint d", "status d", "verify d", "merge d -o e"] {
        shell.run(line).code(1).says(&[&file[2..], "format version 7"]);
    }
    assert_eq!((shell.list(".").len(), shell.only_file("d")), (1, file));
}

#[test]
fn a_damaged_record_is_reported_and_computed_again() {
    let shell = Shell::new();
    shell.run("count 10 --checkpoint d").success();
    let file = shell.only_file("d");
    let damaged = shell.read(&file).replacen(" d ", " d 1", 1);
    shell.write(&file, &damaged);
    shell.write("d/empty.queens", "");
    shell.run("status d").code(3).says(&[&file[2..], "line 2"]);
    shell.run("count 10 --checkpoint d").success().stdout("724\n").says(&["line 2"]);
    assert_eq!(shell.read(&file), damaged);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fails_is_a_clear_error_and_keeps_what_was_saved() {
    let shell = Shell::new();
    shell
        .run("count 32 --checkpoint /proc/nowhere -q")
        .code(1)
        .says(&["cannot write to the folder /proc/nowhere"]);
    shell
        .script("ulimit -f 2; \"$0\" count 14 --method backtrack --checkpoint d")
        .code(1)
        .stdout("")
        .says(&["cannot save"]);
    assert!(shell.status("d")["units_done"].as_u64() > Some(10));
    shell.run("count 14 --checkpoint d").success().stdout("365596\n");
}

#[test]
fn shards_add_up_also_when_their_number_changes() {
    let shell = Shell::new();
    let shard = |shard: &str| {
        shell
            .run(&format!("count 13 --method backtrack --checkpoint d --shard {shard}"))
            .success()
            .stdout("")
    };
    shard("1/6");
    shard("5/6");
    assert_eq!(shell.status("d --shards 6")["unfinished_shards"], "0,2-4");
    shard("0/2");
    shard("1/2");
    let status = shell.run("status d --shards 6 --format json").success().json();
    assert_eq!((&status["solutions"], &status["unfinished_shards"]), (&"73712".into(), &"".into()));
    let records: usize = shell
        .list("d")
        .iter()
        .map(|name| records_in(&shell.read(&format!("d/{name}"))).len())
        .sum();
    assert_eq!(status["units"], records);
}

#[test]
fn two_processes_on_one_shard_count_it_once() {
    let shell = Shell::new();
    for child in
        [0, 0, 1].map(|index| shell.start(&format!("count 17 --checkpoint d --shard {index}/2")))
    {
        child.wait_with_output().unwrap().assert().success();
    }
    assert_eq!(shell.status("d")["solutions"], "95815104");
}

#[test]
fn an_automatic_shard_comes_from_mpi_or_else_from_an_srun_step() {
    let run = |variables: &str| {
        let variables = variables.split(' ').map(|variable| variable.split_once('=').unwrap());
        Shell::new().command("count 8 --checkpoint d --shard auto").envs(variables).assert()
    };
    let slurm = "SLURM_PROCID=0 SLURM_NTASKS=9";
    run(&format!("{slurm} SLURM_STEP_ID=0")).success().says(&["Shard 0/9"]);
    run(&format!("{slurm} SLURM_STEP_ID=0 PMI_RANK=1 PMI_SIZE=3")).success().says(&["Shard 1/3"]);
    run("OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4").success().says(&["Shard 2/4"]);
    run(slurm).code(2);
    run(&format!("{slurm} SLURM_STEP_ID=4294967290")).code(2);
    run("PMI_RANK=3 PMI_SIZE=3").code(2).says(&["PMI_RANK=3"]);
}

#[test]
fn a_wrong_value_under_a_right_checksum_is_caught_and_mended() {
    let shell = Shell::new();
    shell.run("count 8 --checkpoint d").success();
    let file = shell.only_file("d");
    let honest: String =
        shell.read(&file).split_inclusive('\n').filter(|line| !line.starts_with("5 ")).collect();
    shell.write(&file, honest);
    shell.write("d/forged.queens", forged("8 backtrack 1", 21, "flaky", &[(5, 'd', 1000, 2)]));

    let count = shell
        .run("count 8 --checkpoint d --format json")
        .code(1)
        .says(&["published count is 92", "hardware"])
        .json();
    assert_eq!(count["check"], "differs");
    shell.run("verify d --host nobody").code(2).says(&["flaky"]);
    let findings = shell.run("verify d --host flaky").code(1).out();
    assert!(
        findings.starts_with("unit 5 is ")
            && findings.contains("1000")
            && findings.contains("host flaky"),
        "{findings}"
    );
    shell.run("count 8 --checkpoint d").success().stdout("92\n");
}

#[test]
fn verification_resumes_in_shards_until_all_is_computed_twice() {
    let shell = Shell::new();
    shell.run("count 16 --unique --checkpoint d").success();
    assert!(shell.output("verify d --sample 5 --seed 3").contains("5 units (5 in this run)"));
    assert!(shell.output("verify d --sample 5 --seed 3").contains("5 units (0 in this run)"));
    for shard in 0..2 {
        assert!(shell.status("d")["units_verified"] != shell.status("d")["units"]);
        shell.run(&format!("verify d --all --shard {shard}/2 --time-limit 1h")).success();
    }
    assert!(shell.output("status d").contains("computed twice   100.0%"));
}

#[test]
fn merging_packs_folders_into_one_file_and_refuses_a_mix() {
    let shell = Shell::new();
    for (folder, shard) in [("a", 0), ("a", 1), ("b", 2)] {
        shell.run(&format!("count 12 --checkpoint {folder} --shard {shard}/3")).success();
    }
    shell.run("merge a b -o c").success();
    assert_eq!((shell.list("a").len(), shell.list("c").len()), (2, 1));
    assert_eq!(shell.status("c")["solutions"], "14200");
    shell.run("count 11 --checkpoint other").success();
    shell.run("merge a other -o e").code(2);
    shell.run("merge a -o other").code(2);
    assert_eq!((shell.list("e").len(), shell.list("other").len()), (0, 1));
}

/// These folders are what version 1 wrote: half of each count. They must never be changed.
#[test]
fn version_one_folders_resume_and_verify() {
    let folders = [
        ("checkerboard-even", 18, "83263591\n"),
        ("checkerboard-odd", 19, "621012754\n"),
        ("backtrack", 13, "9233\n"),
    ];
    for (name, n, families) in folders {
        let shell = Shell::new();
        shell.command("merge -o d").arg(fixture("checkpoint-v1").join(name)).assert().success();
        let before = shell.status("d");
        assert!(
            before["units_done"].as_u64() > Some(40)
                && before["units_verified"] == 3
                && before["damaged_lines"] == 0
        );
        shell.run("verify d --sample 8 --seed 1").success();
        shell.run(&format!("count {n} --unique --checkpoint d --shard 0/2")).success();
        assert_eq!(shell.status("d")["units_done"], before["units_done"]);
        shell.run(&format!("count {n} --unique --checkpoint d")).success().stdout(families);
    }
}
