//! What computing units again has shown.

use queens::checkpoint::{CheckpointError, Dispute, Shard, Shards, Verification};
use queens::{Check, Count, Error};
use serde_json::{Value, json};

use crate::terminal::{human, printable};

/// The chance that a sample misses as many wrong units as its verdict rules out.
const DOUBT: f64 = 0.05;

pub struct Verdict<'a> {
    pub found: &'a Verification,
    /// Whether it was an audit, which takes nothing on trust.
    pub fresh: bool,
    /// What picked the sample, if there was one.
    pub seed: Option<u64>,
    pub shards: &'a Shards,
    /// The host whose units were chosen, if one was.
    pub host: Option<&'a str>,
}

impl Verdict<'_> {
    fn is_clean(&self) -> bool {
        self.found.findings.is_empty()
    }

    fn computed(&self) -> u64 {
        self.found.units.len() as u64 - self.found.trusted
    }

    /// The share of wrong units that a clean random sample would be unlikely to miss.
    fn wrong_share_bound(&self) -> Option<f64> {
        let sampled =
            self.found.sampled.filter(|&units| self.fresh && self.is_clean() && units > 0)?;
        Some(1.0 - DOUBT.powf(1.0 / sampled as f64))
    }

    fn missing(&self) -> u64 {
        match self.found.count {
            Err(Error::Checkpoint(CheckpointError::Incomplete(units))) => units,
            _ => 0,
        }
    }

    pub fn text(&self) -> String {
        let finding = |dispute: &Dispute| match dispute.winner {
            Some(_) => dispute.to_string(),
            None => format!("{dispute}; none of them counts yet"),
        };
        let mut lines: Vec<String> = self.found.findings.iter().map(finding).collect();
        if self.found.stopped.is_none() {
            lines.extend(if self.fresh { self.audit_lines() } else { self.verify_lines() });
            lines.extend(self.total_line());
        }
        lines.iter().flat_map(|text| text.lines()).map(|line| printable(line) + "\n").collect()
    }

    fn verify_lines(&self) -> Vec<String> {
        let (chosen, trusted) = (human::plural(self.found.units.len(), "unit"), self.found.trusted);
        let chosen = format!("{chosen} ({} in this run)", self.computed());
        let verdict = match trusted {
            0 => format!("Verified {chosen}: both routes agree."),
            _ => format!("The folder has matching records of both routes for {chosen}."),
        };
        let advice = if trusted > 0 { "; --fresh trusts nothing" } else { "" };
        let computed = human::plural(self.computed(), "unit");
        let effort = format!("Computed {computed}, and took {trusted} on trust{advice}.");
        let has_verdict = self.is_clean() && !self.found.units.is_empty();
        has_verdict.then_some(verdict).into_iter().chain([effort]).collect()
    }

    fn audit_lines(&self) -> Vec<String> {
        let seed = self.seed.map_or(String::new(), |seed| format!(", picked by --seed {seed}"));
        let verdict = match self.found.findings.len() {
            0 => "none differs from the record".into(),
            1 => "1 is wrong".into(),
            wrong => format!("{wrong} are wrong"),
        };
        let computed = human::plural(self.computed(), "unit");
        let is_whole = *self.shards == Shard::WHOLE.into();
        let of_shard = if is_whole { "".into() } else { format!(" of shard {}", self.shards) };
        let of_host = self.host.map_or(String::new(), |host| format!(" from host {host}"));
        let proof = self.wrong_share_bound().map(|share| {
            let percent = percent_rounded_up(share);
            let units = format!("the units{of_shard}{of_host}");
            format!("So with 95% confidence, under {percent}% of {units} are wrong.")
        });
        [format!("Computed {computed} afresh{seed}: {verdict}.")].into_iter().chain(proof).collect()
    }

    /// A total that fails its checks is the command's error instead.
    fn total_line(&self) -> Option<String> {
        use CheckpointError::{Disputed, Incomplete};
        Some(match &self.found.count {
            Ok(Count { solutions, check, .. }) if self.is_clean() => {
                let also =
                    if *check == Check::Matches { " and matches the published count" } else { "" };
                format!("The total, {solutions}, passes its checks{also}.")
            }
            Err(Error::Checkpoint(Incomplete(units))) => {
                let units = human::plural(*units, "unit");
                format!("The count is incomplete: it lacks {units}, so there is no total to check.")
            }
            Err(Error::Checkpoint(Disputed(units))) => {
                let units = human::plural(units.len(), "unit");
                format!("There is no total to check: {units} disputed.")
            }
            _ => return None,
        })
    }

    pub fn json(&self) -> Value {
        let finding = |dispute: &Dispute| {
            let recorded = dispute.claims.iter().map(|claim| {
                json!({
                    "value": claim.tally.value.to_string(),
                    "census": claim.tally.census.to_string(),
                    "host": claim.host,
                    "file": claim.path.to_string_lossy(),
                })
            });
            json!({
                "unit": dispute.unit,
                "value": dispute.winner.map(|tally| tally.value.to_string()),
                "census": dispute.winner.map(|tally| tally.census.to_string()),
                "recorded": recorded.collect::<Value>(),
            })
        };
        let finished = self.found.stopped.is_none();
        let total = self.found.count.as_ref();
        json!({
            "fresh": self.fresh,
            "seed": self.seed,
            "units": self.found.units,
            "units_checked": finished.then(|| self.computed()),
            "units_trusted": self.found.trusted,
            "units_missing": self.missing(),
            "findings": self.found.findings.iter().map(finding).collect::<Value>(),
            "wrong_share_bound": self.wrong_share_bound(),
            "solutions": total.ok().filter(|_| self.is_clean()).map(|count| count.solutions.to_string()),
            "total_error": total.err().map(Error::to_string),
        })
    }
}

/// To two digits, and never below the truth.
fn percent_rounded_up(share: f64) -> f64 {
    let scale = 10f64.powf(1.0 - (100.0 * share).log10().floor());
    (100.0 * share * scale).ceil() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_rounded_up_to_two_digits() {
        let bound = |units: f64| percent_rounded_up(1.0 - DOUBT.powf(1.0 / units)).to_string();
        assert_eq!([20.0, 298.0, 299.0, 10_000.0].map(bound), ["14", "1.1", "1", "0.03"]);
    }
}
