//! Sample strings. Hosts, addresses and phone numbers are ones that are reserved for examples.

use serde_json::Value;

use super::{Context, pattern};
use crate::form::about::TextKind;
use crate::form::catalog::Catalog;
use crate::form::shape::Shape;
use crate::text::words::split_key;

const MAX_LENGTH: usize = 10_000;
/// Has one of each kind of character that password rules ask for.
const PASSWORD: &str = "Sample-Pass1!";

/// Usual values, by a word in the parameter's name. The first match wins.
const BY_NAME: [(&[&str], &str); 23] = [
    (&["email", "mail"], "ada@example.com"),
    (&["url", "urls", "uri", "link", "website", "href"], "https://example.com/"),
    (&["phone", "tel", "mobile"], "+12025550123"),
    (&["password", "passphrase"], PASSWORD),
    (&["id", "ids"], "12345"),
    (&["date", "day", "checkin"], "2030-06-15"),
    (&["timezone"], "Europe/London"),
    (&["time"], "09:30"),
    (&["color", "colour"], "#3366cc"),
    (&["currency"], "USD"),
    (&["country"], "GB"),
    (&["language", "locale", "lang"], "en"),
    (&["zip", "zipcode", "postal", "postcode"], "10001"),
    (&["destination"], "Paris"),
    (&["city", "location", "origin"], "London"),
    (&["address", "street"], "1 Example Street"),
    (&["path", "file", "filename"], "example.txt"),
    (&["username", "user", "login"], "ada"),
    (&["firstname", "first", "given"], "Ada"),
    (&["lastname", "surname", "last", "family"], "Example"),
    (&["fullname", "full"], "Ada Example"),
    (&["title", "subject", "summary"], "Example title"),
    (&["description", "message", "comment", "note", "notes", "body", "content", "text"], "Example text"),
];

pub(super) fn by_name<T: Copy>(table: &[(&[&str], T)], name: &str) -> Option<T> {
    let words = split_key(name);
    table
        .iter()
        .find(|(known, _)| words.iter().any(|word| known.contains(&word.as_str())))
        .map(|(_, value)| *value)
}

/// A made-up value for one of these could only make the call fail.
pub(super) fn is_issued_by_the_page(name: &str) -> bool {
    by_name(&[(&["cursor", "token"], ())], name).is_some()
}

pub(super) fn candidates(catalog: &Catalog, shape: &Shape, context: Context) -> Vec<String> {
    let text = |keyword| catalog.keyword(shape, keyword).and_then(Value::as_str);
    let length = |keyword| catalog.bound(shape, keyword).map(|length| (length as usize).min(MAX_LENGTH));
    let (least, most) = (length("minLength").unwrap_or(0), length("maxLength").unwrap_or(MAX_LENGTH));
    let fitted = |text: &str| {
        text.chars().chain(std::iter::repeat('x')).take(text.chars().count().max(least).min(most)).collect()
    };

    let format = text("format").or(text("contentEncoding")).or(text("contentMediaType")).unwrap_or_default();
    let formatted = by_format(format, shape.about.text_kind, context);
    let spliced = formatted.as_ref().zip(text("pattern")).and_then(|(usual, written)| splice(usual, written));
    let described = described_example(&shape.about.description).filter(|_| context.nth == 0);
    let named = by_name(&BY_NAME, context.name).unwrap_or("example");
    // The number is what tells items apart, so it is the word that gives way to a length limit.
    let serial = if context.nth == 0 { String::new() } else { (context.nth + 1).to_string() };
    let named = named.chars().take(most.saturating_sub(serial.len())).collect::<String>() + &serial;
    let respelled = formatted.as_deref().filter(|_| text("pattern").is_some()).map(other_spellings);
    let guesses = formatted.into_iter().chain(respelled.into_iter().flatten());
    let guesses = guesses.chain(described.map(String::from)).chain([fitted(&named)]);

    let written = text("pattern").or(text("format").filter(|format| format.starts_with('^')));
    let generated = written.into_iter().flat_map(|written| {
        [least.max(3), least].into_iter().filter_map(|length| pattern::matching(written, length, context.nth))
    });
    // An HTML `pattern` must match the whole value, though Chrome copies it without anchors.
    let mut all: Vec<String> =
        if written.is_some_and(|written| !written.starts_with('^')) && text("format").is_none() {
            generated.chain(guesses).collect()
        } else {
            guesses.chain(generated).collect()
        };
    all.extend(spliced);
    all.extend(joined_matches(catalog, shape, least));
    all.extend([fitted(PASSWORD), fitted("Example1"), fitted("a")]);
    all.dedup();
    all
}

/// A pattern beside `date-time` or `time` usually fixes the precision, or forbids the zone.
fn other_spellings(usual: &str) -> Vec<String> {
    let endings = [":00.000Z", ":00.000000Z", "Z", ":00"];
    usual
        .strip_suffix(":00Z")
        .into_iter()
        .flat_map(|start| endings.map(|end| [start, end].concat()))
        .collect()
}

