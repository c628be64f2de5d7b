//! The Markdown export.

use super::page::Page;
use crate::terminal::printable;

pub fn page(Page { facts, table, sentences, warnings }: &Page) -> String {
    let row = |cells: &Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let facts: String = facts
        .iter()
        .map(|(name, value)| format!("- {}: {}\n", escaped(name), escaped(value)))
        .collect();
    let rule = format!("|:--|{}\n", "--:|".repeat(table.header.len() - 1));
    let rows: String = table.rows.iter().map(row).collect();
    let warnings = warnings.iter().map(|warning| format!("Warning: {warning}."));
    let below: String = sentences
        .iter()
        .cloned()
        .chain(warnings)
        .map(|text| format!("\n{}\n", escaped(&text)))
        .collect();
    format!("{facts}\n{}{rule}{rows}{below}", row(&table.header))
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
