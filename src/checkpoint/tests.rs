//! The reader against every kind of damage. `tests/cli` does the same with processes.

use std::fs;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use tempfile::TempDir;

use super::format::{Header, RecordFormat};
use super::ledger::Ledger;
use super::store::{Entry, Listing, Outlet, RecordFile, Writer};
use super::warning::SILENT;
use super::*;
use crate::method::job::Job;
use crate::method::testing::{plain, seeded};
use crate::method::unit::{Route, Tally};
use crate::run::{Backlog, Finished, Order, Overhead, RunOptions, Standing};
use crate::{CancelToken, Counter, Error, Method, Subject};

fn subject() -> Subject {
    plain(6, Method::Backtrack)
}

fn job() -> Job {
    Job::new(&subject(), false)
}

fn origin(host: &str) -> Origin {
    Origin { host: host.into(), ..Origin::unknown() }
}

fn header(host: &str) -> Header {
    Header::new(&job(), origin(host))
}

fn all_of(job: &Job) -> Mutex<Backlog<'_>> {
    Backlog::new(job, Order::usual(job), |_| Standing::Open(Route::Direct)).into()
}

fn records() -> Vec<Finished> {
    let (mut records, options, job) = (Vec::new(), RunOptions::default(), job());
    let runner = options.start(&job, Overhead::NONE, 0.0, 0.0).unwrap();
    runner.run(&all_of(&job), &mut |record| records.push(record)).unwrap();
    records.sort_by_key(|record| record.unit);
    records.into_iter().map(|it| Finished { time: Duration::from_millis(250), ..it }).collect()
}

fn text(host: &str, records: &[Finished]) -> String {
    let mut text = header(host).to_line();
    records.iter().for_each(|&record| RecordFormat::new(&subject()).write(record, &mut text));
    text
}

fn folder(files: &[&[u8]]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (at, bytes) in files.iter().enumerate() {
        fs::write(folder.path().join(format!("{at}.queens")), bytes).unwrap();
    }
    folder
}

fn load(folder: &TempDir) -> Result<Ledger, Error> {
    Ledger::load(&Listing::of(&[folder])?, &subject(), SILENT)
}

fn refusal(lines: &str) -> String {
    load(&folder(&[lines.as_bytes()])).err().unwrap().to_string()
}

/// The warnings of `status`, with the folder's path left out.
fn warnings(folder: &TempDir) -> Vec<String> {
    let (heard, path) = (Mutex::new(Vec::new()), folder.path().join("").display().to_string());
    let _ = status(&[folder], |it| heard.lock().unwrap().push(it.to_string().replace(&path, "")));
    heard.into_inner().unwrap()
}

fn solutions(ledger: &Ledger) -> Option<u128> {
    ledger.count(&job(), ledger.recorded_effort()).ok().map(|count| count.solutions)
}

/// Adds the missing units in memory, as a resumed count would, and returns their number.
fn resume(ledger: &mut Ledger, records: &[Finished]) -> usize {
    ledger.add(Entry::Section("resumed".as_ref(), &header("here")));
    let missing: Vec<_> = records.iter().filter(|record| !ledger.has(record.unit)).collect();
    missing.iter().for_each(|&&record| _ = ledger.add(Entry::Record(record)));
    missing.len()
}

fn wrong(record: Finished) -> Finished {
    Finished { tally: Tally { value: record.tally.value + 2, ..record.tally }, ..record }
}

#[test]
fn a_file_cut_at_any_byte_loses_only_the_records_from_there() {
    let (records, whole) = (records(), text("a", &records()));
    for cut in 0..=whole.len() {
        let mut ledger = load(&folder(&[&whole.as_bytes()[..cut]])).unwrap();
        let complete_lines = whole[..whole.len().min(cut + 1)].matches('\n').count();
        let torn = cut > 0 && !whole[cut - 1..whole.len().min(cut + 1)].contains('\n');
        assert_eq!(ledger.damaged_lines, u64::from(torn), "cut at {cut}");
        assert_eq!(resume(&mut ledger, &records), records.len() - complete_lines.saturating_sub(1));
        assert_eq!(solutions(&ledger), Some(4));
    }
}

