//! The list of steps, under a row for the plan as a whole.

use webmcp_inspector::drive::Risk;
use webmcp_inspector::replay::{Replay, Status, Step, Verdict};
use webmcp_inspector::text::short_url;

use super::pace::use_progress;
use crate::state::traces::OpenTrace;
use crate::views::prelude::*;

/// Also in replay.css.
const ROW_HEIGHT: u32 = 22;

#[autoprops]
#[component]
pub fn Steps(open: &Rc<OpenTrace>, chosen: Option<usize>, onchoose: &Callback<Option<usize>>) -> Html {
    let driver = open.driver();
    use_progress(&driver);

    // A step that runs on another page than the one before has that page's name above it.
    let tops = use_memo((), |()| {
        let replay = driver.machine();
        let lines = replay.steps().iter().map(|step| 1 + u32::from(step.changes_page));
        RowTops::from_heights(std::iter::once(1).chain(lines).map(|lines| lines * ROW_HEIGHT))
    });
    let active = chosen.map_or(0, |step| step + 1);
    let onmove = onchoose.reform(|(row, ..): (usize, bool, KeyboardEvent)| row.checked_sub(1));
    let onchoose = onchoose.clone();
    let row = move |row: usize| {
        let (replay, step) = (driver.machine(), row.checked_sub(1));
        let (id, selected, onclick) =
            (format!("step-{row}"), (row == active).to_string(), onchoose.reform(move |_| step));
        match step {
            None => html! {
                <div key={row} {id} role="option" aria-selected={selected} class="step overview" data-testid="plan-row" {onclick}>
                    <b>{"Plan"}</b><span class="muted">{"where it runs, secrets, links and checks"}</span>
                </div>
            },
            Some(step) => html! {
                <div key={row} {id} role="option" aria-selected={selected} {onclick}>{draw(&replay, step)}</div>
            },
        }
    };
    let active_id = Some(AttrValue::from(format!("step-{active}")));
    html! {
        <div class="replay-steps">
            <VirtualList label="Steps" tops={(*tops).clone()} {row} active={Some(active)} {active_id} {onmove} />
        </div>
    }
}

fn draw(replay: &Replay, index: usize) -> Html {
    let (step, report) = (&replay.steps()[index], replay.reports().get(index));
    let state = match (report, replay.status()) {
        (Some(report), _) => verdict(report.verdict),
        (None, Status::Running | Status::WaitingForSubmit) if index == replay.reports().len() => {
            html! { <span class="outcome accent" data-mark="…">{"Running"}</span> }
        }
        _ => Html::default(),
    };
    let remark = report.filter(|report| report.verdict.passes()).and_then(|report| report.remark);
    let remark = remark.map(|remark| html! { <span class="muted" data-testid="step-remark">{remark}</span> });
    let differences = report.map(|report| &report.differences[..]).unwrap_or_default();
    let paths: Vec<_> = differences.iter().take(4).map(|difference| clipped(&difference.path, 80)).collect();
    html! {
        <>
            if step.changes_page {
                <div class="step page"><span>{clipped(step.case.as_deref().unwrap_or(short_url(&replay.moved_url(&step.url))), 300)}</span></div>
            }
            <div class="step" data-testid="step" data-name={clipped(&step.tool.name, 128)} data-verdict={report.map(|report| report.verdict.label())}>
                <span class="muted">{index + 1}</span>
                <span class="name"><code class="clip">{clipped(&step.tool.name, 128)}</code>{marks(replay, step)}{remark}</span>
                if paths.is_empty() {
                    <code class="data muted">{clipped(replay.input(index).unwrap_or_default(), 200)}</code>
                } else {
                    <code class="data bad">{paths.join(" ")}</code>
                }
                <span>{state}</span>
            </div>
        </>
    }
}

pub fn verdict(verdict: Verdict) -> Html {
    let (class, mark) = match verdict {
        Verdict::Same | Verdict::Ran => ("good", "✓"),
        Verdict::Skipped => ("muted", "⊘"),
        Verdict::NotRun | Verdict::NotCompared => ("warn", "⊘"),
        Verdict::Different
        | Verdict::ToolChanged
        | Verdict::ToolGone
        | Verdict::TimedOut
        | Verdict::Crashed => ("bad", "✕"),
    };
    html! { <span class={classes!("outcome", class)} data-mark={mark}>{verdict.label()}</span> }
}

/// What running it may do, by the trace and by the page that is open now.
pub fn marks(replay: &Replay, step: &Step) -> Html {
    let live = store().live();
    let mut definitions =
        live.live_documents().filter_map(|document| document.tools.get(&step.tool.name)).peekable();
    // A step from evals.json has no definition of its own.
    let recorded = (step.origin.is_some() || definitions.peek().is_none()).then(|| replay.risk_of(step));
    let (class, label) = match definitions.map(|tool| replay.risk(tool)).chain(recorded).max() {
        Some(Risk::Consequential) => ("bad", "consequential"),
        Some(Risk::Writes) => ("warn", "not read-only"),
        _ => ("good", "read-only"),
    };
    html! {
        <>
            <span class={classes!("badge", class)}>{label}</span>
            if step.links.iter().any(|link| link.on) {
                <span class="badge accent" title="Takes a fresh value from an earlier result.">{"linked"}</span>
            }
        </>
    }
}
