//! Who computed a record.

use serde::{Deserialize, Serialize};
use sysinfo::System;

use super::login::{is_login, machine_in};
use crate::{Simd, cpu_model};

/// Where and by what some records were computed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The [version](crate::VERSION) of queens.
    pub program: String,
    /// The machine's name, or the label that it was given.
    pub host: String,
    /// Its CPU model, if that could be read.
    pub cpu: Option<String>,
    /// The name of the instruction set.
    pub simd: String,
}

impl Origin {
    /// This process, when it runs on `simd`.
    pub fn here(simd: Simd) -> Self {
        Self {
            program: crate::VERSION.into(),
            host: System::host_name().unwrap_or_else(|| Self::unknown().host),
            cpu: cpu_model(),
            simd: simd.to_string(),
        }
    }

    /// Up to 0.1.1, `queens spread` wrote its whole line for a machine as the host.
    pub(super) fn without_login(self) -> Self {
        let is_old = matches!(self.program.split('+').next(), Some("0.1.0" | "0.1.1"));
        let is_line = is_old && is_login(&self.host);
        if is_line { Self { host: machine_in(&self.host), ..self } } else { self }
    }

    /// Host names do not depend on letter case.
    pub(crate) fn is_on(&self, host: &str) -> bool {
        self.host.eq_ignore_ascii_case(host)
    }

    /// For records whose header is lost.
    pub(crate) fn unknown() -> Self {
        let unknown = || "unknown".to_owned();
        Self { program: unknown(), host: unknown(), cpu: None, simd: unknown() }
    }
}
