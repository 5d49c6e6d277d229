//! OTLP JSON with the GenAI semantic conventions: one `execute_tool` span a call.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use serde_json::json;

use crate::Millis;
use crate::json::{compact_items, lay_out};
use crate::recording::{Call, Outcome, Received};
use crate::trace::Trace;

const KIND_INTERNAL: u8 = 1;
const STATUS_ERROR: u8 = 2;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Span {
    trace_id: String,
    span_id: String,
    name: String,
    kind: u8,
    start_time_unix_nano: String,
    end_time_unix_nano: String,
    attributes: Vec<Attribute>,
    status: Status,
}

#[derive(Default, Serialize)]
struct Status {
    code: u8,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
}

#[derive(Serialize)]
struct Attribute {
    key: &'static str,
    value: AnyValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum AnyValue {
    StringValue(String),
}

fn attribute(key: &'static str, value: &str) -> Attribute {
    Attribute { key, value: AnyValue::StringValue(value.to_owned()) }
}

pub(crate) async fn otlp(trace: &Trace) -> String {
    // The same trace gives the same ids, so a collector that gets it twice sees one trace.
    let mut hasher = DefaultHasher::new();
    trace.calls.iter().for_each(|call| (call.at.to_bits(), &call.tool).hash(&mut hasher));
    let trace_id = format!("{:016x}{:016x}", trace.started() as u64, hasher.finish() | 1);
    let spans =
        trace.model_calls().zip(1..).map(|((call, url, _), number)| span(&call, url, &trace_id, number));
    let spans = compact_items(spans).await;
    let name = env!("CARGO_PKG_NAME");
    let (resource, scope) = (json!({"attributes": [attribute("service.name", name)]}), json!({"name": name}));
    let file = format!(
        r#"{{"resourceSpans":[{{"resource":{resource},"scopeSpans":[{{"scope":{scope},"spans":[{spans}]}}]}}]}}"#
    );
    lay_out(&file).await + "\n"
}

fn span(call: &Call, url: &str, trace_id: &str, number: u64) -> Span {
    let span_id = format!("{number:016x}");
    let mut attributes = vec![
        attribute("gen_ai.operation.name", "execute_tool"),
        attribute("gen_ai.tool.name", &call.tool.name),
        attribute("gen_ai.tool.call.id", &span_id),
        attribute("gen_ai.tool.description", &call.tool.description),
        attribute("gen_ai.tool.type", "function"),
        attribute("webmcp.caller", call.caller.label()),
        attribute("webmcp.outcome", call.outcome.label()),
        attribute("url.full", url),
    ];
    let received = if let Some(Received::Text(text)) = &call.received { Some(text) } else { None };
    let result = call.result().or(received);
    let payloads = [
        ("gen_ai.tool.call.arguments", "webmcp.arguments.start", call.input.as_ref()),
        ("gen_ai.tool.call.result", "webmcp.result.start", result),
    ];
    for (whole, cut, payload) in payloads {
        attributes.extend(
            payload.map(|payload| attribute(if payload.is_cut() { cut } else { whole }, &payload.text)),
        );
    }
    let mut status = Status::default();
    if call.outcome.is_failure() {
        let thrown = call.any_error();
        let unnamed = if call.outcome == Outcome::ReportedFailure { "tool_error" } else { "_OTHER" };
        let name = thrown.map(|error| error.name.as_str()).filter(|name| !name.is_empty());
        attributes.push(attribute("error.type", name.unwrap_or(unnamed)));
        status = Status {
            code: STATUS_ERROR,
            message: thrown.map(|error| error.message.clone()).unwrap_or_default(),
        };
    }
    Span {
        trace_id: trace_id.to_owned(),
        span_id,
        name: format!("execute_tool {}", call.tool.name),
        kind: KIND_INTERNAL,
        start_time_unix_nano: nanoseconds(call.started),
        end_time_unix_nano: nanoseconds(call.started + call.duration.unwrap_or_default()),
        attributes,
        status,
    }
}

/// By way of microseconds, which are the most that an `f64` holds exactly.
fn nanoseconds(time: Millis) -> String {
    ((time * 1000.0).round() as u64).saturating_mul(1000).to_string()
}
