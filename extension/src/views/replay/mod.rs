//! The Replay view: a trace's plan, its run against the live page, and a verdict on each step.

mod controls;
mod detail;
mod pace;
mod plan;
mod steps;

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::replay::{Replay, Start, Status};
use webmcp_inspector::text::count;
use yew::prelude::*;

use self::pace::use_progress;
use self::{controls::Controls, detail::StepDetail, plan::Plan, steps::Steps};
use super::transfer::desk::{Open, desk};
use super::transfer::kept::{self, KeptTraces};
use super::transfer::{ImportButton, shown_trace};
use crate::signal::use_signal;
use crate::store::store;
use crate::widgets::Split;

#[derive(PartialEq, Properties)]
struct Props {
    open: Rc<Open>,
}

#[component]
pub fn ReplayView() -> Html {
    use_signal(&store().chosen);
    use_signal(&desk().changed);
    use_effect(|| {
        if store().choices().to_replay.is_some() {
            store().choose(|choices| choices.calls = choices.to_replay.take().unwrap_or_default());
            spawn_local(plan_shown_calls(true));
        }
    });
    match desk().planned() {
        Some(open) => {
            let key = Rc::as_ptr(&open) as usize;
            html! { <Workbench {key} {open} /> }
        }
        None => html! { <Choose /> },
    }
}

/// Plans the calls that the Log shows. Their secrets are at hand, so it need not ask for them.
async fn plan_shown_calls(only_selected: bool) {
    if let Some(open) = desk().imported().filter(|_| !only_selected) {
        return desk().plan(Some(open));
    }
    let (trace, redactor) = shown_trace(only_selected).await;
    let open = Open::new(trace.file_stem(), trace, false);
    let here = store().live().top().map(|top| top.url.clone());
    open.driver().update(|replay| {
        let names: std::collections::BTreeSet<_> =
            replay.secret_names().into_iter().map(str::to_owned).collect();
        redactor
            .secrets()
            .filter(|(name, _)| names.contains(*name))
            .for_each(|(name, value)| replay.set_secret(name, value));
        // A few calls from the middle of a visit depend on the state that a reload would lose.
        if only_selected && replay.start_url().ok() == here {
            replay.options.start = Start::Present;
        }
    });
    desk().plan(Some(open));
}

/// Changes the trace, which is then kept.
fn edit(open: &Rc<Open>, change: impl FnOnce(&mut Replay)) {
    open.driver().update(change);
    desk().changed.notify();
    kept::keep_changes(open.clone());
}

#[component]
fn Choose() -> Html {
    use_signal(&store().log);
    let calls = store().recording().tally().total();
    html! {
        <div class="empty" data-testid="replay-empty">
            <h2>{"Does it still work?"}</h2>
            <p>{"A replay makes recorded calls again and compares each result. You see its plan before anything runs."}</p>
            <span class="starters">
                <button type="button" class="primary" data-testid="plan-log" disabled={calls == 0} onclick={|_| spawn_local(plan_shown_calls(false))}>
                    {if calls > 0 { format!("Plan the log ({})", count(calls, "call")) } else { "Plan the log".to_owned() }}
                </button>
                <ImportButton label="Open a file" testid="open-trace" />
            </span>
            <KeptTraces />
        </div>
    }
}

#[component]
fn Workbench(Props { open }: &Props) -> Html {
    let driver = open.driver();
    use_progress(&driver);
    // `None` is the plan.
    let chosen = use_state_eq(|| None::<usize>);
    let status = driver.machine().status().clone();
    {
        let (driver, chosen) = (driver.clone(), chosen.clone());
        use_effect_with(status.clone(), move |status| {
            let replay = driver.machine();
            match status {
                Status::Planned => chosen.set(None),
                // The user should see what is about to be sent, or what went wrong.
                Status::NeedsConsent => chosen.set(Some(replay.reports().len())),
                Status::Finished => chosen
                    .set(replay.reports().iter().position(|report| !report.verdict.passes()).or(*chosen)),
                _ => {}
            }
        });
    }
    let onchoose = {
        let chosen = chosen.setter();
        Callback::from(move |step| chosen.set(step))
    };
    let first = html! { <Steps open={open.clone()} chosen={*chosen} {onchoose} /> };
    let second = Some(match *chosen {
        Some(step) => html! { <StepDetail key={step} open={open.clone()} {step} /> },
        None => html! { <Plan open={open.clone()} begun={status != Status::Planned} /> },
    });
    html! {
        <>
            <Controls open={open.clone()} />
            <Split name="replay" shares={[56, 40]} {first} {second} />
        </>
    }
}
