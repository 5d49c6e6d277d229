//! The structural difference between a recorded value and a live one.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::Replay;
use super::ids::Spot;
use super::leaves::inner_json;
use super::order::{Pair, pair_up};
use super::removed::Likeness;
use super::times::{Clock, with_live_times};
use crate::json::pointer::child;
use crate::json::type_name;
use crate::secrets::placeholder::{self, Spelling};
use crate::trace::{Check, Rule};

/// The most differences that are kept for one step.
pub(super) const MAX_DIFFERENCES: usize = 200;

pub(super) struct Change {
    pub path: String,
    /// `None` where that side has nothing.
    pub recorded: Option<Value>,
    pub live: Option<Value>,
}

pub(super) struct Diff<'a> {
    replay: &'a Replay,
    tool: &'a str,
    checks: Vec<&'a Check>,
    /// For a call and not a definition: its step, and when it ran in the recording and live.
    call: Option<(usize, [Clock; 2])>,
    /// Whether it only finds out if a list would pass in another order.
    is_trial: bool,
    pub found: Found,
}

#[derive(Default)]
pub(super) struct Found {
    pub changes: Vec<Change>,
    /// How many more there were.
    pub left_out: usize,
    /// The paths that passed by the shape of a secret alone.
    pub secrets: Vec<String>,
    /// The paths that passed as times near the call's own.
    pub times: Vec<String>,
    /// The lists that differ in nothing but their order.
    pub reordered: Vec<String>,
}

impl<'a> Diff<'a> {
    pub fn new(replay: &'a Replay, step: usize, clocks: Option<[Clock; 2]>) -> Self {
        let tool = &*replay.steps[step].tool.name;
        let checks = replay.trace.checks.iter().filter(|check| check.tool == tool).collect();
        let call = clocks.map(|clocks| (step, clocks));
        Self { replay, tool, checks, call, is_trial: false, found: Found::default() }
    }

