//! Who computed a record.

use serde::{Deserialize, Serialize};

use crate::Simd;

/// Where and by what some records were computed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The version of queens.
    pub program: String,
    /// The machine's name.
    pub host: String,
    /// Its CPU model, if that could be read.
    pub cpu: Option<String>,
    /// The name of the instruction set.
    pub simd: String,
}

impl Origin {
    /// This process, when it runs on `simd`.
    pub fn here(simd: Simd) -> Self {
        Self {
            program: env!("CARGO_PKG_VERSION").into(),
            host: gethostname::gethostname().to_string_lossy().into_owned(),
            cpu: cpu_model(),
            simd: simd.to_string(),
        }
    }

    /// For records whose header is lost.
    pub(super) fn unknown() -> Self {
        let unknown = || "unknown".to_owned();
        Self { program: unknown(), host: unknown(), cpu: None, simd: unknown() }
    }
}

/// The CPU model, where Linux names it.
fn cpu_model() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, model) = info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(model.trim().to_owned())
}
