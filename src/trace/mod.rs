//! The trace file: a recording that can be kept, shared and replayed.

mod body;
mod file;
pub(crate) mod format;
mod from_recording;
mod layout;
pub(crate) mod mirrors;
mod redact;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod to_recording;

use std::time::{Duration, UNIX_EPOCH};

pub(crate) use self::body::Body;
pub use self::file::{MAX_BYTES, TraceError, check_size};
pub use self::format::{Check, Removal, Rule, Trace};
pub(crate) use self::layout::lay_out;
use crate::Millis;

/// The value of a trace's `format` member.
pub const FORMAT: &str = "webmcp-inspector-trace";
const VERSION: u64 = 1;
/// The last millisecond that RFC 3339 can name.
const END_OF_9999: u64 = 253_402_300_799_999;

impl Trace {
    fn empty(started: Millis) -> Self {
        let started = UNIX_EPOCH + Duration::from_millis((started as u64).min(END_OF_9999));
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            generator: concat!("webmcp-inspector ", env!("CARGO_PKG_VERSION")).to_owned(),
            started: humantime::format_rfc3339_millis(started).to_string(),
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

    /// A name for its file, without the extension: `localhost-2027-01-31-0930`.
    pub fn file_stem(&self) -> String {
        let page = self.calls.first().map(|call| call.page).unwrap_or(self.pages.len().saturating_sub(1));
        let origin = self.pages.get(page).and_then(|page| url::Url::parse(&page.origin).ok());
        let host = origin.as_ref().and_then(url::Url::domain).unwrap_or("webmcp");
        let time: String = self.started.chars().take(16).filter(|letter| *letter != ':').collect();
        format!("{host}-{}", time.replace('T', "-"))
    }
}

/// A value's type as JSON names it.
pub fn type_name(value: &serde_json::Value) -> &'static str {
    use serde_json::Value;
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
