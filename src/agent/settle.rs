//! Waiting for the page's tools to come to rest, so that each step sees what the last one led to.

use crate::Millis;
use crate::recording::{Document, DocumentId, Recording};
use crate::tool::is_valid_name;

/// How long the tools must stay as they are after a call.
const QUIET: Millis = 250.0;
/// A new page gets longer, as its scripts may register tools after it has loaded.
const QUIET_AFTER_LOAD: Millis = 1_000.0;
/// After this long, tools that keep changing and frames that keep loading are taken as they are.
const RESTLESS: Millis = 3_000.0;
/// The most that a navigation is waited for.
const LOAD_LIMIT: Millis = 15_000.0;

#[derive(Debug, Default)]
pub(super) struct Settling {
    /// The top document before the call. Without a call, only a navigation is waited for.
    before_call: Option<DocumentId>,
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
    pub fn after_call(top: DocumentId) -> Self {
        Self { before_call: Some(top), seen: None }
    }

    /// When to look again, or `None` once the page is at rest.
    pub fn until(&mut self, recording: &Recording, now: Millis) -> Option<Millis> {
        let revision = recording.revisions().tools;
        let seen = self.seen.get_or_insert(Seen { began: now, arrived: now, changed: now, revision });
        if seen.revision != revision {
            (seen.revision, seen.changed) = (revision, now);
        }
        let top = recording.top().filter(|top| top.has_answered() && !recording.is_navigating());
        let until = match top {
            None => {
                seen.arrived = now;
                now + QUIET
            }
            Some(top) => {
                let is_new = self.before_call.map_or(seen.arrived > seen.began, |before| before != top.id);
                let at_rest = match self.before_call {
                    _ if is_new && recording.live_documents().any(is_loading) => Millis::INFINITY,
                    _ if is_new => seen.changed + QUIET_AFTER_LOAD,
                    Some(_) => seen.changed + QUIET,
                    None => now,
                };
                at_rest.min(seen.arrived + RESTLESS)
            }
        };
        Some(until.min(seen.began + LOAD_LIMIT)).filter(|&until| now < until)
    }
}

fn is_loading(document: &Document) -> bool {
    // The listing that has a form's tool can come well after the `load` event.
    let mut declared =
        document.forms.iter().filter(|form| form.tool_description.is_some()).flat_map(|form| &form.tool_name);
    let awaits_form = declared.any(|name| is_valid_name(name) && !document.tools.contains_key(name));
    !document.is_out_of_reach() && (!document.listed || !document.loaded || awaits_form)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::recording::testing::Tab;

    #[test]
    fn a_new_page_is_waited_for_until_its_form_is_listed() {
        let mut tab = Tab::new("https://a.example/");
        let mut settling = Settling::after_call(DocumentId(0));
        assert_eq!(settling.until(&tab.recording, 0.0), Some(QUIET));
        tab.link(json!({"navigating": true}));
        assert!(settling.until(&tab.recording, 5_000.0).is_some());

        tab.navigate("https://a.example/next");
        tab.link(json!({"navigating": false}));
        tab.relay(json!({"forms": [{"toolName": "send", "toolDescription": "Send."}]}));
        assert_eq!(settling.until(&tab.recording, 5_100.0), Some(5_000.0 + RESTLESS));
        tab.list(&[json!({"name": "send", "description": "Send."})], &[]);
        assert_eq!(settling.until(&tab.recording, 6_500.0), Some(6_500.0 + QUIET_AFTER_LOAD));
        assert_eq!(settling.until(&tab.recording, 7_500.0), None);
    }

    #[test]
    fn tools_that_never_rest_are_taken_as_they_are() {
        let (mut tab, mut settling) = (Tab::new("https://a.example/"), Settling::after_call(DocumentId(0)));
        let ended = (0..100).map(|tick| f64::from(tick) * 100.0).find(|&now| {
            tab.register(json!({"name": format!("tool_{now}"), "description": "A tool."}));
            settling.until(&tab.recording, now).is_none()
        });
        assert_eq!(ended, Some(RESTLESS));
    }
}
