//! Which values in an input, a result or a URL are ids, and of what.

use std::ops::Range;

use crate::secrets::{Shape, noise, placeholder};
use crate::text::words::{among, split_key, stem};

/// A shorter value can match by chance, so it is the same id only if what it is the id of agrees.
pub(super) const MIN_UNIQUE_LENGTH: usize = 4;
/// The last words of keys that hold identifiers.
const ID_WORDS: &str =
    "code cursor guid handle id key locator no nr number pk pnr ref reference rowid token uuid";
/// What a call makes and numbers, so that `order: 100201` needs no `Id`.
const RECORDS: &str = "appointment booking case claim confirmation invoice job order payment receipt refund \
    reservation shipment task ticket todo tracking transaction voucher";
/// What is counted, or chosen from a fixed set. No number or code under such a name is an id.
const QUANTITIES: &str = "age amount area balance category cent city color colour cost count country currency \
    date day discount distance duration error fee height hour http index kind label language length level limit \
    locale max method min minute mode month name offset page percent phone point position postal postcode price qty \
    quantity rank rate rating reason region role score second size state status step stock subtotal sum tax tier \
    time title total type unit version weight width year zip";
/// A record with a code, and a sum of money with a number.
const SUMS: &str = "bid budget charge credit deposit donation payment refund tip transfer withdrawal";
/// What was there before the call, unless the tool's name says that it makes one.
const STANDING: &str = "account airport author customer fare flight hotel member model owner plan product room \
    seat seller shop sku store tenant user variant vendor";
/// Words of keys and tool names that do not say what a bare `id` is the id of.
const EMPTY_WORDS: &str = "a add as by content create data delete entrie entry fetch find get is list new read \
    remove result row set structured text the to update value with";
const MAKING: &str = "add create generate make new open post register save start submit upload";
/// Tools with such a word in their names show what is there, whatever their hints.
const SHOWING: &str = "describe filter login query show sort view whoami";
/// Besides plurals, what follows a number that is a measure.
const UNITS: &str = "am cm day eur g gbp h hour item kg km left m min more of out pm usd x";
const STATUSES: &str =
    "active complete empty error failure false invalid ready success true unknown unpaid valid";

/// Where a value is.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub tool: &'a str,
    /// A JSON Pointer.
    pub path: &'a str,
}

impl<'a> Spot<'a> {
    /// For the name of an object's member, which can be an id too.
    pub fn of_member_name(tool: &'a str) -> Self {
        Self { tool, path: "/id" }
    }

    /// Whether its key says that it holds an id.
    pub fn is_keyed(self) -> bool {
        let key = self.path.rsplit('/').find(|key| key.parse::<usize>().is_err()).unwrap_or_default();
        split_key(key).last().is_some_and(|last| last == "ids" || among(stem(last), ID_WORDS))
    }

    pub fn is_in_list(self) -> bool {
        // MCP wraps a whole result in a list of one.
        self.path.replace("/content/0/text", "").split('/').any(is_number)
    }
}

/// What speaks for a value's being an id, with the surest last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// Nothing speaks against it.
    #[default]
    Possible,
    /// `order: 100201`, "Todo 1".
    Named,
    /// `cartId: 1`, "#1".
    Keyed,
    /// It looks like one.
    Generated,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Kind {
    pub sign: Sign,
    /// What its own key or sentence says that it is the id of.
    pub subject: Option<String>,
    /// What the tool's name and the keys further out say.
    pub context: Vec<String>,
}

pub(super) struct Id {
    pub range: Range<usize>,
    pub kind: Kind,
}

impl Kind {
    fn nouns(&self) -> impl Iterator<Item = &String> {
        self.subject.iter().chain(&self.context)
    }

    pub fn agrees(&self, other: &Self) -> bool {
        self.nouns().any(|noun| other.nouns().any(|other| noun == other))
    }

    /// By its own subject alone, if it has one.
    pub fn narrowed(self) -> Self {
        if self.subject.is_some() { Self { context: Vec::new(), ..self } } else { self }
    }

    /// Whether `value` is the same id in both places.
    pub fn fits(&self, other: &Self, value: &str) -> bool {
        // `budget: 1000` is not order 1000.
        let is_said_to_be_else = |kind: &Self| kind.sign == Sign::Possible && kind.subject.is_some();
        let is_round =
            is_number(value) && value.len() < 6 && (is_said_to_be_else(self) || is_said_to_be_else(other));
        match self.sign.max(other.sign) {
            Sign::Possible => value.len() > MIN_UNIQUE_LENGTH && self.agrees(other),
            _ => value.len() >= MIN_UNIQUE_LENGTH && !is_round || self.agrees(other),
        }
    }

