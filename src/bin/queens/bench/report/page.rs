//! What a person reads about benchmarks, before it is laid out as text or Markdown.

use crate::terminal::{Table, WIDTH, facts, printable, wrapped};

pub struct Page(pub Vec<Block>);

pub enum Block {
    Facts(Vec<(String, String)>),
    Table(Table),
    Sentences(Vec<String>),
    /// The terminal gets these on stderr, so only the exports include them.
    Warnings(Vec<String>),
}

impl Page {
    pub fn to_text(&self) -> String {
        let block = |block: &Block| match block {
            Block::Facts(named) => {
                let room = WIDTH - 2 - named.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
                let lines = named.iter().flat_map(|(name, value)| {
                    let names = [name.as_str()].into_iter().chain(std::iter::repeat(""));
                    names.zip(wrapped(&printable(value), room))
                });
                facts(lines)
            }
            Block::Table(table) => table.to_text_within(WIDTH),
            Block::Sentences(sentences) => sentences
                .iter()
                .map(|it| wrapped(&printable(it), WIDTH).join("\n") + "\n")
                .collect(),
            Block::Warnings(_) => String::new(),
        };
        self.0.iter().map(block).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }
}
