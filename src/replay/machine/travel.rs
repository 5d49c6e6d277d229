//! Getting to the page that a step runs on.

use std::borrow::Cow;

use super::Phase;
use super::own_calls::OwnCalls;
use crate::Millis;
use crate::drive::{Tick, Wait};
use crate::recording::Access;
use crate::replay::place::{Found, is_like};
use crate::replay::plan::Arrival;
use crate::replay::{Replay, Start, Verdict};

impl Replay {
    pub(super) fn begin(&mut self, step: usize, tick: &mut Tick) -> Option<Wait> {
        self.progress.phase = Phase::Finding { since: Some(tick.now) };
        if step == 0 {
            return self.set_out(tick);
        }
        let arrival = self.steps[step].arrival?;
        self.progress.phase =
            Phase::Following { until: tick.now + arrival.grace.min(self.timeout()), arrival };
        None
    }

    fn set_out(&mut self, tick: &mut Tick) -> Option<Wait> {
        if let Some(why) =
            self.unnamed_origins().first().map(|origin| format!("Say where the steps on {origin} run."))
        {
            return self.get_stuck(&why);
        }
        self.progress.start_url = tick.recording.top().map(|top| top.url.clone());
        if self.options.start != Start::Loaded {
            self.progress.own_calls = OwnCalls::after(tick.recording);
        }
        (self.options.start == Start::Recorded).then(|| self.open(self.destination(0), tick))?
    }

    fn destination(&self, step: usize) -> Result<String, String> {
        match &self.progress.start_url {
            Some(url) if self.steps[step].url.is_empty() => Ok(url.clone()),
            _ => self.url_to_open(step),
        }
    }

    pub(super) fn follow(
        &mut self,
        step: usize,
        arrival: Arrival,
        until: Millis,
        tick: &mut Tick,
    ) -> Option<Wait> {
        let url = &self.fresh_url(step).unwrap_or(Cow::from(&*self.steps[step].url)).into_owned();
        let arrived = tick.recording.top().is_some_and(|top| {
            let (document, old_url) = self.progress.last_place.as_ref().map(|(id, url)| (*id, url)).unzip();
            let moved = document != Some(top.id) || !arrival.new_document && old_url != Some(&top.url);
            moved && (self.is_url(url, &top.url) || arrival.direct && is_like(url, &top.url))
        });
        let until = if tick.recording.is_navigating() { until + self.timeout() } else { until };
        if !arrived && tick.now < until {
            return Some(Wait::Until(until));
        }
        // Loading a single-page app's URL would lose its state, which is worse than being at another route.
        if arrived || !arrival.new_document && matches!(self.find(step, tick.recording), Found::Document(_)) {
            self.progress.phase = Phase::Finding { since: Some(tick.now) };
            return None;
        }
        let before = self.steps[step - 1].part_of.unwrap_or(step - 1);
        match self.destination(step) {
            Err(why) => self.conclude(Verdict::NotRun, why),
            // Loading that page may be all that the tool does.
            Ok(url) if self.progress.declined == Some(before) && (arrival.caused || arrival.grace > 0.0) => {
                self.progress.declined = None;
                let declined = before + 1;
                self.get_stuck(&format!(
                    "Step {declined} was not allowed, and the next is on the page that followed it. Continue opens {url}"
                ))
            }
            Ok(url) => {
                self.progress.notes.extend(
                    (self.steps[step].case.is_none()).then(|| format!("The replay opened {url} for it.")),
                );
                self.open(Ok(url), tick)
            }
        }
    }

    fn open(&mut self, url: Result<String, String>, tick: &mut Tick) -> Option<Wait> {
        let url = match url {
            Ok(url) => url,
            Err(why) => return self.get_stuck(&why),
        };
        // Going to the present URL with a fragment would only scroll.
        let reloaded = url.contains('#') && tick.recording.top().is_some_and(|top| top.url == url);
        if reloaded {
            tick.outbox.reload()
        } else {
            tick.outbox.navigate(url.clone())
        }
        let (left, until) = (tick.recording.top().map(|top| top.id), tick.now + self.timeout());
        self.progress.phase = Phase::Loading { url, left, reloaded, until };
        None
    }

    pub(super) fn await_page(&mut self, tick: &mut Tick) -> Option<Wait> {
        let Phase::Loading { url, left, reloaded, until } = &mut self.progress.phase else { return None };
        let problem = match tick.recording.top() {
            Some(top) if Some(top.id) == *left || top.access == Access::Connecting => {
                if Some(top.id) == *left
                    && url.contains('#')
                    && top.url == *url
                    && !std::mem::replace(reloaded, true)
                {
                    tick.outbox.reload();
                }
                None
            }
            Some(top) => match top.access {
                Access::LoadFailed => Some("could not be loaded"),
                Access::Crashed => Some("crashed"),
                Access::Unreadable | Access::FileAccess => Some("is closed to extensions"),
                _ => {
                    self.progress.phase = Phase::Finding { since: Some(tick.now) };
                    return None;
                }
            },
            None => None,
        };
        match problem.or((tick.now >= *until).then_some("did not load in time")) {
            Some(problem) => {
                let why = format!("{url} {problem}.");
                self.get_stuck(&why)
            }
            None => Some(Wait::Until(*until)),
        }
    }
}
