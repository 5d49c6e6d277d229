//! The values that the live page gave in place of recorded ones, and their way into later steps.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Replay;
use super::diff::nearest_key;
use super::links::{self, MIN_UNIQUE_LENGTH, Source, visit_leaves, word_ranges};
use crate::json::pointer::in_every_item;
use crate::json::{self, Scalar};
use crate::secrets::placeholder;
use crate::text::words::split_key;

#[derive(Debug, Default)]
pub(super) struct Fresh {
    /// By position in the replay's sources. One that the live result lacked has none.
    by_source: HashMap<usize, String>,
    /// Only those that changed.
    pub values: Swaps,
    /// What the live page had where the trace has a placeholder, by name.
    pub secrets: HashMap<String, String>,
}

/// Values to put in place of others.
#[derive(Debug, Default)]
pub(super) struct Swaps(HashMap<String, String>);

impl Swaps {
    /// `key` decides about a short or numeric value: an id of 1 is not every 1.
    pub fn apply<'t>(&self, key: &str, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() {
            return text.into();
        }
        if let Some(fresh) = self.0.get(text) {
            let is_bare = text.len() < MIN_UNIQUE_LENGTH || text.parse::<u64>().is_ok();
            let applies = !is_bare || key == "result" || links::is_id(&split_key(key));
            return if applies { fresh.clone().into() } else { text.into() };
        }
        let words = word_ranges(text).filter(|word| word.len() >= MIN_UNIQUE_LENGTH);
        let edits = words.filter_map(|word| Some((word.clone(), self.0.get(&text[word])?.clone())));
        json::splice(text, edits.collect())
    }

    pub(crate) fn reversed(&self) -> Self {
        Self(self.0.iter().map(|(recorded, fresh)| (fresh.clone(), recorded.clone())).collect())
    }

    /// Swaps the value at one place of an input.
    fn apply_to_input<'t>(&self, text: &'t str, place: &str) -> Cow<'t, str> {
        json::rewrite(text, |path, scalar| {
            self.replacement("id", scalar).filter(|_| json::pointer::of(path) == place)
        })
    }

    /// Swaps all through the JSON text at `path` of a result, and through JSON in its strings, but for the `kept` paths.
    pub(crate) fn apply_to_result<'t>(
        &self,
        text: &'t str,
        path: &str,
        kept: &HashSet<String>,
    ) -> Cow<'t, str> {
        json::rewrite(text, |within, scalar| {
            let path = [path, &json::pointer::of(within)].concat();
            match scalar {
                Scalar::String(inner) if links::inner_json(&path, inner).is_some() => {
                    let Cow::Owned(swapped) = self.apply_to_result(inner, &path, kept) else { return None };
                    Some(json::quote(&swapped))
                }
                Scalar::String(_) | Scalar::Bare(_) if kept.contains(&path) => None,
                _ => self.replacement(
                    Some(nearest_key(&path)).filter(|key| !key.is_empty()).unwrap_or("result"),
                    scalar,
                ),
            }
        })
    }

    fn replacement(&self, key: &str, scalar: Scalar) -> Option<String> {
        let (Scalar::Key(value) | Scalar::String(value) | Scalar::Bare(value)) = scalar;
        let Cow::Owned(fresh) = self.apply(key, value) else { return None };
        let is_number = matches!(scalar, Scalar::Bare(_)) && fresh.parse::<serde_json::Number>().is_ok();
        Some(if is_number { fresh } else { json::quote(&fresh) })
    }
}

