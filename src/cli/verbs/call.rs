//! `call`: one call of one tool.

use std::rc::Rc;

use serde_json::value::RawValue;
use webmcp_inspector::drive::{Action, Ending, Invocation, Terms, waits};
use webmcp_inspector::recording::{Caller, Document, Recording};
use webmcp_inspector::report::terminal::safe;
use webmcp_inspector::report::{Called, Format};
use webmcp_inspector::text::shorten;
use webmcp_inspector::tool::Tool;
use webmcp_inspector::trace::Trace;

use super::allowed;
use crate::session;
use crate::verbs::prelude::*;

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
    timeout: Millis,
    /// Press the submit button of a form that waits for its user
    #[arg(long)]
    submit: bool,
    /// Allow a tool that is marked consequential, or a form that is sent by POST
    #[arg(long)]
    allow_consequential: bool,
    /// Save the call as a trace
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Print secrets even where standard output is no terminal
    #[arg(long)]
    show_secrets: bool,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = formats(&[]))]
    pub format: Format,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: &Args, marks: Marks) -> Result<Called> {
    let input = read_input(&args.input)?;
    let mut session = Session::visit(&args.browser, &args.url, marks, terminal::note)?;
    let (document, tool) = find(&session.recording, &args.tool, args.frame.as_deref())?;
    let Ok(permit) = Action::new(document, tool, args.submit).permit(allowed(args.allow_consequential), [])
    else {
        let (name, why) = (safe(&tool.name), tool.consequence());
        bail!("{name} {why}, so it was not run. Pass --allow-consequential to run it");
    };
    let terms = Terms { own_submit: waits::OWN_SUBMIT, ..Terms::unattended(Caller::You, args.timeout) };
    let mut invocation = Invocation::start(permit, input, terms, &mut session.tick())?;
    session.drive(&mut invocation)?;
    let call = invocation.call(&session.recording).context("the page did not take the call")?.clone();
    let save = |path: &PathBuf| {
        let trace = Trace::of(&session.recording, None);
        files::write(path, trace.to_json()?)?;
        anyhow::Ok(trace.with_removals(&format!("Saved {}.", path.display())))
    };
    // The tool has run, so its result is reported even if the trace cannot be saved.
    let saved = args.trace.as_ref().map(|path| save(path).map_err(|error| format!("{error:#}")));
    let mut called = Called::new(&call, &session.recording, args.show_secrets || terminal::is_watched());
    called.timeout = (invocation.ending() == Some(Ending::TimedOut)).then_some(args.timeout);
    called.saved = saved;
    Ok(called)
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

fn find<'a>(
    recording: &'a Recording,
    name: &str,
    frame: Option<&str>,
) -> Result<(&'a Document, &'a Rc<Tool>)> {
    let named: Vec<_> = recording.tools().filter(|(_, tool)| tool.name == name).collect();
    let is_chosen = |document: &Document| match frame {
        Some("top") => document.is_top(),
        Some(part) => !document.is_top() && (document.url.contains(part) || document.name == part),
        None => true,
    };
    let chosen: Vec<_> = named.iter().filter(|(document, _)| is_chosen(document)).collect();
    if let [only] = chosen[..] {
        return Ok(*only);
    }
    if !named.is_empty() {
        let place = |document: &Document| if document.is_top() { "top".into() } else { document.url.clone() };
        let places: Vec<_> = named.iter().map(|(document, _)| place(document)).collect();
        bail!("choose one frame's {name} with --frame. It is in: {}", safe(&places.join(", ")));
    }
    let mut refusals = recording.live_documents().flat_map(|document| &document.refusals);
    if let Some(refusal) = refusals.find(|refusal| refusal.tool.name == name) {
        bail!("{name} is not registered. {} {}", safe(refusal.reason()), safe(refusal.fix()));
    }
    if let Some(removal) = recording.removal(Some(name)) {
        bail!("there is no tool {name} now. {}", removal.advice);
    }
    let mut names: Vec<_> = recording.tools().map(|(_, tool)| tool.name.as_str()).collect();
    ensure!(!names.is_empty(), "there is no tool {name}. {}", recording.why_no_tools());
    names.sort_by_cached_key(|other| strsim::levenshtein(name, other));
    bail!("there is no tool {name}. The nearest are: {}", safe(&shorten(&names.join(", "), 200)))
}
