//! The secrets met so far, and the search for their echoes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{Bound, Range};
use std::rc::Rc;

use super::lexicon::VAGUE_NAMES;
use super::names::{Sense, words};
use super::shapes::is_weak;
use crate::json;
use crate::text::words::among;

const PREFIX: usize = 4;
/// This many bytes from the start of a secret are an echo, whatever follows. So no search reads further than
/// this without moving on, and its time is linear however a secret repeats itself.
const TELLING_START: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Vault {
    names: HashMap<Rc<str>, Rc<str>>,
    /// Each name in use, with the last number that was put after it to make another.
    taken: HashMap<Rc<str>, usize>,
    /// The secrets that innocent data could equal, each with whether some was seen to. They have no echoes.
    weak: HashMap<Rc<str>, bool>,
    users: HashSet<String>,
    /// Each spelling of the others, with its name. Secrets arrive one by one during a replay, which rules out
    /// an automaton.
    spellings: BTreeMap<Vec<u8>, Rc<str>>,
    prefixes: HashSet<[u8; PREFIX]>,
    /// One bit for each pair of first bytes, so that most positions cost no hashing.
    openings: Vec<u64>,
}

impl Vault {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn has_weak(&self) -> bool {
        !self.weak.is_empty()
    }

    pub fn is_weak(&self, value: &str) -> bool {
        self.has_weak() && self.weak.contains_key(value)
    }

    pub fn name_of(&self, value: &str) -> Option<&Rc<str>> {
        self.names.get(value)
    }

    /// Whether a secret was found under a key like this one.
    pub fn has_name(&self, key: &str) -> bool {
        key.len() <= 48 && self.taken.contains_key(&*base_name(key))
    }

    /// The name of `value` as such a secret. A key that anything may have, such as `year`, does not count.
    pub fn named_after(&self, value: &str, key: &str) -> Option<&Rc<str>> {
        let unnumbered = |name: &str| name.trim_end_matches(|it: char| !it.is_ascii_uppercase()).to_owned();
        let is_vague = || among(&key.to_ascii_lowercase(), VAGUE_NAMES);
        self.name_of(value).filter(|name| unnumbered(name) == unnumbered(&base_name(key)) && !is_vague())
    }

    /// The name of a secret that no innocent value is known to equal.
    pub fn unshared(&self, value: &str) -> Option<&Rc<str>> {
        self.name_of(value).filter(|_| self.weak.get(value) != Some(&true))
    }

    /// Notes that an innocent value is the same as a weak secret.
    pub fn share(&mut self, value: &str) {
        self.weak.get_mut(value).into_iter().for_each(|is_shared| *is_shared = true);
    }

    /// Notes a user's name, which makes a password that is the same a weak one.
    pub fn add_user(&mut self, user: &str) {
        self.users.insert(user.to_owned());
        if self.spellings.remove(user.as_bytes()).is_some() {
            self.weak.insert(user.into(), true);
        }
    }

    pub fn secrets(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.iter().map(|(value, name)| (&**name, &**value))
    }

    pub fn reserve(&mut self, name: &str) {
        self.taken.entry(name.into()).or_insert(1);
    }

    /// The name of `value`. A new one is named after the `key` that it was found under.
    pub fn add(&mut self, key: &str, value: &str) -> Rc<str> {
        if let Some(name) = self.names.get(value) {
            return name.clone();
        }
        let base = base_name(key);
        let mut name = base.clone();
        while self.taken.contains_key(&*name) {
            let number = self.taken.entry(base.as_str().into()).or_default();
            *number += 1;
            name = format!("{base}_{number}");
        }
        self.add_named(&name, value)
    }

    pub fn add_named(&mut self, name: &str, value: &str) -> Rc<str> {
        self.reserve(name);
        let name: Rc<str> = name.into();
        self.names.insert(value.into(), name.clone());
        if is_weak(value) || self.users.contains(value) {
            self.weak.entry(value.into()).or_insert(self.users.contains(value));
            return name;
        }
        for spelling in spellings(value).filter(|spelling| !is_weak(spelling)) {
            let bytes = spelling.into_bytes();
            let (word, bit) = opening(&bytes);
            self.openings.resize(1024, 0);
            self.openings[word] |= bit;
            self.prefixes.extend(bytes.first_chunk::<PREFIX>());
            self.spellings.entry(bytes).or_insert_with(|| name.clone());
        }
        name
    }

