//! The Replay view: a trace's plan, its run against the live page, and a verdict on each step.

mod controls;
mod detail;
mod origins;
mod pace;
mod plan;
mod steps;

use wasm_bindgen_futures::spawn_local;
use webmcp_inspector::replay::{Replay, Status};

use self::controls::Controls;
use self::detail::StepDetail;
use self::pace::use_progress;
use self::plan::Plan;
use self::steps::Steps;
use super::transfer::ImportButton;
use super::transfer::kept::KeptTraces;
use crate::state::kept;
use crate::state::traces::{OpenTrace, traces};
use crate::state::transfer::plan_shown_calls;
use crate::views::prelude::*;

#[component]
pub fn ReplayView() -> Html {
    use_signal(&traces().changed);
    match traces().planned() {
        Some(open) => {
            let key = Rc::as_ptr(&open) as usize;
            html! { <Workbench {key} {open} /> }
        }
        None => html! { <Choose /> },
    }
}

/// Changes how it runs.
fn set(open: &Rc<OpenTrace>, change: impl FnOnce(&mut Replay)) {
    open.driver().update(change);
    traces().changed.notify();
}

/// Changes the trace, which is then kept.
fn edit(open: &Rc<OpenTrace>, change: impl FnOnce(&mut Replay)) {
    set(open, change);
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

#[autoprops]
#[component]
fn Workbench(open: &Rc<OpenTrace>) -> Html {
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
    let onchoose = with(&chosen, move |chosen, step| chosen.set(step));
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
