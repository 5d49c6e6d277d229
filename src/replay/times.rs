//! The times in a text that a call read from the clock, and that no replay can give again.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use regex::{Captures, Regex};

use crate::{Millis, json};

const MINUTE: Millis = 60_000.0;
const HOUR: Millis = 60.0 * MINUTE;
const DAY: Millis = 24.0 * HOUR;
/// How far a server's clock may be from the browser's.
const SKEW: Millis = 90_000.0;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// What `Date`'s methods write in English, dates in figures, and seconds, milliseconds or microseconds since 1970.
static STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let month = format!("(?:{})[a-z]*", MONTHS.join("|"));
    let date = format!(
        r"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d\b|(?:\d\d? {month}|{month} \d\d?),? \d{{4}}"
    );
    let zone = r"(?:Z| ?(?:GMT|UTC)?[+-]\d\d:?\d\d| GMT| UTC)(?: \([A-Za-z ]+\))?";
    let time = format!(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:(?u:[ \x{{202f}}])?[AaPp][Mm]\b)?(?:{zone})?");
    let weekday = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
    let both = format!("{weekday}(?<date>{date})(?:(?:T|,? (?:at )?)(?<time>{time}))?");
    Regex::new(&format!(
        r"(?-u)\b(?:{both}|(?<clock>{time})|(?<epoch>\d{{10}}(?:\d{{3}}){{0,2}}(?:\.\d+)?\b))"
    ))
    .expect("a test compiles it")
});

/// When a call ran, in milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    /// When its recording or replay began. It may give a time that an earlier call stored.
    pub first: Millis,
    pub start: Millis,
    pub end: Millis,
}

#[derive(PartialEq)]
enum Form {
    Epoch { digits: usize },
    Date,
    Time { has_date: bool, has_zone: bool },
}

struct Stamp {
    range: Range<usize>,
    form: Form,
    /// With the day before the month, and after it.
    values: [Option<Millis>; 2],
    /// Timetables and opening hours have none.
    has_seconds: bool,
    names_month: bool,
}

/// `recorded` with the live page's time for each that both calls read from their clocks.
pub(super) fn with_live_times<'t>(recorded: &'t str, live: &str, clocks: [Clock; 2]) -> Cow<'t, str> {
    let stamps = |text, clock: Clock| STAMP.captures_iter(text).filter_map(move |found| read(&found, clock));
    let pairs = stamps(recorded, clocks[0]).zip(stamps(live, clocks[1]));
    let edits = pairs.filter(|(old, new)| {
        (&old.form, old.names_month) == (&new.form, new.names_month) && follow_the_clock([old, new], clocks)
    });
    json::splice(recorded, edits.map(|(old, new)| (old.range, live[new.range].to_owned())).collect())
}

fn follow_the_clock([old, new]: [&Stamp; 2], [then, now]: [Clock; 2]) -> bool {
    let has_seconds = old.has_seconds || new.has_seconds;
    let is_near = |value: Millis, clock: Clock| (clock.first - SKEW..=clock.end + SKEW).contains(&value);
    // A time without a zone is in that of the machine which wrote it.
    let is_near_somewhere = |value: Millis, clock: Clock| {
        let zone = ((value - clock.start) / (HOUR / 2.0)).round() * (HOUR / 2.0);
        is_near(value, clock) || zone.abs() <= 14.0 * HOUR && is_near(value - zone, clock)
    };
    let is_today =
        |value: Millis, clock: Clock| (-13.0 * HOUR..DAY + 12.0 * HOUR).contains(&(clock.start - value));
    old.values.iter().zip(new.values).filter_map(|(old, new)| old.zip(new)).any(|(before, after)| {
        let drift = ((after - before) - (now.start - then.start)).abs();
        let kept_pace = |grain: Millis| drift <= grain + (then.end - then.start).max(now.end - now.start);
        // An expiry is as far ahead of its call both times.
        let is_relative = has_seconds && kept_pace(2_000.0) && (before - then.start).abs() <= 400.0 * DAY;
        match old.form {
            Form::Date => {
                let days = (now.start / DAY).floor() - (then.start / DAY).floor();
                // A delivery date is as many days ahead both times.
                let is_ahead =
                    (-DAY..60.0 * DAY).contains(&(before - then.start)) && after - before == days * DAY;
                is_ahead || is_today(before, then) && is_today(after, now) && drift < DAY - HOUR
            }
            Form::Time { has_zone: false, has_date } => {
                let is_on_pace = kept_pace(MINUTE) || !has_date && (drift + MINUTE) % DAY <= 2.0 * MINUTE;
                is_relative
                    || is_near_somewhere(before, then)
                        && is_near_somewhere(after, now)
                        && (has_seconds || is_on_pace)
            }
            _ => is_relative || is_near(before, then) && is_near(after, now),
        }
    })
}

