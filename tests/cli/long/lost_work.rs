//! Finished work is never lost or hidden without a word.

use super::records::{forged, records_in};
use super::*;

const READERS: [&str; 4] = ["status d", "verify d", "merge d -o e", "count 10 --checkpoint d"];

/// A finished count of n = 10 in `d`, by a method that is not the default, and its only file.
fn finished() -> (Shell, String) {
    let shell = Shell::new();
    shell.run("count 10 --method rows --checkpoint d").success();
    let file = shell.only_file("d");
    (shell, file)
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_shard_whose_folder_is_deleted_is_saved_again() {
    let shell = Shell::new();
    let child =
        shell.start("count 17 --method backtrack --simd scalar -t 1 --checkpoint d --shard 0/6");
    wait_until(|| !shell.list("d").is_empty());
    wait_until(|| !shell.read(&shell.only_file("d")).is_empty());
    std::thread::sleep(std::time::Duration::from_millis(200));
    std::fs::remove_dir_all(shell.path("d")).unwrap();
    child.wait_with_output().unwrap().assert().success().says(&["was deleted", "is finished"]);
    assert_eq!(shell.status("d --shards 6")["unfinished_shards"], "1-5");
}

#[cfg(unix)]
#[test]
fn files_that_cannot_be_read_as_they_are_get_a_warning_and_stop_a_merge() {
    for (script, name, merges) in [
        ("ln -s nowhere d/link.queens", "d/link.queens", false),
        ("ln -s loop.queens d/loop.queens", "d/loop.queens", false),
        ("mkfifo d/pipe.queens", "d/pipe.queens", false),
        ("gzip < d/*.queens > d/old.queens.gz", "d/old.queens.gz", false),
        ("cat d/*.queens | tr '\\n' '\\r' > cr; mv cr d/cr.queens", "d/cr.queens", false),
        ("mkdir d/sub; cp d/*.queens d/sub/old.queens", "d/sub/old.queens", true),
    ] {
        let (shell, _) = finished();
        shell.script(&script.replace("< d/*", "-c d/*")).success();
        for line in READERS {
            match line.starts_with("merge") {
                true if merges => shell.run(line).success().says(&["from 3 files"]),
                true => shell.run(line).code(1).says(&[name]),
                false => shell.run(line).success().says(&[&format!("warning: left out {name}")]),
            };
        }
        assert_eq!(shell.list("e").len(), usize::from(merges), "{script}");
    }
}

#[test]
fn a_merge_takes_every_record_below_its_paths_whatever_the_file_is_called() {
    for name in ["part-1.out", "part.queens (1)", "hosts/a/part.queens", ".hidden/.part"] {
        let shell = Shell::new();
        shell.run("count 12 --checkpoint m --shard 0/2").success();
        shell.run("count 9 --checkpoint m/another-count").success();
        let file = format!("m/{name}");
        std::fs::create_dir_all(shell.path(&file).parent().unwrap()).unwrap();
        let records = shell.output("count 12 --print-records --shard 1/2");
        shell.write(&file, &records);
        shell.run("merge m -o out").success();
        assert_eq!(shell.status("out")["solutions"], "14200", "{name}");
        for unreadable in [records.replace('\n', "\r").as_bytes(), b"\x1f\x8b\x08"] {
            shell.write(&file, unreadable);
            shell.run("merge m -o none").code(1).says(&["part"]);
            assert_eq!(shell.list("none"), [""; 0]);
        }
    }
}

#[test]
#[ignore = "slow"]
fn status_has_a_date_only_while_a_run_is_alive() {
    let shell = Shell::new();
    let mut child = shell.start("count 20 --method backtrack -t 1 --checkpoint alive");
    wait_until(|| shell.run("status alive").out().contains("to finish in"));
    child.kill().and(child.wait()).unwrap();
    shell.run("count 20 --method backtrack --checkpoint d --time-limit 1s").code(3);
    assert!(shell.run("status d").out().contains("nothing has run since 20"));
    assert!(shell.status("d")["finish_time"].is_null() && shell.status("d")["running"] == false);
}

#[test]
fn a_login_in_old_records_is_read_as_its_machine() {
    let shell = Shell::new();
    let by = |host, route| forged("8 backtrack 1", 21, host, &[(0, route, 0, 2)]);
    shell.write("old", by("ann@lab", 'd') + &by("sshpass -p made-up ssh -i key ann@lab", 'f'));
    let status = shell.status("old");
    assert!(status["hosts"][0]["host"] == "lab" && status["units_verified_on_one_host"] == 1);
    shell.run("merge old -o d").success();
    assert!(!shell.read(&shell.only_file("d")).contains("made-up"));
}

#[test]
fn strangers_and_named_sub_folders_get_no_warning() {
    let (shell, _) = finished();
    shell.write("d/slurm-1.out", "text");
    shell.write("d/.DS_Store", "text");
    shell.run("merge d -o d/packed -q").success().stderr("");
    shell.run("status d d/packed").success().stderr("");
}

#[test]
fn a_folder_whose_only_file_is_left_out_has_not_failed_to_start() {
    let (shell, file) = finished();
    std::fs::rename(shell.path(&file), shell.path("d/all.queens.zst")).unwrap();
    shell
        .run("status d")
        .code(3)
        .says(&["all.queens.zst", "every checkpoint file in d is left out"]);
    shell.run("verify d").code(1).says(&["all.queens.zst"]);
}

#[test]
fn records_outlive_all_their_headers() {
    for (sound, damaged) in
        [("rows", "roms"), ("point 1", "point 3"), ("point 1", "point51"), ("q", "Q")]
    {
        let (shell, file) = finished();
        shell.write(&file, shell.read(&file).replace(sound, damaged));
        let count = shell.run("count 10 --checkpoint d --format json").success().json();
        assert_eq!((&count["method"], &count["threads"]), (&"rows".into(), &0.into()));
        shell.run("count 11 --checkpoint d").code(2).says(&["n = 10 by the rows method"]);
        shell.run("count 10 --method backtrack --checkpoint d").code(2);
        assert_eq!(shell.only_file("d"), file);
        for line in READERS {
            shell.run(line).success().says(&["line 1: the header is damaged"]);
        }
        assert_eq!(shell.status("e")["solutions"], "724");
    }
}

#[test]
fn a_merge_never_adds_a_second_count_to_a_folder_without_headers() {
    let (shell, file) = finished();
    shell.write(&file, shell.read(&file).replace("queens-", "-"));
    shell.run("count 9 --checkpoint other").success();
    shell.run("merge other -o d").code(2);
    assert_eq!(shell.only_file("d"), file);
}

#[test]
fn a_file_without_a_sound_line_is_not_taken_for_an_empty_one() {
    let (shell, file) = finished();
    let sound = shell.read(&file);
    for (text, cause) in [(sound.replace('\n', "\r"), "CR alone"), ("a\nb\n".into(), "no line")] {
        shell.write(&file, text);
        for line in READERS {
            shell.run(line).code(1).says(&[&file, cause]);
        }
    }
    // A process that died as it started has left no work behind.
    shell.write(&file, &sound[..30]);
    shell.run("status d").code(1).says(&[&file, "header is damaged"]);
    shell.run("count 10 --checkpoint d").success().stdout("724\n").says(&[&file]);
}

#[test]
fn a_resumed_count_reports_what_really_ran_and_all_core_time() {
    let (shell, file) = finished();
    let records = records_in(&shell.read(&file));
    shell.write(&file, forged("10 rows 1", 36, "arm", &records[1..]));
    let count = || shell.run("count 10 --checkpoint d --format json").success().json();
    let (resumed, read) = (count(), count());
    assert_eq!((&resumed["simd"], &read["simd"]), (&"scalar".into(), &"neon".into()));
    for count in [resumed, read] {
        assert!((17.5..18.0).contains(&count["core_seconds"].as_f64().unwrap()), "{count}");
    }
    let csv = shell.output("count 10 --checkpoint d --unique --format csv");
    assert!(csv.starts_with(
        "n,solutions,method,simd,threads,seconds,check,version,unique,core_seconds,half_turn,quarter_turn,commit\n"
    ));
}
