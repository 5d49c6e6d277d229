//! Words, numbers and places in plain text.

mod lines;
mod quoting;
pub mod stack;
pub(crate) mod words;

use std::borrow::Cow;

pub(crate) use self::lines::Lines;
pub use self::quoting::spans;
pub(crate) use self::quoting::{is_invisible, plain, quote};

/// "1 tool", "2 tools".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// At most `limit` characters of `text`, with an ellipsis where it was shortened.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

pub fn duration(ms: f64) -> String {
    match ms {
        ..0.95 => format!("{ms:.1} ms"),
        ..999.5 => format!("{ms:.0} ms"),
        ..59_950.0 => format!("{:.1} s", ms / 1000.0),
        _ => format!("{:.1} min", ms / 60_000.0),
    }
}

/// A time as an option takes it: `200ms`, `1m 30s`.
pub fn as_typed(ms: f64) -> String {
    humantime::format_duration(std::time::Duration::from_micros((ms * 1000.0).round() as u64)).to_string()
}

/// A URL without its scheme, when that is the web's usual one.
pub fn short_url(url: &str) -> &str {
    url.strip_prefix("https://").or_else(|| url.strip_prefix("http://")).unwrap_or(url)
}

pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortens_by_characters() {
        assert_eq!(shorten("äöü", 3), "äöü");
        assert_eq!(shorten("äöüß", 3), "äöü…");
    }

    #[test]
    fn durations_change_unit_where_rounding_would_overflow_it() {
        let shown = [0.24, 12.4, 999.6, 4100.0, 90_000.0].map(duration);
        assert_eq!(shown, ["0.2 ms", "12 ms", "1.0 s", "4.1 s", "1.5 min"]);
    }
}
