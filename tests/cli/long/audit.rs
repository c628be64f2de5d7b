//! What a sceptic does: `verify --fresh`, `unit`, and the digest, on honest and on forged folders.

use sha2::{Digest, Sha256};

use super::records::{Record, forged, records_in};
use super::*;

/// The 21 honest records of n = 8.
fn honest() -> Vec<Record> {
    let shell = Shell::new();
    shell.run("count 8 --checkpoint d").success();
    records_in(&shell.read(&shell.only_file("d")))
}

/// A folder `d` with a file for each host.
fn folder(files: &[(&str, &[Record])]) -> Shell {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("d")).unwrap();
    for (host, records) in files {
        shell.write(&format!("d/{host}.queens"), forged("8 backtrack 1", 21, host, records));
    }
    shell
}

fn by_both_routes(records: &[Record]) -> Vec<Record> {
    let both =
        |&(unit, _, value, census): &Record| ['d', 'f'].map(|route| (unit, route, value, census));
    records.iter().flat_map(both).collect()
}

/// The units that an audit of everything finds wrong. It must leave the folder as it was.
fn audit(shell: &Shell, code: i32) -> Vec<u64> {
    let contents =
        || shell.list("d").iter().map(|name| shell.read(&format!("d/{name}"))).collect::<Vec<_>>();
    let before = contents();
    let text = shell.run("verify d --fresh --all").code(code).out();
    let json = shell.run("verify d --fresh --all --format json").code(code).json();
    assert_eq!(contents(), before);
    let findings = json["findings"].as_array().unwrap();
    let units: Vec<u64> =
        findings.iter().map(|finding| finding["unit"].as_u64().unwrap()).collect();
    assert!(units.iter().all(|unit| text.contains(&format!("unit {unit} is "))), "{text}");
    units
}

#[test]
fn an_audit_names_each_wrong_unit_whatever_the_folder_claims() {
    let mut records = honest();
    assert_eq!(audit(&folder(&[("a", &records)]), 0), [0; 0]);
    assert_eq!(audit(&folder(&[("a", &records[1..])]), 3), [0; 0]);
    let rich = records.iter().position(|record| record.2 > 2).unwrap();
    records[20].2 += 2;
    assert_eq!(audit(&folder(&[("a", &records)]), 1), [20]);
    assert_eq!(audit(&folder(&[("a", &by_both_routes(&records))]), 1), [20]);
    records[rich].2 -= 2;
    let cancelling = folder(&[("a", &by_both_routes(&records))]);
    assert_eq!(cancelling.status("d")["solutions"], "92");
    assert_eq!(audit(&cancelling, 1), [rich as u64, 20]);
    records[0].3 += 1;
    assert_eq!(audit(&folder(&[("a", &records[..1])]), 1), [0]);
}

#[test]
fn an_overruled_value_is_never_silent_and_is_no_finding_if_it_is_the_wrong_one() {
    let records = honest();
    let wrong = [(5, 'd', 1000, 2)];
    let outvoted = folder(&[("good", &records), ("liar", &by_both_routes(&wrong))]);
    for line in ["status d", "count 8 --checkpoint d", "verify d --sample 0"] {
        outvoted.run(line).code(1).says(&["1 value is overruled", "host good"]);
    }
    assert_eq!(audit(&outvoted, 1), [5]);

    let mended = folder(&[("good", &by_both_routes(&records)), ("flaky", &wrong)]);
    assert_eq!(audit(&mended, 0), [0; 0]);
    let status = mended.status("d");
    let row = |host, units: u64, overruled| {
        serde_json::json!({"host": host, "cpu": null, "simd": "neon", "program": "0.1.0",
            "units": units, "core_seconds": units as f64 / 2.0, "overruled": overruled,
            "verified_alone": if overruled == 0 { 21 } else { 0 }, "last_heard": null})
    };
    assert_eq!(status["hosts"], Value::from_iter([row("flaky", 1, 1), row("good", 42, 0)]));
    assert_eq!(status["overruled"], 1);
}

#[test]
fn plain_verify_says_what_it_took_on_trust_and_checks_the_total() {
    let mut records = honest();
    let text = folder(&[("a", &by_both_routes(&records[..10]))]).output("verify d --all");
    assert!(text.contains("Computed 0 units, and took 10 on trust") && !text.contains("Verified"));
    assert!(text.contains("incomplete: it lacks 11 units"), "{text}");
    records[0].2 += 8;
    folder(&[("a", &by_both_routes(&records))])
        .run("verify d --all")
        .code(1)
        .says(&["computed 100"]);
}

