//! Plan 1, as it was released. Stored checkpoints resume to a wrong sum if any of this changes, so
//! the files in `tests/data/plan-1` are never to be edited.

use std::ops::RangeInclusive;

use sha2::{Digest, Sha256};

use super::job::Job;
use super::testing::{is_emulated, plain, tally_of};
use super::unit::Route;
use crate::Method;
use crate::simd::Backend;

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(' ').collect())
}

#[test]
fn the_units_are_those_of_the_release() {
    let pinned: Vec<_> = rows(include_str!("../../tests/data/plan-1/units.txt")).collect();
    assert_eq!(pinned.len(), 4 * 33);
    for row in pinned {
        let subject = plain(row[1].parse().unwrap(), row[0].parse().unwrap());
        if is_emulated() && subject.n() > 24 {
            continue;
        }
        let (job, mut hasher) = (Job::new(&subject, true), Sha256::new());
        job.fingerprint(&mut |number| hasher.update(number.to_le_bytes()));
        let digest = u64::from_be_bytes(hasher.finalize()[..8].try_into().unwrap());
        let found = format!("{} {} {digest:016x}", job.method_units(), job.units());
        assert_eq!((subject.plan_version(), found), (1, row[2..].join(" ")), "{subject}");
    }
}

#[test]
fn units_up_to_n_24_have_the_values_of_the_release() {
    check_values(0..=if is_emulated() { 20 } else { 24 });
}

#[test]
#[ignore = "slow"]
#[cfg(not(emulated))]
fn larger_units_have_the_values_of_the_release() {
    check_values(25..=32);
}

fn check_values(sizes: RangeInclusive<usize>) {
    let pinned = rows(include_str!("../../tests/data/plan-1/values.txt"));
    let pinned: Vec<_> = pinned.filter(|row| sizes.contains(&row[0].parse().unwrap())).collect();
    assert!(pinned.len() >= 4);
    let backend = Backend::best();
    for rows in pinned.chunk_by(|a, b| a[0] == b[0]) {
        let job = Job::new(&plain(rows[0][0].parse().unwrap(), Method::Checkerboard), false);
        let mut worker = job.worker(backend, u64::MAX);
        for (row, &route) in rows.iter().zip([Route::Direct, Route::Flipped].iter().cycle()) {
            let tally = tally_of(&mut worker, row[1].parse().unwrap(), route);
            assert_eq!(format!("{} {}", tally.value, tally.census), row[2..].join(" "), "{row:?}");
        }
    }
}
