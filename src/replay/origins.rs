//! Where a replay may run, and where its secrets may go.

use std::borrow::Cow;

use indexmap::IndexSet;
use url::{Position, Url};

use super::Replay;
use crate::json;
use crate::secrets::placeholder;
use crate::text::without_query;

/// A shorter secret can be a part of an id by chance.
const MIN_SHARED_LENGTH: usize = 6;

/// A URL's origin. Each local file is one of its own.
pub fn origin_of(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    Some(match url.scheme() {
        "file" => without_query(url.as_str()).to_owned(),
        _ if url.origin().is_tuple() => url.origin().ascii_serialization(),
        scheme => format!("{scheme}://"),
    })
}

/// A secret on its way from the origin that it belongs to, to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Crossing {
    pub secret: String,
    pub from: String,
    pub to: String,
}

impl std::fmt::Display for Crossing {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(to, "the secret {} belongs to {}, and would be sent to {}", self.secret, self.from, self.to)
    }
}

impl Replay {
    /// The origin of the first step. Steps from an evals.json have none.
    pub fn recorded_origin(&self) -> Option<&str> {
        self.steps.first()?.origin.as_deref()
    }

    /// The origins of the steps' pages and frames, in the order of their first use.
    pub fn recorded_origins(&self) -> IndexSet<&str> {
        self.steps
            .iter()
            .flat_map(|step| [&step.origin, &step.site])
            .flatten()
            .map(|origin| &**origin)
            .collect()
    }

    /// The origins of the pages that the steps will run on, in the order of their first use.
    pub fn origins(&self) -> Vec<&str> {
        let origins = self.steps.iter().filter_map(|step| Some(self.moved_origin(step.origin.as_deref()?)));
        origins.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Whether the user has said where the first step runs, and so does not mean the recorded site.
    pub(super) fn is_moved(&self) -> bool {
        self.recorded_origin().is_none_or(|first| self.options.origins.contains_key(first))
    }

    /// The recorded origins for which the user has to say where they run.
    pub fn origins_to_name(&self) -> Vec<&str> {
        let bound = self
            .steps
            .iter()
            .flat_map(|step| [step.origin.as_ref(), step.site.as_ref().filter(|_| step.is_bound)]);
        let origins: IndexSet<_> = bound.flatten().map(|origin| &**origin).collect();
        origins.into_iter().filter(|origin| self.is_moved() || origin.starts_with("file:")).collect()
    }

    pub fn unnamed_origins(&self) -> Vec<&str> {
        let is_unnamed =
            |origin: &&str| !self.options.origins.contains_key(*origin) && !self.is_destination(origin);
        self.origins_to_name().into_iter().filter(is_unnamed).collect()
    }

    fn is_destination(&self, origin: &str) -> bool {
        self.options.origins.values().any(|named| named == origin)
    }

    pub(super) fn moved_origin<'a>(&'a self, origin: &'a str) -> &'a str {
        self.options.origins.get(origin).map_or(origin, |moved| moved)
    }

    /// A recorded URL on the chosen origin.
    pub fn moved_url(&self, url: &str) -> String {
        match (
            origin_of(url).and_then(|origin| self.options.origins.get(&origin).filter(|it| **it != origin)),
            Url::parse(url),
        ) {
            (Some(file), Ok(parsed)) if file.starts_with("file:") => {
                [file, &parsed[Position::AfterPath..]].concat()
            }
            (Some(origin), Ok(parsed)) => [origin, &parsed[Position::BeforePath..]].concat(),
            _ => url.to_owned(),
        }
    }

    pub(super) fn moved_text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace_origins(text, self.options.origins.iter())
    }

    /// A live text as it would be on the recorded origins.
    pub(super) fn text_at_home<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replace_origins(text, self.options.origins.iter().map(|(recorded, live)| (live, recorded)))
    }

    /// The origins that the plan would send another's secret to, each with the first such secret.
    pub fn crossings(&self) -> Vec<Crossing> {
        let of_step = |step: usize| {
            let (planned, opens) = (&self.steps[step], self.opens(step));
            let places =
                [(false, planned.site.as_deref()), (true, planned.origin.as_deref().filter(|_| opens))];
            let places = places.into_iter().filter(|_| planned.part_of.is_none());
            places.filter_map(move |(is_url, to)| self.crossing(step, is_url, self.moved_origin(to?)))
        };
        let mut origins = IndexSet::new();
        (0..self.steps.len()).flat_map(of_step).filter(|it| origins.insert(it.to.clone())).collect()
    }

    pub fn is_allowed(&self, crossing: &Crossing) -> bool {
        self.options.trusted.contains(&crossing.to)
    }

    /// Why a step's URL or input must not go to the origin `to`.
    pub(super) fn keep_secrets_home(&self, step: usize, is_url: bool, to: &str) -> Result<(), String> {
        let crossing = self.crossing(step, is_url, to).filter(|crossing| !self.is_allowed(crossing));
        crossing.map_or(Ok(()), |it| {
            Err(format!("It was held back: {it}. --share-secrets-with {to} allows that."))
        })
    }

    fn crossing(&self, step: usize, is_url: bool, to: &str) -> Option<Crossing> {
        let text = if is_url { &*self.steps[step].url } else { self.input(step).unwrap_or_default() };
        let named = placeholder::find(text).filter_map(|found| {
            let home = match self.steps[step].carrier_of(found.name) {
                Some(link) => self.fresh.secrets.get(found.name).map_or(link.from_step, |(_, step)| *step),
                // The user gave both the secret and the origin.
                None if self.is_destination(to) => return None,
                None => self.removed.first_user(found.name).filter(|first| *first < step)?,
            };
            Some((found.name, home))
        });
        // The trace may not have known it for one.
        let foreign = self.links_into(step, is_url).filter(|link| self.site_of(link.from_step) != to);
        let live = foreign.filter_map(|link| {
            let value = self.fresh.by_source.get(&link.source).filter(|value| **value != link.value)?;
            let has = |whole: &str, part: &str| part.len() >= MIN_SHARED_LENGTH && whole.contains(part);
            let mut secrets = self.redactor.secrets();
            let (name, _) = secrets.find(|(_, it)| it == value || has(it, value) || has(value, it))?;
            Some((name, link.from_step))
        });
        let (secret, home) = named.chain(live).find(|(_, home)| self.site_of(*home) != to)?;
        Some(Crossing { secret: secret.to_owned(), from: self.site_of(home).to_owned(), to: to.to_owned() })
    }

    /// The origin that a step's tool was on, or is planned to be.
    fn site_of(&self, step: usize) -> &str {
        let live = self.reports.get(step).and_then(|report| Some(&*report.live.as_ref()?.site));
        live.unwrap_or_else(|| self.moved_origin(self.steps[step].site.as_deref().unwrap_or_default()))
    }
}

fn replace_origins<'t, 'a>(
    text: &'t str,
    moves: impl Iterator<Item = (&'a String, &'a String)>,
) -> Cow<'t, str> {
    let mut edits = Vec::new();
    for (from, to) in moves.filter(|(from, to)| from != to) {
        // `http://localhost:3000` is not the start of `http://localhost:30001`.
        let goes_on = |rest: &str| {
            rest.strip_prefix(['.', ':', '-']).unwrap_or(rest).starts_with(char::is_alphanumeric)
        };
        let found = text.match_indices(from).map(|(at, _)| at..at + from.len());
        edits.extend(found.filter(|range| !goes_on(&text[range.end..])).map(|range| (range, to.clone())));
    }
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    json::splice(text, edits)
}
