//! `scan`: where a source tree makes tools, and where it uses obsolete API.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use webmcp_inspector::lint::check_source;
use webmcp_inspector::pace::at_once;
use webmcp_inspector::source::{self, Syntax, Use};
use webmcp_inspector::text::{count, shorten};

use super::lint::report::{Format, Report, ReportArgs};
use crate::terminal::{self, BOLD, DIM, paint, safe};

/// The longest source file that is read, in bytes.
const SIZE_LIMIT: u64 = 100 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of HTML, JavaScript, TypeScript, JSX, Vue or Svelte, or one such file
    #[arg(value_name = "DIR", default_value = ".")]
    root: PathBuf,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut report = Report::new(&args.report)?;
    args.root.metadata().with_context(|| format!("cannot read {}", args.root.display()))?;
    let mut walk = ignore::WalkBuilder::new(&args.root);
    // A download or a CI cache has the .gitignore without the repository.
    walk.require_git(false)
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .sort_by_file_name(Ord::cmp);
    let (mut uses, mut files) = (Vec::new(), 0);
    for entry in walk.build() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                report.could_not_check(&args.root.to_string_lossy(), &error.into());
                continue;
            }
        };
        let path = entry.path();
        let syntax = path.extension().and_then(|extension| Syntax::of_extension(extension.to_str()?));
        let Some(syntax) = syntax.filter(|_| path.is_file()) else { continue };
        let name = path.strip_prefix(".").unwrap_or(path).to_string_lossy();
        match scan_file(path, syntax, &name).with_context(|| format!("cannot read {name}")) {
            Ok(found) => {
                files += 1;
                report.add(&name, found.iter().flat_map(check_source).collect());
                uses.extend(found);
            }
            Err(error) => report.could_not_check(&name, &error),
        }
    }
    if files == 0 {
        report.fell_short(
            &args.root.to_string_lossy(),
            "It has no source files that are not hidden or ignored.",
        );
    } else if args.report.format == Format::Text {
        terminal::print(&stock(&uses))?;
    }
    let uses = uses.iter().map(|Use { kind, name, source }| {
        json!({ "kind": kind, "name": name, "file": source.url, "line": source.line, "column": source.column })
    });
    report.print(&count(files, "file"), [("uses".to_owned(), uses.collect())].into_iter().collect())
}

fn scan_file(path: &Path, syntax: Syntax, name: &str) -> Result<Vec<Use>> {
    ensure!(path.metadata()?.len() <= SIZE_LIMIT, "it is larger than 100 MiB");
    // Every word of interest is ASCII, so a comment in some old encoding does no harm.
    Ok(at_once(source::scan(&encoding_rs::UTF_8.decode(&std::fs::read(path)?).0, syntax, name)))
}

fn stock(uses: &[Use]) -> String {
    let line = |found: &Use| {
        let name = found.name.as_ref().map(|name| format!(" {}", paint(BOLD, &shorten(name, 130))));
        let (file, kind) = (safe(&found.source.url), paint(DIM, found.kind.label()));
        format!("{file}:{}: {kind}{}\n", found.source.line, name.unwrap_or_default())
    };
    let lines: String = uses.iter().filter(|found| found.kind.makes_a_tool()).map(line).collect();
    if lines.is_empty() { "No tool is registered or declared here.\n".to_owned() } else { lines }
}