#[test]
#[ignore = "slow"]
fn any_flipped_bit_ends_in_the_right_count() {
    let (records, whole) = (records(), text("a", &records()));
    for (at, bit) in (0..whole.len()).flat_map(|at| [0x01, 0x02, 0x10, 0x80].map(|bit| (at, bit))) {
        let mut bytes = whole.clone().into_bytes();
        bytes[at] ^= bit;
        let files = folder(&[&bytes]);
        let mut ledger = load(&files).unwrap();
        assert!(ledger.damaged_lines > 0, "byte {at} passed");
        assert!(resume(&mut ledger, &records) <= 2);
        assert_eq!(solutions(&ledger), Some(4));
        assert_eq!(status(&[&files], |_| {}).unwrap().subject, subject(), "byte {at}");
    }
}

#[test]
fn damage_is_reported_with_its_file_and_line() {
    let long_line = "7".repeat(64 * 1024 + 1);
    let beyond = Finished { unit: Job::new(&subject(), true).units(), ..records()[0] };
    let lines = format!("{}\nnonsense\n{long_line}\n{}\n", text("a", &[beyond]), &long_line[1..]);
    let files = folder(&[lines.as_bytes(), b"\xff\xfd\n", text("a", &records()).as_bytes()]);
    assert_eq!(
        warnings(&files),
        [
            "skipped 0.queens, line 2: there is no such unit",
            "skipped 0.queens, line 4: the checksum is wrong or missing",
            "skipped 0.queens, line 5: the line is longer than 64 KB",
            "skipped 0.queens, line 6: the checksum is wrong or missing",
            "skipped 1.queens, line 1: the line is not text",
        ]
    );
    assert_eq!(solutions(&load(&files).unwrap()), Some(4));
}

#[test]
fn endless_damage_is_counted_but_not_all_kept() {
    let files = folder(&[(text("a", &[]) + &"x\n".repeat(500)).as_bytes()]);
    assert_eq!(load(&files).unwrap().damaged_lines, 500);
    assert_eq!(warnings(&files)[100..], ["skipped 400 more damaged lines"]);
}

#[test]
fn files_that_went_through_windows_read_the_same() {
    let edited = format!("\u{feff}{}", text("a", &records()).replace('\n', " \r\n\r\n"));
    let utf16: Vec<u8> = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [edited.as_bytes(), edited.repeat(2).as_bytes(), &utf16] {
        let ledger = load(&folder(&[bytes])).unwrap();
        assert_eq!((ledger.damaged_lines, solutions(&ledger)), (0, Some(4)));
    }
}

#[test]
fn strangers_are_ignored() {
    let files = folder(&[text("a", &records()).as_bytes()]);
    for name in [".DS_Store", "slurm-1.out", "._0.queens"] {
        fs::write(files.path().join(name), "queens-checkpoint 9\n").unwrap();
    }
    fs::create_dir(files.path().join("folder.queens")).unwrap();
    assert_eq!((Listing::of(&[&files]).unwrap().files.len(), warnings(&files).len()), (1, 0));
    assert_eq!(solutions(&load(&files).unwrap()), Some(4));
}

#[test]
fn a_unit_recorded_twice_counts_once_and_is_not_verified_by_that() {
    let copy = text("a", &records());
    let ledger = load(&folder(&[copy.as_bytes(), copy.as_bytes()])).unwrap();
    assert_eq!(solutions(&ledger), Some(4));
    assert_eq!(ledger.counting_seconds, 0.25 * records().len() as f64);
    assert_eq!(ledger.verifying_seconds, 0.0);
    assert!(!ledger.is_verified(0) && !ledger.job().is_unique());
}

