//! How well a count would spread over more cores than this machine has. It replays the unit times
//! in a finished checkpoint through the real schedule and the real shards:
//!
//! ```text
//! cargo bench --bench schedule -- DIR
//! ```

use anyhow::{Context, Result};
use queens::internal::{Schedule, Timings, shard_of};

fn main() -> Result<()> {
    let folder = std::env::args().nth(1).filter(|word| word != "--bench");
    let folder = folder.context("name a finished checkpoint folder")?;
    let Timings { subject, strata, seconds } = Timings::read(folder.as_ref())?;
    let units = strata.last().map_or(0, |last| last.units.end);
    let whole_cost: f64 = strata.iter().map(|stratum| stratum.cost()).sum();
    let time = |unit| seconds.get(&unit).copied().context("the checkpoint is not finished");
    let total: f64 = (0..units).map(time).sum::<Result<_>>()?;
    println!("{subject}: {units} units, {total:.1} core seconds");

    let schedule = Schedule::new(&strata);
    for workers in [16, 64, 256] {
        let mut busy_until = vec![0.0f64; workers];
        for (unit, _) in (0..).map_while(|position| schedule.get(position)) {
            *busy_until.iter_mut().min_by(|a, b| a.total_cmp(b)).context("no worker")? +=
                time(unit)?;
        }
        println!(
            "{workers} workers: {:.1}% busy",
            100.0 * total / workers as f64 / largest(&busy_until)
        );
    }

    let mut excesses = Vec::new();
    for count in 2..=16 {
        let mut shares = vec![0.0; count as usize];
        for unit in 0..units {
            shares[shard_of(unit, count) as usize] += time(unit)?;
        }
        excesses.push(largest(&shares) * count as f64 / total - 1.0);
    }
    println!(
        "2 to 16 shards: the slowest is at most {:.1}% above the mean",
        100.0 * largest(&excesses)
    );

    let (mut cost_done, mut time_done, mut errors) = (0.0, 0.0, Vec::new());
    for (unit, cost) in (0..).map_while(|position| schedule.get(position)) {
        (cost_done, time_done) = (cost_done + cost, time_done + time(unit)?);
        if (0.1..0.9).contains(&(time_done / total)) {
            errors.push(
                (time_done * (whole_cost - cost_done) / cost_done / (total - time_done) - 1.0)
                    .abs(),
            );
        }
    }
    println!(
        "the time left, from 10% to 90% of the way: wrong by at most {:.0}%",
        100.0 * largest(&errors)
    );
    Ok(())
}

fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}
