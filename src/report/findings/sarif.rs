//! Findings as SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{self, ResultLevel};
use url::Url;

use super::{Findings, Item, Where};
use crate::lint::{Rule, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// Browsers leave these in a URL, and RFC 3986 does not allow them.
const NOT_IN_URI: &AsciiSet =
    &CONTROLS.add(b' ').add(b'{').add(b'}').add(b'|').add(b'^').add(b'`').add(b'\\');

pub fn write(report: &Findings) -> sarif::Sarif {
    let driver = sarif::ToolComponent::builder()
        .name(env!("CARGO_PKG_NAME"))
        .version(env!("CARGO_PKG_VERSION"))
        .rules(Rule::all().map(descriptor).collect::<Vec<_>>())
        .build();
    let notifications = report.problems.iter().map(|problem| {
        let text = message(&format!("{}: {}", problem.input, problem.reason));
        sarif::Notification::builder().message(text).level("error").build()
    });
    let invocation = sarif::Invocation::builder()
        .execution_successful(report.problems.is_empty())
        .tool_execution_notifications(notifications.collect::<Vec<_>>())
        .build();
    let run = sarif::Run::builder()
        .tool(sarif::Tool::builder().driver(driver).build())
        .invocations(vec![invocation])
        .column_kind("utf16CodeUnits")
        .results(report.items.iter().map(result).collect::<Vec<_>>())
        .build();
    sarif::Sarif::builder().schema(SCHEMA).version("2.1.0").runs(vec![run]).build()
}

fn descriptor(rule: &Rule) -> sarif::ReportingDescriptor {
    let text = |text: &str| sarif::MultiformatMessageString::builder().text(text).build();
    sarif::ReportingDescriptor::builder()
        .id(rule.id)
        .short_description(text(rule.when))
        .full_description(text(rule.why))
        .help(text(&format!("{} {}", rule.when, rule.why)))
        .default_configuration(
            sarif::ReportingConfiguration::builder().level(rule.severity().label()).build(),
        )
        .build()
}

fn result(item: &Item) -> sarif::Result {
    let tool = item.tool.as_ref().map(|tool| format!("{tool}: ")).unwrap_or_default();
    let mut result = sarif::Result::builder()
        .rule_id(&item.rule)
        .level(match item.severity {
            Severity::Error => ResultLevel::Error,
            Severity::Warning => ResultLevel::Warning,
            Severity::Note => ResultLevel::Note,
        })
        .message(message(&format!("{tool}{} {}", item.message, item.help)))
        .locations(vec![location(item, &item.place)])
        .occurrence_count(i64::from(item.occurrences))
        .build();
    result.related_locations = item.related.as_ref().map(|place| vec![location(item, place)]);
    result
}

/// In SARIF's plain text, square brackets can make a link and braces a placeholder.
fn message(text: &str) -> sarif::Message {
    sarif::Message::builder().text(text.replace("](", "\\](").replace('{', "{{").replace('}', "}}")).build()
}

fn location(item: &Item, place: &Where) -> sarif::Location {
    let file = place.source.as_ref().map(|at| &at.url).or(place.document.as_ref()).unwrap_or(&item.input);
    let artifact = sarif::ArtifactLocation::builder().uri(uri(file)).build();
    let mut physical = sarif::PhysicalLocation::builder().artifact_location(artifact).build();
    physical.region = place.source.as_ref().map(|at| {
        sarif::Region::builder()
            .start_line(i64::from(at.line.max(1)))
            .start_column(i64::from(at.column.max(1)))
            .build()
    });
    let mut location = sarif::Location::builder().physical_location(physical).build();
    let name: Vec<_> = item.tool.as_deref().into_iter().chain(place.part()).collect();
    location.logical_locations = (!name.is_empty())
        .then(|| vec![sarif::LogicalLocation::builder().fully_qualified_name(name.join(" ")).build()]);
    location
}

/// A relative path stays relative, which is how code scanning finds the file in a repository.
fn uri(file: &str) -> String {
    match Url::from_file_path(file).ok().or_else(|| Url::parse(file).ok()) {
        Some(url) => {
            let (start, rest) = url.as_str().split_at(url[..url::Position::BeforePath].len());
            let rest = utf8_percent_encode(rest, NOT_IN_URI).to_string();
            format!("{start}{}", rest.replace('[', "%5B").replace(']', "%5D"))
        }
        None => {
            let path = file.replace(std::path::MAIN_SEPARATOR, "/");
            utf8_percent_encode(path.trim_start_matches("./"), NOT_IN_PATH).to_string()
        }
    }
}
