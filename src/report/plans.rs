//! The calls that probing would make.

use serde_json::json;

use super::terminal::safe;
use super::{Format, Output, Report, pretty};
use crate::drive::Permit;
use crate::probe::Plan;
use crate::recording::Recording;
use crate::secrets::{Fields, without_secrets};
use crate::text::{count, shorten};

pub struct Plans(Vec<(Plan, Fields)>);

impl Plans {
    pub fn of(permits: &[Permit], recording: &Recording) -> Self {
        let actions = permits.iter().map(Permit::action);
        Self(actions.map(|it| (Plan::new(it), recording.fields(&it.tool, it.document))).collect())
    }
}

impl Report for Plans {
    fn render(&self, format: Format) -> Output {
        let (mut lines, mut calls) = (vec![format!("Plan for {}:", count(self.0.len(), "tool"))], Vec::new());
        for (Plan { tool, probes, .. }, fields) in &self.0 {
            lines.push(format!("  {}", safe(&tool.name)));
            for probe in probes {
                let input = without_secrets(&probe.input, fields);
                lines.push(format!("    {}: {}", probe.aim, safe(&shorten(&input.to_string(), 120))));
                calls.push(json!({ "tool": tool.name, "probe": probe.aim.to_string(), "input": input }));
            }
        }
        let body = if format == Format::Json { pretty(&json!({ "plan": calls })) } else { lines.join("\n") };
        Output { body, ..Output::default() }
    }
}
