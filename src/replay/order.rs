//! Which item of a live list stands for which recorded one, where order does not count.

use std::collections::{HashMap, VecDeque};

/// A position in the recorded list and one in the live list. An item that has no partner is alone.
pub(super) type Pair = [Option<usize>; 2];

/// Each item is given as the hashes of its values. Those that both lists have equally often tell the items
/// apart, so a fresh id or a changed price does not keep an item from its partner.
pub(super) fn pair_up(lists: [Vec<Vec<u64>>; 2]) -> Vec<Pair> {
    let mut surplus: HashMap<u64, isize> = HashMap::new();
    for (list, sign) in lists.iter().zip([1, -1]) {
        list.iter().flatten().for_each(|hash| *surplus.entry(*hash).or_default() += sign);
    }
    let mark = |item: &Vec<u64>| {
        item.iter().filter(|hash| surplus[hash] == 0).fold(0u64, |sum, hash| sum.wrapping_add(*hash))
    };
    let [recorded, live] = &lists;
    let mut by_mark: HashMap<u64, VecDeque<usize>> = HashMap::new();
    live.iter().enumerate().for_each(|(at, item)| by_mark.entry(mark(item)).or_default().push_back(at));
    let partners: Vec<_> = recorded.iter().map(|item| by_mark.get_mut(&mark(item))?.pop_front()).collect();
    let mut left: Vec<_> = by_mark.into_values().flatten().collect();
    left.sort_unstable();
    let mut left = left.into_iter();
    let mut pairs: Vec<_> = partners
        .into_iter()
        .enumerate()
        .map(|(at, partner)| [Some(at), partner.or_else(|| left.next())])
        .collect();
    pairs.extend(left.map(|at| [None, Some(at)]));
    pairs
}
