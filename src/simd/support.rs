//! Whether an x86 CPU has an instruction set. This is the crate's only `unsafe`.

use fearless_simd::x86::Avx512;

use super::Simd;

/// Each feature's name, and whether this CPU has it.
macro_rules! detected {
    ($($name:tt)*) => { vec![$(($name, std::arch::is_x86_feature_detected!($name))),*] };
}

/// The features that the compiler may use in the kernels for an instruction set.
///
/// For AVX-512, `fearless_simd` enables all that an Ice Lake has. Left out here are those for which a compiler
/// emits no instruction unless it is told to by an intrinsic, which neither that crate nor we call: `rdrand`,
/// `rdseed`, `aes`, `vaes`, `pclmulqdq`, `vpclmulqdq`, `sha`, `adx`, and the `xsave` family beyond what the
/// system needs for the registers.
fn features(simd: Simd) -> Vec<(&'static str, bool)> {
    let avx2 = detected!("avx2" "bmi1" "bmi2" "cmpxchg16b" "f16c" "fma" "fxsr" "lzcnt" "movbe" "popcnt" "xsave");
    let further = detected!(
        "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512ifma" "avx512vbmi" "avx512vbmi2"
        "avx512vnni" "avx512bitalg" "avx512vpopcntdq" "gfni"
    );
    match simd {
        Simd::Avx512 => [further, avx2].concat(),
        Simd::Avx2 => avx2,
        Simd::Neon | Simd::Scalar => Vec::new(),
    }
}

/// Those of them that this CPU lacks.
pub fn missing(simd: Simd) -> Vec<&'static str> {
    missing_if(simd, |_, is_there| is_there)
}

/// `has` is shown each feature's name, and whether this CPU has it.
fn missing_if(simd: Simd, has: impl Fn(&str, bool) -> bool) -> Vec<&'static str> {
    let missing = features(simd).into_iter().filter(|&(name, is_there)| !has(name, is_there));
    missing.map(|(name, _)| name).collect()
}

/// The crate's own test also asks for RDSEED and the like, which Linux or a hypervisor may hide. We would
/// then fall back to AVX2, at little over half the speed.
#[expect(unsafe_code, reason = "the crate has no safe way to this token without those features")]
pub fn avx512() -> Option<Avx512> {
    // SAFETY: The CPU has every feature whose instructions can be in our kernels. See `features`.
    missing(Simd::Avx512).is_empty().then(|| unsafe { Avx512::assume_supported() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HASWELL: &str = "avx2 bmi1 bmi2 cmpxchg16b f16c fma fxsr lzcnt movbe popcnt xsave";
    const SKYLAKE: &str = "avx512f avx512bw avx512cd avx512dq avx512vl";
    const ICE_LAKE: &str =
        "avx512ifma avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq gfni";

    fn missing_on(simd: Simd, lists: &[&str]) -> String {
        missing_if(simd, |name, _| lists.iter().flat_map(|it| it.split(' ')).any(|it| it == name))
            .join(" ")
    }

    #[test]
    fn only_the_features_that_a_kernel_can_use_decide() {
        // This one hides RDSEED, RDRAND, AES, SHA and XSAVES.
        assert_eq!(missing_on(Simd::Avx512, &[HASWELL, SKYLAKE, ICE_LAKE]), "");
        assert_eq!(missing_on(Simd::Avx512, &[HASWELL, SKYLAKE]), ICE_LAKE);
        let without_bmi2 = HASWELL.replace("bmi2", "");
        assert_eq!(missing_on(Simd::Avx512, &[&without_bmi2, SKYLAKE, ICE_LAKE]), "bmi2");
        assert_eq!(missing_on(Simd::Avx2, &[HASWELL]), "");
        assert_eq!(missing_on(Simd::Avx2, &[]), HASWELL);
    }
}
