//! The token in a link that resets a password, accepts an invitation, signs in or calls a webhook.

use std::sync::LazyLock;

use regex::Regex;

use super::{Find, compile, tail};
use crate::secrets::names::{Sense, link_word, words};
use crate::secrets::shapes::{is_file, noise};
use crate::text::words::among;

const MIN_NOISE: usize = 10;
/// A confirmation of one of these is a receipt.
const PURCHASES: &str = "booking bookings checkout order orders";
/// What follows one of these is an id or a title.
const RECORDS: &str = "articles blob blog commit commits docs orders posts product products tree";
/// Parameters that come with a token and are none.
const COMPANIONS: &str = "campaign challenge content hint next redirect ref return source state to uid uri v";

static LINKS: LazyLock<Regex> = LazyLock::new(|| compile(r#"(?:https?:/)?/[^\x00- "'`<>\\()\[\]]{12,}"#));

/// `is_named` is for a text whose key says that it is such a link.
pub(in crate::secrets) fn find(text: &str, is_named: bool) -> Vec<Find<'static>> {
    let mut finds = Vec::new();
    for link in text.contains('/').then(|| LINKS.find_iter(text)).into_iter().flatten() {
        let (url, before) =
            (link.as_str().trim_end_matches(['.', ',', ';', '!', '?']), &text[..link.start()]);
        // A path begins a text or follows a host. Base64 has slashes too.
        let host = tail(before, 80).rsplit(|it: char| !it.is_alphanumeric() && !"+.-".contains(it)).next();
        let is_whole = url.starts_with('h') || host.is_none_or(|host| host.is_empty() || host.contains('.'));
        if !is_whole || !parts(url).any(|(_, part)| is_token(part)) {
            continue;
        }
        let mut purpose = if is_named { Some("link".to_owned()) } else { announced(before) };
        let (mut is_purchase, mut previous) = (false, "");
        for (at, part) in parts(url) {
            let (name, value) =
                part.split_once('=').filter(|(_, it)| !it.trim_matches('=').is_empty()).unwrap_or(("", part));
            let before = std::mem::replace(&mut previous, part);
            if name.is_empty() && (among(before, RECORDS) || before == "users" && is_token(part)) {
                continue;
            }
            // In an app's own scheme, the host is the first segment.
            let is_host = url.starts_with('h') && url[..at].ends_with("//");
            if is_host || !is_token(value) {
                let said = if part.len() <= 80 && !part.contains("{{") { words(part) } else { Vec::new() };
                is_purchase |= said.iter().any(|word| among(word, PURCHASES));
                let is_script = is_file(part) && !part.ends_with(".php") && !part.ends_with("html");
                let counts = |word: &&str| match is_host {
                    true => word.contains("hook"),
                    false => !(is_script || is_purchase && word.starts_with("confirm")),
                };
                let word = link_word(&said).filter(counts).or((part == "key").then_some("link"));
                purpose = purpose.or(word.map(str::to_owned));
            } else if let Some(purpose) = purpose.as_ref().filter(|_| !is_companion(name)) {
                let end = link.start() + at + part.len();
                let key = format!("{} token", purpose.trim_end_matches('s').replace("token", "link"));
                finds.push(Find { range: end - value.len()..end, key: key.into(), in_url: true });
            }
        }
    }
    finds
}

/// The host, each segment and each parameter, after its position.
fn parts(url: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = url.split(['/', '?', '&', '#']);
    parts.scan(0, |at, part| Some((std::mem::replace(at, *at + part.len() + 1), part)))
}

/// A bundle's file has a hash in its name, and an address to return to may hold an id.
fn is_token(part: &str) -> bool {
    part.len() >= MIN_NOISE
        && !is_file(part.split(':').next().unwrap_or_default())
        && !["%2F", "0x", "http"].iter().any(|start| part.starts_with(start))
        && !part.contains("{{")
        && noise(part) >= MIN_NOISE
}

fn is_companion(name: &str) -> bool {
    Sense::of(name) == Some(Sense::Innocent) || words(name).last().is_some_and(|word| among(word, COMPANIONS))
}

/// "Reset your password here: …"
fn announced(before: &str) -> Option<String> {
    let line = tail(before, 80).trim_end().rsplit(['\n', '/', '"', '}']).next()?;
    let said = words(line.rsplit(". ").next()?);
    let is_link = said.iter().any(|word| among(word, "link url"));
    link_word(&said)
        .filter(|word| is_link || among(word, "invitation invite reset webhook"))
        .map(str::to_owned)
}
