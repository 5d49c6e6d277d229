//! `probe`: calls a page's tools with good and bad input, and reports how they behave.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use url::Url;
use webmcp_inspector::lint::{Linter, Scope, check_probes};
use webmcp_inspector::probe::{Plan, Probed, Prober};
use webmcp_inspector::recording::{Caller, Recording};
use webmcp_inspector::secrets::without_secrets;
use webmcp_inspector::text::{count, shorten};
use webmcp_inspector::trace::Trace;

use super::lint::report::{Format, Report, ReportArgs};
use crate::session::{self, BrowserArgs, Session};
use crate::terminal::{self, safe};
use crate::{address, files};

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
    timeout: Duration,
    /// Save the probes' calls as a trace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut report = Report::new(&args.report)?;
    let mut session = Session::visit(&args.browser, &args.url)?;
    let (input, plans) = (args.url.as_str(), plans(&args, &session.recording)?);
    report.add_unseen(input, &session);
    if session.recording.tools().next().is_none() {
        report.fell_short(input, &session.why_no_tools());
    } else if plans.is_empty() {
        report.fell_short(input, "No tool is marked read-only. Choose the ones to probe with --tool.");
    } else if args.dry_run {
        match args.report.format {
            Format::Json => {
                terminal::print_json(&json!({ "plan": plans.iter().flat_map(planned).collect::<Vec<_>>() }))?
            }
            _ => terminal::print(describe(&plans).trim_end())?,
        }
        return Ok(ExitCode::SUCCESS);
    } else {
        terminal::note(&describe(&plans));
    }

    let mut prober = Prober::new(
        plans.into_iter().map(|plan| (plan.document, plan.tool)),
        args.timeout.as_secs_f64() * 1000.0,
    );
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
    let calls: Vec<_> = prober.done().iter().flat_map(as_json).collect();
    let checked = format!("{} with {}", count(report.tools, "tool"), count(calls.len(), "call"));
    report.print(&checked, [("probes".to_owned(), calls.into())].into_iter().collect())
}

fn plans(args: &Args, recording: &Recording) -> Result<Vec<Plan>> {
    for name in &args.tools {
        let mut named = recording.tools().filter(|(_, tool)| tool.name == *name).peekable();
        ensure!(named.peek().is_some(), "the page has no tool named {}", safe(name));
        ensure!(
            args.allow_consequential || named.all(|(_, tool)| !tool.is_consequential()),
            "{name} is consequential, and probes would call it several times. Add --allow-consequential to do that"
        );
    }
    let chosen = recording.tools().filter(|(_, tool)| match args.tools.as_slice() {
        [] => tool.is_read_only(),
        names => names.contains(&tool.name),
    });
    Ok(chosen.map(|(document, tool)| Plan::new(document.id, tool)).collect())
}

fn describe(plans: &[Plan]) -> String {
    let mut lines = vec![format!("Plan for {}:", count(plans.len(), "tool"))];
    for plan in plans {
        lines.push(format!("  {}", safe(&plan.tool.name)));
        for probe in &plan.probes {
            let input = without_secrets(&plan.tool, &probe.input).to_string();
            lines.push(format!("    {}: {}", probe.aim, safe(&shorten(&input, 120))));
        }
    }
    lines.join("\n") + "\n"
}

fn planned(plan: &Plan) -> impl Iterator<Item = Value> {
    plan.probes.iter().map(|probe| {
        json!({ "tool": plan.tool.name, "probe": probe.aim.to_string(), "input": without_secrets(&plan.tool, &probe.input) })
    })
}

fn as_json(probed: &Probed) -> impl Iterator<Item = Value> {
    probed.trials.iter().map(|trial| {
        json!({ "tool": trial.call.tool.name, "probe": trial.aim.to_string(), "status": trial.call.outcome })
    })
}
