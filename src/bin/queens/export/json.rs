//! The JSON export, which `queens compare` reads.

use anyhow::Result;
use queens::internal::scaling::Report;

pub fn report(report: &Report) -> Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
