//! `queens bench` and `queens compare`.

use super::*;

const NASTY_LABEL: &str = "=1+1<b>&a|b\"a,b\"";

impl Shell {
    /// Writes the version 1 report, changed by `edit`.
    fn report(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut report: Value =
            serde_json::from_slice(&std::fs::read(fixture("bench-v1.json")).unwrap()).unwrap();
        edit(&mut report);
        self.write(name, serde_json::to_string_pretty(&report).unwrap());
    }
}

#[test]
#[ignore = "slow"]
fn a_sweep_exports_every_format_and_the_label_stays_text() {
    let shell = Shell::new();
    let exports = "--export-json j --export-csv c --export-markdown m --export-svg s";
    let run =
        shell.run(&format!("bench 9 -t 1,2 --runs 1 --label {NASTY_LABEL} {exports}")).success();
    assert!(run.says(&["too small"]).out().contains("efficiency"));

    let report: Value = serde_json::from_str(&shell.read("j")).unwrap();
    let expected = serde_json::json!({
        "format_version": 1, "mode": "sweep", "label": NASTY_LABEL, "n": 9, "method": "backtrack",
        "workload_version": 1, "pinned": false, "work": 352.0,
    });
    assert!(
        expected.as_object().unwrap().iter().all(|(name, value)| &report[name] == value),
        "{report}"
    );
    let number = |step: usize, name: &str| report["results"][step][name].as_f64().unwrap();
    let close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
    assert!(close(number(1, "score"), 352.0 / number(1, "median")));
    assert!(close(number(1, "speedup"), number(0, "median") / number(1, "median")));
    assert!(close(number(1, "efficiency"), number(1, "speedup") / 2.0));

    assert!(shell.read("c").contains("\n\"'=1+1<b>&a|b\"\"a,b\"\"\",sweep,9,"));
    assert!(shell.read("m").contains("=1+1&lt;b&gt;&amp;a\\|b"));
    assert!(shell.read("s").contains("=1+1&lt;b&gt;&amp;") && shell.read("s").contains("ideal"));
}

#[test]
fn without_one_thread_there_is_no_speed_up_and_stdout_holds_only_the_export() {
    let report = Shell::new()
        .run("bench 10 -t 2 --runs 1 --export-json - --export-svg s")
        .success()
        .says(&["median"])
        .json();
    assert!(report["results"][0]["speedup"].is_null() && report["results"][0]["score"].is_f64());
}

#[test]
fn a_stress_test_reports_over_time() {
    let report =
        Shell::new().run("bench 12 --stress 0.2s --export-json - --export-svg s").success().json();
    assert!(
        report["mode"] == "stress" && report["results"][0]["elapsed"].as_f64() > Some(0.2),
        "{report}"
    );
}

#[test]
fn a_stress_test_finishes_one_count_however_short_it_is() {
    let report = Shell::new().run("bench 15 --stress 1ns --export-json -").success().json();
    assert!(report["complete"] == true && report["results"][0]["times"][0].is_f64(), "{report}");
    assert!(report["results"][0]["times"][1].is_null() && report["results"][1].is_null());
}

