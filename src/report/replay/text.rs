//! The plan and the verdicts, for people.

use super::Run;
use crate::drive::Risk;
use crate::replay::{Difference, Replay};
use crate::report::terminal::{BOLD, CYAN, DIM, GREEN, RED, YELLOW, paint, safe_lines};
use crate::text::{count, duration, shorten};

/// In a longer trace, only the steps that fail get a line.
const LISTED: usize = 200;
const LINKS_LISTED: usize = 20;
const VALUE_WIDTH: usize = 300;

pub fn plan(file: &str, replay: &Replay) -> String {
    let steps = replay.steps();
    let consequential = replay.steps_at(Risk::Consequential);
    let mut about = count(steps.len(), "step");
    if replay.recorded_origin().is_some() {
        let (writing, origins) = (replay.steps_at(Risk::Writes), replay.origins().join(", "));
        about += &format!(" on {origins} ({writing} not read-only, {consequential} consequential)");
    }
    let mut lines = vec![format!("{} {}", paint(BOLD, file), paint(DIM, &about))];
    lines.extend(replay.links().filter(|(_, link)| link.on).take(LINKS_LISTED).map(|(index, link)| {
        let (step, earlier) = (index + 1, link.from_step + 1);
        paint(DIM, &format!("  step {step} takes {} from {} of step {earlier}", link.to, link.from))
    }));
    lines.join("\n")
}

pub fn step(replay: &Replay, index: usize) -> Option<String> {
    let (step, report) = (&replay.steps()[index], &replay.reports()[index]);
    let passes = report.verdict.passes();
    if passes && replay.steps().len() > LISTED {
        return None;
    }
    let (style, mark) = if passes { (GREEN, "✓") } else { (RED, "✕") };
    let took = report.duration().map(|time| format!(" {}", duration(time))).unwrap_or_default();
    let mut lines: Vec<_> = step.case.iter().map(|title| format!("  {}", paint(BOLD, title))).collect();
    let (verdict, name) = (paint(style, report.verdict.label()), paint(CYAN, &step.tool.name));
    let remark =
        report.remark.filter(|_| passes).map(|it| paint(YELLOW, &format!(" ({it})"))).unwrap_or_default();
    lines.push(format!(
        "  {} {} {name} {verdict}{remark}{}",
        paint(style, mark),
        index + 1,
        paint(DIM, &took)
    ));
    lines.extend(report.notes.iter().map(|note| format!("      {}", paint(DIM, note))));
    for difference in &report.differences {
        let styled = [YELLOW, RED, GREEN].into_iter().zip(describe(difference));
        lines.extend(styled.map(|(style, line)| format!("      {}", paint(style, &line))));
    }
    Some(lines.join("\n"))
}

/// A report's notes and differences, without colour.
#[cfg(feature = "cli")]
pub(super) fn details(report: &crate::replay::Report) -> Vec<String> {
    report.notes.iter().cloned().chain(report.differences.iter().flat_map(describe)).collect()
}

fn describe(difference: &Difference) -> [String; 3] {
    let [recorded, live] = difference.excerpts(VALUE_WIDTH).map(|side| side.unwrap_or("(absent)".to_owned()));
    [
        shorten(&difference.path, VALUE_WIDTH).into_owned(),
        format!("  - recorded {recorded}"),
        format!("  + live     {live}"),
    ]
}

pub fn summary(run: &Run, updates: bool) -> String {
    let failed = run.reports.iter().filter(|report| !report.verdict.passes()).count();
    let mut parts = vec![paint(GREEN, &format!("{} passed", run.reports.len() - failed))];
    parts.extend((failed > 0).then(|| paint(RED, &format!("{failed} failed"))));
    let left = run.replay.steps().len() - run.reports.len();
    parts.extend((left > 0).then(|| paint(YELLOW, &format!("{left} not reached"))));
    let advice = if run.updated > 0 {
        let updated = format!("Updated {} in the trace.", count(run.updated, "step"));
        format!("\n{}", run.replay.trace().with_removals(&updated))
    } else if !updates
        && run.replay.recorded_origin().is_some()
        && run.reports.iter().any(|it| it.can_accept() && !it.verdict.passes())
    {
        "\n--update accepts the live results. To ignore a path, use the panel or the trace's \"checks\"."
            .to_owned()
    } else {
        String::new()
    };
    format!("{}{}\n", parts.join(", "), safe_lines(&advice))
}
