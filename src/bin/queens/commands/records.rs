//! What the commands that read or write checkpoints share.

use queens::Simd;
use queens::internal::checkpoint::{DamageLog, Origin};
use queens::internal::scaling::Machine;

use crate::terminal::{Console, human};

/// This process, for the header of its records.
pub fn origin(simd: Simd) -> Origin {
    Origin {
        program: env!("CARGO_PKG_VERSION").into(),
        host: gethostname::gethostname().to_string_lossy().into_owned(),
        cpu: Machine::cpu_model(),
        simd: simd.to_string(),
    }
}

pub fn warn_of_damage(damage: &DamageLog, console: Console) {
    for line in &damage.first {
        console.warn(format_args!("skipped {line}"));
    }
    let more = damage.count - damage.first.len() as u64;
    if more > 0 {
        console.warn(format_args!("skipped {}", human::plural(more, "more damaged line")));
    }
}

/// Tells the user how to go on after a stop.
pub fn how_to_resume() -> String {
    let words = std::env::args_os().map(|word| quoted(&word.to_string_lossy()));
    format!(
        "The finished units are saved. To resume, run the same command again:\n  {}",
        words.collect::<Vec<_>>().join(" ")
    )
}

/// A word as a POSIX shell takes it.
pub fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=,+@".contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
