//! What Linux tells about the CPUs.

use std::path::PathBuf;

/// The folder `/sys/devices`, or a copy of it.
pub struct Sysfs(pub PathBuf);

impl Sysfs {
    pub fn here() -> Self {
        Self("/sys/devices".into())
    }

    fn text(&self, path: &str) -> Option<String> {
        Some(std::fs::read_to_string(self.0.join(path)).ok()?.trim().to_owned())
    }

    /// One of a CPU's files.
    pub fn of_cpu(&self, id: usize, file: &str) -> Option<String> {
        self.text(&format!("system/cpu/cpu{id}/{file}"))
    }

    pub fn number(&self, id: usize, file: &str) -> Option<u64> {
        self.of_cpu(id, file)?.parse().ok()
    }

    /// The numbers in a file that holds a list such as `0-3,8`.
    pub fn list(&self, path: &str) -> Option<Vec<usize>> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        Some(self.text(path)?.split(',').filter_map(range).flatten().collect())
    }

    /// The lowest CPU in one of a CPU's lists, which names the group.
    pub fn group(&self, id: usize, file: &str) -> Option<usize> {
        self.list(&format!("system/cpu/cpu{id}/{file}"))?.first().copied()
    }
}
