//! The JSON export, which `queens compare` reads.

use crate::bench::measure::Report;
use anyhow::Result;

pub fn report(report: &Report) -> Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
