//! docs/rules.md, written from the rules themselves.

use std::fmt::Write;

use crate::lint::Rule;
use crate::lint::rules::GROUPS;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from src/lint/rules. To rewrite it: UPDATE_DOCS=1 cargo test --no-default-features --lib rules_md -->

An **error** is a fact: the tool is missing or broken. A **warning** will probably mislead an agent or endanger a
user. A **note** is advice. A rule marked *guess* judges by English words: it quotes the words that it matched and is
never an error. [Findings](findings.md) says how to change a rule's level or make an exception.

A browser test runs every example below. In them, `execute` is a function that returns a short text, and
`call(name, input)` calls a tool as an agent would.
";

fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    page.push_str("\n| Rule | Level | Reports |\n|---|---|---|\n");
    for rule in Rule::all() {
        let guess = if rule.guesses() { ", guess" } else { "" };
        _ = writeln!(page, "| [{0}](#{0}) | {1}{guess} | {2} |", rule.id, rule.severity().label(), rule.when);
    }
    for &(heading, group) in GROUPS {
        _ = writeln!(page, "\n## {heading}");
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

#[test]
fn rules_md_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == reference(), "docs/rules.md is stale: run this test with UPDATE_DOCS=1");
}
