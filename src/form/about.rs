//! What the schema tells the user about a value.

use serde_json::Value;

use super::shape::Kind;
use crate::schema::merge::{bound, keyword};
use crate::schema::{Graph, NodeId};
use crate::text::{count, shorten};

/// Zod writes JavaScript's safe range on every integer, which tells the user nothing.
const UNBOUNDED: f64 = 9_007_199_254_740_991.0;

/// Which control suits a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextKind {
    #[default]
    Line,
    Long,
    Secret,
    Date,
    Time {
        seconds: bool,
    },
    LocalDateTime {
        seconds: bool,
    },
    /// A date and time with a zone, for which browsers have no control.
    Instant,
    Month,
    Week,
    Color,
}

impl TextKind {
    fn of_format(format: &str) -> Option<Self> {
        let seconds = format.matches(':').count() > 1;
        Some(match format {
            "date" => Self::Date,
            "date-time" => Self::Instant,
            "password" => Self::Secret,
            "color" => Self::Color,
            "textarea" | "markdown" | "html" | "json" | "json-string" => Self::Long,
            // Chrome describes these inputs with a regular expression in place of a format's name.
            _ if !format.starts_with('^') => return None,
            _ if format.starts_with("^#") => Self::Color,
            _ if format.contains("-W") => Self::Week,
            _ if format.contains(':') && format.contains('T') => Self::LocalDateTime { seconds },
            _ if format.contains(':') => Self::Time { seconds },
            _ if format.ends_with("1[0-2])$") => Self::Month,
            _ => return None,
        })
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct About {
    pub title: String,
    pub description: String,
    /// Bounds, pattern and format, in a line.
    pub rules: String,
    pub default: Option<Value>,
    pub(super) text_kind: TextKind,
}

impl About {
    pub(super) fn new(graph: &Graph, kind: &Kind, nodes: &[NodeId]) -> Self {
        let get = |name| keyword(graph, nodes, name);
        let text = |name| get(name).and_then(Value::as_str).unwrap_or_default();
        let flag = |name| get(name) == Some(&Value::Bool(true));
        let bound = |name| bound(graph, nodes, name).filter(|bound| bound.abs() < UNBOUNDED);
        let (format, pattern) = (text("format"), text("pattern"));

        let mut rules = Vec::new();
        match kind {
            Kind::Text => {
                rules.extend(length(bound("minLength"), bound("maxLength"), "character"));
                // The other formats show in their controls.
                let is_unseen =
                    !format.starts_with('^') && !matches!(format, "" | "date" | "color" | "password");
                rules.extend(is_unseen.then(|| shorten(format, 40).into()));
                // Beside a format, a pattern too long to show only spells that format out.
                let shown = shorten(pattern, 60);
                let says_more = !pattern.is_empty() && (format.is_empty() || shown == pattern);
                rules.extend(says_more.then(|| format!("matches {shown}")));
            }
            Kind::Number { whole } => {
                rules.push(if *whole { "integer" } else { "number" }.into());
                let (above, below) = (bound("exclusiveMinimum"), bound("exclusiveMaximum"));
                rules.extend(above.map(|least| format!("more than {least}")));
                rules.extend(range(
                    bound("minimum").filter(|least| above.is_none_or(|above| *least > above)),
                    bound("maximum").filter(|most| below.is_none_or(|below| *most < below)),
                ));
                rules.extend(below.map(|most| format!("less than {most}")));
                rules.extend(bound("multipleOf").map(|step| format!("in steps of {step}")));
            }
            Kind::Array => {
                rules.extend(length(bound("minItems"), bound("maxItems"), "item"));
                rules.extend(flag("uniqueItems").then(|| "no repeats".into()));
            }
            Kind::Object => rules.extend(length(bound("minProperties"), bound("maxProperties"), "key")),
            Kind::Boolean | Kind::Choice(_) | Kind::Any => {}
        }
        rules.extend(flag("deprecated").then(|| "deprecated".into()));

        let is_long = bound("maxLength").is_some_and(|most| most >= 500.0) && format.is_empty()
            || get("contentMediaType").is_some();
        let otherwise = if is_long { TextKind::Long } else { TextKind::Line };
        Self {
            title: shorten(text("title"), 120).into(),
            description: text("description").into(),
            rules: rules.join(" · "),
            default: get("default").cloned(),
            text_kind: if flag("writeOnly") {
                TextKind::Secret
            } else {
                TextKind::of_format(format).unwrap_or(otherwise)
            },
        }
    }
}

fn range(least: Option<f64>, most: Option<f64>) -> Option<String> {
    Some(match (least, most) {
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (None, Some(most)) => format!("{most} or less"),
        (None, None) => return None,
    })
}

fn length(least: Option<f64>, most: Option<f64>, noun: &str) -> Option<String> {
    let several = |number: f64| count(number as usize, noun);
    Some(match (least.filter(|least| *least > 0.0), most) {
        (Some(least), Some(most)) if least == most => several(most),
        (Some(least), Some(most)) => format!("{least} to {}", several(most)),
        (Some(least), None) => format!("at least {}", several(least)),
        (None, Some(most)) => format!("at most {}", several(most)),
        (None, None) => return None,
    })
}
