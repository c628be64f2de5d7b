//! Who computed a record.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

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
            host: System::host_name().unwrap_or_else(|| Self::unknown().host),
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

/// A chip with several kinds of core is named by all of them.
fn cpu_model() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let mut names: Vec<&str> = system.cpus().iter().map(|cpu| cpu.brand().trim()).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| !name.is_empty());
    (!names.is_empty()).then(|| names.join(" + "))
}
