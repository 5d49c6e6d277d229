//! A secret after its name: `sid=…`, `password: '…'`, "Your API key is …".

use super::label::{Joint, Label, is_closing, is_separator};
use super::{Find, tail};
use crate::secrets::lexicon::{NUMBERED, PUBLIC_MEMBERS};
use crate::secrets::names::{Names, Sense, link_word, words};
use crate::secrets::places::is_serial_number;
use crate::secrets::shapes::{Surroundings, digit_count, is_password_like, is_random};
use crate::secrets::vault::Vault;
use crate::secrets::{Fields, placeholder};
use crate::text::words::among;

/// A value is judged by this many bytes, which keeps a long row of labels from being read again and again.
const JUDGED: usize = 256;
const ADJECTIVE_ENDINGS: &str = "al ant ary ble ct ed en ent id ing ive ory set ss ure";

pub(in crate::secrets) struct Reader<'a> {
    pub names: &'a mut Names,
    pub vault: &'a Vault,
    pub fields: &'a Fields,
    pub has_card: bool,
    /// Up to here, the text is a list of cookies.
    pub cookies_until: usize,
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
                finds.extend(self.labelled(text, start));
            }
        }
        finds.extend(text.match_indices(" is your ").filter_map(|(at, _)| code_first(text, at)));
        finds
    }

    /// The secret that begins at `start`, if the words before it make it one.
    fn labelled<'t>(&mut self, text: &'t str, start: usize) -> Option<Find<'t>> {
        let (before, rest) = (tail(&text[..start], 100), &text[start..]);
        if !Label::is_announced(before, rest) && !self.stands_out(rest) {
            return None;
        }
        let label = Label::ending(before, rest)?;
        // Labels in prose rarely repeat, but their words do.
        let is_prose = label.joint == Joint::Space && label.name.is_ascii() && !label.before.ends_with(':');
        if is_prose && !self.vault.is_weak(first_word(rest)) && !self.fields.has_control(label.name) {
            label.name.rsplit(' ').take(2).find(|word| {
                self.names.sense(word).is_some() || among(word, "no number passe phrase word")
            })?;
        }
        let judged = (0..=rest.len().min(JUDGED)).rev().find_map(|end| rest.get(..end))?;
        let sense = self.sense(&label, judged, start < self.cookies_until);
        if sense == Some(Sense::Cookie) && start >= self.cookies_until && label.joint != Joint::Space {
            self.cookies_until = rest.find('\n').map_or(text.len(), |length| start + length);
        }
        let may_be_known = || self.vault.has_weak() && self.vault.has_name(label.name);
        if sense.is_none() && !may_be_known() {
            return None;
        }
        let range = label.value_in(judged, sense);
        let (value, after) = (&judged[range.clone()], &judged[range.end..]);
        let around =
            Surroundings { in_url: label.in_url, has_card: self.has_card, ..Surroundings::default() };
        let is_new = sense.is_some_and(|it| it.fits(value, around) && convinces(&label, it, value, after));
        let range = (is_new || self.is_known(&label, sense, value)).then(|| label.value_in(rest, sense))?;
        let key = naming_words(label.name, sense).into();
        Some(Find { range: start + range.start..start + range.end, key, in_url: label.in_url })
    }

    fn sense(&mut self, label: &Label, rest: &str, in_cookies: bool) -> Option<Sense> {
        let is_assigned = label.joint == Joint::Assigned;
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        let is_in_list = label.before.contains('=') && label.before.ends_with("; ") || word.ends_with(';');
        match self.names.sense(label.name) {
            _ if self.fields.has_control(label.name) => Some(Sense::Password),
            // In a cookie, any name may be that of a session.
            None | Some(Sense::Innocent) if is_assigned && in_cookies => Some(Sense::Session),
            None if is_assigned && is_in_list => Some(Sense::Session),
            Some(Sense::Session) if in_cookies => Some(Sense::Token),
            Some(Sense::BareCode) if !label.in_url && is_about_signing_in(label.sentence, rest) => {
                Some(Sense::Code)
            }
            // `Authorization: DPoP …`
            None if label.before.ends_with("uthorization:") => Some(Sense::Credential),
            // "API key created: …", "Your token (shown once): …"
            None if matches!(label.joint, Joint::Colon | Joint::Verb)
                && is_random(word.trim_matches(is_closing)) =>
            {
                let said = words(label.sentence.rsplit([':', ',']).next()?);
                said.last().filter(|it| !among(it, PUBLIC_MEMBERS) && !among(it, NUMBERED))?;
                let ends = (1..said.len()).rev().take(4);
                let sense = ends.filter_map(|end| Sense::of_words(&said[end.saturating_sub(2)..end])).next();
                sense.filter(|it| it.is_certain() || *it == Sense::Token)
            }
            sense => sense,
        }
    }

    /// A weak secret counts after a secret's name. With the password `password`, "Reset password" has none.
    fn is_known(&self, label: &Label, sense: Option<Sense>, value: &str) -> bool {
        let is_named = sense.is_some_and(|sense| match sense {
            Sense::Pin => true,
            Sense::BareCode => value.len() >= 4,
            Sense::Token | Sense::Pass | Sense::PinCode => label.joint != Joint::Space,
            _ => sense.is_certain(),
        });
        self.vault.is_weak(value) && (is_named || self.vault.named_after(value, label.name).is_some())
    }

    /// Whether the word that `rest` begins with could be a secret with nothing but a space before it.
    fn stands_out(&self, rest: &str) -> bool {
        let word = first_word(rest);
        word.len() >= 16
            || word.len() >= 3
                && word.bytes().any(|byte| byte.is_ascii_digit() || b"!#$%&*@^+".contains(&byte))
            || self.vault.is_weak(word)
    }
}

