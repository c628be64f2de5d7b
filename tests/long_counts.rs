//! Checkpoints, through the library's public API.

use std::fs;
use std::io::{BufReader, Read, pipe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};

use queens::checkpoint::{self, CheckpointError, Relay, Scope, Shard};
use queens::{CancelToken, Counter, Error, Method, Route, Simd};

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn shard(index: u64, count: u64) -> Shard {
    Shard::new(index, count).unwrap()
}

/// A count of a few seconds. `meddle` runs once, when the file of this run has a record.
fn meddled<'a>(folder: &'a Path, meddle: impl Fn(&Path) + Send + Sync + 'a) -> Counter<'a> {
    let (once, before) = (Once::new(), files(folder));
    let counter = Counter::new(17).method(Method::Backtrack).simd(Simd::Scalar).threads(1);
    counter.checkpoint(folder).on_progress(move |_| {
        if !once.is_completed() {
            let own = files(folder).into_iter().find(|file| !before.contains(file)).unwrap();
            if fs::read_to_string(&own).unwrap().lines().count() > 1 {
                once.call_once(|| meddle(&own));
            }
        }
    })
}

#[test]
fn a_count_is_recorded_resumed_merged_and_verified() {
    let scratch = tempfile::tempdir().unwrap();
    let [here, there, whole] = ["here", "there", "whole"].map(|name| scratch.path().join(name));
    Counter::new(15).checkpoint(&here).run_shard(shard(0, 3)).unwrap();
    Counter::new(15).checkpoint(&there).run_shard(shard(2, 3)).unwrap();
    let status = checkpoint::status(&[&here, &there], |_| {}).unwrap();
    assert_eq!((status.unfinished_shards(3), &status.digest), (vec![1], &None));
    assert!(matches!(status.count, Err(Error::Checkpoint(CheckpointError::Incomplete(1..)))));

    checkpoint::merge(&[&here, &there], &whole, &CancelToken::new(), |_| {}).unwrap();
    let resumed_at = Mutex::new(0.0);
    let counter = Counter::from_checkpoint(&whole, |warning| panic!("{warning}")).unwrap();
    let counter = counter.on_start(|start| *resumed_at.lock().unwrap() = start.done_before);
    let count = counter.run().unwrap();
    assert_eq!((count.solutions, *resumed_at.lock().unwrap()), (2_279_184, status.share_done));
    assert!(count.core_time.as_secs_f64() > status.core_seconds);

    let trusted = |found: checkpoint::Verification| found.trusted;
    assert_eq!(counter.verify(&Scope::All, Shard::WHOLE).map(trusted).unwrap(), 0);
    assert_eq!(counter.verify(&Scope::All, Shard::WHOLE).map(trusted).unwrap(), status.units);
    assert_eq!(counter.audit(&Scope::All, Shard::WHOLE).map(trusted).unwrap(), 0);
}

#[test]
fn a_shard_needs_a_folder() {
    let outcome = Counter::new(8).run_shard(Shard::WHOLE);
    assert!(matches!(outcome, Err(Error::Checkpoint(CheckpointError::NoFolder))));
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_file_that_is_taken_away_is_written_again() {
    let ways: [fn(&Path); 4] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::remove_dir_all(file.parent().unwrap()).unwrap(),
        |file| fs::write(file, "").unwrap(),
        |file| {
            let copy = file.with_extension("part");
            fs::copy(file, &copy).and_then(|_| fs::rename(copy, file)).unwrap();
        },
    ];
    std::thread::scope(|scope| {
        for take_away in ways {
            scope.spawn(move || {
                let (folder, heard) = (tempfile::tempdir().unwrap(), Mutex::new(String::new()));
                let token = CancelToken::new();
                let counter = meddled(folder.path(), take_away).cancel_token(token.clone());
                let outcome = counter.on_warning(|warning| {
                    *heard.lock().unwrap() += &warning.to_string();
                    token.cancel();
                });
                assert!(matches!(outcome.run(), Err(Error::Cancelled)));
                let heard = heard.lock().unwrap();
                let new_file = heard.split("saving this run's units again in ").nth(1).unwrap();
                let status = checkpoint::status(&[&folder], |it| panic!("{it}")).unwrap();
                let records = fs::read_to_string(new_file).unwrap().matches(" d ").count();
                assert!(records > 0 && status.units_done == records as u64);
                assert!(status.core_seconds > 0.1);
            });
        }
    });
}

