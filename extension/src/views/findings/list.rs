//! Every finding, grouped by tool or by rule, beside the chosen one's details.

use std::collections::HashMap;

use webmcp_inspector::lint::{Counts, Finding, Severity};
use webmcp_inspector::recording::DocumentId;

use super::detail::Detail;
use super::mark;
use crate::state::findings::findings;
use crate::views::prelude::*;

const ROW_HEIGHT: u32 = 23;

#[derive(Clone, Default, PartialEq)]
struct Options {
    text: String,
    by_rule: bool,
    hidden_severities: [bool; 3],
    dismissed: bool,
}

enum Row {
    /// The group's first finding, and its counts.
    Heading(Rc<Finding>, Counts),
    Finding(Rc<Finding>),
}

fn rows(all: &[Rc<Finding>], options: &Options) -> Vec<Row> {
    let wanted = options.text.trim().to_lowercase();
    let matches = |finding: &&Rc<Finding>| {
        let texts = [finding.rule.id, finding.place.tool_name().unwrap_or_default(), &finding.message];
        !options.hidden_severities[finding.severity as usize]
            && (wanted.is_empty() || texts.iter().any(|text| text.to_lowercase().contains(&wanted)))
    };
    let mut positions = HashMap::<(Option<DocumentId>, &str), usize>::new();
    let mut groups: Vec<Vec<&Rc<Finding>>> = Vec::new();
    for finding in all.iter().filter(matches) {
        let key = match options.by_rule {
            true => (None, finding.rule.id),
            false => (finding.place.document, finding.place.tool_name().unwrap_or_default()),
        };
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(finding);
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|finding| finding.severity));
    groups.sort_by_key(|group| group[0].severity);
    let group_rows = |group: Vec<&Rc<Finding>>| {
        let heading =
            Row::Heading(group[0].clone(), Counts::of(group.iter().map(|finding| finding.severity)));
        std::iter::once(heading).chain(group.into_iter().cloned().map(Row::Finding)).collect::<Vec<_>>()
    };
    groups.into_iter().flat_map(group_rows).collect()
}

/// The row of `chosen`, or of the finding that stands for it since its tool was checked again.
fn position_of(rows: &[Row], chosen: &Rc<Finding>) -> Option<usize> {
    let find = |same: &dyn Fn(&Rc<Finding>) -> bool| {
        rows.iter().position(|row| matches!(row, Row::Finding(it) if same(it)))
    };
    let alike = |it: &Rc<Finding>| {
        it.rule == chosen.rule && it.place.tool_name() == chosen.place.tool_name() && it.key() == chosen.key()
    };
    find(&|it| Rc::ptr_eq(it, chosen)).or_else(|| find(&alike))
}

