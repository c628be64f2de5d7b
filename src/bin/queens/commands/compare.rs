//! `queens compare`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::args::options::examples;
use crate::args::values;
use crate::bench::measure::{Report, for_any_machine};
use crate::bench::report::{self, Comparison, Exports};
use crate::process::exit::usage;
use crate::process::output::regular_file;
use crate::process::signals;
use crate::terminal::Console;

/// Rank benchmarks, and say which differences exceed the noise
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens bench 14 --threads 1 --runs 3 --export-json best.json",
    "queens bench 14 --threads 1 --runs 3 --export-json scalar.json --simd scalar",
    "queens compare scalar.json best.json --export-svg both.svg --title Vectors",
))]
pub struct Args {
    /// Files from queens bench --export-json; one alone is shown again. Up to three, or any number with -v, are also set beside the first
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

    /// The plot's title
    #[arg(long, value_name = "TEXT", value_parser = values::one_line, allow_hyphen_values = true, requires = "export_svg")]
    title: Option<String>,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        signals::exit_at_once()?;
        let read = |path: &PathBuf| {
            Report::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let reports = self.files.iter().map(read).collect::<Result<Vec<_>>>()?;
        let inputs: Vec<_> = self.files.iter().filter_map(|path| regular_file(path)).collect();
        let title = self.title.as_deref();
        let paths = [&self.export_csv, &self.export_markdown, &self.export_svg];
        if let [report] = &reports[..] {
            return Exports::of_report(&inputs, paths, title)?.finish_report(report, 0, console);
        }

        for (path, report) in self.files.iter().zip(&reports) {
            check_comparable((&self.files[0], &reports[0]), (path, report))?;
        }
        let names = report::names::of_files(&self.files);
        let comparison = Comparison::new(names.into_iter().zip(reports).collect());
        let page = comparison.page(console.is_verbose());
        Exports::of_comparison(&inputs, paths, title, &page)?.finish(&comparison, &page, console)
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
            ("the choice of units", format!("{:?}", report.units)),
        ]
    };
    let differences = workload(first).into_iter().zip(workload(other)).filter(|(a, b)| a != b);
    let differences: Vec<String> =
        differences.map(|((name, a), (_, b))| format!("{name} is {a} and {b}")).collect();
    if differences.is_empty() {
        return Ok(());
    }
    Err(usage(format!(
        "{} and {} measure different workloads: {}. Run the same on each, such as {}",
        first_path.display(),
        path.display(),
        differences.join(", "),
        for_any_machine(&first.method)
    )))
}
