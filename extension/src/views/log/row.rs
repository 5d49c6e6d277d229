//! One row of the log.

use webmcp_inspector::Millis;
use webmcp_inspector::recording::{Call, Entry, EntryKind, Recording, Row};
use webmcp_inspector::text::duration;

use crate::host::time_of_day;
use crate::views::prelude::*;

pub const ROW_HEIGHT: u32 = 22;

/// The span of time that the timeline column stands for: from the first call to the last entry.
#[derive(Clone, Copy)]
pub struct Timeline {
    start: Millis,
    length: Millis,
}

impl Timeline {
    pub fn of(recording: &Recording) -> Self {
        let start = recording.calls().next().map_or(0.0, |call| call.started);
        let ends =
            recording.calls().rev().take(100).map(|call| call.started + call.duration.unwrap_or_default());
        let end = ends.chain(recording.entries().last().map(|entry| entry.time)).fold(start, Millis::max);
        Self { start, length: (end - start).max(1.0) }
    }

    fn bar(self, call: &Call) -> Html {
        let percent = |length: Millis| (100.0 * length / self.length).clamp(0.0, 100.0);
        let left = percent(call.started - self.start);
        let width =
            if call.outcome.is_pending() { 100.0 } else { percent(call.duration.unwrap_or_default()) }
                .min(100.0 - left);
        html! { <i class={outcome_class(call.outcome)} style={format!("left:{left:.1}%;width:{width:.1}%")} /> }
    }
}

pub fn id(recording: &Recording, row: Row) -> String {
    let entry = recording.entries().get(row.entry()).map_or(0, |entry| entry.id.0);
    let kind = match row {
        // Opening it thus brings it into view, where a log that follows its end would scroll past it.
        Row::Burst { open: true, .. } => "open-burst",
        Row::Burst { .. } => "burst",
        Row::Entry { .. } => "entry",
    };
    format!("{kind}-{entry}")
}

pub fn draw(
    recording: &Recording,
    row: Row,
    active: bool,
    timeline: Timeline,
    onclick: Callback<MouseEvent>,
) -> Html {
    let Some(entry) = recording.entries().get(row.entry()) else { return Html::default() };
    let call = if let EntryKind::Call(id) = entry.kind { recording.call(id) } else { None };
    let (kind, cells) = match (row, call) {
        (Row::Burst { added, removed, open, .. }, _) => {
            ("burst", burst(added as usize, removed as usize, open))
        }
        (_, Some(call)) => ("call", call_cells(recording, call, timeline)),
        (_, None) => {
            let (kind, description) = describe(entry);
            (kind, html! { <span class="event">{description}</span> })
        }
    };
    let selected = call.map_or(active, |call| store().choices().log.calls.contains(&call.id));
    let class = classes!("entry", matches!(row, Row::Entry { in_burst: true, .. }).then_some("in-burst"));
    let id = id(recording, row);
    html! {
        <div key={id.clone()} {id} {class} role="option" aria-selected={selected.to_string()} data-testid="entry" data-kind={kind} {onclick}>
            <span class="time">{time_of_day(entry.time)}</span>
            {cells}
        </div>
    }
}

fn burst(added: usize, removed: usize, open: bool) -> Html {
    let text = match (added, removed) {
        (_, 0) => format!("{} registered", count(added, "tool")),
        (0, _) => format!("{} removed", count(removed, "tool")),
        _ => format!("{} registered, {removed} removed", count(added, "tool")),
    };
    html! { <span class="event" data-open={open.to_string()}>{text}</span> }
}

/// An entry that is not a call: its `data-kind`, and its words.
pub fn describe(entry: &Entry) -> (&'static str, Html) {
    let (what, subject) = entry.kind.summary();
    let kind = match entry.kind {
        EntryKind::Call(_) => return ("call", Html::default()),
        EntryKind::Activated(_) => "toolactivated",
        EntryKind::Cancelled(_) => "toolcancel",
        EntryKind::Added(_) => "added",
        EntryKind::Removed(_) => "removed",
        EntryKind::Refused(_) => "refused",
        EntryKind::Navigated { .. } => {
            return ("navigation", format!("{what} {}", clipped(subject, 300)).into());
        }
        EntryKind::Dropped(_) => return ("dropped", what.into_owned().into()),
    };
    (kind, html! { <>{what.into_owned()}{" "}<code>{clipped(subject, 128)}</code></> })
}

fn call_cells(recording: &Recording, call: &Call, timeline: Timeline) -> Html {
    let input = clipped(call.input_summary(), 80);
    let output = call.output_summary().map(|text| clipped(&text, 160));
    let frame =
        recording.document(call.document).filter(|it| !it.is_top()).map(|it| clipped(&it.label(), 200));
    html! {
        <>
            <span>
                <code>{clipped(&call.tool.name, 128)}</code>
                if let Some(frame) = frame {
                    {" "}<span class="muted" data-testid="call-frame" title={frame.clone()}>{frame}</span>
                }
            </span>
            <span class="caller muted">{call.caller.label()}</span>
            {outcome_label(call.outcome)}
            <span class="duration">{call.duration.map(duration)}</span>
            <code class="data muted">{input}{output.map(|output| format!(" → {output}"))}</code>
            <span class="timeline">{timeline.bar(call)}</span>
        </>
    }
}
