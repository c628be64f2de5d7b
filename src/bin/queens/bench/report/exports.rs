//! Showing a benchmark or a comparison, and writing its exports.

use std::path::{Path, PathBuf};

use anyhow::Result;
use same_file::Handle;

use super::comparison::Comparison;
use super::page::Page;
use super::{charts, csv, markdown, summary};
use crate::bench::measure::Report;
use crate::process::exit::usage;
use crate::process::output::{Content, Output, print};
use crate::process::signals;
use crate::terminal::{Console, printable_json};

pub const EXPORTS: &str = "Exports (a FILE of - means stdout)";

#[derive(clap::Args)]
#[command(next_help_heading = EXPORTS)]
pub struct ExportOptions {
    /// Write the table as CSV
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,

    /// Write all that is shown as Markdown
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,

    /// Write a plot
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Markdown,
    Svg,
    Json,
}

/// The exports that the user has asked for, all found writable.
pub struct Exports {
    outputs: Vec<(Output, Format)>,
    console: Console,
}

impl ExportOptions {
    /// None of them may overwrite another, or a file that was `read`.
    pub fn open(&self, json: Option<&Path>, read: &[Handle], console: Console) -> Result<Exports> {
        let paths =
            [&self.export_csv, &self.export_markdown, &self.export_svg].map(Option::as_deref);
        let formats = [Format::Csv, Format::Markdown, Format::Svg, Format::Json];
        let mut outputs: Vec<(Output, Format)> = Vec::new();
        for (path, format) in paths.into_iter().chain([json]).zip(formats) {
            let Some(path) = path else { continue };
            let content = if format == Format::Json { Content::Benchmark } else { Content::Other };
            let output = Output::create(path, read, content)?;
            if outputs.iter().any(|(other, _)| other.collides_with(&output)) {
                return Err(usage(format!("two exports cannot both go to {}", path.display())));
            }
            outputs.push((output, format));
        }
        Ok(Exports { outputs, console })
    }
}

impl Exports {
    pub fn of_comparison(self, it: &Comparison, title: Option<&str>) -> Result<()> {
        let page = it.page(self.console.is_verbose());
        self.finish(&page, |format| match format {
            Format::Csv => csv::ranking(it),
            Format::Markdown => Ok(markdown::page(&page)),
            Format::Svg => charts::comparison(it, title),
            Format::Json => unreachable!("only a benchmark has that option"),
        })
    }

    /// This also gives the report's warnings, but for the first few that were `said` before.
    pub fn of_report(self, it: &Report, title: Option<&str>, said: usize) -> Result<()> {
        let (page, console) = (Page::from(it), self.console);
        let shown = self.finish(&page, |format| match format {
            Format::Csv => csv::report(it),
            Format::Markdown => Ok(markdown::page(&page)),
            Format::Svg => charts::report(it, title),
            Format::Json => Ok(printable_json(&serde_json::to_string_pretty(it)?) + "\n"),
        });
        summary::caveats(it).iter().skip(said).for_each(|warning| console.warn(warning));
        shown
    }

    /// Writes every export, even if one fails, and shows `page`: on stdout unless an export is there.
    fn finish(self, page: &Page, render: impl Fn(Format) -> Result<String>) -> Result<()> {
        let write = |(output, format): (Output, Format)| output.finish(render(format)?.as_bytes());
        let (files, streams): (Vec<_>, Vec<_>) =
            self.outputs.into_iter().partition(|(output, _)| output.is_draft());
        let saved = files.into_iter().map(write).fold(Ok(()), Result::and);
        // All that is left can wait for a reader for ever.
        let endable = signals::exit_at_once();
        let shown = if streams.iter().any(|(output, _)| output.is_stdout()) {
            self.console.note(page.to_text().trim_end());
            Ok(())
        } else {
            print(page.to_text())
        };
        streams.into_iter().map(write).fold(saved, Result::and).and(shown).and(endable)
    }
}
