//! The facts about a machine that a reader of its figures needs.

use std::collections::BTreeSet;

use queens::Simd;
use queens::checkpoint::Origin;
use serde::{Deserialize, Serialize};

use super::topology::{Topology, cpu_file, parse_cpu_list};

/// A machine and the program on it. A fact that cannot be read is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    /// The CPU model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<String>,
    /// The physical cores of the whole machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_cores: Option<usize>,
    /// The logical CPUs of the whole machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logical_cores: Option<usize>,
    /// The logical CPUs in the process's affinity mask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub affinity_cores: Option<usize>,
    /// The logical CPUs that the mask and a container's quota leave.
    pub usable_cores: usize,
    /// The policy that sets the clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub governor: Option<String>,
    /// The operating system.
    pub os: String,
    /// The architecture.
    pub arch: String,
    /// The version of queens.
    pub version: String,
    /// The compiler that built it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    /// Whether it was built with debug checks.
    pub debug_build: bool,
}

impl Machine {
    /// Describes this machine.
    pub fn read() -> Self {
        let allowed = Topology::read().ids();
        let online = cpu_file("online").map(|list| parse_cpu_list(&list));
        let siblings = |id: &usize| cpu_file(&format!("cpu{id}/topology/thread_siblings_list"));
        let cores = online
            .as_ref()
            .and_then(|ids| ids.iter().map(siblings).collect::<Option<BTreeSet<_>>>());
        // Elsewhere a process sees the whole machine, and `num_cpus` asks the system itself.
        let elsewhere = |count: fn() -> usize| cfg!(any(windows, target_os = "macos")).then(count);
        Self {
            cpu: Origin::here(Simd::best()).cpu,
            physical_cores: cores
                .map(|cores| cores.len())
                .or_else(|| elsewhere(num_cpus::get_physical)),
            logical_cores: online.map(|ids| ids.len()).or_else(|| elsewhere(num_cpus::get)),
            affinity_cores: Some(allowed.len()).filter(|&count| count > 0),
            usable_cores: num_cpus::get(),
            governor: allowed
                .first()
                .and_then(|id| cpu_file(&format!("cpu{id}/cpufreq/scaling_governor"))),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: option_env!("QUEENS_COMPILER").map(Into::into),
            debug_build: cfg!(debug_assertions),
        }
    }
}
