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

/// In place of a pointer into the input, when the value is in the page's URL.
pub(super) const URL: &str = "url";
/// The last words of keys that hold identifiers.
const ID_WORDS: [&str; 12] =
    ["code", "cursor", "guid", "handle", "id", "ids", "key", "number", "ref", "reference", "token", "uuid"];
/// A shorter value says nothing by itself, so the names on both sides have to agree.
pub(super) const TELLING: usize = 4;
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
    let uses: Vec<_> = steps
        .iter()
        .zip(&trace.calls)
        .map(|(step, call)| {
            let url = step.changes_page.then_some(&*step.url);
            uses(call.input.as_ref().map_or("", |input| input.text()), url, &step.tool.name)
        })
        .collect();
    let wanted: HashSet<&str> = uses.iter().flatten().map(|used| &*used.value).collect();
    let (mut sources, mut sent) = (Vec::<Source>::new(), HashSet::new());
    // By value, and for a short one also by what it is the id of.
    let mut offered: HashMap<(String, String), usize> = HashMap::new();
    for (index, (step, call)) in steps.iter_mut().zip(&trace.calls).enumerate() {
        if step.part_of.is_some() || wanted.is_empty() {
            continue;
        }
        let mut linked_whole = None;
        for used in &uses[index] {
            let identities = used.subjects.iter().map(|subject| (used.value.clone(), subject.clone()));
            match identities.clone().find_map(|identity| offered.get_key_value(&identity)) {
                Some(_) if linked_whole == Some(&used.to) => {}
                Some(((_, subject), &source)) => {
                    let Source { step: from_step, path, value, users, within } = &mut sources[source];
                    users.push(index);
                    linked_whole = (within.is_none()
                        && word_ranges(value).nth(1).is_some()
                        && !placeholder::occurs_in(value))
                    .then_some(&used.to);
                    let (from, to, on) = (path.clone(), used.to.clone(), !call.unlinked.contains(&used.to));
                    step.links.push(Link {
                        from_step: *from_step,
                        from,
                        to,
                        value: value.clone(),
                        on,
                        source,
                        subject: subject.clone(),
                    });
                }
                // What a tool gives back after it was sent is an echo.
                None => sent.extend(identities),
            }
        }
        step.links.dedup();
        let mut offer = |leaf: &Leaf, value: &str, subject: &str, within: Option<(Rc<str>, usize)>| {
            let identity = (value.to_owned(), subject.to_owned());
            if sent.contains(&identity) {
                return;
            }

            let source = Source {
                step: index,
                path: leaf.path.to_owned(),
                value: value.to_owned(),
                within,
                users: Vec::new(),
            };
            match offered.get(&identity).map(|known| &mut sources[*known]) {
                Some(known) if known.step == index && known.within.is_some() && source.within.is_none() => {
                    *known = source
                }
                Some(_) => {}
                None => {
                    offered.insert(identity, sources.len());
                    sources.push(source);
                }
            }
        };
        visit_leaves(&observe(call, &step.tool, false).value, &mut |leaf| {
            if placeholder::occurs_in(leaf.text) {
                let names =
                    placeholder::find(leaf.text).map(|found| placeholder::write(found.name, Spelling::Plain));
                return names
                    .filter(|name| wanted.contains(&**name))
                    .for_each(|name| offer(&leaf, &name, "", None));
            }
            if wanted.contains(leaf.text) {
                let mut keys =
                    leaf.path.rsplit('/').filter(|key| key.parse::<usize>().is_err()).map(split_key);
                let key = keys.next().unwrap_or_default();
                if leaf.text.len() >= TELLING {
                    if is_generated(leaf.text) || is_id(&key) || key == ["result"] {
                        offer(&leaf, leaf.text, "", None);
                    }
                } else if key == ["id"] {
                    let around = keys.flatten().chain(split_key(&step.tool.name));
                    around.for_each(|word| offer(&leaf, leaf.text, word.trim_end_matches('s'), None));
                } else if !subject(&key).is_empty() {
                    offer(&leaf, leaf.text, subject(&key), None);
                }
            }
            let mut around = None;
            for (position, word) in word_ranges(leaf.text).map(|range| &leaf.text[range]).enumerate() {
                let telling = word.len() >= TELLING
                    && (is_generated(word) || word.contains(|c: char| c.is_ascii_digit() || c == '_'));
                if telling && word.len() < leaf.text.len() && wanted.contains(word) {
                    offer(
                        &leaf,
                        word,
                        "",
                        Some((Rc::clone(around.get_or_insert_with(|| leaf.text.into())), position)),
                    );
                }
            }
        });
    }
    sources
}

fn uses(input: &str, url: Option<&str>, tool: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut add = |to: &dyn Fn() -> String, text: &str, key: Vec<String>, subjects: Vec<String>| {
        let secrets = placeholder::find(text).map(|found| placeholder::write(found.name, Spelling::Plain));
        let names_one = is_id(&key) && (text.len() >= TELLING || !subjects.is_empty());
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
            let subjects = if value.len() < TELLING { subjects.clone() } else { vec![String::new()] };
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
            Segment::Key(key) => Some(split_key(key)),
            Segment::Index(_) => None,
        });
        let key = keys.next().unwrap_or_default();
        let owner = if key == ["id"] || key == ["ids"] {
            keys.next().unwrap_or_else(|| split_key(tool))
        } else {
            vec![subject(&key).to_owned()]
        };
        let nouns = owner.iter().filter(|word| !word.is_empty() && !VERBS.contains(&word.as_str()));
        add(
            &|| json::pointer::of(path),
            text,
            key,
            nouns.map(|noun| noun.trim_end_matches('s').to_owned()).collect(),
        );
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
        url[word.clone()].parse::<u16>().ok().filter(|_| word.len() < TELLING)?;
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
