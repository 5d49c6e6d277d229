//! Probes: choose tools, see the calls that would be made, make them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use webmcp_inspector::lint::{Finding, check_probes};
use webmcp_inspector::probe::{Plan, Probed, Prober, TIMEOUT, Trial};
use webmcp_inspector::recording::{DocumentId, Outcome, ToolKey};
use webmcp_inspector::text::count;
use webmcp_inspector::tool::Tool;
use yew::prelude::*;

use super::embedded::line;
use super::prose;
use super::state::{Extra, findings, owner};
use crate::driver::Driver;
use crate::signal::{Signal, use_signal};
use crate::store::store;
use crate::widgets::{Confirm, RowTops, Split, VirtualList, badges, clipped, outcome_label};

const ROW_HEIGHT: u32 = 23;

type Target = (DocumentId, Rc<Tool>);

fn key((document, tool): &Target) -> ToolKey {
    ToolKey { document: *document, name: tool.name.clone() }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub tabs: Html,
}

#[component]
pub fn Probes(props: &Props) -> Html {
    use_signal(&store().tools);
    use_signal(&findings().changed);
    // Where the user's choice differs from the default, which is the read-only tools.
    let picked = use_state(HashMap::<ToolKey, bool>::new);
    let viewed = use_state(|| None::<ToolKey>);
    let asking = use_state(|| None::<Vec<Target>>);
    let driver = use_state(|| None::<Driver<Prober>>);
    let idle = use_memo((), |()| Signal::default());
    use_signal(driver.as_ref().map_or(&idle, Driver::changed));
    use_memo((*driver).clone(), |driver| driver.clone().map(publish_when_done));

    let tools = use_memo(store().live().revisions().tools, |_| {
        let mut tools: Vec<Target> =
            store().live().tools().map(|(document, tool)| (document.id, tool.clone())).collect();
        tools.sort_by_key(|(_, tool)| !tool.is_read_only());
        tools
    });
    let is_picked = {
        let picked = picked.clone();
        move |target: &Target| picked.get(&key(target)).copied().unwrap_or(target.1.is_read_only())
    };
    let chosen: Vec<Target> = tools.iter().filter(|target| is_picked(target)).cloned().collect();
    let remaining = driver.as_ref().map_or(0, |driver| driver.machine().remaining());
    let probed = {
        let driver = driver.clone();
        move |(document, tool): &Target| {
            let machine = driver.as_ref()?.machine();
            machine
                .done()
                .iter()
                .find(|it| it.plan.document == *document && it.plan.tool.name == tool.name)
                .cloned()
        }
    };

    let begin = {
        let driver = driver.clone();
        move |targets: Vec<Target>| driver.set(Some(Driver::new(Prober::new(targets, TIMEOUT))))
    };
    let onrun = {
        let (asking, begin, chosen) = (asking.clone(), begin.clone(), chosen.clone());
        move |_| match chosen.iter().any(|(_, tool)| tool.is_consequential()) {
            true => asking.set(Some(chosen.clone())),
            false => begin(chosen.clone()),
        }
    };
    let onanswer = {
        let asking = asking.clone();
        move |agreed: bool| {
            if let Some(targets) = (*asking).clone().filter(|_| agreed) {
                begin(targets);
            }
            asking.set(None);
        }
    };
    let onstop = {
        let driver = driver.clone();
        move |_| {
            let stop =
                |prober: &mut Prober| store().command(|recording, outbox| prober.stop(recording, outbox));
            if let Some(driver) = &*driver {
                driver.update(stop);
            }
        }
    };

    let active =
        tools.iter().position(|target| Some(key(target)) == *viewed).or((!tools.is_empty()).then_some(0));
    let second = active.map(|index| html! { <PlanView target={tools[index].clone()} probed={probed(&tools[index]).map(|it| Done(Rc::new(it)))} /> });
    let row = {
        let (tools, viewed, asking) = (tools.clone(), viewed.clone(), asking.clone());
        move |index: usize| {
            let (target, checked) = (&tools[index], is_picked(&tools[index]));
            let (name, status) = (clipped(&target.1.name, 128), probed(target).map(|probed| status(&probed)));
            let onchange = {
                let (picked, viewed, asking, key) =
                    (picked.clone(), viewed.clone(), asking.clone(), key(target));
                move |_| {
                    picked.set((*picked).clone().into_iter().chain([(key.clone(), !checked)]).collect());
                    viewed.set(Some(key.clone()));
                    asking.set(None);
                }
            };
            let (viewed, key) = (viewed.clone(), key(target));
            html! {
                <div key={index} class={classes!("finding-row", (active == Some(index)).then_some("viewed"))} role="listitem" data-testid="probe-tool" data-name={name.clone()}>
                    <input type="checkbox" aria-label={format!("Probe {name}")} {checked} disabled={remaining > 0} {onchange} />
                    <button type="button" class="link clip" title="Show its plan" onclick={move |_| viewed.set(Some(key.clone()))}><code>{name}</code></button>
                    {badges(&target.1)}
                    <span class="end">{status}</span>
                </div>
            }
        }
    };
    let first = html! { <VirtualList label="Tools to probe" role="list" tops={RowTops::Even { count: tools.len(), height: ROW_HEIGHT }} {row} /> };
    let changing = chosen.iter().filter(|(_, tool)| !tool.is_read_only()).count();
    html! {
        <>
            <div class="toolbar wrap">
                {props.tabs.clone()}
                if remaining > 0 {
                    <button type="button" data-testid="stop-probes" onclick={onstop}>{"Stop"}</button>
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
            if let Some(targets) = &*asking {
                <Confirm name={consequential_names(targets)} {onanswer} />
            }
            if tools.is_empty() {
                <div class="empty"><p>{"This page has no tools to probe."}</p></div>
            } else {
                <Split name="probes" shares={[40, 40]} {first} {second} />
            }
        </>
    }
}

/// Hands the findings on when the probes end, even if the user has gone to another view.
fn publish_when_done(driver: Driver<Prober>) -> crate::signal::Subscription {
    let (published, signal) = (std::cell::Cell::new(false), driver.advanced().clone());
    let publish = Callback::from(move |()| {
        if driver.machine().remaining() == 0 && !published.replace(true) {
            let done = driver.machine().done().to_vec();
            let called = done.iter().filter(|probed| !probed.trials.is_empty());
            let again: HashSet<_> = called.map(|it| (it.plan.document, it.plan.tool.name.as_str())).collect();
            let found = done.iter().flat_map(check_probes).collect();
            findings()
                .add_extra(Extra::Probes, found, |old| owner(old).is_some_and(|it| again.contains(&it)));
        }
    });
    signal.subscribe(publish)
}

fn consequential_names(targets: &[Target]) -> String {
    let names =
        targets.iter().filter(|(_, tool)| tool.is_consequential()).map(|(_, tool)| tool.name.as_str());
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

#[derive(PartialEq, Properties)]
struct PlanProps {
    target: Target,
    probed: Option<Done>,
}

#[component]
fn PlanView(PlanProps { target, probed }: &PlanProps) -> Html {
    use_signal(&findings().changed);
    let shown = crate::signal::use_shown();
    let plan = use_memo((target.clone(), shown), |((document, tool), shown)| {
        shown.then(|| Plan::new(*document, tool))
    });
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
