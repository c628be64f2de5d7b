//! Some CPUs and what they share: which thread counts to try, and where to pin the threads.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::sysfs::Sysfs;

/// One logical CPU. What it shares with others is named by a number, if the system tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    pub id: usize,
    pub core: Option<usize>,
    pub last_cache: Option<usize>,
    pub node: Option<usize>,
    pub socket: Option<usize>,
    /// 0 for the fastest kind of core, 1 for the next, and so on.
    kind: usize,
}

/// Something that CPUs share.
pub type Part = fn(&Cpu) -> Option<usize>;

/// The order in which threads take the cores of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum PinOrder {
    /// One socket after the other
    Compact,
    /// The sockets, NUMA nodes and last-level caches in turn
    Spread,
}

#[derive(Clone, Debug)]
pub struct Topology(Vec<Cpu>);

impl Topology {
    /// The CPUs in the process's affinity mask. Beyond their numbers, only Linux tells anything.
    pub fn allowed() -> Self {
        let ids = core_affinity::get_core_ids().unwrap_or_default();
        Self::read(&Sysfs::here(), &ids.iter().map(|cpu| cpu.id).collect::<Vec<_>>())
    }

    /// All CPUs of the machine.
    pub fn online(sysfs: &Sysfs) -> Option<Self> {
        Some(Self::read(sysfs, &sysfs.list("system/cpu/online")?))
    }

    fn read(sysfs: &Sysfs, ids: &[usize]) -> Self {
        let cpus_of =
            |node| sysfs.list(&format!("system/node/node{node}/cpulist")).unwrap_or_default();
        let nodes = sysfs.list("system/node/online").unwrap_or_default().into_iter();
        let nodes: BTreeMap<usize, usize> =
            nodes.flat_map(|node| cpus_of(node).into_iter().map(move |id| (id, node))).collect();
        let last_cache = |id| {
            let level =
                |index| Some((sysfs.number(id, &format!("cache/index{index}/level"))?, index));
            let (_, index) = (0..).map_while(level).max()?;
            sysfs.group(id, &format!("cache/index{index}/shared_cpu_list"))
        };
        let cpu = |(&id, kind)| Cpu {
            id,
            core: sysfs.group(id, "topology/thread_siblings_list"),
            last_cache: last_cache(id),
            node: nodes.get(&id).copied(),
            socket: sysfs.number(id, "topology/physical_package_id").map(|socket| socket as usize),
            kind,
        };
        Self(ids.iter().zip(kinds(sysfs, ids)).map(cpu).collect())
    }

    /// The CPUs' numbers.
    pub fn ids(&self) -> Vec<usize> {
        self.0.iter().map(|cpu| cpu.id).collect()
    }

    /// How many of one kind of part they have, if the system tells.
    pub fn count(&self, part: Part) -> Option<usize> {
        let parts: BTreeSet<_> = self.0.iter().map(part).collect::<Option<_>>()?;
        Some(parts.len()).filter(|&count| count > 0)
    }

    /// The order in which threads take CPUs: the physical cores, faster kinds first, and then their
    /// hyperthreads.
    pub fn pinning_order(&self, order: PinOrder) -> Vec<usize> {
        let round = |cpu: &Cpu| {
            let siblings = self.0.iter().filter(|it| it.core.is_some() && it.core == cpu.core);
            (siblings.filter(|sibling| sibling.id < cpu.id).count(), cpu.kind)
        };
        let parts: &[Part] = match order {
            PinOrder::Compact => &[],
            PinOrder::Spread => &[|cpu| cpu.socket, |cpu| cpu.node, |cpu| cpu.last_cache],
        };
        let cpus = self.0.iter().copied().sorted_by_key(|cpu| (cpu.socket, cpu.id)).collect();
        grouped(cpus, round).flat_map(|cpus| in_turn(cpus, parts)).map(|cpu| cpu.id).collect()
    }

    /// The thread counts of a sweep: the powers of two, the physical cores, and all that are usable.
    pub fn steps(usable: usize, physical: Option<usize>) -> Vec<usize> {
        let powers = (0..usize::BITS).map(|exponent| 1 << exponent);
        chain!(powers, physical, [usable]).filter(|&it| it <= usable).sorted().dedup().collect()
    }
}

/// One CPU from each of the first kind of part in turn, and within each likewise by the other kinds.
fn in_turn(cpus: Vec<Cpu>, parts: &[Part]) -> Vec<Cpu> {
    let Some((part, inner)) = parts.split_first() else { return cpus };
    let turns = grouped(cpus, part).flat_map(|group| in_turn(group, inner).into_iter().enumerate());
    turns.sorted_by_key(|&(turn, _)| turn).map(|(_, cpu)| cpu).collect()
}

/// The CPUs that have the same `key`, by ascending key.
fn grouped<K: Ord>(cpus: Vec<Cpu>, key: impl Fn(&Cpu) -> K) -> impl Iterator<Item = Vec<Cpu>> {
    let mut groups: BTreeMap<_, Vec<Cpu>> = BTreeMap::new();
    cpus.into_iter().for_each(|cpu| groups.entry(key(&cpu)).or_default().push(cpu));
    groups.into_values()
}

