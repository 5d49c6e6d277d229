//! `scan`: where a source tree makes tools, and where it uses obsolete API.

use webmcp_inspector::lint::check_source;
use webmcp_inspector::pace::at_once;
use webmcp_inspector::report::{Findings, Subject};
use webmcp_inspector::source::{self, Syntax, Use};

use crate::config::ReportArgs;
use crate::verbs::prelude::*;

/// The longest source file that is read, in bytes.
const SIZE_LIMIT: u64 = 100 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of HTML, JavaScript, TypeScript, JSX, Vue or Svelte, or one such file
    #[arg(value_name = "DIR", default_value = ".")]
    root: PathBuf,
    #[command(flatten)]
    pub report: ReportArgs,
}

pub fn run(args: &Args, policy: Policy) -> Result<Findings> {
    let mut report = args.report.findings(policy);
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
                report.could_not_check(&args.root.to_string_lossy(), &error);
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
    }
    report.subject = Subject::Files(files, uses);
    Ok(report)
}

fn scan_file(path: &Path, syntax: Syntax, name: &str) -> Result<Vec<Use>> {
    ensure!(path.metadata()?.len() <= SIZE_LIMIT, "it is larger than 100 MiB");
    // Every word of interest is ASCII, so a comment in some old encoding does no harm.
    Ok(at_once(source::scan(&encoding_rs::UTF_8.decode(&std::fs::read(path)?).0, syntax, name)))
}
