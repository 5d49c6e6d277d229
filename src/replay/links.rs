//! Finds where a later input or URL reused a value from an earlier result.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

use super::judge::observe;
use super::plan::Step;
use crate::json::pointer::child;
use crate::json::{self, Scalar, Segment};
use crate::secrets::placeholder::{self, Spelling};
use crate::text::words::split_key;
use crate::trace::Trace;
use crate::trace::format::Call;

/// In place of a pointer into the input, when the value is in the page's URL.
pub(super) const URL: &str = "url";
/// The last words of keys that hold identifiers.
const ID_WORDS: [&str; 12] =
    ["code", "cursor", "guid", "handle", "id", "ids", "key", "number", "ref", "reference", "token", "uuid"];
/// A shorter value can match by chance, so it is linked only if the keys on both sides agree.
pub(super) const MIN_UNIQUE_LENGTH: usize = 4;
/// The words of a tool's name that do not say what a bare `id` is the id of.
const VERBS: [&str; 14] = [
    "add", "by", "create", "delete", "fetch", "find", "get", "id", "list", "new", "read", "remove", "set",
    "update",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub from_step: usize,
    /// A path such as `/result/id`.
    pub from: String,
    /// A JSON Pointer into the input, or `url`.
    pub to: String,
    /// As recorded.
    pub value: String,
    pub on: bool,
    pub(super) source: usize,
    /// What a short value is the id of.
    pub(super) subject: String,
}

/// A value in a result that some later step needs.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub step: usize,
    pub path: String,
    pub value: String,
    /// The text around it and its position among that text's words, when it is not a whole value.
    pub within: Option<(Rc<str>, usize)>,
    /// The steps that have a link from it.
    pub users: Vec<usize>,
}

/// A value in an input or URL that may have come from a result.
struct Use {
    to: String,
    value: String,
    /// What a short value may be the id of. A longer one has only the empty subject.
    subjects: Vec<String>,
}

/// A string or number in a result.
pub(super) struct Leaf<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

/// Adds the links to `steps`. The sources are in the order of their steps.
pub(super) fn connect(trace: &Trace, steps: &mut [Step]) -> Vec<Source> {
    let uses_of = |(step, call): (&Step, &Call)| {
        let input = call.input.as_ref().map_or("", |input| input.text());
        uses(input, step.changes_page.then_some(&*step.url), &step.tool.name)
    };
    let uses: Vec<_> = steps.iter().zip(&trace.calls).map(uses_of).collect();
    let mut linker =
        Linker { wanted: uses.iter().flatten().map(|used| &*used.value).collect(), ..Linker::default() };
    for (index, (step, call)) in steps.iter_mut().zip(&trace.calls).enumerate() {
        if step.part_of.is_none() && !linker.wanted.is_empty() {
            step.links = linker.link(index, &uses[index], &call.unlinked);
            visit_leaves(&observe(call, &step.tool, false).value, &mut |leaf| {
                linker.read(index, &step.tool.name, &leaf)
            });
        }
    }
    linker.sources
}

/// A value, and for a short one what it is the id of.
type Identity = (String, String);

/// Goes through the steps in order, linking each input to the results before it.
#[derive(Default)]
struct Linker<'a> {
    /// Every value that some step uses.
    wanted: HashSet<&'a str>,
    sources: Vec<Source>,
    /// Positions in `sources`.
    offered: HashMap<Identity, usize>,
    /// What was sent before any result had it. A result that has it later is only an echo.
    sent: HashSet<Identity>,
}

