//! A page in a headless browser, recorded through the extension's own scripts.

mod loading;
mod settle;
mod timers;

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use url::Url;
use webmcp_inspector::Millis;
use webmcp_inspector::drive::{Machine, Outbox, Wait};
use webmcp_inspector::recording::Recording;
use webmcp_inspector::text::shorten;

use self::loading::Loading;
use crate::browser::{Browser, LaunchArgs, Message, Target, Window};
use crate::terminal;

/// The name under which headless.js passes on the link's text.
const LINK_BINDING: &str = "deliver";

/// The options of every verb that opens a page without a window.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// The least time to wait for tools once a page has loaded, such as 5s
    #[arg(long, value_name = "TIME", value_parser = duration)]
    wait: Option<Duration>,
    /// How long a page may take to load
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "30s")]
    load_timeout: Duration,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl From<LaunchArgs> for BrowserArgs {
    fn from(launch: LaunchArgs) -> Self {
        Self { wait: None, load_timeout: Duration::from_secs(30), launch }
    }
}

/// Reads an option such as `500ms`, `2m` or `30`, which is seconds.
pub fn duration(typed: &str) -> Result<Duration> {
    let length = match typed.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(typed).ok(),
    };
    let length = length.context("write a length of time, such as 500ms, 30s or 2m")?;
    ensure!(length <= Duration::from_secs(24 * 60 * 60), "the most is 24h");
    Ok(length)
}

/// The clock that a recording's times are on.
pub fn now() -> Millis {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0.0, |elapsed| elapsed.as_secs_f64() * 1000.0)
}

pub struct Session {
    pub recording: Recording,
    /// What is put here is sent by the next [`Session::pump`].
    pub outbox: Outbox,
    /// What the last page had still not shown when the wait for it ended.
    pub unseen: Option<String>,
    args: BrowserArgs,
    browser: Browser,
    /// The extension page that hosts the link.
    host: Target,
    page: Target,
    loading: Loading,
    tabs_opened: u32,
}

impl Session {
    /// Starts a browser, with no page yet.
    pub fn start(args: &BrowserArgs) -> Result<Self> {
        let mut browser = Browser::start(&args.launch, Window::Headless)?;
        browser.cdp.send(&Target::default(), "Browser.setDownloadBehavior", json!({ "behavior": "deny" }))?;
        let tab = browser.new_tab(&format!("{}/extension/pages/headless.html", browser.extension))?;
        let host = browser.cdp.attach(&tab)?;
        browser.retry("the extension's page", |browser| {
            Ok((browser.cdp.evaluate(&host, "'inspector' in globalThis")? == true).then_some(()))
        })?;
        browser.cdp.call(&host, "Runtime.addBinding", json!({ "name": LINK_BINDING }))?;
        Ok(Self {
            recording: Recording::default(),
            outbox: Outbox::new(now()),
            unseen: None,
            args: args.clone(),
            browser,
            host,
            page: Target::default(),
            loading: Loading::default(),
            tabs_opened: 0,
        })
    }

    /// Starts a browser and opens one page in it.
    pub fn visit(args: &BrowserArgs, url: &Url) -> Result<Self> {
        let mut session = Self::start(args)?;
        session.open(url)?;
        Ok(session)
    }

    /// Loads a page in a fresh tab, with a fresh recording, and waits for its tools.
    pub fn open(&mut self, url: &Url) -> Result<()> {
        self.open_blank()?;
        self.navigate(url)
    }

    /// Replaces the tab with a blank one and begins a new recording.
    pub fn open_blank(&mut self) -> Result<()> {
        self.tabs_opened += 1;
        let blank = format!("about:blank#{}", self.tabs_opened);
        self.browser.cdp.evaluate(&self.host, &format!("inspector.openTab({})", json!(blank)))?;
        if self.tabs_opened > 1 && self.args.launch.profile.is_none() {
            self.forget_visits()?;
        }
        let tab = self.browser.retry("a tab", |browser| browser.find_target(|url| url == blank))?;
        self.page = self.browser.cdp.attach(&tab)?;
        for (method, params) in [
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({})),
            ("Log.enable", json!({})),
            ("Runtime.addBinding", json!({ "name": timers::BINDING })),
        ] {
            self.browser.cdp.send(&self.page, method, params)?;
        }
        self.cdp("Page.addScriptToEvaluateOnNewDocument", json!({ "source": include_str!("timers.js") }))?;