impl Replay {
    /// Notes what a step's live result has where the recorded one has a linked value or a secret. Gives a line
    /// for each value that is carried forward.
    pub(super) fn take_fresh(&mut self, step: usize, recorded: &Value, live: &Value) -> Vec<String> {
        let first = self.sources.partition_point(|source| source.step < step);
        let is_used = |index: &usize| {
            let mut links = self.sources[*index].users.iter().flat_map(|user| &self.steps[*user].links);
            links.any(|link| link.source == *index && link.on)
        };
        let own = (first..self.sources.len()).take_while(|index| self.sources[*index].step == step);
        let sources: Vec<_> = own.filter(is_used).collect();
        let mut templates = Vec::new();
        if !self.trace.secrets.is_empty() || !sources.is_empty() {
            visit_leaves(recorded, &mut |leaf| {
                templates.extend(
                    placeholder::occurs_in(leaf.text).then(|| (leaf.path.to_owned(), leaf.text.to_owned())),
                );
            });
        }
        if sources.is_empty() && templates.is_empty() {
            return Vec::new();
        }
        let mut leaves = HashMap::new();
        visit_leaves(live, &mut |leaf| drop(leaves.insert(leaf.path.to_owned(), leaf.text.to_owned())));

        for (path, template) in &templates {
            let template = self.expected_text("", template).into_owned();
            leaves.get(path).into_iter().for_each(|live| self.take_secrets(step, &template, live));
        }
        let words = leaves.values().flat_map(|text| word_ranges(text).map(|word| &text[word]));
        let present: HashSet<_> = leaves.values().map(String::as_str).chain(words).collect();
        let is_present = |source: &Source| {
            let place = in_every_item(&source.path);
            let is_it =
                |(path, text): (&String, &String)| *text == source.value && in_every_item(path) == place;
            present.contains(&*source.value)
                && (source.value.len() >= MIN_UNIQUE_LENGTH || leaves.iter().any(is_it))
        };
        let mut lines = Vec::new();
        for index in sources {
            let source = &self.sources[index];
            let secret = placeholder::whole(&source.value);
            let found = match &secret {
                Some(secret) => self.fresh.secrets.get(secret.name).map(String::as_str),
                // A list in another order still has the item that was chosen from it.
                None if is_present(source) => Some(&*source.value),
                None => counterpart(source, &leaves),
            };
            let Some(value) = found.map(str::to_owned) else { continue };
            if secret.is_none() && value != source.value {
                lines.push(format!(
                    "{} is now {value}, which later steps use in place of {}.",
                    source.path, source.value
                ));
                self.fresh.values.0.insert(source.value.clone(), value.clone());
            }
            self.fresh.by_source.insert(index, value);
        }
        lines
    }

