//! Reading and forging checkpoint files.

use super::*;

impl Shell {
    /// The path of the only file in a folder.
    pub fn only_file(&self, folder: &str) -> String {
        let [name] = &self.list(folder)[..] else { panic!("{folder} has not just one file") };
        Path::new(folder).join(name).display().to_string()
    }

    pub fn status(&self, line: &str) -> Value {
        self.run(&format!("status {line} --format json")).json()
    }
}

/// A line with the checksum that `docs/specification.md` defines.
pub fn with_checksum(prefix: &str, text: &str) -> String {
    format!("{text} {:08x}\n", crc32fast::hash(format!("{prefix}{text}").as_bytes()))
}

/// One record's unit, route, value and census.
pub type Record = (u64, char, u128, u64);

/// A file for `subject`, as in "8 backtrack 1", under sound checksums.
pub fn forged(subject: &str, units: u64, host: &str, records: &[Record]) -> String {
    let [n, method, plan] = subject.split(' ').collect::<Vec<_>>()[..] else { panic!("{subject}") };
    let header = format!(
        r#"queens-checkpoint 1 {{"n":{n},"method":"{method}","plan":{plan},"units":{units},"unique":false,"program":"0.1.0","host":"{host}","cpu":null,"simd":"neon"}}"#
    );
    let prefix = format!("{subject} ");
    let line = |&(unit, route, value, census): &Record| {
        with_checksum(&prefix, &format!("{unit} {route} {value} {census} 0.5"))
    };
    with_checksum("", &header) + &records.iter().map(line).collect::<String>()
}

/// The lines of a file that are no headers.
pub fn record_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with("queens-checkpoint"))
}

/// The records of a file, by unit.
pub fn records_in(text: &str) -> Vec<Record> {
    let record = |line: &str| {
        let fields: Vec<&str> = line.split(' ').collect();
        let (unit, route) = (fields[0].parse().unwrap(), fields[1].parse().unwrap());
        (unit, route, fields[2].parse().unwrap(), fields[3].parse().unwrap())
    };
    let mut records: Vec<Record> = record_lines(text).map(record).collect();
    records.sort_unstable();
    records
}
