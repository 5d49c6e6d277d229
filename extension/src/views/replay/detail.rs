//! One step: its verdict, each difference with what can be done about it, and what it sends.

use webmcp_inspector::json::Payload;
use webmcp_inspector::replay::{Difference, Lost, Report};
use webmcp_inspector::trace::{Check, Rule};

use super::pace::use_progress;
use super::plan::link_switch;
use super::steps::{marks, verdict};
use super::{edit, set};
use crate::state::traces::{OpenTrace, traces};
use crate::views::prelude::*;

const VALUE_WIDTH: usize = 600;
const LOST_LISTED: usize = 10;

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
    let drafted = use_state(|| None::<Check>);
    let Some(step) = replay.steps().get(index) else { return Html::default() };
    let report = replay.reports().get(index);
    let lost: Vec<_> = replay.lost_links(index).take(LOST_LISTED).map(|lost| where_is(open, lost)).collect();
    let onaccept = with(open, move |open, _| match open.driver().update(|replay| replay.accept([index])) {
        Ok(_) => edit(open, |_| {}),
        Err(link) => store().fail(format!("Not accepted: {link}.")),
    });
    let oncheck =
        with(&(open.clone(), drafted.setter()), |(open, drafted), check: Check| match check.pattern {
            Some(_) => drafted.set(Some(check)),
            None => edit(open, |replay| replay.add_check(check)),
        });
    let question = (*drafted).clone().map(|draft| ask_for_pattern(open, draft, drafted.setter()));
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
                        <button type="button" data-testid="accept" title="Put the live result and definition into the trace" disabled={!lost.is_empty()} onclick={onaccept}>{"Accept"}</button>
                    }
                </span>
            </div>
            <div class="details" data-testid="step-detail" role="region" aria-label="The step" tabindex="0">
                {for lost}
                {question}
                if let Some(report) = report {
                    for note in &report.notes {
                        <p>{clipped(note, 1000)}</p>
                    }
                    for found in &report.differences {
                        {difference(&step.tool.name, report, found, &oncheck)}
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

/// Accept would cut a link, so the user is asked where its value has gone.
fn where_is(open: &Rc<OpenTrace>, lost: Lost) -> Html {
    let source = lost.source;
    let choices = lost.candidates.iter().enumerate().map(|(candidate, path)| {
        let onclick = with(open, move |open, _| set(open, |replay| replay.choose(source, candidate)));
        html! { <button type="button" class="link" data-testid="link-candidate" {onclick}><code>{clipped(path, 100)}</code></button> }
    });
    let question = match lost.candidates.is_empty() {
        true => {
            ", and the live result has nothing like it. To accept that, switch off its links in the plan."
        }
        false => ". Where is it now?",
    };
    html! {
        <p class="lost" data-testid="lost-link">
            <span class="warn">{"Later steps need "}<code>{clipped(lost.from, 100)}</code>{question}</span>{for choices}
        </p>
    }
}

fn ask_for_pattern(open: &Rc<OpenTrace>, draft: Check, close: UseStateSetter<Option<Check>>) -> Html {
    let initial = draft.pattern.clone().unwrap_or_default();
    let check = with(&draft, |draft, typed| {
        draft.clone().with_pattern(typed).regex().err().map(|why| format!("As typed, {why}."))
    });
    let onanswer = with(open, move |open, answer: Option<String>| {
        close.set(None);
        answer
            .into_iter()
            .for_each(|typed| edit(open, |replay| replay.add_check(draft.clone().with_pattern(typed))));
    });
    html! { <Ask title="Check by a pattern" label="A regular expression that the live value must match" action="Add" {initial} {check} {onanswer} /> }
}

fn difference(tool: &str, report: &Report, difference: &Difference, oncheck: &Callback<Check>) -> Html {
    let at = |rule| Check::new(tool, &report.path_to_check(difference), rule);
    let button = |check: Check, testid: &'static str, label: &'static str, verb: &str| {
        let title = format!("{verb} {} in every call of this tool", clipped(&check.path, 200));
        let onclick = oncheck.reform(move |_| check.clone());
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
                    if let Some(list) = report.reordered_list(difference) {
                        {button(Check::new(tool, &list, Rule::AnyOrder), "check-any-order", "Any order", "Allow any order of")}
                    } else if let Some(pattern) = difference.pattern() {
                        {button(at(Rule::Pattern).with_pattern(pattern), "check-pattern", "Pattern…", "Check only the form of")}
                    }
                    if difference.keeps_type() {
                        {button(at(Rule::Type), "check-type", "Type only", "Check only the type of")}
                    }
                    {button(at(Rule::Ignore), "ignore", "Ignore", "Ignore")}
                </span>
            </div>
            {side("recorded", "Recorded", recorded)}
            {side("live", "Live", live)}
        </div>
    }
}
