//! The Log view: calls and events in time order, and the details of the chosen one.

mod detail;
mod row;

use std::collections::HashSet;

use web_sys::HtmlInputElement;
use webmcp_inspector::recording::{Caller, EntryId, Kind, LogFilter, LogRows, Outcome, Row, Selection};

use self::detail::EntryDetail;
use self::row::{ROW_HEIGHT, Timeline};
use crate::state::transfer::plan_selected_calls;
use crate::views::prelude::*;

const KINDS: [(Kind, &str); 4] =
    [(Kind::All, "All"), (Kind::Calls, "Calls"), (Kind::Events, "Events"), (Kind::Problems, "Problems")];

#[component]
pub fn LogView() -> Html {
    use_signal(&store().chosen);
    let second = store().choices().log.entry.map(|entry| html! { <EntryDetail key={entry.0} {entry} /> });
    let shown = use_shown();
    let is_open = second.is_some();
    // The button that led here, or that closed the details, has gone with the keyboard's place.
    use_effect_with((shown, is_open), |(shown, _)| {
        if *shown && focus::is_adrift() {
            focus::first(".list");
        }
    });
    let onkeydown = move |event: KeyboardEvent| {
        // In the filter it clears the text.
        if is_open && event.target_dyn_into::<HtmlInputElement>().is_none() && takes_escape(&event) {
            close_details();
        }
    };
    html! {
        <div class="log-view" {onkeydown}>
            <Split name="log" shares={[66, 45]} first={html! { <Entries /> }} {second} />
        </div>
    }
}

fn select(rows: &[Row], entry: EntryId, extend: bool, toggle: bool) {
    store().choose(|choices| choices.log.choose(&store().recording(), rows, entry, extend, toggle));
}

fn close_details() {
    store().choose(|choices| choices.log = Selection::default());
}

#[component]
fn Entries() -> Html {
    use_signal(&store().log);
    use_signal(&store().chosen);
    let filter = use_state(LogFilter::default);
    let open_bursts = use_state(HashSet::<EntryId>::new);
    // A burst's heading and its first member are one entry, so the entry alone does not say which is chosen.
    let heading_chosen = use_state_eq(|| false);
    let matcher = use_mut_ref(LogRows::default);
    let recording = store().recording();
    let revision = recording.revisions().log;
    let rows = use_memo((revision, (*filter).clone(), (*open_bursts).clone()), |(_, filter, open)| {
        matcher.borrow_mut().compute(&store().recording(), filter, open)
    });

    let chosen = store().choices().log.entry;
    let active = chosen.and_then(|chosen| {
        let is_chosen =
            |row: &Row| recording.entries().get(row.entry()).is_some_and(|entry| entry.id == chosen);
        let last = rows.iter().rposition(is_chosen)?;
        Some(if *heading_chosen && last > 0 && is_chosen(&rows[last - 1]) { last - 1 } else { last })
    });
    let active_id = active.map(|index| AttrValue::from(row::id(&recording, rows[index])));
    let toggle = changing(&open_bursts, |open, entry| _ = open.remove(&entry) || open.insert(entry));
    // Positions hold only for the revision that they came from; the next frame brings new rows.
    let ids = {
        let rows = rows.clone();
        move |index: usize| {
            Some((*rows.get(index)?, store().recording().entries().get(rows[index].entry())?.id))
        }
    };
    let onmove = {
        let (rows, ids, heading_chosen) = (rows.clone(), ids.clone(), heading_chosen.clone());
        Callback::from(move |(index, _, event): (usize, bool, KeyboardEvent)| {
            if let Some((row, entry)) = ids(index) {
                heading_chosen.set(matches!(row, Row::Burst { .. }));
                select(&rows, entry, event.shift_key(), false);
            }
        })
    };
    let onkeydown = {
        let (ids, toggle) = (ids.clone(), toggle.clone());
        move |event: KeyboardEvent| {
            if let Some((Row::Burst { open, .. }, entry)) = active.and_then(&ids)
                && ["Enter", if open { "ArrowLeft" } else { "ArrowRight" }].contains(&event.key().as_str())
            {
                toggle.emit(entry);
            }
        }
    };
    let timeline = Timeline::of(&recording);
    let has_frames = recording.documents().iter().any(|it| !it.is_top() && !it.tools.is_empty());
    let tops = RowTops::Even { count: rows.len(), height: ROW_HEIGHT };
    let empty = rows.is_empty().then(|| {
        if recording.entries().is_empty() {
            "Calls and events appear here, whoever makes them."
        } else {
            "Nothing matches the filter."
        }
    });
    let row = move |index: usize| {
        let Some((row, entry)) = ids(index) else { return Html::default() };
        let (rows, toggle, heading_chosen) = (rows.clone(), toggle.clone(), heading_chosen.clone());
        let onclick = Callback::from(move |event: MouseEvent| {
            let is_burst = matches!(row, Row::Burst { .. });
            heading_chosen.set(is_burst);
            if is_burst {
                toggle.emit(entry);
            }
            select(&rows, entry, event.shift_key(), event.ctrl_key() || event.meta_key());
        });
        row::draw(&store().recording(), row, active == Some(index), timeline, onclick)
    };
    html! {
        <>
            {toolbar(&filter)}
            <div class={classes!("entries", has_frames.then_some("framed"))} {onkeydown}>
                <div class="entry heading" aria-hidden="true">
                    <span>{"Time"}</span><span>{"Tool"}</span><span class="caller">{"Caller"}</span><span>{"Status"}</span>
                    <span class="duration">{"Duration"}</span><span class="data">{"Input → output"}</span><span class="timeline">{"Timeline"}</span>
                </div>
                {empty.map(|text| html! { <p class="note">{text}</p> })}
                <VirtualList label="Log" {tops} {row} {active} {active_id} {onmove} follow=true />
            </div>
        </>
    }
}

