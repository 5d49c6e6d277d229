//! The members that people add to a trace. They are kept, and one that may be a slip is pointed out.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Trace;
use crate::json::is_note;
use crate::json::pointer::child;
use crate::text::quote;
use crate::text::words::{among, nearest};

pub type Notes = serde_json::Map<String, serde_json::Value>;
type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The format's own members, at the top and in each item of a list. A test holds them to the schema.
pub(super) const MEMBERS: [(&str, &str); 6] = [
    ("", "format version generator started secrets checks pages tools calls events"),
    ("checks", "tool path rule pattern"),
    (
        "pages",
        "url origin parent name at present loaded listed hooked hotUpdates access polyfills tools toolsOverLimit notRegistered forms",
    ),
    (
        "tools",
        "name title description inputSchema outputSchema annotations hintsFiltered registry written form",
    ),
    (
        "calls",
        "tool page caller at duration acceptedAt input outcome result resultNotJson error received destination lifecycle caveats unlinked expect",
    ),
    ("events", "at page beforeCall type tool cause error obstacle url how via count"),
];
const DOUBTS_LISTED: usize = 10;

impl Trace {
    /// `text` is what it was parsed from. Serde cannot collect unknown members beside raw ones.
    pub(super) fn read_notes(&mut self, text: &str) {
        fn parse<'a, T: Deserialize<'a> + Default>(json: Option<&&'a RawValue>) -> T {
            json.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
        }
        let top: Members = serde_json::from_str(text).unwrap_or_default();
        for (list, known) in MEMBERS {
            let items: Vec<Members> = match list {
                "" => vec![top.clone()],
                "tools" => parse::<BTreeMap<String, _>>(top.get(list)).into_values().collect(),
                _ => parse(top.get(list)),
            };
            let known: Vec<_> = known.split(' ').collect();
            for (notes, members) in self.notes_in(list).into_iter().zip(items) {
                let unknown = members.into_iter().filter(|(key, _)| !known.contains(&key.as_str()));
                notes.extend(unknown.map(|(key, json)| (key, parse(Some(&json)))));
            }
        }
    }

    pub(super) fn notes_in(&mut self, list: &str) -> Vec<&mut Notes> {
        match list {
            "checks" => self.checks.iter_mut().map(|it| &mut it.notes).collect(),
            "pages" => self.pages.iter_mut().map(|it| &mut it.notes).collect(),
            "tools" => self.tools.values_mut().map(|it| &mut it.notes).collect(),
            "calls" => self.calls.iter_mut().map(|it| &mut it.notes).collect(),
            "events" => self.events.iter_mut().map(|it| &mut it.notes).collect(),
            _ => vec![&mut self.notes],
        }
    }

    /// A sentence for each part that was written to have an effect, and has none.
    pub fn doubts(&mut self) -> Vec<String> {
        let slip =
            |meant: Option<&str>| meant.map(|it| format!(" Did you mean {}?", quote(it))).unwrap_or_default();
        let (mut doubts, ids) = (Vec::new(), self.tools.keys().cloned().collect::<Vec<_>>());
        for (list, known) in MEMBERS {
            for (index, notes) in self.notes_in(list).into_iter().enumerate() {
                for key in notes.keys().filter(|key| !is_note(key)) {
                    let parent = match list {
                        "" => String::new(),
                        "tools" => child("/tools", &ids[index]),
                        _ => format!("/{list}/{index}"),
                    };
                    let (path, slip) = (quote(&child(&parent, key)), slip(nearest(key, known.split(' '))));
                    doubts.push(format!("{path} is no member of a trace, and has no effect.{slip}"));
                }
            }
        }
        let called: HashSet<_> = self.calls.iter().map(|call| &*self.tools[&call.tool].name).collect();
        for (index, check) in self.checks.iter().enumerate() {
            const ROOTS: &str = "* outcome result error destination tool";
            if !called.contains(&*check.tool) {
                let (name, slip) = (quote(&check.tool), slip(nearest(&check.tool, called.iter().copied())));
                doubts.push(format!(
                    "`/checks/{index}` is for {name}, a tool that the trace does not call.{slip}"
                ));
            } else if !check.path.split('/').nth(1).is_some_and(|root| among(root, ROOTS)) {
                let (path, slip) = (quote(&check.path), slip(Some(&format!("/result{}", check.path))));
                doubts.push(format!("`/checks/{index}` has the path {path}, which no call has.{slip}"));
            }
        }
        let more = doubts.len().saturating_sub(DOUBTS_LISTED);
        doubts.truncate(DOUBTS_LISTED);
        doubts.extend((more > 0).then(|| format!("And {more} more of the kind.")));
        doubts
    }
}
