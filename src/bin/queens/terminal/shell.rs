//! Commands for the user to paste into a shell.

use std::path::Path;

use itertools::Itertools;

/// A word as this system's shell takes it.
pub fn quoted(word: &str) -> String {
    if cfg!(windows) {
        return quoted_for_cmd(word);
    }
    // Only a NUL cannot be quoted, and no argument has one.
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// A word as `cmd.exe` passes it on, and as a program then splits its command line.
fn quoted_for_cmd(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"\/:._-+".contains(c)) {
        return word.into();
    }
    // Backslashes count double before a quotation mark, and only there.
    let in_quotes = |part: &str| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{backslashes}\"")
    };
    // Two quotation marks in a row stand for one. `%NAME%` would be a variable, but `%"NAME"%` is none.
    let part = |part: &str| part.split('"').map(in_quotes).collect::<String>();
    word.split('%').map(part).join("%")
}

/// A path as an argument that cannot be taken for an option.
pub fn quoted_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    let in_this_folder = || Path::new(".").join(path).display().to_string();
    quoted(&if text.starts_with('-') { in_this_folder() } else { text.into() })
}

/// The command line of this process.
pub fn own_words() -> impl Iterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned())
}

/// Tells the user how to go on after a stop.
pub fn how_to_resume() -> String {
    let command = own_words().map(|word| quoted(&word)).join(" ");
    format!("The finished units are saved. To resume, run the same command again:\n  {command}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_double_quotes_and_no_variable() {
        for (word, quoted) in [
            (r"C:\q30\größe", r"C:\q30\größe"),
            ("c k2", r#""c k2""#),
            (r"a&b\", r#""a&b\\""#),
            (r#"5" disk"#, r#""5"" disk""#),
            ("%OS%", r#"""%"OS"%"""#),
            ("", r#""""#),
        ] {
            assert_eq!(quoted_for_cmd(word), quoted);
        }
    }
}