impl Linker<'_> {
    fn link(&mut self, step: usize, uses: &[Use], unlinked: &[String]) -> Vec<Link> {
        // A value of several words that is linked whole needs no links for its words.
        let (mut links, mut linked_whole) = (Vec::new(), None);
        for Use { to, value, subjects } in uses {
            let identities = subjects.iter().map(|subject| (value.clone(), subject.clone()));
            match identities.clone().find_map(|identity| self.offered.get_key_value(&identity)) {
                Some(_) if linked_whole == Some(to) => {}
                Some(((_, subject), &source)) => {
                    let Source { step: from_step, path, users, within, .. } = &mut self.sources[source];
                    users.push(step);
                    let has_words = word_ranges(value).nth(1).is_some() && !placeholder::occurs_in(value);
                    linked_whole = (within.is_none() && has_words).then_some(to);
                    let [from, to, value, subject] = [&*path, to, value, subject].map(String::clone);
                    links.push(Link {
                        from_step: *from_step,
                        on: !unlinked.contains(&to),
                        from,
                        to,
                        value,
                        source,
                        subject,
                    });
                }
                None => self.sent.extend(identities),
            }
        }
        links.dedup();
        links
    }

    /// Offers the secrets in a leaf of a result, or else the leaf itself and the ids inside its text.
    fn read(&mut self, step: usize, tool: &str, leaf: &Leaf) {
        if placeholder::occurs_in(leaf.text) {
            for found in placeholder::find(leaf.text) {
                self.offer(step, leaf, &placeholder::write(found.name, Spelling::Plain), "", None);
            }
            return;
        }
        if self.wanted.contains(leaf.text) {
            subjects_of(leaf, tool)
                .iter()
                .for_each(|subject| self.offer(step, leaf, leaf.text, subject, None));
        }
        let mut around = None;
        for (position, word) in word_ranges(leaf.text).map(|range| &leaf.text[range]).enumerate() {
            let looks_like_id = is_generated(word) || word.contains(|c: char| c.is_ascii_digit() || c == '_');
            if looks_like_id
                && (MIN_UNIQUE_LENGTH..leaf.text.len()).contains(&word.len())
                && self.wanted.contains(word)
            {
                let around = Rc::clone(around.get_or_insert_with(|| leaf.text.into()));
                self.offer(step, leaf, word, "", Some((around, position)));
            }
        }
    }

    /// The first offer of a value stands, unless the same result has it whole as well as inside a text.
    fn offer(
        &mut self,
        step: usize,
        leaf: &Leaf,
        value: &str,
        subject: &str,
        within: Option<(Rc<str>, usize)>,
    ) {
        let identity = (value.to_owned(), subject.to_owned());
        if self.sent.contains(&identity) || !self.wanted.contains(value) {
            return;
        }
        let source =
            Source { step, path: leaf.path.to_owned(), value: value.to_owned(), within, users: Vec::new() };
        match self.offered.get(&identity).map(|known| &mut self.sources[*known]) {
            Some(known) if known.step == step && known.within.is_some() && source.within.is_none() => {
                *known = source
            }
            Some(_) => {}
            None => {
                self.offered.insert(identity, self.sources.len());
                self.sources.push(source);
            }
        }
    }
}

/// What a whole value in a result may be the id of: nothing if it is no id, and `""` if it is long.
fn subjects_of(leaf: &Leaf, tool: &str) -> Vec<String> {
    let mut keys = leaf.path.rsplit('/').filter(|key| key.parse::<usize>().is_err()).map(split_key);
    let key = keys.next().unwrap_or_default();
    if leaf.text.len() >= MIN_UNIQUE_LENGTH {
        Vec::from_iter((is_generated(leaf.text) || is_id(&key) || key == ["result"]).then(String::new))
    } else if key == ["id"] {
        keys.flatten().chain(split_key(tool)).map(|word| word.trim_end_matches('s').to_owned()).collect()
    } else {
        Vec::from_iter(Some(subject(&key).to_owned()).filter(|subject| !subject.is_empty()))
    }
}

