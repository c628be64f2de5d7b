//! What a person reads about benchmarks, before it is laid out as text or Markdown.

use crate::terminal::{Table, facts, printable};

pub struct Page {
    pub facts: Vec<(String, String)>,
    pub tables: Vec<Table>,
    /// The conclusions below the tables.
    pub sentences: Vec<String>,
    /// The terminal gets these on stderr, so only the exports include them.
    pub warnings: Vec<String>,
}

impl Page {
    pub fn to_text(&self) -> String {
        let named: Vec<_> =
            self.facts.iter().map(|(name, value)| (name.as_str(), printable(value))).collect();
        let sentences: String =
            self.sentences.iter().map(|sentence| printable(sentence) + "\n").collect();
        let tables: String = self.tables.iter().map(|table| table.to_text() + "\n").collect();
        format!("{}\n{tables}{sentences}", facts(&named)).trim_end().to_owned() + "\n"
    }
}
