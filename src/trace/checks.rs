//! The checks of a trace, which let a path differ in a replay.

use regex::{Regex, RegexBuilder};

use super::{Check, Rule};
use crate::json;
use crate::schema::pattern;
use crate::secrets::placeholder;

impl Check {
    pub fn new(tool: &str, path: &str, rule: Rule) -> Self {
        Self { notes: Default::default(), tool: tool.to_owned(), path: path.to_owned(), rule, pattern: None }
    }

    pub fn with_pattern(self, pattern: String) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        let mut segments = path.split('/');
        let fits = |wanted| segments.next().is_some_and(|segment| wanted == "*" || wanted == segment);
        self.path.split('/').all(fits) && segments.next().is_none()
    }

    /// The pattern, if its rule has one. The error says why it cannot be used.
    pub fn regex(&self) -> Result<Option<Regex>, String> {
        let written = match (self.rule, &self.pattern) {
            (Rule::Pattern, Some(written)) => written,
            (Rule::Pattern, None) => {
                return Err("it needs a \"pattern\", such as \"^ORD-[0-9]+$\"".to_owned());
            }
            _ => return Ok(None),
        };
        let secrets = placeholder::find(written).map(|found| (found.range, ".+".to_owned()));
        let written = json::splice(written, secrets.collect());
        let compiled = RegexBuilder::new(&pattern::portable(&written)).size_limit(1 << 22).build();
        compiled.map(Some).map_err(|error| {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default();
            format!("its pattern is no regular expression that can be used: {cause}")
        })
    }
}