#[test]
fn a_fresh_sample_prints_its_seed_and_says_what_it_proves() {
    let shell = Shell::new();
    shell.run("count 14 --method backtrack --checkpoint d").success();
    let text = shell.output("verify d --fresh --sample 299");
    assert!(text.contains("with 95% confidence, under 1% of the units are wrong"), "{text}");
    assert!(
        text.contains("--seed ") && !shell.output("verify d --fresh --all").contains("confidence")
    );
    let sample =
        |seed: &str| shell.run(&format!("verify d --fresh --format json {seed}")).success().json();
    let first = sample("");
    assert_eq!(first["units"].as_array().unwrap().len(), 20);
    assert_ne!(sample("")["units"], first["units"]);
    assert_eq!(sample(&format!("--seed {}", first["seed"])), first);
    shell.run("verify d --fresh --time-limit 1h").code(2).says(&["digest"]);
}

#[test]
#[ignore = "slow"]
fn a_made_up_total_is_stated_in_the_error_and_never_as_the_solutions() {
    let shell = Shell::new();
    shell.run("count 30 --method backtrack --checkpoint d --time-limit 1ms -q").code(3);
    let (file, units) = (shell.only_file("d"), shell.status("d")["units"].as_u64().unwrap());
    let plausible = 336_000_000_000_000_000_000;
    for (first, others, code, words) in [
        (7, 0, 1, "the total, 7, does not divide"),
        (8, 0, 1, "the total, 8, is not within 5% of 3.36e20"),
        (plausible + 4, 0, 1, "the total, 336000000000000000004, does not divide"),
        (0, u128::MAX / 9, 1, "overflow"),
        (plausible, 0, 0, ""),
    ] {
        let record = |unit| (unit, 'd', if unit == 0 { first } else { others }, 2);
        let records: Vec<Record> = (0..units).map(record).collect();
        shell.write(&file, forged("30 backtrack 1", units, "a", &records));
        let status = shell.run("status d --format json").code(code).says(&[words]).json();
        assert_eq!(status["solutions"].is_null(), code == 1);
        shell.run("verify d --fresh --sample 0").code(code).says(&[words]);
    }
}

#[test]
fn the_digest_depends_on_the_values_alone() {
    let shell = Shell::new();
    shell.run("count 16 --checkpoint whole -t 1").success();
    let line = |(unit, _, value, census): Record| format!("{unit} {value} {census}\n");
    let lines: String =
        records_in(&shell.read(&shell.only_file("whole"))).into_iter().map(line).collect();
    let digest = Sha256::digest(format!("16 checkerboard 1\n{lines}"));
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(shell.output("status whole").contains(&digest));

    shell.run("count 16 --checkpoint a --shard 1/2 --simd scalar --unique").success();
    assert!(shell.status("a")["digest"].is_null());
    shell.run("count 16 --checkpoint b --shard 0/2 --unique").success();
    shell.run("merge b a -o c").success();
    shell.run("verify c --all --shard 1/3").success();
    for folders in ["whole", "a b", "c"] {
        assert_eq!(shell.status(folders)["digest"], digest[..]);
    }
    assert_eq!(shell.status("c --shards 3")["unverified_shards"], "0,2");
}

#[test]
fn a_unit_alone_is_what_its_record_says() {
    let shell = Shell::new();
    // With AVX-512, n = 13 is counted by another method than a new checkpoint takes.
    shell.run("count 13 --checkpoint d --unique").success();
    let records = records_in(&shell.read(&shell.only_file("d")));
    for (unit, _, value, census) in &records {
        for route in ["", "--flipped --simd scalar"] {
            assert_eq!(
                shell.output(&format!("unit 13 {unit} --unique {route}")),
                format!("{value} {census}\n")
            );
        }
    }
    let json = shell.run("unit 13 3 --format json -v").success().says(&["class a = 4"]).json();
    assert_eq!(
        (&json["value"], &json["census"]),
        (&records[3].2.to_string().into(), &records[3].3.to_string().into())
    );
    shell.run("unit 8 21").code(2).says(&["no unit 21", "has 21"]);
    shell.run("unit 8").code(2);
}

#[test]
fn a_suspect_cannot_vouch_for_its_own_units() {
    let mut records = honest();
    let trusted = |shell: &Shell, label: &str| {
        let line = format!("verify d --host A --label {label} --format json");
        shell.run(&line).success().json()["units_trusted"].clone()
    };
    let shell = folder(&[("a", &by_both_routes(&records)), ("c", &records[..5])]);
    assert_eq!(["a", "b", "b"].map(|label| trusted(&shell, label)), [21, 5, 21]);

    records[20].2 += 2;
    let shell = folder(&[("a", &by_both_routes(&records))]);
    let found = shell.run("verify d --host a --label b --format json").code(1).json();
    assert_eq!(found["findings"][0]["unit"], 20);
    assert_eq!(shell.status("d")["units_disputed"], 1);
}
