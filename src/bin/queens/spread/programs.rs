//! The program for each kind of machine.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use sha2::{Digest, Sha256};

/// A system and an architecture, such as `linux-x86_64`.
#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub struct Platform(String);

impl Platform {
    /// Reads the two names in either order, as `uname -sm`, Rust or Debian spell them.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase().replace("x86-64", "x86_64");
        let (first, second) = text.split_once([' ', '-', '/'])?;
        let mut names = [first, second].map(|name| match name {
            "darwin" => "macos",
            "amd64" | "x64" => "x86_64",
            "arm64" => "aarch64",
            name => name,
        });
        if ["linux", "macos"].contains(&names[1]) || names[1].ends_with("bsd") {
            names.reverse();
        }
        (!names.contains(&"")).then(|| Self(names.join("-")))
    }
}

/// A program as it was when the count began, so that a rebuild changes no machine's.
#[derive(Clone)]
pub struct Program {
    pub bytes: Arc<[u8]>,
    /// Its path on a machine, as a word of a shell script. The name comes from its contents, so that
    /// nobody ever replaces a sound program that is running.
    pub path: String,
    /// What `cksum` prints for it. Every Unix has that command.
    pub cksum: String,
}

impl Program {
    fn read(path: &Path) -> Result<Self> {
        let unreadable = || format!("cannot read the program {}", path.display());
        let bytes = std::fs::read(path).with_context(unreadable)?;
        let cksum =
            output_of(Command::new("cksum").stdin(File::open(path).with_context(unreadable)?))?;
        let hash = format!("{:02x}", Sha256::digest(&bytes)[..8].iter().format(""));
        let path = format!("\"$HOME\"/.cache/queens/spread/queens-{hash}");
        Ok(Self { bytes: bytes.into(), path, cksum })
    }
}

/// Its words, with one space between them.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    Ok(String::from_utf8_lossy(&output.stdout).split_whitespace().join(" "))
}

pub struct Programs(Vec<(Platform, Program)>);

impl Programs {
    /// Those that the user has given, and then this one.
    pub fn read(given: &[(Platform, PathBuf)]) -> Result<Self> {
        let read =
            |(platform, file): &(Platform, PathBuf)| Ok((platform.clone(), Program::read(file)?));
        let mut programs: Vec<_> = given.iter().map(read).collect::<Result<_>>()?;
        let own =
            Program::read(&std::env::current_exe().context("cannot find this program's file")?)?;
        // `uname` has other names than Rust for some architectures, such as `ppc64le` and `armv7l`.
        let names = [output_of(Command::new("uname").arg("-sm"))?, format!("{OS} {ARCH}")];
        programs
            .extend(names.iter().filter_map(|name| Some((Platform::parse(name)?, own.clone()))));
        Ok(Self(programs))
    }

    pub fn get(&self, platform: &Platform) -> Option<&Program> {
        self.0.iter().find(|(own, _)| own == platform).map(|(_, program)| program)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_platform_has_one_name() {
        let name = |text| Platform::parse(text).map(|platform| platform.to_string());
        for text in ["Linux x86_64", "linux/amd64", "x86-64-linux"] {
            assert_eq!(name(text).unwrap(), "linux-x86_64");
        }
        assert_eq!(name("Darwin arm64").unwrap(), "macos-aarch64");
        assert_eq!([name("linux"), name("linux-")], [None, None]);
    }
}
