//! A trace in other tools' formats. Each is made from a trace, so none has a secret that the trace lacks.

mod markdown;
mod otlp;
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde_json::{Map, json};

use self::{markdown::markdown, otlp::otlp};
use crate::evals::{self, Case, ExpectedCall};
use crate::pace::{Pause, at_once, never};
use crate::secrets::Redactor;
use crate::trace::{Trace, TraceError, lay_out};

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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("call {0} cannot be an expected call: {1}")]
    Input(usize, String),
    #[error(transparent)]
    Trace(#[from] TraceError),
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

    /// `prompt` is for evals.json alone: a recording does not hold what the user asked for.
    pub fn write(self, trace: &Trace, prompt: &str) -> Result<String, ExportError> {
        at_once(self.write_paced(trace, prompt, &never))
    }

    pub async fn write_paced(
        self,
        trace: &Trace,
        prompt: &str,
        pause: &impl Pause,
    ) -> Result<String, ExportError> {
        match self {
            Self::Trace => Ok(trace.to_json_paced(pause).await?),
            Self::Evals => evals_paced(trace, prompt, pause).await,
            Self::Tools => Ok(tools(trace)),
            Self::Otlp => Ok(otlp(trace, pause).await),
            Self::Markdown => Ok(markdown(trace, pause).await),
        }
    }
}

/// One case: `prompt` should lead to the trace's calls, in their order, but for those that its tools made.
///
/// Only the calls reveal the secret in "sign in with hunter2", so pass a prompt through the
/// [`Redactor::prose`] of [`Trace::and_secrets_of`] first.
pub fn evals(trace: &Trace, prompt: &str) -> Result<String, ExportError> {
    Format::Evals.write(trace, prompt)
}

async fn evals_paced(trace: &Trace, prompt: &str, pause: &impl Pause) -> Result<String, ExportError> {
    let mut redactor = Redactor::default();
    trace.secrets.iter().for_each(|removal| redactor.reserve(&removal.name));
    let mut expected = Vec::new();
    for (index, (call, _)) in trace.calls_and_outers().enumerate().filter(|(_, (_, outer))| outer.is_none()) {
        let arguments = call.input.as_ref().map(|input| input.0.parse()).transpose();
        expected.push(ExpectedCall {
            function_name: trace.tools[&call.tool].name.clone(),
            arguments: arguments.map_err(|error| {
                ExportError::Input(index + 1, format!("its input is unusable, as {error}"))
            })?,
            mock_output: call.result.as_ref().and_then(|result| result.0.parse().ok()),
            ..ExpectedCall::default()
        });
        pause().await;
    }
    Ok(evals::write(&[Case::new(&redactor.prose(prompt), expected)]))
}

/// The tools of the last page and its frames. A schema that was cut is `null`.
fn tools(trace: &Trace) -> String {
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
    laid_out(&json!({"tools": listed.collect::<Vec<_>>()}))
}

fn laid_out(value: &impl Serialize) -> String {
    lay_out(&serde_json::to_string(value).unwrap_or_default()) + "\n"
}
