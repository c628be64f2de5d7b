//! How much else the CPUs did during a benchmark. Only Linux tells.

/// The CPU time used up to some moment, in the kernel's ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ticks {
    all: f64,
    idle: f64,
    own: f64,
}

/// Watches the CPUs from its creation on.
pub struct LoadWatch {
    cpus: Vec<usize>,
    start: Option<Ticks>,
}

impl LoadWatch {
    /// Starts watching the CPUs with these numbers.
    pub fn start(cpus: Vec<usize>) -> Self {
        Self { start: read(&cpus), cpus }
    }

    /// The share of those CPUs' time that went to other processes or, in a virtual machine, to
    /// other guests. The load average would not do: it lags, and includes the benchmark itself.
    pub fn foreign_share(&self) -> Option<f64> {
        foreign_share(self.start?, read(&self.cpus)?)
    }
}

fn foreign_share(start: Ticks, end: Ticks) -> Option<f64> {
    let all = end.all - start.all;
    // Under a second's ticks are too coarse.
    (all >= 100.0).then(|| (all - (end.idle - start.idle) - (end.own - start.own)).max(0.0) / all)
}

#[cfg(target_os = "linux")]
fn read(cpus: &[usize]) -> Option<Ticks> {
    use procfs::CurrentSI;

    let own = procfs::process::Process::myself().and_then(|process| process.stat()).ok()?;
    let mut ticks = Ticks { all: 0.0, idle: 0.0, own: (own.utime + own.stime) as f64 };
    // The kernel lists only the CPUs that are online, in order.
    let online = super::topology::Topology::online(&super::sysfs::Sysfs::here())?.ids();
    let times = online.iter().zip(procfs::KernelStats::current().ok()?.cpu_time);
    for (_, time) in times.filter(|(cpu, _)| cpus.contains(cpu)) {
        let idle = time.idle + time.iowait.unwrap_or(0);
        let taken: u64 = [time.irq, time.softirq, time.steal].iter().flatten().sum();
        ticks.all += (time.user + time.nice + time.system + taken + idle) as f64;
        ticks.idle += idle as f64;
    }
    Some(ticks)
}

#[cfg(not(target_os = "linux"))]
fn read(_: &[usize]) -> Option<Ticks> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_neither_idle_nor_ours_is_foreign() {
        let end = Ticks { all: 1000.0, idle: 300.0, own: 450.0 };
        assert_eq!(foreign_share(Ticks { all: 0.0, idle: 0.0, own: 0.0 }, end), Some(0.25));
        assert_eq!(foreign_share(end, end), None);
    }
}
