//! The trace file: a recording that can be kept, shared and replayed.

mod body;
mod cases;
mod checks;
mod draft;
mod extent;
mod file;
pub(crate) mod format;
mod from_recording;
pub(crate) mod mirrors;
mod nesting;
mod notes;
mod places;
mod redact;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod to_recording;

use std::time::{Duration, UNIX_EPOCH};

pub(crate) use self::body::Body;
pub use self::draft::Draft;
pub use self::file::{TraceError, check_size};
pub use self::format::{Check, Rule, Trace};
use crate::Millis;
use crate::recording::Recording;

/// The value of a trace's `format` member.
pub(crate) const FORMAT: &str = "webmcp-inspector-trace";
pub const VERSION: u64 = 1;
/// The last millisecond that RFC 3339 can name.
const END_OF_9999: u64 = 253_402_300_799_999;

impl Trace {
    fn empty(started: Millis) -> Self {
        Self {
            notes: Default::default(),
            format: FORMAT.to_owned(),
            version: VERSION,
            generator: concat!("webmcp-inspector ", env!("CARGO_PKG_VERSION")).to_owned(),
            started: rfc3339(started),
            secrets: Vec::new(),
            checks: Vec::new(),
            pages: Vec::new(),
            tools: Default::default(),
            calls: Vec::new(),
            events: Vec::new(),
        }
    }

    pub fn started(&self) -> Millis {
        let time = humantime::parse_rfc3339_weak(&self.started).unwrap_or(UNIX_EPOCH);
        time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as Millis
    }

    pub fn call_count(&self) -> usize {
        self.calls.len()
    }

    /// Takes those of `checks` that are for its own calls.
    pub fn take_checks(&mut self, checks: &[Check]) {
        let is_called =
            |check: &&Check| self.calls.iter().any(|call| self.tools[&call.tool].name == check.tool);
        self.checks = checks.iter().filter(is_called).cloned().collect();
    }

    /// False for steps from an evals.json, which have no pages or results to look at.
    pub fn is_recorded(&self) -> bool {
        self.pages.iter().any(|page| !page.url.is_empty())
    }

    /// A name for its file, without the extension: `localhost-2027-01-31-0930`.
    pub fn file_stem(&self) -> String {
        file_stem(
            self.pages.iter().rfind(|page| page.parent.is_none()).map(|page| &*page.origin),
            self.started(),
        )
    }

    /// The same for a recording, without making a trace of it.
    pub fn file_stem_of(recording: &Recording) -> String {
        let started = recording.entries().first().map(|entry| entry.time);
        file_stem(recording.top().map(|top| &*top.origin), started.unwrap_or_default())
    }
}

fn file_stem(origin: Option<&str>, started: Millis) -> String {
    let origin = origin.and_then(|origin| url::Url::parse(origin).ok());
    let host = origin.as_ref().and_then(url::Url::domain).unwrap_or("webmcp");
    let minute: String = rfc3339(started).chars().take(16).filter(|letter| *letter != ':').collect();
    format!("{host}-{}", minute.replace('T', "-"))
}

fn rfc3339(time: Millis) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis((time as u64).min(END_OF_9999)))
        .to_string()
}
