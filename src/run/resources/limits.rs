//! How much memory this process may still take. Only Linux and Windows tell.

use std::path::Path;

/// A thread's stack, with what goes with it.
const STACK: u64 = 4 << 20;

/// The addresses that glibc sets aside for a thread at its first allocation. To align them, it takes
/// twice as many for a moment.
const ARENA: u64 = 64 << 20;

/// What the process needs beside its counting: for messages, records and the allocator's slack.
const MARGIN: u64 = 8 << 20;

/// One limit on memory.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The bytes that it leaves.
    pub left: u64,
    /// What starting a thread takes of them.
    pub per_thread: u64,
    /// Whether it counts memory that is reserved but never touched.
    pub counts_reserved: bool,
}

impl Limit {
    /// A limit on the memory in use.
    pub fn on_use(left: u64) -> Self {
        Self { left, per_thread: 0, counts_reserved: false }
    }
}

/// All that the machine, the control groups, the commit limit and `ulimit` set.
pub fn limits() -> Vec<Limit> {
    let by_ulimit = |name, used, per_thread| {
        let limit = field(Path::new("/proc/self/limits"), name)?;
        let used = field(Path::new("/proc/self/status"), used)? * 1024;
        Some(Limit { left: limit.saturating_sub(used + MARGIN), per_thread, counts_reserved: true })
    };
    let addresses = by_ulimit("Max address space", "VmSize:", STACK + 2 * ARENA);
    let data = by_ulimit("Max data size", "VmData:", STACK);
    let [in_use, to_commit] =
        left_in_system(Path::new("/")).map(|it| Some(it?.saturating_sub(MARGIN)));
    let committed = to_commit.map(|left| Limit { left, per_thread: STACK, counts_reserved: true });
    [in_use.map(Limit::on_use), addresses, data, committed].into_iter().flatten().collect()
}

/// The bytes that are left to use, and to commit. Windows promises no more memory than it has with its page file. `sysinfo` tells what is left of
/// that only once the promises exceed the memory itself, and until then the other limit is near it.
#[cfg(windows)]
fn left_in_system(_root: &Path) -> [Option<u64>; 2] {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let to_commit = system.total_swap().saturating_sub(system.used_swap());
    [
        Some(system.available_memory()).filter(|&it| it > 0),
        (system.used_swap() > 0).then_some(to_commit),
    ]
}

/// The least of what the machine and the control groups leave to use, and what is left to commit. Linux keeps to
/// its commit limit only under `vm.overcommit_memory=2`.
#[cfg(not(windows))]
fn left_in_system(root: &Path) -> [Option<u64>; 2] {
    let bytes = |name| Some(field(&root.join("proc/meminfo"), name)? * 1024);
    let is_enforced = field(&root.join("proc/sys/vm/overcommit_memory"), "") == Some(2);
    let to_commit = || Some(bytes("CommitLimit:")?.saturating_sub(bytes("Committed_AS:")?));
    let to_use = bytes("MemAvailable:").into_iter().chain(left_in_control_groups(root)).min();
    [to_use, is_enforced.then(to_commit).flatten()]
}

/// A scheduler sets its limit on some ancestor of the process's own group, so all are read.
#[cfg(not(windows))]
fn left_in_control_groups(root: &Path) -> Option<u64> {
    // Above memory.high a process is throttled to a crawl. Version 1 has the last of these.
    const LIMITS: [&str; 3] = ["memory.max", "memory.high", "memory.limit_in_bytes"];
    // File cache counts toward the limit too, but gives way, so only the rest is taken off.
    // Files in a tmpfs do not give way: they are `shmem`.
    const USED: [&str; 3] = ["anon ", "shmem ", "slab_unreclaimable "];
    const USED_IN_VERSION_1: [&str; 2] = ["total_rss ", "total_shmem "];
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let left_in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let mount = controllers.split(',').find(|name| ["", "memory"].contains(name))?;
        let used = if mount.is_empty() { &USED[..] } else { &USED_IN_VERSION_1 };
        let left_in = |group: &Path| {
            let folder = root.join("sys/fs/cgroup").join(mount).join(group);
            let used = used.iter().filter_map(|name| field(&folder.join("memory.stat"), name));
            let limit = LIMITS.iter().filter_map(|file| field(&folder.join(file), "")).min()?;
            Some(limit.saturating_sub(used.sum()))
        };
        Path::new(group).ancestors().filter_map(left_in).min()
    };
    groups.lines().filter_map(left_in_hierarchy).min()
}

/// The number that follows `label` at the start of a line.
fn field(file: &Path, label: &str) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(all(test, not(windows)))]
mod tests {
    use super::*;

    fn left_with(files: &[(&str, &str)]) -> [Option<u64>; 2] {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        left_in_system(root.path())
    }

    #[test]
    fn the_commit_limit_counts_only_where_it_is_enforced() {
        let figures = ("proc/meminfo", "CommitLimit: 9 kB\nCommitted_AS: 7 kB\n");
        let left = |mode| left_with(&[figures, ("proc/sys/vm/overcommit_memory", mode)])[1];
        assert_eq!([left("0\n"), left("2\n")], [None, Some(2048)]);
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:   10 kB\n");

    #[test]
    fn what_cannot_be_read_sets_no_limit() {
        assert_eq!(left_with(&[])[0], None);
        assert_eq!(left_with(&[MACHINE, ("proc/self/cgroup", "0::/job\n")])[0], Some(10240));
    }

    #[test]
    fn a_limit_on_an_ancestor_group_counts() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/job/step\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/job/memory.max", "5000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 400\nfile 3000\nshmem 600\nshmem_thp 9\n"),
        ];
        assert_eq!(left_with(&files)[0], Some(4000));
        let high = ("sys/fs/cgroup/job/step/memory.high", "3000\n");
        assert_eq!(left_with(&[&files[..], &[high]].concat())[0], Some(3000));
    }

    #[test]
    fn a_version_one_container_limit_counts() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "3:cpu:/x\n2:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "total_cache 3\ntotal_rss 500\ntotal_shmem 2000"),
        ];
        assert_eq!(left_with(&files)[0], Some(4500));
    }
}
