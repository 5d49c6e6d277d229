//! Reads the browser's events for what a page is doing, and for what went wrong in it.

use std::collections::HashSet;

use serde_json::Value;
use webmcp_inspector::Millis;
use webmcp_inspector::drive::{Activity, Request};
use webmcp_inspector::text::without_query;

use super::timers::Timers;

pub const NEEDS_LOGIN: &str = "the server answered with status 401: it wants a login, or refused this one. \
    For HTTP authentication, put the user name and password in the URL, before an @";

#[derive(Default)]
pub struct Loading {
    top_frame: Value,
    /// Why the top document cannot be inspected.
    pub failure: Option<String>,
    pub activity: Activity,
    /// The URL and body of each request for data so far.
    asked: HashSet<String>,
    timers: Timers,
    /// The first uncaught error, or script or frame that failed to load, which may be why a tool is missing.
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

    pub fn observe(&mut self, method: &str, params: impl FnOnce() -> Value, now: Millis) {
        let request_id = |params: &Value| params["requestId"].as_str().unwrap_or_default().to_owned();
        match method {
            "Network.requestWillBeSent" => {
                let params = params();
                let part = match params["type"].as_str() {
                    // A worker's script has no loader, and its request ends out of our sight.
                    _ if params["loaderId"] == "" => return,
                    Some("Document" | "Script") => params["request"]["url"].as_str().map(without_query),
                    Some("Fetch" | "XHR") => None,
                    _ => return,
                };
                let asked = format!("{}{}", params["request"]["url"], params["request"]["postData"]);
                let is_repeat = part.is_none() && !self.asked.insert(asked);
                let request = Request { start: now, heard: None, is_repeat, part: part.map(str::to_owned) };
                self.activity.requests.insert(request_id(&params), request);
            }
            "Network.responseReceived" => {
                let params = params();
                if params["type"] != "Document" {
                    return self.hear(&request_id(&params), now);
                }
                // A cross-site frame's request ends in another process, out of our sight.
                self.activity.end_request(&request_id(&params), now);
                let status = params["response"]["status"].as_u64().filter(|status| *status >= 400);
                if params["frameId"] == self.top_frame {
                    self.failure = status.map(|status| match status {
                        401 => NEEDS_LOGIN.to_owned(),
                        _ => format!("the server answered with status {status}"),
                    });
                } else if let Some(status) = status {
                    let url = without_query(params["response"]["url"].as_str().unwrap_or_default());
                    self.first_error.get_or_insert(format!("The frame {url} has status {status}."));
                } else if params["response"]["status"] == 200 && params["response"]["mimeType"] == "text/html"
                {
                    self.activity
                        .frames
                        .extend(params["frameId"].as_str().map(|id| (id.to_owned(), request_id(&params))));
                }
            }
            "Network.dataReceived" => self.hear(&request_id(&params()), now),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let params = params();
                let id = request_id(&params);
                let part = self.activity.end_request(&id, now);
                // As when its site forbids framing.
                self.activity
                    .frames
                    .retain(|_, request| *request != id || method == "Network.loadingFinished");
                if let Some(url) = part.filter(|_| params["type"] == "Document" && params["canceled"] != true)
                {
                    let error = params["errorText"].as_str().unwrap_or_default();
                    self.first_error.get_or_insert(format!("The frame {url} did not load: {error}"));
                }
            }
            "Page.frameNavigated" => {
                let params = params();
                if params["frame"]["id"] == self.top_frame {
                    // The last document's requests are not always reported as ended.
                    (self.activity, self.timers, self.asked) = Default::default();
                    self.activity.parsed = (params["type"] == "BackForwardCacheRestore").then_some(now);
                    self.first_error = None;
                    if let Some(url) = params["frame"]["unreachableUrl"].as_str() {
                        self.failure.get_or_insert(format!("the browser could not reach {url}"));
                    }
                }
            }
            "Page.domContentEventFired" => self.activity.parsed = Some(now),
            "Runtime.exceptionThrown" if self.first_error.is_none() => {
                let params = params();
                let thrown = &params["exceptionDetails"];
                let text = thrown["exception"]["description"].as_str().or(thrown["text"].as_str());
                // React's strict mode registers a tool and aborts at once, and few catch that rejection.
                self.first_error = text.filter(|text| !text.starts_with("AbortError")).map(str::to_owned);
            }
            "Log.entryAdded" if self.first_error.is_none() => {
                let params = params();
                let [level, text, url] =
                    ["level", "text", "url"].map(|key| params["entry"][key].as_str().unwrap_or_default());
                let path = without_query(url);
                let is_script = text.contains(" script") || path.ends_with(".js") || path.ends_with(".mjs");
                // Chrome says so of our own hook, in a frame that is sandboxed on purpose.
                if level == "error" && is_script && !text.starts_with("Blocked script execution") {
                    self.first_error = Some(format!("{text} {path}"));
                }
            }
            "Runtime.bindingCalled" => {
                let params = params();
                let context = params["executionContextId"].as_u64().unwrap_or_default();
                let report = params["payload"].as_str().unwrap_or_default();
                self.timers.observe(context, report, &mut self.activity, now);
            }
            "Page.frameDetached" => {
                let params = params();
                // The other reason, a swap, moves it to the process of another site.
                if params["reason"] == "remove" {
                    self.activity.frames.remove(params["frameId"].as_str().unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    fn hear(&mut self, id: &str, now: Millis) {
        self.activity.requests.entry(id.to_owned()).and_modify(|request| request.heard = Some(now));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn waits_for_scripts_and_near_timers_only() {
        let at = |ms: u32| f64::from(ms);
        let mut page = Loading::new(json!("top"));
        let mut observe = |method: &str, params: Value, ms| {
            page.observe(method, || params, at(ms));
            page.activity.busy_until(None)
        };
        assert_eq!(
            observe("Network.requestWillBeSent", json!({ "requestId": "1", "type": "Image" }), 0),
            None
        );
        assert_eq!(observe("Page.domContentEventFired", json!({}), 10), Some(at(10)));
        let script = json!({ "requestId": "2", "type": "Script" });
        assert_eq!(observe("Network.requestWillBeSent", script.clone(), 20), Some(at(5020)));
        assert_eq!(observe("Network.loadingFinished", script, 90), Some(at(90)));
        assert_eq!(
            observe("Runtime.bindingCalled", json!({ "payload": "1\0setTimeout\u{0}60000\0\0\0" }), 100),
            Some(at(90))
        );
        assert_eq!(
            observe("Runtime.bindingCalled", json!({ "payload": "2\0setTimeout\u{0}2000\0\0\0" }), 100),
            Some(at(2100))
        );
        assert_eq!(
            observe("Runtime.bindingCalled", json!({ "payload": "3\0setTimeout\u{0}2000\0\0\0" }), 2100),
            Some(at(2100))
        );
    }

    #[test]
    fn a_poll_and_an_unread_body_do_not_hold_up_a_page_with_tools() {
        let at = |ms: u32| f64::from(ms);
        let mut page = Loading::new(json!("top"));
        page.observe("Page.domContentEventFired", || json!({}), 0.0);
        for (id, ms) in [("1", 0), ("2", 1000)] {
            let request = json!({ "requestId": id, "type": "Fetch", "request": { "url": "/news" } });
            page.observe("Network.requestWillBeSent", || request.clone(), at(ms));
            page.observe("Network.responseReceived", || request, at(ms + 10));
            assert_eq!(page.activity.busy_until(Some(0.0)), Some(at(410)));
        }
    }

    #[test]
    fn a_frame_is_expected_from_its_response_until_it_fails_or_is_removed() {
        let mut page = Loading::new(json!("top"));
        let mut observe = |method: &str, params: Value| {
            page.observe(method, || params, 0.0);
            page.activity.frames.len()
        };
        let response = json!({ "status": 200, "mimeType": "text/html" });
        for id in ["a", "b"] {
            let sent = json!({ "type": "Document", "requestId": id, "frameId": id, "response": response });
            observe("Network.responseReceived", sent);
        }
        assert_eq!(observe("Page.frameDetached", json!({ "frameId": "a", "reason": "swap" })), 2);
        assert_eq!(observe("Page.frameDetached", json!({ "frameId": "a", "reason": "remove" })), 1);
        assert_eq!(observe("Network.loadingFailed", json!({ "requestId": "b" })), 0);
    }

    #[test]
    fn only_the_top_documents_status_is_a_failure() {
        let mut page = Loading::new(json!("top"));
        for (frame, failed) in [("inner", false), ("top", true)] {
            let response = json!({ "type": "Document", "frameId": frame, "response": { "status": 404 } });
            page.observe("Network.responseReceived", || response, 0.0);
            assert_eq!(page.failure.is_some(), failed);
        }
    }
}
