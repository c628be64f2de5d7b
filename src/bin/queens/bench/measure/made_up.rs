//! Machines and results that are made up, to test what two cores cannot show.

use itertools::Itertools;
use tempfile::TempDir;

use super::machine::MachineFacts;
use super::results::{Mode, Report};
use super::streak::Sample;
use super::timing::{ThreadStep, rows};

/// What a logical CPU is part of.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub core: usize,
    pub cache: usize,
    pub node: usize,
    pub socket: usize,
    pub capacity: Option<u64>,
}

/// A `/sys/devices` as Linux lays it out, with some `further` files.
pub fn sys_tree(cpus: usize, place: impl Fn(usize) -> Place, further: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, format!("{text}\n")).unwrap();
    };
    write("system/cpu/online", &format!("0-{}", cpus - 1));
    let last_node = (0..cpus).map(|id| place(id).node).max().unwrap();
    write("system/node/online", &format!("0-{last_node}"));
    for id in 0..cpus {
        let sharing = |part: fn(Place) -> usize| {
            (0..cpus).filter(|&other| part(place(other)) == part(place(id))).join(",")
        };
        let own = |name: &str, text: &str| write(&format!("system/cpu/cpu{id}/{name}"), text);
        own("topology/thread_siblings_list", &sharing(|place| place.core));
        own("topology/physical_package_id", &place(id).socket.to_string());
        for (index, level) in [1, 1, 2, 3].into_iter().enumerate() {
            own(&format!("cache/index{index}/level"), &level.to_string());
            let sharers =
                sharing(if level == 3 { |place| place.cache } else { |place| place.core });
            own(&format!("cache/index{index}/shared_cpu_list"), &sharers);
        }
        if let Some(capacity) = place(id).capacity {
            own("cpu_capacity", &capacity.to_string());
        }
        write(&format!("system/node/node{}/cpulist", place(id).node), &sharing(|place| place.node));
    }
    further.iter().for_each(|(name, text)| write(name, text));
    root
}

/// A sweep on 128 cores with hyperthreads, from each step's threads, wall time and core time.
pub fn sweep_with_core_times(steps: &[(usize, f64, f64)]) -> Report {
    let step = |&(threads, wall, core): &(usize, f64, f64)| {
        let sample = |noise: f64| Sample { wall: noise * wall, core: noise * core };
        let samples = [0.98, 0.99, 1.0, 1.01, 1.02].map(sample).into();
        ThreadStep { threads, samples, ..ThreadStep::default() }
    };
    let (physical_cores, usable_cores) = (Some(128), 256);
    let report = Report {
        machine: MachineFacts { physical_cores, usable_cores, ..MachineFacts::default() },
        method: "backtrack".into(),
        work: 1e8,
        complete: true,
        results: rows(&steps.iter().map(step).collect_vec(), Mode::Sweep).collect(),
        ..Report::default()
    };
    report.summed_up()
}

/// The same, where all threads are always busy.
pub fn sweep(steps: &[(usize, f64)]) -> Report {
    let busy = |&(threads, wall): &(usize, f64)| (threads, wall, threads as f64 * wall);
    sweep_with_core_times(&steps.iter().map(busy).collect::<Vec<_>>())
}
