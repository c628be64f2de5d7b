//! The facts about a machine that a reader of its figures needs.

use serde::{Deserialize, Serialize, Serializer};

use super::sysfs::Sysfs;
use super::topology::{Part, Topology};

/// A machine and the program on it. A fact that cannot be read is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MachineFacts {
    /// The CPU model.
    pub cpu: Option<String>,
    /// The physical cores of the whole machine.
    pub physical_cores: Option<usize>,
    /// The logical CPUs of the whole machine.
    pub logical_cores: Option<usize>,
    /// Its sockets.
    pub sockets: Option<usize>,
    /// Its NUMA nodes that have CPUs.
    pub numa_nodes: Option<usize>,
    /// Its last-level caches.
    pub last_level_caches: Option<usize>,
    /// The logical CPUs in the process's affinity mask.
    pub affinity_cores: Option<usize>,
    /// The logical CPUs that the mask and a container's quota leave.
    pub usable_cores: usize,
    /// The policy that sets the clock.
    pub governor: Option<String>,
    /// The driver that carries that out.
    pub frequency_driver: Option<String>,
    /// What sets the clock in its place, under a driver in active mode.
    pub energy_preference: Option<String>,
    /// The version of the system's kernel.
    pub kernel: Option<String>,
    /// The operating system.
    pub os: String,
    /// The architecture.
    pub arch: String,
    /// The version of queens.
    pub version: String,
    /// The commit that it was built from.
    pub commit: Option<String>,
    /// The compiler that built it.
    pub compiler: Option<String>,
    /// Whether it was built with debug checks.
    pub debug_build: bool,
}

/// The commit that this program was built from, if the build knew it.
pub fn commit() -> Option<&'static str> {
    queens::VERSION.split_once('+').map(|(_, commit)| commit)
}

impl MachineFacts {
    /// The version of queens, with its commit.
    pub fn build(&self) -> String {
        self.commit.iter().fold(self.version.clone(), |version, commit| version + "+" + commit)
    }

    /// Writes the facts that could be read.
    pub fn serialize_known<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        crate::reports::without_nulls(serde_json::json!(self)).serialize(out)
    }

    /// Describes this machine.
    pub fn read() -> Self {
        Self::from_sysfs(&Sysfs::here(), &Topology::allowed().ids())
    }

    /// `allowed` are the CPUs in the affinity mask.
    pub(super) fn from_sysfs(sysfs: &Sysfs, allowed: &[usize]) -> Self {
        let online = Topology::online(sysfs);
        let count = |part: Part| online.as_ref()?.count(part);
        let clock = |file| sysfs.of_cpu(*allowed.first()?, &format!("cpufreq/{file}"));
        // Elsewhere a process sees the whole machine, and `num_cpus` asks the system itself.
        let elsewhere = |count: fn() -> usize| cfg!(any(windows, target_os = "macos")).then(count);
        Self {
            cpu: queens::cpu_model(),
            physical_cores: count(|cpu| cpu.core).or_else(|| elsewhere(num_cpus::get_physical)),
            logical_cores: count(|cpu| Some(cpu.id)).or_else(|| elsewhere(num_cpus::get)),
            sockets: count(|cpu| cpu.socket),
            numa_nodes: count(|cpu| cpu.node),
            last_level_caches: count(|cpu| cpu.last_cache),
            affinity_cores: Some(allowed.len()).filter(|&count| count > 0),
            usable_cores: queens::usable_cpus(),
            governor: clock("scaling_governor"),
            frequency_driver: clock("scaling_driver"),
            energy_preference: clock("energy_performance_preference"),
            kernel: sysinfo::System::kernel_version(),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            commit: commit().map(Into::into),
            compiler: option_env!("QUEENS_COMPILER").map(Into::into),
            debug_build: cfg!(debug_assertions),
        }
    }
}
