//! Waiting for the page's tools to come to rest, so that each step sees what the last one led to.

use crate::Millis;
use crate::recording::{Access, Document, Recording};

/// How long the tools must stay as they are after a call.
pub(super) const QUIET: Millis = 250.0;
/// A page that has just loaded without tools gets longer to register some.
const QUIET_WITHOUT_TOOLS: Millis = 1_500.0;
/// After this long, tools that keep changing and frames that keep loading are taken as they are.
const RESTLESS: Millis = 3_000.0;
/// The most that a navigation is waited for.
const LOAD_LIMIT: Millis = 15_000.0;

#[derive(Debug)]
pub(super) struct Settling {
    quiet: Millis,
    seen: Option<Seen>,
}

#[derive(Debug)]
struct Seen {
    began: Millis,
    /// When the top document was last seen not to be ready.
    arrived: Millis,
    changed: Millis,
    revision: u64,
}

impl Settling {
    pub fn new(quiet: Millis) -> Self {
        Self { quiet, seen: None }
    }

    /// When to look again, or `None` once the page is at rest.
    pub fn until(&mut self, recording: &Recording, now: Millis) -> Option<Millis> {
        let revision = recording.revisions().tools;
        let seen = self.seen.get_or_insert(Seen { began: now, arrived: now, changed: now, revision });
        if seen.revision != revision {
            (seen.revision, seen.changed) = (revision, now);
        }
        let latest = seen.began + LOAD_LIMIT;
        let until = if recording.is_navigating() || !recording.top().is_some_and(has_answered) {
            seen.arrived = now;
            latest.min(now + QUIET)
        } else if self.quiet > 0.0 && recording.live_documents().any(is_loading) {
            seen.arrived + RESTLESS
        } else {
            let bare = self.quiet > 0.0 && recording.tools().next().is_none();
            (seen.changed + if bare { QUIET_WITHOUT_TOOLS } else { self.quiet }).min(seen.arrived + RESTLESS)
        };
        Some(until.min(latest)).filter(|&until| now < until)
    }
}

fn is_out_of_reach(document: &Document) -> bool {
    matches!(document.access, Access::Unreadable | Access::FileAccess | Access::LoadFailed | Access::Crashed)
}

fn has_answered(document: &Document) -> bool {
    document.listed || is_out_of_reach(document)
}

fn is_loading(document: &Document) -> bool {
    !(is_out_of_reach(document) || document.listed && document.loaded)
}