fn read(found: &Captures, clock: Clock) -> Option<Stamp> {
    let (range, names_month) = (found.get(0)?.range(), MONTHS.iter().any(|month| found[0].contains(month)));
    if let Some(epoch) = found.name("epoch").map(|epoch| epoch.as_str()) {
        let digits = epoch.find('.').unwrap_or(epoch.len());
        let value = epoch.parse::<Millis>().ok()? * 10f64.powi(13 - digits as i32);
        return Some(Stamp {
            range,
            form: Form::Epoch { digits },
            values: [Some(value), None],
            has_seconds: true,
            names_month,
        });
    }
    let days = found.name("date").map(|date| days_of(date.as_str()));
    let Some(time) = found.name("time").or(found.name("clock")).map(|time| time.as_str()) else {
        return Some(Stamp { range, form: Form::Date, values: days?, has_seconds: false, names_month });
    };
    let (figures, rest) =
        time.split_at(time.find(|it: char| !"0123456789:.".contains(it)).unwrap_or(time.len()));
    let mut figures = figures.split(':').map(|figure| figure.parse::<Millis>().unwrap_or_default());
    let [hour, minute, second] = [(); 3].map(|()| figures.next().unwrap_or_default());
    let rest = rest.trim_start().to_ascii_lowercase();
    let hour = [("am", 0.0), ("pm", 12.0)]
        .iter()
        .find(|(half, _)| rest.starts_with(half))
        .map_or(hour, |(_, noon)| hour % 12.0 + noon);
    let offset = rest.find(['+', '-']).and_then(|at| {
        let signed: Millis = rest[at..].replace(':', "").get(..5)?.parse().ok()?;
        Some((signed / 100.0).trunc() * HOUR + signed % 100.0 * MINUTE)
    });
    let has_zone = offset.is_some() || ["z", "gmt", "utc"].iter().any(|zone| rest.contains(zone));
    let of_day = hour * HOUR + minute * MINUTE + second * 1000.0 - offset.unwrap_or_default();
    let nearest_day = ((clock.start - of_day) / DAY).round() * DAY;
    let values = days.unwrap_or([Some(nearest_day), None]).map(|day| Some(day? + of_day));
    Some(Stamp {
        range,
        form: Form::Time { has_date: days.is_some(), has_zone },
        values,
        has_seconds: second > 0.0,
        names_month,
    })
}

fn days_of(date: &str) -> [Option<Millis>; 2] {
    let day = |year: usize, month: usize, day: usize| {
        let time = humantime::parse_rfc3339(&format!("{year:04}-{month:02}-{day:02}T00:00:00Z")).ok()?;
        Some(time.duration_since(UNIX_EPOCH).ok()?.as_millis() as Millis)
    };
    let figures: Vec<usize> = date.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse).collect();
    match (&figures[..], MONTHS.iter().position(|month| date.contains(month))) {
        (&[of_month, year], Some(month)) => [day(year, month + 1, of_month), None],
        (&[year @ 1000..=9999, month, of_month], _) => [day(year, month, of_month), None],
        (&[first, second, year], _) => {
            [day(2000 + year % 100, second, first), day(2000 + year % 100, first, second)]
        }
        _ => [None; 2],
    }
}
