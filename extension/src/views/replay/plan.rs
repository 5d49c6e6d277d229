//! What the user decides before a replay: where it runs, its secrets, consent, links and checks.

use webmcp_inspector::drive::Risk;
use webmcp_inspector::replay::{Consent, Forms, Link, Replay};
use webmcp_inspector::trace::Rule;

use super::origins::place;
use super::{edit, set};
use crate::state::traces::{OpenTrace, traces};
use crate::views::prelude::*;

/// The most rows of one kind. Each step's own details have the rest of its links.
pub const LISTED: usize = 50;

#[autoprops]
#[component]
pub fn Plan(
    open: &Rc<OpenTrace>,
    /// Where it runs cannot change halfway.
    begun: bool,
) -> Html {
    use_signal(&traces().changed);
    use_signal(&store().tools);
    let driver = open.driver();
    let replay = driver.machine();
    let links = replay.links();
    let unlisted = links.clone().count().saturating_sub(LISTED);
    let links: Vec<_> = links.take(LISTED).map(|(index, link)| link_switch(open, index, link)).collect();
    html! {
        <div class="details plan" data-testid="plan">
            for doubt in &open.doubts {
                <p class="warn" data-testid="trace-doubt">{prose(doubt)}</p>
            }
            {secrets(open, &replay)}
            <fieldset disabled={begun}>{place(open, &replay)}</fieldset>
            {permissions(open, &replay)}
            if !links.is_empty() {
                <h3>{"Links"}<span class="muted">{"fresh values that later steps take from earlier results"}</span></h3>
                {for links}
                if unlisted > 0 {
                    <p class="muted">{format!("Choose a step to see the other {}.", count(unlisted, "link"))}</p>
                }
            }
            {checks(open, &replay)}
        </div>
    }
}

/// A radio button, or a checkbox if it has no `group`.
pub fn choice(
    open: &Rc<OpenTrace>,
    (group, testid): (Option<&'static str>, &'static str),
    checked: bool,
    label: Html,
    change: impl Fn(&mut Replay) + 'static,
) -> Html {
    let open = open.clone();
    let onchange = move |_| set(&open, &change);
    let kind = if group.is_some() { "radio" } else { "checkbox" };
    html! { <label class="setting"><input type={kind} name={group} data-testid={testid} {checked} {onchange} /><span>{label}</span></label> }
}

fn secrets(open: &Rc<OpenTrace>, replay: &Replay) -> Html {
    let fields: Vec<_> = replay.needed_secrets().into_iter().map(|name| {
        let (open, key) = (open.clone(), name.to_owned());
        let oninput = move |event: InputEvent| set(&open, |replay| replay.set_secret(&key, &control(&event).value()));
        let value = replay.secret(name).unwrap_or_default().to_owned();
        html! {
            <label key={name} class="secret">
                <code>{name}</code>
                <input type="password" autocomplete="off" data-testid="secret" data-name={name.to_owned()} {value} {oninput} />
            </label>
        }
    }).collect();
    html! {
        if !fields.is_empty() {
            <h3>{"Secrets"}<span class="muted">{"sent to the page, and never stored"}</span></h3>
            <div>{for fields}</div>
        }
    }
}

fn permissions(open: &Rc<OpenTrace>, replay: &Replay) -> Html {
    let steps = replay.steps();
    let (consequential, writing) = (replay.steps_at(Risk::Consequential), replay.steps_at(Risk::Writes));
    let (allowed, submits) =
        (replay.options.consent == Consent::Planned, replay.options.forms == Forms::Submit);
    let allow = html! { {format!("Run {} without asking", count(consequential, "consequential step"))} };
    html! {
        <>
            <h3>{"Effects"}<span class="muted">{format!("{writing} of {} not marked read-only", count(steps.len(), "step"))}</span></h3>
            if consequential > 0 {
                {choice(open, (None, "allow-consequential"), allowed, allow,
                    move |replay| replay.options.consent = if allowed { Consent::None } else { Consent::Planned })}
            }
            if steps.iter().any(|step| step.waits_for_person) {
                {choice(open, (None, "submit-forms"), submits, html! { {"Submit the forms that wait for a person"} },
                    move |replay| replay.set_forms(if submits { Forms::Wait } else { Forms::Submit }))}
            }
        </>
    }
}

pub fn link_switch(open: &Rc<OpenTrace>, step: usize, link: &Link) -> Html {
    let (open, to, on) = (open.clone(), link.to.clone(), link.on);
    let onchange = move |_| edit(&open, |replay| replay.set_link(step, &to, !on));
    html! {
        <label class="setting" data-testid="link">
            <input type="checkbox" checked={on} {onchange} />
            <span>
                {format!("Step {} ", link.from_step + 1)}<code>{clipped(&link.from, 100)}</code>
                {format!(" → step {} ", step + 1)}<code>{clipped(&link.to, 100)}</code>
            </span>
        </label>
    }
}

fn checks(open: &Rc<OpenTrace>, replay: &Replay) -> Html {
    let rows: Vec<_> = replay.trace().checks.iter().map(|check| {
        let (open, removed) = (open.clone(), check.clone());
        let onclick = move |_| edit(&open, |replay| replay.remove_check(&removed));
        let rule = match check.rule {
            Rule::Ignore => html! { {" is ignored in "} },
            Rule::Type => html! { {" only keeps its type in "} },
            Rule::AnyOrder => html! { {" may be in any order in "} },
            Rule::Pattern => html! { <>{" matches "}<code>{clipped(check.pattern.as_deref().unwrap_or_default(), 200)}</code>{" in "}</> },
        };
        html! {
            <p class="setting" data-testid="check">
                <span><code>{clipped(&check.path, 200)}</code>{rule}<code>{clipped(&check.tool, 128)}</code></span>
                <button type="button" class="link" data-testid="remove-check" {onclick}>{"Remove"}</button>
            </p>
        }
    }).collect();
    html! {
        if !rows.is_empty() {
            <h3>{"Checks"}</h3>
            {for rows}
        }
    }
}
