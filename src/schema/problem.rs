//! The validator's errors in plain words. They never quote the value, which may be a secret.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexSet;
use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

use super::{NodeId, Type, Unchecked};
use crate::json::pointer;
use crate::text::{count, shorten};

const MAX_LISTED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// The value at fault. For a missing or forbidden key, that key's own pointer.
    pub pointer: String,
    /// A sentence without a subject, such as "Must be 0 or more".
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.pointer.as_str() {
            "" => formatter.write_str(&self.message),
            pointer => write!(formatter, "{pointer}: {}", self.message),
        }
    }
}

type Branch = Vec<ValidationError<'static>>;

pub(super) struct Explainer<'a> {
    pub unions: &'a HashMap<String, Vec<NodeId>>,
    pub patterns: &'a HashMap<String, String>,
    pub is_chosen: &'a dyn Fn(&str, NodeId) -> bool,
}

impl Explainer<'_> {
    pub(crate) fn explain(&self, errors: &[ValidationError]) -> Result<Vec<Problem>, Unchecked> {
        // The wrong type makes every other complaint about a value noise.
        let mistyped: IndexSet<&str> = errors.iter().filter(|error| is_type(error)).map(place).collect();
        // Zod spells each format out as a pattern too, and the format's words are the plainer.
        let is_format = |error: &&ValidationError| matches!(error.kind(), Kind::Format { .. });
        let misformatted: IndexSet<&str> = errors.iter().filter(is_format).map(place).collect();
        let is_news = |error: &&ValidationError| match error.kind() {
            Kind::Type { .. } => true,
            Kind::Pattern { .. } if misformatted.contains(place(error)) => false,
            _ => !mistyped.contains(place(error)),
        };
        let mut problems = IndexSet::new();
        for error in errors.iter().filter(is_news) {
            problems.extend(self.explain_one(error)?);
        }
        Ok(problems.into_iter().collect())
    }

    fn explain_one(&self, error: &ValidationError) -> Result<Vec<Problem>, Unchecked> {
        let at = place(error);
        let below =
            |key: &str, message: &str| Problem { pointer: pointer::child(at, key), message: message.into() };
        Ok(match error.kind() {
            Kind::BacktrackLimitExceeded { .. } => return Err(Unchecked::RunawayPattern),
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                self.explain_union(error, context)?
            }
            Kind::Required { property } => {
                vec![below(property.as_str().unwrap_or_default(), "Required, but missing")]
            }
            Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
                unexpected.iter().map(|key| below(key, "Not allowed by the schema")).collect()
            }
            Kind::PropertyNames { error } => {
                let message = format!("Its key is not allowed. {}", self.message(error.kind()));
                vec![below(error.instance().as_str().unwrap_or_default(), &message)]
            }
            kind => vec![Problem { pointer: at.into(), message: self.message(kind) }],
        })
    }

    /// Reports from the branch that was meant, or else says what the branches have in common.
    fn explain_union(&self, error: &ValidationError, branches: &[Branch]) -> Result<Vec<Problem>, Unchecked> {
        let at = place(error);
        let one = |pointer: &str, message: String| Ok(vec![Problem { pointer: pointer.into(), message }]);
        let ids = self.unions.get(error.schema_path().as_str()).map_or(&[][..], Vec::as_slice);
        if let Some((_, chosen)) = ids.iter().zip(branches).find(|(id, _)| (self.is_chosen)(at, **id)) {
            return self.explain(chosen);
        }

        let wrong_type = |error: &ValidationError| is_type(error) && place(error) == at;
        let typed: Vec<&Branch> = branches.iter().filter(|branch| !branch.iter().any(wrong_type)).collect();
        if typed.is_empty() {
            let wanted = branches.iter().flatten().filter(|error| wrong_type(error));
            return one(at, must_be(wanted.flat_map(|error| types(error.kind()))));
        }

        // A constant on the value itself or on one of its keys tells the branches apart.
        let is_tag = |error: &&ValidationError| {
            let place = place(error);
            let is_near = place == at || pointer::split(place).is_some_and(|(parent, _)| parent == at);
            is_near && !options(error.kind()).is_empty()
        };
        let (mistagged, likely): (Vec<&Branch>, Vec<&Branch>) =
            typed.iter().partition(|branch| branch.iter().any(|error| is_tag(&error)));
        let tags: Vec<_> = mistagged.iter().filter_map(|branch| branch.iter().find(is_tag)).collect();
        if let [first, _, ..] = tags[..]
            && likely.is_empty()
            && tags.iter().all(|tag| place(tag) == place(first))
        {
            return one(place(first), must_be(tags.iter().flat_map(|tag| options(tag.kind())).map(quote)));
        }

        let candidates = if likely.is_empty() { typed } else { likely };
        let missing = |branch: &&Branch| match &branch[..] {
            [only] if place(only) == at => match only.kind() {
                Kind::Required { property } => Some(quote(property)),
                _ => None,
            },
            _ => None,
        };
        match candidates.iter().map(missing).collect::<Option<IndexSet<String>>>() {
            Some(keys) if keys.len() > 1 => one(at, format!("Must have {}", alternatives(keys))),
            _ => self
                .explain(candidates.into_iter().min_by_key(|branch| branch.len()).map_or(&[], Vec::as_slice)),
        }
    }

    fn message(&self, kind: &Kind) -> String {
        let several = |limit: &u64, noun| count(usize::try_from(*limit).unwrap_or(usize::MAX), noun);
        match kind {
            Kind::Type { .. } => must_be(types(kind)),
            Kind::Constant { .. } | Kind::Enum { .. } => must_be(options(kind).iter().map(quote)),
            Kind::Minimum { limit } => format!("Must be {limit} or more"),
            Kind::Maximum { limit } => format!("Must be {limit} or less"),
            Kind::ExclusiveMinimum { limit } => format!("Must be more than {limit}"),
            Kind::ExclusiveMaximum { limit } => format!("Must be less than {limit}"),
            Kind::MultipleOf { multiple_of } => format!("Must be a multiple of {multiple_of}"),
            Kind::MinLength { limit: 1 } => "Must not be empty".into(),
            Kind::MinLength { limit } => format!("Must have at least {}", several(limit, "character")),
            Kind::MaxLength { limit } => format!("Must have at most {}", several(limit, "character")),
            Kind::MinItems { limit } => format!("Must have at least {}", several(limit, "item")),
            Kind::MaxItems { limit } => format!("Must have at most {}", several(limit, "item")),
            Kind::AdditionalItems { limit } => format!("Must have at most {}", count(*limit, "item")),
            Kind::MinProperties { limit } => format!("Must have at least {}", several(limit, "key")),
            Kind::MaxProperties { limit } => format!("Must have at most {}", several(limit, "key")),
            Kind::Contains => "Must have an item that fits \"contains\"".into(),
            Kind::MinContains { limit } => {
                format!("Must have at least {} fitting \"contains\"", several(limit, "item"))
            }
            Kind::MaxContains { limit } => {
                format!("Must have at most {} fitting \"contains\"", several(limit, "item"))
            }
            Kind::UniqueItems => "Must not have the same item twice".into(),
            Kind::UnevaluatedItems { .. } => "Has more items than the schema allows".into(),
            Kind::Pattern { pattern } => {
                format!("Must match {}", shorten(self.patterns.get(pattern).unwrap_or(pattern), 120))
            }
            Kind::Format { format } => format!("Must be {}", format_phrase(format)),
            Kind::OneOfMultipleValid { .. } => {
                "Fits more than one of the alternatives, and must fit only one".into()
            }
            Kind::Not { .. } => "Fits what the schema rules out with \"not\"".into(),
            Kind::FalseSchema => "Not allowed by the schema".into(),
            _ => format!("Breaks the schema's \"{}\"", kind.keyword()),
        }
    }
}

