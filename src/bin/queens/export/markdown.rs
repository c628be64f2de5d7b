//! The Markdown export.

use super::page::Page;
use crate::terminal::{Table, printable};

pub fn page(Page { facts, tables, sentences, warnings }: &Page) -> String {
    let row = |cells: &Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let facts: String = facts
        .iter()
        .map(|(name, value)| format!("- {}: {}\n", escaped(name), escaped(value)))
        .collect();
    let table = |Table { header, rows }: &Table| {
        let rule = format!("|:--|{}\n", "--:|".repeat(header.len() - 1));
        format!("\n{}{rule}{}", row(header), rows.iter().map(row).collect::<String>())
    };
    let warnings = warnings.iter().map(|warning| format!("Warning: {warning}."));
    let below: String = sentences
        .iter()
        .cloned()
        .chain(warnings)
        .map(|text| format!("\n{}\n", escaped(&text)))
        .collect();
    format!("{facts}{}{below}", tables.iter().map(table).collect::<String>())
}

fn escaped(text: &str) -> String {
    let escape = |c| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}
