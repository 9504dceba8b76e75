//! patricia_tree 0.5.0, fixed in 0.5.5 at the latest: after a removal, iteration can skip entries.
//!
//! Sources: <https://github.com/sile/patricia_tree/issues/21> and
//! <https://github.com/sile/patricia_tree/pull/22>.

use std::collections::BTreeMap;

use patricia_tree::PatriciaMap;

#[derive(Debug, arbitrary::Arbitrary, proptest_derive::Arbitrary)]
pub enum Op {
    Insert(String, u8),
    Remove(String),
    Get(String),
    Update(String, u8),
    LongestPrefix(String),
    CommonPrefixes(String),
    IterPrefix(String),
    SplitByPrefix(String),
    Clear,
}

#[derive(Default)]
pub struct Maps {
    tested: PatriciaMap<u8>,
    plain: BTreeMap<String, u8>,
}

/// Returns the entries whose keys are prefixes of the text, shortest first.
fn prefixes_of<'a>(
    map: &'a BTreeMap<String, u8>,
    text: &'a str,
) -> impl Iterator<Item = (&'a [u8], &'a u8)> {
    (0..=text.len())
        .filter_map(|end| map.get_key_value(text.get(..end)?))
        .map(|(key, value)| (key.as_bytes(), value))
}

/// Returns the entries whose keys start with the prefix, in order.
fn starting_with<'a>(
    map: &'a BTreeMap<String, u8>,
    prefix: &'a str,
) -> impl Iterator<Item = (Vec<u8>, &'a u8)> {
    let entries =
        map.range(prefix.to_owned()..).take_while(move |(key, _)| key.starts_with(prefix));
    entries.map(|(key, value)| (key.clone().into_bytes(), value))
}

impl crate::Pair for Maps {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { tested, plain } = self;
        match op {
            Op::Insert(key, value) => {
                assert_eq!(tested.insert(key, *value), plain.insert(key.clone(), *value), "insert")
            }
            Op::Remove(key) => assert_eq!(tested.remove(key), plain.remove(key), "remove"),
            Op::Get(key) => assert_eq!(tested.get(key), plain.get(key), "get"),
            Op::Update(key, value) => {
                let replace = |slot: &mut u8| std::mem::replace(slot, *value);
                assert_eq!(
                    tested.get_mut(key).map(replace),
                    plain.get_mut(key).map(replace),
                    "get_mut"
                );
            }
            Op::LongestPrefix(text) => assert_eq!(
                tested.get_longest_common_prefix(text),
                prefixes_of(plain, text).last(),
                "longest prefix"
            ),
            Op::CommonPrefixes(text) => assert!(
                tested.common_prefixes(text.as_bytes()).eq(prefixes_of(plain, text)),
                "common_prefixes"
            ),
            Op::IterPrefix(prefix) => assert!(
                tested.iter_prefix(prefix.as_bytes()).eq(starting_with(plain, prefix)),
                "iter_prefix"
            ),
            Op::SplitByPrefix(prefix) => {
                assert!(
                    tested.split_by_prefix(prefix).iter().eq(starting_with(plain, prefix)),
                    "split_by_prefix"
                );
                plain.retain(|key, _| !key.starts_with(prefix));
            }
            Op::Clear => {
                tested.clear();
                plain.clear();
            }
        }
    }

    fn compare(&self) {
        assert_eq!(self.tested.len(), self.plain.len(), "len");
        assert!(self.tested.iter().eq(starting_with(&self.plain, "")), "contents");
    }
}

/// This is the example from the issue.
pub fn witness() -> Vec<Op> {
    vec![
        Op::Insert("1".into(), 0),
        Op::Insert("2".into(), 0),
        Op::Remove("2".into()),
        Op::Insert("2".into(), 0),
    ]
}
