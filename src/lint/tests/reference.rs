//! docs/rules.md, written from the rules themselves.

use std::fmt::Write;

use super::RULES;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from src/lint/rules. To rewrite it: UPDATE_DOCS=1 cargo test --no-default-features --lib rules_md -->

An **error** is a fact: the tool is missing or broken. A **warning** will probably mislead an agent or endanger a
user. A **note** is advice. A rule marked *guess* judges by English words: it quotes the words that it matched and is
never an error. [Findings](findings.md) says how to change a rule's level or make an exception.

A browser test runs every example below. In them, `execute` is a function that returns a short text, and
`call(name, input)` calls a tool as an agent would.
";

pub fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    page.push_str("\n| Rule | Level | Reports |\n|---|---|---|\n");
    for rule in RULES {
        let guess = if rule.guesses { ", guess" } else { "" };
        _ = writeln!(page, "| [{0}](#{0}) | {1}{guess} | {2} |", rule.id, rule.severity.label(), rule.when);
    }
    for group in RULES.chunk_by(|one, next| one.group == next.group) {
        _ = writeln!(page, "\n## {}", group[0].group.label());
        for rule in group {
            _ = writeln!(page, "\n### {}\n\n{} {}", rule.id, rule.when, rule.why);
            for (heading, code) in [("Reported", rule.bad), ("Better", rule.good)] {
                let language = if code.starts_with('<') { "html" } else { "js" };
                _ = writeln!(page, "\n{heading}:\n\n```{language}\n{code}\n```");
            }
        }
    }
    page
}
