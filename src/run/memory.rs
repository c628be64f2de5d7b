//! How much memory this process may still take. Only Linux tells.

use std::path::Path;

/// A thread's stack, with what goes with it.
const STACK: u64 = 4 << 20;

/// The addresses that glibc sets aside for a thread at its first allocation. To align them, it takes
/// twice as many for a moment.
const ARENA: u64 = 64 << 20;

/// The most addresses that a worker's buffers hold beyond its memory.
const MOST_RESERVED: u64 = 256 << 20;

/// The least of what the machine and the control groups leave, in bytes.
pub fn available() -> Option<u64> {
    available_under(Path::new("/"))
}

/// The address space that `ulimit -v` leaves, in bytes.
pub fn addresses() -> Option<u64> {
    let limit = field(Path::new("/proc/self/limits"), "Max address space")?;
    Some(limit.saturating_sub(field(Path::new("/proc/self/status"), "VmSize:")? * 1024))
}

/// The address space for so much memory, whose buffers are reserved ahead of their use.
pub fn addresses_for(bytes: u64) -> u64 {
    bytes + (bytes / 2).min(MOST_RESERVED)
}

/// The address space for a new thread that uses so much memory.
pub fn addresses_for_thread(bytes: u64) -> u64 {
    STACK + ARENA + addresses_for(bytes).max(ARENA)
}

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
        let (mount, limit_files, used_field): (_, &[_], _) = match controllers {
            // Above memory.high a process is throttled to a crawl.
            "" => ("sys/fs/cgroup", &["memory.max", "memory.high"], "anon "),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", &["memory.limit_in_bytes"], "total_rss ")
            }
            _ => return None,
        };
        let left_in = |group: &Path| {
            let folder = root.join(mount).join(group);
            let used = field(&folder.join("memory.stat"), used_field).unwrap_or(0);
            let limit =
                limit_files.iter().filter_map(|file| field(&folder.join(file), "")).min()?;
            Some(limit.saturating_sub(used))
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

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        available_under(root.path())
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
            ("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n"),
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
        ];
        assert_eq!(available_with(&files), Some(7000));
    }
}
