//! Stable sorting that is compiled once.
//!
//! The standard sort is compiled anew for each closure, and its copies were a quarter of this crate's machine code.
//! These sort indices through one copy. Lists of millions, such as readings, are still sorted directly.

use core::cmp::Ordering;

use crate::prelude::*;

pub(crate) trait Order<T> {
    /// Like [`slice::sort_by`].
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Like [`slice::sort_by_cached_key`].
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        rearrange(order, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        let order = sorted_indices(keys.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        rearrange(order, &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Brings the item at `order[n]` to position `n`, one cycle of the permutation at a time.
#[inline(never)]
fn rearrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut position = start;
        loop {
            let source = core::mem::replace(&mut order[position], position);
            if source == start || source == position {
                break;
            }
            swap(position, source);
            position = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn it_sorts_as_the_standard_stable_sort_does(items: Vec<(u8, u32)>) {
            let (mut wanted, mut by_key, mut by_comparing) = (items.clone(), items.clone(), items);
            wanted.sort_by_key(|item| item.0 % 8);
            by_key.order_by_key(|item| item.0 % 8);
            by_comparing.order_by(|a, b| (a.0 % 8).cmp(&(b.0 % 8)));
            proptest::prop_assert_eq!([&by_key, &by_comparing], [&wanted; 2]);
        }
    }
}
