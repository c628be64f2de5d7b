//! Commands for the user to paste into a shell.

use std::path::Path;

/// A word as a POSIX shell takes it.
pub fn quoted(word: &str) -> String {
    // Only a NUL cannot be quoted, and no argument has one.
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// A path as an argument that cannot be taken for an option.
pub fn quoted_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    quoted(&if text.starts_with('-') {
        Path::new(".").join(path).display().to_string()
    } else {
        text.into()
    })
}

/// Tells the user how to go on after a stop.
pub fn how_to_resume() -> String {
    let words = std::env::args_os().map(|word| quoted(&word.to_string_lossy()));
    format!(
        "The finished units are saved. To resume, run the same command again:\n  {}",
        words.collect::<Vec<_>>().join(" ")
    )
}
