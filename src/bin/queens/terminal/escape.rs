//! Keeping users' text from steering a terminal.

/// Whether a character is a control, turns the direction of writing, breaks a line, or is illegal in XML.
pub fn steers(c: char) -> bool {
    let turns = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || turns || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// Text from a file, with a space for each character that [`steers`].
pub fn printable(text: &str) -> String {
    text.replace(steers, " ")
}

/// The same JSON, with escapes for those characters. Its writer has escaped only the ones in ASCII.
pub fn printable_json(json: &str) -> String {
    let escaped = |c: char| match c {
        ' '.. if steers(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    json.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_turns_the_writing_is_printed() {
        let name = "a\u{202e}b\u{2067}c\u{9b}ü";
        assert_eq!(printable(name), "a b c ü");
        let json = printable_json(&serde_json::to_string(name).unwrap());
        assert_eq!(json, r#""a\u202eb\u2067c\u009bü""#);
    }
}