    /// Whether it names something that was there before `tool` was called.
    pub fn is_standing(&self, tool: &str) -> bool {
        let is_listed = |noun: &&str| among(noun, STANDING) || among(noun, QUANTITIES);
        self.subject.as_deref().filter(is_listed).is_some_and(|noun| !makes(tool, noun))
    }

    /// The same for what a tool gives that makes nothing: the `id` of `get_user` is a user's.
    pub fn is_of_standing_kind(&self) -> bool {
        self.subject.is_none() && self.context.iter().any(|noun| among(noun, STANDING))
    }
}

pub(super) fn only_shows(tool: &str) -> bool {
    let name = split_key(tool);
    name.first().is_some_and(|verb| among(verb, SHOWING)) || name == ["sign", "in"]
}

pub(super) fn makes_something(tool: &str) -> bool {
    split_key(tool).iter().any(|word| among(word, MAKING))
}

/// The whole of `text` first, and then its words in their order.
pub(super) fn find(spot: Spot, text: &str) -> Vec<Id> {
    let whole = of_value(spot, text).map(|kind| Id { range: 0..text.len(), kind });
    let mut hidden = placeholder::find(text).map(|found| found.range).peekable();
    let words: Vec<_> = word_ranges(text).filter(|word| word.len() < text.len()).collect();
    let inner = words.iter().enumerate().filter_map(|(at, word)| {
        while hidden.next_if(|range| range.end <= word.start).is_some() {}
        hidden.peek().is_none_or(|range| word.start < range.start).then_some(())?;
        Some(Id { range: word.clone(), kind: of_word(spot.tool, text, &words, at)? })
    });
    whole.into_iter().chain(inner).collect()
}

fn of_value(spot: Spot, text: &str) -> Option<Kind> {
    if text.is_empty() || text.contains(char::is_whitespace) || placeholder::occurs_in(text) {
        return None;
    }
    let is_in_list = spot.path.ends_with(|letter: char| letter.is_ascii_digit());
    let mut keys = spot.path.rsplit('/').filter(|key| key.parse::<usize>().is_err()).map(split_key);
    let key = keys.next().unwrap_or_default();
    let (last, before) = key.split_last().map_or(("", &[][..]), |(last, before)| (last.as_str(), before));
    let is_keyed = spot.is_keyed();
    let mut kind = match nouns(before).pop() {
        subject @ Some(_) if is_keyed => Kind { subject, ..Kind::default() },
        _ if is_keyed => {
            let subject = keys.next().and_then(|parent| nouns(&parent).pop()).filter(|noun| noun != "item");
            let outer: Vec<_> = keys.flatten().chain(split_key(spot.tool)).collect();
            Kind { subject, context: nouns(&outer), ..Kind::default() }
        }
        // `closed: 7` leaves it to the tool to say what.
        _ if last == "result" || last.ends_with("ed") => {
            Kind { context: nouns(&split_key(spot.tool)), ..Kind::default() }
        }
        _ => Kind { subject: Some(stem(last).to_owned()), ..Kind::default() },
    };
    let subject = kind.subject.as_deref().unwrap_or_default();
    let is_count = !is_keyed && !is_in_list && stem(last) != last;
    kind.sign = match () {
        () if is_generated(text) => Sign::Generated,
        () if is_count || among(subject, QUANTITIES) && !among(last, "id ids") => return None,
        () if key == ["code"] && text.len() <= MIN_UNIQUE_LENGTH && is_number(text) => return None,
        () if is_keyed => Sign::Keyed,
        () if among(subject, SUMS) && is_number(text) => return None,
        () if last == "result" && !looks_made(text) => Sign::Possible,
        () if !looks_made(text) || word_ranges(text).nth(1).is_some() => return None,
        () if among(subject, RECORDS)
            || kind.nouns().any(|noun| makes(spot.tool, noun) && !last.ends_with("ed")) =>
        {
            Sign::Named
        }
        () => Sign::Possible,
    };
    Some(kind)
}