#[cfg(unix)]
#[test]
fn a_shard_is_not_finished_if_its_earlier_records_vanish() {
    let folder = tempfile::tempdir().unwrap();
    let counter = Counter::new(17).method(Method::Backtrack).checkpoint(&folder);
    counter.run_shard(shard(0, 100)).unwrap();
    let earlier = files(folder.path()).remove(0);
    let purge = Once::new();
    let counter = counter.on_start(|_| purge.call_once(|| fs::remove_file(&earlier).unwrap()));
    let outcome = counter.run_shard(shard(0, 8));
    assert!(
        matches!(outcome, Err(Error::Checkpoint(CheckpointError::Vanished(1..)))),
        "{outcome:?}"
    );
    counter.run_shard(shard(0, 8)).unwrap();
    assert!(!checkpoint::status(&[&folder], |_| {}).unwrap().unfinished_shards(8).contains(&0));
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_failed_write_stops_the_count_but_leaves_the_callers_token_alone() {
    let (scratch, token) = (tempfile::tempdir().unwrap(), CancelToken::new());
    let folder = scratch.path().join("d");
    fs::create_dir(&folder).unwrap();
    let block =
        |_: &Path| fs::remove_dir_all(&folder).and_then(|()| fs::write(&folder, "")).unwrap();
    let outcome = meddled(&folder, block).cancel_token(token.clone()).run();
    assert!(matches!(outcome, Err(Error::Checkpoint(CheckpointError::Io { .. }))), "{outcome:?}");
    assert!(!token.is_cancelled());
}

#[cfg(unix)]
#[test]
#[ignore = "slow"]
fn a_pause_inside_a_unit_is_no_core_time() {
    let (folder, pause) = (tempfile::tempdir().unwrap(), std::time::Duration::from_secs(2));
    let (token, once) = (CancelToken::new(), Once::new());
    let counter = Counter::new(18).method(Method::Backtrack).threads(1).cancel_token(token.clone());
    let counter = counter.checkpoint(&folder).on_progress(|_| match once.is_completed() {
        false => once.call_once(|| std::thread::sleep(pause)),
        true => token.cancel(),
    });
    let started = std::time::Instant::now();
    assert!(matches!(counter.run(), Err(Error::Cancelled)));
    let awake = started.elapsed() - pause;
    let status = checkpoint::status(&[&folder], |_| {}).unwrap();
    assert!(status.units_done > 0 && status.core_seconds <= awake.as_secs_f64(), "{status:?}");
}

#[test]
fn a_finished_shard_stands_whatever_else_happens_in_its_folder() {
    for is_growth in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let counter = Counter::new(14).method(Method::Backtrack).checkpoint(&folder);
        counter.run_shard(shard(0, 2)).unwrap();
        let (earlier, heard) = (files(folder.path()).remove(0), Mutex::new(Vec::new()));
        // Only a second reading of the folder would meet this line, and it would fail.
        let kept = if is_growth { fs::read_to_string(&earlier).unwrap() } else { String::new() };
        let meddle = |_: &queens::Start| {
            fs::write(&earlier, kept.clone() + "queens-checkpoint 9 ?\n").unwrap()
        };
        let counter =
            counter.on_start(meddle).on_warning(|it| heard.lock().unwrap().push(it.clone()));
        counter.run_shard(shard(1, 2)).unwrap();
        assert_eq!(heard.lock().unwrap().len(), usize::from(!is_growth));
    }
}

