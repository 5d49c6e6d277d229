//! Places in source files, read from V8's stack traces.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceLocation {
    pub url: String,
    /// Counted from 1, as is `column`.
    pub line: u32,
    pub column: u32,
}

impl SourceLocation {
    /// `url:line:column`.
    pub(crate) fn in_full(&self) -> String {
        format!("{}:{}:{}", self.url, self.line, self.column)
    }
}

/// The short form that DevTools uses for links: `app.js:41`.
impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let file = super::without_query(&self.url).rsplit('/').next().filter(|file| !file.is_empty());
        write!(f, "{}:{}", file.unwrap_or("(index)"), self.line)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub function: String,
    pub location: Option<SourceLocation>,
}

/// The page's own frames of a stack trace: those of extensions, ours included, are left out.
pub fn frames(stack: &str) -> impl Iterator<Item = StackFrame> + '_ {
    let lines = stack.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    lines.filter(|line| !line.contains("chrome-extension://")).map(|line| {
        let named = line.strip_suffix(')').and_then(|line| line.split_once(" ("));
        let (function, place) = named.unwrap_or(("", line.strip_prefix("async ").unwrap_or(line)));
        StackFrame { function: function.to_owned(), location: location(place) }
    })
}

fn location(place: &str) -> Option<SourceLocation> {
    let (rest, column) = place.rsplit_once(':')?;
    let (url, line) = rest.rsplit_once(':')?;
    // Evaluated code has a description here, not a URL.
    if url.contains(' ') || !url.contains(':') {
        return None;
    }
    Some(SourceLocation { url: url.to_owned(), line: line.parse().ok()?, column: column.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_pages_frames() {
        let stack = "Error: at home\n    at Object.apply (chrome-extension://id/hook.js:1:2)\n    at reserve \
                     (http://localhost:80/a/seats.js?v=2:12:5)\n    at Array.map (<anonymous>)\n    at async http://localhost/:3:1";
        let shown: Vec<_> =
            frames(stack).map(|frame| (frame.function, frame.location.map(|at| at.to_string()))).collect();
        let expected = [("reserve", Some("seats.js:12")), ("Array.map", None), ("", Some("(index):3"))];
        assert_eq!(shown, expected.map(|(name, at)| (name.to_owned(), at.map(str::to_owned))));
    }
}
