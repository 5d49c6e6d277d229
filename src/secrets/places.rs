//! Whether a value in JSON is a secret by its place: its key, the keys around it and what its tool says of it.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::Fields;
use super::lexicon::{ADDRESS, NUMBERED, PUBLIC_MEMBERS, SAYS_PUBLIC, SAYS_SECRET, USER, WORDINGS};
use super::names::{Names, Sense, has_password, words};
use super::payment::is_card_number;
use super::shapes::{Surroundings, digit_count, is_blank, is_cryptic, is_expiry, is_strong_password, noise};
use crate::json::{self, Scalar, Segment};
use crate::text::words::among;

/// In `{name: "Authorization", value: "…"}`, the members that give the name.
const NAMING_MEMBERS: &str = "field header key label name selector";

pub(super) enum Verdict {
    /// With what to name it after.
    Secret(String),
    /// The user or the page has said so.
    Public,
    /// Its place does not decide, though its text may hold a secret.
    Open(Option<Sense>),
}

/// One JSON text, while its values are being judged in their order.
pub(super) struct Judge<'a> {
    text: &'a str,
    fields: &'a Fields,
    /// By the position of each object that has a telling member.
    objects: OnceCell<HashMap<usize, Object>>,
    /// The first of a pair such as `["Cookie", "…"]`.
    header: Option<String>,
    joined: String,
}

#[derive(Default)]
struct Object {
    around: Surroundings,
    name: Option<String>,
}

impl<'a> Judge<'a> {
    pub fn new(text: &'a str, fields: &'a Fields) -> Self {
        Self { text, fields, objects: OnceCell::new(), header: None, joined: String::new() }
    }

    pub fn judge(&mut self, path: &[Segment], value: &str, is_number: bool, names: &mut Names) -> Verdict {
        let mut keys = nearest_keys(path);
        let (key, parent, grandparent) = (keys.next().unwrap_or_default(), keys.next(), keys.next());
        let secret = |name: &str| Verdict::Secret(name.to_owned());
        let said = match (self.fields.mark(path), self.fields.said(path, value)) {
            _ if is_blank(value) => return Verdict::Public,
            (Some(true), _) => return secret(key),
            (Some(false), _) | (None, None) => return Verdict::Public,
            (None, Some(said)) if said.is_secret => return secret(key),
            (None, Some(said)) => said,
        };
        let given = self.given_name(path, key, value);
        let own = given.as_deref().unwrap_or(key);
        // `card.number` is read as `card number`. A parent that is an id says nothing.
        let parent = parent.filter(|it| it.len() <= 32 && it.bytes().filter(u8::is_ascii_digit).count() < 3);
        self.joined.clear();
        self.joined.extend([parent.unwrap_or_default(), " ", own]);
        let sense = names.sense(&self.joined);
        // "Password", "Enter your password" or "Too short", where a page keeps its words for a field.
        let is_sentence = || {
            value.starts_with(char::is_uppercase) && value.contains(' ') && !value.contains(char::is_numeric)
        };
        let is_wording = || {
            parent.is_some_and(|it| ends_in(it, WORDINGS)) && !is_cryptic(value)
                || is_sentence() && has_password(&words(value))
        };
        // A count or a length.
        let is_small =
            is_number && value.len() < 3 && !matches!(sense, Some(Sense::Expiry | Sense::CardDetail));
        let fits = |sense: Sense| {
            let around = sense.looks_around().then(|| self.object(path)).flatten();
            sense.fits(value, around.map(|it| it.around).unwrap_or_default()) && !is_small && !is_wording()
        };
        let is_doubtful = sense.is_none_or(|sense| !sense.is_certain() && sense != Sense::Innocent);
        let is_said_public = || said.mentions(SAYS_PUBLIC);
        let is_said_secret = || said.is_checked_code || said.mentions(SAYS_SECRET);
        let is_vague = || is_doubtful && ends_in(own, "code key number pin token value");
        if said.sense().is_some_and(|sense| fits(sense) && (sense.is_certain() || !is_said_public()))
            || (sense.is_some() || said.is_described()) && fits(Sense::Code) && is_vague() && is_said_secret()
        {
            return secret(own);
        }
        if sense.is_some_and(fits) {
            let name = if names.sense(own) == sense { own } else { &self.joined };
            return if is_doubtful && is_said_public() { Verdict::Open(None) } else { secret(name) };
        }
        // Whatever the language of its name.
        let is_telling = |has: fn(&Surroundings) -> bool| self.object(path).is_some_and(|it| has(&it.around));
        let is_expiry = || value.len() <= 7 && value.contains('/') && is_expiry(value);
        if sense.is_none()
            && (is_strong_password(value) && is_telling(|it| it.has_user)
                || is_expiry() && is_telling(|it| it.has_card))
        {
            return secret(own);
        }
        let mut holders = [parent, grandparent].into_iter().flatten().enumerate();
        let holder = holders.find(|(distance, holder)| {
            let inside = match names.sense(holder) {
                Some(Sense::Secrets | Sense::Credential | Sense::Password) => Sense::Token,
                Some(Sense::Token | Sense::Session | Sense::Cookie) if *distance == 0 => Sense::Session,
                _ => return false,
            };
            let is_the_token = own == "id" && *distance == 0 && names.sense(holder) == Some(Sense::Token);
            fits(inside) && (is_the_token || sense != Some(Sense::Innocent) && !ends_in(own, PUBLIC_MEMBERS))
        });
        match holder {
            Some((_, holder)) => secret(&format!("{holder} {own}")),
            None => Verdict::Open(sense),
        }
    }

