//! A page in a headless browser, recorded through the extension's own scripts.

mod loading;
mod navigation;
mod timers;

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use url::Url;
use webmcp_inspector::Millis;
use webmcp_inspector::drive::{Machine, Outbox, Tick, Wait, waits};
use webmcp_inspector::recording::{Outcome, Recording};
use webmcp_inspector::report::terminal::safe;
use webmcp_inspector::secrets::{Fields, Marks};
use webmcp_inspector::text::shorten;
use webmcp_inspector::trace::Draft;

use self::loading::Loading;
pub use self::navigation::Hung;
use crate::browser::{Browser, LaunchArgs, Message, Target, Window};

/// The name under which headless.js passes on the link's text.
const LINK_BINDING: &str = "deliver";

/// The options of every verb that opens a page without a window.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// The least time to wait for tools once a page has loaded, such as 5s
    #[arg(long, value_name = "TIME", value_parser = duration)]
    wait: Option<Millis>,
    /// How long a page may take to load
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "30s")]
    load_timeout: Millis,
    #[command(flatten)]
    launch: LaunchArgs,
}

impl From<LaunchArgs> for BrowserArgs {
    fn from(launch: LaunchArgs) -> Self {
        Self { wait: None, load_timeout: waits::LOAD, launch }
    }
}

/// Reads an option such as `500ms`, `2m` or `30`, which is seconds.
pub fn duration(typed: &str) -> Result<Millis> {
    let length = match typed.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(typed).ok(),
    };
    let length = length.context("write a length of time, such as 500ms, 30s or 2m")?;
    ensure!(length <= Duration::from_secs(24 * 60 * 60), "the most is 24h");
    Ok(length.as_secs_f64() * 1000.0)
}

/// The clock that a recording's times are on. It does not jump when the system's is set.
pub fn now() -> Millis {
    static START: LazyLock<(Duration, Instant)> =
        LazyLock::new(|| (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now()));
    (START.0 + START.1.elapsed()).as_secs_f64() * 1000.0
}

/// A time of that clock, as the browser's client takes it.
fn instant(time: Millis) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64((time - now()).max(0.0) / 1000.0).ok()?)
}

