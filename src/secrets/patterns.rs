//! Secrets that can be recognised in plain text by their shape or by the words before them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::base64;
use crate::text::words::{among, split_key};

pub(super) struct Find<'a> {
    pub range: Range<usize>,
    /// What to name it after.
    pub key: &'a str,
    /// Whether it is part of a URL, and so percent-encoded.
    pub in_url: bool,
}

/// A name, the ways in which such a token starts, and the fewest characters that follow.
const TOKENS: [(&str, &str, usize); 10] = [
    ("jwt", "eyJ", 20),
    ("api key", "sk- AIza gsk_ xai- SG.", 24),
    ("stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", 10),
    ("github token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20),
    ("gitlab token", "glpat-", 20),
    ("slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xapp-", 10),
    ("aws access key", "AKIA ASIA", 16),
    ("google token", "ya29. GOCSPX-", 20),
    ("npm token", "npm_", 36),
    ("api token", "hf_ shpat_", 32),
];
/// Query parameters that hold credentials when their values are long.
const URL_KEYS: &str = "code hmac key session sessionid sid sig signature ticket";

struct Patterns {
    shapes: Regex,
    pairs: Regex,
    elements: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let starts: Vec<_> = TOKENS.iter().flat_map(|token| token.1.split(' ')).map(regex::escape).collect();
    let shapes = [
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]+-----|$)",
        r#"://[^ \t\r\n/?#"<>]+@"#,
        r"(?-u:\b)(?:[Bb]earer|Basic|Token) [A-Za-z0-9._~+/-]{8,}=*",
        &format!(r"(?-u:\b)(?:{})[A-Za-z0-9_.-]*[A-Za-z0-9_-]", starts.join("|")),
        r"(?-u:\b)[2-6][0-9]{3}(?:[ -]?[0-9]{4}[ -]?[0-9]{4}[ -]?[0-9]{4}|[ -]?[0-9]{6}[ -]?[0-9]{5})(?-u:\b)",
    ];
    let compile = |pattern: &str| Regex::new(pattern).expect("the patterns are constants");
    Patterns {
        shapes: compile(&shapes.join("|")),
        pairs: compile(r#"[A-Za-z][A-Za-z0-9_.\[\]-]*\\*["']? ?[=:] ?"#),
        elements: compile("<([A-Za-z][A-Za-z0-9:_-]*)>([^<>]+)</"),
    }
});

pub(super) fn find<'a>(text: &'a str, mut is_secret: impl FnMut(&str) -> bool) -> Vec<Find<'a>> {
    let mut finds = Vec::new();
    if text.contains(['=', ':']) {
        let mut from = 0;
        while let Some(found) = PATTERNS.pairs.find_at(text, from) {
            let find = pair(text, found.range(), &mut is_secret);
            from = find.as_ref().map_or(found.end(), |find| find.range.end);
            finds.extend(find);
        }
    }
    if text.contains("</") {
        finds.extend(PATTERNS.elements.captures_iter(text).filter_map(|element| {
            let (key, range) = (element.get(1)?.as_str(), element.get(2)?.range());
            is_secret(key).then_some(Find { range, key, in_url: false })
        }));
    }
    if text.len() >= 10 {
        finds.extend(PATTERNS.shapes.find_iter(text).filter_map(|found| shape(text, found.range())));
    }
    finds
}

