//! The CPUs that this process may use: which thread counts to try, and where to pin the threads.

use std::collections::BTreeSet;

/// One logical CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cpu {
    id: usize,
    /// Its socket, and its core within that. Hyperthreads share both.
    core: Option<(u64, u64)>,
    /// Whether it is an efficiency core of a hybrid chip.
    slow: bool,
}

/// The logical CPUs in the process's affinity mask.
#[derive(Clone, Debug)]
pub struct Topology(Vec<Cpu>);

impl Topology {
    /// Reads what the system tells. Beyond the CPUs' numbers, only Linux does.
    pub fn read() -> Self {
        let ids: Vec<usize> =
            core_affinity::get_core_ids().unwrap_or_default().iter().map(|cpu| cpu.id).collect();
        let number =
            |id: usize, file: &str| cpu_file(&format!("cpu{id}/{file}"))?.parse::<u64>().ok();
        let speed =
            |id| number(id, "cpu_capacity").or_else(|| number(id, "cpufreq/cpuinfo_max_freq"));
        let fastest = ids.iter().filter_map(|&id| speed(id)).max().unwrap_or(0);
        let atoms = std::fs::read_to_string("/sys/devices/cpu_atom/cpus")
            .map_or(Vec::new(), |list| parse_cpu_list(&list));
        let cpu = |&id: &usize| Cpu {
            id,
            core: number(id, "topology/physical_package_id").zip(number(id, "topology/core_id")),
            // Cores of one kind differ by a few percent in their highest clock.
            slow: atoms.contains(&id) || speed(id).is_some_and(|speed| speed * 100 < fastest * 85),
        };
        Self(ids.iter().map(cpu).collect())
    }

    /// The CPUs' numbers.
    pub fn ids(&self) -> Vec<usize> {
        self.0.iter().map(|cpu| cpu.id).collect()
    }

    /// The number of physical cores among them, if the system tells.
    pub fn physical_cores(&self) -> Option<usize> {
        let cores: BTreeSet<_> = self.0.iter().map(|cpu| cpu.core).collect::<Option<_>>()?;
        Some(cores.len()).filter(|&count| count > 0)
    }

    /// The order in which threads take CPUs: fast physical cores, one socket after the other, then
    /// slow cores, then hyperthreads.
    pub fn pinning_order(&self) -> Vec<usize> {
        let mut cpus = self.0.clone();
        cpus.sort_by_cached_key(|cpu| {
            let is_earlier_sibling =
                |other: &&Cpu| other.core.is_some() && other.core == cpu.core && other.id < cpu.id;
            (
                self.0.iter().filter(is_earlier_sibling).count(),
                cpu.slow,
                cpu.core.map(|(socket, _)| socket),
                cpu.id,
            )
        });
        cpus.iter().map(|cpu| cpu.id).collect()
    }

    /// The thread counts of a sweep: the powers of two, the physical cores, and all that are usable.
    pub fn steps(usable: usize, physical: Option<usize>) -> Vec<usize> {
        let powers = (0..usize::BITS).map(|exponent| 1 << exponent);
        let steps: BTreeSet<usize> = powers.chain(physical).chain([usable]).collect();
        steps.into_iter().filter(|&step| step <= usable).collect()
    }
}

/// Binds the calling thread to one CPU, and tells whether that worked.
pub(super) fn pin_to(id: usize) -> bool {
    core_affinity::set_for_current(core_affinity::CoreId { id })
}

/// Whether this system binds threads to CPUs at all.
pub fn can_pin(topology: &Topology) -> bool {
    let Some(&Cpu { id, .. }) = topology.0.first() else { return false };
    // On a thread of its own, so that the caller stays free.
    let trial = std::thread::Builder::new().spawn(move || pin_to(id));
    trial.is_ok_and(|thread| thread.join().unwrap_or(false))
}

/// One of Linux's files about the CPUs.
pub(super) fn cpu_file(name: &str) -> Option<String> {
    Some(std::fs::read_to_string(format!("/sys/devices/system/cpu/{name}")).ok()?.trim().to_owned())
}

/// Reads a list such as `0-3,8`.
pub(super) fn parse_cpu_list(list: &str) -> Vec<usize> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    list.trim().split(',').filter_map(range).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A machine whose CPU number i is at `place(i)`: socket, core, and whether it is slow.
    fn machine(cpus: usize, place: impl Fn(u64) -> (u64, u64, bool)) -> Topology {
        let cpu = |id| {
            let (socket, core, slow) = place(id as u64);
            Cpu { id, core: Some((socket, core)), slow }
        };
        Topology((0..cpus).map(cpu).collect())
    }

    fn steps(machine: &Topology) -> Vec<usize> {
        Topology::steps(machine.0.len(), machine.physical_cores())
    }

    #[test]
    fn one_core_has_one_step() {
        let one = machine(1, |_| (0, 0, false));
        assert_eq!((steps(&one), one.pinning_order()), (vec![1], vec![0]));
    }

    #[test]
    fn six_cores_with_hyperthreads() {
        let six = machine(12, |id| (0, id / 2, false));
        assert_eq!(steps(&six), [1, 2, 4, 6, 8, 12]);
        assert_eq!(six.pinning_order(), [0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11]);
    }

    #[test]
    fn a_hybrid_chip_takes_fast_cores_then_slow_ones_then_hyperthreads() {
        let hybrid = machine(32, |id| if id < 16 { (0, id / 2, false) } else { (0, id, true) });
        assert_eq!(steps(&hybrid), [1, 2, 4, 8, 16, 24, 32]);
        let expected: Vec<usize> =
            (0..16).step_by(2).chain(16..32).chain((1..16).step_by(2)).collect();
        assert_eq!(hybrid.pinning_order(), expected);
    }

    #[test]
    fn two_sockets_fill_one_after_the_other() {
        let server = machine(256, |id| (id % 2, id % 128 / 2, false));
        assert_eq!(steps(&server), [1, 2, 4, 8, 16, 32, 64, 128, 256]);
        let socket_by_socket =
            |from: usize| (from..from + 128).step_by(2).chain((from + 1..from + 128).step_by(2));
        assert_eq!(
            server.pinning_order(),
            socket_by_socket(0).chain(socket_by_socket(128)).collect::<Vec<_>>()
        );
    }

    #[test]
    fn a_container_limit_caps_the_steps() {
        assert_eq!(Topology::steps(3, Some(64)), [1, 2, 3]);
    }

    #[test]
    fn cpu_lists_are_read() {
        assert_eq!(parse_cpu_list("0-2,8\n"), [0, 1, 2, 8]);
        assert_eq!(parse_cpu_list("\n"), [0; 0]);
    }
}