#[autoprops]
#[component]
pub fn FindingList(tabs: &Html) -> Html {
    use_signal(&findings().changed);
    let options = use_state(Options::default);
    let summary = findings().summary();
    let in_use =
        Options { dismissed: options.dismissed && !summary.dismissed.is_empty(), ..(*options).clone() };
    {
        // Bringing back the last one ends the visit to the dismissed findings.
        let (options, in_use) = (options.clone(), in_use.clone());
        use_effect_with(options.dismissed != in_use.dismissed, move |ended| {
            _ = ended.then(|| options.set(in_use))
        });
    }
    let rows = use_memo((by_address::ByAddress(summary.clone()), in_use.clone()), |(summary, options)| {
        rows(if options.dismissed { &summary.dismissed } else { &summary.shown }, options)
    });
    let chosen = findings().selected.borrow().clone();
    let active = chosen.as_ref().and_then(|chosen| position_of(&rows, chosen));
    let detail = match active.map(|index| &rows[index]) {
        Some(Row::Finding(finding)) => Some(finding.clone()),
        // One that the filters hide can still be asked for from another view.
        _ => chosen.filter(|chosen| summary.shown.iter().any(|it| Rc::ptr_eq(it, chosen))),
    };

    let onmove = with(&rows, move |rows, (index, down, _): (usize, bool, KeyboardEvent)| {
        let beyond = if down || index == 0 { index + 1 } else { index - 1 };
        let mut near = [index, beyond].into_iter().filter_map(|index| rows.get(index));
        if let Some(Row::Finding(finding)) = near.find(|row| matches!(row, Row::Finding(_))) {
            findings().show(finding.clone());
        }
    });
    let first = if rows.is_empty() {
        nothing(summary.shown.is_empty() && !in_use.dismissed)
    } else {
        let (rows, by_rule) = (rows.clone(), in_use.by_rule);
        let tops = RowTops::Even { count: rows.len(), height: ROW_HEIGHT };
        let row = move |index: usize| draw(&rows[index], index, active == Some(index), by_rule);
        let active_id = active.map(|index| AttrValue::from(format!("finding-{index}")));
        html! { <VirtualList label="Findings" {tops} {row} {active} {active_id} {onmove} /> }
    };
    let second = detail.map(|finding| html! { <Detail {finding} /> });

    let ongroup = changing(&options, |it, event: Event| it.by_rule = control(&event).value() == "rule");
    let Counts { errors, warnings, notes } = summary.counts;
    html! {
        <>
            <div class="toolbar wrap">
                {tabs.clone()}
                <Filter label="Filter findings" testid="finding-filter" onchange={changing(&options, |it, text| it.text = text)} />
                <select aria-label="Grouping" data-testid="grouping" onchange={ongroup}>
                    <option value="tool" selected={!in_use.by_rule}>{"By tool"}</option>
                    <option value="rule" selected={in_use.by_rule}>{"By rule"}</option>
                </select>
                <div class="chips" role="group" aria-label="Findings to show">
                    for (severity, number) in Severity::ALL.into_iter().zip([errors, warnings, notes]) {
                        <button
                            type="button"
                            class="chip"
                            data-testid={format!("show-{}s", severity.label())}
                            aria-pressed={(!in_use.hidden_severities[severity as usize]).to_string()}
                            onclick={changing(&options, move |it, _| it.hidden_severities[severity as usize] ^= true)}
                        >
                            {count(number, severity.label())}
                        </button>
                    }
                    if !summary.dismissed.is_empty() {
                        <button type="button" class="chip" data-testid="show-dismissed" aria-pressed={in_use.dismissed.to_string()} onclick={changing(&options, |it, _| it.dismissed ^= true)}>
                            {format!("{} dismissed", summary.dismissed.len())}
                        </button>
                    }
                </div>
            </div>
            <Split name="findings" shares={[55, 45]} {first} {second} />
        </>
    }
}

fn nothing(none_at_all: bool) -> Html {
    if !findings().checked.get() {
        return html! { <div class="empty"><p>{"Checking…"}</p></div> };
    }
    if !none_at_all {
        return html! { <p class="note">{"No finding matches the filters."}</p> };
    }
    html! { <AllClear /> }
}

#[component]
fn AllClear() -> Html {
    use_signal(&store().tools);
    let (title, text) = match store().recording().tools().count() {
        0 => ("Nothing to check", "This page has no tools. The Tools view says why.".to_owned()),
        tools => {
            ("No findings", format!("Checked {}. Calls are checked as they happen.", count(tools, "tool")))
        }
    };
    html! { <div class="empty" data-testid="no-findings"><h2>{title}</h2><p>{text}</p></div> }
}

fn draw(row: &Row, index: usize, selected: bool, by_rule: bool) -> Html {
    let finding = match row {
        Row::Finding(finding) => finding,
        Row::Heading(first, counts) => {
            let recording = store().recording();
            let document = first.place.document.and_then(|id| recording.document(id));
            let title = if by_rule { Some(first.rule.id) } else { first.place.tool_name() };
            let frame = document
                .filter(|it| !by_rule && (title.is_none() || !it.is_top() || !it.live))
                .map(|it| it.label());
            return html! {
                <div key={index} class="finding-group" role="presentation" data-testid="finding-group">
                    {title.map(|title| html! { <code class="clip">{clipped(title, 128)}</code> })}
                    {frame.map(|frame| html! { <span class="clip muted">{clipped(&frame, 200)}</span> })}
                    <span class="end muted">{counts.to_string()}</span>
                </div>
            };
        }
    };
    let tool = finding.place.tool_name().map(|name| clipped(name, 128));
    let onclick = with(finding, move |finding, _| findings().show(finding.clone()));
    html! {
        <div key={index} id={format!("finding-{index}")} class="finding-row" role="option" aria-selected={selected.to_string()} data-testid="finding" data-rule={finding.rule.id} data-tool={tool.clone()} {onclick}>
            {mark(finding.severity)}
            // A screen reader passes over the headings, so each row names its tool.
            {tool.map(|name| html! { <code class={if by_rule { "tool clip" } else { "unseen" }}>{name}</code> })}
            <span class="clip">{prose(&finding.message)}</span>
            if finding.occurrences > 1 {
                <span class="badge muted" title="Times seen">{finding.occurrences}</span>
            }
            if !by_rule {
                <span class="rule muted">{finding.rule.id}</span>
            }
        </div>
    }
}
