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
    let in_use = available().map(|left| Limit::on_use(left.saturating_sub(MARGIN)));
    let committed = left_to_commit().map(|left| Limit {
        left: left.saturating_sub(MARGIN),
        per_thread: STACK,
        counts_reserved: true,
    });
    [in_use, addresses, data, committed].into_iter().flatten().collect()
}

/// Windows promises no more memory than it has with its page file. `sysinfo` tells what is left of
/// that only once the promises exceed the memory itself, and until then the other limit is near it.
#[cfg(windows)]
fn left_to_commit() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_swap());
    (system.used_swap() > 0).then(|| system.total_swap().saturating_sub(system.used_swap()))
}

#[cfg(not(windows))]
fn left_to_commit() -> Option<u64> {
    left_to_commit_under(Path::new("/"))
}

/// Linux keeps to its commit limit only under `vm.overcommit_memory=2`.
#[cfg_attr(windows, allow(dead_code))]
fn left_to_commit_under(root: &Path) -> Option<u64> {
    field(&root.join("proc/sys/vm/overcommit_memory"), "").filter(|&mode| mode == 2)?;
    let bytes = |name| Some(field(&root.join("proc/meminfo"), name)? * 1024);
    Some(bytes("CommitLimit:")?.saturating_sub(bytes("Committed_AS:")?))
}

#[cfg(windows)]
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(not(windows))]
fn available() -> Option<u64> {
    available_under(Path::new("/"))
}

/// The least of what the machine and the control groups leave.
#[cfg_attr(windows, allow(dead_code))]
fn available_under(root: &Path) -> Option<u64> {
    let machine = field(&root.join("proc/meminfo"), "MemAvailable:").map(|kb| kb * 1024);
    machine.into_iter().chain(left_in_control_groups(root)).min()
}

/// A scheduler sets its limit on some ancestor of the process's own group, so all are read.
fn left_in_control_groups(root: &Path) -> Option<u64> {
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let left_in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        // File cache counts toward the limit too, but gives way, so only the rest is taken off.
        // Files in a tmpfs do not give way: they are `shmem`.
        let (mount, limit_files, used_fields): (_, &[_], &[_]) = match controllers {
            // Above memory.high a process is throttled to a crawl.
            "" => (
                "sys/fs/cgroup",
                &["memory.max", "memory.high"],
                &["anon ", "shmem ", "slab_unreclaimable "],
            ),
            _ if controllers.split(',').any(|name| name == "memory") => (
                "sys/fs/cgroup/memory",
                &["memory.limit_in_bytes"],
                &["total_rss ", "total_shmem "],
            ),
            _ => return None,
        };
        let left_in = |group: &Path| {
            let folder = root.join(mount).join(group);
            let used =
                used_fields.iter().filter_map(|name| field(&folder.join("memory.stat"), name));
            let limit =
                limit_files.iter().filter_map(|file| field(&folder.join(file), "")).min()?;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn root_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        root
    }

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        available_under(root_with(files).path())
    }

    #[test]
    fn the_commit_limit_counts_only_where_it_is_enforced() {
        let left = |mode| {
            let figures = ("proc/meminfo", "CommitLimit: 9 kB\nCommitted_AS: 7 kB\n");
            left_to_commit_under(
                root_with(&[figures, ("proc/sys/vm/overcommit_memory", mode)]).path(),
            )
        };
        assert_eq!([left("0\n"), left("2\n")], [None, Some(2048)]);
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:   10 kB\n");

    #[test]
    fn what_cannot_be_read_sets_no_limit() {
        assert_eq!(available_with(&[]), None);
        assert_eq!(available_with(&[MACHINE, ("proc/self/cgroup", "0::/job\n")]), Some(10240));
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
        assert_eq!(available_with(&files), Some(4000));
        let high = ("sys/fs/cgroup/job/step/memory.high", "3000\n");
        assert_eq!(available_with(&[&files[..], &[high]].concat()), Some(3000));
    }

    #[test]
    fn a_version_one_container_limit_counts() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "3:cpu:/x\n2:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            (
                "sys/fs/cgroup/memory/memory.stat",
                "total_cache 3000\ntotal_rss 500\ntotal_shmem 2000\n",
            ),
        ];
        assert_eq!(available_with(&files), Some(4500));
    }
}
