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
    std::io::BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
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
    assert_eq!(shell.output("compare utf8 utf16"), shell.output("compare a a"));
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
