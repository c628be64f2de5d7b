//! What `-o` and the exports write, and what they never replace.

use super::*;

#[test]
fn no_output_replaces_records_and_only_a_benchmark_replaces_a_benchmark() {
    let shell = Shell::new();
    let records = shell.output("count 8 --print-records");
    let benchmark = std::fs::read_to_string(fixture("bench-v1.json")).unwrap();
    shell.write("other.json", &benchmark);
    let headless: String = records.split_inclusive('\n').filter(|it| !it.contains('{')).collect();
    let utf16 = format!("\u{feff}{records}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>, &str); 6] = [
        ("a.queens", records.clone().into(), "records"),
        ("slurm.out", format!("Welcome\n{headless}").into(), "records"),
        ("cr", records.replace('\n', "\r").into(), "records"),
        ("utf16", utf16, "records"),
        ("a.queens.gz", b"\x1f\x8b\x08".into(), "records"),
        ("bench.json", benchmark.into(), "benchmark"),
    ];
    for (name, bytes, what) in files {
        shell.write(name, &bytes);
        for line in ["map 30 -o", "solve 30 -o", "solve 9 --any -o", "bench 30 --export-csv"] {
            shell.run(&format!("{line} {name}")).code(2).says(&[name, what]);
        }
        shell.run(&format!("compare --export-svg {name} other.json")).code(2).says(&[name, what]);
        assert_eq!(std::fs::read(shell.path(name)).unwrap(), bytes);
    }
    shell.run("bench 30 --export-json a.queens").code(2);
    shell.run("bench 8 -t 1 --runs 1 --export-json bench.json").success();
    shell.write("board.queens", "Q\n");
    shell.run("solve 1 -o board.queens").success();
}

#[test]
fn the_ending_of_the_file_names_the_format_unless_an_option_does() {
    let shell = Shell::new();
    for (command, file, format) in [
        ("solve", "a.SVG", "svg"),
        ("solve", "a.columns", "columns"),
        ("solve", "a.json", "leetcode"),
        ("solve", "a.csv", "board"),
        ("map", "b.json", "json"),
        ("map", "b.csv", "csv"),
        ("map", "b.svg", "svg"),
        ("map --format text", "b.svg", "text"),
    ] {
        shell.run(&format!("{command} 6 -o {file}")).success().stderr("");
        let command = command.split(' ').next().unwrap();
        assert_eq!(shell.read(file), shell.output(&format!("{command} 6 --format {format}")));
    }
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn an_export_to_stdout_by_another_name_is_alone_there() {
    let shell = Shell::new();
    let run = shell.run("bench 8 -t 1,2 --runs 1 --export-json /dev/stdout").success();
    assert_eq!(run.json()["machine"]["commit"].as_str(), queens::VERSION.split('+').nth(1));
    assert!(!run.says(&["no verdict"]).err().contains(['±']));
    shell.run("bench 8 --export-json /dev/stdout --export-csv -").code(2);
}

#[test]
fn compare_tells_builds_apart_and_publishes_no_folder() {
    let shell = Shell::new();
    let report = std::fs::read_to_string(fixture("bench-v1.json")).unwrap();
    shell.write("a", &report);
    shell.write("b", report.replace("\"os\"", "\"commit\": \"abc1234\", \"os\""));
    let mut compare = shell.command("compare --export-csv c --export-markdown m --export-svg s");
    let text = compare.args([shell.path("a"), shell.path("b")]).assert().success().out();
    assert!(text.contains("The build of queens is") && text.contains("+abc1234"), "{text}");
    let folder = shell.0.path().file_name().unwrap().to_str().unwrap();
    assert!(["c", "m", "s"].iter().all(|export| !shell.read(export).contains(folder)));
}
