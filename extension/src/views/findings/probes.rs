//! Probes: choose tools, see the calls that would be made, make them.

use webmcp_inspector::drive::{Action, Risk};
use webmcp_inspector::lint::{Finding, check_probes};
use webmcp_inspector::probe::{Plan, Probed, Trial};
use webmcp_inspector::recording::Outcome;

use super::embedded::line;
use crate::state::findings::findings;
use crate::views::prelude::*;

const ROW_HEIGHT: u32 = 23;

#[autoprops]
#[component]
pub fn Probes(tabs: &Html) -> Html {
    use_signal(&store().tools);
    use_signal(&findings().changed);
    let probes = &store().probes;
    use_signal(&probes.changed);
    let tools = use_memo(store().live().revisions().tools, |_| {
        let mut tools: Vec<_> =
            store().live().tools().map(|(document, tool)| Action::new(document, tool, false)).collect();
        tools.sort_by_key(|action| action.risk() > Risk::ReadOnly);
        tools
    });
    let chosen: Vec<_> = tools.iter().filter(|action| probes.is_picked(action)).cloned().collect();
    let (remaining, viewed) = (probes.remaining(), probes.viewed.borrow().clone());
    let onrun = with(&chosen, move |chosen, _| probes.start(chosen.clone(), Risk::Writes));
    let onanswer = |agreed: bool| match probes.question.take().filter(|_| agreed) {
        Some(actions) => probes.start(actions, Risk::Consequential),
        None => probes.changed.notify(),
    };
    let active =
        tools.iter().position(|action| Some(action.key()) == viewed).or((!tools.is_empty()).then_some(0));
    let second = active.map(|index| html! { <PlanView action={tools[index].clone()} probed={probes.probed(&tools[index]).map(|it| Done(Rc::new(it)))} /> });
    let row = with(&tools, move |tools, index: usize| {
        let action = &tools[index];
        let (name, checked, key) = (clipped(&action.tool.name, 128), probes.is_picked(action), action.key());
        html! {
            <div key={index} class={classes!("finding-row", (active == Some(index)).then_some("viewed"))} role="listitem" data-testid="probe-tool" data-name={name.clone()}>
                <input type="checkbox" aria-label={format!("Probe {name}")} {checked} disabled={remaining > 0} onchange={let key = key.clone(); move |_| probes.pick(key.clone(), !checked)} />
                <button type="button" class="link clip" title="Show its plan" onclick={move |_| probes.view(key.clone())}><code>{name}</code></button>
                {badges(&action.tool)}
                <span class="end">{probes.probed(action).as_ref().map(status)}</span>
            </div>
        }
    });
    let first = html! { <VirtualList label="Tools to probe" role="list" tops={RowTops::Even { count: tools.len(), height: ROW_HEIGHT }} {row} /> };
    let changing = chosen.iter().filter(|action| action.risk() > Risk::ReadOnly).count();
    html! {
        <>
            <div class="toolbar wrap">
                {tabs.clone()}
                if remaining > 0 {
                    <button type="button" data-testid="stop-probes" onclick={|_| probes.stop()}>{"Stop"}</button>
                } else {
                    <button type="button" class="primary" data-testid="run-probes" disabled={chosen.is_empty()} onclick={onrun}>{format!("Probe {}", count(chosen.len(), "tool"))}</button>
                }
                <span role="status" data-testid="probe-status" class={if remaining == 0 && changing > 0 { "warn" } else { "muted" }}>
                    {match (remaining, changing) {
                        (0, 0) if chosen.is_empty() => "Only read-only tools are chosen for you.".to_owned(),
                        (0, 0) => "Each call goes in the Log.".to_owned(),
                        (0, _) => format!("Not read-only: {}. Probes call tools for real.", count(changing, "tool")),
                        _ => format!("{} to go…", count(remaining, "tool")),
                    }}
                </span>
            </div>
            if let Some(actions) = &*probes.question.borrow() {
                <Confirm name={consequential_names(actions)} {onanswer} />
            }
            if tools.is_empty() {
                <div class="empty"><p>{"This page has no tools to probe."}</p></div>
            } else {
                <Split name="probes" shares={[40, 40]} {first} {second} />
            }
        </>
    }
}

fn consequential_names(actions: &[Action]) -> String {
    let names = actions.iter().filter(|it| it.risk() == Risk::Consequential).map(|it| it.tool.name.as_str());
    clipped(&names.collect::<Vec<_>>().join(", "), 1_000)
}

/// A failure is the right answer to invalid input, and should not look like a fault.
fn verdict(trial: &Trial) -> Html {
    match trial.call.outcome {
        Outcome::ReportedFailure if trial.aim.is_invalid() => {
            html! { <span class="outcome good" data-mark="✓">{"Turned down"}</span> }
        }
        outcome => outcome_label(outcome),
    }
}

/// What a tool's probes showed, with the faults that any such call would have shown.
fn findings_of(probed: &Probed) -> Vec<Rc<Finding>> {
    let by_probes =
        |finding: &&Rc<Finding>| probed.trials.iter().any(|trial| Some(trial.call.id) == finding.place.call);
    let summary = findings().summary();
    summary.of_tool(probed.plan.document, &probed.plan.tool.name).iter().filter(by_probes).cloned().collect()
}

fn status(probed: &Probed) -> Html {
    // The probes' own findings join the others only when all the tools are done.
    match (check_probes(probed).len().max(findings_of(probed).len()), probed.cut_short) {
        (0, None) => html! { <span class="good">{"passed"}</span> },
        (0, Some(_)) => html! { <span class="muted">{"ended early"}</span> },
        (number, _) => html! { <span class="warn">{count(number, "finding")}</span> },
    }
}

/// A tool's finished probes, told from another run's by their calls.
struct Done(Rc<Probed>);

impl PartialEq for Done {
    fn eq(&self, other: &Self) -> bool {
        let summary = |done: &Self| (done.0.trials.last().map(|trial| trial.call.id), done.0.cut_short);
        summary(self) == summary(other)
    }
}

#[autoprops]
#[component]
fn PlanView(action: &Action, probed: &Option<Done>) -> Html {
    use_signal(&findings().changed);
    let shown = crate::state::signal::use_shown();
    let plan = use_memo((action.clone(), shown), |(action, shown)| shown.then(|| Plan::new(action)));
    let Some(plan) = &*plan else { return Html::default() };
    let probed = probed.as_ref().map(|done| &done.0);
    let found = probed.map(|probed| findings_of(probed)).unwrap_or_default();
    html! {
        <div class="details" data-testid="plan" tabindex="0">
            <h3>{"Plan for "}<code>{clipped(&plan.tool.name, 128)}</code></h3>
            if plan.probes.is_empty() {
                <p class="muted">{"No sample could be made that fits its schema, so it is not called."}</p>
            }
            <ol class="plan">
                for probe in &plan.probes {
                    <li>
                        <span>{"With "}{prose(&probe.aim.to_string())}</span>
                        if let Some(trial) = probed.and_then(|probed| probed.trials.iter().find(|trial| trial.aim == probe.aim)) {
                            <button type="button" class="link" title="Show the call" onclick={let id = trial.call.id; move |_| store().show_call(id)}>{verdict(trial)}</button>
                        } else if probed.is_some() {
                            <span class="muted">{"not made"}</span>
                        }
                        <code class="muted">{clipped(&probe.input.to_string(), 600)}</code>
                    </li>
                }
            </ol>
            {probed.and_then(|probed| probed.cut_short).map(|reason| html! { <p class="warn">{format!("It ended early: {reason}.")}</p> })}
            {for found.iter().map(line)}
        </div>
    }
}