        // What is still queued is about the tab that has gone.
        while self.browser.cdp.event(Some(Instant::now()))?.is_some() {}
        self.recording = Recording::default();
        self.outbox.take();
        self.loading = Loading::new(tab);
        self.browser.cdp.evaluate(&self.host, "inspector.record()").map(drop)
    }

    /// In a throwaway profile, each fresh tab meets the site as a new visitor.
    fn forget_visits(&mut self) -> Result<()> {
        self.browser.call("Storage.clearCookies", json!({}))?;
        let origins: BTreeSet<_> =
            self.recording.documents().iter().map(|document| &document.origin).collect();
        for origin in origins.into_iter().filter(|origin| origin.contains("://")) {
            let params = json!({ "origin": origin, "storageTypes": "all" });
            self.browser.cdp.call(&self.host, "Storage.clearDataForOrigin", params)?;
        }
        Ok(())
    }

    /// Loads a page in the present tab and waits for its tools.
    pub fn navigate(&mut self, url: &Url) -> Result<()> {
        let mut load = || {
            let deadline = Instant::now() + self.args.load_timeout;
            let params = json!({ "url": url.as_str() });
            let reply = self.browser.cdp.call_until(&self.page, "Page.navigate", params, deadline)?;
            let reply = reply.ok_or_else(|| self.too_slow())?;
            ensure!(reply["isDownload"] != true, "it is a download, not a page");
            // A change of fragment has no loader, and keeps the document.
            if reply.get("loaderId").is_some() {
                self.loading.restart();
            }
            match reply["errorText"].as_str() {
                // Settling finds the status itself.
                None | Some("net::ERR_HTTP_RESPONSE_CODE_FAILURE") => self.settle_by(deadline),
                Some("net::ERR_CONNECTION_REFUSED") => {
                    bail!("the connection was refused. Is its server running?")
                }
                Some(error) => bail!("{error}"),
            }
        };
        load().with_context(|| format!("cannot load {url}"))?;
        self.unseen.iter().for_each(|unseen| terminal::note(unseen));
        if let Some(error) = self.loading.first_error.take() {
            let error = terminal::indented(&shorten(&error, 500), 2);
            terminal::note(&format!("A part of the page failed, so tools may be missing:\n{error}"));
        }
        Ok(())
    }

    fn too_slow(&self) -> anyhow::Error {
        let limit = humantime::format_duration(self.args.load_timeout);
        anyhow!("it did not load in {limit}. --load-timeout gives it longer")
    }

    /// Runs a machine until it is finished or needs its owner.
    pub fn drive(&mut self, machine: &mut impl Machine) -> Result<()> {
        while self.step(machine)? {}
        Ok(())
    }

    /// Advances a machine once and waits as it asks. False when it is finished or needs its owner.
    pub fn step(&mut self, machine: &mut impl Machine) -> Result<bool> {
        let wait = machine.advance(&self.recording, now(), &mut self.outbox);
        self.pump(match wait {
            Wait::Until(time) => Some(time),
            Wait::Event => None,
            Wait::Owner => Some(0.0),
        })?;
        Ok(wait != Wait::Owner)
    }

    /// Sends the outbox, waits for an event or the given time, and takes in all that has come.
    pub fn pump(&mut self, until: Option<Millis>) -> Result<()> {
        let left = until.and_then(|time| Duration::try_from_secs_f64((time - now()).max(0.0) / 1000.0).ok());
        self.pump_until(left.and_then(|left| Instant::now().checked_add(left)))
    }

    fn pump_until(&mut self, deadline: Option<Instant>) -> Result<()> {
        for command in self.outbox.take() {
            let expression = format!("inspector.send({})", json!(serde_json::to_string(&command)?));
            self.browser.cdp.evaluate(&self.host, &expression)?;
        }
        let mut patience = deadline;
        // Bounded, so that a page which never stops talking cannot keep a timeout from firing.
        for _ in 0..1000 {
            let Some(event) = self.browser.cdp.event(patience)? else { break };
            self.take_in(&event)?;
            patience = Some(Instant::now());
        }
        Ok(())
    }

    fn take_in(&mut self, event: &Message) -> Result<()> {
        if event.target == self.page {
            self.loading.observe(&event.method, || event.params(), Instant::now());
        } else if event.target == self.host {
            ensure!(event.method != "Inspector.targetCrashed", "the extension's page crashed");
            if let ("Runtime.bindingCalled", Some(text)) =
                (&*event.method, event.params()["payload"].as_str())
            {
                self.recording.ingest(text);
            }
        }
        Ok(())
    }

    /// Calls a DevTools Protocol method on the inspected page.
    pub fn cdp(&mut self, method: &str, params: Value) -> Result<Value> {
        self.browser.cdp.call(&self.page, method, params)
    }

    /// Why the page has no tools, and what to do about it.
    pub fn why_no_tools(&self) -> String {
        let diagnosis = self.recording.why_no_tools();
        format!("{}. {}", diagnosis.title, diagnosis.advice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_number_is_seconds() {
        let lengths = ["1.5", "500ms", "2m"].map(|typed| duration(typed).unwrap().as_millis());
        assert_eq!(lengths, [1500, 500, 120_000]);
        assert!(["-1", "NaN", "soon", "1e18"].iter().all(|typed| duration(typed).is_err()));
    }
}
