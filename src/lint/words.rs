//! What the rules make of English words, and how they write names and code.

pub(super) use crate::json::quote as js_string;
pub(super) use crate::text::words::{among, is_english, nearest, sentences, split, stem};
pub(super) use crate::text::{is_invisible, plain, quote};

/// Whether a word adds nothing to a description.
pub(crate) fn is_filler(word: &str) -> bool {
    matches!(word, "a" | "an" | "the" | "this" | "that" | "tool" | "function" | "parameter")
        || matches!(word, "of" | "for" | "to" | "is" | "it" | "its" | "will" | "please")
}

/// A few words of Spanish or Indonesian pass [`is_english`]. This asks for a word that is surely English.
pub(crate) fn has_english(words: &[String]) -> bool {
    words.iter().any(|word| among(word, "the of to for and or with by from when your this which day time"))
}

/// The first run of `words` that fits one of the phrases. A phrase is slots separated by spaces; a slot
/// is alternatives separated by `|`, and may be left out when it ends in `?`.
pub(crate) fn find_phrase(words: &[String], phrases: &[&str]) -> Option<String> {
    phrases.iter().find_map(|phrase| {
        let slots: Vec<(Vec<&str>, bool)> = phrase
            .split(' ')
            .map(|slot| (slot.trim_end_matches('?').split('|').collect(), slot.ends_with('?')))
            .collect();
        (0..words.len()).find_map(|start| {
            let mut end = start;
            for (choices, optional) in &slots {
                match words.get(end) {
                    Some(word) if choices.contains(&word.as_str()) => end += 1,
                    _ if *optional => {}
                    _ => return None,
                }
            }
            Some(words[start..end].join(" "))
        })
    })
}

/// "`a`, `b` and 3 more".
pub(crate) fn quote_all<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut texts = texts.into_iter();
    let mut shown: Vec<_> = texts.by_ref().take(4).map(quote).collect();
    let rest = texts.count();
    let last = if rest > 0 { format!("{rest} more") } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// `name="value"`, for markup to copy.
pub(crate) fn attribute(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", value.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;"))
}

/// A name that Chrome and model providers accept, as close to `text` as can be.
pub(crate) fn identifier(text: &str) -> Option<String> {
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|part| !part.is_empty());
    let name = parts.collect::<Vec<_>>().join("_");
    let lost_letters = text.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
    ((1..=64).contains(&name.len()) && !lost_letters).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_leave_its_span() {
        assert_eq!(quote("a`b\n\u{1b}[2J\u{202e}"), "`a'b \\u{1b}[2J\\u{202e}`");
        assert_eq!(quote_all(["a", "b", "c", "d", "e", "f"]), "`a`, `b`, `c`, `d` and 2 more");
    }
}
