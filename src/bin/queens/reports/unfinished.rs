//! A count or a map that has work in the state folder. A map has a part for each square that it has begun.

use std::path::Path;

use queens::checkpoint::Status;
use serde_json::{Value, json};

use crate::terminal::{human, printable};

fn is_map(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"map-"))
}

fn core_seconds(parts: &[Status]) -> f64 {
    parts.iter().map(|part| part.core_seconds).sum()
}

pub fn text(folder: &Path, parts: &[Status]) -> String {
    let what = match parts {
        [] => "nothing that can be read".into(),
        [first, ..] if is_map(folder) => {
            let done = parts.iter().filter(|part| part.count.is_ok()).count();
            format!("a map of n = {}: {} done", first.subject.n(), human::plural(done, "square"))
        }
        [count, ..] => format!("{}: {} done", count.subject, human::percent_done(count.share_done)),
    };
    let state = if parts.iter().any(|part| part.is_running) { "running" } else { "stopped" };
    let (time, folder) = (human::time(core_seconds(parts)), printable(&folder.to_string_lossy()));
    format!("{what} in {time} of core time, {state}\n  {folder}\n")
}

pub fn json(folder: &Path, parts: &[Status]) -> Value {
    json!({
        "folder": folder.to_string_lossy(),
        "command": if is_map(folder) { "map" } else { "count" },
        "n": parts.first().map(|part| part.subject.n()),
        "share_done": parts.first().filter(|_| !is_map(folder)).map(|count| count.share_done),
        "core_seconds": core_seconds(parts) + 0.0,
        "running": parts.iter().any(|part| part.is_running),
    })
}
