//! A caller's ids as node numbers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub(crate) struct Ids<'a> {
    index: HashMap<&'a str, usize>,
    /// Each position whose id was used before, with the position of its first use.
    pub repeats: Vec<(usize, usize)>,
}

impl<'a> Ids<'a> {
    pub fn new(ids: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let mut index = HashMap::with_capacity(ids.len());
        let mut repeats = Vec::new();
        for (position, id) in ids.enumerate() {
            match index.entry(id) {
                Entry::Occupied(first) => repeats.push((position, *first.get())),
                Entry::Vacant(free) => drop(free.insert(position)),
            }
        }
        Self { index, repeats }
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.index.get(id).copied()
    }
}
