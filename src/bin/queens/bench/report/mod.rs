//! Presenting benchmarks: as text for the terminal, and in one file for each export format.
//! Start at `summary.rs` for one benchmark, and at `ranking.rs` for several.

mod charts;
mod comparison;
mod csv;
mod markdown;
pub mod names;
mod page;
mod ranking;
mod summary;
mod verdict;

use std::path::{Path, PathBuf};

use anyhow::Result;
use same_file::Handle;

use super::measure::Report;
use crate::process::exit::usage;
use crate::process::output::{Content, Output, print};
use crate::process::signals;
use crate::terminal::Console;
pub use comparison::Comparison;
use page::Page;

/// The JSON export, which `queens compare` reads.
fn json(report: &Report) -> Result<String> {
    Ok(crate::terminal::printable_json(&serde_json::to_string_pretty(report)?) + "\n")
}

/// Writes a `T` in one format.
type Render<'a, T> = Box<dyn Fn(&T) -> Result<String> + 'a>;

/// Where the CSV, the Markdown and the SVG go.
type Paths<'a> = [&'a Option<PathBuf>; 3];

/// The exports that the user has asked for, all found writable.
pub struct Exports<'a, T>(Vec<(Output, Render<'a, T>)>);

impl<'a, T> Exports<'a, T> {
    /// None of them may overwrite another, or one of the `inputs`.
    fn create(inputs: &[Handle], paths: Paths, renders: [Render<'a, T>; 3]) -> Result<Self> {
        paths.into_iter().zip(renders).try_fold(Self(Vec::new()), |exports, (path, render)| {
            exports.with(path.as_deref(), inputs, Content::Other, render)
        })
    }

    fn with(
        mut self,
        path: Option<&Path>,
        inputs: &[Handle],
        content: Content,
        render: Render<'a, T>,
    ) -> Result<Self> {
        let Some(path) = path else { return Ok(self) };
        let output = Output::create(path, inputs, content)?;
        if self.0.iter().any(|(other, _)| other.collides_with(&output)) {
            return Err(usage(format!("two exports cannot both go to {}", path.display())));
        }
        self.0.push((output, render));
        Ok(self)
    }

    /// Writes every export, even if one fails, and shows `page`: on stdout unless an export is there.
    pub fn finish(self, value: &T, page: &Page, console: Console) -> Result<()> {
        let write = |(mut output, render): (Output, Render<T>)| {
            output.write(render(value)?.as_bytes())?;
            output.finish()
        };
        let (files, streams): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|(output, _)| output.is_draft());
        let saved = files.into_iter().map(write).fold(Ok(()), Result::and);
        // All that is left can wait for a reader for ever.
        let endable = signals::exit_at_once();
        let shown = if streams.iter().any(|(output, _)| output.is_stdout()) {
            console.note(page.to_text().trim_end());
            Ok(())
        } else {
            print(page.to_text())
        };
        streams.into_iter().map(write).fold(saved, Result::and).and(shown).and(endable)
    }
}

impl<'a> Exports<'a, Comparison> {
    pub fn of_comparison(
        inputs: &[Handle],
        paths: Paths,
        title: Option<&'a str>,
        page: &'a Page,
    ) -> Result<Self> {
        let markdown = Box::new(|_: &_| Ok(markdown::page(page)));
        let svg = Box::new(move |it: &_| charts::comparison(it, title));
        Self::create(inputs, paths, [Box::new(csv::ranking), markdown, svg])
    }
}

impl<'a> Exports<'a, Report> {
    pub fn of_report(inputs: &[Handle], paths: Paths, title: Option<&'a str>) -> Result<Self> {
        let markdown = Box::new(|it: &Report| Ok(markdown::page(&it.into())));
        let svg = Box::new(move |it: &_| charts::report(it, title));
        Self::create(inputs, paths, [Box::new(csv::report), markdown, svg])
    }

    pub fn with_json(self, path: Option<&Path>) -> Result<Self> {
        self.with(path, &[], Content::Benchmark, Box::new(json))
    }

    /// Like [`Self::finish`], and gives the report's warnings, but for the first few that were `said` before.
    pub fn finish_report(self, report: &Report, said: usize, console: Console) -> Result<()> {
        let page = Page::from(report);
        let shown = self.finish(report, &page, console);
        summary::caveats(report).iter().skip(said).for_each(|warning| console.warn(warning));
        shown
    }
}
