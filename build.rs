//! Records the compiler's version, which `queens bench` reports, and the commit, which records name.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let compiler = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    if let Some(version) = output(Command::new(compiler).arg("--version")) {
        println!("cargo::rustc-env=QUEENS_COMPILER={version}");
    }
    let commit = commit_of_package().or_else(commit_of_checkout);
    let suffix = commit.map_or(String::new(), |commit| format!("+{commit}"));
    println!("cargo::rustc-env=QUEENS_VERSION={}{suffix}", env!("CARGO_PKG_VERSION"));
}

/// `cargo package` leaves a note of the commit.
fn commit_of_package() -> Option<String> {
    let note = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let hash = note.split('"').skip_while(|&word| word != "sha1").nth(2)?;
    let mark = if note.contains("\"dirty\": true") { ".modified" } else { "" };
    Some(format!("{}{mark}", hash.get(..7)?))
}

fn commit_of_checkout() -> Option<String> {
    // A copy inside another project's repository must not take that project's commit.
    if !Path::new(".git").exists() {
        return None;
    }
    let git = |words: &[&str]| output(Command::new("git").args(words));
    for name in ["HEAD", "logs/HEAD"] {
        let file = git(&["rev-parse", "--git-path", name])?;
        if Path::new(&file).exists() {
            println!("cargo::rerun-if-changed={file}");
        }
    }
    // This makes any edit rebuild all, which only the builds that do real counts are worth.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=src");
    }
    git(&["describe", "--always", "--abbrev=7", "--exclude=*", "--dirty=.modified"])
}

fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
