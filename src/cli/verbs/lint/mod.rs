//! `lint`: findings for pages, tool lists and traces.

mod scripts;

use webmcp_inspector::lint::{Linter, Scope, check_list, check_page_source};
use webmcp_inspector::report::Findings;
use webmcp_inspector::source::Syntax;
use webmcp_inspector::tool::ToolList;
use webmcp_inspector::trace::{Trace, TraceError};

use crate::config::ReportArgs;
use crate::verbs::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// URLs, HTML files, tool lists and traces; - is standard input
    #[arg(required = true, value_name = "URL-or-FILE")]
    inputs: Vec<String>,
    /// Also search each page's scripts for obsolete API, as is done when a page has no tools
    #[arg(long)]
    scripts: bool,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, policy: Policy) -> Result<Findings> {
    let mut report = args.report.findings(policy);
    let mut session = None;
    for input in &args.inputs {
        let outcome = if is_data(input) {
            check_file(input, &mut report)
        } else {
            match address::parse(input) {
                Ok(url) => {
                    let session = match &mut session {
                        Some(session) => session,
                        None => session.insert(Session::start(&args.browser, terminal::note)?),
                    };
                    session.open(&url).and_then(|()| check_page(input, session, args.scripts, &mut report))
                }
                Err(error) => Err(error),
            }
        };
        if let Err(error) = outcome {
            report.could_not_check(input, &error);
        }
    }
    Ok(report)
}

fn is_data(input: &str) -> bool {
    let path = Path::new(input);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_page = ["html", "htm", "xhtml"].iter().any(|page| extension == *page);
    // Not `is_file`: the shell's `<(command)` gives a pipe.
    input == "-"
        || !is_page && path.exists() && !path.is_dir()
        || extension == "json" && !input.contains("://")
}

fn check_file(input: &str, report: &mut Findings) -> Result<()> {
    let text = files::read_text(Path::new(input))?;
    let syntax = Path::new(input).extension().and_then(|extension| Syntax::of_extension(extension.to_str()?));
    ensure!(syntax.is_none(), "{input} is source code. `scan` reads that, and `lint` the page that runs it");
    let unreadable = || format!("cannot read {input}");
    let tools = match Trace::parse(&text) {
        Ok(mut trace) => {
            terminal::doubts(Path::new(input), &mut trace);
            let recording = trace.to_recording();
            report.add_recorded(input, &recording, Linter::check(&recording, Scope::Everything));
            let tools = recording.documents().iter().flat_map(|document| document.tools.keys());
            tools.collect::<std::collections::HashSet<_>>().len()
        }
        Err(TraceError::OtherJson | TraceError::NotJson(_)) => {
            let list = ToolList::parse(&text).with_context(unreadable)?;
            report.add(input, check_list(&list, input));
            list.tools().len()
        }
        Err(error) => return Err(error).with_context(unreadable),
    };
    report.tools += tools;
    if tools == 0 {
        report.fell_short(input, "It has no tools.");
    }
    Ok(())
}

fn check_page(input: &str, session: &mut Session, with_scripts: bool, report: &mut Findings) -> Result<()> {
    let tools = session.recording.tools().count();
    let mut findings = Linter::check(&session.recording, Scope::Live);
    if with_scripts || tools == 0 {
        findings.extend(scripts::scan(session)?.iter().flat_map(check_page_source));
    }
    report.add_recorded(input, &session.recording, findings);
    report.tools += tools;
    report.add_unseen(input, &session.recording, session.unseen.as_deref());
    Ok(())
}
