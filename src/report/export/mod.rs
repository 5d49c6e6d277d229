//! A trace in other tools' formats. Each is made from a trace, so none has a secret that the trace lacks.

mod markdown;
mod otlp;
#[cfg(test)]
mod tests;

use serde_json::{Map, json};

use self::markdown::markdown;
use self::otlp::otlp;
use crate::evals::{self, Case};
use crate::json::lay_out;
use crate::secrets::{placeholder, with_removals};
use crate::trace::{Trace, TraceError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The inspector's own format
    Trace,
    /// An evals.json case for webmcp-evals
    #[cfg_attr(feature = "cli", value(alias = "evals.json"))]
    Evals,
    /// The last page's tools, as MCP's tools/list gives them
    #[cfg_attr(feature = "cli", value(alias = "tool-list"))]
    Tools,
    /// OpenTelemetry spans, as OTLP JSON
    Otlp,
    /// A bug report
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Trace, Self::Evals, Self::Tools, Self::Otlp, Self::Markdown];

    pub fn label(self) -> &'static str {
        match self {
            Self::Trace => "Trace",
            Self::Evals => "evals.json",
            Self::Tools => "Tool list",
            Self::Otlp => "OpenTelemetry (OTLP JSON)",
            Self::Markdown => "Bug report (Markdown)",
        }
    }

    /// What follows the stem of its file's name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Trace => ".trace.json",
            Self::Evals => ".evals.json",
            Self::Tools => ".tools.json",
            Self::Otlp => ".otlp.json",
            Self::Markdown => ".md",
        }
    }

    /// `sentence`, and then which secrets are not in `written`, which was made of `trace`.
    pub fn with_removals(self, sentence: &str, trace: &Trace, written: &str) -> String {
        match self {
            // These have a part of the trace, and a prompt besides.
            Self::Evals | Self::Tools => {
                with_removals(sentence, placeholder::find(written).map(|it| it.name))
            }
            _ => trace.with_removals(sentence),
        }
    }

    /// `prompt` is for evals.json alone: a recording does not hold what the user asked for.
    pub async fn write(self, trace: &Trace, prompt: &str) -> Result<String, TraceError> {
        match self {
            Self::Trace => trace.write().await,
            Self::Evals => evals(trace, prompt).await,
            Self::Tools => Ok(tools(trace).await),
            Self::Otlp => Ok(otlp(trace).await),
            Self::Markdown => Ok(markdown(trace).await),
        }
    }
}

/// Only the calls reveal the secret in "sign in with hunter2", so `prompt` must have been through the
/// [`Redactor::prompt`](crate::secrets::Redactor::prompt) that learnt this trace's secrets.
async fn evals(trace: &Trace, prompt: &str) -> Result<String, TraceError> {
    Ok(evals::write(&[Case::new(prompt, trace.expected_calls().await?)]))
}

/// The tools of the last page and its frames. A schema that was cut is `null`.
async fn tools(trace: &Trace) -> String {
    let recording = trace.to_recording();
    let listed = recording.tools().map(|(_, tool)| {
        let schema = tool.input_schema.as_ref().and_then(|schema| schema.parse().ok());
        let mut entry = Map::from_iter([("name".to_owned(), json!(tool.name))]);
        entry.extend((!tool.title.is_empty()).then(|| ("title".to_owned(), json!(tool.title))));
        entry.extend([
            ("description".to_owned(), json!(tool.description)),
            ("inputSchema".to_owned(), json!(schema)),
        ]);
        let output = tool.declared_output_schema().and_then(|schema| schema.parse().ok());
        entry.extend(output.map(|schema| ("outputSchema".to_owned(), schema)));
        entry.insert("annotations".to_owned(), json!(tool.hints()));
        entry
    });
    lay_out(&json!({"tools": listed.collect::<Vec<_>>()}).to_string()).await + "\n"
}
