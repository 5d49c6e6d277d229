//! What a user has chosen not to hear about: a project's configuration, and the panel's dismissals.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize};

use super::words::{nearest, quote};
use super::{Finding, Rule, Severity};
use crate::json::record::Record;
use crate::secrets::{Mark, Marks};

/// The contents of `webmcp-inspector.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Of the format. Left out, it is 1.
    #[serde(rename = "version")]
    _version: Option<u32>,
    rules: BTreeMap<RuleId, Level>,
    exceptions: Vec<Exception>,
    fields: Rc<[Mark]>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(variant_identifier, rename_all = "lowercase", expecting = "`off`, `note`, `warning` or `error`")]
enum Level {
    Off,
    Note,
    Warning,
    Error,
}

/// Leaves out the findings that fit everything that it names.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    rule: RuleId,
    /// `*` stands for any text in this and the next two.
    tool: Option<String>,
    /// A JSON Pointer or an element, as the report shows it.
    place: Option<String>,
    /// The URL of the page or frame, or the path of the file.
    source: Option<String>,
    /// For whoever reads the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RuleId(&'static str);

impl<'de> Deserialize<'de> for RuleId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        Rule::named(&id).map(|rule| Self(rule.id)).ok_or_else(|| {
            let meant = nearest(&id, Rule::all().map(|rule| rule.id));
            let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            serde::de::Error::custom(format!("there is no rule {}{advice}", quote(&id)))
        })
    }
}

impl Policy {
    pub(crate) fn has_exceptions(&self) -> bool {
        !self.exceptions.is_empty()
    }

    pub fn marks(&self) -> Marks {
        Marks { fields: self.fields.clone() }
    }

    /// The severity to report a finding with, if it is to be reported. `sources` are its URLs and paths.
    pub fn severity<'a>(
        &self,
        finding: &Finding,
        sources: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<Severity> {
        let place = &finding.place;
        let fits = |pattern: &Option<String>, text: Option<&str>| {
            pattern.as_ref().is_none_or(|pattern| text.is_some_and(|text| matches(pattern, text)))
        };
        let excepted = self.exceptions.iter().any(|exception| {
            exception.rule.0 == finding.rule.id
                && fits(&exception.tool, place.tool_name())
                && fits(&exception.place, place.pointer.as_deref().or(place.selector()))
                && sources.clone().any(|source| fits(&exception.source, Some(source)))
        });
        match self.rules.get(&RuleId(finding.rule.id)) {
            _ if excepted => None,
            None => Some(finding.severity),
            Some(Level::Off) => None,
            Some(Level::Note) => Some(Severity::Note),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
        }
    }
}

/// Only `*` is special: selectors and URLs are full of the characters that globs give a meaning to.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    rest.and_then(|rest| middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

/// The rules and findings dismissed on one origin, as they are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dismissed {
    rules: BTreeSet<String>,
    /// By [`Dismissed::fingerprint`]: a finding's text is the page's, and does not belong in storage.
    findings: BTreeSet<String>,
}

impl Record for Dismissed {}

impl Dismissed {
    pub fn hides(&self, finding: &Finding) -> bool {
        self.hides_rule(finding.rule)
            || !self.findings.is_empty() && self.findings.contains(&Self::fingerprint(finding))
    }

    pub fn hides_rule(&self, rule: &Rule) -> bool {
        self.rules.contains(rule.id)
    }

    pub fn dismiss(&mut self, finding: &Finding) {
        self.findings.insert(Self::fingerprint(finding));
    }

    pub fn dismiss_rule(&mut self, rule: &Rule) {
        self.rules.insert(rule.id.to_owned());
    }

    /// Undoes whichever dismissal hides the finding.
    pub fn restore(&mut self, finding: &Finding) {
        self.rules.remove(finding.rule.id);
        self.findings.remove(&Self::fingerprint(finding));
    }

    /// FNV-1a of the finding's key. It is stored, so it cannot be the standard library's hash, which may change.
    pub(crate) fn fingerprint(finding: &Finding) -> String {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        format!("{:016x}", finding.key().bytes().fold(0xcbf2_9ce4_8422_2325, step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_of_the_wrong_type_is_told_the_levels() {
        let error = serde_json::from_str::<Policy>(r#"{"rules": {"over-budget": false}}"#).unwrap_err();
        assert!(error.to_string().contains("expected `off`, `note`"), "{error}");
    }

    #[test]
    fn a_star_is_any_text() {
        assert!(
            matches("get_*", "get_fare") && matches("*[name=q]", "input[name=q]") && matches("a*b*c", "abc")
        );
        assert!(!matches("get_*", "forget_it") && !matches("ab*ba", "aba") && !matches("get", "get_fare"));
    }
}
