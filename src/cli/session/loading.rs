//! Judging from the browser's events whether a page has loaded, and whether more tools may still come.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value;

/// The name under which timers.js reports.
pub const TIMER_BINDING: &str = "webmcpInspectorTimer";
/// A request that is open for longer is taken for a stream or a long poll.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// Timers that are due later than this after the document was parsed are not waited for.
const TIMER_WINDOW: Duration = Duration::from_millis(3500);

#[derive(Default)]
pub struct Loading {
    top_frame: Value,
    /// Why the top document cannot be inspected.
    pub failure: Option<String>,
    /// When the top document was parsed. Its `load` event can wait for ever on an image.
    pub parsed: Option<Instant>,
    /// The start of each open request that may bring code or data.
    requests: HashMap<String, Instant>,
    last_response: Option<Instant>,
    timers: Vec<Instant>,
    /// The first uncaught error or failed script, which may be why a tool is missing.
    pub first_error: Option<String>,
}

impl Loading {
    pub fn new(top_frame: Value) -> Self {
        Self { top_frame, ..Self::default() }
    }

    /// Forgets the present document.
    pub fn restart(&mut self) {
        *self = Self::new(self.top_frame.take());
    }

    pub fn observe(&mut self, method: &str, params: impl FnOnce() -> Value, now: Instant) {
        let request_id = |params: &Value| params["requestId"].as_str().unwrap_or_default().to_owned();
        match method {
            "Network.requestWillBeSent" => {
                let params = params();
                if matches!(params["type"].as_str(), Some("Document" | "Script" | "Fetch" | "XHR")) {
                    self.requests.insert(request_id(&params), now);
                }
            }
            "Network.responseReceived" => {
                let params = params();
                if params["type"] != "Document" {
                    return;
                }
                // A cross-site frame's request ends in another process, out of our sight.
                self.end_request(&request_id(&params), now);
                if params["frameId"] == self.top_frame {
                    let status = params["response"]["status"].as_u64().filter(|status| *status >= 400);
                    self.failure = status.map(|status| format!("the server answered with status {status}"));
                }
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.end_request(&request_id(&params()), now)
            }
            "Page.frameNavigated" => {
                let params = params();
                if params["frame"]["id"] == self.top_frame {
                    self.parsed = (params["type"] == "BackForwardCacheRestore").then_some(now);
                    self.timers.clear();
                    self.first_error = None;
                    if let Some(url) = params["frame"]["unreachableUrl"].as_str() {
                        self.failure.get_or_insert(format!("the browser could not reach {url}"));
                    }
                }
            }
            "Page.domContentEventFired" => self.parsed = Some(now),
            "Runtime.exceptionThrown" if self.first_error.is_none() => {
                let params = params();
                let thrown = &params["exceptionDetails"];
                let text = thrown["exception"]["description"].as_str().or(thrown["text"].as_str());
                self.first_error = text.map(str::to_owned);
            }
            "Log.entryAdded" if self.first_error.is_none() => {
                let params = params();
                let [level, text, url] =
                    ["level", "text", "url"].map(|key| params["entry"][key].as_str().unwrap_or_default());
                let path = url.split('?').next().unwrap_or_default();
                let is_script = text.contains(" script") || path.ends_with(".js") || path.ends_with(".mjs");
                if level == "error" && is_script {
                    self.first_error = Some(format!("{text} {url}"));
                }
            }
            "Inspector.targetCrashed" => self.failure = Some("the page crashed".into()),
            "Runtime.bindingCalled" => {
                let delay = params()["payload"].as_str().and_then(|delay| delay.parse().ok());
                let delay = delay.map(Duration::from_millis).filter(|delay| *delay <= TIMER_WINDOW);
                if self.parsed.is_none_or(|parsed| now < parsed + TIMER_WINDOW) {
                    self.timers.extend(delay.map(|delay| now + delay));
                }
            }
            _ => {}
        }
    }

    fn end_request(&mut self, id: &str, now: Instant) {
        if self.requests.remove(id).is_some_and(|start| now < start + REQUEST_TIME) {
            self.last_response = Some(now);
        }
    }

    /// When the last of the page's known work ended or will end. `None` until the document is parsed.
    pub fn busy_until(&self) -> Option<Instant> {
        let parsed = self.parsed?;
        let requests = self.requests.values().map(|start| *start + REQUEST_TIME);
        let timers = self.timers.iter().copied().filter(|due| *due <= parsed + TIMER_WINDOW);
        requests.chain(timers).chain(self.last_response).chain([parsed]).max()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn waits_for_scripts_and_near_timers_only() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut page = Loading::new(json!("top"));
        let mut observe = |method: &str, params: Value, ms| {
            page.observe(method, || params, at(ms));
            page.busy_until()
        };
        assert_eq!(
            observe("Network.requestWillBeSent", json!({ "requestId": "1", "type": "Image" }), 0),
            None
        );
        assert_eq!(observe("Page.domContentEventFired", json!({}), 10), Some(at(10)));
        let script = json!({ "requestId": "2", "type": "Script" });
        assert_eq!(observe("Network.requestWillBeSent", script.clone(), 20), Some(at(20) + REQUEST_TIME));
        assert_eq!(observe("Network.loadingFinished", script, 90), Some(at(90)));
        assert_eq!(observe("Runtime.bindingCalled", json!({ "payload": "60000" }), 100), Some(at(90)));
        assert_eq!(observe("Runtime.bindingCalled", json!({ "payload": "2000" }), 100), Some(at(2100)));
        assert_eq!(observe("Runtime.bindingCalled", json!({ "payload": "2000" }), 2100), Some(at(2100)));
    }

    #[test]
    fn only_the_top_documents_status_is_a_failure() {
        let mut page = Loading::new(json!("top"));
        for (frame, failed) in [("inner", false), ("top", true)] {
            let response = json!({ "type": "Document", "frameId": frame, "response": { "status": 404 } });
            page.observe("Network.responseReceived", || response, Instant::now());
            assert_eq!(page.failure.is_some(), failed);
        }
    }
}
