//! `list`: a page's tools, and those that failed to register.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};
use url::Url;
use webmcp_inspector::json::Payload;
use webmcp_inspector::recording::{Document, Recording};
use webmcp_inspector::text::{count, shorten};
use webmcp_inspector::tool::{Badge, Refusal, Tool};

use crate::address;
use crate::session::{BrowserArgs, Session};
use crate::terminal::{self, BOLD, CYAN, DIM, Format, RED, indented, paint, safe};

#[derive(clap::Args)]
pub struct Args {
    /// A URL, a host such as localhost:3000, or an HTML file
    #[arg(value_parser = address::parse)]
    url: Url,
    /// How to print the tools; json has the whole definitions
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let session = Session::visit(&args.browser, &args.url)?;
    print(&session, args.format)?;
    Ok(crate::verdict(session.unseen.is_none()))
}

pub fn print(session: &Session, format: Format) -> Result<()> {
    let recording = &session.recording;
    match format {
        Format::Json => terminal::print_json(&as_json(recording))?,
        Format::Text => terminal::print(&as_text(recording))?,
    }
    if recording.tools().next().is_none() {
        terminal::note(&session.why_no_tools());
    }
    for document in recording.live_documents().filter(|document| document.tools_over_limit > 0) {
        let left_out = count(document.tools_over_limit, "more tool");
        terminal::note(&format!("{} has {left_out}, over the limit.", document.label()));
    }
    Ok(())
}

fn refusals(recording: &Recording) -> impl Iterator<Item = (&Document, &Refusal)> {
    recording.live_documents().flat_map(|document| document.refusals.iter().map(move |it| (document, &**it)))
}

fn as_json(recording: &Recording) -> Value {
    let tools = recording.tools().map(|(document, tool)| {
        let mut row = json!({
            "name": tool.name,
            "title": tool.title,
            "description": tool.description,
            "inputSchema": null,
            "annotations": tool.hints(),
            "badges": tool.badges().map(Badge::label).collect::<Vec<_>>(),
            "frame": frame(document),
            "source": tool.site(),
        });
        add_schema(&mut row, "inputSchema", tool.input_schema.as_ref());
        add_schema(&mut row, "outputSchema", tool.declared_output_schema());
        if let Some(written) = tool.written.as_ref().filter(|written| !written.exposed_to.is_empty()) {
            row["exposedTo"] = json!(written.exposed_to);
        }
        row
    });
    let refused = refusals(recording).map(|(document, refusal)| {
        json!({
            "name": refusal.tool.name,
            "reason": refusal.reason(),
            "cause": refusal.cause,
            "fix": refusal.fix(),
            "frame": frame(document),
            "source": refusal.tool.site(),
        })
    });
    json!({ "tools": tools.collect::<Vec<_>>(), "notRegistered": refused.collect::<Vec<_>>() })
}

fn frame(document: &Document) -> Value {
    json!({ "url": document.url, "origin": document.origin, "top": document.is_top() })
}

fn add_schema(row: &mut Value, key: &str, schema: Option<&Payload>) {
    match schema.map(Payload::parse) {
        Some(Ok(schema)) => row[key] = schema,
        Some(Err(error)) => row[format!("{key}Error")] = json!(error.to_string()),
        None => {}
    }
}

fn as_text(recording: &Recording) -> String {
    let mut lines = Vec::new();
    for document in recording.live_documents().filter(|document| !document.tools.is_empty()) {
        lines.push(paint(DIM, &document.label()));
        for tool in document.tools.values() {
            let badges = tool.badges().map(|badge| {
                let style = if matches!(badge, Badge::Consequential | Badge::MaybeConsequential) {
                    RED
                } else {
                    CYAN
                };
                format!(" {}", paint(style, &format!("[{}]", badge.label())))
            });
            let (name, badges) = (paint(BOLD, &tool.name), badges.collect::<String>());
            lines.push(format!("  {name}({}){badges}", safe(&shorten(&parameters(tool), 200))));
            if !tool.description.trim().is_empty() {
                lines.push(indented(&shorten(tool.description.trim(), 500), 4));
            }
        }
        lines.push(String::new());
    }
    let mut total = count(recording.tools().count(), "tool");
    let refused: Vec<_> = refusals(recording).map(|(_, refusal)| refusal).collect();
    if !refused.is_empty() {
        lines.push(paint(DIM, "Not registered"));
        for refusal in &refused {
            let tool = &refusal.tool;
            let name = if tool.name.is_empty() { "(no name)" } else { &tool.name };
            let place = tool.form.as_ref().map(|form| form.selector.clone());
            let place = place.or_else(|| Some(tool.site()?.to_string())).unwrap_or_default();
            lines.push(format!("  {} {}", paint(RED, &shorten(name, 200)), paint(DIM, &place)));
            lines.push(indented(&format!("{} {}", refusal.reason(), refusal.fix()), 4));
        }
        lines.push(String::new());
        total += &format!(", {} not registered", refused.len());
    }
    lines.push(total);
    lines.join("\n")
}

/// "origin, destination, cabin?".
fn parameters(tool: &Tool) -> String {
    let schema = match tool.input_schema.as_ref().map(Payload::parse) {
        Some(Ok(schema)) => schema,
        Some(Err(_)) => return "…".into(),
        None => return String::new(),
    };
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let names = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    // More than this would be cut from the line anyway.
    let marked = names.take(100).map(|name| {
        if required.iter().any(|other| other == name) { name.clone() } else { format!("{name}?") }
    });
    marked.collect::<Vec<_>>().join(", ")
}
