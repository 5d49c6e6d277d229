//! `call`: one call of one tool.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use url::Url;
use webmcp_inspector::Millis;
use webmcp_inspector::json::Payload;
use webmcp_inspector::recording::{
    Call, Caller, Command, Document, Outcome, Received, RequestId, Returned, StepKind,
};
use webmcp_inspector::schema::Validator;
use webmcp_inspector::text::{self, shorten};
use webmcp_inspector::tool::Tool;
use webmcp_inspector::trace::Trace;

use crate::session::{self, BrowserArgs, Session, now};
use crate::terminal::{self, Format, safe, safe_lines};
use crate::{address, files};

/// How long to wait for a cancellation to take effect, or for the page that a form led to.
const AFTERMATH: Millis = 5000.0;
/// Some pages submit a waiting form themselves, from their `toolactivated` listener.
const OWN_SUBMIT: Millis = 1000.0;

#[derive(clap::Args)]
pub struct Args {
    /// A URL, a host such as localhost:3000, or an HTML file
    #[arg(value_parser = address::parse)]
    url: Url,
    /// The tool's name
    tool: String,
    /// The input: a JSON object, @FILE, or - for standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    input: String,
    /// Which frame, where several have a tool of this name: top, or a part of its URL
    #[arg(long)]
    frame: Option<String>,
    /// Cancel the call if it takes longer
    #[arg(long, value_name = "TIME", value_parser = session::duration, default_value = "30s")]
    timeout: Duration,
    /// Press the submit button of a form that waits for its user
    #[arg(long)]
    submit: bool,
    /// Allow a tool that is marked consequential, or a form that is sent by POST
    #[arg(long)]
    allow_consequential: bool,
    /// Save the call as a trace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let input = read_input(&args.input)?;
    let mut session = Session::visit(&args.browser, &args.url)?;
    let (document, tool) = find(&session, &args.tool, args.frame.as_deref())?;
    let posts = args.submit && tool.form.as_ref().is_some_and(|form| form.posts());
    ensure!(
        args.allow_consequential || !(tool.is_consequential() || posts),
        "{} {}, so it was not run. Pass --allow-consequential to run it",
        safe(&tool.name),
        tool.consequence()
    );
    note_problems(&tool, &input);

    let request = session.outbox.run(&document, &tool.name, input, Caller::You);
    let timed_out = !see_through(&mut session, &document, request, &args)?;
    let call = session.recording.requested(request).context("the page did not take the call")?;
    let error = if timed_out {
        Some(format!("no result in {}", humantime::format_duration(args.timeout)))
    } else {
        failure(call)
    };
    match args.format {
        Format::Json => terminal::print_json(&as_json(call, error))?,
        Format::Text => print_text(call, error)?,
    }
    if let Some(path) = &args.trace {
        let trace = Trace::of(&session.recording, None);
        files::write(path, trace.to_json()?)?;
        terminal::note(&format!("Saved {}. {}", path.display(), trace.removal_summary()));
    }
    Ok(crate::verdict(call.outcome == Outcome::Completed && !timed_out))
}

/// The input's text, as typed: parsing and writing it again could change its numbers.
fn read_input(typed: &str) -> Result<String> {
    let example = r#"'{"city": "Oslo"}'"#;
    let (text, complaint) = match typed.strip_prefix('@').or((typed == "-").then_some("-")) {
        Some(path) => (files::read_text(Path::new(path))?, format!("the input from {path} is not JSON")),
        None => (typed.to_owned(), format!("the input is not JSON (in a shell, quote it as {example})")),
    };
    let json: &RawValue = serde_json::from_str(&text).context(complaint)?;
    ensure!(json.get().starts_with('{'), "the input must be a JSON object, such as {example}");
    Ok(json.get().to_owned())
}

fn find(session: &Session, name: &str, frame: Option<&str>) -> Result<(Document, Rc<Tool>)> {
    let recording = &session.recording;
    let named: Vec<_> = recording.tools().filter(|(_, tool)| tool.name == name).collect();
    let is_chosen = |document: &Document| match frame {
        Some("top") => document.is_top(),
        Some(part) => !document.is_top() && (document.url.contains(part) || document.name == part),
        None => true,
    };
    let chosen: Vec<_> = named.iter().filter(|(document, _)| is_chosen(document)).collect();
    if let [(document, tool)] = chosen[..] {
        return Ok(((*document).clone(), Rc::clone(tool)));
    }
    if !named.is_empty() {
        let place = |document: &Document| if document.is_top() { "top".into() } else { document.url.clone() };
        let places: Vec<_> = named.iter().map(|(document, _)| place(document)).collect();
        bail!("choose one frame's {name} with --frame. It is in: {}", safe(&places.join(", ")));
    }
    let mut refusals = recording.live_documents().flat_map(|document| &document.refusals);
    if let Some(refusal) = refusals.find(|refusal| refusal.tool.name == name) {
        bail!("{name} is not registered. {} {}", safe(refusal.reason()), refusal.fix());
    }
    let mut names: Vec<_> = recording.tools().map(|(_, tool)| tool.name.as_str()).collect();
    ensure!(!names.is_empty(), "there is no tool {name}. {}", session.why_no_tools());
    names.sort_by_cached_key(|other| strsim::levenshtein(name, other));
    bail!("there is no tool {name}. The nearest are: {}", safe(&shorten(&names.join(", "), 200)))
}