#[test]
fn only_the_first_record_by_the_other_route_counts_as_verifying() {
    let flipped = Finished { route: Route::Flipped, ..records()[0] };
    let lone = Finished { unit: 1, ..flipped };
    let lines = text("a", &[records()[0], flipped, flipped, lone, records()[2]]);
    let ledger = load(&folder(&[lines.as_bytes()])).unwrap();
    assert_eq!((ledger.counting_seconds, ledger.verifying_seconds), (0.75, 0.25));
    assert_eq!([1, 2].map(|unit| ledger.other_route(unit)), [Route::Direct, Route::Flipped]);
}

#[test]
fn either_a_header_or_a_record_shows_that_families_are_counted() {
    let by_header = Header::new(&Job::new(&subject(), true), origin("a")).to_line();
    let by_record = text("a", &[Finished { unit: job().units(), ..records()[0] }]);
    for lines in [by_header, by_record] {
        let files = folder(&[lines.as_bytes(), text("b", &records()).as_bytes()]);
        assert!(load(&files).unwrap().job().is_unique(), "{lines}");
    }
}

#[test]
fn records_after_a_damaged_header_are_not_laid_to_the_host_before_it() {
    let second = text("b", &[wrong(records()[0])]);
    for damaged in [second.replacen("queens", "quince", 1), second.replacen('{', "(", 1)] {
        let files = folder(&[(text("a", &records()) + &damaged).as_bytes()]);
        let ledger = load(&files).unwrap();
        assert_eq!(ledger.open_disputes()[0].claims[1].host, "unknown");
    }
}

#[test]
fn only_a_folder_that_does_not_exist_is_taken_for_empty() {
    let files = folder(&[b"", b""]);
    let count = |name| Listing::of_new_or_old(&files.path().join(name)).map(|it| it.files.len());
    assert_eq!(["", "new", "0.queens"].map(|name| count(name).ok()), [Some(2), Some(0), None]);
}

#[test]
fn a_later_format_is_refused_whatever_its_checksum() {
    assert!(refusal("queens-checkpoint 9 ?").contains("has format version 9"));
}

#[test]
fn records_of_another_count_never_pass_even_without_their_header() {
    let other = Header::new(&Job::new(&plain(7, Method::Backtrack), false), origin("a"));
    let mut lines = String::new();
    RecordFormat::new(&other.subject).write(records()[0], &mut lines);
    assert!(!load(&folder(&[lines.as_bytes()])).unwrap().has(0));
    let cause = "for n = 7 by the backtrack method, not for n = 6 by the backtrack method";
    assert!(refusal(&other.to_line()).ends_with(cause));
}

#[test]
fn another_plan_is_refused() {
    assert!(refusal(&Header { units: 99, ..header("a") }.to_line()).contains("a plan of 99 units"));
    let line = header("a").to_line().replace("\"plan\":1", "\"plan\":2");
    let text = line.rsplit_once(' ').unwrap().0;
    let files = folder(&[format!("{text} {:08x}", crc32fast::hash(text.as_bytes())).as_bytes()]);
    assert!(status(&[&files], |_| {}).unwrap_err().to_string().contains("plan version 2"));
}

fn verify(files: &TempDir, scope: &Scope) -> Verification {
    Counter::from_checkpoint(files, |_| {}).unwrap().verify(scope, Shard::WHOLE).unwrap()
}

const NO_SAMPLE: Scope = Scope::Sample { size: 0, seed: 0 };

#[test]
fn two_values_are_an_error_until_verified() {
    let forged = text("bad", &[wrong(records()[3])]);
    // A copy of the wrong record must not outvote the right one.
    let files =
        folder(&[forged.as_bytes(), forged.as_bytes(), text("good", &records()).as_bytes()]);
    let error = status(&[&files], |_| {}).unwrap().count.unwrap_err().to_string();
    assert!(["unit 3", "host bad", "host good"].iter().all(|it| error.contains(it)), "{error}");
    assert!(verify(&files, &NO_SAMPLE).findings.iter().map(|dispute| dispute.unit).eq([3]));
    assert_eq!(solutions(&load(&files).unwrap()), Some(4));
    assert_eq!(verify(&files, &Scope::All).findings.len(), 0);
}

