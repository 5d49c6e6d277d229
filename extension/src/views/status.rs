//! The bar at the foot of the panel.

use webmcp_inspector::recording::Outcome;

use crate::views::prelude::*;

#[component]
pub fn StatusBar() -> Html {
    use_signal(&store().log);
    use_signal(&store().tools);
    use_signal(&secrets().changed);
    let recording = store().recording();
    let tally = recording.tally();
    let counts = [
        (tally.failed(), "failed", "bad"),
        (tally.of(Outcome::Cancelled), "cancelled", ""),
        (tally.of(Outcome::Interrupted), "interrupted", ""),
        (tally.of(Outcome::Running), "running", ""),
        (tally.of(Outcome::WaitingForSubmit), "waiting", "warn"),
        (recording.malformed() as usize, "unreadable messages ignored", "warn"),
    ];
    let api = if store().is_live() { recording.api_summary() } else { "trace".to_owned() };
    let connected = store().is_live() && !recording.is_cut_off() && recording.has_webmcp();
    html! {
        <footer class="toolbar status-bar" data-testid="status" data-finished={tally.finished().to_string()}>
            <span>{count(tally.total(), "call")}</span>
            for (number, label, class) in counts.into_iter().filter(|(number, ..)| *number > 0) {
                <span key={label} {class}>{format!("{number} {label}")}</span>
            }
            if recording.announces_tools() {
                <span class="warn" data-testid="announced">{"more tools are announced"}</span>
            }
            if let Some(are_shown) = secrets().are_shown() {
                <button type="button" class="link" data-testid="show-secrets" onclick={|_| secrets().toggle()}>
                    {if are_shown { "Hide secrets" } else { "Show secrets" }}
                </button>
            }
            <span class="end">
                <span class={classes!("dot", connected.then_some("good"))} />
                {format!("{api} · {}", count(recording.live_documents().count(), "frame"))}
            </span>
        </footer>
    }
}
