//! Secrets that are recognised wherever they stand.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Find, compile, tail};
use crate::secrets::places::is_serial_number;
use crate::secrets::{base64, payment};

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
pub(in crate::secrets) const CARD_NUMBER: &str = "card number";

static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    let starts: Vec<_> = TOKENS.iter().flat_map(|token| token.1.split(' ')).map(regex::escape).collect();
    let shapes = [
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]+-----|$)",
        r#"://[^ \t\r\n/?#"<>]+@"#,
        r#" (?:-u|--user) ["']?[A-Za-z0-9_.@-]+:[^\x00- "']+"#,
        r"/bot[0-9]{6,}:[A-Za-z0-9_-]{30,}",
        r"(?-u:\b)(?:[Bb]earer|Basic|Token) [A-Za-z0-9._~+/-]{8,}=*",
        &format!(r"(?-u:\b)(?:{})[A-Za-z0-9_.-]*[A-Za-z0-9_-]", starts.join("|")),
        r"(?-u:\b)[2-8][0-9]{3}(?:[0-9]{9,15}|(?:[ -][0-9]{1,6}){2,4})(?-u:\b)",
        r"(?-u:\b)[A-Za-z]{2}[0-9]{2} ?[A-Z0-9]{4}",
    ];
    compile(&shapes.join("|"))
});
/// A card's expiry and code, where they follow its number without a label.
static AFTER_CARD: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^[ ,|]+([01][0-9]/(?:20)?[0-9]{2})(?:[ ,|]+([0-9]{3,4}))?(?-u:\b)"));

pub(in crate::secrets) fn find(text: &str) -> Vec<Find<'static>> {
    let (mut finds, mut from) = (Vec::new(), 0);
    while let Some(found) = (text.len() >= 10).then(|| SHAPES.find_at(text, from)).flatten() {
        let find = shape(text, found.range());
        from = find.as_ref().map_or(found.end(), |find| find.range.end);
        let is_card = find.as_ref().is_some_and(|find| find.key == CARD_NUMBER);
        finds.extend(find);
        let details = is_card.then(|| AFTER_CARD.captures(&text[from..])).flatten();
        for (key, group) in [("card expiry", 1), ("card code", 2)] {
            let detail = details.as_ref().and_then(|details| details.get(group));
            finds.extend(detail.map(|detail| Find::plain(from + detail.start()..from + detail.end(), key)));
        }
    }
    finds
}

fn shape(text: &str, Range { start, end }: Range<usize>) -> Option<Find<'static>> {
    let found = &text[start..end];
    if found.starts_with("-----") {
        return Some(Find::plain(start..end, "private key"));
    }
    // curl's. With numbers, it is Docker's user and group.
    if let Some((_, password)) = found.strip_prefix(" -").and_then(|it| it.split_once(':')) {
        return password
            .contains(char::is_alphabetic)
            .then(|| Find::plain(end - password.len()..end, "password"));
    }
    if found.starts_with("/bot") {
        return Some(Find::plain(start + 4..end, "bot token"));
    }
    if let Some(user) = found.strip_prefix("://") {
        let (key, skipped) = match user.find(':') {
            Some(colon) => ("url password", colon + 1),
            None if user.len() > 16 => ("url token", 0),
            None => return None,
        };
        return Some(Find { range: start + 3 + skipped..end - 1, key: key.into(), in_url: true });
    }
    if let Some((scheme @ ("Bearer" | "bearer" | "Basic" | "Token"), token)) = found.split_once(' ') {
        let token = token.trim_end_matches('.');
        let announced = text[..start].trim_end().ends_with("uthorization:");
        let random =
            token.contains(|c: char| c.is_ascii_digit()) && (scheme.ends_with("earer") || token.len() >= 16);
        let has_credentials = scheme == "Basic" && base64::credentials(token).is_some();
        let start = start + scheme.len() + 1;
        // "Token 0x…" may be a currency's address.
        return (announced || has_credentials || scheme != "Token" && (random || token.ends_with('=')))
            .then(|| Find::plain(start..start + token.len(), "authorization"));
    }
    if found.starts_with(|letter: char| letter.is_ascii_digit()) {
        let end = start + payment::card_length(found)?;
        let is_fraction =
            text[end..].strip_prefix('.').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        let is_part = text[..start].ends_with(['-', '.', '/']) || text[end..].starts_with('-') || is_fraction;
        return (!is_part && !is_serial_number(tail(&text[..start], 40), &text[start..end]))
            .then(|| Find::plain(start..end, CARD_NUMBER));
    }
    let Some((key, ..)) = TOKENS.iter().find(|(_, starts, least)| {
        starts.split(' ').any(|start| found.strip_prefix(start).is_some_and(|rest| rest.len() >= *least))
    }) else {
        return payment::iban(text, start).map(|range| Find::plain(range, "iban"));
    };
    // Encoded JSON without a signature is a cursor, and words joined by dashes are a slug.
    let convincing = match *key {
        "jwt" => found.matches('.').count() >= 2,
        "aws access key" => {
            found.len() == 20 && found.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
        }
        _ => found.split(['-', '_']).any(|part| part.len() >= 10),
    };
    convincing.then(|| Find::plain(start..end, key))
}
