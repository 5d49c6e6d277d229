//! Starting Chrome with WebMCP on and the extension loaded.

mod cdp;
mod devtools;
mod locate;
mod logins;
mod process;
mod scratch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};

pub use self::cdp::{Cdp, Closed, Crashed, Message, Target};
use self::process::Process;
use crate::embedded;

const UNSUPPORTED: &str = "this verb drives Chrome through a pipe, which needs macOS or Linux (WSL will do). \
    To use the panel on Windows, run `webmcp-inspector unpack` and load its folder in chrome://extensions";

const ALWAYS: [&str; 7] = [
    "--remote-debugging-pipe",
    "--enable-unsafe-extension-debugging",
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--disable-background-networking",
    "--disable-sync",
];
const HEADLESS: [&str; 10] = [
    "--headless",
    "--window-size=1280,800",
    "--mute-audio",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    // Containers have too little shared memory.
    "--disable-dev-shm-usage",
    // The link's page is a tab in the background.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
];
/// A profile that is thrown away must not ask for the user's keychain.
const THROWAWAY: [&str; 2] = ["--password-store=basic", "--use-mock-keychain"];

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct LaunchArgs {
    /// Chrome or Chromium, if it is not in a usual place
    #[arg(long, env = "CHROME_PATH", value_name = "PATH")]
    browser: Option<OsString>,
    /// A flag to pass on to the browser; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    browser_arg: Vec<String>,
    /// A profile folder to use and keep, for a site that needs a login
    #[arg(long, value_name = "DIR")]
    pub profile: Option<PathBuf>,
}

impl LaunchArgs {
    pub fn asks_for_headless(&self) -> bool {
        self.browser_arg.iter().any(|flag| flag.starts_with("--headless"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Window {
    Shown,
    Headless,
}

pub struct Browser {
    pub cdp: Cdp,
    /// `chrome-extension://<id>`.
    pub extension: String,
    _process: Process,
}

impl Browser {
    pub fn start(args: &LaunchArgs, window: Window) -> Result<Self> {
        ensure!(cfg!(unix), UNSUPPORTED);
        let chosen = args.browser.as_deref().filter(|path| !path.is_empty());
        let program = locate::browser(chosen.map(Path::new))?;
        let mut folder = PathBuf::new();
        let (process, pipes) = Process::start(|scratch| {
            folder = scratch.join("extension");
            embedded::write(&folder)?;
            command(&program, args, window, scratch)
        })?;

        let mut cdp = Cdp::new(pipes);
        match cdp.call(&Target::default(), "Extensions.loadUnpacked", json!({ "path": folder })) {
            Ok(reply) => {
                let id = reply["id"].as_str().context("the browser gave the extension no id")?;
                Ok(Self { cdp, extension: format!("chrome-extension://{id}"), _process: process })
            }
            Err(error) if error.is::<Closed>() => Err(match &args.profile {
                Some(profile) if profile.join("SingletonLock").is_symlink() => anyhow!(
                    "another browser is using the profile {}. Close it, or choose another with --profile",
                    profile.display()
                ),
                _ => anyhow!("{} ended as soon as it started\n{}", program.display(), process.last_words()),
            }),
            Err(error) => Err(error.context(format!(
                "{} did not load the extension. It must be a recent Chrome or Chromium that may read {}",
                program.display(),
                std::env::temp_dir().display()
            ))),
        }
    }

    /// Calls a method of the browser itself.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.cdp.call(&Target::default(), method, params)
    }

    /// Opens a tab, and gives its target id.
    pub fn new_tab(&mut self, url: &str) -> Result<Value> {
        Ok(self.call("Target.createTarget", json!({ "url": url }))?["targetId"].take())
    }

    /// The id of the target whose URL passes the test, if there is one.
    pub fn find_target(&mut self, wanted: impl Fn(&str) -> bool) -> Result<Option<Value>> {
        // Without a filter of its own, it would use that of `Target.setDiscoverTargets`.
        let filter = json!([{ "type": "browser", "exclude": true }, { "type": "tab", "exclude": true }, {}]);
        let reply = self.call("Target.getTargets", json!({ "filter": filter }))?;
        let mut targets = reply["targetInfos"].as_array().into_iter().flatten();
        let found = targets.find(|target| target["url"].as_str().is_some_and(&wanted));
        Ok(found.map(|target| target["targetId"].clone()))
    }

    /// Repeats `attempt` until it gives something. A page that is still starting can fail it in many ways.
    pub fn retry<T>(
        &mut self,
        what: &str,
        mut attempt: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<T> {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let is_late = Instant::now() > deadline;
            match attempt(self) {
                Ok(Some(found)) => return Ok(found),
                Ok(None) if is_late => bail!("{what} did not open"),
                Err(error) if is_late || error.is::<Closed>() => {
                    return Err(error.context(format!("{what} did not open")));
                }
                _ => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }
}

fn command(program: &Path, args: &LaunchArgs, window: Window, scratch: &Path) -> Result<Command> {
    let mut command = Command::new(program);
    command.args(ALWAYS);
    if window == Window::Headless {
        command.args(HEADLESS);
    }
    let profile = match &args.profile {
        Some(profile) => {
            // Given a folder that it cannot make, Chrome would use the user's everyday profile.
            std::fs::create_dir_all(profile)
                .with_context(|| format!("cannot use {} as a profile", profile.display()))?;
            std::path::absolute(profile)?
        }
        None => {
            command.args(THROWAWAY);
            scratch.join("profile")
        }
    };
    let mut flag = OsString::from("--user-data-dir=");
    flag.push(profile);
    command.arg(flag);
    // Chrome does not start as root with its sandbox. A folder that we just made shows who we are.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&scratch.metadata()?) == 0 {
        command.arg("--no-sandbox");
    }
    command.args(with_webmcp(&args.browser_arg));
    Ok(command)
}

/// Chrome reads only the last `--enable-features`, so the user's and ours become one.
fn with_webmcp(flags: &[String]) -> Vec<String> {
    let mut features = String::from("--enable-features=WebMCP");
    let mut merged = Vec::new();
    for flag in flags {
        match flag.strip_prefix("--enable-features=") {
            Some(more) => features.extend([",", more]),
            None => merged.push(flag.clone()),
        }
    }
    merged.push(features);
    merged
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_users_features_do_not_turn_webmcp_off() {
        let flags = ["--enable-features=A,B", "--lang=de"].map(String::from);
        assert_eq!(super::with_webmcp(&flags), ["--lang=de", "--enable-features=WebMCP,A,B"]);
    }
}