    /// The check that stands in for the comparison of exactly this path.
    pub fn check(&self, path: &str) -> Option<&'a Check> {
        self.checks.iter().find(|check| check.rule != Rule::AnyOrder && check.covers(path)).copied()
    }

    fn is_unordered(&self, path: &str) -> bool {
        self.checks.iter().any(|check| check.rule == Rule::AnyOrder && check.covers(path))
    }

    pub fn compare(&mut self, path: &str, recorded: Option<&Value>, live: Option<&Value>) {
        let same = match (self.check(path), recorded.zip(live)) {
            (Some(Check { rule: Rule::Ignore, .. }), _) => true,
            (Some(check), Some((recorded, live))) => {
                let text = || live.as_str().map_or_else(|| live.to_string().into(), Cow::from);
                let pattern = check.pattern.as_ref().filter(|_| check.rule == Rule::Pattern);
                let fits = |pattern| self.replay.patterns.get(pattern).is_some_and(|it| it.is_match(&text()));
                recorded_type(recorded) == type_name(live) && pattern.is_none_or(fits)
            }
            (None, Some((recorded, live))) => self.compare_present(path, recorded, live),
            (_, None) => recorded == live,
        };
        if !same {
            self.note(path, recorded, live);
        }
    }

    /// For a part of a definition whose meaning has changed: only a check, a secret or the origin excuses it.
    pub fn compare_changed(&mut self, path: &str, recorded: Option<&Value>, live: Option<&Value>) {
        if path.match_indices('/').any(|(end, _)| self.check(&path[..end]).is_some()) {
            return;
        }
        // Where the two read alike, the change is in what they refer to.
        if recorded == live && self.check(path).is_none() {
            return self.note(path, recorded, live);
        }
        self.compare(path, recorded, live);
    }

    pub fn note(&mut self, path: &str, recorded: Option<&Value>, live: Option<&Value>) {
        if self.found.changes.len() < MAX_DIFFERENCES {
            let (path, recorded, live) = (path.to_owned(), recorded.cloned(), live.cloned());
            self.found.changes.push(Change { path, recorded, live });
        } else {
            self.found.left_out += 1;
        }
    }

    /// Gives `visit` the path and both texts of each string or number that both sides have.
    pub fn pair_leaves(
        &self,
        path: &str,
        recorded: &Value,
        live: &Value,
        visit: &mut dyn FnMut(&str, [&str; 2]),
    ) {
        match (recorded, live) {
            (Value::Object(recorded), Value::Object(live)) => {
                for (name, member) in recorded {
                    if let Some(other) = live.get(name).or_else(|| live.get(&self.live_key(name))) {
                        self.pair_leaves(&child(path, name), member, other, visit);
                    }
                }
            }
            (Value::Array(recorded), Value::Array(live)) => {
                for [one, other] in self.pairs(path, recorded, live, self.is_unordered(path)) {
                    if let Some((one, other)) = one.zip(other) {
                        self.pair_leaves(&format!("{path}/{one}"), &recorded[one], &live[other], visit);
                    }
                }
            }
            _ => {
                let Some((recorded, live)) = text_of(recorded).zip(text_of(live)) else { return };
                match inner_json(path, &recorded).zip(inner_json(path, &live)) {
                    Some((recorded, live)) => self.pair_leaves(path, &recorded, &live, visit),
                    None => visit(path, [&recorded, &live]),
                }
            }
        }
    }

    /// False if the two differ as wholes. Containers note their members' differences instead.
    fn compare_present(&mut self, path: &str, recorded: &Value, live: &Value) -> bool {
        match (recorded, live) {
            (Value::Object(recorded), Value::Object(live)) => {
                let mut renamed = HashSet::new();
                for (name, member) in recorded {
                    let counterpart =
                        live.get_key_value(name).or_else(|| live.get_key_value(&self.live_key(name)));
                    renamed.extend(counterpart.map(|(key, _)| key).filter(|key| *key != name));
                    self.compare(&child(path, name), Some(member), counterpart.map(|(_, member)| member));
                }
                for (name, member) in
                    live.iter().filter(|(name, _)| !recorded.contains_key(*name) && !renamed.contains(*name))
                {
                    self.compare(&child(path, name), None, Some(member));
                }
                true
            }
            (Value::Array(recorded), Value::Array(live)) => {
                let (before, is_unordered) = (self.found.changes.len(), self.is_unordered(path));
                self.compare_items(path, recorded, live, is_unordered);
                if self.found.changes.len() > before
                    && recorded.len() == live.len()
                    && !is_unordered
                    && !self.is_trial
                {
                    let mut trial = Self {
                        checks: self.checks.clone(),
                        is_trial: true,
                        found: Found::default(),
                        ..*self
                    };
                    trial.compare_items(path, recorded, live, true);
                    self.found.reordered.extend(trial.found.changes.is_empty().then(|| path.to_owned()));
                }
                true
            }
            // Once an id has changed, the recorded one is a stale one.
            (Value::String(_) | Value::Number(_), _)
                if recorded == live && self.replay.fresh.forward.is_empty() =>
            {
                true
            }
            (Value::String(recorded), Value::String(live)) => {
                match inner_json(path, recorded).zip(inner_json(path, live)) {
                    Some((recorded, live)) => self.compare_present(path, &recorded, &live),
                    None => self.compare_text(path, recorded, live),
                }
            }
            (Value::String(text), Value::Number(live)) => {
                recorded_type(recorded) == "number" && self.compare_text(path, text, &live.to_string())
            }
            (Value::Number(recorded), Value::Number(live)) => {
                (recorded.is_f64() || live.is_f64()) && recorded.as_f64() == live.as_f64()
                    || self.compare_text(path, &recorded.to_string(), &live.to_string())
            }
            _ => recorded == live,
        }
    }

    fn compare_items(&mut self, path: &str, recorded: &[Value], live: &[Value], is_unordered: bool) {
        for [one, other] in self.pairs(path, recorded, live, is_unordered) {
            let path = format!("{path}/{}", one.or(other).unwrap_or_default());
            self.compare(&path, one.map(|at| &recorded[at]), other.map(|at| &live[at]));
        }
    }

    fn pairs(&self, path: &str, recorded: &[Value], live: &[Value], is_unordered: bool) -> Vec<Pair> {
        if is_unordered {
            return pair_up([(recorded, true), (live, false)].map(|(items, is_recorded)| {
                let hashes = |(at, item)| self.hashes(&format!("{path}/{at}"), 0, item, is_recorded);
                items.iter().enumerate().map(hashes).collect()
            }));
        }
        // One item more or fewer is one difference, not one for each item after it.
        let from_the_end = recorded.iter().rev().zip(live.iter().rev());
        let tail = from_the_end.take_while(|(a, b)| recorded.len() != live.len() && a == b).count();
        let heads = [recorded, live].map(|items| items.len() - tail);
        let head = (0..heads[0].max(heads[1])).map(|at| heads.map(|length| (at < length).then_some(at)));
        head.chain((0..tail).map(|at| heads.map(|length| Some(length + at)))).collect()
    }

    /// One for each value and each word in an item that no check lets differ. `place` is where in the item it is.
    fn hashes(&self, path: &str, place: u64, value: &Value, is_recorded: bool) -> Vec<u64> {
        let hash = |text: &str| {
            let mut hasher = DefaultHasher::new();
            (place, text).hash(&mut hasher);
            hasher.finish()
        };
        let inner = |key: &str, place, value| self.hashes(&child(path, key), place, value, is_recorded);
        match (value, text_of(value)) {
            _ if self.check(path).is_some() => Vec::new(),
            (Value::Object(members), _) => {
                members.iter().flat_map(|(key, it)| inner(key, hash(key), it)).collect()
            }
            (Value::Array(items), _) => {
                let place = |at: &str| hash(if self.is_unordered(path) { "*" } else { at });
                let items = items.iter().enumerate().map(|(at, item)| (at.to_string(), item));
                items.flat_map(|(at, item)| inner(&at, place(&at), item)).collect()
            }
            (_, Some(text)) => match inner_json(path, &text) {
                Some(inner) => self.hashes(path, place, &inner, is_recorded),
                None => {
                    let spot = Spot { tool: self.tool, path };
                    let text = if is_recorded {
                        self.replay.expected_text(spot, &text, None)
                    } else {
                        Cow::from(&*text)
                    };
                    text.split(' ').chain([&*text, type_name(value)]).map(hash).collect()
                }
            },
            (other, None) => vec![hash(&other.to_string())],
        }
    }

    fn live_key(&self, key: &str) -> String {
        let expected = self.replay.expected_text(Spot::of_member_name(self.tool), key, None);
        placeholder::restore_text(&expected, &|name| {
            self.replay.secret(name).or(self.replay.fresh.secret(name))
        })
        .into_owned()
    }

    /// Whether they are the same but for fresh ids, the origin, times and secrets.
    fn compare_text(&mut self, path: &str, recorded: &str, live: &str) -> bool {
        let expected = self.replay.expected_text(Spot { tool: self.tool, path }, recorded, Some(live));
        // A page may link to the recorded origin from any other.
        if expected == live || recorded == live && self.replay.moved_text(recorded) == expected {
            return true;
        }
        let timed = match self.call {
            Some((_, clocks)) => with_live_times(&expected, live, clocks),
            None => Cow::from(&*expected),
        };
        let templates = [&*timed, recorded].into_iter().filter(|text| placeholder::occurs_in(text));
        let step = self.call.map(|(step, _)| step);
        let likeness = templates.map(|template| self.replay.likeness_to_removed(step, template, live)).max();
        let same = timed == live || likeness > Some(Likeness::Different);
        self.found.secrets.extend((likeness == Some(Likeness::ByShape)).then(|| path.to_owned()));
        self.found.times.extend((same && timed != expected).then(|| path.to_owned()));
        same
    }
}

fn text_of(value: &Value) -> Option<Cow<'_, str>> {
    value.as_str().map(Cow::from).or_else(|| Some(value.as_number()?.to_string().into()))
}

fn recorded_type(value: &Value) -> &'static str {
    let was_number =
        value.as_str().and_then(placeholder::whole).is_some_and(|found| found.spelling == Spelling::Number);
    if was_number { "number" } else { type_name(value) }
}