fn toolbar(filter: &UseStateHandle<LogFilter>) -> Html {
    let ontext = changing(filter, |filter, text| filter.text = text);
    let kinds = KINDS.map(|(kind, label)| {
        let onclick = changing(filter, move |filter, _| filter.kind = kind);
        html! { <button type="button" class="chip" data-testid={format!("kind-{}", label.to_lowercase())} aria-pressed={(filter.kind == kind).to_string()} {onclick}>{label}</button> }
    });
    let onoutcome = changing(filter, |filter, event: Event| {
        filter.outcome = Outcome::ALL.into_iter().find(|it| it.label() == control(&event).value());
    });
    let oncaller = changing(filter, |filter, event: Event| {
        filter.caller = Caller::ALL.into_iter().find(|it| it.label() == control(&event).value());
    });
    let selected = store().choices().log.calls.len();
    html! {
        <div class="toolbar plain wrap">
            <button type="button" class="link" data-testid="clear" disabled={!store().is_live()} onclick={|_| store().clear_log()}>{"Clear"}</button>
            <Filter label="Filter the log" testid="log-filter" onchange={ontext} />
            <span class="chips" role="group" aria-label="Kind">{for kinds}</span>
            <select aria-label="Outcome" data-testid="outcome-filter" onchange={onoutcome}>
                <option value="" selected={filter.outcome.is_none()}>{"Any outcome"}</option>
                for outcome in Outcome::ALL {
                    <option value={outcome.label()} selected={filter.outcome == Some(outcome)}>{outcome.label()}</option>
                }
            </select>
            <select aria-label="Caller" data-testid="caller-filter" onchange={oncaller}>
                <option value="" selected={filter.caller.is_none()}>{"Any caller"}</option>
                for caller in Caller::ALL {
                    <option value={caller.label()} selected={filter.caller == Some(caller)}>{caller.label()}</option>
                }
            </select>
            if selected > 1 || (selected == 1 && !store().is_live()) {
                <button type="button" class="link" data-testid="replay-selection" onclick={|_| plan_selected_calls()}>{format!("Replay {selected} selected")}</button>
            }
        </div>
    }
}
