//! A page's tools, and those that failed to register.

use serde_json::{Value, json};

use super::terminal::{BOLD, CYAN, DIM, RED, indented, paint, safe};
use super::{Format, Output, Report, Status, pretty};
use crate::json::Payload;
use crate::recording::{Document, Recording};
use crate::schema;
use crate::text::{count, shorten};
use crate::tool::{Badge, Refusal, Tool};
use crate::trace::Trace;

pub struct Listing {
    pub recording: Recording,
    /// Whether every script and frame of the page came.
    pub is_whole: bool,
}

impl Report for Listing {
    fn render(&self, format: Format) -> Output {
        let recording = &self.recording;
        let public = Trace::of(recording, Some(&[])).to_recording();
        let body = if format == Format::Json { pretty(&as_json(&public)) } else { as_text(&public) };
        let empty = recording.tools().next().is_none().then(|| recording.why_no_tools().to_string());
        let cut = recording.live_documents().filter(|document| document.tools_over_limit > 0);
        let cut = cut.map(|it| {
            format!("{} has {}, over the limit.", it.label(), count(it.tools_over_limit, "more tool"))
        });
        let notes = empty.into_iter().chain(cut).collect();
        Output { body, notes, status: Status::of(true, self.is_whole), ..Output::default() }
    }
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
    let refused: Vec<_> = refusals(recording).collect();
    if !refused.is_empty() {
        lines.push(paint(DIM, "Not registered"));
        for (document, refusal) in &refused {
            let tool = &refusal.tool;
            let name = if tool.name.is_empty() { "(no name)" } else { &tool.name };
            let iframe = refusal.obstacle.as_ref().map(|it| it.selector.clone()).filter(|it| !it.is_empty());
            let place = iframe.or_else(|| tool.place()).unwrap_or_default();
            let first = refusal.rival(&document.tools).and_then(|rival| rival.place());
            let first = first.map(|place| format!(" The first is at {place}.")).unwrap_or_default();
            lines.push(format!("  {} {}", paint(RED, &shorten(name, 200)), paint(DIM, &place)));
            lines.push(indented(&format!("{}{first} {}", refusal.reason(), refusal.fix()), 4));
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
    let (declared, required) = (schema::parameters(&schema, ""), schema::required(&schema));
    let names: indexmap::IndexSet<_> =
        declared.iter().filter(|it| it.is_top_level).map(|it| it.name).collect();
    let marked = names.iter().map(|name| format!("{name}{}", if required.contains(name) { "" } else { "?" }));
    marked.collect::<Vec<_>>().join(", ")
}