/// A word of a sentence or a URL is judged by the words before it: "order 7", "id: 7", `/orders/7`.
fn of_word(tool: &str, text: &str, words: &[Range<usize>], at: usize) -> Option<Kind> {
    let (word, earlier) = (&text[words[at].clone()], &words[at.saturating_sub(4)..at]);
    let previous = earlier.last().map_or("", |previous| &text[previous.clone()]);
    let follows_id =
        previous.eq_ignore_ascii_case("id") && word.len() > MIN_UNIQUE_LENGTH && !is_status(word);
    if !(follows_id || is_generated(word) || is_code(word) || word.contains(is_unlike_a_word))
        || is_date(word)
    {
        return None;
    }
    let gap = &text[earlier.last().map_or(0, |previous| previous.end)..words[at].start];
    let said: Vec<_> = earlier.iter().flat_map(|word| split_key(&text[word.clone()])).collect();
    let mut said =
        said.iter().rev().map(|word| stem(word)).filter(|word| !among(word, "as is with")).peekable();
    let is_close = gap.len() <= 5 && gap.chars().all(|mark| " #:=/.\"'`*".contains(mark));
    let has_id_word = is_close && said.next_if(|word| among(word, ID_WORDS)).is_some();
    while has_id_word && said.next_if(|word| among(word, ID_WORDS)).is_some() {}
    let is_keyed = has_id_word || gap.ends_with('#');
    let is_joined =
        matches!(gap, " " | "/" | "=") || is_close && (is_keyed || word.len() > MIN_UNIQUE_LENGTH);
    let noun = said.next().filter(|noun| is_joined && !among(noun, EMPTY_WORDS));
    // "Created 7" leaves it to the tool to say what.
    let is_verb = noun.is_some_and(|noun| noun.ends_with("ed"));
    let context = if is_keyed || is_verb { nouns(&split_key(tool)) } else { Vec::new() };
    let noun = noun.filter(|_| !is_verb);
    let sign = match noun {
        _ if is_generated(word) => Sign::Generated,
        _ if is_number(word) && !is_keyed && is_measure(tool, gap, &text[words[at].end..]) => return None,
        Some(noun) if is_number(word) && !is_keyed && among(noun, SUMS) => return None,
        Some(noun) if among(noun, QUANTITIES) => return None,
        _ if is_keyed && (previous != "code" || word.len() > MIN_UNIQUE_LENGTH) => Sign::Keyed,
        Some(noun) if among(noun, RECORDS) || makes(tool, noun) => Sign::Named,
        _ => Sign::Possible,
    };
    Some(Kind { sign, subject: noun.map(str::to_owned), context })
}

/// "$42", "42.50", "42%", "42 EUR", "3 items".
fn is_measure(tool: &str, before: &str, after: &str) -> bool {
    let has_fraction =
        after.starts_with(['.', ',', ':']) && after[1..].starts_with(|it: char| it.is_ascii_digit());
    let next = after.strip_prefix(' ').and_then(|rest| rest.split(|it: char| !it.is_alphabetic()).next());
    let next = next.unwrap_or_default().to_lowercase();
    let is_counted = stem(&next) != next || among(&next, UNITS) || nouns(&split_key(tool)).contains(&next);
    has_fraction
        || is_counted
        || before.ends_with(['$', '€', '£', '¥'])
        || after.trim_start().starts_with(['%', '€'])
}

fn nouns(words: &[String]) -> Vec<String> {
    let nouns = words.iter().map(|word| stem(word));
    nouns.filter(|word| !among(word, EMPTY_WORDS) && !among(word, ID_WORDS)).map(str::to_owned).collect()
}

/// `create_user` makes a user. `add_product_to_cart` makes no product.
fn makes(tool: &str, noun: &str) -> bool {
    let name = split_key(tool);
    let has = |list| name.iter().any(|word| among(word, list));
    let signs_up = has("register signup") || has("sign") && has("up");
    has(MAKING) && !has("to") && !among(noun, QUANTITIES) && name.iter().any(|word| stem(word) == noun)
        || signs_up && among(noun, "account customer member user")
}

