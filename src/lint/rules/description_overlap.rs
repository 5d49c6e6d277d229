use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::prelude::*;
use crate::tool::Tool;

pub static RULE: Rule = Rule {
    id: "description-overlap",
    grade: Grade::GuessedWarning,
    when: "Two tools of one document are described in nearly the same words.",
    why: "An agent cannot tell which to call.",
    bad: concat!(
        tool!("find_fares", "Searches for flights between two airports."),
        "\n",
        tool!("find_routes", "Search flights between two airports")
    ),
    good: concat!(
        tool!("find_fares", "Finds priced flights between two airports."),
        "\n",
        tool!("find_routes", "Lists the airports served from one airport.")
    ),
    checks: &[Check::Page(check)],
};

/// With fewer words than this, one word is a real difference.
const MANY_WORDS: usize = 7;
const MAX_WORDS: usize = 60;
/// One of these is enough to set two descriptions apart.
const CONTRASTS: &str = "not no without only all one first second third last next previous before after left right \
    up down past upcoming";

/// A description as hashes, so that finding one like it is a look-up and not a comparison with every other.
#[derive(Default)]
pub struct Gist {
    whole: Option<u64>,
    /// The same with one word left out, for each word that could go unnoticed.
    shortened: Vec<u64>,
}

impl Gist {
    pub fn of(tool: &Tool) -> Self {
        let (words, name) = (split(&tool.description), tool.name.to_lowercase());
        // Only the verb loses its ending: "an event" and "events" are a real difference.
        let kept = words.iter().filter(|word| !is_filler(word)).enumerate();
        let kept: Vec<_> = kept
            .map(|(index, word)| if index == 0 { plainest(stem(word)) } else { plainest_adjective(word) })
            .collect();
        if kept.len() < 2 || !is_english(&words) {
            return Self::default();
        }
        // Summing hashes of neighbouring pairs keeps the order, and lets a word be taken out in one step.
        let at = |index: usize| kept.get(index).copied();
        let pair = |one, next| BuildHasherDefault::<DefaultHasher>::default().hash_one((at(one), at(next)));
        let whole =
            (0..=kept.len()).fold(0, |sum: u64, index| sum.wrapping_add(pair(index.wrapping_sub(1), index)));
        let tells_apart = |word: &str| {
            name.contains(stem(word)) || among(word, CONTRASTS) || word.contains(|c: char| c.is_ascii_digit())
        };
        let long = (MANY_WORDS..MAX_WORDS).contains(&kept.len());
        let shortened = (1..kept.len()).filter(|index| long && !tells_apart(kept[*index])).map(|index| {
            let before = index - 1;
            let gap = whole.wrapping_sub(pair(before, index)).wrapping_sub(pair(index, index + 1));
            gap.wrapping_add(pair(before, index + 1))
        });
        Self { whole: Some(whole), shortened: shortened.collect() }
    }
}

fn plainest(word: &str) -> &str {
    match word {
        "fetch" | "retrieve" | "return" | "read" => "get",
        "find" => "search",
        "remove" => "delete",
        other => other,
    }
}

fn plainest_adjective(word: &str) -> &str {
    if among(word, "chosen specified selected provided requested") { "given" } else { word }
}

fn check(tools: &[Listed], report: &mut Report) {
    let (mut wholes, mut shortened) = (HashMap::new(), HashMap::new());
    for listed in tools {
        let Some(whole) = listed.gist.whole.map(|hash| (listed.document, hash)) else { continue };
        let shorter = || listed.gist.shortened.iter().map(|hash| (listed.document, *hash));
        // A word more changes little. Another word, as "Celsius" for "Fahrenheit", is often the whole point.
        let owners = shorter().chain([whole]).filter_map(|key| wholes.get(&key)).chain(shortened.get(&whole));
        let alike: Option<&Listed> = owners.copied().min_by_key(|it: &&Listed| &it.tool.name);
        wholes.entry(whole).or_insert(listed);
        shorter().for_each(|key| _ = shortened.entry(key).or_insert(listed));
        if let Some(alike) = alike {
            let (name, words) = (quote(&alike.tool.name), quote(&alike.tool.description));
            let message = format!("It is described in nearly the same words as {name}: {words}.");
            let finding = report.add(message, "Say what sets each apart, or make them one tool.");
            finding.place = listed.place.clone();
            finding.at("/description").related = Some(Box::new(alike.place.clone()));
        }
    }
}