pub struct Session {
    pub recording: Recording,
    /// What is put here is sent by the next [`Session::step`].
    pub outbox: Outbox,
    /// What the last page had still not shown when the wait for it ended.
    pub unseen: Option<String>,
    /// Told what the user should know along the way. A session prints nothing itself.
    pub notify: Box<dyn FnMut(&str)>,
    has_met_dialog: bool,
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
    pub fn start(args: &BrowserArgs, notify: impl FnMut(&str) + 'static) -> Result<Self> {
        let mut browser = Browser::start(&args.launch, Window::Headless)?;
        browser.cdp.send(&Target::default(), "Browser.setDownloadBehavior", json!({ "behavior": "deny" }))?;
        // Nothing else tells of the crash of a frame from another site.
        let frames = json!({ "discover": true, "filter": [{ "type": "iframe" }] });
        browser.cdp.send(&Target::default(), "Target.setDiscoverTargets", frames)?;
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
            notify: Box::new(notify),
            has_met_dialog: false,
            args: args.clone(),
            browser,
            host,
            page: Target::default(),
            loading: Loading::default(),
            tabs_opened: 0,
        })
    }

    /// Starts a browser and opens one page in it.
    pub fn visit(
        args: &BrowserArgs,
        url: &Url,
        marks: Marks,
        notify: impl FnMut(&str) + 'static,
    ) -> Result<Self> {
        let mut session = Self::start(args, notify)?;
        session.recording.marks = marks;
        session.open(url)?;
        Ok(session)
    }

    /// Loads a page in a fresh tab, with a fresh recording, and waits for its tools.
    pub fn open(&mut self, url: &Url) -> Result<()> {
        let bare = self.browser.cdp.logins.take_from(url);
        self.open_blank()?;
        self.navigate(&bare).with_context(|| format!("cannot load {url}"))
    }

    /// The pages that are opened from now on give this URL's user name and password to its origin.
    pub fn log_in_to(&mut self, url: &Url) {
        self.browser.cdp.logins.take_from(url);
    }

    /// Replaces the tab with a blank one and begins a new recording.
    fn open_blank(&mut self) -> Result<()> {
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
        if let Some(params) = self.browser.cdp.logins.interception() {
            self.browser.cdp.send(&self.page, "Fetch.enable", params)?;
        }
        let timers = json!({ "source": include_str!("timers.js") });
        self.browser.cdp.call(&self.page, "Page.addScriptToEvaluateOnNewDocument", timers)?;

        // What is still queued is about the tab that has gone.
        while self.browser.cdp.event(Some(Instant::now()))?.is_some() {}
        let marks = std::mem::take(&mut self.recording).marks;
        self.recording.marks = marks;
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

    pub fn tick(&mut self) -> Tick<'_> {
        Tick { recording: &self.recording, now: now(), outbox: &mut self.outbox }
    }

    /// Runs a machine until it is finished or needs its owner.
    pub fn drive(&mut self, machine: &mut impl Machine) -> Result<()> {
        while self.step(machine)? {}
        Ok(())
    }

    /// Advances a machine once and waits as it asks. False when it is finished or needs its owner.
    pub fn step(&mut self, machine: &mut impl Machine) -> Result<bool> {
        let wait = machine.advance(&mut self.tick());
        self.pump(match wait {
            Wait::Until(time) => Some(time),
            Wait::Event => None,
            Wait::Owner => Some(0.0),
        })?;
        // The call's end can be reported before the crash that caused it.
        let last = self.recording.calls().next_back().filter(|_| wait == Wait::Owner);
        if let Some(end) = last
            .filter(|call| call.outcome == Outcome::Interrupted)
            .map(|call| call.started + call.duration.unwrap_or_default())
        {
            while now() < end + waits::CRASH_REPORT {
                self.pump(Some(end + waits::CRASH_REPORT))?;
            }
        }
        Ok(wait != Wait::Owner)
    }

    /// Does blocking work on another thread, such as reading from a model or a client, and goes on recording.
    pub fn wait_for<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let (wake, (sender, result)) = (self.browser.cdp.waker(), std::sync::mpsc::channel());
        std::thread::scope(|scope| {
            scope.spawn(move || (sender.send(work()).ok(), wake()));
            loop {
                self.pump(None)?;
                if let Ok(result) = result.try_recv() {
                    return Ok(result);
                }
            }
        })
    }

    /// Sends the outbox, waits for an event or the given time, and takes in all that has come.
    fn pump(&mut self, until: Option<Millis>) -> Result<()> {
        for command in self.outbox.take() {
            let expression = format!("inspector.send({})", json!(serde_json::to_string(&command)?));
            self.browser.cdp.evaluate(&self.host, &expression)?;
        }
        let mut patience = until.and_then(instant);
        // Bounded, so that a page which never stops talking cannot keep a timeout from firing.
        for _ in 0..1000 {
            let Some(event) = self.browser.cdp.event(patience)? else { break };
            self.take_in(&event)?;
            patience = Some(Instant::now());
        }
        self.browser.cdp.check_alive(&self.page)
    }

    fn take_in(&mut self, event: &Message) -> Result<()> {
        if event.target == self.page {
            self.loading.observe(&event.method, || event.params(), now());
            if event.method == "Page.javascriptDialogOpening" && !self.has_met_dialog {
                self.note_dialog(&event.params());
            }
        } else if event.target == self.host {
            ensure!(event.method != "Inspector.targetCrashed", "the extension's page crashed");
            if let ("Runtime.bindingCalled", Some(text)) =
                (&*event.method, event.params()["payload"].as_str())
            {
                self.recording.ingest(text);
            }
        } else if event.method == "Target.targetCrashed" {
            let is_ours = |id: &str| self.loading.activity.frames.contains_key(id);
            ensure!(!event.params()["targetId"].as_str().is_some_and(is_ours), "a frame of the page crashed");
        }
        Ok(())
    }

    /// Calls a DevTools Protocol method on the inspected page.
    pub fn cdp(&mut self, method: &str, params: Value) -> Result<Value> {
        let timeout = self.args.load_timeout;
        self.ask(method, params, now() + timeout.max(waits::HANG))?.ok_or(Hung(timeout).into())
    }

    fn note_dialog(&mut self, dialog: &Value) {
        let [kind, message] = ["type", "message"].map(|key| dialog[key].as_str().unwrap_or_default());
        self.has_met_dialog = kind != "beforeunload";
        if self.has_met_dialog {
            let message = self.public(message);
            (self.notify)(&format!("Dismissed the page's {kind}(): {}", safe(&shorten(&message, 200))));
        }
    }

    /// A page's words, without the secrets of its calls or any others.
    fn public(&self, text: &str) -> String {
        Draft::of(&self.recording, None)
            .redactor(self.recording.redactor())
            .text(text, &Fields::default())
            .into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_number_is_seconds() {
        let lengths = ["1.5", "500ms", "2m"].map(|typed| duration(typed).unwrap());
        assert_eq!(lengths, [1500.0, 500.0, 120_000.0]);
        assert!(["-1", "NaN", "soon", "1e18"].iter().all(|typed| duration(typed).is_err()));
    }
}
