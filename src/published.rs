//! Published counts. They check a result and never supply one.
//!
//! The figures are from the OEIS (<https://oeis.org>, CC BY-SA 4.0), with two exceptions. Q(28)
//! is from SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens, which agree. Q(29) is from
//! pnqueens alone, and has no second computation.

/// For each n: all solutions (A000170), their families under rotation and reflection (A002562), and those that a half
/// turn (A032522) and a quarter turn (A033148) leave unchanged.
const TABLE: &str = "\
 0                    1                 -            -      -
 1                    1                 1            1      1
 2                    0                 0            0      0
 3                    0                 0            0      0
 4                    2                 1            2      2
 5                   10                 2            2      2
 6                    4                 1            4      0
 7                   40                 6            8      0
 8                   92                12            4      0
 9                  352                46           16      0
10                  724                92           12      0
11                 2680               341           48      0
12                14200              1787           80      8
13                73712              9233          136      8
14               365596             45752          420      0
15              2279184            285053         1240      0
16             14772512           1846955         3000     64
17             95815104          11977939         8152    128
18            666090624          83263591        18104      0
19           4968057848         621012754        44184      0
20          39029188884        4878666808       144620    480
21         314666222712       39333324973       375664    704
22        2691008701644      336376244042      1250692      0
23       24233937684440     3029242658210      3581240      0
24      227514171973736    28439272956934     11675080   3328
25     2207893435808352   275986683743434     34132592   3264
26    22317699616364044  2789712466510289    115718268      0
27   234907967154122528 29363495934315694    320403024      0
28  2564269152506723832                 -   1250901440  32896
29 28898919943828158328                 -   3600075088  43776
30                    -                 -  14589438024      0
31                    -                 -  43266334696      0
32                    -                 - 181254386312 406784";

/// The largest n whose solutions have been published.
pub const LARGEST: usize = 29;

fn figure(n: usize, column: usize) -> Option<u128> {
    TABLE.lines().nth(n)?.split_whitespace().nth(column)?.parse().ok()
}

pub fn all(n: usize) -> Option<u128> {
    figure(n, 1)
}

pub fn unique(n: usize) -> Option<u128> {
    figure(n, 2)
}

/// For the half turn and the quarter turn.
pub fn turns(n: usize) -> Option<[u128; 2]> {
    Some([figure(n, 3)?, figure(n, 4)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_columns_agree_with_each_other() {
        for n in 2..=27 {
            let [half, quarter] = turns(n).unwrap();
            assert_eq!(8 * unique(n).unwrap(), all(n).unwrap() + half + 2 * quarter, "n = {n}");
        }
        assert!((0..=32).all(|n| figure(n, 0) == Some(n as u128)));
        assert!((0..=32).all(|n| all(n).is_some() == (n <= LARGEST)));
    }
}
