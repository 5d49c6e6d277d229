//! What a host with a debugger knows of a page's work, and which of it may still bring tools.

use std::collections::HashMap;

use super::waits;
use crate::Millis;

/// Of one top-level document.
#[derive(Debug, Default)]
pub struct Activity {
    /// When it was parsed. Its `load` event can wait for ever on an image.
    pub parsed: Option<Millis>,
    /// The open requests that may bring code or data, by id.
    pub requests: HashMap<String, Request>,
    /// The request of each frame whose document has been sent. The link hears of one only when it commits.
    pub frames: HashMap<String, String>,
    /// Whether it has work that waits for its `load` event. If not, a slow image holds up no tool.
    pub listens_for_load: bool,
    /// When the latest ping was sent, and when it was answered.
    pub ping: Option<(Millis, Millis)>,
    last_response: Option<Millis>,
    timers: HashMap<String, Timer>,
}

#[derive(Debug)]
pub struct Request {
    pub start: Millis,
    /// When the answer's last piece came.
    pub heard: Option<Millis>,
    /// Whether the same was asked before, as a poll does.
    pub is_repeat: bool,
    /// The URL of a script or a frame's document. Without it, the page is not whole.
    pub part: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeats {
    Never,
    /// A timeout that is set again each time it fires.
    Rearmed,
    Interval,
}

#[derive(Debug)]
pub struct Timer {
    /// For an interval, the first time.
    pub due: Millis,
    pub repeats: Repeats,
    pub mentions_tools: bool,
}

impl Activity {
    /// Gives the request's URL, if it was for a part of the page.
    pub fn end_request(&mut self, id: &str, now: Millis) -> Option<String> {
        let request = self.requests.remove(id)?;
        if request.part.is_some() || !request.is_repeat && now < request.start + waits::REQUEST {
            self.last_response = Some(now);
        }
        request.part
    }

    pub fn set_timer(&mut self, id: String, timer: Timer, now: Millis) {
        self.timers.extend((timer.due <= now + waits::TIMERS).then_some((id, timer)));
    }

    /// A poll clears its timer as it acts, so what follows is still waited for.
    pub fn clear_timer(&mut self, id: &str, now: Millis) {
        if let Some(timer) = self.timers.get_mut(id) {
            (timer.due, timer.repeats) = (now, Repeats::Never);
        }
    }

    /// When the last of the known work ended or will end; `None` until the document is parsed. `changed` is when
    /// its tools last did. On a page that has none yet, polls and clocks count too.
    pub fn busy_until(&self, changed: Option<Millis>) -> Option<Millis> {
        let parsed = self.parsed?;
        let awaited = self.requests.values().filter(|request| !request.is_repeat || changed.is_none());
        let requests = awaited.map(|it| {
            (it.start + waits::REQUEST).min(it.heard.map_or(Millis::MAX, |heard| heard + waits::BODY))
        });
        let end = parsed + waits::TIMERS;
        let due = |timer: &Timer| match (timer.repeats, changed) {
            (Repeats::Interval, _) => (changed.is_none() || timer.mentions_tools).then_some(end),
            (Repeats::Rearmed, Some(changed))
                if !timer.mentions_tools && timer.due > changed + waits::NEXT_TICK =>
            {
                None
            }
            _ => Some(timer.due),
        };
        let timers = self.timers.values().filter(|timer| timer.due <= end).filter_map(due);
        Some(requests.chain(timers).chain(self.last_response).fold(parsed, Millis::max))
    }
}