/// Joins a run to a relay by two pipes, and returns when the run has ended.
fn serve(relay: &Arc<Relay>, host: &str, noise: &str) -> (u64, u64) {
    let ((from_relay, to_run), (from_run, to_relay)) = (pipe().unwrap(), pipe().unwrap());
    let contact = relay.contact(host);
    std::thread::scope(|scope| {
        scope.spawn(|| contact.tell(to_run));
        scope.spawn(|| {
            contact.receive(noise.as_bytes().chain(from_run), |it| panic!("{it}")).unwrap()
        });
        let outcome =
            Counter::serve(BufReader::new(from_relay), to_relay, |it| it.label(host).threads(1));
        contact.close();
        outcome.unwrap();
    });
    contact.records()
}

#[test]
fn a_relay_asks_for_what_the_folder_lacks_and_saves_only_sound_lines() {
    let folder = tempfile::tempdir().unwrap();
    let counter = Counter::new(12).method(Method::Backtrack).checkpoint(&folder);
    counter.clone().label("a").run_shard(shard(0, 3)).unwrap();
    let status = || checkpoint::status(&[&folder], |warning| panic!("{warning}")).unwrap();
    let before = status();
    let relay = counter.relay(&Shard::WHOLE.into(), Route::Direct).unwrap();
    assert!((relay.share_done() - before.share_done).abs() < 1e-9);

    let mut stranger = b"Welcome!\n".to_vec();
    Counter::new(1).write_records(&Shard::WHOLE.into(), Route::Direct, &mut stranger).unwrap();
    let (whole, damaged) = serve(&relay, "b", &String::from_utf8(stranger).unwrap());
    assert!(whole == before.units - before.units_done && damaged > 0);
    assert!(relay.look().unwrap() && relay.share_done() > 0.999);
    assert_eq!((status().core_seconds_repeated, status().count.unwrap().solutions), (0.0, 14_200));

    // Whether relayed or not, a host verifies its own units last.
    let known = files(folder.path());
    serve(&counter.relay(&Shard::WHOLE.into(), Route::Flipped).unwrap(), "a", "");
    let newest = || files(folder.path()).into_iter().find(|it| !known.contains(it)).unwrap();
    let units = |file: &Path| -> Vec<String> {
        let text = fs::read_to_string(file).unwrap();
        text.lines().filter_map(|line| Some(line.split_once(" f ")?.0.into())).collect()
    };
    let relayed = units(&newest());
    fs::remove_file(newest()).unwrap();
    counter.clone().label("a").verify(&Scope::All, Shard::WHOLE).unwrap();
    let of_a = known
        .iter()
        .map(|it| fs::read_to_string(it).unwrap())
        .find(|it| it.contains(r#""host":"a""#))
        .unwrap();
    for order in [relayed, units(&newest())] {
        assert!(
            order.len() as u64 == before.units
                && order.is_sorted_by_key(|unit| of_a.contains(&format!("\n{unit} d ")))
        );
    }
    let alone: Vec<u64> = status().hosts.iter().map(|host| host.verified_alone).collect();
    assert_eq!(alone, [before.units_done, 0]);

    fs::remove_dir_all(&folder).unwrap();
    assert!(!relay.look().unwrap() && relay.share_done() == 0.0);
}

#[test]
#[ignore = "slow"]
fn a_run_drops_its_work_and_ends_with_the_total_once_others_have_completed_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let counter = Counter::new(17).method(Method::Backtrack).threads(1).checkpoint(&folder);
    let (other, own_units) = (Once::new(), Mutex::new(0));
    let slow = counter.clone().simd(Simd::Scalar).on_progress(|now| {
        other.call_once(|| drop(counter.run().unwrap()));
        *own_units.lock().unwrap() = now.units_finished;
    });
    assert_eq!(slow.run().unwrap().solutions, 95_815_104);
    assert!(*own_units.lock().unwrap() < counter.workload().unwrap().units() / 4);
}
