//! Where each call was made. A page's own `url` is only the last that it had.

use super::Trace;
use super::format::EventKind;
use crate::Millis;

pub(crate) struct Place<'a> {
    /// The position of the top-level page.
    pub top: usize,
    /// That page's URL at the time.
    pub url: &'a str,
    /// The times of the navigations since the call before.
    pub navigations: Vec<Millis>,
}

impl Trace {
    /// One for each call.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let mut tops: Vec<usize> = Vec::new();
        self.pages.iter().for_each(|page| tops.push(page.parent.map_or(tops.len(), |parent| tops[parent])));
        let mut ahead: Vec<_> = self
            .events
            .iter()
            .filter_map(|event| match &event.kind {
                EventKind::Navigated { url, via, .. } => Some((event.at, event.page, url, via)),
                _ => None,
            })
            .collect();
        ahead.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ahead = ahead.into_iter().peekable();
        let mut urls: Vec<&str> = self.pages.iter().map(|page| &*page.url).collect();
        self.calls.iter().map(move |call| {
            let mut navigations = Vec::new();
            while let Some((at, page, url, via)) = ahead.next_if(|navigation| navigation.0 <= call.at) {
                urls[page] = url;
                navigations.extend(via.iter().chain([&at]));
            }
            let top = tops[call.page];
            Place { top, url: urls[top], navigations }
        })
    }
}
