//! One step: its verdict, each difference with what can be done about it, and what it sends.

use webmcp_inspector::json::Payload;
use webmcp_inspector::replay::{Difference, Report};
use webmcp_inspector::trace::Rule;

use super::edit;
use super::pace::use_progress;
use super::plan::link_switch;
use super::steps::{marks, verdict};
use crate::state::traces::{OpenTrace, traces};
use crate::views::prelude::*;

const VALUE_WIDTH: usize = 600;

#[autoprops]
#[component]
pub fn StepDetail(open: &Rc<OpenTrace>, step: usize) -> Html {
    let (driver, index) = (open.driver(), step);
    use_progress(&driver);
    use_signal(&traces().changed);
    let replay = driver.machine();
    // Earlier steps can bring fresh values, up to the moment that this one runs.
    let input = use_memo(replay.reports().len().min(index), |_| {
        replay.input_to_show(index).map(Payload::whole).or(replay.input(index).map(Payload::whole))
    });
    let Some(step) = replay.steps().get(index) else { return Html::default() };
    let report = replay.reports().get(index);
    let onaccept = with(open, move |open, _| edit(open, |replay| _ = replay.accept([index])));
    let call = report
        .and_then(Report::call)
        .filter(|call| store().is_live() && store().live().call(*call).is_some());
    html! {
        <>
            <div class="toolbar wrap">
                <code class="clip"><b>{index + 1}{". "}{clipped(&step.tool.name, 128)}</b></code>
                {report.map_or_else(|| marks(&replay, step), |report| verdict(report.verdict))}
                <span class="end">
                    if let Some(call) = call {
                        <button type="button" class="link" data-testid="show-in-log" onclick={move |_| store().show_call(call)}>{"Show in Log"}</button>
                    }
                    if report.is_some_and(Report::can_accept) {
                        <button type="button" data-testid="accept" title="Put the live result and definition into the trace" onclick={onaccept}>{"Accept"}</button>
                    }
                </span>
            </div>
            <div class="details" data-testid="step-detail" role="region" aria-label="The step" tabindex="0">
                if let Some(report) = report {
                    for note in &report.notes {
                        <p>{clipped(note, 1000)}</p>
                    }
                    for found in &report.differences {
                        {difference(open, index, report, found)}
                    }
                }
                <h3>{"Input"}</h3>
                {(*input).clone().map_or(html! { <p class="muted">{"There is none that can be sent."}</p> }, |json| html! { <JsonTree {json} /> })}
                if let Some(frame) = &step.frame {
                    <h3>{"Frame"}</h3>
                    <p><code>{clipped(frame, 500)}</code></p>
                }
                if !step.links.is_empty() {
                    <h3>{"Links"}</h3>
                    {for step.links.iter().take(200).map(|link| link_switch(open, index, link))}
                }
            </div>
        </>
    }
}

fn difference(open: &Rc<OpenTrace>, step: usize, report: &Report, difference: &Difference) -> Html {
    let path = report.path_to_check(difference);
    let check = |rule, testid: &'static str, label: &'static str, verb: &str| {
        let title = format!("{verb} {} in every call of this tool", clipped(&path, 200));
        let (open, path) = (open.clone(), path.clone());
        let onclick = move |_| edit(&open, |replay| replay.add_check(step, &path, rule));
        html! { <button type="button" class="link" data-testid={testid} {title} {onclick}>{label}</button> }
    };
    let side = |class: &'static str, label: &'static str, text: Option<String>| {
        html! {
            <div {class}><span>{label}</span>{text.map_or(html! { <i>{"absent"}</i> }, |text| html! { <code>{text}</code> })}</div>
        }
    };
    let [recorded, live] = difference.excerpts(VALUE_WIDTH);
    html! {
        <div class="difference" data-testid="difference" data-path={clipped(&difference.path, 500)}>
            <div class="setting">
                <code>{clipped(&difference.path, 500)}</code>
                <span class="end">
                    if difference.keeps_type() {
                        {check(Rule::Type, "check-type", "Type only", "Check only the type of")}
                    }
                    {check(Rule::Ignore, "ignore", "Ignore", "Ignore")}
                </span>
            </div>
            {side("recorded", "Recorded", recorded)}
            {side("live", "Live", live)}
        </div>
    }
}
