//! Instruction sets: which ones this CPU has, and the vector operations that the kernels share.
//! Start at `vectors.rs`.

#[cfg(feature = "checkpoint")]
pub mod cpu;
#[cfg(target_arch = "x86_64")]
mod support;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::str::FromStr;

use crate::error::{Error, UnknownName};
pub(crate) use vectors::{Cache, NO_BYTE, Vectors, load, store};

/// An instruction set that the kernels can run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.name())]
#[non_exhaustive]
pub enum Simd {
    /// AVX-512 with vector popcount: Ice Lake, Zen 4 and later. It needs AVX-512 F, BW, CD, DQ, VL, IFMA,
    /// VBMI, VBMI2, VNNI, BITALG and VPOPCNTDQ, with GFNI and all that AVX2 needs.
    Avx512,
    /// AVX2 with BMI2: Haswell, Zen and later.
    Avx2,
    /// The vector instructions of 64-bit Arm.
    Neon,
    /// Plain code that runs on every CPU.
    Scalar,
}

impl Simd {
    /// Every instruction set, fastest first.
    pub const ALL: &[Self] = &[Self::Avx512, Self::Avx2, Self::Neon, Self::Scalar];

    /// The instruction sets that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&simd| Backend::new(simd).is_some())
    }

    /// The fastest instruction set that this CPU has.
    pub fn best() -> Self {
        Backend::best().simd()
    }

    /// For a message: the features that this CPU lacks for it, unless it is for other CPUs.
    pub(crate) fn missing_features(self) -> String {
        #[cfg(target_arch = "x86_64")]
        if let names @ [_, ..] = &support::missing(self)[..] {
            return format!(". These features are missing: {}", names.join(", "));
        }
        String::new()
    }

    /// The name that the command line and its output use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Scalar => "scalar",
        }
    }
}

impl FromStr for Simd {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        UnknownName::look_up(text, Self::ALL, Self::name)
    }
}

/// An instruction set, with the proof that this CPU has it.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    /// See [`Simd::Avx512`].
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    /// See [`Simd::Avx2`].
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    /// See [`Simd::Neon`].
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    /// See [`Simd::Scalar`].
    Scalar,
}

impl Backend {
    fn new(simd: Simd) -> Option<Self> {
        use fearless_simd::Level;
        match simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => support::avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => Level::new().as_neon().map(Self::Neon),
            Simd::Scalar => Some(Self::Scalar),
            _ => None,
        }
    }

    /// The back end of every instruction set that this CPU has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Simd::ALL.iter().filter_map(|&simd| Self::new(simd))
    }

    /// The back end of [`Simd::best`].
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Scalar)
    }

    /// The instruction set that this stands for.
    pub fn simd(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Simd::Neon,
            Self::Scalar => Simd::Scalar,
        }
    }
}

impl TryFrom<Simd> for Backend {
    type Error = Error;

    fn try_from(simd: Simd) -> Result<Self, Error> {
        Self::new(simd).ok_or(Error::SimdUnavailable(simd))
    }
}

/// Evaluates an expression with `$vectors` bound to the [`Vectors`] of a [`Backend`].
macro_rules! with_vectors {
    ($backend:expr, $vectors:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx512($vectors) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2($vectors) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Backend::Neon($vectors) => $body,
            $crate::simd::Backend::Scalar => {
                let $vectors = fearless_simd::Fallback::new();
                $body
            }
        }
    };
}
pub(crate) use with_vectors;

/// Compiles a block, and all that is inlined into it, for the instruction set of `$vectors`.
///
/// Whatever the block calls must be `#[inline(always)]`. Otherwise each vector operation stays a
/// function call, and the kernel runs ten times slower.
macro_rules! vectorized {
    ($vectors:expr, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $vectors,
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use vectorized;

#[cfg(test)]
mod tests {
    use super::*;

    /// Tests run on what the CPU has, so an emulator that hid its vectors would pass them in vain.
    #[test]
    fn the_best_instruction_set_is_found() {
        let available: Vec<Simd> = Simd::available().collect();
        assert_eq!((available[0], available.last()), (Simd::best(), Some(&Simd::Scalar)));
        let expected = std::env::var("QUEENS_EXPECT_SIMD");
        assert_eq!(Simd::best().name(), expected.as_deref().unwrap_or(best_by_features()));
    }

    fn best_by_features() -> &'static str {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if is_x86_feature_detected!("avx512bitalg") && is_x86_feature_detected!("avx512vbmi2") {
            return "avx512";
        } else if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            return "avx2";
        }
        if cfg!(target_arch = "aarch64") { "neon" } else { "scalar" }
    }
}
