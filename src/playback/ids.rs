//! Finding the first snapshot's bodies again in a later one.

use std::collections::HashMap;

/// Each body's row, by its id and by how many earlier bodies have that id. Codes that split particles repeat ids.
#[derive(Debug)]
pub struct RowsById {
    first: HashMap<u64, usize>,
    repeats: HashMap<u64, Vec<usize>>,
}

impl RowsById {
    pub fn new(ids: &[u64]) -> Self {
        let (mut first, mut repeats) = (HashMap::with_capacity(ids.len()), HashMap::<_, Vec<_>>::new());
        for (row, &id) in ids.iter().enumerate() {
            if *first.entry(id).or_insert(row) != row {
                repeats.entry(id).or_default().push(row);
            }
        }
        Self { first, repeats }
    }

    /// `None` if an id is repeated.
    pub fn unique(&self) -> Option<&HashMap<u64, usize>> {
        self.repeats.is_empty().then_some(&self.first)
    }

    /// The row of each of these, if it has one. No row is given twice.
    pub fn rows_of(&self, ids: &[u64]) -> Vec<Option<usize>> {
        let mut seen = HashMap::<u64, usize>::new();
        let mut is_taken = vec![false; self.first.len() + self.repeats.values().map(Vec::len).sum::<usize>()];
        let mut row_of = |id: u64| match *self.first.get(&id)? {
            row if !std::mem::replace(&mut is_taken[row], true) => Some(row),
            _ => self.repeats.get(&id)?.get(*seen.entry(id).and_modify(|count| *count += 1).or_default()).copied(),
        };
        ids.iter().map(|&id| row_of(id)).collect()
    }
}

#[test]
fn a_repeated_id_leaves_the_others_matched() {
    let rows = RowsById::new(&[7, 3, 7, 5]).rows_of(&[5, 7, 3, 7, 7, 3, 9]);
    assert_eq!(rows, [Some(3), Some(0), Some(1), Some(2), None, None, None]);
}
