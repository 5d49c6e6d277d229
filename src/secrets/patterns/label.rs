//! Where a label and its value begin and end in a text.

use std::ops::Range;

use super::tail;
use crate::secrets::names::Sense;
use crate::secrets::shapes::is_file;
use crate::text::words::among;

/// "Is", in the languages that write spaces and in those that do not.
const LINKING_WORDS: &str = "are be been below has here is now was ist lautet es est é è adalah";
const LINKING_SIGNS: [char; 4] = ['是', '为', '為', 'は'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// How a label is joined to its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joint {
    /// `a=b`
    Assigned,
    /// `a = b` and `set('a', 'b')`, which are code.
    Written,
    Colon,
    /// "The password is …"
    Verb,
    /// "… with the password …"
    Space,
}

pub(super) struct Label<'t> {
    pub name: &'t str,
    /// The text before a name that is assigned to.
    pub before: &'t str,
    /// From the start of its sentence to its own end.
    pub sentence: &'t str,
    pub joint: Joint,
    pub in_url: bool,
    pub is_quoted: bool,
    pub is_on_its_line: bool,
}

impl<'t> Label<'t> {
    /// Whether a sign or a quote says that `rest` is a value.
    pub fn is_announced(before: &str, rest: &str) -> bool {
        is_quoted(rest) || parted(before).1.contains(is_sign) || before.ends_with(" is ")
    }

    /// The one that `before` ends with.
    pub fn ending(before: &'t str, rest: &str) -> Option<Self> {
        let (stem, gap) = parted(before);
        let (name, joint) = match gap {
            // `password= user=ada` has no password.
            _ if gap.starts_with("= ") || gap.contains('=') && gap.contains('\n') => return None,
            _ if gap.contains('=') && !gap.contains(':') => {
                let is_code = !gap.ends_with('=') && !is_quoted(rest);
                (last_run(stem, "_.-[]"), if is_code { Joint::Written } else { Joint::Assigned })
            }
            _ if gap.contains(',') => {
                let name = last_run(stem, "_.-");
                let is_argument = tail(&stem[..stem.len() - name.len()], 2).starts_with('(');
                (is_argument && is_quoted(rest)).then_some((name, Joint::Written))?
            }
            _ => in_words(stem, gap)?,
        };
        let before = stem.strip_suffix(name).unwrap_or(stem);
        let sentence = stem.rsplit('\n').next()?.rsplit(". ").next()?;
        // A text that begins with a pair is a query, unless it goes on as cookies do.
        let is_query =
            || before.is_empty() && rest.bytes().take(4096).find(|it| b";& ".contains(it)) != Some(b';');
        let in_url = joint == Joint::Assigned && (before.ends_with(['?', '&', '#']) || is_query());
        let (is_quoted, is_on_its_line) = (is_quoted(rest), !gap.contains('\n'));
        // `Bearer …` is known by its shape, and `http://` and `password.js:12:5` are places.
        let is_other =
            gap == " " && name.ends_with("Bearer") || gap == ":" && (is_file(name) || rest.starts_with("//"));
        (!is_other).then_some(Self { name, before, sentence, joint, in_url, is_quoted, is_on_its_line })
    }

    pub fn value_in(&self, rest: &str, sense: Option<Sense>) -> Range<usize> {
        if self.is_quoted {
            quoted(rest)
        } else {
            bare(rest, self.joint, self.in_url, sense == Some(Sense::Password))
        }
    }
}

/// The words, and the signs after them.
fn parted(before: &str) -> (&str, &str) {
    let is_between = |it| is_separator(it) || QUOTES.contains(&it) || "\\*]>,".contains(it);
    before.split_at(before.trim_end_matches(is_between).len())
}

fn is_quoted(rest: &str) -> bool {
    rest.trim_start_matches('\\').starts_with(QUOTES)
}

fn last_run<'t>(text: &'t str, marks: &str) -> &'t str {
    let ends = |letter: char| letter.is_ascii() && !letter.is_alphanumeric() && !marks.contains(letter);
    text.rsplit(ends).next().unwrap_or_default()
}

/// A label of a few words, in a sentence.
fn in_words<'t>(stem: &'t str, gap: &str) -> Option<(&'t str, Joint)> {
    let mut clause = last_run(stem, "_-. ").rsplit(". ").next()?;
    let mut has_verb = gap.contains(LINKING_SIGNS);
    // "Changed the password to", and Polish for "is".
    let is_set =
        || ["hange", "eset", "Set ", "set ", "pdate", "ło to"].iter().any(|verb| stem.contains(verb));
    while let Some((start, word)) = clause.rsplit_once(' ')
        && (among(word, LINKING_WORDS)
            || among(word, "changed reset set to") && stem.ends_with(" to") && is_set())
    {
        (clause, has_verb) = (start, true);
    }
    let joint = match has_verb {
        _ if gap.contains([':', '：']) => Joint::Colon,
        true => Joint::Verb,
        false => Joint::Space,
    };
    // "The password for ada is …" tells a password, and "No password for user: …" tells a user.
    clause = match clause.rsplit_once(" for ") {
        Some((subject, whose)) if joint != Joint::Space && !among(whose, "account email user username") => {
            subject
        }
        Some((_, whose)) => whose,
        None => clause,
    };
    let start = clause.rmatch_indices(' ').nth(3).map_or(0, |(at, _)| at + 1);
    let is_apart =
        joint == Joint::Space && (gap.contains('\n') || clause.ends_with(" for") || clause.ends_with('.'));
    (!is_apart).then_some((&clause[start..], joint))
}

fn is_sign(letter: char) -> bool {
    matches!(letter, '=' | ':' | '：') || LINKING_SIGNS.contains(&letter)
}

pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || is_sign(letter)
}

pub(super) fn is_closing(letter: char) -> bool {
    matches!(letter, '.' | ',' | ';' | ')' | ']' | '}' | '\'' | '*' | '`')
}

/// Between its quotes, which may be escaped.
fn quoted(rest: &str) -> Range<usize> {
    let (quote, inner) = rest.split_at(rest.find(QUOTES).map_or(rest.len(), |at| at + 1));
    let closes = |at: &usize| !inner[..*at].ends_with('\\');
    quote.len()
        ..quote.len() + inner.match_indices(quote).map(|(at, _)| at).find(closes).unwrap_or(inner.len())
}

fn bare(rest: &str, joint: Joint, in_url: bool, is_password: bool) -> Range<usize> {
    let marks = match joint {
        Joint::Assigned if in_url => "&#\"<>\\",
        Joint::Assigned => "&\"'<>\\;,)}]",
        Joint::Written => "\"'<>\\;,}]",
        _ if is_password => "\"<\\",
        _ => "&\"'<>\\;,)}]",
    };
    // Chinese and Japanese go on without a space.
    let ends =
        |it: char| it.is_whitespace() || marks.contains(it) || joint != Joint::Assigned && it >= '\u{2e80}';
    // Korean puts a code in brackets.
    if let Some((code, _)) = rest.strip_prefix('[').and_then(|it| it.get(..10).unwrap_or(it).split_once(']'))
        && code.bytes().all(|byte| byte.is_ascii_digit())
    {
        return 1..1 + code.len();
    }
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