#[test]
fn a_lone_wrong_value_is_found_and_overruled() {
    let mut records = records();
    let bad = wrong(records.remove(2));
    let files = folder(&[text("good", &records).as_bytes(), text("bad", &[bad]).as_bytes()]);
    assert_eq!(verify(&files, &Scope::Host("good".into())).findings.len(), 0);
    let verification = verify(&files, &Scope::Host("BAD".into()));
    assert_eq!((&verification.units[..], verification.findings.len()), (&[2][..], 1));
    let ledger = load(&files).unwrap();
    assert_eq!(solutions(&ledger), Some(4));
    assert!((0..job().units()).all(|unit| ledger.is_verified(unit)));
}

#[test]
fn two_values_that_both_routes_confirm_stay_an_error() {
    let both = |record| [record, Finished { route: Route::Flipped, ..record }];
    let files =
        folder(&[text("a", &[both(records()[0]), both(wrong(records()[0]))].concat()).as_bytes()]);
    assert!(verify(&files, &NO_SAMPLE).findings[0].winner.is_none());
}

#[test]
fn a_sample_follows_from_its_seed() {
    let files = folder(&[text("a", &records()).as_bytes()]);
    let sample = |seed| verify(&files, &Scope::Sample { size: 4, seed }).units;
    assert_eq!(sample(1).len(), 4);
    assert_eq!(sample(1), sample(1));
    assert_ne!(sample(1), sample(2));
}

#[test]
fn merging_keeps_every_record_and_its_host() {
    let records = records();
    let headless = text("lost", &records[4..]).replacen("queens", "quince", 1);
    let files = folder(&[
        text("a", &records[..4]).as_bytes(),
        headless.as_bytes(),
        text("b", &[wrong(records[5])]).as_bytes(),
    ]);
    let target = folder(&[]);
    let merged = merge(&[&files], &target, &CancelToken::new(), |_| {}).unwrap();
    assert_eq!((merged.records, merged.files), (records.len() as u64 + 1, 3));
    assert_eq!(fs::read_dir(&target).unwrap().count(), 1);
    let disputes = load(&target).unwrap().open_disputes();
    let hosts: Vec<&str> = disputes[0].claims.iter().map(|claim| &claim.host[..]).collect();
    assert_eq!(hosts, ["unknown", "b"]);
}

#[test]
fn of_two_counts_that_start_at_once_the_second_leaves_no_file() {
    let files = folder(&[]);
    let before = Listing::of(&[&files]).unwrap();
    let start = |header| RecordFile::create(files.path(), &header, &before, SILENT).map(drop);
    start(header("a")).and(start(header("b"))).unwrap();
    let rival = start(Header::new(&Job::new(&plain(6, Method::Rows), false), origin("c")));
    assert!(matches!(rival, Err(CheckpointError::OtherCount { .. })));
    assert_eq!(fs::read_dir(&files).unwrap().count(), 2);
}

#[test]
fn only_distinct_records_add_to_the_total_core_time() {
    let record = records()[0];
    let slower = Finished { time: Duration::from_secs(2), ..record };
    let flipped = Finished { route: Route::Flipped, ..record };
    let lines = text("a", &[record, record, slower, flipped]) + &text("b", &[record]);
    let found = status(&[&folder(&[lines.as_bytes(), lines.as_bytes()])], |_| {}).unwrap();
    let seconds = [found.core_seconds, found.core_seconds_repeated, found.core_seconds_total];
    assert_eq!(seconds, [0.25, 2.25, 2.75]);
}

