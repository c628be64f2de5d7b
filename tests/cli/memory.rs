//! `--memory`, and the limits that the system sets.

use super::*;

#[test]
fn a_budget_changes_no_value_and_one_that_is_too_small_is_refused() {
    let shell = Shell::new();
    let estimate = shell.run("estimate 21 -t 1 --time 1ms --format json").success().json();
    let [least, most] =
        ["least_memory_bytes", "most_memory_bytes"].map(|name| estimate[name].as_u64().unwrap());
    assert!(least < most, "{estimate}");
    assert_eq!(
        shell.output(&format!("unit 21 300 --memory {least}B")),
        shell.output("unit 21 300")
    );
    // The estimate allows for the ledger, which a checkpoint and an audit have.
    for line in ["count 21 --shard 0/600 --checkpoint e", "verify e --fresh --sample 1"] {
        shell
            .run(&format!("{line} -t 1 --memory {}B", least - 1))
            .code(1)
            .says(&["1 thread", "MB"]);
        let code = if line.contains("fresh") { 3 } else { 0 };
        shell.run(&format!("{line} -t 1 --memory {least}B")).code(code);
    }

    shell.run("count 17 --checkpoint d --memory 1GB").success().stdout("95815104\n");
    for line in ["count 17", "verify d", "estimate 17"] {
        shell.run(&format!("{line} --memory 1MB")).code(1).says(&["only 1 MB"]);
        shell.run(&format!("{line} --memory 4000")).code(2).says(&["4000", "unit"]);
    }
}

#[test]
fn a_figure_that_is_given_as_enough_is_accepted() {
    let shell = Shell::new();
    let megabytes_after = |text: &[u8], word: &str| {
        let text = String::from_utf8_lossy(text);
        text.split_once(word).unwrap().1.split_once(" MB").unwrap().0.to_owned()
    };
    let refusal = shell.run("unit 20 82 --memory 1MB").code(1);
    let estimate = shell.output("estimate 20 -t 1 --time 1ms");
    for enough in [
        megabytes_after(&refusal.get_output().stderr, "need "),
        megabytes_after(estimate.as_bytes(), "needs "),
    ] {
        shell.run(&format!("unit 20 82 --memory {enough}MB")).success();
    }
}

#[test]
fn an_estimate_plans_within_the_memory_that_it_is_given() {
    let line = "estimate 27 -t 8 --memory 2GB --time 1ms --format json";
    let most = Shell::new().run(line).success().json()["most_memory_bytes"].as_u64().unwrap();
    assert!((1_999_000_000..=2_000_000_000).contains(&most), "{most}");
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_refuses_asked_threads_and_lowers_the_default() {
    let shell = Shell::new();
    shell.script("ulimit -v 2000000; \"$0\" count 28 -t 64").code(1).says(&["64 thread", "MB"]);
    let script = "ulimit -v 2000000; RAYON_NUM_THREADS=64 \"$0\" count 28 -q --checkpoint d --time-limit 0.1s";
    shell.script(script).code(3).says(&["memory is short", "instead of 64"]);
    // Each thread also takes address space for its stack and its allocator.
    let script =
        "ulimit -v 600000; RAYON_NUM_THREADS=16 \"$0\" count 21 --checkpoint e --time-limit 1s";
    shell.script(script).code(3).says(&["instead of 16"]);
    shell.script("ulimit -v 300000; \"$0\" estimate 30").code(1).says(&["1 thread", "MB"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn under_any_limit_on_addresses_or_data_a_count_runs_or_is_refused() {
    for (option, step) in [("-v", 40_000), ("-d", 15_000)] {
        let (shell, mut refusals) = (Shell::new(), 0);
        for limit in (2..22).map(|steps| steps * step) {
            let run = shell.script(&format!(
                "ulimit {option} {limit}; RAYON_NUM_THREADS=16 \"$0\" count 24 -q --checkpoint d --time-limit 0.2s"
            ));
            if run.get_output().status.code() == Some(1) {
                run.says(&["1 thread", "MB"]);
                refusals += 1;
            } else {
                run.code(3).says(&["instead of 16"]);
            }
        }
        assert!((1..20).contains(&refusals), "{option}: {refusals} were refused");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_records_of_too_many_units_are_refused_before_they_are_allocated() {
    let shell = Shell::new();
    let count =
        "count 32 --block 0,0 --method checkerboard --checkpoint d -q -t 1 --time-limit 0.1s";
    shell.run(count).code(3);
    for line in [count, "status d"] {
        shell
            .script(&format!("ulimit -v 1000000; \"$0\" {line}"))
            .code(1)
            .says(&["units need", "MB"]);
    }
}
