//! A secret after its name: `sid=…`, `password: '…'`, "Your API key is …".

use super::{Find, tail};
use crate::secrets::names::{Names, Sense, link_word, words};
use crate::secrets::places::is_serial_number;
use crate::secrets::shapes::{Surroundings, digit_count, is_password_like, is_random};
use crate::secrets::vault::Vault;
use crate::secrets::{Fields, placeholder};
use crate::text::words::among;

/// A value is judged by this many bytes, which keeps a long row of labels from being read again and again.
const JUDGED: usize = 256;
/// "Is", in the languages that write spaces and in those that do not.
const LINKING_WORDS: &str = "are be been below has here is now was ist lautet es est é è";
const LINKING_SIGNS: [char; 4] = ['是', '为', '為', 'は'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(in crate::secrets) struct Reader<'a> {
    pub names: &'a mut Names,
    pub vault: &'a Vault,
    pub fields: &'a Fields,
    pub has_card: bool,
    /// Up to here, the text is a list of cookies.
    pub cookies_until: usize,
}

/// How a label is joined to its value.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Assigned,
    Colon,
    /// "The password is …"
    Verb,
    /// "… with the password …"
    Space,
}

impl Reader<'_> {
    pub fn find<'t>(&mut self, text: &'t str) -> Vec<Find<'t>> {
        let mut finds: Vec<Find> = Vec::new();
        let mut removed = placeholder::find(text).map(|found| found.range).peekable();
        for (at, separator) in text.match_indices(is_separator) {
            let start = at + separator.len();
            while removed.next_if(|range| range.end <= start).is_some() {}
            let is_free = finds.last().is_none_or(|last| last.range.end <= start)
                && removed.peek().is_none_or(|range| start < range.start);
            if is_free && text[start..].starts_with(|next| !is_separator(next)) {
                finds.extend(self.labelled(text, start, separator));
            }
        }
        finds.extend(text.match_indices(" is your ").filter_map(|(at, _)| code_first(text, at)));
        finds
    }

    /// The secret that begins at `start`, if the words before it make it one.
    fn labelled<'t>(&mut self, text: &'t str, start: usize, separator: &str) -> Option<Find<'t>> {
        let (before, rest) = (tail(&text[..start], 100), &text[start..]);
        let stem =
            before.trim_end_matches(|it| is_separator(it) || QUOTES.contains(&it) || "\\*]>".contains(it));
        let gap = &before[stem.len()..];
        let is_quoted = rest.trim_start_matches('\\').starts_with(QUOTES);
        if !is_quoted && !gap.contains(is_sign) && !self.stands_out(rest) {
            return None;
        }
        // `Bearer …` is known by its shape.
        let (label, joint) =
            label(stem, gap).filter(|(label, _)| !label.ends_with("Bearer") || gap != " ")?;
        let opening = &stem[..stem.len() - label.len().min(stem.len())];
        let in_url = joint == Joint::Assigned && (opening.is_empty() || opening.ends_with(['?', '&', '#']));
        let mut sense =
            if self.fields.has_control(label) { Some(Sense::Password) } else { self.names.sense(label) };
        if sense == Some(Sense::Cookie) && start >= self.cookies_until && joint != Joint::Space {
            self.cookies_until = rest.find('\n').map_or(text.len(), |length| start + length);
        }
        let judged = (0..=rest.len().min(JUDGED)).rev().find_map(|end| rest.get(..end))?;
        // In a cookie, any name may be that of a session.
        let is_listed =
            || opening.ends_with("; ") || judged.split(' ').next().is_some_and(|it| it.ends_with(';'));
        sense = match sense {
            None | Some(Sense::Innocent) if joint == Joint::Assigned && start < self.cookies_until => {
                Some(Sense::Session)
            }
            None if joint == Joint::Assigned && is_listed() => Some(Sense::Session),
            Some(Sense::Session) if start < self.cookies_until => Some(Sense::Token),
            // "Use code 481516 to sign in."
            Some(Sense::BareCode) if !in_url && is_about_signing_in(before, judged) => Some(Sense::Code),
            sense => sense,
        };
        let is_password = sense == Some(Sense::Password);
        let extent = |rest| if is_quoted { quoted(rest) } else { bare(rest, joint, in_url, is_password) };
        if sense.is_none() && !self.vault.has_weak() {
            return None;
        }
        let value = &judged[extent(judged)];
        let around = Surroundings { in_url, has_card: self.has_card, ..Surroundings::default() };
        let is_new = sense.is_some_and(|sense| match joint {
            _ if !sense.fits(value, around) || is_serial_number(label, value) => false,
            Joint::Assigned => separator == "=" || is_quoted || convinces(sense, value),
            _ if is_quoted => {
                convinces(sense, value) || !is_name(value) && (is_password || joint == Joint::Colon)
            }
            Joint::Space if matches!(sense, Sense::Token | Sense::Secrets) => is_random(value),
            // "Password: swordfish", alone on its line.
            Joint::Colon
                if is_password && !gap.contains('\n') && !value.ends_with(':') && !is_name(value) =>
            {
                convinces(sense, value) || rest[value.len()..].lines().next().is_none_or(|end| end.is_empty())
            }
            _ => convinces(sense, value),
        });
        let is_secrets_name = sense.is_some_and(|sense| sense != Sense::Innocent);
        let is_known =
            self.vault.is_weak(value) && (is_secrets_name || self.vault.named_after(value, label).is_some());
        let range = (is_new || is_known).then(|| extent(rest))?;
        let key = if joint == Joint::Assigned { label } else { naming_words(label, sense) };
        Some(Find { range: start + range.start..start + range.end, key: key.into(), in_url })
    }

    /// Whether the word that `rest` begins with could be a secret with nothing but a space before it.
    fn stands_out(&self, rest: &str) -> bool {
        let word = rest.split(is_separator).next().unwrap_or_default().trim_end_matches(is_closing);
        word.len() >= 16
            || word.len() >= 3
                && word.bytes().any(|byte| byte.is_ascii_digit() || b"!#$%&*@^+".contains(&byte))
            || self.vault.is_weak(word)
    }
}