fn uses(input: &str, url: Option<&str>, tool: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut add = |to: &dyn Fn() -> String, text: &str, key: Vec<String>, subjects: Vec<String>| {
        let secrets = placeholder::find(text).map(|found| placeholder::write(found.name, Spelling::Plain));
        let names_one = is_id(&key) && (text.len() >= MIN_UNIQUE_LENGTH || !subjects.is_empty());
        let whole =
            is_generated(text) || names_one && !text.is_empty() && !text.contains(char::is_whitespace);
        let public =
            json::splice(text, placeholder::find(text).map(|found| (found.range, " ".into())).collect());
        let words = word_ranges(&public)
            .map(|range| &public[range])
            .filter(|word| word.len() < text.len() && is_generated(word));
        let values =
            (whole && public.len() == text.len()).then_some(text).into_iter().chain(words).map(str::to_owned);
        uses.extend(values.chain(secrets).map(|value| {
            let subjects =
                if value.len() < MIN_UNIQUE_LENGTH { subjects.clone() } else { vec![String::new()] };
            Use { to: to(), value, subjects }
        }));
    };
    json::rewrite(input, |path, scalar| {
        let text = match scalar {
            Scalar::String(text) => text,
            Scalar::Bare(text) if text.parse::<u64>().is_ok() => text,
            _ => return None,
        };
        let mut keys = path.iter().rev().filter_map(|segment| match segment {
            Segment::Key(key, _) => Some(split_key(key)),
            Segment::Index(_) => None,
        });
        let key = keys.next().unwrap_or_default();
        let owner = if key == ["id"] || key == ["ids"] {
            keys.next().unwrap_or_else(|| split_key(tool))
        } else {
            vec![subject(&key).to_owned()]
        };
        let nouns = owner.iter().filter(|word| !word.is_empty() && !VERBS.contains(&word.as_str()));
        let subjects = nouns.map(|noun| noun.trim_end_matches('s').to_owned()).collect();
        add(&|| json::pointer::of(path), text, key, subjects);
        None
    });
    // Every part of a path or query may be an id, and a host is none.
    let parts = url.into_iter().flat_map(|url| url.split(['/', '?', '&', '=', '#']).skip(3));
    for part in parts.filter(|part| part.contains(|letter: char| letter.is_ascii_digit() || letter == '{')) {
        add(&|| URL.to_owned(), part, vec!["id".to_owned()], Vec::new());
    }
    let url = url.unwrap_or_default();
    for (range, subject) in short_ids(url) {
        add(&|| URL.to_owned(), &url[range], vec!["id".to_owned()], vec![subject]);
    }
    uses
}

/// The short numbers after a URL's host, each with what it is the id of: `todo` for `/todos/7` or `?todoId=7`.
pub(super) fn short_ids(url: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let path = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
    let words = word_ranges(url).zip(word_ranges(url).skip(1)).filter(move |(before, _)| before.start > path);
    words.filter_map(|(before, word)| {
        url[word.clone()].parse::<u16>().ok().filter(|_| word.len() < MIN_UNIQUE_LENGTH)?;
        let noun = split_key(&url[before]).into_iter().rfind(|word| word != "id")?;
        Some((word, noun.trim_end_matches('s').to_owned()))
    })
}

pub(super) fn is_id(key: &[String]) -> bool {
    key.last().is_some_and(|word| ID_WORDS.contains(&word.as_str()))
}

/// `cart` for `cartId`.
fn subject(key: &[String]) -> &str {
    match key {
        [.., subject, last] if last == "id" || last == "ids" => subject.trim_end_matches('s'),
        _ => "",
    }
}

/// Whether a text looks made by a program, so that it is no accident to meet it twice.
fn is_generated(text: &str) -> bool {
    let has = |class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    let is_time =
        text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(&byte));
    let mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
        || text.len() >= 16 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    (6..=2048).contains(&text.len())
        && mixed
        && !is_time
        && !text.contains(|c: char| c.is_whitespace() || c == '@')
}

pub(super) fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte)).filter_map(
        move |word| {
            let range = start..start + word.len();
            start = range.end + 1;
            (!word.is_empty()).then_some(range)
        },
    )
}

/// A string that holds a JSON object or array, which is how many tools answer.
pub(super) fn inner_json(path: &str, text: &str) -> Option<Value> {
    // The parser limits the depth of one layer, and layers within layers would still use up the stack.
    const MAX_DEPTH: usize = 64;
    (text.trim_start().starts_with(['{', '[']) && path.matches('/').count() < MAX_DEPTH)
        .then(|| serde_json::from_str(text).ok())?
}

pub(super) fn visit_leaves(value: &Value, visit: &mut dyn FnMut(Leaf)) {
    fn walk(path: &str, value: &Value, visit: &mut dyn FnMut(Leaf)) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, member)| walk(&child(path, key), member, visit))
            }
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| walk(&format!("{path}/{at}"), item, visit))
            }
            Value::String(text) => match inner_json(path, text) {
                Some(inner) => walk(path, &inner, visit),
                None => visit(Leaf { path, text }),
            },
            Value::Number(number) => visit(Leaf { path, text: &number.to_string() }),
            Value::Null | Value::Bool(_) => {}
        }
    }
    walk("", value, visit);
}