fn place<'a>(error: &'a ValidationError) -> &'a str {
    error.instance_path().as_str()
}

fn is_type(error: &ValidationError) -> bool {
    matches!(error.kind(), Kind::Type { .. })
}

fn types(kind: &Kind) -> Vec<String> {
    let listed = match kind {
        Kind::Type { kind: TypeKind::Single(only) } => vec![*only],
        Kind::Type { kind: TypeKind::Multiple(set) } => set.iter().collect(),
        _ => Vec::new(),
    };
    let mut types: Vec<Type> = listed.iter().filter_map(|kind| Type::named(&kind.to_string())).collect();
    types.sort_by_key(|kind| *kind as u8);
    types.into_iter().map(|kind| kind.phrase().into()).collect()
}

fn options(kind: &Kind) -> &[Value] {
    match kind {
        Kind::Constant { expected_value } => std::slice::from_ref(expected_value),
        Kind::Enum { options } => options.as_array().map_or(&[], Vec::as_slice),
        _ => &[],
    }
}

fn quote(value: &Value) -> String {
    shorten(&value.to_string(), 60).into_owned()
}

fn must_be(phrases: impl IntoIterator<Item = String>) -> String {
    let phrases: IndexSet<String> = phrases.into_iter().collect();
    if phrases.is_empty() {
        "No value is allowed".into()
    } else {
        format!("Must be {}", alternatives(phrases))
    }
}

/// "a", "a or b", "a, b or c".
fn alternatives(phrases: IndexSet<String>) -> String {
    let total = phrases.len();
    let mut listed: Vec<String> = phrases.into_iter().take(MAX_LISTED).collect();
    if total > MAX_LISTED {
        listed[MAX_LISTED - 1] = format!("one of {} others", total - MAX_LISTED + 1);
    }
    let last = listed.pop().unwrap_or_default();
    if listed.is_empty() { last } else { format!("{} or {last}", listed.join(", ")) }
}

fn format_phrase(format: &str) -> String {
    let phrase = match format {
        "date" => "a date, such as 2030-06-15",
        "time" => "a time with a zone, such as 09:30:00Z",
        "date-time" => "a date and time with a zone, such as 2030-06-15T09:30:00Z",
        "duration" => "a duration, such as PT30M",
        "email" | "idn-email" => "an email address",
        "uri" | "iri" => "an absolute URL, such as https://example.com/",
        "uuid" => "a UUID",
        "ipv4" => "an IPv4 address",
        "ipv6" => "an IPv6 address",
        "hostname" => "a host name",
        "regex" => "a regular expression",
        other => return format!("a valid {other}"),
    };
    phrase.into()
}
