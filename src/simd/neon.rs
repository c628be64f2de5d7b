//! NEON, for which the 128-bit defaults are the best there is.

impl super::Vectors for fearless_simd::aarch64::Neon {}
