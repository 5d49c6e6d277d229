//! The configuration file, and the options of the verbs that report findings.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use webmcp_inspector::lint::{Policy, Severity};
use webmcp_inspector::report::{Findings, Format};

use crate::files;
use crate::terminal::formats;

const CONFIG_FILE: &str = "webmcp-inspector.toml";

#[derive(clap::Args)]
pub struct ReportArgs {
    /// How to print the findings
    #[arg(long, default_value = "text", value_parser = formats(&[Format::Sarif, Format::Markdown]))]
    pub format: Format,
    /// Fail on these too, and not only on errors
    #[arg(long, value_enum, value_name = "LEVEL")]
    deny: Option<Deny>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Deny {
    Warnings,
    Notes,
}

impl ReportArgs {
    pub fn findings(&self, policy: Policy) -> Findings {
        let fails_on = match self.deny {
            None => Severity::Error,
            Some(Deny::Warnings) => Severity::Warning,
            Some(Deny::Notes) => Severity::Note,
        };
        Findings::new(policy, fails_on)
    }
}

pub fn read(chosen: Option<PathBuf>) -> Result<Policy> {
    let nearest = || {
        let here = std::env::current_dir().ok()?;
        here.ancestors().map(|folder| folder.join(CONFIG_FILE)).find(|path| path.is_file())
    };
    let Some(path) = chosen.or_else(nearest) else { return Ok(Policy::default()) };
    let text = files::read_text(&path)?;
    let read = || {
        // The version first: a newer file would otherwise be blamed for its new keys.
        let version = toml::from_str::<toml::Table>(&text)?.get("version").and_then(toml::Value::as_integer);
        ensure!(version.is_none_or(|version| version <= 1), "it is for a newer version of webmcp-inspector");
        Ok(toml::from_str(&text)?)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}