    /// Where the secrets that are not weak occur in `text`, the longest at each place.
    pub fn echoes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, Rc<str>)> + 'a {
        let (bytes, mut resume) = (if self.spellings.is_empty() { &[] } else { text.as_bytes() }, 0);
        bytes.windows(PREFIX).enumerate().filter_map(move |(start, window)| {
            let (word, bit) = opening(window);
            if self.openings[word] & bit == 0 || start < resume || !self.prefixes.contains(window) {
                return None;
            }
            let (length, name) = self.longest_at(&bytes[start..])?;
            let range = start..(start..=start + length).rfind(|end| text.is_char_boundary(*end))?;
            // A six-digit code is not in every timestamp or id that has those digits.
            let in_longer_number = length < TELLING_START
                && bytes[range.clone()].iter().all(u8::is_ascii_digit)
                && [start.wrapping_sub(1), range.end]
                    .iter()
                    .any(|at| bytes.get(*at).is_some_and(u8::is_ascii_digit));
            resume = if length < TELLING_START { resume } else { range.end };
            (!in_longer_number).then(|| (range, name.clone()))
        })
    }

    /// Where a secret begins that the end of `text` cuts short.
    pub fn cut_echo(&self, text: &str) -> Option<(usize, Rc<str>)> {
        let first = text.len().saturating_sub(TELLING_START);
        let end = &text.as_bytes()[first..];
        end.windows(PREFIX).enumerate().find_map(|(start, window)| {
            self.prefixes.get(window)?;
            let (spelling, name) = self.after(&end[start..])?;
            let is_whole = spelling.len() == end.len() - start;
            (spelling.starts_with(&end[start..]) && !is_whole).then(|| (first + start, name.clone()))
        })
    }

    fn after(&self, bytes: &[u8]) -> Option<(&Vec<u8>, &Rc<str>)> {
        self.spellings.range::<[u8], _>((Bound::Included(bytes), Bound::Unbounded)).next()
    }

    fn longest_at(&self, mut rest: &[u8]) -> Option<(usize, &Rc<str>)> {
        let shared = |a: &[u8], b: &[u8]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let cut = self.after(rest).map(|(spelling, name)| (shared(spelling, rest), name));
        let cut = cut.filter(|(length, _)| *length >= TELLING_START);
        loop {
            let before =
                self.spellings.range::<[u8], _>((Bound::Unbounded, Bound::Included(rest))).next_back();
            let Some((spelling, name)) = before else { return cut };
            let length = shared(spelling, rest);
            if cut.is_some_and(|(longer, _)| longer > length) {
                return cut;
            }
            if length == spelling.len() || length >= TELLING_START {
                return Some((length, name));
            }
            rest = &rest[..length];
        }
    }
}

/// A name is also that of a variable, and so has only A to Z, digits and `_`.
fn base_name(key: &str) -> String {
    if !key.is_ascii() && Sense::of(key) == Some(Sense::Password) {
        return "PASSWORD".to_owned();
    }
    let mut words = words(&crate::text::shorten(key, 48));
    words.retain(|word| word.is_ascii());
    if words.is_empty() { "SECRET".to_owned() } else { words.join("_").to_ascii_uppercase() }
}

fn opening(bytes: &[u8]) -> (usize, u64) {
    let pair = usize::from(bytes[0]) << 8 | usize::from(bytes[1]);
    (pair / 64, 1 << (pair % 64))
}

/// The ways in which a page may write a value back. Escapes are undone in the text instead, but JSON can be cut
/// in the middle of one.
pub(super) fn spellings(value: &str) -> impl Iterator<Item = String> {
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
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        if digits.len() == 16 {
            let groups = [0, 4, 8, 12].map(|start| &digits[start..start + 4]);
            all.extend([groups.join(" "), groups.join("-")]);
        }
        all.push(digits);
    }
    all.into_iter()
}
