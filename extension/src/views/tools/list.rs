//! The list of tools by frame, followed by those that were not registered.

use webmcp_inspector::recording::{DocumentId, Outcome, Rank, Recording, ToolKey};
use webmcp_inspector::tool::{Refusal, Tool};

use crate::views::findings::ToolMarker;
use crate::views::prelude::*;

const HEADING_HEIGHT: u32 = 24;
const ROW_HEIGHT: u32 = 44;

enum Row {
    Heading(String),
    Tool(DocumentId, Rc<Tool>),
    /// With its position among its document's refusals.
    Refusal(DocumentId, Rc<Refusal>, usize),
}

impl Row {
    fn id(&self) -> Option<String> {
        match self {
            Self::Heading(_) => None,
            Self::Tool(document, tool) => Some(format!("tool-{}-{}", document.0, tool.name)),
            Self::Refusal(document, _, position) => Some(format!("refusal-{}-{position}", document.0)),
        }
    }

    fn rank(&self, filter: &str) -> Option<Rank> {
        match self {
            Self::Heading(_) => None,
            Self::Tool(_, tool) => Rank::of(tool, filter),
            Self::Refusal(_, refusal, _) => Rank::of(&refusal.tool, filter),
        }
    }

    /// Whether the row can be chosen.
    fn choose(&self) -> bool {
        match self {
            Self::Heading(_) => return false,
            Self::Tool(document, tool) => store().show_tool(ToolKey::new(*document, tool), None),
            Self::Refusal(document, refusal, position) => {
                let key = ToolKey::new(*document, &refusal.tool);
                store().choose(|choices| (choices.tool, choices.refusal) = (None, Some((key, *position))));
            }
        }
        true
    }
}

/// The best match comes first: in each group, and among the groups.
fn rows(recording: &Recording, filter: &str) -> Vec<Row> {
    let matches = |tool: &Tool| Rank::of(tool, filter).is_some();
    let mut groups = Vec::new();
    let mut add_group = |heading: String, members: &mut dyn Iterator<Item = Row>| {
        let mut group: Vec<_> = std::iter::once(Row::Heading(heading)).chain(members).collect();
        group[1..].sort_by_cached_key(|row| row.rank(filter));
        groups.extend((group.len() > 1).then_some(group));
    };
    for document in recording.live_documents() {
        let heading = match document.tools_over_limit {
            0 => document.label(),
            left_out => {
                format!("{} over the limit, not shown · {}", count(left_out, "tool"), document.label())
            }
        };
        let shown = document.tools.values().filter(|tool| matches(tool));
        add_group(heading, &mut shown.map(|tool| Row::Tool(document.id, tool.clone())));
    }
    let mut refusals = recording.live_documents().flat_map(|document| {
        let shown = document.refusals.iter().enumerate().filter(|(_, refusal)| matches(&refusal.tool));
        shown.map(|(position, refusal)| Row::Refusal(document.id, refusal.clone(), position))
    });
    add_group("Not registered".to_owned(), &mut refusals);
    groups.sort_by_cached_key(|group| group[1].rank(filter));
    groups.into_iter().flatten().collect()
}

/// A title mostly repeats the name, so it shares the row's one line only when nothing else shows why
/// the filter found it.
fn summary(tool: &Tool, filter: &str) -> String {
    let description = clipped(&tool.description, 200);
    let has_match = |text: &str| text.to_lowercase().contains(filter);
    if description.trim().is_empty() {
        clipped(&tool.title, 200)
    } else if has_match(&tool.title) && !has_match(&tool.name) && !has_match(&description) {
        format!("{}: {description}", clipped(&tool.title, 60))
    } else {
        description
    }
}

