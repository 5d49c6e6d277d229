//! The structural difference between a recorded value and a live one.

use std::borrow::Cow;

use serde_json::Value;

use super::links::inner_json;
use super::removed::Likeness;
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
    pub checks: Vec<&'a Check>,
    /// Given a key and a recorded text, what else the live one may be.
    pub expected: &'a dyn for<'t> Fn(&str, &'t str) -> Cow<'t, str>,
    /// Given a recorded key, the live one.
    pub key: &'a dyn Fn(&str) -> String,
    /// Compares a recorded text that has placeholders with a live one.
    pub removed: &'a dyn Fn(&str, &str) -> Likeness,
    pub found: Found,
}

#[derive(Default)]
pub(super) struct Found {
    pub changes: Vec<Change>,
    /// How many more there were.
    pub left_out: usize,
    /// The paths that passed by the shape of a secret alone.
    pub by_shape: Vec<String>,
}

impl Diff<'_> {
    /// The rule for exactly this path.
    pub fn rule(&self, path: &str) -> Option<Rule> {
        self.checks.iter().find(|check| covers(&check.path, path)).map(|check| check.rule)
    }

    pub(crate) fn compare(&mut self, path: &str, recorded: Option<&Value>, live: Option<&Value>) {
        let same = match (self.rule(path), recorded, live) {
            (Some(Rule::Ignore), ..) | (_, None, None) => true,
            (Some(Rule::Type), Some(recorded), Some(live)) => recorded_type(recorded) == type_name(live),
            (None, Some(recorded), Some(live)) => self.compare_present(path, recorded, live),
            _ => false,
        };
        if !same {
            self.note(path, recorded, live);
        }
    }

    /// For a part of a definition whose meaning has changed: only a check, a secret or the origin excuses it.
    pub(crate) fn compare_changed(&mut self, path: &str, recorded: Option<&Value>, live: Option<&Value>) {
        if path.match_indices('/').any(|(end, _)| self.rule(&path[..end]).is_some()) {
            return;
        }
        // Where the two read alike, the change is in what they refer to.
        if recorded == live && self.rule(path).is_none() {
            return self.note(path, recorded, live);
        }
        self.compare(path, recorded, live);
    }

    pub fn note(&mut self, path: &str, recorded: Option<&Value>, live: Option<&Value>) {
        if self.found.changes.len() < MAX_DIFFERENCES {
            self.found.changes.push(Change {
                path: path.to_owned(),
                recorded: recorded.cloned(),
                live: live.cloned(),
            });
        } else {
            self.found.left_out += 1;
        }
    }

    /// False if the two differ as wholes. Containers note their members' differences instead.
    fn compare_present(&mut self, path: &str, recorded: &Value, live: &Value) -> bool {
        let key = || nearest_key(path);
        match (recorded, live) {
            (Value::Object(recorded), Value::Object(live)) => {
                let mut renamed = std::collections::HashSet::new();
                for (name, member) in recorded {
                    let counterpart =
                        live.get_key_value(name).or_else(|| live.get_key_value(&(self.key)(name)));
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
                // One item more or fewer is one difference, not one for each item after it.
                let shifted = recorded.len() != live.len();
                let from_the_end = recorded.iter().rev().zip(live.iter().rev());
                let tail = from_the_end.take_while(|(a, b)| shifted && a == b).count();
                let (recorded, live) = (&recorded[..recorded.len() - tail], &live[..live.len() - tail]);
                for index in 0..recorded.len().max(live.len()) {
                    self.compare(&format!("{path}/{index}"), recorded.get(index), live.get(index));
                }
                true
            }
            (Value::String(recorded), Value::String(live)) if recorded == live => true,
            (Value::String(recorded), Value::String(live)) => {
                match inner_json(path, recorded).zip(inner_json(path, live)) {
                    Some((recorded, live)) => self.compare_present(path, &recorded, &live),
                    None => {
                        let expected = (self.expected)(key(), recorded);
                        expected == *live || self.fits_removed(path, [&expected, recorded], live)
                    }
                }
            }
            (Value::String(text), Value::Number(live)) => {
                recorded_type(recorded) == "number" && self.fits_removed(path, [text], &live.to_string())
            }
            (Value::Number(recorded), Value::Number(live)) => {
                let equal = recorded == live
                    || (recorded.is_f64() || live.is_f64()) && recorded.as_f64() == live.as_f64();
                equal || (self.expected)(key(), &recorded.to_string()) == live.to_string()
            }
            _ => recorded == live,
        }
    }

    fn fits_removed<const N: usize>(&mut self, path: &str, templates: [&str; N], live: &str) -> bool {
        let templates = templates.into_iter().filter(|text| placeholder::occurs_in(text));
        let best = templates.map(|template| (self.removed)(template, live)).max();
        self.found.by_shape.extend((best == Some(Likeness::ByShape)).then(|| path.to_owned()));
        best > Some(Likeness::Different)
    }
}

fn recorded_type(value: &Value) -> &'static str {
    let was_number =
        value.as_str().and_then(placeholder::whole).is_some_and(|found| found.spelling == Spelling::Number);
    if was_number { "number" } else { type_name(value) }
}

pub(super) fn covers(pattern: &str, path: &str) -> bool {
    let mut segments = path.split('/');
    pattern.split('/').all(|wanted| segments.next().is_some_and(|segment| wanted == "*" || wanted == segment))
        && segments.next().is_none()
}

/// The last segment of `path` that is not an array position.
pub(super) fn nearest_key(path: &str) -> &str {
    path.rsplit('/').find(|key| key.parse::<usize>().is_err()).unwrap_or_default()
}
