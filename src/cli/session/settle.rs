//! Waiting until a page has shown all its tools, and saying what is missing if it never does.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::json;
use webmcp_inspector::recording::Document;
use webmcp_inspector::text::{count, shorten};

use super::Session;
use crate::terminal;

/// How long a page with nothing left to do must keep its tools unchanged.
const QUIET: Duration = Duration::from_millis(250);
/// A page without tools gets longer, since it was presumably opened for some.
const QUIET_WITHOUT_TOOLS: Duration = Duration::from_millis(1000);
/// How long after it was parsed a page that is all there, but never comes to rest, is taken as it is.
const RESTLESS: Duration = Duration::from_secs(8);
/// A page that takes longer to answer was at work, however silent.
const PROMPT: Duration = Duration::from_millis(40);
/// The hook looks for polyfills at each `readystatechange`.
const HOOKS_LISTENERS: usize = 1;

impl Session {
    /// Waits until the page is all there, its requests and near timers are done, and its tools are at rest.
    pub(super) fn settle_by(&mut self, deadline: Instant) -> Result<()> {
        let (mut shape, mut changed, mut worked) = (self.shape(), Instant::now(), Instant::now());
        let (mut is_idle, mut listens_for_load) = (false, false);
        loop {
            if let Some(failure) = &self.loading.failure {
                bail!("{failure}");
            }
            let now = Instant::now();
            let has_tools = self.recording.tools().next().is_some();
            let busy = self.loading.busy_until(has_tools.then_some(changed));
            let is_there = |top: &Document| top.has_answered() && !top.url.starts_with("about:blank");
            let until = match self.loading.parsed.zip(busy) {
                Some((parsed, busy)) if self.recording.top().is_some_and(is_there) => {
                    let quiet = if has_tools { QUIET } else { QUIET_WITHOUT_TOOLS };
                    let at_rest = (busy.max(changed) + quiet).max(worked + QUIET);
                    let frames = self.recording.documents().iter().filter(|document| !document.is_top());
                    let is_ready =
                        |document: &Document| is_loaded(document) || document.is_top() && document.listed;
                    let is_ready = self.recording.live_documents().all(is_ready)
                        && frames.count() >= self.loading.frames.len();
                    let awaits_load = !self.recording.top().is_some_and(is_loaded);
                    let is_loaded = is_ready && !(awaits_load && listens_for_load);
                    let unseen = self.find_unseen();
                    let until = match &unseen {
                        Some(_) => deadline,
                        None if is_loaded => at_rest.min(parsed + RESTLESS),
                        None => parsed + RESTLESS,
                    };
                    let until = until.max(parsed + self.args.wait.unwrap_or_default());
                    if now < until {
                        is_idle = false;
                    } else if is_idle || now >= parsed + RESTLESS {
                        if unseen.is_none() && (!is_loaded || now < (changed + quiet).max(worked + QUIET)) {
                            terminal::note(
                                "The page was still busy, so tools may be missing. --wait gives it longer.",
                            );
                        }
                        self.unseen = unseen;
                        return Ok(());
                    } else {
                        is_idle = self.answers_promptly(parsed + RESTLESS);
                        worked = if is_idle { worked } else { Instant::now() };
                        listens_for_load =
                            awaits_load && self.listens_for_load(parsed + RESTLESS).unwrap_or(true);
                    }
                    until
                }
                _ if now >= deadline => return Err(self.too_slow()),
                _ => deadline,
            };
            self.pump_until(Some(until))?;
            let latest = self.shape();
            if latest != shape {
                (shape, changed) = (latest, Instant::now());
            }
        }
    }

    /// A long task sends no events, and may end by registering tools. On a loaded machine, the link lags too.
    fn answers_promptly(&mut self, deadline: Instant) -> bool {
        let asked = Instant::now();
        for target in [&self.page, &self.host] {
            // Only the time matters. A browser that has gone fails the next wait.
            _ = self.browser.cdp.call_until(
                target,
                "Runtime.evaluate",
                json!({ "expression": "0" }),
                deadline,
            );
        }
        asked.elapsed() < PROMPT
    }

    /// Whether the page has work that waits for its `load` event. If not, a slow image holds up no tool.
    fn listens_for_load(&mut self, deadline: Instant) -> Option<bool> {
        let mut call =
            |method, params| self.browser.cdp.call_until(&self.page, method, params, deadline).ok()?;
        let mut count = |object: &str, event: &str| {
            let object = call("Runtime.evaluate", json!({ "expression": object }))?;
            let found =
                call("DOMDebugger.getEventListeners", json!({ "objectId": object["result"]["objectId"] }))?;
            Some(found["listeners"].as_array()?.iter().filter(|listener| listener["type"] == event).count())
        };
        let on_window = count("window", "load")? + count("window", "pageshow")?;
        Some(on_window > 0 || count("document", "readystatechange")? > HOOKS_LISTENERS)
    }

    /// What grows while a page is still building its tools.
    fn shape(&self) -> Vec<(usize, usize, usize, bool)> {
        let shape = |document: &Document| {
            let forms = document.forms.iter().filter(|form| form.tool_name.is_some());
            let fields = forms.flat_map(|form| &form.controls).map(|control| 1 + control.options.len());
            (document.tools.len(), document.refusals.len(), fields.sum(), is_loaded(document))
        };
        self.recording.live_documents().map(shape).collect()
    }

    fn find_unseen(&self) -> Option<String> {
        let silent = self.recording.live_documents().filter(|document| !document.has_answered());
        let silent = silent.map(|document| webmcp_inspector::text::without_query(&document.url));
        let mut missing = silent.chain(self.loading.missing_parts());
        let first = shorten(missing.next()?, 200);
        let others = match missing.count() {
            0 => String::new(),
            more => format!(" and {}", count(more, "other part")),
        };
        Some(format!(
            "Tools may be missing: the page was still waiting for {first}{others}. --load-timeout gives it longer."
        ))
    }
}

fn is_loaded(document: &Document) -> bool {
    (document.listed && document.loaded) || document.is_out_of_reach()
}