    /// A recorded text as the live page should have it: on its origin, and with its fresh values.
    pub(super) fn expected_text<'t>(&self, key: &str, recorded: &'t str) -> Cow<'t, str> {
        let text = self.fresh.values.apply(key, recorded);
        match self.origin_swap() {
            Some((from, to)) if text.contains(from) => text.replace(from, to).into(),
            _ => text,
        }
    }

    /// The JSON to send: the recorded input with its secrets and fresh values.
    pub(super) fn input_to_send(&self, step: usize) -> Result<String, String> {
        self.input_with(step, &|name| self.secret_for(step, name))
    }

    /// The same with its secrets left as placeholders, once every value that it needs is known.
    pub fn input_to_show(&self, step: usize) -> Option<String> {
        self.input_with(step, &|_| None).ok()
    }

    fn input_with(&self, step: usize, secrets: placeholder::Lookup) -> Result<String, String> {
        let call = &self.trace.calls[step];
        let input = match (&call.input, &call.expect) {
            (Some(input), _) if input.0.is_cut() => {
                return Err("Only the start of its input was captured.".into());
            }
            (Some(input), _) => input.text(),
            (None, None) => return Err("Its input was not captured.".into()),
            (None, Some(_)) => return Err("Its arguments have a matcher that names no value to send.".into()),
        };
        let swaps = self.swaps_for(step, input, |to| to != links::URL)?;
        // Secrets go in first, so that nothing the page has said is ever taken for a placeholder.
        let input = placeholder::restore_json(input, secrets);
        Ok(swaps
            .iter()
            .fold(input.into_owned(), |input, (to, swaps)| swaps.apply_to_input(&input, to).into_owned()))
    }

    /// The URL to open for a step.
    pub(super) fn url_to_open(&self, step: usize) -> Result<String, String> {
        let url = &self.steps.get(step).ok_or("The trace has no calls.")?.url;
        let swaps = self.swaps_for(step, url, |to| to == links::URL)?;
        let url = self.with_fresh_short_ids(step, url);
        let url = placeholder::restore_text(&url, &|name| self.secret_for(step, name));
        let url = swaps.values().fold(url.into_owned(), |url, swaps| swaps.apply("", &url).into_owned());
        let url = self.moved_url(&url);
        // A trace can come from anyone, and must not run `javascript:` or open `chrome:`.
        if !url::Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https" | "file")) {
            return Err(format!(
                "A replay opens only http, https and file pages, not \"{}\".",
                self.steps[step].url
            ));
        }
        Ok(url)
    }

    pub(super) fn with_fresh_short_ids<'t>(&self, step: usize, url: &'t str) -> Cow<'t, str> {
        let edits = links::short_ids(url).filter_map(|(range, subject)| {
            let mut links = self.steps[step].links.iter().filter(|link| link.on && link.to == links::URL);
            let link = links.find(|link| link.subject == subject && link.value == url[range.clone()])?;
            Some((range, placeholder::url_encoded(self.fresh.by_source.get(&link.source)?)))
        });
        json::splice(url, edits.collect())
    }

    pub(super) fn secret_for(&self, step: usize, name: &str) -> Option<&str> {
        let carried = self.fresh.secrets.get(name).filter(|_| self.steps[step].carries_secret(name));
        carried.map(String::as_str).or(self.secret(name))
    }

    /// What a step's links put into `text`, by place, or why something that it needs is missing.
    fn swaps_for(
        &self,
        step: usize,
        text: &str,
        is_place: fn(&str) -> bool,
    ) -> Result<HashMap<&str, Swaps>, String> {
        let mut swaps: HashMap<_, Swaps> = HashMap::new();
        for link in self.steps[step].links.iter().filter(|link| link.on && is_place(&link.to)) {
            let missing = || {
                format!("It needs {} of step {}, which gave no such value.", link.from, link.from_step + 1)
            };
            let fresh = self.fresh.by_source.get(&link.source).ok_or_else(missing)?;
            if *fresh != link.value && !placeholder::occurs_in(&link.value) {
                let fresh =
                    if link.to == links::URL { placeholder::url_encoded(fresh) } else { fresh.clone() };
                swaps.entry(&*link.to).or_default().0.insert(link.value.clone(), fresh);
            }
        }
        match placeholder::find(text).find(|found| self.secret_for(step, found.name).is_none()) {
            Some(found) => Err(format!("It needs the secret {}.", found.name)),
            None => Ok(swaps),
        }
    }
}

/// The live value that stands for a recorded one.
fn counterpart<'a>(source: &'a Source, leaves: &'a HashMap<String, String>) -> Option<&'a str> {
    let recorded = source.value.as_str();
    let text = leaves.get(&source.path)?;
    let value = match &source.within {
        None => text,
        Some((around, position)) => {
            let words = |text: &'a str| word_ranges(text).map(|word| &text[word]).collect::<Vec<_>>();
            let (before, after) = (words(around), words(text));
            let follows_the_same = position.checked_sub(1).is_some_and(|at| before.get(at) == after.get(at));
            *after.get(*position).filter(|_| before.len() == after.len() || follows_the_same)?
        }
    };
    // An id that has become "undefined" or a sentence is a difference, not a fresh value.
    let is_like = (recorded.len().div_ceil(2)..=recorded.len() * 2 + 8).contains(&value.len())
        && !value.contains(char::is_whitespace)
        && !["undefined", "null", "NaN"].iter().any(|word| value.contains(word));
    is_like.then_some(value)
}
