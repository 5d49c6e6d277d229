//! The words of a row of the Log. The view draws them and the filter searches them.

use std::borrow::Cow;

use super::{Call, EntryKind, Navigation, Received, Returned};
use crate::text::{count, short_url};

impl EntryKind {
    /// What happened, and the name or URL that it happened to. A call has neither.
    pub fn summary(&self) -> (Cow<'_, str>, &str) {
        let (what, subject): (_, &str) = match self {
            Self::Call(_) => ("", ""),
            Self::Activated(tool) => ("toolactivated", &tool.name),
            Self::Cancelled(tool) => ("toolcancel", &tool.name),
            Self::Added(tool) => ("Registered", &tool.name),
            Self::Removed(tool) => ("Removed", &tool.name),
            Self::Refused(refusal) => ("Registration refused", &refusal.tool.name),
            Self::Navigated { url, how } => {
                let verb = match how {
                    Navigation::Present => "Recording began on",
                    Navigation::Load => "Navigated to",
                    Navigation::Restore => "Restored from the back/forward cache:",
                    Navigation::SameDocument => "Moved within the page to",
                };
                (verb, short_url(url))
            }
            Self::Dropped(number) => {
                let events = count(*number as usize, "event");
                return (format!("{events} dropped: more than the inspector can hold").into(), "");
            }
        };
        (what.into(), subject)
    }
}

impl Call {
    pub fn input_summary(&self) -> &str {
        self.input.as_ref().map_or("(not captured)", |input| &input.text)
    }

    /// Its error, its result or where it led. Of a long result it may be only the start.
    pub fn output_summary(&self) -> Option<Cow<'_, str>> {
        match (&self.error, &self.returned, &self.received) {
            (Some(error), ..) | (None, None, Some(Received::Error(error))) => Some(error.to_string().into()),
            (_, Some(Returned::Nothing), _) => Some("undefined".into()),
            (_, Some(Returned::NotJson(text) | Returned::Unserialisable(text)), _) => Some(text.into()),
            _ => match self.result() {
                Some(result) => Some(result.preview()),
                None => self.destination.as_ref().map(|to| short_url(&to.url).into()),
            },
        }
    }
}
