//! Boards with given queens and blocked squares, through the library's public API.

use std::collections::BTreeSet;

use queens::{Board, Check, Conflict, Counter, Error, Method, Route, Simd, Solution};

const METHODS: [Method; 2] = [Method::Checkerboard, Method::Sparse];

fn is_emulated() -> bool {
    cfg!(emulated)
}

fn count(board: &Board, method: Method) -> u128 {
    Counter::for_board(board).method(method).run().unwrap().solutions
}

/// The solutions of the empty board that suit this one.
fn naive(board: &Board, all: &[Vec<usize>]) -> BTreeSet<Vec<usize>> {
    let suits = |columns: &&Vec<usize>| {
        board.queens().all(|(row, column)| columns[row] == column)
            && board.blocked().all(|(row, column)| columns[row] != column)
    };
    all.iter().filter(suits).cloned().collect()
}

fn columns(solution: Solution) -> Vec<usize> {
    solution.columns().collect()
}

#[test]
fn on_random_boards_every_method_route_and_instruction_set_equals_a_naive_count() {
    let (mut rng, mut nonzero) = (fastrand::Rng::with_seed(14), 0);
    for n in 0..=if is_emulated() { 9 } else { 12 } {
        let all: Vec<_> = queens::solutions(n).unwrap().map(columns).collect();
        for _ in 0..12 {
            let mut board = Board::new(n).unwrap();
            for _ in 0..rng.usize(..=n * n / 4) {
                board = board.block(rng.usize(..n), rng.usize(..n)).unwrap();
            }
            for _ in 0..rng.usize(..=n.min(4)) / 2 {
                board = board.queen(rng.usize(..n), rng.usize(..n)).unwrap();
            }
            let (expected, listed) =
                (naive(&board, &all), board.solutions().map(columns).collect::<Vec<_>>());
            assert_eq!(
                (listed.len(), &BTreeSet::from_iter(listed)),
                (expected.len(), &expected),
                "\n{board}"
            );
            nonzero += usize::from(!expected.is_empty());
            let any = board.any_solution().map(columns);
            assert!(any.map_or(expected.is_empty(), |any| expected.contains(&any)), "\n{board}");
            for (method, simd) in
                METHODS.into_iter().flat_map(|it| Simd::available().map(move |simd| (it, simd)))
            {
                let workload =
                    Counter::for_board(&board).method(method).simd(simd).workload().unwrap();
                assert_eq!(
                    workload.run(1).unwrap().solutions,
                    expected.len() as u128,
                    "{method}\n{board}"
                );
                for unit in (0..workload.units()).step_by(1 + workload.units() as usize / 8) {
                    let [direct, flipped] =
                        [Route::Direct, Route::Flipped].map(|it| workload.unit(unit, it).unwrap());
                    assert_eq!(direct, flipped, "{method}\n{board}");
                }
            }
        }
    }
    assert!(nonzero > 30, "{nonzero}");
}

#[test]
fn any_solution_of_a_large_board_is_peaceful_and_always_the_same() {
    for n in (33..=queens::MAX_BOARD_N).step_by(if is_emulated() { 31 } else { 1 }) {
        let board = Board::new(n).unwrap().queen(1, n / 3).unwrap();
        let found = board.any_solution().unwrap();
        assert_eq!(
            (Solution::new(found.columns()), board.any_solution()),
            (Ok(found), Some(found))
        );
        assert_eq!((found.n(), found.columns().nth(1)), (n, Some(n / 3)));
    }
}

#[test]
fn a_search_with_restarts_still_proves_that_there_is_no_solution() {
    // A solution has as many dark queens on even rows as on odd ones, which no single line shows.
    assert_eq!(
        Board::new(14).unwrap().dark_rows([0, 2, 4, 6, 1, 3, 5]).unwrap().any_solution(),
        None
    );
}

#[test]
fn the_squares_of_a_row_and_all_dark_row_sets_add_up_to_the_whole() {
    for (n, whole) in [(8, 92), (9, 352)] {
        let board = || Board::new(n).unwrap();
        for method in METHODS {
            for row in 0..n {
                let through = |column| count(&board().queen(row, column).unwrap(), method);
                assert_eq!((0..n).map(through).sum::<u128>(), whole);
            }
            let rows = |set: usize| (0..n).filter(move |row| set >> row & 1 == 1);
            let subtotal = |set| count(&board().dark_rows(rows(set)).unwrap(), method);
            assert_eq!((0..1 << n).map(subtotal).sum::<u128>(), whole);
        }
    }
    // The queens of 1 3 0 2, and those of 0 2 4 1 3, stand on dark squares in these rows.
    assert_eq!(count(&Board::new(4).unwrap().dark_rows([1, 2]).unwrap(), Method::Sparse), 1);
    assert!(
        Board::new(5)
            .unwrap()
            .dark_rows([0, 2, 3])
            .unwrap()
            .solutions()
            .any(|it| columns(it) == [0, 2, 4, 1, 3])
    );
}

