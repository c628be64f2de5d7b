//! Presenting benchmarks: as text for the terminal, and in one file for each export format.

mod comparison;
pub mod csv;
pub mod json;
pub mod markdown;
mod page;
mod plot;
mod summary;
pub mod svg;

use std::path::PathBuf;

use anyhow::Result;

use crate::exit::usage;
use crate::output::{Output, print};
use crate::terminal::Console;
pub use comparison::Comparison;
pub use page::Page;

/// Writes a `T` in one format.
type Render<T> = fn(&T) -> Result<String>;

/// The exports that the user has asked for, all found writable.
pub struct Exports<T>(Vec<(Output, Render<T>)>);

impl<T> Exports<T> {
    pub fn create<const N: usize>(options: [(&Option<PathBuf>, Render<T>); N]) -> Result<Self> {
        let (mut outputs, mut taken) = (Vec::new(), Vec::new());
        for (path, render) in options {
            let Some(path) = path else { continue };
            let place = std::path::absolute(path).ok();
            if taken.contains(&place) {
                return Err(usage(format!("two exports cannot both go to {}", path.display())));
            }
            taken.push(place);
            outputs.push((Output::create(path)?, render));
        }
        Ok(Self(outputs))
    }

    /// Writes every export, even if one fails, and shows `page`: on stdout unless an export is there.
    pub fn finish(self, value: &T, page: &Page, console: Console) -> Result<()> {
        let shown = if self.0.iter().any(|(output, _)| output.is_stdout()) {
            console.note(page.to_text().trim_end());
            Ok(())
        } else {
            print(page.to_text())
        };
        let write = |(mut output, render): (Output, Render<T>)| {
            output.write(render(value)?.as_bytes())?;
            output.finish()
        };
        self.0.into_iter().map(write).fold(Ok(()), Result::and).and(shown)
    }
}

/// A sweep on a machine of 128 cores with hyperthreads, from each step's threads and median time.
#[cfg(test)]
pub fn made_up_sweep(steps: &[(usize, f64)]) -> crate::scaling::Report {
    use crate::scaling::{Machine, Mode, Report, Row};
    let times = |median: f64| [0.98, 0.99, 1.0, 1.01, 1.02].map(|noise| noise * median);
    let one_thread = steps.iter().find(|step| step.0 == 1).map(|step| times(step.1));
    let row = |&(threads, median)| {
        Row::new(threads, times(median).into(), 1e8, one_thread.as_ref().map(|times| &times[..]))
    };
    Report {
        format_version: 1,
        mode: Mode::Sweep,
        label: None,
        machine: Machine { physical_cores: Some(128), usable_cores: 256, ..Machine::default() },
        n: 17,
        method: "backtrack".into(),
        workload_version: 1,
        work: 1e8,
        simd: "avx2".into(),
        pinned: false,
        complete: true,
        warnings: Vec::new(),
        results: steps.iter().map(row).collect(),
    }
}
