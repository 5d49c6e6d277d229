//! How a live tool's definition differs from the recorded one.

use serde_json::Value;

use super::Replay;
use super::diff::{Change, Diff};
use super::judge::{Difference, Report, Verdict, name_paths};
use crate::json::Payload;
use crate::schema::{self, Impact};
use crate::tool::{Contract, Tool};
use crate::trace::mirrors::Caveat;

impl Replay {
    /// The changes of at least this impact that no check excuses.
    pub(super) fn tool_changes(&self, step: usize, live: &Tool, least: Impact) -> Vec<Change> {
        let (call, recorded) = (&self.trace.calls[step], &self.steps[step].tool);
        // A call to a tool that was not listed has no definition to hold the page to.
        let is_unknown = call.expect.is_some()
            || call.caveats.contains(&Caveat::UnknownTool)
            || recorded.description.is_empty() && recorded.input_schema.is_none();
        let mut changes = if is_unknown { Vec::new() } else { Contract::diff(recorded, live) };
        changes.retain(|change| change.impact >= least);
        // A stored check names a place as it is written. Where checks cover all of those, nothing has changed.
        for (path, schemas) in [
            ("/inputSchema", [&**recorded, live].map(|tool| tool.input_schema.as_ref())),
            ("/outputSchema", [&**recorded, live].map(Tool::declared_output_schema)),
        ] {
            if changes.iter().any(|change| change.path.starts_with(path)) {
                let [recorded, live] = schemas.map(|schema| schema.map(Payload::value_or_text));
                let mut diff = Diff::new(self, step, None);
                diff.compare(&format!("/tool{path}"), recorded.as_ref(), live.as_ref());
                changes.retain(|change| !diff.found.changes.is_empty() || !change.path.starts_with(path));
            }
        }
        changes.dedup_by(|next, one| next.path == one.path);
        let mut diff = Diff::new(self, step, None);
        for schema::Change { path, values: [recorded, live], .. } in &changes {
            diff.compare_changed(&format!("/tool{path}"), recorded.as_ref(), live.as_ref());
        }
        diff.found.changes
    }

    /// A change that breaks callers fails the step, and any other is noted.
    pub(super) fn judge_definition(&mut self, step: usize, live: &Tool, report: &mut Report) {
        let all = self.tool_changes(step, live, Impact::Wording);
        report.is_redefined = !all.is_empty();
        if all.is_empty() {
            return;
        }
        if self.tool_changes(step, live, Impact::Breaking).is_empty() {
            let paths: Vec<_> = all.into_iter().map(|change| change.path).collect();
            report.remark.get_or_insert("redefined");
            return report.notes.extend(name_paths("Its definition changed, which breaks no caller", &paths));
        }
        let fields = self.steps[step].fields.clone();
        let mut public = |schema: &Payload| Payload {
            text: self.redactor.schema(&schema.text, &fields).into(),
            ..*schema
        };
        let input_schema = live.input_schema.as_ref().map(&mut public);
        let output_schema = live.declared_output_schema().map(&mut public);
        let changes =
            self.tool_changes(step, &Tool { input_schema, output_schema, ..live.clone() }, Impact::Breaking);
        report.notes.extend(name_parts(&changes));
        let shown = |value: Option<Value>| value.map(|value| value.to_string());
        let changes = changes.into_iter().map(|Change { path, recorded, live }| Difference {
            path,
            recorded: shown(recorded),
            live: shown(live),
        });
        report.differences.splice(..0, changes);
        report.verdict = Verdict::ToolChanged;
    }
}

fn name_parts(changes: &[Change]) -> impl Iterator<Item = String> {
    let parts = [
        ("/tool/inputSchema", "Its input schema changed."),
        ("/tool/outputSchema", "Its output schema changed."),
        ("/tool/annotations", "Its annotations changed."),
        ("/tool/kind", "It changed between a script tool and a form."),
    ];
    let changed =
        parts.into_iter().filter(|(path, _)| changes.iter().any(|change| change.path.starts_with(path)));
    changed.map(|(_, note)| note.to_owned())
}
