//! What a step sends: its recorded input or URL, with secrets and fresh values.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Replay;
use super::links::{Link, URL};
use super::origins::origin_of;
use crate::json::{self, Scalar};
use crate::secrets::placeholder;

/// The parts of one text that change, with what was recorded there and what is sent.
pub(super) type Edits<'a> = Vec<(Range<usize>, &'a str, &'a str)>;

impl Replay {
    pub(super) fn input_to_send(&self, step: usize) -> Result<String, String> {
        let input = self.fresh_input(step)?;
        let secrets = self.secrets_in(step, self.input(step).unwrap_or_default())?;
        Ok(placeholder::restore_json(&input, &|name| secrets.get(name).copied()).into_owned())
    }

    /// The same with its secrets left as placeholders, once every value that it needs is known.
    pub fn input_to_show(&self, step: usize) -> Option<String> {
        self.fresh_input(step).ok().map(Cow::into_owned)
    }

    fn fresh_input(&self, step: usize) -> Result<Cow<'_, str>, String> {
        let call = &self.trace.calls[step];
        let input = match (&call.input, &call.expect) {
            (Some(input), _) if input.0.is_cut() => {
                return Err("Only the start of its input was captured.".into());
            }
            (Some(input), _) => input.text(),
            (None, None) => return Err("Its input was not captured.".into()),
            (None, Some(_)) => return Err("Its arguments have a matcher that names no value to send.".into()),
        };
        Ok(edited_input(input, &self.edits(self.links_into(step, false))?))
    }

    /// A step's recorded URL with its fresh values.
    pub(super) fn fresh_url(&self, step: usize) -> Result<Cow<'_, str>, String> {
        Ok(edited_url(&self.steps[step].url, &self.edits(self.links_into(step, true))?))
    }

    pub(super) fn url_to_open(&self, step: usize) -> Result<String, String> {
        let planned = self.steps.get(step).ok_or("The trace has no calls.")?;
        let (url, secrets) = (self.fresh_url(step)?, self.secrets_in(step, &planned.url)?);
        let url = self.moved_url(&placeholder::restore_text(&url, &|name| secrets.get(name).copied()));
        // A trace can come from anyone, and must not run `javascript:` or open `chrome:`.
        if !url::Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https" | "file")) {
            return Err(format!("A replay opens only http, https and file pages, not \"{}\".", planned.url));
        }
        let origin = self.moved_origin(planned.origin.as_deref().unwrap_or_default());
        if origin_of(&url).as_deref() != Some(origin) {
            return Err(format!("With its secrets, {} is not on {origin}.", planned.url));
        }
        self.keep_secrets_home(step, true, origin).map(|()| url)
    }

    pub(super) fn secret_for(&self, step: usize, name: &str) -> Option<&str> {
        self.fresh.secret(name).filter(|_| self.steps[step].carrier_of(name).is_some()).or(self.secret(name))
    }

    /// Those of the recorded text alone, so that nothing the page has said is taken for another placeholder.
    fn secrets_in<'a>(&'a self, step: usize, text: &'a str) -> Result<HashMap<&'a str, &'a str>, String> {
        let names: HashSet<_> = placeholder::find(text).map(|found| found.name).collect();
        let with_value =
            |name| Ok((name, self.secret_for(step, name).ok_or(format!("It needs the secret {name}."))?));
        names.into_iter().map(with_value).collect()
    }

    /// The links that are on, into a step's URL or into its input.
    pub(super) fn links_into(&self, step: usize, is_url: bool) -> impl Iterator<Item = &Link> {
        self.steps[step].links.iter().filter(move |link| link.on && (link.to == URL) == is_url)
    }

    /// By place, or why something that the step needs is missing.
    pub(super) fn edits<'a>(
        &'a self,
        links: impl Iterator<Item = &'a Link>,
    ) -> Result<HashMap<&'a str, Edits<'a>>, String> {
        let mut edits: HashMap<_, Edits> = HashMap::new();
        for link in links {
            let missing = || {
                format!("It needs {} of step {}, which gave no such value.", link.from, link.from_step + 1)
            };
            let fresh = self.fresh.by_source.get(&link.source).ok_or_else(missing)?;
            if *fresh != link.value && !placeholder::occurs_in(&link.value) {
                let ranges = link.ranges.iter().map(|range| (range.clone(), &*link.value, &**fresh));
                edits.entry(&*link.to).or_default().extend(ranges);
            }
        }
        edits.values_mut().for_each(|edits| edits.sort_by_key(|(range, ..)| range.start));
        Ok(edits)
    }
}

pub(super) fn edited_input<'t>(input: &'t str, edits: &HashMap<&str, Edits>) -> Cow<'t, str> {
    if edits.is_empty() {
        return input.into();
    }
    json::rewrite(input, |path, scalar| {
        let (Scalar::String(text) | Scalar::Bare(text)) = scalar else { return None };
        Some(scalar.replaced_by(&edited(text, edits.get(&*json::pointer::of(path))?, str::to_owned)))
    })
}

pub(super) fn edited_url<'t>(url: &'t str, edits: &HashMap<&str, Edits>) -> Cow<'t, str> {
    edits.get(URL).map_or(url.into(), |edits| edited(url, edits, placeholder::url_encoded))
}

fn edited<'t>(text: &'t str, edits: &Edits, spell: fn(&str) -> String) -> Cow<'t, str> {
    // An input can have one key twice, and then both have the same edits.
    let edits = edits.iter().filter(|(range, recorded, _)| text.get(range.clone()) == Some(recorded));
    let mut edits: Vec<_> = edits.map(|(range, _, fresh)| (range.clone(), spell(fresh))).collect();
    edits.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    json::splice(text, edits)
}