#[test]
fn the_rate_is_that_of_the_units_which_were_first_done_lately() {
    const HOUR: Duration = Duration::from_secs(3600);
    let (now, records) = (SystemTime::now(), records());
    let run = |host, hours_ago: [u32; 2], records: &[Finished]| {
        let at = |hours| Header { time: Some(now - HOUR * hours), ..header(host) }.to_line();
        let lines = text(host, records);
        at(hours_ago[0]) + lines.split_once('\n').unwrap().1 + &at(hours_ago[1])
    };
    let status_of = |lines: &str| status(&[&folder(&[lines.as_bytes()])], |_| {}).unwrap();
    let (old, new) = (run("old", [50, 40], &records[..2]), run("new", [3, 1], &records[1..4]));
    let (before, found) = (status_of(&old), status_of(&(new + &old)));

    let rate = (found.share_done - before.share_done) / 2.0;
    assert!((found.recent_share_per_hour.unwrap() / rate - 1.0).abs() < 1e-6, "{found:?}");
    assert!(found.finish_time.is_none() && !found.is_running);
    let alive = status_of(&run("new", [2, 0], &records[..2]));
    let hours_left = alive.finish_time.unwrap().duration_since(now).unwrap().div_duration_f64(HOUR);
    assert!((hours_left - (1.0 - alive.share_done) / (alive.share_done / 2.0)).abs() < 0.05);
    let silence = now.duration_since(found.hosts[1].last_heard.unwrap()).unwrap();
    assert_eq!(silence.as_secs(), 40 * 3600);
    assert_eq!(status_of(&run("old", [12, 11], &records[..2])).finish_time, None);
}

#[test]
fn a_run_repeats_its_header_while_no_unit_finishes() {
    struct Listener<'a>(Vec<Header>, &'a CancelToken);
    impl Outlet for Listener<'_> {
        fn save(&mut self, lines: &str, _: bool) -> Result<(), CheckpointError> {
            self.0.extend(lines.lines().filter_map(|line| Header::parse(line).ok()));
            self.1.cancel();
            Ok(())
        }
    }
    let job = Job::new(&plain(26, Method::Rows), false);
    let options = RunOptions { threads: Some(1), ..RunOptions::default() };
    let listener = Listener(Vec::new(), &options.cancel);
    let mut writer = Writer::new(Some(listener), Header::new(&job, origin("a")));
    writer.header_every = Duration::ZERO;
    let runner = options.start(&job, Overhead::NONE, 0.0, 0.0).unwrap();
    writer.record(&runner, &all_of(&job), &mut |_, _| {}).unwrap_err();
    let [first, .., last] = &writer.outlet.unwrap().0[..] else {
        panic!("one is due, and one at the end")
    };
    assert!(first.time.is_some() && first.time <= last.time);
}

#[test]
fn a_look_reads_each_new_record_once_wherever_the_file_is_cut() {
    let (records, whole) = (records(), text("a", &records()));
    for cut in (0..whole.len()).step_by(7) {
        let files = folder(&[&whole.as_bytes()[..cut]]);
        let mut ledger = load(&files).unwrap();
        let (known, mut seen) = (whole[..cut].matches('\n').count().saturating_sub(1), Vec::new());
        fs::write(files.path().join("0.queens"), &whole).unwrap();
        for _ in 0..2 {
            ledger.look(files.path(), None, &mut |_, record| seen.push(record));
        }
        assert_eq!(seen, records[known..], "cut at {cut}");
        assert!(ledger.is_intact() && ledger.is_counted_by(records.len() as u64 - 1, "a"));

        fs::write(files.path().join("0.queens"), text("b", &[wrong(records[0])])).unwrap();
        ledger.look(files.path(), None, &mut |_, _| {});
        assert!(!ledger.is_intact() && ledger.open_disputes()[0].claims[1].host == "b");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_edits_never_change_the_count(edits: Vec<(prop::sample::Index, Option<u8>)>) {
        let (records, mut bytes) = (records(), text("a", &records()).into_bytes());
        for (at, insert) in edits.into_iter().take(8) {
            match (at.index(bytes.len()), insert) {
                (at, Some(byte)) => bytes.insert(at, byte),
                (at, None) => drop(bytes.remove(at)),
            }
        }
        match load(&folder(&[&bytes])) {
            Ok(mut ledger) => {
                resume(&mut ledger, &records);
                prop_assert_eq!(solutions(&ledger), Some(4));
            }
            Err(error) => prop_assert!(error.to_string().contains("format version")),
        }
    }
}
