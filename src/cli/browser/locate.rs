//! Finding Chrome.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const COMMANDS: [&str; 6] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "google-chrome-beta",
    "google-chrome-unstable",
];
const MAC_APPS: [&str; 5] =
    ["Google Chrome", "Chromium", "Google Chrome Beta", "Google Chrome Dev", "Google Chrome Canary"];

/// The browser that the user chose, by path or by command name, or else the first in the usual places.
pub fn browser(chosen: Option<&Path>) -> Result<PathBuf> {
    match chosen {
        Some(chosen) => which::which(executable_of(chosen)).ok().with_context(|| {
            format!("there is no browser at {}. Check --browser and CHROME_PATH", chosen.display())
        }),
        None => usual_places()
            .find_map(|place| which::which(place).ok())
            .context("found no Chrome or Chromium. Install one, or name it with --browser or CHROME_PATH"),
    }
}

fn usual_places() -> impl Iterator<Item = PathBuf> {
    let roots = [Some(PathBuf::from("/")), dirs::home_dir()].into_iter().flatten();
    let apps = roots.flat_map(|root| MAC_APPS.map(|app| root.join(format!("Applications/{app}.app"))));
    COMMANDS.into_iter().map(PathBuf::from).chain(apps.map(|app| executable_of(&app)))
}

/// A macOS application is a folder with the program inside.
fn executable_of(path: &Path) -> PathBuf {
    match (path.file_stem(), path.extension()) {
        (Some(name), Some(extension)) if extension == "app" => path.join("Contents/MacOS").join(name),
        _ => path.to_owned(),
    }
}
