//! Card numbers and IBANs, which prove themselves by their checksums.

use std::ops::Range;

use super::shapes::digit_count;

/// The countries that have IBANs of each length.
const IBAN_LENGTHS: [(usize, &str); 18] = [
    (15, "NO"),
    (16, "BE"),
    (18, "DK FI FK FO GL NL SD"),
    (19, "MK SI"),
    (20, "AT BA EE KZ LT LU MN XK"),
    (21, "CH HR LI LV"),
    (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ OM SO TL"),
    (24, "AD CZ ES MD PK RO SA SE SK TN VG"),
    (25, "LY PT ST"),
    (26, "IS TR"),
    (27, "BI DJ FR GR IT MC MR SM"),
    (28, "AL AZ BY CY DO GT HN HU LB NI PL SV"),
    (29, "BR EG PS QA UA"),
    (30, "JO KW MU YE"),
    (31, "MT SC"),
    (32, "LC"),
    (33, "RU"),
];

/// Whether a network gives out numbers of this start and length, and its checksum holds.
pub(super) fn is_card_number(text: &str) -> bool {
    if !(13..=23).contains(&text.len()) || digit_count(text) < 13 {
        return false;
    }
    let digits: Vec<_> = text.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let has_issuer = matches!(
        (digits[0] * 10 + digits[1], digits.len()),
        (34 | 37, 15)
            | (30 | 36 | 38 | 39, 14 | 16..=19)
            | (35 | 81, 16..=19)
            | (40..=49, 13 | 16 | 19)
            | (22..=27 | 50..=69, 16)
            | (50 | 56..=58 | 60 | 62..=65 | 67, 13..=19)
    );
    let sum = |weigh: fn(u32) -> u32| -> u32 {
        digits
            .iter()
            .rev()
            .enumerate()
            .map(|(at, digit)| if at % 2 == 1 { weigh(*digit) } else { *digit })
            .sum()
    };
    // A product's barcode has a checksum of its own.
    let is_barcode = digits.len() == 13 && sum(|digit| digit * 3).is_multiple_of(10);
    has_issuer && sum(|digit| digit * 2 % 10 + digit / 5).is_multiple_of(10) && !is_barcode
}

/// The length of the card number that a row of digit groups begins with. Its expiry may follow in the same row.
pub(super) fn card_length(groups: &str) -> Option<usize> {
    let ends = groups.match_indices(' ').map(|(at, _)| at).chain([groups.len()]);
    ends.take_while(|end| *end <= 23).find(|end| is_card_number(&groups[..*end]))
}

/// The IBAN that `text` has at `start`.
pub(super) fn iban(text: &str, start: usize) -> Option<Range<usize>> {
    let country = text.get(start..start + 2)?.to_ascii_uppercase();
    let (length, _) = IBAN_LENGTHS.iter().find(|(_, countries)| countries.contains(&country))?;
    let letters = text[start..].char_indices().take(2 * length).filter(|(_, letter)| *letter != ' ');
    let letters: Vec<_> =
        letters.map_while(|(at, letter)| Some((at, letter.to_digit(36)?))).take(*length).collect();
    let end = start + letters.get(length - 1)?.0 + 1;
    let turned = letters[4..].iter().chain(&letters[..4]);
    let remainder =
        turned.fold(0, |rest, (_, value)| (rest * if *value > 9 { 100 } else { 10 } + value) % 97);
    (remainder == 1 && !text[end..].starts_with(char::is_alphanumeric)).then_some(start..end)
}
