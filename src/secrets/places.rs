//! Whether a value in JSON is a secret by its place: its key, the keys around it and what its tool says of it.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::Fields;
use super::fields::Said;
use super::lexicon::{ADDRESS, NUMBERED, PUBLIC_MEMBERS, SAYS_PUBLIC, SAYS_SECRET, USER, WORDINGS};
use super::names::{Names, Sense, has_password, words};
use super::payment::is_card_number;
use super::shapes::{Surroundings, digit_count, is_blank, is_expiry, is_strong_password, noise};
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
    /// By the position at which each begins.
    objects: OnceCell<HashMap<usize, Object>>,
    /// The first of a pair such as `["Cookie", "…"]`.
    header: Option<String>,
    joined: String,
}

/// A value, and what it is called.
struct Place<'p> {
    path: &'p [Segment<'p>],
    name: &'p str,
    parent: Option<&'p str>,
    sense: Option<Sense>,
    value: &'p str,
    is_number: bool,
}

impl Place<'_> {
    /// "Password", "Too short" or "Enter your password", where a page keeps its words for a field.
    fn is_wording(&self) -> bool {
        let is_member = matches!(
            self.path,
            [.., Segment::Key(..), Segment::Key(..)]
                | [.., Segment::Key(..), Segment::Key(..), Segment::Index(_)]
        );
        let said = || if self.value.len() <= 200 { words(self.value) } else { Vec::new() };
        let is_sentence = self.value.starts_with(char::is_alphabetic) && self.value.contains(' ');
        if is_member && self.parent.is_some_and(|parent| ends_in(parent, WORDINGS)) {
            return is_sentence || self.value.chars().all(char::is_alphabetic) && has_password(&said());
        }
        is_sentence
            && has_password(&said())
            && said().iter().any(|word| among(word, "enter forgot must required your"))
    }
}

#[derive(Default)]
struct Object {
    members: usize,
    address_members: usize,
    around: Surroundings,
    name: Option<String>,
}

impl<'a> Judge<'a> {
    pub fn new(text: &'a str, fields: &'a Fields) -> Self {
        Self { text, fields, objects: OnceCell::new(), header: None, joined: String::new() }
    }

    pub fn judge(&mut self, path: &[Segment], value: &str, is_number: bool, names: &mut Names) -> Verdict {
        let mut keys = nearest_keys(path);
        let key = keys.next().unwrap_or_default();
        let said = match (self.fields.mark(path), self.fields.said(path, value)) {
            _ if is_blank(value) => return Verdict::Public,
            (Some(true), _) => return Verdict::Secret(key.to_owned()),
            (Some(false), _) | (None, None) => return Verdict::Public,
            (None, Some(said)) if said.is_secret => return Verdict::Secret(key.to_owned()),
            (None, Some(said)) => said,
        };
        let given = self.given_name(path, key, value);
        let name = given.as_deref().unwrap_or(key);
        // A parent that is an id says nothing.
        let parent =
            keys.next().filter(|it| it.len() <= 32 && it.bytes().filter(u8::is_ascii_digit).count() < 3);
        self.joined.clear();
        self.joined.extend([parent.unwrap_or_default(), " ", name]);
        // `card.code` is read as `card code`, but no parent makes a password innocent.
        let alone = names.sense(name);
        let sense = if parent.is_none() || alone.is_some_and(Sense::is_certain) {
            alone
        } else {
            names.sense(&self.joined)
        };
        let place = Place { path, name, parent, value, is_number, sense };
        let is_doubtful = sense.is_none_or(|sense| !sense.is_certain() && sense != Sense::Innocent);
        if self.is_by_description(&place, &said, is_doubtful) {
            Verdict::Secret(name.to_owned())
        } else if sense.is_some_and(|sense| self.fits(&place, sense)) {
            match is_doubtful && said.mentions(SAYS_PUBLIC) {
                true => Verdict::Open(None),
                false => Verdict::Secret(if sense == alone { name } else { &self.joined }.to_owned()),
            }
        } else if self.is_by_neighbours(&place) {
            Verdict::Secret(name.to_owned())
        } else {
            let holder = self.holder(&place, keys.next(), names);
            holder.map_or(Verdict::Open(sense), |holder| Verdict::Secret(format!("{holder} {name}")))
        }
    }