fn is_sign(letter: char) -> bool {
    matches!(letter, '=' | ':' | '：') || LINKING_SIGNS.contains(&letter)
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || is_sign(letter)
}

fn is_closing(letter: char) -> bool {
    matches!(letter, '.' | ',' | ';' | ')' | ']' | '}' | '\'' | '*' | '`')
}

/// The label at the end of `stem`, and how `gap` joins it to what follows.
fn label<'t>(stem: &'t str, gap: &str) -> Option<(&'t str, Joint)> {
    let last = |text: &'t str, others: &str| {
        text.rsplit(|letter: char| letter.is_ascii() && !letter.is_alphanumeric() && !others.contains(letter))
            .next()
    };
    if gap.contains('=') && !gap.contains(':') {
        // `password= user=ada` has none.
        let is_empty = gap.starts_with("= ") || gap.contains('\n');
        return last(stem, "_.-[]").filter(|_| !is_empty).map(|label| (label, Joint::Assigned));
    }
    let mut clause = last(stem, "_-. ")?.rsplit(". ").next()?;
    let mut joint = if gap.contains([':', '：']) { Joint::Colon } else { Joint::Space };
    let is_set = || ["hange", "eset", "Set ", "set ", "pdate"].iter().any(|verb| stem.contains(verb));
    while let Some((start, word)) = clause.rsplit_once(' ')
        && (among(word, LINKING_WORDS)
            || among(word, "changed reset set to") && stem.ends_with(" to") && is_set())
    {
        (clause, joint) = (start, if joint == Joint::Colon { joint } else { Joint::Verb });
    }
    if gap.contains(LINKING_SIGNS) && joint == Joint::Space {
        joint = Joint::Verb;
    }
    // "The password for ada is …" tells a password, and "No password for user: …" tells a user.
    match clause.rsplit_once(" for ") {
        Some((subject, whose)) if joint != Joint::Space && !among(whose, "account email user username") => {
            clause = subject
        }
        Some((_, rest)) => clause = rest,
        None => {}
    }
    let start = clause.rmatch_indices(' ').nth(2).map_or(0, |(at, _)| at + 1);
    let is_apart =
        joint == Joint::Space && (gap.contains('\n') || clause.ends_with(" for") || clause.ends_with('.'));
    (!is_apart).then_some((&clause[start..], joint))
}