fn is_unlike_a_word(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '_'
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(text: &str) -> bool {
    matches!(text.split(['-', 'T']).collect::<Vec<_>>()[..], [year, month, day, ..]
        if [year, month, day].iter().all(|part| is_number(part)) && [year, month, day].map(str::len) == [4, 2, 2])
}

/// `TVBMCU`, but not `CONFIRMED`.
fn is_code(text: &str) -> bool {
    (5..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_uppercase()) && !is_status(text)
}

fn is_status(text: &str) -> bool {
    let word = text.to_ascii_lowercase();
    word.bytes().all(|byte| byte.is_ascii_lowercase())
        && (word
            .strip_suffix("ed")
            .or(word.strip_suffix("ing"))
            .is_some_and(|stem| stem.contains(['a', 'e', 'i', 'o', 'u']))
            || among(&word, STATUSES))
}

/// Whether it is anything but a word, a date or a negative number.
pub(super) fn looks_made(text: &str) -> bool {
    let has_digit = text.contains(|letter: char| letter.is_ascii_digit()) && !is_date(text);
    has_digit && text.parse::<i64>().ok().is_none_or(|number| number >= 0) || is_code(text) || noise(text) > 0
}

/// Whether a text looks made by a program, so that it is no accident to meet it twice.
fn is_generated(text: &str) -> bool {
    let has = |class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    let is_time =
        || text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(&byte));
    (6..=2048).contains(&text.len())
        && (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
            || text.len() >= 16 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
        && !is_time()
        && !text.contains(|c: char| c.is_whitespace() || c == '@')
}

/// Whether `live` can be an id at all. One that has become "undefined" or a sentence is a difference.
pub(super) fn can_stand_for(recorded: &str, live: &str) -> bool {
    let is_rubbish = !Shape::could_be(None, live) && !live.is_empty() || is_status(live);
    let is_word_too = live.len() == recorded.len() || !looks_made(recorded) && !live.is_empty();
    !is_rubbish && !live.contains(char::is_whitespace) && (looks_made(live) || is_word_too)
}

/// Whether one program could have made both.
pub(super) fn have_one_shape(recorded: &str, live: &str) -> bool {
    let letters = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "");
    // `ord_…` is not `err_…`.
    let prefix = |text| {
        let (prefix, _) = str::split_once(text, '_')?;
        (prefix.len() > 2 && prefix.bytes().all(|byte| byte.is_ascii_lowercase())).then_some(prefix)
    };
    let slack = if is_number(recorded) || is_number(live) { 0 } else { 2 + recorded.len() / 4 };
    let is_as_long = recorded.len() > MIN_UNIQUE_LENGTH && recorded.len().abs_diff(live.len()) <= slack;
    let is_counted_on = letters(recorded) == letters(live) && live.contains(|it: char| it.is_ascii_digit());
    // "1000ml" and "1500ml"
    let is_measured =
        |text: &str| (1..=3).contains(&text.trim_start_matches(|it: char| it.is_ascii_digit()).len());
    can_stand_for(recorded, live)
        && !(is_counted_on && is_measured(recorded) && recorded.starts_with(|it: char| it.is_ascii_digit()))
        && (is_number(recorded) == is_number(live)
            || [recorded, live].iter().all(|it| it.len() > letters(it).len()))
        && live.contains(|letter| !matches!(letter, '0' | '-'))
        && (is_counted_on || is_as_long || recorded.len() == live.len() && live.len() > 2)
        && prefix(recorded).zip(prefix(live)).is_none_or(|(recorded, live)| recorded == live)
        && (Shape::of(recorded) != Some(Shape::Uuid) || Shape::of(live) == Some(Shape::Uuid))
}

pub(super) fn word_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(byte)).filter_map(
        move |word| {
            let range = start..start + word.len();
            start = range.end + 1;
            (!word.is_empty()).then_some(range)
        },
    )
}

/// The words that stand at the same place in two texts. There are none if one has more, but beside a secret.
pub(super) fn side_by_side(one: &str, other: &str) -> Vec<[Range<usize>; 2]> {
    let [ones, others] = [one, other].map(|text| word_ranges(text).collect::<Vec<_>>());
    let pair = |(one, other): (&Range<usize>, &Range<usize>)| [one.clone(), other.clone()];
    let secrets = placeholder::find(one).map(|found| found.range).reduce(|first, last| first.start..last.end);
    let Some(secrets) = secrets else {
        return ones.iter().zip(&others).filter(|_| ones.len() == others.len()).map(pair).collect();
    };
    let head = ones.iter().take_while(|word| word.end <= secrets.start).zip(&others);
    let tail = ones.iter().rev().take_while(|word| word.start >= secrets.end).zip(others.iter().rev());
    head.chain(tail).map(pair).collect()
}
