//! Opening DevTools on our panel.

use anyhow::Result;
use serde_json::{Value, json};

use super::Browser;

impl Browser {
    pub fn show_panel(&mut self, tab: &Value) -> Result<()> {
        let devtools = self.call("Target.openDevTools", json!({ "targetId": tab }))?["targetId"].take();
        let devtools = self.cdp.attach(&devtools)?;
        // `showPanel` is internal to DevTools, and does nothing until the extension has added its panel.
        let show = format!("InspectorFrontendAPI.showPanel({})", json!(format!("{}WebMCP", self.extension)));
        let panel = format!("{}/extension/pages/panel.html", self.extension);
        let shown = self.retry("the panel", |browser| {
            browser.cdp.evaluate(&devtools, &show)?;
            browser.find_target(|url| url.starts_with(&panel))
        });
        self.call("Target.detachFromTarget", json!({ "sessionId": devtools }))?;
        shown.map(drop)
    }
}
