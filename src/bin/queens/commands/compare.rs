//! `queens compare`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::args::options::examples;
use crate::args::values;
use crate::bench::measure::{Report, for_any_machine};
use crate::bench::report::{self, Comparison, ExportOptions};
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

    #[command(flatten)]
    exports: ExportOptions,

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
        let (title, exports) =
            (self.title.as_deref(), || self.exports.open(None, &inputs, console));
        if let [report] = &reports[..] {
            return exports()?.of_report(report, title, 0);
        }
        for (path, report) in self.files.iter().zip(&reports) {
            if let Some(differences) = differences(&reports[0], report) {
                let [first, path] = [&self.files[0], path].map(|it| it.display());
                let advice = for_any_machine(&reports[0].method);
                return Err(usage(format!(
                    "{first} and {path} measure different workloads: {differences}. Run the same on each, such as {advice}"
                )));
            }
        }
        let names = report::names::of_files(&self.files);
        exports()?.of_comparison(&Comparison::new(names.into_iter().zip(reports).collect()), title)
    }
}

/// What keeps two benchmarks from being compared, if anything does.
fn differences(first: &Report, other: &Report) -> Option<String> {
    let workload = |report: &Report| {
        [
            ("n", report.n.to_string()),
            ("method", report.method.escape_debug().to_string()),
            ("workload version", report.workload_version.to_string()),
            ("mode", report.mode.to_string()),
            ("the choice of units", format!("{:?}", report.units)),
        ]
    };
    let differing = workload(first).into_iter().zip(workload(other)).filter(|(a, b)| a != b);
    let differences = differing.map(|((name, a), (_, b))| format!("{name} is {a} and {b}"));
    differences.reduce(|all, next| format!("{all}, {next}"))
}
