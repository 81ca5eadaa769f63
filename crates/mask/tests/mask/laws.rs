//! The algebra's laws, under quickcheck.

use laneproof_mask::{Mask, MaskError};
use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};

/// The raw material of masks of any shape. It shrinks towards poison.
#[derive(Clone, Debug)]
struct Picks(Vec<Option<u8>>);

impl Arbitrary for Picks {
    fn arbitrary(g: &mut Gen) -> Self {
        let pick = |g: &mut Gen| (u8::arbitrary(g) % 5 != 1).then(|| u8::arbitrary(g));
        Self((0..12).map(|_| pick(g)).collect())
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        Box::new(self.0.shrink().map(Self))
    }
}

impl Picks {
    fn mask(&self, n: usize, lanes: usize) -> Mask {
        Mask::from_fn(n, lanes, |lane| Some(usize::from((*self.0.get(lane)?)?) % (2 * n))).unwrap()
    }
}

fn length(raw: u8) -> usize {
    usize::from(raw) % 12 + 1
}

/// The shuffle of two operands whose lanes are all different.
fn tags(mask: &Mask) -> Vec<Option<usize>> {
    let all: Vec<_> = (100..100 + 2 * mask.source_lanes()).collect();
    let (first, second) = all.split_at(mask.source_lanes());
    mask.apply(first, second).unwrap()
}

fn refines(after: &Mask, before: &Mask) -> bool {
    (after.source_lanes(), after.lanes()) == (before.source_lanes(), before.lanes())
        && before.defined().all(|(lane, index)| after.picks()[lane].index() == Some(index))
}

fn check(law: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(100, 1)).tests(3000).quickcheck(law);
}

#[test]
fn commuting_swaps_the_operands_and_undoes_itself() {
    fn law(picks: Picks, n: u8, lanes: u8) -> bool {
        let (n, mask) = (length(n), picks.mask(length(n), length(lanes)));
        let (a, b): (Vec<_>, Vec<_>) = ((0..n).collect(), (50..50 + n).collect());
        mask.commuted().apply(&b, &a) == mask.apply(&a, &b)
            && mask.commuted().commuted() == mask
            && mask.on_first_operand().apply(&a, &b) == mask.apply(&a, &a)
    }
    check(law as fn(_, _, _) -> _);
}

#[test]
fn composing_is_applying_in_turn() {
    fn law(outer: Picks, first: Picks, second: Picks, (n, middle, lanes): (u8, u8, u8)) -> bool {
        let outer = outer.mask(length(middle), length(lanes));
        let [first, second] = [first, second].map(|picks| picks.mask(length(n), length(middle)));
        let in_turn = outer.apply(&tags(&first), &tags(&second)).unwrap();
        let composed = outer.compose(&first, &second).unwrap();
        in_turn.into_iter().map(Option::flatten).eq(tags(&composed))
    }
    check(law as fn(_, _, _, _) -> _);
}

#[test]
fn composing_is_associative_and_has_identities() {
    fn law(picks: (Picks, Picks, Picks, Picks, Picks), n: u8) -> Result<bool, MaskError> {
        let n = length(n);
        let [f, g, h, x, y] = <[_; 5]>::from(picks).map(|picks| picks.mask(n, n));
        let identity = Mask::identity(n)?;
        Ok(f.compose(&g, &h)?.compose(&x, &y)?
            == f.compose(&g.compose(&x, &y)?, &h.compose(&x, &y)?)?
            && identity.compose(&f, &g)? == f
            && f.compose(&identity, &identity.commuted())? == f)
    }
    check(law as fn(_, _) -> _);
}

#[test]
fn widening_undoes_narrowing_which_respects_commuting_and_composing() {
    fn law(f: Picks, g: Picks, n: u8, factor: u8) -> Result<bool, MaskError> {
        let (n, factor) = (length(n), length(factor));
        let (f, g) = (f.mask(n, n), g.mask(n, n));
        let (narrow_f, narrow_g) = (f.narrowed(factor)?, g.narrowed(factor)?);
        Ok(narrow_f.widened(factor).as_ref() == Some(&f)
            && narrow_f.commuted() == f.commuted().narrowed(factor)?
            && narrow_f.compose(&narrow_g, &narrow_f)? == f.compose(&g, &f)?.narrowed(factor)?)
    }
    check(law as fn(_, _, _, _) -> _);
}

#[test]
fn a_widened_mask_narrows_to_a_refinement() {
    fn law(picks: Picks, n: u8, lanes: u8) -> bool {
        let mask = picks.mask(length(n % 4), length(lanes % 4));
        mask.widened(2).is_none_or(|wide| refines(&wide.narrowed(2).unwrap(), &mask))
    }
    check(law as fn(_, _, _) -> _);
    assert_eq!(crate::mask(4, "u,3,u,u").widened(2), Some(crate::mask(2, "1,u")));
    assert_eq!(crate::mask(4, "3,u,u,u").widened(2), None);
}

#[test]
fn what_a_query_answers_rebuilds_the_mask() {
    fn law(picks: Picks, n: u8, lanes: u8) -> bool {
        let (n, lanes) = (length(n % 4), length(lanes % 4));
        let mask = picks.mask(n, lanes);
        let part = |start| laneproof_mask::Subvector { start, lanes };
        let rebuilt = [
            mask.as_splice().map(|start| Mask::splice(n, start)),
            mask.as_extract_subvector().map(|start| Mask::extract_subvector(n, part(start))),
            mask.as_replication().map(|factor| Mask::replication(n, factor)),
            mask.as_interleave(2).map(|starts| Mask::interleave(n, &starts, lanes / 2)),
            mask.as_bit_rotate(n).map(|rotate| Mask::bit_rotate(n, rotate)),
        ];
        let mut rebuilt = rebuilt.into_iter().flatten().map(Result::unwrap);
        rebuilt.all(|whole| refines(&whole, &mask) || refines(&whole.commuted(), &mask))
    }
    check(law as fn(_, _, _) -> _);
}

#[test]
fn printed_masks_read_back() {
    fn law(picks: Picks, n: u8, lanes: u8) -> bool {
        let mask = picks.mask(length(n), length(lanes));
        Mask::parse(&mask.to_string(), Some(length(n))) == Ok(mask)
    }
    check(law as fn(_, _, _) -> _);
}

#[test]
fn operands_of_the_wrong_length_are_errors() {
    let swap = crate::mask(2, "1,0");
    let wrong = MaskError::OperandLength { expected: 2, found: 3 };
    assert_eq!(swap.apply(b"abc", b"ab"), Err(wrong.clone()));
    assert_eq!(swap.apply(b"ab", b"abc"), Err(wrong.clone()));
    assert_eq!(swap.compose(&swap, &crate::mask(3, "1,0")), Err(wrong));
}
