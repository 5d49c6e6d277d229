//! `unpack`: the extension as a folder for "Load unpacked", or as a zip for the Web Store.

use std::fs;
use std::io::{Cursor, Write};
use std::process::ExitCode;

use serde_json::{Map, Value};
use webmcp_inspector::report::terminal::safe;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::embedded::EXTENSION;
use crate::verbs::prelude::*;

const MANIFEST: &str = "manifest.json";
const GENERATED: &str = "extension/generated/";

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder, one that `unpack` wrote before, or a checkout of the inspector
    #[arg(default_value = "dist")]
    dir: PathBuf,
    /// Write a zip for the Chrome Web Store instead of a folder
    #[arg(long, value_name = "FILE", conflicts_with = "dir")]
    zip: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if let Some(path) = &args.zip {
        files::write(path, store_zip()?)?;
        print_path(path)?;
    } else {
        unpack(&args.dir)?;
        print_path(&args.dir)?;
        terminal::note(
            "To load it: in chrome://extensions turn on Developer mode, press \"Load unpacked\" and choose \
             that folder.\nThen enable chrome://flags/#enable-webmcp-testing and restart Chrome.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn print_path(path: &Path) -> Result<()> {
    terminal::print(&safe(&std::path::absolute(path)?.to_string_lossy()))
}

/// Never deletes, and overwrites only what an earlier `unpack` wrote.
fn unpack(folder: &Path) -> Result<()> {
    let (shown, mut prefix) = (folder.display(), "");
    if !is_vacant(folder).with_context(|| format!("cannot use {shown} as a folder"))? {
        let found = files::read_text(&folder.join(MANIFEST)).ok();
        let found: Value = found.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        if found.get("key") != manifest()?.get("key") {
            bail!("{shown} has other files in it, so nothing was written. Name a new or empty folder");
        }
        // In a checkout, all but the generated files are sources, which may have been edited.
        if folder.join("extension/Cargo.toml").exists() {
            ensure!(
                found["version"] == env!("CARGO_PKG_VERSION"),
                "{shown} is a checkout of another version. Run `cargo run --release -- unpack .` in it"
            );
            prefix = GENERATED;
        }
    }
    let mut wanted = EXTENSION.iter().filter(|(name, _)| name.starts_with(prefix));
    wanted.try_for_each(|(name, contents)| files::write(&folder.join(name), contents))
}

fn is_vacant(folder: &Path) -> std::io::Result<bool> {
    match fs::read_dir(folder) {
        // The Finder leaves this file in any folder that it has shown.
        Ok(mut entries) => Ok(entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".DS_Store"))),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(true),
        Err(error) => Err(error),
    }
}

fn manifest() -> Result<Map<String, Value>> {
    let (_, bytes) =
        EXTENSION.iter().find(|(name, _)| *name == MANIFEST).context("no manifest was built in")?;
    Ok(serde_json::from_slice(bytes)?)
}

/// The store assigns the key itself, and refuses a manifest that has one.
fn store_zip() -> Result<Vec<u8>> {
    let mut manifest = manifest()?;
    manifest.shift_remove("key");
    let manifest = serde_json::to_vec_pretty(&manifest)?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, contents) in EXTENSION {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(if name == MANIFEST { &manifest } else { contents })?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| files::write(&folder.path().join(name), text).unwrap());
        folder
    }

    const OURS: (&str, &str) = (MANIFEST, include_str!("../../../manifest.json"));
    const SCRIPT: &str = "extension/pages/headless.js";

    #[test]
    fn someone_elses_folder_is_left_alone() {
        for file in [(MANIFEST, r#"{"name": "Theirs"}"#), ("notes.txt", "mine")] {
            let folder = folder_with(&[file]);
            assert!(unpack(folder.path()).unwrap_err().to_string().contains("has other files"));
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
            assert_eq!(fs::read_to_string(folder.path().join(file.0)).unwrap(), file.1);
        }
    }

    #[test]
    fn a_checkout_gains_only_the_generated_files() {
        let folder = folder_with(&[OURS, ("extension/Cargo.toml", ""), (SCRIPT, "edited")]);
        unpack(folder.path()).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join(SCRIPT)).unwrap(), "edited");
        assert!(folder.path().join("extension/generated/panel_bg.wasm").is_file());
        assert!(!folder.path().join("extension/pages/headless.html").exists());
    }

    #[test]
    fn an_earlier_copy_is_brought_up_to_date() {
        let folder = folder_with(&[OURS, (SCRIPT, "old")]);
        unpack(folder.path()).unwrap();
        assert_ne!(fs::read_to_string(folder.path().join(SCRIPT)).unwrap(), "old");
    }

    #[test]
    fn the_zip_has_every_file_and_no_key() {
        let mut zip = zip::ZipArchive::new(Cursor::new(store_zip().unwrap())).unwrap();
        assert_eq!(zip.len(), EXTENSION.len());
        let mut text = String::new();
        zip.by_name(MANIFEST).unwrap().read_to_string(&mut text).unwrap();
        let stored: Value = serde_json::from_str(&text).unwrap();
        assert_eq!((stored.get("key"), &stored["manifest_version"]), (None, &Value::from(3)));
    }
}
