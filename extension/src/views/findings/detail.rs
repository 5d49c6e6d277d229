//! One finding: what and where it is, how to mend it, and why the rule exists.

use webmcp_inspector::lint::{Finding, Language, Place, Snippet};
use webmcp_inspector::recording::ToolKey;

use super::mark;
use crate::state::View;
use crate::state::findings::findings;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn Detail(finding: &Rc<Finding>) -> Html {
    use_signal(&findings().changed);
    let (finding, dismissals) = (finding, &findings().dismissals);
    let rule = finding.rule;
    let button = |testid: &'static str, label: &str, change: fn(&mut _, &Finding)| {
        let (finding, title) = (finding.clone(), format!("On {}", dismissals.origin()));
        let onclick = move |_| {
            let finding = finding.clone();
            focus::first(".list");
            findings().dismissals.change(move |dismissed| change(dismissed, &finding));
        };
        html! { <button type="button" class="link" data-testid={testid} {title} {onclick}>{label}</button> }
    };
    html! {
        <>
            <div class="toolbar plain">
                {mark(finding.severity)}
                <h2 class="clip"><code>{rule.id}</code></h2>
                <span class="end">
                    if dismissals.hides(finding) {
                        {button("restore", if dismissals.hides_its_rule(finding) { "Bring the rule back" } else { "Bring back" }, |all, it| all.restore(it))}
                    } else {
                        {button("dismiss", "Dismiss", |all, it| all.dismiss(it))}
                        {button("dismiss-rule", "Dismiss rule", |all, it| all.dismiss_rule(it.rule))}
                    }
                    <button type="button" class="icon" aria-label="Close the details" onclick={|_| close()}>{"×"}</button>
                </span>
            </div>
            <div class="details" data-testid="finding-detail" tabindex="0">
                <p>{prose(&finding.message)}</p>
                {place(&finding.place, None)}
                {finding.related.as_ref().map(|other| place(other, Some("The other:")))}
                <h3>{"How to fix it"}</h3>
                <p>{prose(&finding.help)}</p>
                {finding.snippet.as_ref().map(snippet)}
                <h3>{"Why it matters"}</h3>
                <p>{prose(rule.why)}</p>
                if rule.guesses() {
                    <p class="muted">{"This rule can judge by words alone, and so can be wrong."}</p>
                }
                <details>
                    <summary>{"Example"}</summary>
                    <h3>{"Reported"}</h3>
                    <div class="snippet"><pre>{rule.bad}</pre></div>
                    <h3>{"Better"}</h3>
                    <div class="snippet"><pre>{rule.good}</pre></div>
                </details>
            </div>
        </>
    }
}

fn close() {
    focus::first(".list");
    findings().selected.take();
    findings().changed.notify();
}

fn snippet(snippet: &Snippet) -> Html {
    let line = |line: &str| {
        let class = match line.chars().next() {
            Some('+') if snippet.language == Language::Diff => Some("good"),
            Some('-') if snippet.language == Language::Diff => Some("bad"),
            _ => None,
        };
        html! { <div {class}>{clipped(line, 2_000)}</div> }
    };
    let code = snippet.code.clone();
    html! {
        <div class="snippet" data-testid="fix">
            <pre>{for snippet.code.lines().take(100).map(line)}</pre>
            <CopyButton text={move |()| code.clone()} />
        </div>
    }
}

/// Every way to get to a place.
fn place(place: &Place, label: Option<&'static str>) -> Html {
    let element = place.document.zip(place.element.clone());
    html! {
        <p class="places">
            {label.map(|label| html! { <span class="muted">{label}</span> })}
            {tool_link(place)}
            {place.pointer.as_ref().map(|pointer| html! { <code class="muted">{clipped(pointer, 300)}</code> })}
            {element.map(|(document, (element, selector))| html! { <ElementLink {document} {element} {selector} /> })}
            {place.source.clone().map(|location| html! { <SourceLink {location} /> })}
            if let Some(call) = place.call.filter(|id| store().recording().call(*id).is_some()) {
                <button type="button" class="link place" data-testid="go-to-call" onclick={move |_| store().show_call(call)}>{"Show the call"}</button>
            }
        </p>
    }
}

fn tool_link(place: &Place) -> Option<Html> {
    let (recording, tool) = (store().recording(), place.tool.as_ref()?);
    let document = recording.document(place.document?)?;
    let key = ToolKey::new(document.id, tool);
    let refusal = document.refusals.iter().position(|refusal| Rc::ptr_eq(&refusal.tool, tool));
    let name = html! { <code>{clipped(place.tool_name().unwrap_or("(no name)"), 128)}</code> };
    if refusal.is_none() && recording.present_tool(&key).is_none() {
        return Some(name);
    }
    let onclick = move |_| match refusal {
        Some(position) => store().choose(|choices| {
            (choices.view, choices.tool, choices.refusal) =
                (View::Tools, None, Some((key.clone(), position)));
        }),
        None => store().show_tool(key.clone(), None),
    };
    Some(
        html! { <button type="button" class="link place" data-testid="go-to-tool" {onclick}>{name}</button> },
    )
}
