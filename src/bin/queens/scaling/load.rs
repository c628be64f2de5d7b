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

fn read(cpus: &[usize]) -> Option<Ticks> {
    let file = |path| std::fs::read_to_string(path).ok();
    parse(&file("/proc/stat")?, &file("/proc/self/stat")?, cpus)
}

fn parse(machine: &str, process: &str, cpus: &[usize]) -> Option<Ticks> {
    let numbers = |text: &str, skip, take| -> Option<Vec<f64>> {
        text.split_whitespace().skip(skip).take(take).map(|number| number.parse().ok()).collect()
    };
    // The user and system times follow the command's name, which may hold spaces.
    let own = numbers(process.rsplit_once(')')?.1, 11, 2)?.iter().sum();
    let mut ticks = Ticks { all: 0.0, idle: 0.0, own };
    for cpu in cpus {
        let name = format!("cpu{cpu} ");
        // user, nice, system, idle, iowait, irq, softirq, steal
        let states = numbers(machine.lines().find(|line| line.starts_with(&name))?, 1, 8)?;
        ticks.all += states.iter().sum::<f64>();
        ticks.idle += states.get(3..5)?.iter().sum::<f64>();
    }
    Some(ticks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_neither_idle_nor_ours_is_foreign() {
        let machine =
            "cpu  9 9 9 9 9 9 9 9\ncpu0 9 9 9 9 9 9 9 9\ncpu1 500 0 100 250 50 0 0 100 7 7\n";
        let process = "12 (a b) R 1 1 1 0 -1 0 0 0 0 0 400 50 0 0";
        let end = parse(machine, process, &[1]).unwrap();
        assert_eq!(foreign_share(Ticks { all: 0.0, idle: 0.0, own: 0.0 }, end), Some(0.25));
        assert_eq!(foreign_share(end, end), None);
    }
}
