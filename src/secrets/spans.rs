//! Replaces the secrets in plain text, under any escapes.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use percent_encoding::percent_decode_str;

use super::escapes::Escaping;
use super::names::Sense;
use super::patterns::{Find, links, markup, pairs, tokens};
use super::placeholder::{self, Spelling};
use super::redactor::{Mode, Redactor, Scope};
use super::shapes::{is_blank, is_weak};
use super::{base64, vault};
use crate::json;

/// The layers that are looked through, from the outermost. A URL can be a parameter of a parameter.
const ESCAPINGS: [Escaping; 5] =
    [Escaping::Percent, Escaping::Percent, Escaping::Percent, Escaping::Html, Escaping::Backslash];

struct Span {
    range: Range<usize>,
    name: Rc<str>,
    spelling: Spelling,
}

impl Redactor {
    pub(super) fn plain<'t>(&mut self, text: &'t str, scope: Scope) -> Cow<'t, str> {
        // The shortest text with a secret is `pw=a`.
        if self.mode == Mode::Learn || text.len() < 4 {
            return text.into();
        }
        let mut spans = self.spans(text, scope, &ESCAPINGS);
        spans.extend(self.encoded_spans(text, scope));
        // Text that was shortened may end in half a secret.
        spans.extend(text.match_indices('…').filter_map(|(end, _)| {
            let (start, name) = self.vault.cut_echo(&text[..end])?;
            Some(Span { range: start..end, name, spelling: Spelling::Plain })
        }));
        if spans.is_empty() {
            return text.into();
        }
        spans.sort_by_key(|span| (span.range.start, usize::MAX - span.range.end));
        let mut kept = placeholder::find(text).map(|found| found.range).peekable();
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for Span { range, name, spelling } in spans {
            while kept.next_if(|kept| kept.end <= range.start).is_some() {}
            let start = range.start.max(edits.last().map_or(0, |(last, _)| last.end));
            if start < range.end && kept.peek().is_none_or(|kept| kept.start >= range.end) {
                edits.push((start..range.end, self.stand_in(&name, spelling)));
            }
        }
        json::splice(text, edits)
    }

    /// Those that have a label come first, since it makes the best name.
    fn finds<'t>(&mut self, text: &'t str, scope: Scope) -> Vec<Find<'t>> {
        let is_searching = self.mode == Mode::Remove;
        let shaped = if is_searching { tokens::find(text) } else { Vec::new() };
        let mut reader = pairs::Reader {
            names: &mut self.names,
            vault: &self.vault,
            fields: scope.fields,
            has_card: shaped.iter().any(|find| find.key == tokens::CARD_NUMBER),
            cookies_until: if scope.sense == Some(Sense::Cookie) { text.len() } else { 0 },
        };
        let mut finds = reader.find(text);
        if is_searching {
            finds.extend(markup::find(text, &mut self.names));
            finds.extend(shaped);
            finds.extend(links::find(text, scope.sense == Some(Sense::Link)));
        }
        finds
    }

    /// The secrets in `text` as it is, and as it reads with some of `escapings` undone.
    fn spans(&mut self, text: &str, scope: Scope, escapings: &[Escaping]) -> Vec<Span> {
        let mut spans = Vec::new();
        // With its backslashes undone, there is no telling where a quoted value ends.
        for find in self.finds(if escapings.is_empty() { "" } else { text }, scope) {
            let raw = &text[find.range.clone()];
            // A decoded value may have an `&` in it, and then this is only its start.
            let may_be_start = escapings.len() < ESCAPINGS.len() && raw.len() < 6;
            // The colon in a placeholder makes it look like a user and a password.
            if is_blank(raw) || may_be_start || text[..find.range.start].ends_with("{{secret:") {
                continue;
            }
            let (name, spelling) = match find.in_url {
                true => (self.name_in_url(&find.key, raw), Spelling::Url),
                false => (self.name(&find.key, raw), Spelling::Plain),
            };
            if text[..find.range.start].ends_with("Basic ") {
                self.add_credentials(raw);
            }
            spans.extend(name.map(|name| Span { range: find.range, name, spelling }));
        }
        let query = text.find('?');
        let is_parameter = |start: usize| {
            ["=", "%3D"].iter().any(|sign| text[..start].ends_with(sign))
                && query.is_some_and(|query| query < start)
        };
        for (range, name) in self.vault.echoes(text) {
            let spelling = if is_parameter(range.start) { Spelling::Url } else { Spelling::Plain };
            spans.push(Span { range, name, spelling });
        }
        for (at, escaping) in escapings.iter().enumerate().filter(|(at, it)| !escapings[..*at].contains(it)) {
            let Some(unescaped) = escaping.undo(text) else { continue };
            for Span { range, name, spelling } in self.spans(&unescaped.text, scope, &escapings[at + 1..]) {
                let spelling = if *escaping == Escaping::Percent { Spelling::Url } else { spelling };
                spans.push(Span { range: unescaped.original(range), name, spelling });
            }
        }
        spans
    }

    /// Base64 with a secret in it. Each is a secret of its own, since a replay could not make it from that one.
    fn encoded_spans(&mut self, text: &str, scope: Scope) -> Vec<Span> {
        if self.mode == Mode::Mask {
            return Vec::new();
        }
        let unescaped = Escaping::Percent.undo(text);
        let read = unescaped.as_ref().map_or(text, |unescaped| &unescaped.text);
        let finds = base64::find(read, |decoded| {
            let whole = decoded.text.rsplit(':').next().and_then(|value| self.vault.name_of(value)).cloned();
            whole.or_else(|| match decoded.is_utf8 {
                true => self.spans(&decoded.text, scope, &ESCAPINGS).pop().map(|span| span.name),
                false => self.vault.echoes(&decoded.text).next().map(|(_, name)| name),
            })
        });
        let span = |(range, inner): (Range<usize>, Rc<str>)| {
            let name = self.vault.add(&format!("{inner} encoded"), &read[range.clone()]);
            let original = unescaped.as_ref().map_or(range.clone(), |it| it.original(range.clone()));
            let spelling = if original.len() > range.len() { Spelling::Url } else { Spelling::Plain };
            Span { range: original, name, spelling }
        };
        finds.into_iter().map(span).collect()
    }

    /// An API key goes in the place of the user, with no password or a dummy.
    fn add_credentials(&mut self, token: &str) {
        match base64::credentials(token) {
            Some([_, password]) if !is_weak(&password) => drop(self.name("password", &password)),
            Some([key, _]) if key.len() >= 16 && !key.contains('@') => drop(self.name("api key", &key)),
            _ => {}
        }
    }

    fn name_in_url(&mut self, key: &str, raw: &str) -> Option<Rc<str>> {
        // A form writes a space as `+`, and a hand-made URL leaves a `+` alone.
        let spaced = raw.replace('+', " ");
        let known = self.vault.name_of(&percent_decode_str(&spaced).decode_utf8_lossy()).cloned();
        known.or_else(|| self.name(key, &percent_decode_str(raw).decode_utf8_lossy()))
    }
}

/// Whether `text` is `secret`, in one of the ways in which a page writes a value back.
pub(crate) fn is_echo(text: &str, secret: &str) -> bool {
    fn reads_as(text: &str, wanted: &[String], escapings: &[Escaping]) -> bool {
        let undone = |(at, escaping): (usize, &Escaping)| {
            escaping.undo(text).is_some_and(|plain| reads_as(&plain.text, wanted, &escapings[at + 1..]))
        };
        wanted.iter().any(|spelling| spelling == text) || escapings.iter().enumerate().any(undone)
    }
    reads_as(text, &Vec::from_iter(vault::spellings(secret)), &ESCAPINGS)
}
