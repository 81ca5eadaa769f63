//! Lists of findings, with look-alikes folded under the first of them.

use laneproof_harness::{Finding, group_leaders};

/// The items in groups, each in the order of the list. Items on different shelves are kept apart.
pub(crate) fn grouped<'a, T, Shelf: PartialEq>(
    items: &'a [T],
    shelved: impl Fn(&'a T) -> (&'a Finding, Shelf),
) -> Vec<Vec<&'a T>> {
    let mut groups = vec![Vec::new(); items.len()];
    for (item, leader) in items.iter().zip(group_leaders(items.iter().map(shelved))) {
        groups[leader].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
