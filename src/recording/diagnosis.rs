//! Why a tab shows no tools, and what to do next.

use super::{Access, Recording};
use crate::text::plain;
use crate::text::stack::SourceLocation;
use crate::tool::Registry;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    pub title: &'static str,
    pub advice: String,
    /// The line that `advice` speaks of.
    pub place: Option<SourceLocation>,
}

impl Recording {
    /// One cause, and no other. It makes sense only while there are no tools.
    pub fn why_no_tools(&self) -> Diagnosis {
        let top = self.top();
        let refused = self.live_documents().any(|document| !document.refusals.is_empty());
        let polyfilled = top.is_some_and(|top| !top.polyfills.is_empty());
        let (title, advice) = match top.map_or(Access::Connecting, |top| top.access) {
            _ if self.is_cut_off() => {
                ("The extension was reloaded", "Close DevTools and open it again to reconnect.")
            }
            Access::Connecting => (
                "Waiting for the page",
                "It has not answered yet. It may be loading, or paused in the debugger.",
            ),
            Access::Unreadable => (
                "Extensions cannot read this page",
                "Chrome keeps extensions out of its own pages, the Web Store and sites where you withheld access. Open your own site.",
            ),
            Access::FileAccess => (
                "This extension may not read local files",
                "Turn on \"Allow access to file URLs\" in its details on chrome://extensions, or serve the file from localhost.",
            ),
            Access::LoadFailed => {
                ("The page failed to load", "Check the address and that its server is running, then reload.")
            }
            Access::Crashed => ("The page crashed", "Reload it. The log keeps what happened before."),
            Access::FlagOff if !polyfilled => (
                "WebMCP is turned off in this browser",
                "Enable chrome://flags/#enable-webmcp-testing and relaunch, or start Chrome with --enable-features=WebMCP. For visitors, a site turns it on with an origin trial token.",
            ),
            Access::Insecure if !polyfilled => (
                "This origin is not secure",
                "WebMCP needs a secure context. Serve the page over HTTPS, or from localhost.",
            ),
            Access::Policy => (
                "The permissions policy turns tools off",
                "The page's Permissions-Policy header disallows \"tools\". Send tools=(self), or leave the directive out.",
            ),
            Access::DocumentDomain => (
                "WebMCP is off where document.domain can be set",
                "Remove the page's Origin-Agent-Cluster: ?0 header.",
            ),
            _ if self.announces_tools() => (
                "Tools are announced",
                "The page called waitForToolsUntil(), and its promise has not settled yet.",
            ),
            _ if refused => (
                "No tool was registered",
                "The page tried, and each attempt failed. Not registered has the causes.",
            ),
            _ => match self.removal(None) {
                Some(removal) => return removal,
                None => (
                    "This page has no tools",
                    "WebMCP works here. Call document.modelContext.registerTool(), or give a <form> a toolname and a tooldescription.",
                ),
            },
        };
        Diagnosis { title, advice: advice.to_owned(), place: None }
    }

    /// What became of a tool that the page had: the one of this name, or the last to go.
    pub fn removal(&self, name: Option<&str>) -> Option<Diagnosis> {
        let (name, place) = self.live_documents().find_map(|document| match name {
            Some(name) => document.removed.get_key_value(name),
            None => document.removed.last(),
        })?;
        let at =
            place.as_ref().map(|place| format!(" at {}", plain(&place.to_string(), 100))).unwrap_or_default();
        let advice = format!(
            "{} was registered, and then removed{at}. If it should still be there, register it again after that.",
            plain(name, 128)
        );
        Some(Diagnosis { title: "The page removed its tools", advice, place: place.clone() })
    }

    pub fn announces_tools(&self) -> bool {
        self.live_documents().any(|document| document.announces_tools)
    }

    pub fn has_webmcp(&self) -> bool {
        self.live_documents()
            .any(|document| document.access == Access::Native || !document.polyfills.is_empty())
    }

    /// Which implementations of WebMCP the tab has, for the status bar.
    pub fn api_summary(&self) -> String {
        let native = self.live_documents().any(|document| document.access == Access::Native);
        let has = |registry| self.live_documents().any(|document| document.polyfills.contains(&registry));
        let kinds = [
            (native, "native API"),
            (has(Registry::Polyfill), "polyfill"),
            (has(Registry::Legacy), "old navigator.modelContext polyfill"),
        ];
        let present: Vec<_> =
            kinds.into_iter().filter_map(|(present, name)| present.then_some(name)).collect();
        if present.is_empty() { "no WebMCP".to_owned() } else { present.join(" + ") }
    }
}

impl std::fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}. {}", self.title, self.advice)
    }
}
