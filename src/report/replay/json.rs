//! The verdicts, for programs.

use serde_json::{Map, Value, json};

use super::Run;
use crate::replay::Difference;

pub fn report(runs: &[Run]) -> Value {
    json!({"passed": runs.iter().all(Run::passed), "traces": runs.iter().map(trace).collect::<Vec<_>>()})
}

fn trace(run: &Run) -> Value {
    let steps = run.replay.steps().iter().zip(&run.reports).enumerate().map(|(index, (step, report))| {
        let links = step.links.iter().filter(|link| link.on);
        let links = links.map(|link| json!({"step": link.from_step + 1, "from": link.from, "to": link.to}));
        json!({
            "step": index + 1,
            "tool": step.tool.name,
            "verdict": report.verdict,
            "passed": report.verdict.passes(),
            "duration": report.duration(),
            "links": links.collect::<Vec<_>>(),
            "notes": report.notes,
            "differences": report.differences.iter().map(difference).collect::<Vec<_>>(),
        })
    });
    json!({
        "file": run.file,
        "origins": run.replay.origins(),
        "passed": run.passed(),
        "error": run.error,
        "updated": run.updated,
        "steps": steps.collect::<Vec<_>>(),
    })
}

/// A side that has nothing is left out, since `null` is a value.
fn difference(difference: &Difference) -> Value {
    let mut members = Map::from_iter([("path".to_owned(), json!(difference.path))]);
    for (key, text) in [("recorded", &difference.recorded), ("live", &difference.live)] {
        members.extend(
            text.as_ref().map(|text| (key.to_owned(), serde_json::from_str(text).unwrap_or(json!(text)))),
        );
    }
    members.into()
}
