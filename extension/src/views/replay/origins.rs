//! Where a replay runs and starts, and where its secrets may go.

use webmcp_inspector::replay::{Crossing, Replay, Start, origin_of};

use super::plan::{LISTED, choice};
use super::set;
use crate::state::traces::OpenTrace;
use crate::views::prelude::*;

fn code(text: &str) -> Html {
    html! { <code>{clipped(text, 300)}</code> }
}

pub fn place(open: &Rc<OpenTrace>, replay: &Replay) -> Html {
    let here = store().live().top().map(|top| top.url.clone()).unwrap_or_default();
    let Some(recorded) = replay.recorded_origin() else {
        return html! { <><h3>{"Where"}</h3><p>{"Each case loads this page afresh: "}{code(&here)}</p>{further(open, replay)}</> };
    };
    let (options, is_file) = (&replay.options, recorded.starts_with("file:"));
    let chosen = options.origins.get(recorded);
    let is_web = |origin: &String| origin.starts_with("http") && origin != recorded;
    let other = chosen.cloned().or(origin_of(&here).filter(is_web)).filter(|_| !is_file);
    let is_here = origin_of(&here).as_deref() == Some(chosen.map_or(recorded, String::as_str));
    let first = replay.steps().first().map(|step| replay.moved_url(&step.url)).unwrap_or_default();
    let key = recorded.to_owned();
    html! {
        <>
            <h3>{"Origin"}</h3>
            if let Some(other) = other {
                {choice(open, (Some("origin"), "origin-recorded"), chosen.is_none(), html! { <>{code(recorded)}{", as recorded"}</> },
                    |replay| (replay.options.origins, replay.options.start) = Default::default())}
                {choice(open, (Some("origin"), "origin-here"), chosen.is_some(), html! { <>{code(&other)}{", the open page's"}</> },
                    move |replay| _ = replay.options.origins.insert(key.clone(), other.clone()))}
            } else if !is_file {
                <p>{code(recorded)}</p>
            }
            {further(open, replay)}
            <h3>{"Start"}</h3>
            {choice(open, (Some("start"), "start-recorded"), options.start == Start::Recorded, html! { <>{"Load "}{code(&first)}</> },
                |replay| replay.options.start = Start::Recorded)}
            if is_here || options.start == Start::Present {
                {choice(open, (Some("start"), "start-present"), options.start == Start::Present, html! { {"Use the open page as it is"} },
                    |replay| replay.options.start = Start::Present)}
            }
        </>
    }
}

/// The origins that the radio buttons do not settle.
fn further(open: &Rc<OpenTrace>, replay: &Replay) -> Html {
    let mut to_name = replay.origins_to_name();
    to_name.retain(|origin| replay.recorded_origin() != Some(origin) || origin.starts_with("file:"));
    let later: Vec<_> = replay.origins().into_iter().skip(1).take(LISTED).collect();
    let share = |crossing: Crossing| {
        let is_allowed = replay.is_allowed(&crossing);
        let label = html! { <>{"Let "}{code(&crossing.to)}{" have secrets of "}{code(&crossing.from)}{", such as "}{code(&crossing.secret)}</> };
        choice(open, (None, "share-secrets"), is_allowed, label, move |replay| {
            let trusted = &mut replay.options.trusted;
            _ = if is_allowed { trusted.remove(&crossing.to) } else { trusted.insert(crossing.to.clone()) };
        })
    };
    html! {
        <>
            if to_name.is_empty() && !later.is_empty() {
                <p class="warn">{"Later steps run on "}{code(&later.join(", "))}</p>
            }
            <div>{for to_name.into_iter().take(LISTED).map(|origin| html! {
                <Destination key={origin} open={open.clone()} recorded={origin.to_owned()} />
            })}</div>
            {for replay.crossings().into_iter().take(LISTED).map(share)}
        </>
    }
}

#[autoprops]
#[component]
fn Destination(open: &Rc<OpenTrace>, recorded: &String) -> Html {
    let typed =
        use_state(|| open.driver().machine().options.origins.get(recorded).cloned().unwrap_or_default());
    let read = |text: &str| {
        origin_of(text.trim()).filter(|origin| origin.starts_with("http") || origin.starts_with("file:"))
    };
    let name = with(
        &(open.clone(), recorded.clone(), typed.setter()),
        move |(open, recorded, typed), text: String| {
            set(open, |replay| match read(&text) {
                Some(origin) => _ = replay.options.origins.insert(recorded.clone(), origin),
                None => _ = replay.options.origins.remove(recorded),
            });
            typed.set(text);
        },
    );
    let oninput = name.reform(|event: InputEvent| control(&event).value());
    let onclick = with(&(name, recorded.clone()), |(name, recorded), _| name.emit(recorded.clone()));
    let invalid = (!typed.is_empty() && read(&typed).is_none()).then_some("true");
    html! {
        <div class="destination" data-testid="destination" data-name={recorded.clone()}>
            <label>
                <span>{code(recorded)}{" runs on"}</span>
                <input data-testid="origin-to" placeholder="http://localhost:4000" spellcheck="false" aria-invalid={invalid} value={(*typed).clone()} {oninput} />
            </label>
            <button type="button" class="link" data-testid="origin-keep" {onclick}>{"As recorded"}</button>
        </div>
    }
}