    fn fits(&self, place: &Place, sense: Sense) -> bool {
        let around = sense.looks_around().then(|| self.object(place.path)).flatten();
        // A count or a length.
        let is_small =
            place.is_number && place.value.len() < 3 && !matches!(sense, Sense::Expiry | Sense::CardDetail);
        sense.fits(place.value, around.map(|it| it.around).unwrap_or_default())
            && !is_small
            && !place.is_wording()
    }

    fn is_by_description(&self, place: &Place, said: &Said, is_doubtful: bool) -> bool {
        let is_named =
            |sense| self.fits(place, sense) && (Sense::is_certain(sense) || !said.mentions(SAYS_PUBLIC));
        said.sense().is_some_and(is_named)
            || is_doubtful
                && (said.is_checked_code || said.is_described())
                && self.fits(place, Sense::Code)
                && ends_in(place.name, "code key number pin token value")
                && (said.is_checked_code || said.mentions(SAYS_SECRET))
    }

    /// A password in a login, or an expiry beside a card, whatever the language of its name.
    fn is_by_neighbours(&self, &Place { path, name, value, sense, .. }: &Place) -> bool {
        const MOST_IN_A_LOGIN: usize = 3;
        let is_in = |fits: fn(&Object) -> bool| self.object(path).is_some_and(fits);
        let is_login = || is_in(|it| it.around.has_user && it.members <= MOST_IN_A_LOGIN);
        sense.is_none()
            && (is_strong_password(value) && !ends_in(name, PUBLIC_MEMBERS) && is_login()
                || value.len() <= 7
                    && value.contains('/')
                    && is_expiry(value)
                    && is_in(|it| it.around.has_card))
    }

    /// The container of secrets that makes it one, as `credentials` or `cookies` may.
    fn holder<'p>(
        &self,
        place: &Place<'p>,
        grandparent: Option<&'p str>,
        names: &mut Names,
    ) -> Option<&'p str> {
        let holders = [(place.parent, true), (grandparent, false)].into_iter();
        let mut holders =
            holders.filter(|_| place.value.len() >= 6).filter_map(|(it, is_parent)| Some((it?, is_parent)));
        let found = holders.find(|&(holder, is_parent)| {
            let outer = names.sense(holder);
            let inside = match outer {
                Some(Sense::Secrets | Sense::Credential | Sense::Password) => Sense::Token,
                Some(Sense::Token | Sense::Session | Sense::Cookie) if is_parent => Sense::Session,
                _ => return false,
            };
            let is_the_token = place.name == "id" && is_parent && outer == Some(Sense::Token);
            self.fits(place, inside)
                && (is_the_token
                    || place.sense != Some(Sense::Innocent) && !ends_in(place.name, PUBLIC_MEMBERS))
        });
        found.map(|(holder, _)| holder)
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
        let object = objects.entry(*at).or_default();
        object.members += 1;
        object.address_members += usize::from(among(key, ADDRESS));
        let is_card = |sense: Sense| is_of_card(sense) && sense.fits(value, Surroundings::default());
        let around = &mut object.around;
        around.has_card |=
            value.len() >= 3 && (is_card_number(value) || names.sense(key).is_some_and(is_card));
        // A `state` or an `address` alone may be anything.
        around.has_address = object.address_members >= 2;
        around.has_user |= is_user(key) || key.eq_ignore_ascii_case("email");
        if among(key, NAMING_MEMBERS) && names.sense(value).is_some_and(|it| it != Sense::Innocent)
            || key == "type" && value == "password"
        {
            object.name = Some(value.to_owned());
        } else if key == "httpOnly" || key == "sameSite" {
            object.name.get_or_insert_with(|| "cookie".to_owned());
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
    value.len() <= 16 && is_user(key) && noise(value) < 8
}

fn is_user(key: &str) -> bool {
    USER.split(' ').any(|user| key.eq_ignore_ascii_case(user))
}
