//! Loading a page, and giving `Readiness` the facts that only a debugger can get.

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use url::Url;
use webmcp_inspector::Millis;
use webmcp_inspector::drive::{Readiness, Rest, waits};
use webmcp_inspector::report::terminal::indented;
use webmcp_inspector::text::{as_typed, count, shorten};

use super::loading::NEEDS_LOGIN;
use super::{Session, instant, now};

/// The hook looks for polyfills at each `readystatechange`.
const HOOKS_LISTENERS: usize = 1;

#[derive(Debug, thiserror::Error)]
#[error("the page did not respond in {}, as if a script were in an endless loop. --load-timeout gives it longer", as_typed(*.0))]
pub struct Hung(pub Millis);

impl Session {
    /// Loads a page in the present tab and waits for its tools.
    pub(super) fn navigate(&mut self, url: &Url) -> Result<()> {
        let (timeout, deadline) = (self.args.load_timeout, now() + self.args.load_timeout);
        let too_slow = || anyhow!("it did not load in {}. --load-timeout gives it longer", as_typed(timeout));
        let reply = self.ask("Page.navigate", json!({ "url": url.as_str() }), deadline)?;
        let reply = reply.ok_or_else(too_slow)?;
        ensure!(reply["isDownload"] != true, "it is a download, not a page");
        // A change of fragment has no loader, and keeps the document.
        if reply.get("loaderId").is_some() {
            self.loading.restart();
        }
        match reply["errorText"].as_str() {
            // The page's events give the status itself.
            None | Some("net::ERR_HTTP_RESPONSE_CODE_FAILURE") => {}
            Some("net::ERR_CONNECTION_REFUSED") => {
                bail!("the connection was refused. Is its server running?")
            }
            Some("net::ERR_INVALID_AUTH_CREDENTIALS") => bail!(NEEDS_LOGIN),
            Some(error) => bail!("{error}"),
        }
        self.unseen = None;
        match self
            .settle(Readiness::of_load(deadline - now(), self.args.wait.unwrap_or_default()), deadline)?
        {
            Rest::Absent => return Err(too_slow()),
            Rest::Busy => {
                (self.notify)("The page was still busy, so tools may be missing. --wait gives it longer.")
            }
            Rest::Incomplete(missing) => (self.notify)(self.unseen.insert(describe_missing(&missing))),
            _ => {}
        }
        if let Some(error) = self.loading.first_error.take() {
            let error = indented(&shorten(&self.public(&error), 500), 2);
            (self.notify)(&format!("A part of the page failed, so tools may be missing:\n{error}"));
        }
        Ok(())
    }

    fn settle(&mut self, mut readiness: Readiness, deadline: Millis) -> Result<Rest> {
        let mut check_at = Some(deadline);
        loop {
            if let Some(failure) = &self.loading.failure {
                bail!("{failure}");
            }
            let soonest = |time: Millis| check_at.map_or(time, |check| check.min(time));
            match readiness.check(&self.recording, Some(&self.loading.activity), now()) {
                Rest::NotYet(_) | Rest::Ping(_) if check_at.is_some_and(|check| check <= now()) => {
                    check_at = None;
                    self.check_responds(deadline)?;
                }
                Rest::NotYet(time) => self.pump(Some(soonest(time)))?,
                Rest::Ping(time) => self.ping(soonest(time))?,
                verdict @ (Rest::Ready | Rest::Absent) => return Ok(verdict),
                verdict => return self.check_responds(deadline).map(|()| verdict),
            }
        }
    }

    fn check_responds(&mut self, deadline: Millis) -> Result<()> {
        let answer =
            self.ask("Runtime.evaluate", json!({ "expression": "0" }), deadline.max(now() + waits::HANG));
        // A page that is navigating fails it in other ways.
        ensure!(!matches!(answer, Ok(None)), Hung(self.args.load_timeout));
        self.pump(Some(0.0))
    }

    fn ping(&mut self, deadline: Millis) -> Result<()> {
        let sent = now();
        // On a loaded machine, the link lags too. Only the time matters, and a browser that has gone fails below.
        for target in [&self.page, &self.host] {
            let nothing = json!({ "expression": "0" });
            _ = self.browser.cdp.call_until(target, "Runtime.evaluate", nothing, instant(deadline));
        }
        self.loading.activity.ping = Some((sent, now()));
        if self.recording.top().is_some_and(|top| !top.loaded) {
            self.loading.activity.listens_for_load = self.listens_for_load(deadline).unwrap_or(true);
        }
        self.pump(Some(0.0))
    }

    fn listens_for_load(&mut self, deadline: Millis) -> Option<bool> {
        let mut ask = |method, params| self.ask(method, params, deadline).ok()?;
        let mut count = |object: &str, event: &str| {
            let object = ask("Runtime.evaluate", json!({ "expression": object }))?;
            let found =
                ask("DOMDebugger.getEventListeners", json!({ "objectId": object["result"]["objectId"] }))?;
            Some(found["listeners"].as_array()?.iter().filter(|listener| listener["type"] == event).count())
        };
        let on_window = count("window", "load")? + count("window", "pageshow")?;
        Some(on_window > 0 || count("document", "readystatechange")? > HOOKS_LISTENERS)
    }

    pub(super) fn ask(&mut self, method: &str, params: Value, deadline: Millis) -> Result<Option<Value>> {
        self.browser.cdp.call_until(&self.page, method, params, instant(deadline))
    }
}

fn describe_missing(urls: &[String]) -> String {
    let first = shorten(urls.first().map_or("", String::as_str), 200);
    let others =
        if urls.len() > 1 { format!(" and {}", count(urls.len() - 1, "other part")) } else { String::new() };
    format!(
        "Tools may be missing: the page was still waiting for {first}{others}. --load-timeout gives it longer."
    )
}
