//! `probe`: calls a page's tools with good and bad input, and reports how they behave.

use webmcp_inspector::drive::{Action, Permit, Risk};
use webmcp_inspector::lint::{Linter, Scope, check_probes};
use webmcp_inspector::probe::Prober;
use webmcp_inspector::recording::{Caller, Recording};
use webmcp_inspector::report::terminal::safe;
use webmcp_inspector::report::{Format, Plans, Report, Subject};
use webmcp_inspector::trace::Trace;

use super::allowed;
use crate::config::ReportArgs;
use crate::session;
use crate::verbs::prelude::*;

#[derive(clap::Args)]
pub struct Args {
    /// A URL, a host such as localhost:3000, or an HTML file
    #[arg(value_parser = address::parse)]
    url: Url,
    /// Probe this tool, even if it changes things, instead of the read-only ones; can be repeated
    #[arg(long = "tool", value_name = "NAME")]
    tools: Vec<String>,
    /// Let --tool name a consequential tool
    #[arg(long)]
    allow_consequential: bool,
    /// Show the plan, and call nothing
    #[arg(long)]
    dry_run: bool,
    /// How long one call may take
    #[arg(long, value_name = "TIME", value_parser = session::duration, default_value = "10s")]
    timeout: Millis,
    /// Save the probes' calls as a trace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    pub report: ReportArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

/// The plan of a dry run, or else the findings.
pub fn run(args: &Args, policy: Policy) -> Result<Box<dyn Report>> {
    let mut session = Session::visit(&args.browser, &args.url, policy.marks(), terminal::note)?;
    let mut report = args.report.findings(policy);
    let (input, permits) = (args.url.as_str(), permits(args, &session.recording)?);
    report.add_unseen(input, &session.recording, session.unseen.as_deref());
    let plans = Plans::of(&permits, &session.recording);
    if !permits.is_empty() && args.dry_run {
        return Ok(Box::new(plans));
    } else if !permits.is_empty() {
        terminal::note(&format!("{}\n", plans.render(Format::Text).body));
    } else if session.recording.tools().next().is_some() {
        report.fell_short(input, "No tool is marked read-only. Choose the ones to probe with --tool.");
    }

    let mut prober = Prober::new(permits, args.timeout);
    session.drive(&mut prober)?;
    let recording = &session.recording;
    let mut findings: Vec<_> = prober.done().iter().flat_map(check_probes).collect();
    findings.extend(Linter::check(recording, Scope::Everything).into_iter().filter(|finding| {
        finding.place.call.and_then(|id| recording.call(id)).is_some_and(|call| call.caller == Caller::Probe)
    }));
    report.add_recorded(input, recording, findings);
    for probed in prober.done() {
        report.tools += usize::from(!probed.trials.is_empty());
        if let Some(reason) = probed.cut_short {
            report.fell_short(input, &format!("Probing {} ended early: {reason}.", probed.plan.tool.name));
        }
    }
    if let Some(path) = &args.trace {
        files::write(path, Trace::of(recording, None).to_json()?)?;
    }
    report.subject = Subject::Probes(prober.done().to_vec());
    Ok(Box::new(report))
}

fn permits(args: &Args, recording: &Recording) -> Result<Vec<Permit>> {
    let actions = recording.tools().map(|(document, tool)| Action::new(document, tool, false));
    if args.tools.is_empty() {
        return Ok(actions.filter_map(|action| action.permit(Risk::ReadOnly, []).ok()).collect());
    }
    for name in &args.tools {
        let is_there = recording.tools().any(|(_, tool)| tool.name == *name);
        ensure!(is_there, "the page has no tool named {}", safe(name));
    }
    let named = actions.filter(|action| args.tools.contains(&action.tool.name));
    let permits: Result<_, _> = named.map(|it| it.permit(allowed(args.allow_consequential), [])).collect();
    permits.map_err(|action| {
        let name = &action.tool.name;
        anyhow!("{name} is consequential, and probes would call it several times. Add --allow-consequential to do that")
    })
}
