//! The words in names, keys and sentences.

use std::borrow::Cow;

use icu_normalizer::DecomposingNormalizerBorrowed;

/// The words of a name or a sentence, in lower case: `getURLList` and `get_url-list` give the same three.
/// Apostrophes are dropped, so "don't" is `dont`.
pub fn split(text: &str) -> Vec<String> {
    split_letters(text.chars().filter(|c| !matches!(c, '\'' | '’')), false)
}

/// The words of a key, in which a number is a word too: `X-APIKey2` gives `x`, `api`, `key`, `2`.
pub(crate) fn split_key(key: &str) -> Vec<String> {
    split_letters(key.chars(), true)
}

/// `contraseña` as `contrasena`, however its `ñ` is encoded.
pub(crate) fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let letters = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(text.chars());
    letters.filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).collect()
}

fn split_letters(letters: impl Iterator<Item = char> + Clone, at_numbers: bool) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), String::new());
    let (mut previous, mut letters) = (' ', letters);
    while let Some(c) = letters.next() {
        // The plural in "IDs" does not start a word.
        let mut lower = letters.clone().take_while(|next| c.is_uppercase() && next.is_lowercase());
        let before_lower = lower.next().is_some_and(|next| next != 's' || lower.next().is_some());
        let starts = c.is_uppercase() && (previous.is_lowercase() || previous.is_uppercase() && before_lower)
            || at_numbers && c.is_ascii_digit() != previous.is_ascii_digit();
        if (starts || !c.is_alphanumeric()) && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if c.is_alphanumeric() {
            word.extend(c.to_lowercase());
        }
        previous = c;
    }
    words.extend(Some(word).filter(|word| !word.is_empty()));
    words
}

/// Whether `word` is in `list`, whose words are separated by spaces.
pub(crate) fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// The word without the ending of a plural or of "it searches".
pub(crate) fn stem(word: &str) -> &str {
    let long = ["ches", "shes", "sses", "xes"].iter().any(|ending| word.ends_with(ending));
    match word.strip_suffix(if long { "es" } else { "s" }) {
        Some(stem) if stem.len() > 2 && (long || !stem.ends_with(['s', 'u', 'i'])) => stem,
        _ => word,
    }
}

/// Text is taken for English when it has none of the commonest words of its neighbours, and few
/// letters beyond ASCII.
pub(crate) fn is_english(words: &[String]) -> bool {
    const FOREIGN: &str = "der das und ein eine einen nicht ist nach von zum le les des une du et est pour \
        dans el la los las una por para con que del il di che della não uma het een van och att är ikke nie się";
    let accented = words.iter().filter(|word| !word.is_ascii()).count();
    let foreign = words.iter().filter(|word| word.len() <= 5 && among(word, FOREIGN)).count();
    (accented + foreign) * 8 < words.len().max(1)
}

pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '!', '?']).flat_map(|line| line.split(". "));
    lines.map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// The one of `known` that `word` is probably a slip for.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > 64 {
        return None;
    }
    let fold = |text: &str| text.to_lowercase().replace(['_', '-', '$'], "");
    let folded = fold(word);
    let allowed = match folded.len() {
        ..4 => 0,
        4..9 => 1,
        _ => 2,
    };
    let close = known.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= 4);
    let distances = close.map(|candidate| (strsim::osa_distance(&folded, &fold(candidate)), candidate));
    distances.filter(|(distance, _)| *distance <= allowed).min().map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_keep_words_that_only_end_in_s() {
        let stems = ["searches", "gets", "status", "address", "addresses", "analysis", "as"].map(stem);
        assert_eq!(stems, ["search", "get", "status", "address", "address", "analysis", "as"]);
    }

    #[test]
    fn splits_every_naming_style() {
        for name in ["getURLList", "get_url-list", "Get URL list."] {
            assert_eq!(split(name), ["get", "url", "list"]);
        }
        assert_eq!(split("Don’t list IDs"), ["dont", "list", "ids"]);
        assert_eq!(split_key("X-APIKey2 userIDs"), ["x", "api", "key", "2", "user", "ids"]);
        assert_eq!(split_key("VPNSshKey"), ["vpn", "ssh", "key"]);
    }
}
