//! Published counts. They check a result and never supply one.
//!
//! The figures are from the OEIS (<https://oeis.org>, CC BY-SA 4.0), with two exceptions. Q(28)
//! is from SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens, which agree. Q(29) is from
//! pnqueens alone, and has no second computation.

/// All solutions, by n from 0: OEIS A000170.
const ALL: &[u128] = &[
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
    2_564_269_152_506_723_832,
    28_898_919_943_828_158_328,
];

/// Families under rotation and reflection, by n from 1: OEIS A002562.
const UNIQUE: &[u128] = &[
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1_787,
    9_233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

/// Solutions that a half turn leaves unchanged, by n from 1: OEIS A032522.
const HALF_TURN: &[u128] = &[
    1,
    0,
    0,
    2,
    2,
    4,
    8,
    4,
    16,
    12,
    48,
    80,
    136,
    420,
    1_240,
    3_000,
    8_152,
    18_104,
    44_184,
    144_620,
    375_664,
    1_250_692,
    3_581_240,
    11_675_080,
    34_132_592,
    115_718_268,
    320_403_024,
    1_250_901_440,
    3_600_075_088,
    14_589_438_024,
    43_266_334_696,
    181_254_386_312,
];

/// Solutions that a quarter turn leaves unchanged, by n from 1: OEIS A033148.
const QUARTER_TURN: &[u128] = &[
    1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3_328, 3_264, 0, 0,
    32_896, 43_776, 0, 0, 406_784,
];

/// The largest n whose solutions have been published.
pub const LARGEST: usize = ALL.len() - 1;

/// The published number of solutions.
pub fn all(n: usize) -> Option<u128> {
    ALL.get(n).copied()
}

/// The published number of families.
pub fn unique(n: usize) -> Option<u128> {
    UNIQUE.get(n.checked_sub(1)?).copied()
}

/// The published number of solutions that a half turn leaves unchanged.
pub fn half_turn(n: usize) -> Option<u128> {
    HALF_TURN.get(n.checked_sub(1)?).copied()
}

/// The published number of solutions that a quarter turn leaves unchanged.
pub fn quarter_turn(n: usize) -> Option<u128> {
    QUARTER_TURN.get(n.checked_sub(1)?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_tables_agree_with_each_other() {
        for n in 2..=27 {
            let fixed = all(n).unwrap() + half_turn(n).unwrap() + 2 * quarter_turn(n).unwrap();
            assert_eq!(8 * unique(n).unwrap(), fixed, "n = {n}");
        }
    }
}
