//! Judging from the browser's events whether a page has loaded, and whether more tools may still come.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde_json::Value;
use webmcp_inspector::text::without_query;

use super::timers::Timers;

/// A request for data that is open for longer is taken for a stream or a long poll.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// A body that the page never reads is never reported as ended, so this much silence ends it.
const BODY_TIME: Duration = Duration::from_millis(400);

struct Request {
    start: Instant,
    /// When the answer's last piece came.
    heard: Option<Instant>,
    /// Whether the same was asked before, as a poll does.
    is_repeat: bool,
    /// The URL of a script or a frame's document. Without it, the page is not whole.
    part: Option<String>,
}

#[derive(Default)]
pub struct Loading {
    top_frame: Value,
    /// Why the top document cannot be inspected.
    pub failure: Option<String>,
    /// When the top document was parsed. Its `load` event can wait for ever on an image.
    pub parsed: Option<Instant>,
    /// The open requests that may bring code or data.
    requests: HashMap<String, Request>,
    /// The URL and body of each request for data so far.
    asked: HashSet<String>,
    /// The request of each frame whose document has been sent. The link hears of one only when it commits.
    pub frames: HashMap<String, String>,
    last_response: Option<Instant>,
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

    pub fn observe(&mut self, method: &str, params: impl FnOnce() -> Value, now: Instant) {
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
                self.requests.insert(request_id(&params), request);
            }
            "Network.responseReceived" => {
                let params = params();
                if params["type"] != "Document" {
                    return self.hear(&request_id(&params), now);
                }
                // A cross-site frame's request ends in another process, out of our sight.
                self.end_request(&request_id(&params), now);
                let status = params["response"]["status"].as_u64().filter(|status| *status >= 400);
                if params["frameId"] == self.top_frame {
                    self.failure = status.map(|status| format!("the server answered with status {status}"));
                } else if let Some(status) = status {
                    let url = without_query(params["response"]["url"].as_str().unwrap_or_default());
                    self.first_error.get_or_insert(format!("The frame {url} has status {status}."));
                } else if params["response"]["status"] == 200 && params["response"]["mimeType"] == "text/html"
                {
                    self.frames
                        .extend(params["frameId"].as_str().map(|id| (id.to_owned(), request_id(&params))));
                }
            }
            "Network.dataReceived" => self.hear(&request_id(&params()), now),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                let params = params();
                let id = request_id(&params);
                let part = self.end_request(&id, now);
                // As when its site forbids framing.
                self.frames.retain(|_, request| *request != id || method == "Network.loadingFinished");
                if let Some(url) = part.filter(|_| params["type"] == "Document" && params["canceled"] != true)
                {
                    let error = params["errorText"].as_str().unwrap_or_default();
                    self.first_error.get_or_insert(format!("The frame {url} did not load: {error}"));
                }
            }
            "Page.frameNavigated" => {
                let params = params();
                if params["frame"]["id"] == self.top_frame {
                    self.parsed = (params["type"] == "BackForwardCacheRestore").then_some(now);
                    self.timers = Timers::default();
                    // The last document's requests are not always reported as ended.
                    self.requests.clear();
                    self.asked.clear();
                    self.frames.clear();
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
                let path = without_query(url);
                let is_script = text.contains(" script") || path.ends_with(".js") || path.ends_with(".mjs");
                if level == "error" && is_script {
                    self.first_error = Some(format!("{text} {path}"));
                }
            }
            "Inspector.targetCrashed" => self.failure = Some("the page crashed".into()),
            "Runtime.bindingCalled" => {
                let params = params();
                let context = params["executionContextId"].as_u64().unwrap_or_default();
                self.timers.observe(context, params["payload"].as_str().unwrap_or_default(), now);
            }
            "Page.frameDetached" => {
                let params = params();
                // The other reason, a swap, moves it to the process of another site.
                if params["reason"] == "remove" {
                    self.frames.remove(params["frameId"].as_str().unwrap_or_default());
                }
            }
            _ => {}
        }
    }

    fn hear(&mut self, id: &str, now: Instant) {
        self.requests.entry(id.to_owned()).and_modify(|request| request.heard = Some(now));
    }

    /// Gives the request's URL, if it was for a part of the page.
    fn end_request(&mut self, id: &str, now: Instant) -> Option<String> {
        let request = self.requests.remove(id)?;
        if request.part.is_some() || !request.is_repeat && now < request.start + REQUEST_TIME {
            self.last_response = Some(now);
        }
        request.part
    }

    /// The scripts and frames that are still on their way.
    pub fn missing_parts(&self) -> impl Iterator<Item = &str> {
        self.requests.values().filter_map(|request| request.part.as_deref())
    }

    /// When the last of the page's known work ended or will end. `None` until the document is parsed.
    /// See [`Timers::last_due`] for `changed`.
    pub fn busy_until(&self, changed: Option<Instant>) -> Option<Instant> {
        let parsed = self.parsed?;
        let awaited = self.requests.values().filter(|request| !request.is_repeat || changed.is_none());
        let requests = awaited.map(|request| {
            let latest = request.start + REQUEST_TIME;
            request.heard.map_or(latest, |heard| latest.min(heard + BODY_TIME))
        });
        let timer = self.timers.last_due(parsed, changed);
        requests.chain(timer).chain(self.last_response).chain([parsed]).max()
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
            page.busy_until(None)
        };
        assert_eq!(
            observe("Network.requestWillBeSent", json!({ "requestId": "1", "type": "Image" }), 0),
            None
        );
        assert_eq!(observe("Page.domContentEventFired", json!({}), 10), Some(at(10)));
        let script = json!({ "requestId": "2", "type": "Script" });
        assert_eq!(observe("Network.requestWillBeSent", script.clone(), 20), Some(at(20) + REQUEST_TIME));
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
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut page = Loading::new(json!("top"));
        page.observe("Page.domContentEventFired", || json!({}), start);
        for (id, ms) in [("1", 0), ("2", 1000)] {
            let request = json!({ "requestId": id, "type": "Fetch", "request": { "url": "/news" } });
            page.observe("Network.requestWillBeSent", || request.clone(), at(ms));
            page.observe("Network.responseReceived", || request, at(ms + 10));
            assert_eq!(page.busy_until(Some(start)), Some(at(10) + BODY_TIME));
        }
    }

    #[test]
    fn a_frame_is_expected_from_its_response_until_it_fails_or_is_removed() {
        let mut page = Loading::new(json!("top"));
        let mut observe = |method: &str, params: Value| {
            page.observe(method, || params, Instant::now());
            page.frames.len()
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
            page.observe("Network.responseReceived", || response, Instant::now());
            assert_eq!(page.failure.is_some(), failed);
        }
    }
}