/// Each CPU's [`Cpu::kind`].
fn kinds(sysfs: &Sysfs, ids: &[usize]) -> Vec<usize> {
    // Cores of one kind differ by a few percent in their capacity, and by more in their highest clock.
    let speeds = |file| ids.iter().map(|&id| sysfs.number(id, file)).collect::<Option<Vec<u64>>>();
    // A recent x86 kernel gives all CPUs one capacity, even if it has fast and slow ones.
    let differ = |capacities: &Vec<u64>| capacities.iter().min() != capacities.iter().max();
    let (speeds, same_kind_percent) = match speeds("cpu_capacity").filter(differ) {
        Some(capacities) => (capacities, 90),
        None => (speeds("cpufreq/cpuinfo_max_freq").unwrap_or_else(|| vec![0; ids.len()]), 85),
    };
    let mut fastest_of_each = speeds.iter().copied().sorted().rev().collect_vec();
    fastest_of_each.dedup_by(|slower, fastest| *slower * 100 >= *fastest * same_kind_percent);
    let atoms = sysfs.list("cpu_atom/cpus").unwrap_or_default();
    let kind = |(id, &speed)| {
        let by_speed = fastest_of_each.iter().filter(|&&fastest| fastest >= speed).count() - 1;
        by_speed.max(atoms.contains(id).into())
    };
    ids.iter().zip(&speeds).map(kind).collect()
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

#[cfg(test)]
mod tests {
    use super::PinOrder::{Compact, Spread};
    use super::*;
    use crate::bench::measure::made_up::{Place, sys_tree};

    fn machine(cpus: usize, files: &[(&str, &str)], place: impl Fn(usize) -> Place) -> Topology {
        Topology::online(&Sysfs(sys_tree(cpus, place, files).path().into())).unwrap()
    }

    fn parts(machine: &Topology) -> [usize; 4] {
        let parts: [Part; 4] = [|it| it.socket, |it| it.node, |it| it.last_cache, |it| it.core];
        parts.map(|part| machine.count(part).unwrap())
    }

    fn steps(machine: &Topology) -> Vec<usize> {
        Topology::steps(machine.0.len(), machine.count(|cpu| cpu.core))
    }

    #[test]
    fn six_cores_with_hyperthreads() {
        let six = machine(12, &[], |id| Place { core: id / 2, ..Place::default() });
        assert_eq!(steps(&six), [1, 2, 4, 6, 8, 12]);
        assert_eq!(six.pinning_order(Compact), [0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11]);
        assert_eq!(six.pinning_order(Spread), six.pinning_order(Compact));
    }

    #[test]
    fn two_sockets_fill_one_after_the_other_or_in_turn() {
        let server = machine(256, &[], |id| {
            let (core, socket) = (id % 128, id % 128 / 64);
            Place { core, socket, node: core / 32, cache: socket, ..Place::default() }
        });
        assert_eq!((parts(&server), steps(&server).len()), ([2, 4, 2, 128], 9));
        assert!(server.pinning_order(Compact).into_iter().eq(0..256));
        let spread = server.pinning_order(Spread);
        assert_eq!(spread[..6], [0, 64, 32, 96, 1, 65]);
        assert_eq!(spread[128..131], [128, 192, 160]);
    }

    #[test]
    fn chiplets_take_turns() {
        let ryzen =
            machine(12, &[], |id| Place { core: id % 6, cache: id % 6 / 3, ..Place::default() });
        assert_eq!(parts(&ryzen), [1, 1, 2, 6]);
        assert_eq!(ryzen.pinning_order(Spread), [0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11]);
    }

    #[test]
    fn three_kinds_of_arm_core_go_fastest_first() {
        let capacities = [325, 325, 325, 325, 871, 860, 871, 1024];
        let arm = machine(8, &[], |id| Place {
            core: id,
            capacity: Some(capacities[id]),
            ..Place::default()
        });
        for order in [Compact, Spread] {
            assert_eq!(arm.pinning_order(order), [7, 4, 5, 6, 0, 1, 2, 3]);
        }
    }

    #[test]
    fn a_hybrid_chip_takes_fast_cores_then_slow_ones_then_hyperthreads() {
        let place = |id| Place { core: if id < 4 { id / 2 } else { id }, ..Place::default() };
        let hybrid = machine(7, &[("cpu_atom/cpus", "4-5,6\n")], place);
        assert_eq!(hybrid.pinning_order(Compact), [0, 2, 4, 5, 6, 1, 3]);
    }

    #[test]
    fn where_all_capacities_are_equal_the_clocks_decide() {
        let place = |id| Place { core: id, capacity: Some(1024), ..Place::default() };
        let files = [0, 1, 2, 3].map(|id| format!("system/cpu/cpu{id}/cpufreq/cpuinfo_max_freq"));
        let clocks = ["3300000", "5100000", "3300000", "5000000"];
        let files: Vec<_> = files.iter().map(String::as_str).zip(clocks).collect();
        assert_eq!(machine(4, &files, place).pinning_order(Compact), [1, 3, 0, 2]);
    }

    #[test]
    fn a_system_that_tells_nothing_keeps_the_order_of_the_numbers() {
        let silent = Topology::read(&Sysfs(tempfile::tempdir().unwrap().path().into()), &[0, 1, 2]);
        assert_eq!(silent.pinning_order(Spread), [0, 1, 2]);
        assert_eq!(silent.count(|cpu| cpu.socket), None);
    }

    #[test]
    fn a_container_limit_caps_the_steps() {
        assert_eq!(Topology::steps(3, Some(64)), [1, 2, 3]);
        assert_eq!(Topology::steps(1, Some(1)), [1]);
    }
}