#[test]
fn larger_boards_have_their_known_counts_and_the_method_that_suits_them() {
    let board = |n, queens: &[(usize, usize)]| {
        queens
            .iter()
            .fold(Board::new(n).unwrap(), |board, &(row, column)| board.queen(row, column).unwrap())
    };
    let known = [
        (board(8, &[(3, 1), (4, 3)]), 2, Method::Sparse),
        (board(16, &[(0, 0)]), 436_228, Method::Checkerboard),
        (board(18, &[(0, 5)]), 43_698_287, Method::Checkerboard),
        (board(20, &[(0, 5), (7, 9), (12, 2)]), 7_798_099, Method::Checkerboard),
    ];
    for (board, solutions, method) in known.into_iter().take(if is_emulated() { 2 } else { 4 }) {
        let count = Counter::for_board(&board).run().unwrap();
        assert_eq!(
            (count.solutions, count.method, count.check),
            (solutions, method, Check::Unpublished)
        );
        assert_eq!(count.board, Some(board));
    }
}

#[test]
fn a_full_board_of_the_largest_size_checks_itself() {
    // For n = 6k + 4, the odd columns and then the even ones are a solution.
    let column = |row: usize| if row < 32 { 2 * row + 1 } else { 2 * (row - 32) };
    let with = |rows| {
        (0..rows).fold(Board::new(64).unwrap(), |board, row| board.queen(row, column(row)).unwrap())
    };
    let full = with(64);
    assert_eq!((count(&full, Method::Sparse), full.conflict()), (1, None));
    assert!(with(60).solutions().any(|solution| solution.columns().eq((0..64).map(column))));
    assert!(full.solutions().all(|solution| solution.images()[4].columns().next() == Some(62)));

    for (board, conflict) in [
        (with(63).queen(63, 1).unwrap(), Conflict::Attack((0, 1), (63, 1))),
        (full.clone().queen(0, 63).unwrap(), Conflict::Attack((0, 1), (0, 63))),
        (full.block(1, 3).unwrap(), Conflict::Blocked((1, 3))),
    ] {
        assert_eq!((count(&board, Method::Sparse), board.conflict()), (0, Some(conflict)));
    }
}

#[test]
fn what_does_not_go_with_a_board_is_refused_by_name() {
    let refusal = |counter: Counter| match counter.run() {
        Err(Error::Unsupported(why)) => why,
        other => panic!("{other:?}"),
    };
    let counter = |n| Counter::for_board(&Board::new(n).unwrap());
    for method in [Method::Backtrack, Method::Rows, Method::Permutation] {
        assert!(refusal(counter(8).method(method)).contains(method.name()));
    }
    assert!(refusal(counter(33).method(Method::Checkerboard)).contains("over 32 rows"));
    assert!(refusal(counter(8).unique(true)).contains("unique"));
    assert!(Board::new(65).is_err() && Board::new(8).unwrap().queen(8, 0).is_err());
    assert!(Board::new(0).unwrap().dark_rows([0]).is_err());
}

#[test]
fn edited_texts_read_as_boards_that_print_and_read_back_or_as_errors() {
    let samples = [
        ".Q.\n*..\n...",
        "letting n = 4\nletting blocks = [[1,2],[4,4]]\ninit=[[0,0]] diags = [[3,1]]",
    ];
    let (mut rng, mut read) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..5000 {
        let mut text: Vec<char> = rng.choice(samples).unwrap().chars().collect();
        let at = rng.usize(..text.len());
        text.splice(
            at..at + rng.usize(..2),
            rng.choice("0369[],=.*Q!/ \n\r-é".chars().collect::<Vec<_>>()),
        );
        let text = String::from_iter(text);
        for board in [text.parse(), Board::from_csplib(&text, None)].into_iter().flatten() {
            assert!(board.n() == 0 || board.to_string().parse() == Ok(board), "{text}");
            read += 1;
        }
    }
    assert!((500..4500).contains(&read), "{read}");
}
