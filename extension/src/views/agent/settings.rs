//! The pane in which a model is chosen.

use webmcp_inspector::agent::settings::{BUILT_IN, CUSTOM, MAX_STEP_LIMIT, Settings};
use webmcp_inspector::agent::{Endpoint, Model, PRESETS};

use super::on;
use crate::host::built_in::Availability;
use crate::state::agent::Agent;
use crate::views::prelude::*;

pub fn settings_form(agent: &Agent) -> Html {
    let Some(settings) = agent.settings.borrow().clone() else { return Html::default() };
    let onprovider = on(|agent, event: Event| {
        let provider = control(&event).value();
        agent.change_settings(|settings| settings.choose(provider));
    });
    let onlimit = on(|agent, event: Event| {
        let limit = control(&event).value_as_number();
        agent.change_settings(|settings| settings.step_limit = (limit as u32).clamp(1, MAX_STEP_LIMIT));
    });
    let ondebugging = on(|agent, event: Event| {
        agent.change_settings(|settings| settings.with_debugging = control(&event).checked());
    });
    html! {
        <div class="details agent-settings" data-testid="agent-settings">
            <label>{"Provider"}
                <select data-testid="agent-provider" onchange={onprovider}>{providers(&settings, agent.availability.get())}</select>
            </label>
            if settings.provider == BUILT_IN {
                {built_in_state(agent)}
            } else if !settings.provider.is_empty() {
                {remote_fields(agent, &settings)}
            }
            <label>{"Steps at most"}
                <input type="number" min="1" max={MAX_STEP_LIMIT.to_string()} data-testid="agent-steps" value={settings.step_limit.to_string()} onchange={onlimit} />
            </label>
            <label class="check">
                <input type="checkbox" data-testid="agent-debugging" checked={settings.with_debugging} onchange={ondebugging} />
                {"Offer tools marked debugging"}
            </label>
            {match agent.options() {
                Err(error) => html! { <p class="warn" role="status" data-testid="agent-problem">{error.to_string()}</p> },
                Ok(options) => html! { <p class="muted">{destination(&options.model)}</p> },
            }}
        </div>
    }
}

fn providers(settings: &Settings, availability: Availability) -> Html {
    let mut choices: Vec<_> = PRESETS.iter().map(|preset| (preset.id, preset.label)).collect();
    choices.push((CUSTOM, "Another OpenAI-compatible endpoint"));
    match availability {
        Availability::Available => choices.insert(0, (BUILT_IN, "Chrome's built-in model (needs no key)")),
        _ => choices.push((BUILT_IN, "Chrome's built-in model (not ready)")),
    }
    if settings.provider.is_empty() {
        choices.insert(0, ("", "Choose…"));
    }
    let option = |(id, label): (&'static str, &'static str)| {
        html! { <option key={id} value={id} selected={id == settings.provider}>{label}</option> }
    };
    choices.into_iter().map(option).collect()
}

fn remote_fields(agent: &Agent, settings: &Settings) -> Html {
    let edit = |member: fn(&mut Settings) -> &mut String| {
        on(move |agent, event: InputEvent| {
            agent.change_settings(|settings| *member(settings) = control(&event).value());
        })
    };
    html! {
        <>
            <label>{"Endpoint"}
                <input type="text" spellcheck="false" placeholder="https://example.com/v1" data-testid="agent-endpoint" value={settings.endpoint.clone()} oninput={edit(|settings| &mut settings.endpoint)} />
            </label>
            <label>{"Model"}
                <input type="text" spellcheck="false" data-testid="agent-model" value={settings.model.clone()} oninput={edit(|settings| &mut settings.model)} />
            </label>
            if let Ok(endpoint) = Endpoint::parse(&settings.endpoint) {
                {key_fields(agent, endpoint)}
            }
        </>
    }
}

fn key_fields(agent: &Agent, endpoint: Endpoint) -> Html {
    let key = agent.key(&endpoint);
    let needed = endpoint.preset().is_some_and(|preset| preset.key_variable.is_some());
    let oninput = {
        let endpoint = endpoint.clone();
        on(move |agent, event: InputEvent| {
            agent.change_key(&endpoint, |key| key.text = control(&event).value())
        })
    };
    let onchange = on(move |agent, event: Event| {
        agent.change_key(&endpoint, |key| key.remembered = control(&event).checked())
    });
    html! {
        <>
            <label>{"API key"}
                <input type="password" autocomplete="off" placeholder={(!needed).then_some("if it needs one")} data-testid="agent-key" value={key.text} {oninput} />
            </label>
            <label class="check">
                <input type="checkbox" data-testid="agent-remember" checked={key.remembered} {onchange} />
                {"Remember the key on this device"}
            </label>
        </>
    }
}

fn built_in_state(agent: &Agent) -> Html {
    let onclick = on(|agent, _| agent.download_model());
    match agent.availability.get() {
        Availability::Available => Html::default(),
        Availability::Downloading => html! { <p class="warn">{"Chrome is downloading the model."}</p> },
        Availability::Downloadable => html! {
            <p class="warn">
                {"The model is not on this device. It takes several gigabytes. "}
                <button type="button" class="link" data-testid="agent-download" {onclick}>{"Download it"}</button>
            </p>
        },
        Availability::Unavailable => {
            html! { <p class="warn">{"This browser or device does not offer the model."}</p> }
        }
    }
}

fn destination(model: &Model) -> String {
    let place = model
        .remote()
        .map_or("stay on this device".into(), |remote| format!("go to {}", remote.endpoint().origin()));
    format!("Your requests, the page's tools and their results {place}.")
}
