//! The secrets met so far, and the search for their echoes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{Bound, Range};
use std::rc::Rc;

use crate::json;
use crate::text::words::split_key;

/// A secret with fewer characters matches whole values only: `123` is in too many innocent texts.
pub(super) const SHORT: usize = 6;
const PREFIX: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Vault {
    names: HashMap<Rc<str>, Rc<str>>,
    /// Each name in use, with the last number that was put after it to make another.
    taken: HashMap<Rc<str>, usize>,
    /// Each spelling of each long secret, with its name. Secrets arrive one by one during a replay, which rules
    /// out an automaton.
    spellings: BTreeMap<Vec<u8>, Rc<str>>,
    prefixes: HashSet<[u8; PREFIX]>,
    /// One bit for each pair of first bytes, so that most positions cost no hashing.
    openings: Vec<u64>,
}

impl Vault {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(crate) fn name_of(&self, value: &str) -> Option<&Rc<str>> {
        self.names.get(value)
    }

    pub fn secrets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.iter().map(|(value, name)| (&**name, &**value))
    }

    pub(crate) fn reserve(&mut self, name: &str) {
        self.taken.entry(name.into()).or_insert(1);
    }

    /// The name of `value`. A new one is named after the `key` that it was found under.
    pub fn add(&mut self, key: &str, value: &str) -> Rc<str> {
        if let Some(name) = self.names.get(value) {
            return name.clone();
        }
        let words = split_key(&crate::text::shorten(key, 48)).join("_").to_ascii_uppercase();
        let base = if words.is_empty() { "SECRET" } else { &words };
        let mut name = base.to_owned();
        while self.taken.contains_key(&*name) {
            let number = self.taken.entry(base.into()).or_default();
            *number += 1;
            name = format!("{base}_{number}");
        }
        self.add_named(&name, value)
    }

    pub(crate) fn add_named(&mut self, name: &str, value: &str) -> Rc<str> {
        self.reserve(name);
        let name: Rc<str> = name.into();
        self.names.insert(value.into(), name.clone());
        for spelling in spellings(value).filter(|spelling| spelling.chars().nth(SHORT - 1).is_some()) {
            let bytes = spelling.into_bytes();
            let (word, bit) = opening(&bytes);
            self.openings.resize(1024, 0);
            self.openings[word] |= bit;
            self.prefixes.extend(bytes.first_chunk::<PREFIX>());
            self.spellings.entry(bytes).or_insert_with(|| name.clone());
        }
        name
    }

    /// Where long secrets occur in `text`, the longest at each place.
    pub(crate) fn echoes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, Rc<str>)> + 'a {
        let bytes = if self.spellings.is_empty() { &[] } else { text.as_bytes() };
        bytes.windows(PREFIX).enumerate().filter_map(move |(start, window)| {
            let (word, bit) = opening(window);
            if self.openings[word] & bit == 0 || !self.prefixes.contains(window) {
                return None;
            }
            let (length, name) = self.longest_at(&bytes[start..])?;
            let range = start..start + length;
            // A six-digit code is not in every timestamp or id that has those digits.
            let in_longer_number = bytes[range.clone()].iter().all(u8::is_ascii_digit)
                && [start.wrapping_sub(1), range.end]
                    .iter()
                    .any(|at| bytes.get(*at).is_some_and(u8::is_ascii_digit));
            (!in_longer_number).then(|| (range, name.clone()))
        })
    }

    /// Where a secret begins that the end of `text` cuts short.
    pub(crate) fn cut_echo(&self, text: &str) -> Option<(usize, Rc<str>)> {
        let bytes = text.as_bytes();
        bytes.windows(PREFIX).enumerate().skip(bytes.len().saturating_sub(8192)).find_map(
            |(start, window)| {
                self.prefixes.get(window)?;
                let tail = &bytes[start..];
                let (spelling, name) =
                    self.spellings.range::<[u8], _>((Bound::Included(tail), Bound::Unbounded)).next()?;
                spelling.starts_with(tail).then(|| (start, name.clone()))
            },
        )
    }

    fn longest_at(&self, mut rest: &[u8]) -> Option<(usize, &Rc<str>)> {
        loop {
            let (spelling, name) =
                self.spellings.range::<[u8], _>((Bound::Unbounded, Bound::Included(rest))).next_back()?;
            let shared = spelling.iter().zip(rest).take_while(|(a, b)| a == b).count();
            if shared == spelling.len() {
                return Some((shared, name));
            }
            rest = &rest[..shared];
        }
    }
}

fn opening(bytes: &[u8]) -> (usize, u64) {
    let pair = usize::from(bytes[0]) << 8 | usize::from(bytes[1]);
    (pair / 64, 1 << (pair % 64))
}

/// The ways in which a page may write a value back. Escapes are undone in the text instead, but JSON can be cut
/// in the middle of one.
fn spellings(value: &str) -> impl Iterator<Item = String> {
    let mut all = vec![value.to_owned()];
    if value.contains(|letter: char| !letter.is_ascii_alphanumeric()) {
        let quoted = json::quote(value);
        all.extend([
            value.trim().to_owned(),
            value.replace(' ', "+"),
            quoted[1..quoted.len() - 1].to_owned(),
        ]);
    }
    let digits = value.replace([' ', '-'], "");
    if digits.len() >= SHORT && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        if digits.len() == 16 {
            let groups = [0, 4, 8, 12].map(|start| &digits[start..start + 4]);
            all.extend([groups.join(" "), groups.join("-")]);
        }
        all.push(digits);
    }
    all.into_iter()
}
