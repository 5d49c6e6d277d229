//! The source of an open page, as the browser has it.

use std::collections::HashSet;

use serde_json::json;
use webmcp_inspector::pace::at_once;
use webmcp_inspector::source::{self, Syntax, Use};
use webmcp_inspector::text::without_query;

use crate::browser::Crashed;
use crate::session::Hung;
use crate::verbs::prelude::*;

/// Scans the documents and scripts of the page, and of the frames that share its process.
pub fn scan(session: &mut Session) -> Result<Vec<Use>> {
    let tree = session.cdp("Page.getResourceTree", json!({}))?;
    let (mut frames, mut seen, mut uses) = (vec![&tree["frameTree"]], HashSet::new(), Vec::new());
    while let Some(node) = frames.pop() {
        frames.extend(node["childFrames"].as_array().into_iter().flatten().rev());
        let resources = node["resources"].as_array().into_iter().flatten();
        let scripts =
            resources.filter(|resource| resource["type"] == "Script").map(|it| (it, Syntax::Script));
        for (resource, syntax) in [(&node["frame"], Syntax::Markup)].into_iter().chain(scripts) {
            let url = resource["url"].as_str().unwrap_or_default();
            if !source::is_page_source(url) || !seen.insert(url) {
                continue;
            }
            let frame = &node["frame"];
            let reply = session.cdp("Page.getResourceContent", json!({ "frameId": frame["id"], "url": url }));
            // A frame's own document is not among its resources, but its request has the id of its loader.
            let reply = reply.or_else(|error| match syntax {
                _ if is_fatal(&error) => Err(error),
                Syntax::Markup => {
                    session.cdp("Network.getResponseBody", json!({ "requestId": frame["loaderId"] }))
                }
                Syntax::Script => Err(error),
            });
            let reply = match reply {
                Err(error) if is_fatal(&error) => return Err(error),
                reply => reply.ok().filter(|reply| reply["base64Encoded"] != true).unwrap_or_default(),
            };
            match reply["content"].as_str().or(reply["body"].as_str()) {
                Some(text) => uses.extend(at_once(source::scan(text, syntax, url))),
                None => (session.notify)(&format!(
                    "Not scanned, since the browser has no text for it: {}",
                    without_query(url)
                )),
            }
        }
    }
    Ok(uses)
}

fn is_fatal(error: &anyhow::Error) -> bool {
    error.is::<Hung>() || error.is::<Crashed>()
}