fn shape(text: &str, Range { start, end }: Range<usize>) -> Option<Find<'static>> {
    let found = &text[start..end];
    let plain = |key, start| Some(Find { range: start..end, key, in_url: false });
    if found.starts_with("-----") {
        return plain("private key", start);
    }
    if let Some(user) = found.strip_prefix("://") {
        let (key, skipped) = match user.find(':') {
            Some(colon) => ("url password", colon + 1),
            None if user.len() > 16 => ("url token", 0),
            None => return None,
        };
        return Some(Find { range: start + 3 + skipped..end - 1, key, in_url: true });
    }
    if let Some((scheme @ ("Bearer" | "bearer" | "Basic" | "Token"), token)) = found.split_once(' ') {
        let token = token.trim_end_matches('.');
        let announced = text[..start].trim_end().ends_with("uthorization:");
        let random =
            token.contains(|c: char| c.is_ascii_digit()) && (scheme.ends_with("earer") || token.len() >= 16);
        let has_credentials = scheme == "Basic" && base64::credentials(token).is_some();
        let start = start + scheme.len() + 1;
        let find = Find { range: start..start + token.len(), key: "authorization", in_url: false };
        // "Token 0x…" may be a currency's address.
        return (announced || has_credentials || scheme != "Token" && (random || token.ends_with('=')))
            .then_some(find);
    }
    if found.starts_with(|letter: char| letter.is_ascii_digit()) {
        let joined = text[..start].ends_with(['-', '.']) || text[end..].starts_with('-');
        return plain("card number", start).filter(|_| !joined && has_issuer(found) && passes_luhn(found));
    }
    let (key, _, _) = TOKENS.iter().find(|(_, starts, least)| {
        starts.split(' ').any(|start| found.strip_prefix(start).is_some_and(|rest| rest.len() >= *least))
    })?;
    // Encoded JSON without a signature is a cursor, and words joined by dashes are a slug.
    let convincing = match *key {
        "jwt" => found.matches('.').count() >= 2,
        "aws access key" => {
            found.len() == 20 && found.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
        }
        _ => found.split(['-', '_']).any(|part| part.len() >= 10),
    };
    plain(key, start).filter(|_| convincing)
}

/// The value after `key=`, `key: ` or `'key': `, which `label` covers.
fn pair<'a>(
    text: &'a str,
    label: Range<usize>,
    is_secret: &mut impl FnMut(&str) -> bool,
) -> Option<Find<'a>> {
    let key = text[label.clone()].trim_end_matches(['\\', '"', '\'', ' ', '=', ':']);
    let assigned = text[label.clone()].ends_with('=');
    let in_url = assigned && (label.start == 0 || text[..label.start].ends_with(['?', '&', '#']));
    let secret = is_secret(key);
    let secret_if_long = in_url && split_key(key).last().is_some_and(|word| among(word, URL_KEYS));
    if !secret && !secret_if_long {
        return None;
    }
    let rest = &text[label.end..];
    let unescaped = rest.trim_start_matches('\\');
    if unescaped.starts_with(['"', '\'']) {
        let (quote, inner) = rest.split_at(rest.len() - unescaped.len() + 1);
        let closes = |at: &usize| !inner[..*at].ends_with('\\');
        let length = inner.match_indices(quote).map(|(at, _)| at).find(closes).unwrap_or(inner.len());
        let start = label.end + quote.len();
        return secret.then_some(Find { range: start..start + length, key, in_url: false });
    }
    let ends = |c: char| c.is_whitespace() || if in_url { "&#\"<>\\" } else { "&\"'<>\\;,)}]" }.contains(c);
    // Judging by the part before the next label keeps a long run of labels from being read again and again.
    let head = rest.split(|c| ends(c) || ":=".contains(c)).next().unwrap_or_default();
    // "token: expired" is a sentence.
    let random = head.len() >= 6 && head.contains(|letter: char| letter.is_ascii_digit());
    let worded = matches!(head, "true" | "false" | "null" | "undefined") || head.starts_with(['{', '[']);
    let convincing = if secret { assigned || random } else { random && head.len() >= 16 };
    if worded || !convincing {
        return None;
    }
    let value = without_position(rest.split(ends).next().unwrap_or_default());
    let value = if assigned { value } else { value.trim_end_matches('.') };
    Some(Find { range: label.end..label.end + value.len(), key, in_url })
}

/// A URL in a stack trace ends in `:line:column` and perhaps a bracket.
fn without_position(value: &str) -> &str {
    fn without_number(text: &str) -> Option<&str> {
        let (rest, number) = text.rsplit_once(':')?;
        number.parse::<u32>().is_ok().then_some(rest)
    }
    without_number(value.trim_end_matches(')')).and_then(without_number).unwrap_or(value)
}

/// Whether a card network gives out numbers of this start and length.
fn has_issuer(number: &str) -> bool {
    let length = number.bytes().filter(u8::is_ascii_digit).count();
    matches!(
        (length, number[..2].parse()),
        (15, Ok(34 | 37)) | (16, Ok(22..=27 | 30 | 35 | 36 | 38..=69))
    )
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|digit| digit.to_digit(10));
    let weighted =
        digits.enumerate().map(|(at, digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit });
    weighted.sum::<u32>() % 10 == 0
}
