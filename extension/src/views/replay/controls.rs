//! Replay, Step and Stop, how far it has come, and what it is waiting for.

use webmcp_inspector::replay::{Replay, Status};
use webmcp_inspector::report::export::Format;

use super::pace::use_progress;
use crate::state::kept;
use crate::state::traces::{OpenTrace, traces};
use crate::state::transfer::download;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub(super) fn Controls(open: &Rc<OpenTrace>) -> Html {
    let driver = open.driver();
    use_progress(&driver);
    use_signal(&traces().changed);
    let replay = driver.machine();
    let status = replay.status();
    let is_busy = matches!(status, Status::Running | Status::WaitingForSubmit | Status::NeedsConsent);
    let lacking = (*status == Status::Planned).then(|| lacking(&replay)).flatten();
    let next = replay.steps().get(replay.reports().len());
    let next = next.map(|step| clipped(&step.tool.name, 128)).unwrap_or_default();

    let start = |go: fn(&mut Replay)| {
        let driver = driver.clone();
        move |()| {
            // The Log should show the calls that are about to be made.
            store().show_live();
            driver.update(go);
            traces().changed.notify();
        }
    };
    // Replay and Stop take each other's place.
    let onrun = with(&start(Replay::run), |run, event| _ = is_first_click(&event).then(|| run(())));
    let onstep = Callback::from(start(Replay::run_one)).reform(drop);
    let onstop = with(open, move |open, event| _ = is_first_click(&event).then(|| open.stop()));
    let onrewind = with(&driver, move |driver, _| driver.update(Replay::rewind));
    let ondownload = with(open, move |open, _| {
        let open = open.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let trace = open.without_secrets(&mut secrets().redactor().await).await;
            download(&kept::stem(&open), Format::Trace, &trace, "").await;
        });
    });
    let onanswer = with(&driver, move |driver, allowed| {
        driver.update(if allowed { Replay::allow } else { Replay::skip })
    });
    let label = match status {
        Status::Planned => "Replay",
        Status::Finished => "Replay again",
        _ => "Continue",
    };
    let blocked = lacking.is_some() || replay.steps().is_empty();
    html! {
        <>
            <div class="toolbar plain wrap replay-bar">
                if is_busy {
                    <button type="button" data-testid="replay-stop" onclick={onstop}>{"Stop"}</button>
                } else {
                    <button type="button" class="primary" data-testid="replay-run" disabled={blocked} onclick={onrun}>{label}</button>
                }
                <button type="button" data-testid="replay-step" title="Run the next step, then pause" disabled={blocked || is_busy}
                    onclick={onstep}>{"Step"}</button>
                <button type="button" class="link" data-testid="replay-reset" title="Go back to the plan"
                    disabled={is_busy || *status == Status::Planned} onclick={onrewind}>{"Reset"}</button>
                <span class="clip standing" role="status" data-testid="replay-status">{progress(&replay, lacking)}</span>
                <span class="end">
                    <code class="clip muted" data-testid="replay-name">{open.name.borrow().clone()}</code>
                    <button type="button" class="link" data-testid="replay-download" onclick={ondownload}>{"Download"}</button>
                    <button type="button" class="icon" data-testid="replay-close" aria-label="Close this trace" onclick={|_| traces().plan(None)}>{"×"}</button>
                </span>
            </div>
            {match status {
                Status::NeedsConsent => html! { <Confirm key={replay.reports().len()} name={next} {onanswer} /> },
                Status::WaitingForSubmit => html! {
                    <div class="banner" role="status" data-testid="replay-waiting">
                        <span><code>{next}</code>{" is filled in. Submit it in the page, and the replay goes on."}</span>
                    </div>
                },
                Status::Stuck(why) => html! { <div class="banner failed" role="alert" data-testid="replay-stuck"><span>{clipped(why, 1000)}</span></div> },
                _ => Html::default(),
            }}
        </>
    }
}

/// What the user has yet to settle in the plan.
fn lacking(replay: &Replay) -> Option<String> {
    let secret = replay.missing_secrets().first().map(|name| format!("Enter {name} in the plan to start."));
    let origin = || {
        replay.unnamed_origins().first().map(|it| format!("Say in the plan where {} runs.", clipped(it, 100)))
    };
    let crossing = || replay.crossings().into_iter().find(|crossing| !replay.is_allowed(crossing));
    secret
        .or_else(origin)
        .or_else(|| crossing().map(|it| format!("{} would go to another origin. See the plan.", it.secret)))
}

fn progress(replay: &Replay, lacking: Option<String>) -> Html {
    let (total, over, failed) = (replay.steps().len(), replay.reports().len(), replay.failures());
    let stage = match (replay.status(), lacking) {
        (Status::Planned, None) => {
            return html! { <span class="muted">{count(total, "step")}{" planned. Nothing has run."}</span> };
        }
        (Status::Planned, Some(lacking)) => return html! { <span class="warn">{lacking}</span> },
        (Status::Finished, _) => "Finished: ".to_owned(),
        (Status::Paused | Status::Stuck(_), _) => format!("Paused after {over} of {total}: "),
        _ => format!("Step {} of {total}: ", over + 1),
    };
    html! {
        <>
            {stage}<span class="good">{over - failed}{" passed"}</span>
            if failed > 0 {
                {", "}<b class="bad">{failed}{" failed"}</b>
            }
        </>
    }
}