/// For a format whose pattern fixes only its start or end: `^2024-` on a date, or `@corp\.com$` on an email.
fn splice(usual: &str, written: &str) -> Option<String> {
    let part = pattern::matching(written, 0, 0)?;
    Some(if written.starts_with('^') {
        part.clone() + usual.get(part.len()..)?
    } else {
        let joint = part.chars().next().filter(char::is_ascii_punctuation).and_then(|mark| usual.rfind(mark));
        usual[..joint.unwrap_or(usual.len())].to_owned() + &part
    })
}

/// For a string with several patterns, as "starts with", "includes" and "ends with" give: a match of each.
fn joined_matches(catalog: &Catalog, shape: &Shape, length: usize) -> Option<String> {
    let patterns = shape.nodes.iter().filter_map(|&id| catalog.graph[id].get("pattern")?.as_str());
    let mut patterns: Vec<&str> = patterns.take(10).collect();
    patterns.sort_by_key(|written| (!written.starts_with('^'), written.ends_with('$')));
    let (last, others) = patterns.split_last()?;
    let start: String =
        others.iter().map(|written| pattern::matching(written, 0, 0)).collect::<Option<_>>()?;
    let end = pattern::matching(last, 0, 0)?;
    let padding = "x".repeat(length.saturating_sub(start.chars().count() + end.chars().count()));
    Some([start, padding, end].concat())
}

fn by_format(format: &str, kind: TextKind, Context { name, nth }: Context) -> Option<String> {
    let is_end =
        by_name(&[(&["end", "to", "until", "return", "inbound", "checkout", "out", "lte"], ())], name)
            .is_some();
    let day = (14 + nth + if is_end { 7 } else { 0 }) % 28 + 1;
    let serial = nth + 1;
    Some(match (kind, format) {
        (TextKind::Date, _) => format!("2030-06-{day:02}"),
        (TextKind::Instant, _) => format!("2030-06-{day:02}T09:30:00Z"),
        (TextKind::LocalDateTime { .. }, _) => format!("2030-06-{day:02}T09:30"),
        (TextKind::Time { .. }, _) => "09:30".into(),
        (TextKind::Month, _) => "2030-06".into(),
        (TextKind::Week, _) => "2030-W24".into(),
        (TextKind::Color, _) => "#3366cc".into(),
        (TextKind::Secret, _) => PASSWORD.into(),
        (_, "time") => "09:30:00Z".into(),
        (_, "emoji") => "🙂".into(),
        (_, "duration") => "PT30M".into(),
        (_, "email" | "idn-email") if nth == 0 => "ada@example.com".into(),
        (_, "email" | "idn-email") => format!("ada{serial}@example.com"),
        (_, "uri" | "url" | "iri" | "uri-reference" | "iri-reference" | "uri-template") => {
            format!("https://example.com/{}", if nth == 0 { String::new() } else { serial.to_string() })
        }
        (_, "name-email") => "Ada <ada@example.com>".into(),
        (_, "uuid" | "guid" | "uuid1" | "uuid3" | "uuid4" | "uuid5" | "uuid6" | "uuid7" | "uuid8") => {
            let version = format.matches(char::is_numeric).next().unwrap_or("4");
            format!("123e4567-e89b-{version}2d3-a456-{:012}", 426_614_174_000 + nth as u64)
        }
        (_, "hostname" | "idn-hostname") => "example.com".into(),
        (_, "ipv4" | "ipvanyaddress") => format!("192.0.2.{}", serial % 255),
        (_, "ipv6") => format!("2001:db8::{serial}"),
        (_, "cidrv4" | "ipv4network" | "ipv4interface" | "ipvanynetwork" | "ipvanyinterface") => {
            "192.0.2.0/24".into()
        }
        (_, "cidrv6" | "ipv6network" | "ipv6interface") => "2001:db8::/32".into(),
        (_, "e164") => "+12025550123".into(),
        (_, "base64url") => "c2FtcGxl".into(),
        (_, "json-pointer") => "/example".into(),
        (_, "relative-json-pointer") => "0/example".into(),
        (_, "byte" | "base64") => "ZXhhbXBsZQ==".into(),
        (_, "json" | "json-string" | "application/json") => "{}".into(),
        _ => return None,
    })
}

/// The quoted text after "e.g." and its like.
fn described_example(description: &str) -> Option<&str> {
    let (_, rest) = ["e.g.", "E.g.", "for example", "For example", "Example:", "such as"]
        .into_iter()
        .find_map(|lead| description.split_once(lead))?;
    let rest = rest.trim_start_matches([',', ':', ' ']);
    let quote = rest.chars().next().filter(|quote| "\"'`".contains(*quote))?;
    Some(rest[1..].split_once(quote)?.0).filter(|example| (1..=200).contains(&example.len()))
}
