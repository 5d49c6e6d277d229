use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "hidden-characters",
    grade: Grade::Warning,
    when: "A definition has invisible or direction-changing characters.",
    why: "An agent reads text that a person reviewing the page cannot see. Emoji sequences, joiners in \
        scripts that need them and marks in right-to-left prose are accepted.",
    bad: tool!("find_fares", "Finds air fares.\\u{e0062}\\u{e0075}\\u{e0079}"),
    good: tool!("find_fares", "Finds air fares."),
    checks: &[Check::Tool(check)],
};

fn check(subject: &Subject, report: &mut Report) {
    for text in &subject.texts {
        let hidden = hidden_in(text.text);
        let Some(first) = hidden.first() else { continue };
        // Tag characters mirror ASCII, so they can be read out.
        let spelled: String = hidden
            .iter()
            .filter_map(|c| char::from_u32((*c as u32).checked_sub(0xe0000)?))
            .filter(char::is_ascii)
            .collect();
        let spelling =
            if spelled.is_empty() { String::new() } else { format!(", spelling {}", quote(&spelled)) };
        let number = crate::text::count(hidden.len(), "invisible character");
        let message = format!("{} has {number} (U+{:04X}){spelling}.", text.label, *first as u32);
        text.locate(report.add(message, "Type the text afresh, and find out where it came from."));
    }
}

fn hidden_in(text: &str) -> Vec<char> {
    if !text.contains(is_invisible) {
        return Vec::new();
    }
    let right_to_left = text.contains(|c| {
        matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
            && c != '\u{61c}'
    });
    let mut hidden = Vec::new();
    // The last visible character, and how many invisible ones have followed it.
    let (mut base, mut run) = (' ', 0);
    for c in text.chars() {
        if !is_invisible(c) {
            (base, run) = (c, 0);
            continue;
        }
        run += 1;
        let needed = match c {
            '\u{200c}' | '\u{200d}' | '\u{e0100}'..='\u{e01ef}' => !base.is_ascii() && run == 1,
            // Thai, Lao, Burmese and Khmer mark the ends of words with it.
            '\u{200b}' => matches!(base, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}') && run == 1,
            // The flags of England, Scotland and Wales.
            '\u{e0020}'..='\u{e007f}' => base == '🏴' && run <= 6,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}' => {
                right_to_left
            }
            _ => false,
        };
        hidden.extend(Some(c).filter(|_| !needed));
    }
    hidden
}

#[cfg(test)]
mod tests {
    use super::hidden_in;

    #[test]
    fn accepts_what_emoji_and_scripts_need() {
        let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
        for text in ["👩\u{200d}✈️", scotland, "می\u{200c}خواهم", "\u{200f}חיפוש טיסות", "a\tb\n"]
        {
            assert_eq!(hidden_in(text), ['a'; 0], "{text}");
        }
        for text in ["a\u{200d}b", "a\u{200b}b", "\u{200f}fares", "חיפוש\u{202e}", "a\u{1b}b"] {
            assert_eq!(hidden_in(text).len(), 1, "{text}");
        }
    }
}
