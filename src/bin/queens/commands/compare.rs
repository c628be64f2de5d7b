//! `queens compare`.

use std::path::{Path, PathBuf};

use crate::scaling::Report;
use anyhow::{Context, Result};

use crate::exit::usage;
use crate::export::{self, Comparison, Exports, Page};
use crate::options::examples;
use crate::signals;
use crate::terminal::Console;

/// Rank benchmarks, and say which differences exceed the noise
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens bench 14 --threads 1 --runs 3 --export-json best.json",
    "queens bench 14 --threads 1 --runs 3 --export-json scalar.json --simd scalar",
    "queens compare scalar.json best.json --export-svg both.svg",
))]
pub struct Args {
    /// Files from queens bench --export-json; the first is the baseline, and one alone is shown again
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write the ranking as CSV; - means stdout
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,

    /// Write the comparison as Markdown; - means stdout
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,

    /// Write a plot; - means stdout
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        signals::exit_at_once()?;
        let read = |path: &PathBuf| {
            Report::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let reports = self.files.iter().map(read).collect::<Result<Vec<_>>>()?;
        if let [report] = &reports[..] {
            let exports = Exports::of_report(
                &None,
                &self.export_csv,
                &self.export_markdown,
                &self.export_svg,
            )?;
            return exports.finish_report(report, console);
        }
        for (path, report) in self.files.iter().zip(&reports) {
            check_comparable((&self.files[0], &reports[0]), (path, report))?;
        }
        let exports = Exports::<Comparison>::create([
            (&self.export_csv, export::csv::ranking),
            (&self.export_markdown, |comparison| {
                Ok(export::markdown::page(&Page::from(comparison)))
            }),
            (&self.export_svg, export::svg::comparison),
        ])?;
        let comparison = Comparison::new(self.files.iter().map(PathBuf::as_path).zip(reports));
        exports.finish(&comparison, &Page::from(&comparison), console)
    }
}

fn check_comparable(
    (first_path, first): (&Path, &Report),
    (path, other): (&Path, &Report),
) -> Result<()> {
    let workload = |report: &Report| {
        [
            ("n", report.n.to_string()),
            ("method", report.method.escape_debug().to_string()),
            ("workload version", report.workload_version.to_string()),
            ("mode", report.mode.name().to_owned()),
        ]
    };
    let differences = workload(first).into_iter().zip(workload(other)).filter(|(a, b)| a != b);
    let differences: Vec<String> =
        differences.map(|((name, a), (_, b))| format!("{name} is {a} and {b}")).collect();
    if differences.is_empty() {
        return Ok(());
    }
    Err(usage(format!(
        "{} and {} measure different workloads: {}",
        first_path.display(),
        path.display(),
        differences.join(", ")
    )))
}