fn first_word(text: &str) -> &str {
    text.split(is_separator).next().unwrap_or_default().trim_end_matches(is_closing)
}

/// "Use code 481516 to sign in."
fn is_about_signing_in(before: &str, after: &str) -> bool {
    let said = words(&[before, " ", after.split(['.', '\n']).next().unwrap_or_default()].concat());
    let verifies =
        |word: &String| ["verif", "segur", "secur", "sicur"].iter().any(|stem| word.starts_with(stem));
    (link_word(&said).is_some_and(|word| !word.starts_with("confirm")) || said.iter().any(verifies))
        && !said.iter().any(|word| among(word, "error failed status"))
}

/// The fewest last words of a label that have its sense: `API key` for "Here is your API key".
fn naming_words(label: &str, sense: Option<Sense>) -> &str {
    let ends = label.rmatch_indices(' ').map(|(at, _)| &label[at + 1..]);
    ends.into_iter().find(|end| Sense::of(end) == sense).unwrap_or(label)
}

/// In a sentence, a plain word after a secret's name is most likely the next word: "The token expired".
fn convinces(label: &Label, sense: Sense, value: &str, after: &str) -> bool {
    let is_password = sense == Sense::Password && !is_name(value);
    let is_made_up = match sense {
        Sense::Secrets | Sense::Token if label.joint == Joint::Space && !label.is_quoted => is_random(value),
        Sense::Secrets | Sense::Token => is_password_like(value) || digit_count(value) >= 6,
        _ => {
            !sense.is_certain() || is_password_like(value) || digit_count(value) >= 3 && !value.contains('-')
        }
    };
    let is_word = || value.chars().all(char::is_alphabetic);
    match label.joint {
        _ if is_serial_number(label.name, value) => false,
        Joint::Assigned => true,
        Joint::Written => is_made_up && !value.contains('('),
        _ if is_made_up => true,
        Joint::Colon if label.is_quoted => !is_name(value),
        _ if label.is_quoted => is_password,
        // "Password: swordfish", alone on its line.
        Joint::Colon => {
            is_password && is_word() && label.is_on_its_line && after.lines().next().is_none_or(str::is_empty)
        }
        // "My password is swordfish.", but not "… is required".
        Joint::Verb => {
            let is_adjective = ADJECTIVE_ENDINGS.split(' ').any(|ending| value.ends_with(ending));
            is_password && is_word() && value.len() >= 8 && !is_adjective && !after.starts_with(' ')
        }
        Joint::Space => false,
    }
}

/// "It takes a secret: `password`."
fn is_name(value: &str) -> bool {
    value.chars().all(|letter| letter.is_alphabetic() || "_- ".contains(letter))
        && Sense::of(value).is_some_and(Sense::is_certain)
}

/// "481516 is your verification code", with its verb at `at`.
fn code_first(text: &str, at: usize) -> Option<Find<'static>> {
    let start = text[..at].trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
    let mut said = text[at..].split(|letter: char| !letter.is_alphanumeric()).take(8);
    let is_code = said.any(|word| among(&word.to_lowercase(), "code otp passcode password pin"));
    (is_code && (4..=8).contains(&(at - start))).then(|| Find::plain(start..at, "code"))
}
