//! What a count will cost.

use queens::Estimate;
use serde_json::{Value, json};

use crate::terminal::{self, human};

pub fn json(found: &Estimate, threads: usize) -> Value {
    json!({
        "n": found.n,
        "method": found.method.name(),
        "simd": found.simd.name(),
        "core_seconds": found.core_seconds,
        "core_seconds_low": found.core_seconds_low,
        "core_seconds_high": found.core_seconds_high,
        "threads": threads,
        "wall_seconds": found.wall_seconds(threads),
        "memory_bytes": found.memory_bytes_per_thread * threads as u64,
        "memory_bytes_per_thread": found.memory_bytes_per_thread,
        "units": found.units,
        "samples": found.samples,
        "sliced": found.sliced,
        "longest_unit_seconds": found.longest_unit_seconds(),
    })
}

pub fn text(found: &Estimate, threads: usize) -> String {
    let [core, low, high] =
        [found.core_seconds, found.core_seconds_low, found.core_seconds_high].map(human::time);
    let (interval, sample) = if found.sliced {
        (
            format!("95% interval: {low} to {high}"),
            format!("{} slices of units, since whole units last too long", found.samples),
        )
    } else if found.core_seconds_low == found.core_seconds_high {
        ("measured".into(), "the whole count".into())
    } else {
        (format!("95% interval: {low} to {high}"), human::plural(found.samples, "whole unit"))
    };
    let [each, all] =
        [1, threads as u64].map(|threads| human::bytes(found.memory_bytes_per_thread * threads));
    terminal::facts(&[
        ("count", format!("n = {} by the {} method on {}", found.n, found.method, found.simd)),
        ("core time", format!("{core} ({interval})")),
        (
            "wall time",
            format!(
                "{} on {}",
                human::time(found.wall_seconds(threads)),
                human::plural(threads, "thread")
            ),
        ),
        ("memory", format!("up to about {all} ({each} a thread)")),
        ("units", found.units.to_string()),
        ("longest", format!("about {} for one unit", human::time(found.longest_unit_seconds()))),
        ("timed", sample),
    ])
}
