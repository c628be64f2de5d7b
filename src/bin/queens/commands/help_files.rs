//! `queens completions` and `queens man`.

use anyhow::Result;
use clap_mangen::roff::{Roff, bold, roman};

use crate::args::options::examples;
use crate::process::output::print;

/// Print the script that completes queens' commands in a shell
#[derive(clap::Args)]
#[command(help_template = examples!("queens completions bash", "queens completions zsh"))]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, mut cli: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "queens", &mut script);
        print(script)
    }
}

/// Print the manual page, for man -l
#[derive(clap::Args)]
#[command(help_template = examples!("queens man"))]
pub struct Man {}

impl Man {
    /// One page for all commands, since there is nowhere to install a page for each.
    pub fn run(&self, cli: clap::Command) -> Result<()> {
        let mut cli = cli.disable_help_subcommand(true);
        cli.build();
        let mut page = Vec::new();
        let top = clap_mangen::Man::new(cli.clone());
        top.render_title(&mut page)?;
        top.render_name_section(&mut page)?;
        top.render_synopsis_section(&mut page)?;
        top.render_options_section(&mut page)?;
        for command in cli.get_subcommands().filter(|command| !command.is_hide_set()) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            let usage = command.clone().render_usage().to_string();
            let name = format!("QUEENS {}", command.get_name().to_uppercase());
            let mut heading = Roff::new();
            heading.control("SH", [&*name]).text([roman(about + ".")]);
            heading.control("PP", []).text([bold(usage)]).to_writer(&mut page)?;
            let mut options = Vec::new();
            clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
            page.extend(String::from_utf8(options)?.replace("\n.SH ", "\n.SS ").bytes());
        }
        let exit_codes = cli.get_after_help().map(ToString::to_string).unwrap_or_default();
        let mut section = Roff::new();
        section.control("SH", ["EXIT STATUS"]).text([roman(exit_codes)]).to_writer(&mut page)?;
        print(page)
    }
}