#[autoprops]
#[component]
pub fn ToolList(selected: &Option<ToolKey>) -> Html {
    use_signal(&store().tools);
    use_signal(&store().chosen);
    let filter = use_state(String::new);
    let revision = store().recording().revisions().tools;
    let rows = use_memo((revision, (*filter).clone()), |(_, filter)| rows(&store().recording(), filter));
    let tops = RowTops::from_heights(
        rows.iter().map(|row| if let Row::Heading(_) = row { HEADING_HEIGHT } else { ROW_HEIGHT }),
    );

    let refusal = store().choices().refusal.clone();
    let active = rows.iter().position(|row| match (row, selected, &refusal) {
        (Row::Tool(document, tool), Some(key), _) => key.document == *document && key.name == tool.name,
        (Row::Refusal(document, _, own), _, Some((key, position))) => {
            key.document == *document && own == position
        }
        _ => false,
    });
    let active_id = active.and_then(|row| rows[row].id()).map(AttrValue::from);
    // A heading cannot be chosen, so go on past it.
    let onmove = with(&rows, move |rows, (row, down, _): (usize, bool, KeyboardEvent)| {
        let _ = rows[row].choose()
            || rows.get(if down || row == 0 { row + 1 } else { row - 1 }).is_some_and(Row::choose);
    });
    // The chosen row stays so only if no other matches better.
    let onleave = with(&rows, move |drawn, filter: String| {
        let best = self::rows(&store().recording(), &filter).into_iter().find(|row| row.id().is_some());
        let chosen = active.and_then(|row| drawn[row].rank(&filter));
        best.filter(|best| best.rank(&filter) != chosen).map(|best| best.choose());
    });
    let onenter = Callback::from(|()| focus::first(".input-body :is(input, select, textarea, .field-add)"));
    let nothing_matches = rows.is_empty() && !filter.trim().is_empty();
    let wanted = filter.trim().to_lowercase();
    let row = move |index: usize| {
        let onclick = with(&rows, move |rows, _| _ = rows[index].choose());
        let id = rows[index].id().unwrap_or_else(|| format!("heading-{index}"));
        let selected = (active == Some(index)).to_string();
        let (testid, tool, end, summary) = match &rows[index] {
            Row::Heading(text) => {
                return html! { <div key={id} class="group" role="presentation">{clipped(text, 200)}</div> };
            }
            Row::Tool(document, tool) => {
                let end = html! { <><CallCount tool={ToolKey::new(*document, tool)} /><ToolMarker document={*document} tool={tool.clone()} /></> };
                ("tool", tool, end, summary(tool, &wanted))
            }
            Row::Refusal(_, refusal, _) => {
                ("not-registered", &refusal.tool, Html::default(), clipped(refusal.reason(), 200))
            }
        };
        html! {
            <div key={id.clone()} {id} class="tool-row" role="option" aria-selected={selected} data-testid={testid} data-name={tool.name.clone()} {onclick}>
                <div class="title">
                    <code title={(!tool.title.is_empty()).then(|| clipped(&tool.title, 200))}>{if tool.name.is_empty() { "(no name)".into() } else { clipped(&tool.name, 128) }}</code>
                    {badges(tool)}
                    <span class="end">{end}</span>
                </div>
                <div class="summary">{summary}</div>
            </div>
        }
    };
    html! {
        <>
            <div class="toolbar plain">
                <Filter label="Filter tools" testid="tool-filter" onchange={move |text| filter.set(text)} {onleave} />
            </div>
            if nothing_matches {
                <p class="note">{"No tool matches the filter."}</p>
            }
            <VirtualList label="Tools" {tops} {row} {active} {active_id} {onmove} {onenter} />
        </>
    }
}

#[autoprops]
#[component]
fn CallCount(tool: &ToolKey) -> Html {
    use_signal(&store().log);
    let tally = store().recording().tally_of(tool);
    let (class, text) = match (tally.of(Outcome::WaitingForSubmit), tally.failed(), tally.total()) {
        (_, _, 0) => return Html::default(),
        (0, 0, total) => ("muted", count(total, "call")),
        (0, failed, total) if failed == total => ("bad", format!("{failed} failed")),
        (0, failed, total) => ("bad", format!("{failed} of {total} failed")),
        _ => ("warn", "waiting".to_owned()),
    };
    html! { <span {class} data-testid="call-count">{text}</span> }
}
