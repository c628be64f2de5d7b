//! What a count will cost.

use std::time::Duration;

use queens::Estimate;
use serde_json::{Value, json};

use crate::terminal::{self, human};

/// The ends of an interval that one can plan with are at most this factor apart.
const NARROW: f64 = 3.0;

/// If the interval that sampling for `time` gave is wide: a time that would do, as `--time` takes it.
pub fn time_to_narrow(found: &Estimate, time: Duration) -> Option<String> {
    // The next sample may be less lucky.
    const MARGIN: f64 = 1.5;
    let excess = (found.core_seconds_high / found.core_seconds_low).log(NARROW);
    // In the logarithm, an interval narrows with the square root of the time.
    let seconds = MARGIN * excess * excess * time.as_secs_f64().max(1.0);
    (excess > 1.0 && found.core_seconds_low < human::AGES).then(|| match seconds {
        ..120.0 => format!("{}s", seconds.ceil()),
        _ => format!("{}m", (seconds / 60.0).ceil()),
    })
}

/// The least and the most memory that a count on so many threads takes.
fn memory(found: &Estimate, threads: usize) -> [u64; 2] {
    [found.least_memory_bytes_per_thread, found.memory_bytes_per_thread]
        .map(|each| found.shared_memory_bytes + each * threads as u64)
}

pub fn json(found: &Estimate, threads: usize) -> Value {
    let [least, most] = memory(found, threads);
    json!({
        "n": found.n,
        "method": found.method.name(),
        "simd": found.simd.name(),
        "core_seconds": found.core_seconds,
        "core_seconds_low": found.core_seconds_low,
        "core_seconds_high": found.core_seconds_high,
        "threads": threads,
        "wall_seconds": found.wall_seconds(threads),
        "wall_seconds_verified": 2.0 * found.wall_seconds(threads),
        "all_cores": found.threads_timed.is_some(),
        "most_shards": found.most_shards(threads),
        "memory_bytes": found.memory_bytes_per_thread * threads as u64,
        "memory_bytes_per_thread": found.memory_bytes_per_thread,
        "least_memory_bytes": least,
        "most_memory_bytes": most,
        "units": found.units,
        "samples": found.samples,
        "sliced": found.sliced,
        "longest_unit_seconds": found.longest_unit_seconds(),
    })
}

pub fn text(found: &Estimate, threads: usize) -> String {
    let [core, low, high] =
        [found.core_seconds, found.core_seconds_low, found.core_seconds_high].map(human::time);
    let sampled = format!("95% interval: {low} to {high}");
    let (interval, sample) = if found.samples == 0 {
        (format!("a guess: {low} to {high}"), "nothing, since the time was too short".into())
    } else if found.sliced {
        (sampled, format!("{} slices of units, since whole units last too long", found.samples))
    } else if found.core_seconds_low == found.core_seconds_high {
        ("measured".into(), "the whole count".into())
    } else {
        (sampled, human::plural(found.samples, "whole unit"))
    };
    let is_vague = found.core_seconds_low >= human::AGES;
    let [least, most] = memory(found, threads).map(human::bytes);
    let [least_each, most_each] =
        [found.least_memory_bytes_per_thread, found.memory_bytes_per_thread].map(human::bytes);
    let memory = match least == most {
        true => format!("up to {most} ({most_each} a thread)"),
        false => {
            format!("needs {least}, and uses up to {most} ({least_each} to {most_each} a thread)")
        }
    };
    let (wall, shards) = (found.wall_seconds(threads), found.most_shards(threads));
    let on_threads = human::plural(threads, "thread");
    let basis = match found.threads_timed {
        Some(_) => "as timed on all at once",
        None => "assuming a whole core for each",
    };
    terminal::facts([
        ("count", format!("n = {} by the {} method on {}", found.n, found.method, found.simd)),
        ("core time", if is_vague { core } else { format!("{core} ({interval})") }),
        ("wall time", format!("{} on {on_threads}, {basis}", human::time(wall))),
        ("verified", format!("{}, with every unit computed twice", human::time(2.0 * wall))),
        ("memory", memory),
        ("units", found.units.to_string()),
        ("longest", human::hedged("about", found.longest_unit_seconds()) + " for one unit"),
        ("shards", format!("at most {shards}, for a machine with {on_threads}")),
        ("timed", sample),
    ])
}