#[test]
#[ignore = "slow"]
fn a_rate_scores_the_counts_of_all_threads_and_every_export_has_the_causes() {
    let shell = Shell::new();
    let line = "bench 12 --rate -t 1,3 --runs 1 --export-json j --export-csv c";
    let text = shell.run(line).success().says(&["This will take about"]).out();
    let report: Value = serde_json::from_str(&shell.read("j")).unwrap();
    let number = |step: usize, name: &str| report["results"][step][name].as_f64().unwrap();
    assert!((number(1, "score") * number(1, "median") / (3.0 * 14_200.0) - 1.0).abs() < 1e-9);
    // With one run, the two causes account for the whole efficiency.
    let explained = number(1, "busy") / number(1, "slowdown") / number(0, "busy");
    assert!((explained / number(1, "efficiency") - 1.0).abs() < 1e-9, "{report}");
    assert!(report["mode"] == "rate" && report["date"].as_str().unwrap().starts_with("20"));
    assert!(shell.read("c").contains("efficiency_high,busy,slowdown,cpu_model,warnings\n"));
    assert_eq!(shell.output("compare j"), text);
    shell.report("sweep", |report| report["n"] = 12.into());
    shell.run("compare j sweep").code(2).says(&["mode is rate and sweep"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn pinning_takes_an_order_only_after_an_equals_sign() {
    for (pin, order) in [("--pin", "compact"), ("--pin=spread", "spread")] {
        let report = Shell::new()
            .run(&format!("bench {pin} 9 -t 1 --runs 1 --export-json -"))
            .success()
            .json();
        assert!(report["pinned"] == true && report["pin_order"] == order && report["n"] == 9);
    }
}

#[test]
fn compare_ranks_many_machines_and_exports_one_again() {
    let shell = Shell::new();
    for (name, speed) in [("slow", 1.0), ("fast", 9.0), ("middle", 3.0)] {
        shell.report(name, |report| {
            (report["label"], report["machine"]["cpu"]) = (Value::Null, format!("={name}").into());
            report["warnings"] = [format!("{name} was warm")].into();
            report["work"] = (speed * 1e6).into();
        });
    }
    let text = shell.output("compare slow fast middle --export-csv c --export-svg s");
    let ranking: Vec<_> =
        text.lines().skip_while(|line| !line.starts_with("machine")).skip(1).take(3).collect();
    assert_eq!(
        ranking.iter().map(|line| &line[..5]).collect::<Vec<_>>(),
        ["B: =f", "C: =m", "A: =s"]
    );
    assert!(
        shell.read("c").contains("\n1,fast,'=fast,")
            && shell.read("s").contains("Note on =fast: fast was warm")
    );

    shell
        .run("compare fast --export-csv c --export-svg s --export-markdown m")
        .success()
        .says(&["was warm"]);
    assert!(["c", "s", "m"].iter().all(|name| shell.read(name).contains("=fast") && shell.read(name).contains("was warm")));
}

#[test]
fn many_machines_fit_a_terminal_and_a_chart_that_says_what_it_leaves_out() {
    let shell = Shell::new();
    let files: Vec<String> = (1..=12).map(|number| format!("f{number}.json")).collect();
    for (speed, file) in (1..).zip(&files) {
        shell.report(file, |report| {
            let cpu =
                format!("AMD Ryzen(TM) Threadripper PRO {}995WX 96-Core Processor", speed / 2);
            (report["label"], report["machine"]["cpu"]) = (Value::Null, cpu.into());
            (report["work"], report["warnings"]) =
                ((speed * 1_000_000).into(), Value::Array(Vec::new()));
        });
    }
    let line = format!("compare {}", files.join(" "));
    let text = shell.output(&format!("{line} --export-svg s --export-csv c --title R&D"));
    let complete = shell.output(&format!("{line} -v"));
    assert!(
        text.starts_with("machine") && text.lines().count() == 15 && complete.contains("L/A"),
        "{text}"
    );
    assert!(
        text.contains("PRO 6995WX ") && text.contains("(f11.json)") && !text.contains("f12"),
        "{text}"
    );
    assert!(text.lines().chain(complete.lines()).all(|line| line.chars().count() <= 80));
    assert!(
        shell
            .read("c")
            .contains(",efficiency,warnings,core_efficiency,hyperthread_gain\n1,f12.json,")
    );
    for words in ["R&amp;D", "Best step", "One thread", "higher is better", "the best 6 of the 12"]
    {
        assert!(shell.read("s").contains(words), "{words}");
    }
}

#[test]
fn no_export_overwrites_an_input_or_another_export_under_any_name() {
    let shell = Shell::new();
    shell.report("a", |_| {});
    std::fs::hard_link(shell.path("a"), shell.path("link")).unwrap();
    std::fs::create_dir(shell.path("d")).unwrap();
    let before = shell.read("a");
    for line in ["a --export-csv a", "a a --export-svg d/../a", "a --export-markdown link"] {
        shell.run(&format!("compare {line}")).code(2).says(&["is an input"]);
    }
    shell.run("compare a --export-csv new --export-svg d/../new").code(2).says(&["two exports"]);
    assert_eq!(shell.read("a"), before);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn a_pause_is_named_and_is_neither_load_nor_part_of_a_run() {
    use std::io::BufRead;
    for options in ["--stress 2.5s", "-t 1 --runs 3"] {
        let shell = Shell::new();
        let mut child = shell.start(&format!("bench 12 {options} --export-json j"));
        let mut lines = std::io::BufReader::new(child.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| !line.unwrap().starts_with("warning")));
        let pause = format!("sleep 0.3; kill -STOP {0}; sleep 5; kill -CONT {0}", child.id());
        shell.script(&pause).success();
        child.wait_with_output().unwrap().assert().success().says(&["stood still", "SIGSTOP"]);
        let report: Value = serde_json::from_str(&shell.read("j")).unwrap();
        let last = report["results"].as_array().unwrap().last().unwrap();
        assert!(last["elapsed"].as_f64().is_none_or(|load| load < 5.0), "{report}");
        assert!(
            report["warnings"].to_string().contains("stood still") && report["complete"] == true
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn per_core_times_the_allowed_cpus_only() {
    let script = "cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status); echo \"on $cpu\" >&2; \
                  taskset -c $cpu \"$0\" bench 10 --per-core --runs 1 --export-json - --export-svg s";
    let run = Shell::new().script(script).success();
    let report = run.json();
    assert!(
        report["mode"] == "per-core" && report["pinned"] == true && report["results"][1].is_null()
    );
    run.says(&[&format!("on {}\n", report["results"][0]["cpu"])]);
}

#[test]
fn bad_options_and_paths_are_found_before_the_runs() {
    let shell = Shell::new();
    shell.run("bench 32 --export-json ok --export-csv missing/c").code(1).says(&["missing/c"]);
    for options in [
        "-t 0",
        "--runs 0",
        "--stress 10",
        "--stress 1s -t 1,2",
        "--per-core -t 2",
        "--export-csv - --export-svg -",
    ] {
        shell.run(&format!("bench 32 {options}")).code(2);
    }
    assert_eq!(shell.list("."), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_finished_runs_or_else_the_older_file() {
    use std::io::BufRead;
    let shell = Shell::new();
    shell.write("j", "older");
    signal(shell.start("bench 24 --export-json j"), "INT").code(130);
    assert_eq!(shell.read("j"), "older");

    let mut child = shell.start("bench 12 --stress 10s --export-json j");
    let mut lines = std::io::BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("after ")));
    signal(child, "INT").code(130);
    let report: Value = serde_json::from_str(&shell.read("j")).unwrap();
    assert!(report["complete"] == false && report["results"][0]["median"].is_f64());
}

#[test]
fn compare_says_which_differences_exceed_the_noise() {
    let shell = Shell::new();
    shell.report("a", |_| {});
    shell.report("b", |report| {
        (report["label"], report["simd"]) = (NASTY_LABEL.into(), "neon".into());
        let times = report["results"][1]["times"].as_array_mut().unwrap();
        times.iter_mut().for_each(|time| *time = (time.as_f64().unwrap() / 3.0).into());
    });
    let text = shell.output("compare a b --export-svg s --export-markdown m");
    let row = |threads| text.lines().find(|line| line.starts_with(threads)).unwrap();
    assert!(
        row("1 ").ends_with("within noise")
            && row("2 ").ends_with("faster")
            && row("2 ").contains("3.00"),
        "{text}"
    );
    assert!(
        text.contains("neon")
            && shell.read("s").contains("&lt;b&gt;")
            && shell.read("m").contains("a\\|b")
    );
}

#[test]
fn compare_reads_what_powershell_saves() {
    let shell = Shell::new();
    shell.report("a", |report| report["label"] = "Büro".into());
    let marked = format!("\u{feff}{}", shell.read("a").replace('\n', "\r\n"));
    shell.write("utf8", &marked);
    shell.write("utf16", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(
        ["utf8", "utf16"].map(|name| shell.output(&format!("compare {name}"))),
        [(); 2].map(|()| shell.output("compare a"))
    );
}

#[test]
fn compare_refuses_other_workloads_and_damaged_files() {
    let shell = Shell::new();
    shell.report("a", |_| {});
    for (field, value, code, words) in [
        ("n", Value::from(16), 2, "n is 17 and 16"),
        ("method", "rows".into(), 2, "method is backtrack and rows"),
        ("workload_version", 2.into(), 2, "workload version is 1 and 2"),
        ("format_version", 2.into(), 1, "format version 2"),
        ("results", Value::Array(Vec::new()), 1, "no results"),
        ("machine", 7.into(), 1, "damaged"),
    ] {
        shell.report("b", |report| report[field] = value);
        shell.run("compare a b").code(code).says(&[words]);
    }
    shell.report("b", |report| report["results"][0]["times"][0] = 0.into());
    shell.run("compare a b").code(1).says(&["cannot read b", "out of range"]);
    shell.write("b", &shell.read("a")[..200]);
    shell.run("compare a b").code(1).says(&["damaged", "line"]);
    shell.write("b", shell.read("a") + &" ".repeat(16 << 20));
    shell.run("compare a b").code(1).says(&["16 MB"]);
}

#[test]
#[ignore = "slow"]
fn units_are_the_same_on_every_thread_and_every_machine() {
    let shell = Shell::new();
    let bench = |options: &str| shell.run(&format!("bench 19 --runs 1 {options}"));
    assert!(
        shell
            .run("bench 19 --runs 3 --units 2 -t 1,2 --export-json a --export-svg s")
            .success()
            .out()
            .contains("counts fastest on")
    );
    bench("--units 2 -t 1 --simd scalar --export-json b").success();
    bench("--units 1 -t 1 --export-json c").success();
    let report: Value = serde_json::from_str(&shell.read("a")).unwrap();
    assert_eq!((&report["mode"], &report["method"]), (&"units".into(), &"checkerboard".into()));
    let value = |unit: &Value| {
        shell.run(&format!("unit 19 {unit} --format json")).json()["value"]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert_eq!(report["work"], report["units"].as_array().unwrap().iter().map(value).sum::<f64>());
    shell.run("compare a b").success();
    shell.run("compare a c").code(2).says(&["choice of units"]);
    bench("--units 9999").code(2).says(&["has only"]);
    bench("--units 1 -t 4 --memory 50MB").code(1).says(&["need"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_or_idle_benchmark_says_so_before_it_starts() {
    use std::io::BufRead;
    for (line, words) in [
        ("24 --method checkerboard", "`queens bench 24 --units 1`"),
        ("18 --method checkerboard -t 8 --runs 99", "too small"),
    ] {
        let mut child = Shell::new().start(&format!("bench {line} -q"));
        let first =
            std::io::BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(first.contains(words) && child.try_wait().unwrap().is_none(), "{first}");
        signal(child, "TERM").code(143);
    }
}
