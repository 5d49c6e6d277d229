//! The filter of the tool list.

use crate::tool::Tool;

/// Why a tool matches, the best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Name,
    NameInOtherCase,
    StartOfName,
    PartOfName,
    Title,
    Badge,
    Description,
}

impl Rank {
    /// `None` if the tool does not match. An empty filter ranks all tools alike.
    pub fn of(tool: &Tool, filter: &str) -> Option<Self> {
        let filter = filter.trim();
        let (wanted, name) = (filter.to_lowercase(), tool.name.to_lowercase());
        let is_in = |text: &str| text.to_lowercase().contains(&wanted);
        Some(match () {
            () if filter.is_empty() || tool.name == filter => Self::Name,
            () if name == wanted => Self::NameInOtherCase,
            () if name.starts_with(&wanted) => Self::StartOfName,
            () if name.contains(&wanted) => Self::PartOfName,
            () if is_in(&tool.title) => Self::Title,
            () if tool.badges().any(|badge| badge.label().starts_with(&wanted)) => Self::Badge,
            () if is_in(&tool.description) => Self::Description,
            () => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::recording::testing::Tab;

    #[test]
    fn a_name_outranks_a_title_a_badge_and_a_description() {
        let mut tab = Tab::new("https://a.test/");
        for tool in [
            json!({ "name": "a", "description": "Call read first." }),
            json!({ "name": "b", "annotations": { "readOnlyHint": true } }),
            json!({ "name": "c", "title": "Read it" }),
        ] {
            tab.register(tool);
        }
        for name in ["mark_read", "reader", "Read", "read", "other"] {
            tab.register(json!({ "name": name }));
        }
        let found = |filter| {
            let ranked = tab.recording.tools().filter_map(|(_, it)| Some((Rank::of(it, filter)?, &*it.name)));
            Vec::from_iter(std::collections::BTreeSet::from_iter(ranked).into_iter().map(|(_, name)| name))
        };
        assert_eq!(found(" read "), ["read", "Read", "reader", "mark_read", "c", "b", "a"]);
        assert_eq!([found("READ-O"), found("only")], [vec!["b"], vec![]]);
    }
}
