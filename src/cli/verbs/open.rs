//! `open`: Chrome with WebMCP on, the extension loaded and the panel showing.

use std::process::ExitCode;

use serde_json::json;
use webmcp_inspector::report::{Format, Listing};

use crate::browser::{Browser, Closed, LaunchArgs, Window};
use crate::playground;
use crate::verbs::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// A URL, a host such as localhost:3000, or an HTML file [default: the playground]
    #[arg(value_parser = address::parse)]
    url: Option<Url>,
    #[command(flatten)]
    launch: LaunchArgs,
}

pub fn run(Args { url, mut launch }: Args) -> Result<ExitCode> {
    let url = url.map_or_else(playground::serve, Ok)?;
    if !has_display() && !launch.asks_for_headless() {
        terminal::note("There is no display to open Chrome on, so here are the page's tools.\n");
        let recording =
            Session::visit(&BrowserArgs::from(launch), &url, Marks::default(), terminal::note)?.recording;
        return terminal::show(&Listing { recording, is_whole: true }, Format::Text);
    }
    if launch.profile.is_none() {
        launch.profile = Some(own_profile()?);
    }
    let mut browser = Browser::start(&launch, Window::Shown)?;
    match inspect(&mut browser, &url) {
        Err(error) if !error.is::<Closed>() => Err(error),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Returns when the user has closed the browser.
fn inspect(browser: &mut Browser, url: &Url) -> Result<()> {
    // The panel comes first, so that it records the page from its first script.
    let tab = browser.new_tab("about:blank")?;
    let hint = match browser.show_panel(&tab) {
        Ok(()) => "The inspector is the WebMCP tab of DevTools.",
        Err(error) if error.is::<Closed>() => return Err(error),
        Err(_) => "Press F12 and choose the WebMCP tab.",
    };
    let page = browser.cdp.attach(&tab)?;
    browser.cdp.send(&page, "Page.navigate", json!({ "url": url.as_str() }))?;
    terminal::note(&format!("Opened {url}\n{hint} Close Chrome or press Ctrl-C to end."));

    // A browser with a debugging pipe outlives its last window.
    browser.call("Target.setDiscoverTargets", json!({ "discover": true, "filter": [{ "type": "tab" }] }))?;
    while let Some(event) = browser.cdp.event(None)? {
        if event.method == "Target.targetDestroyed" {
            let tabs = browser.call("Target.getTargets", json!({}))?;
            if tabs["targetInfos"].as_array().is_none_or(Vec::is_empty) {
                break;
            }
        }
    }
    Ok(())
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn own_profile() -> Result<PathBuf> {
    let data =
        dirs::data_local_dir().context("found no home folder for a profile. Name one with --profile")?;
    Ok(data.join("webmcp-inspector").join("profile"))
}
