//! The CPU's name.

use itertools::Itertools;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The model of this machine's CPU, if it can be read. A chip with several kinds of core is named by
/// all of them. This needs the `checkpoint` feature.
pub fn cpu_model() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let names = system.cpus().iter().map(|cpu| cpu.brand().trim()).filter(|name| !name.is_empty());
    Some(names.sorted().dedup().join(" + ")).filter(|names| !names.is_empty())
}
