//! Finds the few items of a list that a failure needs.

/// A part of `items`, in their order, for which `still_fails` holds and from which no single item can
/// go. It must hold for all of them.
pub(super) fn minimise<T: Clone, E>(
    mut items: Vec<T>,
    mut still_fails: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    let mut length = items.len();
    loop {
        length = length.min(items.len()).div_ceil(2);
        // From the end, so that a use goes before what it uses.
        let mut end = items.len();
        while end > 0 {
            let start = end.saturating_sub(length);
            let rest = [&items[..start], &items[end..]].concat();
            if still_fails(&rest)? {
                items = rest;
            }
            end = start;
        }
        if length <= 1 {
            return Ok(items);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_items_of_a_thousand_are_found_in_a_few_dozen_tries() {
        let mut tries = 0;
        let needs_both = |kept: &[u32]| {
            tries += 1;
            Ok::<_, ()>(kept.contains(&17) && kept.contains(&900))
        };
        assert_eq!(minimise((0..1000).collect(), needs_both), Ok(vec![17, 900]));
        assert!(tries < 60, "{tries}");
        assert_eq!(minimise(vec![1], |_| Ok::<_, ()>(true)), Ok(vec![]));
    }
}
