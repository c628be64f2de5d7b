//! What a reader calls each of some machines.

use std::path::{Component, PathBuf};

use itertools::Itertools;

use crate::bench::measure::Report;
use crate::terminal::printable;

/// The shortest end of each path that no other has. Exports are published, and a path can tell much.
pub fn of_files(paths: &[PathBuf]) -> Vec<String> {
    let name = |path: &PathBuf| {
        let parts: Vec<Component> = path.components().collect();
        let mut ends = (0..parts.len()).rev().map(|first| PathBuf::from_iter(&parts[first..]));
        let is_own = |end: &PathBuf| paths.iter().all(|it| it == path || !it.ends_with(end));
        printable(&ends.find(is_own).as_ref().unwrap_or(path).to_string_lossy())
    };
    paths.iter().map(name).collect()
}

/// Each one's label, or else its CPU. Its file is named only where nothing else tells it apart.
pub fn of_machines(files: &[(String, Report)]) -> Vec<String> {
    let own = |(file, report): &(String, Report)| {
        let names = [report.label.clone(), report.machine.cpu.as_deref().map(model)];
        printable(names.iter().flatten().find(|name| !name.trim().is_empty()).unwrap_or(file))
    };
    let names: Vec<String> = files.iter().map(own).collect();
    let counts = names.iter().counts();
    let distinct = |(name, (file, _)): (&String, &(String, Report))| {
        if counts[name] > 1 && name != file { format!("{name} ({file})") } else { name.clone() }
    };
    names.iter().zip(files).map(distinct).collect()
}

/// A CPU's name without its trademarks, its clock, and what all CPUs have.
pub fn model(cpu: &str) -> String {
    let cpu =
        ["(R)", "(TM)", "(tm)"].iter().fold(cpu.to_owned(), |cpu, mark| cpu.replace(mark, " "));
    let is_filler = |word: &&str| {
        let word = word.to_lowercase();
        ["processor", "cpu"].contains(&&*word)
            || word.ends_with("-core")
            || word.ends_with("-cores")
    };
    let words = cpu.split_whitespace().take_while(|word| !["@", "with", "w/"].contains(word));
    words.filter(|word| !is_filler(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::made_up::sweep;

    #[test]
    fn a_file_goes_by_no_more_of_its_path_than_tells_it_apart() {
        let paths = ["/home/ann/x/a", "/home/ann/y/a", "/home/ann/b", "/home/ann/b"];
        let names: Vec<_> = of_files(&paths.map(PathBuf::from)).iter().map(PathBuf::from).collect();
        assert_eq!(names, ["x/a", "y/a", "b", "b"].map(PathBuf::from));
    }

    #[test]
    fn a_machine_goes_by_its_label_its_cpu_or_its_file() {
        let file = |(file, label, cpu): (&str, Option<&str>, Option<&str>)| {
            let mut report = sweep(&[(1, 1.0)]);
            (report.label, report.machine.cpu) = (label.map(Into::into), cpu.map(Into::into));
            (file.to_owned(), report)
        };
        let ryzen = Some("AMD Ryzen 9 7950X 16-Core Processor");
        let files = [
            ("a", Some("rack 7"), ryzen),
            ("b", None, Some("Intel(R) Core(TM) i7-8700K CPU @ 3.70GHz")),
            ("c", None, ryzen),
            ("d", None, ryzen),
            ("e", None, None),
        ];
        let expected =
            "rack 7, Intel Core i7-8700K, AMD Ryzen 9 7950X (c), AMD Ryzen 9 7950X (d), e";
        assert_eq!(of_machines(&files.map(file)).join(", "), expected);
    }
}
