//! Which live page and frame stand for a recorded one.

use url::Url;

use super::Replay;
use super::ids::Spot;
use super::origins::origin_of;
use super::plan::Step;
use crate::recording::{Document, Recording};
use crate::secrets::placeholder;
use crate::trace::format::Page;

/// Whether two URLs are the same page but for their queries and the ids in their paths.
pub(super) fn is_like(recorded: &str, live: &str) -> bool {
    let (Ok(recorded), Ok(live)) = (Url::parse(recorded), Url::parse(live)) else { return false };
    let is_id =
        |segment: &str| segment.contains(|letter: char| letter.is_ascii_digit()) && !segment.contains('.');
    let segments = |url: &Url| {
        url.path().split('/').map(|part| if is_id(part) { "*" } else { part }).collect::<Vec<_>>().join("/")
    };
    segments(&recorded) == segments(&live)
}

pub(super) enum Found<'a> {
    Document(&'a Document),
    /// Why there is none yet.
    Missing(String),
    /// Several frames fit, and a call must not go to the wrong one.
    Several(usize),
}

impl Replay {
    /// Whether the live URL is the recorded one, given fresh values, secrets and the origin.
    pub(super) fn is_url(&self, recorded: &str, live: &str) -> bool {
        let expected = self.expected_text(Spot { tool: "", path: "" }, recorded, Some(live));
        expected == live || placeholder::capture(&expected, live).is_some()
    }

    /// The document that has a step's tool.
    pub(super) fn find<'a>(&self, step: usize, recording: &'a Recording) -> Found<'a> {
        let (planned, page) = (&self.steps[step], &self.trace.pages[self.trace.calls[step].page]);
        let name = &planned.tool.name;
        let Some(top) = recording.top() else { return Found::Missing("No page is open.".to_owned()) };
        if let Some(origin) = planned.origin.as_deref().map(|origin| self.moved_origin(origin))
            && top.origin != origin
            && origin_of(&top.url).as_deref() != Some(origin)
        {
            return Found::Missing(format!("The step belongs on {origin}, and the page is {}.", top.url));
        }
        if page.parent.is_none() && top.tools.contains_key(name) {
            return Found::Document(top);
        }
        let frames = recording.live_documents().filter(|document| !document.is_top());
        let mut places = vec![top];
        if page.url.is_empty() {
            places.extend(frames);
        } else if page.parent.is_some() {
            let scored: Vec<_> = frames
                .filter_map(|frame| Some((self.likeness(page, frame, planned, recording)?, frame)))
                .collect();
            let best = scored.iter().map(|(score, _)| *score).max();
            places = scored.iter().filter_map(|&(score, it)| (Some(score) == best).then_some(it)).collect();
        }
        let owners: Vec<_> = places.iter().filter(|document| document.tools.contains_key(name)).collect();
        match (owners.as_slice(), places.first()) {
            ([owner], _) => Found::Document(owner),
            ([], None) => Found::Missing(format!("The page has no frame like {}.", page.url)),
            ([], Some(place)) => Found::Missing(why_absent(name, place, recording)),
            (several, _) => Found::Several(several.len()),
        }
    }

    /// How well a live frame and those around it fit the recorded ones. `None` if they do not.
    fn likeness<'a>(
        &'a self,
        mut page: &'a Page,
        mut frame: &'a Document,
        step: &Step,
        recording: &'a Recording,
    ) -> Option<usize> {
        let (mut score, mut is_alone, mut is_bound) = (0, step.frame_is_alone, step.is_bound);
        while let (Some(outer_page), Some(outer_frame)) = (page.parent, frame.parent) {
            let same_origin = self.moved_origin(&page.origin) == frame.origin;
            let (same_name, like) = (page.name == frame.name, is_like(&page.url, &frame.url));
            // Another deployment's frames may come from origins of its own.
            let is_free = !std::mem::take(&mut is_bound) && !self.options.origins.contains_key(&page.origin);
            let may_have_moved = self.is_moved() && is_free && like;
            // The trace has a frame's last URL, and one with routes of its own starts at another.
            let is_named = same_name && (std::mem::take(&mut is_alone) || !page.name.is_empty());
            if !(same_origin && (like || is_named) || may_have_moved) {
                return None;
            }
            let signs = [same_origin, self.is_url(&page.url, &frame.url), same_name, like];
            score += signs.into_iter().fold(0, |score, sign| score * 2 + usize::from(sign));
            (page, frame) = (&self.trace.pages[outer_page], recording.document(outer_frame)?);
        }
        (page.parent.is_none() && frame.is_top()).then_some(score)
    }
}

/// The origin that a live document counts as, in the terms of [`origin_of`].
pub(super) fn site_of(document: &Document, recording: &Recording) -> String {
    let top = || origin_of(&recording.with_ancestors(document.id).last()?.url);
    if document.origin.starts_with("http") { document.origin.clone() } else { top().unwrap_or_default() }
}

fn why_absent(name: &str, place: &Document, recording: &Recording) -> String {
    let absent = format!("{} has no tool named {name}.", place.url);
    if let Some(refusal) = place.refusals.iter().find(|refusal| refusal.tool.name == name) {
        return format!("{absent} It was not registered: {}", refusal.reason());
    }
    match recording.live_documents().find(|document| document.tools.contains_key(name)) {
        Some(other) => format!("{absent} Another frame has one: {}.", other.label()),
        None => absent,
    }
}
