//! A `date-time` text and the browser's calendar, which knows only a date, hours and minutes.

use std::sync::LazyLock;

use regex::Regex;

static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    let minute = "([0-9]{4}-[0-9]{2}-[0-9]{2})[Tt ]([0-9]{2}:[0-9]{2})";
    Regex::new(&format!(r"^{minute}(:[0-9]{{2}}(?:\.[0-9]+)?)?([+-][0-9]{{2}}:?[0-9]{{2}})?"))
        .expect("a valid pattern")
});

/// The calendar works in the text's own offset, and leaves that and the seconds as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instant {
    /// The value for a `datetime-local` input. Empty if the text has none.
    pub local: String,
    seconds: String,
    offset: Option<String>,
}

impl Instant {
    pub fn read(text: &str) -> Self {
        let parts = PARTS.captures(text);
        let part = |index| Some(parts.as_ref()?.get(index)?.as_str().to_owned());
        Self {
            local: part(1).zip(part(2)).map(|(date, time)| format!("{date}T{time}")).unwrap_or_default(),
            seconds: part(3).unwrap_or_else(|| ":00".into()),
            offset: part(4),
        }
    }

    /// "UTC", "UTC+02:00".
    pub fn zone(&self) -> String {
        format!("UTC{}", self.offset.as_deref().unwrap_or_default())
    }

    /// The text once the calendar is set to `local`.
    pub fn at(&self, local: &str) -> String {
        format!("{local}{}{}", self.seconds, self.offset.as_deref().unwrap_or("Z"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calendar_changes_only_what_it_shows() {
        for (text, local, zone, picked) in [
            ("2031-03-04T23:15:07-05:30", "2031-03-04T23:15", "UTC-05:30", "2032-01-02T03:04:07-05:30"),
            ("2031-03-04t23:15:07.250z", "2031-03-04T23:15", "UTC", "2032-01-02T03:04:07.250Z"),
            ("2031-03-04 23:15+0900", "2031-03-04T23:15", "UTC+0900", "2032-01-02T03:04:00+0900"),
            ("2031-03-04T23:15", "2031-03-04T23:15", "UTC", "2032-01-02T03:04:00Z"),
            ("übermorgen", "", "UTC", "2032-01-02T03:04:00Z"),
        ] {
            let instant = Instant::read(text);
            assert_eq!(
                [&instant.local, &instant.zone(), &instant.at("2032-01-02T03:04")],
                [local, zone, picked]
            );
        }
    }
}
