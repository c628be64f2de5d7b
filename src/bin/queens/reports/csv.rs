//! JSON objects as the rows of a table.

use anyhow::Result;
use serde_json::Value;

use crate::terminal::printable;

/// All `rows` have the same fields. A null is an empty cell.
pub fn table(rows: impl IntoIterator<Item = Value>, with_header: bool) -> Result<String> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for (at, row) in rows.into_iter().enumerate() {
        let fields = || row.as_object().into_iter().flatten();
        if with_header && at == 0 {
            csv.write_record(fields().map(|(name, _)| name))?;
        }
        csv.write_record(fields().map(|(_, value)| cell(value)))?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

fn cell(value: &Value) -> String {
    match value.as_str().map(printable) {
        // A leading apostrophe keeps a spreadsheet from reading text as a formula.
        Some(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Some(text) => text,
        None if value.is_null() => String::new(),
        None => value.to_string(),
    }
}