fn is_about_signing_in(before: &str, after: &str) -> bool {
    let sentence =
        [before.rsplit(['.', '\n']).next(), after.split(['.', '\n']).next()].map(Option::unwrap_or_default);
    let is_fault = |word: &String| among(word, "error failed status");
    let said = words(&sentence.concat());
    link_word(&said).is_some_and(|word| !word.starts_with("confirm")) && !said.iter().any(is_fault)
}

/// The fewest last words of a label that have its sense: `API key` for "Here is your API key".
fn naming_words(label: &str, sense: Option<Sense>) -> &str {
    let ends = label.rmatch_indices(' ').map(|(at, _)| &label[at + 1..]);
    ends.into_iter().find(|end| Sense::of(end) == sense).unwrap_or(label)
}

/// In a sentence, a plain word after a secret's name is most likely the next word: "The token expired".
fn convinces(sense: Sense, value: &str) -> bool {
    !sense.is_certain()
        || is_password_like(value) && !is_name(value)
        || digit_count(value) >= 3 && !value.contains('-')
}

/// "It takes a secret: `password`."
fn is_name(value: &str) -> bool {
    value.chars().all(|letter| letter.is_alphabetic() || "_- ".contains(letter))
        && Sense::of(value).is_some_and(Sense::is_certain)
}

/// Between its quotes, which may be escaped.
fn quoted(rest: &str) -> std::ops::Range<usize> {
    let (quote, inner) = rest.split_at(rest.find(QUOTES).map_or(rest.len(), |at| at + 1));
    let closes = |at: &usize| !inner[..*at].ends_with('\\');
    quote.len()
        ..quote.len() + inner.match_indices(quote).map(|(at, _)| at).find(closes).unwrap_or(inner.len())
}

fn bare(rest: &str, joint: Joint, in_url: bool, is_password: bool) -> std::ops::Range<usize> {
    let marks = match joint {
        Joint::Assigned if in_url => "&#\"<>\\",
        Joint::Assigned => "&\"'<>\\;,)}]",
        _ if is_password => "\"<\\",
        _ => "&\"'<>\\;,)}]",
    };
    // Chinese and Japanese go on without a space.
    let ends =
        |it: char| it.is_whitespace() || marks.contains(it) || joint != Joint::Assigned && it >= '\u{2e80}';
    let value = without_position(rest.split(ends).next().unwrap_or_default());
    match joint {
        _ if value.starts_with(['{', '[', '<', '$', '(']) && !is_password
            || value.starts_with(['{', '[']) =>
        {
            0..0
        }
        Joint::Assigned => 0..value.len(),
        _ => 0..value.trim_end_matches(is_closing).len(),
    }
}

/// A URL in a stack trace ends in `:line:column` and perhaps a bracket.
fn without_position(value: &str) -> &str {
    fn without_number(text: &str) -> Option<&str> {
        let (rest, number) = text.rsplit_once(':')?;
        number.parse::<u32>().is_ok().then_some(rest)
    }
    without_number(value.trim_end_matches(')')).and_then(without_number).unwrap_or(value)
}

/// "481516 is your verification code", with its verb at `at`.
fn code_first(text: &str, at: usize) -> Option<Find<'static>> {
    let start = text[..at].trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
    let mut said = text[at..].split(|letter: char| !letter.is_alphanumeric()).take(8);
    let is_code = said.any(|word| among(&word.to_lowercase(), "code otp passcode password pin"));
    (is_code && (4..=8).contains(&(at - start))).then(|| Find::plain(start..at, "code"))
}
