//! How well a count would spread over more cores and more machines than there are here. It replays
//! units through the real order, the real bundles and the real rule for sharing:
//!
//! ```text
//! cargo bench --bench schedule            Q(30) on 100 unequal runs, with times from the cost model
//! cargo bench --bench schedule -- DIR     one run alone, with the times in a finished checkpoint
//! ```

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use anyhow::{Context, Result};
use queens::checkpoint::{Shard, status};
use queens::internal::{Backlog, Bundle, Job, Means, Order, Standing, look_interval};
use queens::{Counter, Route};

fn main() -> Result<()> {
    match std::env::args().nth(1).filter(|word| word != "--bench") {
        Some(folder) => alone(&folder),
        None => shared(),
    }
}

/// A run's threads, and the speed of each.
type Machine = (usize, f64);

fn shared() -> Result<()> {
    let job = Job::new(&Counter::new(30).subject()?, false);
    for seed in 1..=3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let machines: Vec<Machine> =
            (0..100).map(|_| (rng.usize(8..=56), 0.5 + rng.f64())).collect();
        // The model knows only the mean of a stratum, and real units differ by about this much.
        let times: Vec<f64> =
            (0..job.units()).map(|unit| job.cost_of_unit(unit) * (0.5 + rng.f64())).collect();
        let (busy, _) = replay(&job, &times, &machines, seed);
        println!(
            "{}, on 100 runs: {:.2}% above the ideal time",
            job.subject(),
            100.0 * (1.0 / busy - 1.0)
        );
    }
    Ok(())
}

/// The seconds in a record of each unit. Its fields are the unit, the route, the value, the census and those.
fn recorded_seconds(folder: &str) -> Result<HashMap<u64, f64>> {
    let record = |line: &str| -> Option<(u64, f64)> {
        let mut fields = line.split(' ');
        Some((fields.next()?.parse().ok()?, fields.nth(3)?.parse().ok()?))
    };
    let mut seconds = HashMap::new();
    for file in std::fs::read_dir(folder)? {
        seconds.extend(std::fs::read_to_string(file?.path())?.lines().filter_map(record));
    }
    Ok(seconds)
}

fn alone(folder: &str) -> Result<()> {
    let (subject, seconds) = (status(&[folder], |_| {})?.subject, recorded_seconds(folder)?);
    let job = Job::new(&subject, false);
    let time = |unit| seconds.get(&unit).copied().context("the checkpoint is not finished");
    let times: Vec<f64> = (0..job.units()).map(time).collect::<Result<_>>()?;
    let total: f64 = times.iter().sum();
    println!("{subject}: {} units, {total:.1} core seconds", job.units());
    for threads in [16, 64, 256] {
        println!(
            "{threads} workers: {:.1}% busy",
            100.0 * replay(&job, &times, &[(threads, 1.0)], 0).0
        );
    }

    let excess = |count: u64| {
        let mut shares = vec![0.0; count as usize];
        (0..)
            .zip(&times)
            .for_each(|(unit, time)| shares[Shard::owner(unit, count) as usize] += time);
        shares.into_iter().fold(0.0, f64::max) * count as f64 / total - 1.0
    };
    let excess = (2..=16).map(excess).fold(0.0, f64::max);
    println!("2 to 16 shards: the slowest is at most {:.1}% above the mean", 100.0 * excess);

    let (mut cost_done, mut time_done, mut error) = (0.0, 0.0, 0.0f64);
    for (_, _, unit) in replay(&job, &times, &[(1, 1.0)], 0).1 {
        (cost_done, time_done) =
            (cost_done + job.cost_of_unit(unit), time_done + times[unit as usize]);
        if (0.1..0.9).contains(&(time_done / total)) {
            let projected = time_done * (job.cost() - cost_done) / cost_done;
            error = error.max((projected / (total - time_done) - 1.0).abs());
        }
    }
    println!("the time left, from 10% to 90% of the way: wrong by at most {:.0}%", 100.0 * error);
    Ok(())
}

/// When a record was written, by which run, and its unit.
type Record = (f64, usize, u64);

/// Returns the ideal time as a share of that until the last unit is recorded, and all records. A run learns of
/// a record a whole interval between two looks later. It never gives up a needless bundle, as a real one does.
fn replay(job: &Job, times: &[f64], machines: &[Machine], seed: u64) -> (f64, Vec<Record>) {
    let lateness = look_interval(job).as_secs_f64();
    let new_run = |run: usize| {
        let mut backlog = Backlog::new(job, Order::usual(job), |_| Standing::Open(Route::Direct));
        if machines.len() > 1 {
            backlog.join_company(1000 * seed + run as u64);
        }
        (backlog, 0)
    };
    let mut runs: Vec<(Backlog, usize)> = (0..machines.len()).map(new_run).collect();
    let of_run = |(run, machine): (usize, &Machine)| (0..machine.0).map(move |_| (run, None));
    let mut threads: Vec<(usize, Option<(Bundle, f64)>)> =
        machines.iter().enumerate().flat_map(of_run).collect();
    // The bits of positive numbers are in the order of their values.
    let mut free_at: BinaryHeap<_> =
        (0..threads.len()).map(|thread| Reverse((0u64, thread))).collect();
    let (mut records, mut is_recorded, mut missing) =
        (Vec::<Record>::new(), vec![false; times.len()], times.len());
    let mut now = 0.0;
    while let Some(Reverse((time, thread))) = free_at.pop().filter(|_| missing > 0) {
        now = f64::from_bits(time);
        let (run, at_work) = &mut threads[thread];
        let ((backlog, read), (count, speed)) = (&mut runs[*run], machines[*run]);
        if let Some((bundle, seconds)) = at_work.take() {
            backlog.finish(&bundle, seconds, count);
            for unit in bundle.units {
                missing -= usize::from(!std::mem::replace(&mut is_recorded[unit as usize], true));
                records.push((now, *run, unit));
            }
        }
        for &(_, writer, unit) in records[*read..].iter().take_while(|it| it.0 + lateness <= now) {
            *read += 1;
            if writer != *run {
                backlog.learn(unit);
            }
        }
        if let Some(bundle) =
            backlog.take(Means { threads: count, seconds_left: f64::MAX }, |_| usize::MAX)
        {
            let seconds =
                bundle.units.iter().map(|&unit| times[unit as usize]).sum::<f64>() / speed;
            free_at.push(Reverse(((now + seconds).to_bits(), thread)));
            *at_work = Some((bundle, seconds));
        }
    }
    let power: f64 = machines.iter().map(|&(threads, speed)| threads as f64 * speed).sum();
    (times.iter().sum::<f64>() / power / now, records)
}