/// Chrome does not check a call against its schema, and trying bad input is a fair use.
fn note_problems(tool: &Tool, input: &str) {
    let schema = tool.input_schema.as_ref().and_then(|schema| schema.parse().ok());
    let validator = schema.and_then(|schema| Validator::new(&schema).ok());
    let (Some(validator), Ok(input)) = (validator, serde_json::from_str(input)) else { return };
    for problem in validator.problems(&input).iter().take(10) {
        let place =
            if problem.pointer.is_empty() { String::new() } else { format!(" at {}", problem.pointer) };
        terminal::note(&safe(&format!("The input breaks the schema{place}: {}", problem.message)));
    }
}

/// Waits for the call to end. Gives false if it had to be cancelled first.
fn see_through(session: &mut Session, document: &Document, request: RequestId, args: &Args) -> Result<bool> {
    let deadline = now() + args.timeout.as_secs_f64() * 1000.0;
    let waits = |call: &Call| call.outcome == Outcome::WaitingForSubmit;
    if wait_for(session, request, deadline, |call| call.outcome != Outcome::Running)?
        && session.recording.requested(request).is_some_and(waits)
    {
        if args.submit {
            session.outbox.push(Command::Submit { document: document.key.clone(), name: args.tool.clone() });
        } else if !wait_for(session, request, deadline.min(now() + OWN_SUBMIT), |call| !waits(call))? {
            return Ok(true);
        }
    }
    if !wait_for(session, request, deadline, |call| !call.outcome.is_pending())? {
        session.outbox.cancel(document, request);
        wait_for(session, request, now() + AFTERMATH, |call| !call.outcome.is_pending())?;
        return Ok(false);
    }
    let has_arrived = |call: &Call| call.destination.is_some() || !call.has_step(&StepKind::Navigated);
    wait_for(session, request, now() + AFTERMATH, has_arrived)?;
    Ok(true)
}

fn wait_for(
    session: &mut Session,
    request: RequestId,
    deadline: Millis,
    holds: impl Fn(&Call) -> bool,
) -> Result<bool> {
    loop {
        session.pump(Some(0.0))?;
        if session.recording.requested(request).is_some_and(&holds) {
            return Ok(true);
        }
        if now() >= deadline {
            return Ok(false);
        }
        session.pump(Some(deadline))?;
    }
}

/// What went wrong, in the most exact words that were seen.
fn failure(call: &Call) -> Option<String> {
    match (call.outcome, &call.error, &call.returned, &call.received) {
        (Outcome::Completed, ..) => None,
        (_, Some(thrown), ..) => Some(thrown.to_string()),
        (_, _, Some(Returned::Unserialisable(why)), _) => Some(format!("the result is not JSON: {why}")),
        (Outcome::ReportedFailure, ..) => Some("the result has isError: true".into()),
        (Outcome::WaitingForSubmit, ..) => Some("the form is filled in. --submit presses its button".into()),
        (Outcome::Interrupted, ..) => Some("the page went away during the call".into()),
        (.., Some(Received::Error(error))) => Some(error.to_string()),
        (outcome, ..) => Some(outcome.label().to_lowercase()),
    }
}

fn as_json(call: &Call, error: Option<String>) -> Value {
    let mut caveats: Vec<_> = call.caveats.iter().map(|caveat| caveat.explanation().to_owned()).collect();
    let output = match &call.returned {
        Some(Returned::Json(json)) => json.parse().unwrap_or_else(|why| {
            caveats.push(format!("output is null because {why}."));
            Value::Null
        }),
        _ => Value::Null,
    };
    let (received, received_error) = match call.received_or_inferred() {
        Some((Received::Text(text), _)) => (Some(text.text), None),
        Some((Received::Error(error), _)) => (None, Some(error.to_string())),
        _ => (None, None),
    };
    let mut report = json!({
        "status": call.outcome,
        "output": output,
        "received": received,
        "error": error,
        "receivedError": received_error,
        "duration": call.duration,
        "caveats": caveats,
    });
    if let Some(destination) = &call.destination {
        let blocks: Vec<_> = destination.linked_data.iter().filter_map(|block| block.parse().ok()).collect();
        report["destination"] = json!({ "url": destination.url, "linkedData": blocks });
    }
    report
}

/// The result on stdout, where a script can take it, and all else on stderr.
fn print_text(call: &Call, error: Option<String>) -> Result<()> {
    match (&call.returned, &call.received) {
        (Some(Returned::Json(json)), _) | (None, Some(Received::Text(json))) => print_payload(json)?,
        (Some(Returned::NotJson(shown)), _) => terminal::print(&safe(shown))?,
        (Some(Returned::Nothing), _) => terminal::note("The tool returned nothing."),
        _ => {}
    }
    if let Some(destination) = &call.destination {
        terminal::note(&format!("The form led to {}", safe(&destination.url)));
        destination.linked_data.iter().try_for_each(print_payload)?;
    }
    let took = call.duration.map(|ms| format!(" after {}", text::duration(ms))).unwrap_or_default();
    let why = error.map(|error| format!(": {}", safe(&error))).unwrap_or_default();
    terminal::note(&format!("{}{took}{why}", call.outcome.label()));
    for frame in call.error.iter().flat_map(|thrown| webmcp_inspector::text::stack::frames(&thrown.stack)) {
        if let Some(at) = frame.location {
            terminal::note(&format!("    at {}:{}:{} {}", at.url, at.line, at.column, frame.function));
        }
    }
    call.caveats.iter().for_each(|caveat| terminal::note(caveat.explanation()));
    Ok(())
}

fn print_payload(payload: &Payload) -> Result<()> {
    if let Some(length) = payload.full_length {
        terminal::note(&format!("This is only the start of the result's {length} characters."));
    }
    match payload.parse() {
        Ok(value) => terminal::print_json(&value),
        Err(_) => terminal::print(&safe_lines(&payload.text)),
    }
}
