//! A guess at what a tool does, from the verb in its name. Its description can veto the guess.

use super::Tool;
use crate::text::words::{among, is_english, sentences, split, stem};

const READS: &str = "get list search find fetch read count lookup retrieve";
const CHANGES: &str = "add create update set edit modify remove insert save submit send write upload publish \
    cancel clear reset rename move toggle apply subscribe unsubscribe patch put place make reserve";
const COMMITS: &str = "pay buy delete destroy erase purge wipe withdraw";
/// As often nouns as verbs: `book_details`, `transfer_status`.
const MAY_COMMIT: &str = "book transfer purchase charge refund checkout drop";
/// Nouns too, in `place_details` or `edit_history`.
const ALSO_NOUNS: &str = "update set edit save upload clear move patch put place make reserve pay buy";
/// Verbs that say nothing about effects, but after which the next word is a noun: `check_refund`.
const NEUTRAL: &str = "check view show open start preview validate verify estimate calculate select can is has \
    prepare review track undo describe explain";
/// In a description, these say that the page changes even though nothing is stored.
const SHOWS: &str = "navigate navigating open display render highlight focus mark select redirect scroll";
/// Deleting one of these is easily undone.
const TRIFLES: &str = "filter cart basket draft selection highlight cookie localstorage sessionstorage cache";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Changes,
    /// Changes something that is hard to undo.
    Commits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Intent {
    pub effect: Effect,
    /// The words of the name that gave it away.
    pub verb: String,
}

impl Intent {
    pub fn of(tool: &Tool) -> Option<Self> {
        let name = split(&tool.name);
        let opening = split(sentences(&tool.description).next().unwrap_or_default());
        if !is_english(&opening) {
            return None;
        }
        let said: Vec<&str> = opening.iter().map(|word| stem(word)).collect();
        let lead = said.iter().find(|word| !among(word, "this a tool function to permanently immediately"));
        let lead = lead.copied().unwrap_or_default();
        let described_as_reading =
            among(lead, READS) || among(lead, NEUTRAL) || among(lead, "return provide");
        let described_as_changing =
            changes(lead) || among(lead, MAY_COMMIT) || among(lead, "complete confirm change store");

        let (position, verb) = name
            .iter()
            .enumerate()
            .find(|(_, word)| among(word, READS) || among(word, NEUTRAL) || changes(word))
            .filter(|(_, word)| !(among(word, READS) && described_as_changing && among(&name[0], MAY_COMMIT)))
            .or_else(|| name.iter().enumerate().find(|(_, word)| among(word, MAY_COMMIT)))?;
        let has = |list: &str| name.iter().find(|word| among(stem(word), list));
        let intent = |effect, verb: &str| Some(Self { effect, verb: verb.to_owned() });

        if among(verb, READS) {
            let acts = |word: &&str| changes(word) || among(word, SHOWS);
            let joined = said.windows(2).filter(|pair| among(pair[0], "and or then by")).map(|pair| pair[1]);
            // The last word of `share_list` or `archive_search` is a noun, and a listing can be an advertisement.
            let is_noun =
                position > 0 && position + 1 == name.len() && !described_as_reading && lead != "perform";
            let also_acts = is_noun
                || has("sale aloud").is_some()
                || joined.chain([lead]).any(|word| acts(&word))
                || name[position + 1..].iter().any(|word| changes(word));
            return if also_acts { None } else { intent(Effect::Reads, verb) };
        }
        if described_as_reading || among(verb, NEUTRAL) {
            return None;
        }
        // In a tool that is marked read-only, a word that may be a noun counts only if the description agrees.
        if among(verb, ALSO_NOUNS) && tool.hints().read_only_hint && !described_as_changing {
            return None;
        }
        if among(verb, MAY_COMMIT) {
            // Dropping a database is destructive, as is transferring money. A file or a ticket only moves.
            let harmless = verb == "drop" && has("database table collection user").is_none()
                || verb == "transfer" && has("issue task ticket call chat playback").is_some();
            return if described_as_changing && !harmless { intent(Effect::Commits, verb) } else { None };
        }
        if among(verb, COMMITS) {
            // "Removes an issue from a sprint" leaves both in being.
            let detaches = lead == "remove" && said.contains(&"from") && !said.contains(&"permanently");
            let is_slight = has(TRIFLES).is_some() || detaches || can_be_undone(&tool.description);
            return intent(if is_slight { Effect::Changes } else { Effect::Commits }, verb);
        }
        let object = match verb.as_str() {
            "place" | "submit" | "make" | "send" => "order payment money booking purchase",
            "cancel" => "order booking subscription reservation",
            _ => "",
        };
        match name.last().filter(|word| among(stem(word), object)) {
            Some(object) => intent(Effect::Commits, &format!("{verb} {object}")),
            None => intent(Effect::Changes, verb),
        }
    }
}

impl Tool {
    pub(crate) fn seems_to(&self, effect: Effect) -> bool {
        Intent::of(self).is_some_and(|intent| intent.effect == effect)
    }
}

fn can_be_undone(description: &str) -> bool {
    let words = split(description);
    let says = |list| words.iter().any(|word| among(word, list));
    says("undo undone undoable") && !says("cannot cant not no never without")
}

fn changes(word: &str) -> bool {
    among(word, CHANGES) || among(word, COMMITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_verbs_from_nouns_and_trusts_the_description() {
        for (name, description, effect) in [
            ("book_flight", "Books the selected fare.", Some(Effect::Commits)),
            ("book_details", "Author and year of one title.", None),
            ("book_search", "Searches the library.", Some(Effect::Reads)),
            ("get_transfer", "One transfer by id.", Some(Effect::Reads)),
            ("placeOrder", "Sends the cart to the kitchen.", Some(Effect::Commits)),
            ("set_sort_order", "Sorts the list.", Some(Effect::Changes)),
            ("delete_filter", "Takes one filter off.", Some(Effect::Changes)),
            ("delete_sprint_issue", "Removes an issue from a sprint.", Some(Effect::Changes)),
            ("delete_user", "Permanently removes a user from the site.", Some(Effect::Commits)),
            ("transfer_issues", "Transfers issues to another sprint.", None),
            ("transfer_funds", "Transfers money to another account.", Some(Effect::Commits)),
            ("search_catalog", "Navigates to a product.", None),
            ("get_or_create_user", "The user with this address.", None),
            ("delete_policy", "Returns the rules for deletion.", None),
            ("share_list", "Shares the shopping list with a contact.", None),
            ("users_list", "Retrieves every member.", Some(Effect::Reads)),
            ("list_item_for_sale", "Lists an item on the marketplace.", None),
            ("erase_stroke", "Erases one line; undo brings it back.", Some(Effect::Changes)),
            ("erase_disk", "Erases it all. This cannot be undone.", Some(Effect::Commits)),
            ("list", "Eine List, um den Gegner zu täuschen und das Spiel zu gewinnen.", None),
        ] {
            let tool = Tool { name: name.into(), description: description.into(), ..Tool::default() };
            assert_eq!(Intent::of(&tool).map(|intent| intent.effect), effect, "{name}");
        }
    }
}