    /// The name that another value gives this one, in a pair or in an object.
    fn given_name(&mut self, path: &[Segment], key: &str, value: &str) -> Option<String> {
        match path {
            // `[...headers]` gives pairs. A bare `password` at the start of a list is more likely a column's name.
            [.., Segment::Index(_), Segment::Index(0)] => {
                let is_header =
                    value.contains('-') || among(&value.to_ascii_lowercase(), "authorization cookie");
                self.header =
                    (value.len() <= 80 && is_header && !value.contains(' ')).then(|| value.to_owned());
                None
            }
            [.., Segment::Index(_), Segment::Index(1)] => self.header.take(),
            _ if matches!(key, "value" | "text" | "content") => self.object(path)?.name.clone(),
            _ => None,
        }
    }

    fn object(&self, path: &[Segment]) -> Option<&Object> {
        let Segment::Key(_, position) = path.last()? else { return None };
        self.objects.get_or_init(|| objects(self.text)).get(position)
    }
}

fn objects(text: &str) -> HashMap<usize, Object> {
    let (mut objects, mut names) = (HashMap::<_, Object>::new(), Names::default());
    json::rewrite(text, |path, scalar| {
        let (Some(Segment::Key(key, at)), Scalar::String(value) | Scalar::Bare(value)) =
            (path.last(), scalar)
        else {
            return None;
        };
        let sense = names.sense(key);
        if is_card_number(value)
            || sense.is_some_and(|it| is_of_card(it) && it.fits(value, Default::default()))
        {
            objects.entry(*at).or_default().around.has_card = true;
        } else if among(key, NAMING_MEMBERS) && names.sense(value).is_some_and(|it| it != Sense::Innocent)
            || key == "type" && value == "password"
        {
            objects.entry(*at).or_default().name = Some(value.to_owned());
        } else if among(key, "httpOnly sameSite") {
            objects.entry(*at).or_default().name.get_or_insert_with(|| "cookie".to_owned());
        } else if among(key, ADDRESS) {
            objects.entry(*at).or_default().around.has_address = true;
        } else if is_user(key) || key.eq_ignore_ascii_case("email") {
            objects.entry(*at).or_default().around.has_user = true;
        }
        None
    });
    objects
}

fn is_of_card(sense: Sense) -> bool {
    matches!(sense, Sense::CardNumber | Sense::CardCode)
}

/// The keys that lead to a value, from its own outwards.
pub(super) fn nearest_keys<'p>(path: &'p [Segment]) -> impl Iterator<Item = &'p str> {
    path.iter().rev().take(12).filter_map(|segment| match segment {
        Segment::Key(key, _) => Some(&**key),
        Segment::Index(_) => None,
    })
}

fn ends_in(name: &str, list: &str) -> bool {
    name.len() <= 80 && words(name).last().is_some_and(|word| among(word, list))
}

/// One generated id in ten passes a card number's checksum.
pub(super) fn is_serial_number(name: &str, value: &str) -> bool {
    let subject = || words(name).into_iter().rfind(|word| !among(word, "is no num number numbers"));
    digit_count(value) >= 12 && name.len() <= 80 && subject().is_some_and(|word| among(&word, NUMBERED))
}

/// Whether it says who signs in. A password that is the same would be given away by its removal from there.
pub(super) fn is_user_name(key: &str, value: &str) -> bool {
    value.len() <= 16 && is_user(key) && is_cryptic(value) && noise(value) < 8
}

fn is_user(key: &str) -> bool {
    USER.split(' ').any(|user| key.eq_ignore_ascii_case(user))
}
