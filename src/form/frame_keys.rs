//! Tells apart the frames of one origin, so that tools of one name each keep an input of their own.

use std::collections::BTreeMap;

use crate::recording::{Document, DocumentId, Recording, ToolKey};
use crate::text::without_query;

/// A frame's key is the same on the next visit. Where an origin has several, it is made of the frame's path and its
/// position among frames with that path. A document keeps the key that it was given, whatever becomes of its URL or
/// of the other frames.
#[derive(Debug, Default)]
pub struct FrameKeys(BTreeMap<DocumentId, String>);

impl FrameKeys {
    pub fn of(&mut self, recording: &Recording, tool: &ToolKey) -> String {
        let Some(document) = recording.document(tool.document).filter(|it| !it.is_top()) else {
            return "top".into();
        };
        let key = self.0.get(&document.id).cloned().unwrap_or_else(|| self.choose(recording, document, tool));
        self.0.insert(document.id, key.clone());
        key
    }

    fn choose(&self, recording: &Recording, document: &Document, tool: &ToolKey) -> String {
        let is_free = |key: &String| recording.live_documents().all(|it| self.0.get(&it.id) != Some(key));
        // During a reload the other frames may not be there yet, so the position would be wrong.
        let inherited = self.0.iter().rev().filter(|(old, _)| recording.continues(**old, tool));
        let path = without_query(&document.url);
        let is_ahead = |other: &&Document| {
            !other.is_top()
                && without_query(&other.url) == path
                && recording.frame_order(other.id) < recording.frame_order(document.id)
        };
        let position = recording.live_documents().filter(is_ahead).count();
        let numbered = (position..).map(|position| format!("{:016x} {position}", digest(path)));
        // A path may hold a session's id or a step, so it counts only where it has to.
        let is_rival = |it: &Document| !it.is_top() && it.id != document.id && it.origin == document.origin;
        let only = (!recording.live_documents().any(is_rival)).then(|| format!("only {}", document.origin));
        inherited.map(|(_, key)| key.clone()).chain(only).chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// A path can hold a token, so it is not stored. This is FNV-1a: the standard hasher may change between releases.
fn digest(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::recording::testing::Tab;

    fn load(tab: &mut Tab, frames: &[&str]) {
        tab.navigate("https://a.test/");
        tab.register(json!({ "name": "find" }));
        for path in frames {
            tab.add_frame(&format!("https://a.test/{path}"));
            tab.register(json!({ "name": "find" }));
        }
    }

    fn keys(known: &mut FrameKeys, tab: &Tab) -> Vec<String> {
        let tools = tab.recording.tools().map(|(document, tool)| ToolKey::new(document.id, tool));
        tools.map(|tool| known.of(&tab.recording, &tool)).collect()
    }

    #[test]
    fn each_frame_has_its_own_key_and_has_it_again_on_the_next_visit() {
        let (mut tab, mut known) = (Tab::new("https://a.test/"), FrameKeys::default());
        load(&mut tab, &["cart?side=1", "help", "cart?side=2"]);
        let first = keys(&mut known, &tab);
        assert_eq!(first.iter().collect::<std::collections::HashSet<_>>().len(), 4);
        assert!(!first.concat().contains("cart"));

        load(&mut tab, &["help?at=9", "cart?side=1", "cart?side=2"]);
        assert_eq!(keys(&mut FrameKeys::default(), &tab), [0, 2, 1, 3].map(|it| first[it].clone()));
        load(&mut tab, &["cart?side=2"]);
        assert_eq!(keys(&mut known, &tab), [0, 3].map(|it| first[it].clone()));
    }

    #[test]
    fn the_only_frame_of_its_origin_keeps_its_key_when_its_path_changes() {
        let mut tab = Tab::new("https://a.test/");
        let [first, second] = ["pay/s81x/card", "pay/k42q/card"].map(|path| {
            load(&mut tab, &[path]);
            keys(&mut FrameKeys::default(), &tab)
        });
        assert_eq!(first, second);
        assert_ne!(first[0], first[1]);
    }
}
