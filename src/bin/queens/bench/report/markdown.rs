//! The Markdown export.

use itertools::Itertools;

use super::page::{Block, Page};
use crate::terminal::{Table, printable};

pub fn page(Page(blocks): &Page) -> String {
    let row =
        |cells: &Vec<String>| format!("| {} |\n", cells.iter().map(|it| escaped(it)).join(" | "));
    let fact =
        |(name, value): &(String, String)| format!("- {}: {}\n", escaped(name), escaped(value));
    let paragraphs = |block: &Block| match block {
        Block::Facts(facts) => vec![facts.iter().map(fact).collect()],
        Block::Table(Table { header, rows }) => {
            let rule = format!("|:--|{}\n", "--:|".repeat(header.len() - 1));
            vec![format!("{}{rule}{}", row(header), rows.iter().map(row).collect::<String>())]
        }
        Block::Sentences(sentences) => sentences.iter().map(|it| escaped(it) + "\n").collect(),
        Block::Warnings(warnings) => {
            warnings.iter().map(|it| format!("Warning: {}.\n", escaped(it))).collect()
        }
    };
    blocks.iter().flat_map(paragraphs).join("\n")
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
